(** Instances of Theorem 2, the second-moment bound and Lemma 6. On the two-armed bandit, an agent
    tosses a coin in every round, and takes θ = e₁ = θ* on heads and θ = e₂ on tails. *)
From Coq Require Import Reals Lra Lia.
From TheoryCheck Require Import Sums Inequalities Passage Martingale Seeds Gram Conditions.
From TheoryCheck Require Import MarkovStep NotEmpty Bandit Definitions Statements.

#[local] Existing Instances example example_bandit.

Definition tossed (u : R) : vec d := if Rlt_dec 0 u then e₁ else e₂.

Lemma tossed_arm u : tossed u = e₁ \/ tossed u = e₂.
Proof. unfold tossed; destruct Rlt_dec; auto. Qed.

Lemma heads_half_the_time : Pr[ u ← coin; 0 < u ] ≥ 1 / 2.
Proof. apply chance_is_at_least, coin_chance; indicator_cases; lra. Qed.

Lemma heads_is_good u A γ : 0 ≤ γ → 0 < u →
  x_star · θ_star ≤ tossed u · tossed u ∧ ‖tossed u - θ_star‖_A ≤ γ.
Proof.
  intros γ_nonneg heads; unfold tossed; destruct Rlt_dec; [split | easy].
  - unfold example_bandit; rewrite two_arms_x_star; apply Rle_refl.
  - change θ_star with e₁; now rewrite norm_in_sub_self.
Qed.

Section Agent.
Let θ (ω : nat → R) t := tossed (ω t).
Let near ω t := ‖θ ω t - θ_star‖_(V (θ ω) (t - 1)) ≤ 12.

Lemma coin_agent : conditions coin θ θ near (fun _ _ => True) 12 (1 / 2).
Proof.
  assert (known : adapted θ) by (intros t ω ω' agree; unfold θ; now rewrite agree).
  do 2 (split; [exact known |]); split; [| split; [easy |]].
  - intros t ω ω' agree; unfold near.
    now rewrite (known t ω ω'), (predictable_adapted _ (V_predictable known) t ω ω').
  - intros ω t _; split; [apply basis_is_best, tossed_arm | split; [easy |]].
    intros _; apply (chance_at_least_mono heads_half_the_time); intros u.
    unfold near, θ; rewrite replace_same; apply heads_is_good; lra.
Qed.
End Agent.

Example theorem_2_not_empty : not_empty theorem_2.
Proof.
  intros empty.
  apply empty with (1 := example_in_range) (3 := two_arms_assumption_1) (7 := coin_agent).
  all: cbn; lra.
Qed.

Example second_moment_not_empty : not_empty second_moment.
Proof.
  intros empty.
  apply empty with (1 := example_in_range) (3 := two_arms_assumption_1) (7 := coin_agent).
  all: cbn; lra.
Qed.

(** In the first round V = I. Within 1/2 of θ*, the value J is least at e₁/2. *)
Section FirstRound.
Let A := V (fun _ => e₁) 0.

Lemma first_width x : x = e₁ \/ x = e₂ → ‖x‖_(A⁻¹) = 1.
Proof.
  intros arm; unfold norm_in, A; rewrite V_inverse_0 by exact Rlt_0_1.
  rewrite dot_scale_r; change λ with 1; rewrite Rinv_1, Rmult_1_l.
  now apply basis_norm.
Qed.

Lemma half_is_least θ : ‖θ - θ_star‖_A ≤ 1 / 2 → J (1 / 2 * e₁)%vector ≤ J θ.
Proof.
  intros near.
  destruct (dot_within A (V_definite (P := example) Rlt_0_1 _ _) e₁ _ _ near) as [below _].
  rewrite first_width, dot_sub_r in below by now left.
  assert (first_arm : e₁ · θ ≤ J θ).
  { apply (arm_le_J (B := example_bandit) two_arms_assumption_1); now left. }
  apply Rle_trans with (1 / 2); [| apply Rle_trans with (2 := first_arm)].
  - unfold J; cbn; destruct Rle_dec; in_coordinates; lra.
  - revert below; cbn; in_coordinates; lra.
Qed.
End FirstRound.

Example lemma_6_not_empty : not_empty lemma_6.
Proof.
  intros empty.
  apply (empty example example_bandit R coin (fun _ => e₁) 0%nat tossed tossed (fun u => 0 < u)
           (1 / 2 * e₁)%vector (1 / 2) (1 / 2) 1 Rlt_0_1 two_arms_assumption_1); clear empty.
  - lra.
  - apply root_le; [lra |]; cbn; in_coordinates; lra.
  - exact half_is_least.
  - intros u; apply basis_is_best, tossed_arm.
  - intros u; apply heads_is_good; lra.
  - apply (chance_at_least_mono heads_half_the_time); intros u heads.
    split; [now apply (heads_is_good u (scaled_identity 1) 0); [right |] | exact heads].
  - apply coin_mean; rewrite !first_width by apply tossed_arm; lra.
Qed.
