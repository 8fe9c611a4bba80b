(** Instances of Lemma 3, LinUCB's bound and Corollary 1: agents that learn on the two-armed
    bandit, under standard normal noise. *)
From Coq Require Import Reals Lra Lia Wf_nat.
From TheoryCheck Require Import Sums Passage Martingale Seeds Ridge Constants MarkovStep.
From TheoryCheck Require Import NotEmpty Bandit EnsembleInstances Definitions Statements.

#[local] Existing Instances example example_bandit.

(** The noise of round t is seed t. A rule picks θ_t from V_{t−1}, the ridge estimate and t. *)
Section Rule.
Variable rule : mat d → vec d → nat → vec d.
Let choice X (ω : nat → R) t := rule (V X (t - 1)) (θ_hat X ω (t - 1)) t.

Let Fixpoint history ω t : nat → vec d :=
  match t with
  | O => fun _ => vzero
  | S s => (history ω s)[t ↦ argmax (choice (history ω s) ω t)]
  end.
Let θ ω t := choice (history ω (t - 1)) ω t.
Let X ω t := argmax (θ ω t).

Let history_played ω t i : i ∈ [t] → history ω t i = X ω i.
Proof.
  induction t as [| t IH]; intros round; [lia |]; cbn [history].
  destruct (Nat.eq_dec i (S t)) as [-> | earlier].
  - rewrite replace_same; unfold X, θ.
    now replace (S t - 1)%nat with t by lia.
  - rewrite replace_other by exact earlier; apply IH; lia.
Qed.

Let follows ω t : θ ω t = choice (X ω) ω t.
Proof. unfold θ, choice; f_equal; [apply V_ext | apply θ_hat_ext]; auto. Qed.

Let θ_known : predictable θ.
Proof.
  intros t; induction t as [t IH] using lt_wf_ind; intros ω ω' agree.
  assert (same_arms : ∀ i, i ∈ [t - 1] → X ω i = X ω' i).
  { intros i earlier; unfold X; f_equal; apply IH; [lia |]; intros; apply agree; lia. }
  rewrite !follows; unfold choice.
  f_equal; [apply V_ext | apply θ_hat_ext]; try exact same_arms.
  intros; apply agree; lia.
Qed.

Lemma rule_has_agent : ∃ θ X, predictable θ ∧ predictable X ∧
  ∀ ω t, is_best (X ω t) (θ ω t) ∧ θ ω t = choice (X ω) ω t.
Proof.
  exists θ, X; split; [exact θ_known | split].
  - intros t ω ω' agree; unfold X; now rewrite (θ_known t ω ω').
  - intros ω t; split; [apply two_arms_assumption_1 | apply follows].
Qed.
End Rule.

(** This agent shifts the ridge estimate towards x*, by less and less. *)
Example lemma_3_not_empty : not_empty lemma_3.
Proof.
  intros empty.
  pose (shift (t : nat) := (/ t * e₁)%vector).
  destruct (rule_has_agent (fun _ estimate t => (estimate + shift t)%vector))
    as (θ & X & _ & X_known & rounds).
  apply (empty example example_bandit R standard_normal X (fun ω => ω) (fun _ => shift) 2 (1 / 2)
           example_in_range two_arms_assumption_1 (predictable_adapted _ X_known)).
  - apply seeds_as_noise.
  - easy.
  - intros ω t _; now destruct (rounds ω t) as [best <-].
Qed.

(** * LinUCB *)
Section Ellipsoid.
Variables (A : mat d) (centre : vec d) (r : R).

(** The point of the ellipsoid that is furthest along x, and the better of two such points. *)
Let furthest x := (centre + (r / ‖x‖_(A⁻¹)) * A⁻¹ × x)%vector.
Definition most_valuable :=
  if Rle_dec (J (furthest e₂)) (J (furthest e₁)) then furthest e₁ else furthest e₂.

Hypotheses (definite : positive_definite A) (r_nonneg : 0 ≤ r).

Let width_pos x : 𝒳 x → 0 < ‖x‖_(A⁻¹).
Proof.
  intros unit%basis_norm; apply sqrt_lt_R0, (inverse_definite A definite); intros ->.
  rewrite norm_zero in unit; lra.
Qed.

Let furthest_inside x : 𝒳 x → ‖furthest x - centre‖_A ≤ r.
Proof.
  intros positive%width_pos.
  replace (furthest x - centre)%vector with ((r / ‖x‖_(A⁻¹)) * A⁻¹ × x)%vector
    by (unfold furthest; vector_ring).
  rewrite norm_in_scale, norm_in_inverse_times, Rabs_pos_eq
    by auto using Rcomplements.Rdiv_le_0_compat.
  right; field; lra.
Qed.

Let furthest_along x θ : 𝒳 x → ‖θ - centre‖_A ≤ r → x · θ ≤ J (furthest x).
Proof.
  intros arm inside; pose proof (width_pos x arm) as positive.
  eapply Rle_trans; [| exact (arm_le_J (B := example_bandit) two_arms_assumption_1 x _ arm)].
  destruct (dot_within A definite x _ _ inside) as [_ above]; rewrite dot_sub_r in above.
  unfold furthest; rewrite dot_add_r, dot_scale_r.
  rewrite <- (norm_in_squared _ (inverse_definite A definite)).
  replace (r / ‖x‖_(A⁻¹) * (‖x‖_(A⁻¹))²) with (r * ‖x‖_(A⁻¹)) by (unfold Rsqr; field; lra).
  lra.
Qed.

Lemma most_valuable_spec :
  ‖most_valuable - centre‖_A ≤ r ∧ ∀ θ, ‖θ - centre‖_A ≤ r → J θ ≤ J most_valuable.
Proof.
  unfold most_valuable; split.
  - destruct Rle_dec; apply furthest_inside; [now left | now right].
  - intros θ inside.
    assert (arm : 𝒳 (argmax θ)) by apply two_arms_assumption_1.
    apply (Rle_trans _ _ _ (furthest_along _ θ arm inside)).
    destruct arm as [-> | ->], Rle_dec; lra.
Qed.
End Ellipsoid.

Example linucb_regret_not_empty : not_empty linucb_regret.
Proof.
  intros empty.
  destruct (rule_has_agent (fun A estimate t => most_valuable A estimate (β (t - 1))))
    as (θ & X & θ_known & X_known & rounds).
  apply (empty example example_bandit R standard_normal θ X (fun ω => ω) example_in_range
           (Rle_refl 1) two_arms_assumption_1 θ_known X_known).
  - exact seeds_as_noise.
  - intros ω t _; destruct (rounds ω t) as [best chosen].
    split; [exact best | rewrite chosen].
    apply most_valuable_spec; [apply V_definite, Rlt_0_1 |].
    apply Rlt_le, β_positive, example_in_range.
Qed.

Example corollary_1_not_empty : not_empty corollary_1.
Proof.
  intros empty.
  apply (empty example example_bandit standard_normal standard_normal (fun _ u => u)
           example_in_range (Rle_refl 1) two_arms_assumption_1 gaussian_noise).
  exact standard_normal_is_normal.
Qed.
