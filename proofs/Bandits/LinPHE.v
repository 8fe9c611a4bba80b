(** Corollary 1, the regret of LinPHE. Each round draws all its perturbations afresh. So given any
    past they are optimistic with probability p_N and too long with probability δ/T, however many
    arms there are. Lemma 3 and Theorem 2 do the rest. *)
From Coq Require Import Reals Lra Lia Wf_nat Classical FunctionalExtensionality.
From TheoryCheck Require Import Sums Passage Martingale SubGaussian Normal Gaussian NormalTails.
From TheoryCheck Require Import Ridge Constants Algorithms SelfNormalised Perturbation FixedArms.
From TheoryCheck Require Import Ensemble Regret TrivialBound Definitions Statements.

Section LinPHE.
Context {P : parameters} {B : bandit}.

(** A seed holds the round's standard normal perturbations, and then nature's number. *)
Let Perturbations : Type := vec d * (nat → R).
Let Seed : Type := Perturbations * R.
Variables (nature : random R) (noise : list Seed * Perturbations → R → R).

Let perturbations := pair_law (vector_law d gauss) (copies_law T gauss).
Let seed := pair_law perturbations (law_of nature).

Let D (ω : nat → Seed) : draws := {|
  W t := ((√λ * β T) * fst (fst (ω t)))%vector;
  Z t i := β T * snd (fst (ω t)) i;
  selected t := t;
  η t := noise (before t ω, fst (ω t)) (snd (ω t)) |}.

Let draws_from_seeds normal : linphe_draws (β T) normal nature noise
  = image D (copies T ((random_vector d normal ⊗ copies T normal) ⊗ nature)).
Proof.
  unfold linphe_draws, D; f_equal; extensionality ω.
  f_equal; extensionality t; now destruct (ω t) as [[w z] u].
Qed.

Let X ω := linphe_X (D ω).
Let reward_noise ω := η (D ω).
Let estimate ω t := θ_hat (X ω) (reward_noise ω) (t - 1).
Let shift_by ω t (w : Perturbations) :=
  θ_tilde (X ω) ((√λ * β T) * fst w) (fun i => β T * snd w i) (t - 1).
Let shift ω t := shift_by ω t (fst (ω t)).

Let X_greedy ω t : X ω t = argmax (estimate ω t + shift ω t)%vector.
Proof. exact (f_equal argmax (linphe_splits (D ω) t)). Qed.

(** * What is known when *)

Let noise_known : adapted reward_noise.
Proof.
  intros t ω ω' agree; unfold reward_noise; cbn [D η].
  now rewrite (predictable_adapted _ before_predictable t ω ω'), (agree t).
Qed.

Let X_known : adapted X.
Proof.
  intros t; induction t as [t IH] using lt_wf_ind; intros ω ω' agree.
  assert (same_arms : ∀ i, i ∈ [t - 1] → X ω i = X ω' i).
  { intros i earlier; apply IH; [lia |]; intros; apply agree; lia. }
  rewrite !X_greedy; unfold shift; rewrite (agree t) by lia.
  do 2 f_equal; [apply θ_hat_ext | now apply θ_tilde_ext]; [exact same_arms |].
  intros i earlier; apply (adapted_upto noise_known agree); lia.
Qed.

Let shift_by_known w : predictable (fun ω t => shift_by ω t w).
Proof.
  intros t ω ω' agree; apply θ_tilde_ext; [| reflexivity].
  intros i earlier; apply X_known; intros; apply agree; lia.
Qed.

Let shift_known : adapted shift.
Proof.
  intros t ω ω' agree; unfold shift; rewrite (agree t) by lia.
  now apply (predictable_adapted _ (shift_by_known _)).
Qed.

Let shift_redrawn ω t u : shift ω[t ↦ u] t = shift_by ω t (fst u).
Proof. unfold shift; now rewrite replace_same, (predictable_replace (shift_by_known _)). Qed.

(** * The three ways to fail *)
Hypotheses (range : in_range) (λ_large : 1 ≤ λ) (arms : assumption_1).
Hypothesis light : assumption_2 nature noise.

Let ridge_near ω t := ‖estimate ω t - θ_star‖_(V (X ω) (t - 1)) ≤ β (t - 1).
Let shift_near ω t := ‖shift ω t‖_(V (X ω) (t - 1)) ≤ γ_tilde.
Let often_optimistic ω t := likely_under seed (p_N / 2) (fun u =>
  x_star · shift ω[t ↦ u] t ≥ β (t - 1) * ‖x_star‖_((V (X ω) (t - 1))⁻¹) ∧ shift_near ω[t ↦ u] t).

Let X_short ω t : ‖X ω t‖ ≤ 1.
Proof. apply arms, arms. Qed.

Let scale_nonneg : 0 ≤ β T := Rlt_le _ _ (β_positive range T).

(** The arm does not depend on nature's number, so the noise is sub-Gaussian given the arm. *)
Let noise_given_arm : sub_gaussian_noise X reward_noise σ seed.
Proof.
  intros ω t; apply sub_gaussian_given_first; intros w.
  apply (sub_gaussian_given_constant (argmax (estimate ω (S t) + shift_by ω (S t) w)%vector)).
  - intros u; rewrite X_greedy, shift_redrawn; unfold estimate.
    now rewrite (predictable_replace (θ_hat_predictable X_known noise_known)).
  - apply (sub_gaussian_ext (law_of_sub_gaussian (light (before (S t) ω, w)))).
    intros u; unfold reward_noise; cbn [D η].
    now rewrite (predictable_replace before_predictable), replace_same.
Qed.

Let long_given_past ω t : t ∈ [T] → Pr_le seed (fun u => ¬ shift_near ω[t ↦ u] t) (δ / T).
Proof.
  intros round.
  pose proof (concentration_on_fixed_arms range gauss (X ω) (β T) (t - 1)
                (gauss_light_tailed range) scale_nonneg (X_short ω) ltac:(lia)) as tail.
  apply (Pr_mono (E_first _ _ tail)); intros u; unfold shift_near.
  rewrite shift_redrawn, (predictable_replace (V_predictable X_known)) by lia.
  apply Rnot_le_gt.
Qed.

Let rarely_long t : t ∈ [T] → Pr_le (copies_law T seed) (fun ω => ¬ shift_near ω t) (δ / T).
Proof.
  intros round; apply (E_more_seeds seed (fun ω t => indicator (¬ shift_near ω t)) t); [| easy |].
  - intros i ω ω' agree; unfold shift_near.
    now rewrite (shift_known i ω ω'), (predictable_adapted _ (V_predictable X_known) i ω ω').
  - destruct t as [| t]; [lia |].
    apply (E_copies_step _ (E_const _ _)); intros ω.
    now apply long_given_past.
Qed.

(** Fact 1 on the arms pulled so far, less the chance of being too long. *)
Let always_often_optimistic ω t : δ / T ≤ p_N / 2 → t ∈ [T] → often_optimistic ω t.
Proof.
  intros long_run round.
  pose proof (fixed_arms_tail (X ω) (t - 1) T x_star (β T) 1 (λ_positive range) scale_nonneg
                ltac:(lia)) as pessimistic.
  apply (E_weaken (c := Φ 1 + δ / T)); [| unfold p_N in *; lra].
  apply (Pr_union (E_first _ _ pessimistic) (long_given_past ω t round)).
  intros u [small | long]%not_and_or; [left | now right].
  rewrite shift_redrawn in small; apply Rnot_ge_lt in small.
  apply (Rlt_le_trans _ _ _ small), Rmult_le_compat_r; [apply norm_in_nonneg |].
  rewrite Rmult_1_l; apply (β_monotone range); lia.
Qed.

Let agent : law_conditions seed (fun ω t => (estimate ω t + shift ω t)%vector) X
  (fun ω t => shift_near ω t ∧ ridge_near ω t) (fun ω t => often_optimistic ω t ∧ ridge_near ω t)
  γ_T (p_N / 2).
Proof.
  apply (perturbed_ridge_conditions _ X shift reward_noise γ_tilde (likely_under_mono _ _));
    try assumption.
  intros ω t _; rewrite X_greedy; apply arms.
Qed.

Let regret_on_long_runs : δ / T ≤ p_N / 2 →
  Pr_le (copies_law T seed) (fun ω => regret (X ω) > bound γ_T (p_N / 2)) (3 * δ).
Proof.
  intros long_run; pose proof p_N_range as p_range.
  pose proof (ridge_ellipsoid X _ X_known noise_known range X_short seed T ltac:(apply arms)
                noise_given_arm) as ridge.
  pose proof (theorem_2_for_laws seed _ _ _ _ _ (p_N / 2) range λ_large arms (γ_T_positive range)
                ltac:(lra) ltac:(lra) agent) as martingale.
  replace (3 * δ) with (δ + (δ + T * (δ / T))) by (field; unfold in_range in range; lra).
  apply (Pr_union martingale (Pr_union ridge (Pr_exists T _ _ rarely_long) (fun _ or => or))).
  intros ω large; apply NNPP; intros [not_all [inside short]%not_or_and]%not_or_and.
  apply not_all; split; [| exact large]; intros t round.
  assert (near : ridge_near ω t).
  { apply Rnot_gt_le; contradict inside; exists (t - 1)%nat; split; [lia | exact inside]. }
  assert (small : shift_near ω t) by (apply NNPP; contradict short; now exists t).
  auto.
Qed.

(** If δ > 1/2 there is nothing to prove, and on a short run the bound is above 2ST. *)
Lemma linphe_within_bound normal : is_normal normal →
  Pr[ D ← linphe_draws (β T) normal nature noise; regret (linphe_X D) > bound γ_T (p_N / 2) ]
    ≤ 3 * δ.
Proof.
  intros gaussian; rewrite draws_from_seeds.
  apply (chance_of_law (m := image_law D (copies_law T seed))).
  { apply bounds_image, bounds_copies.
    repeat apply bounds_pair; unfold vector_law; auto with laws. }
  destruct (Rle_lt_dec (δ / T) (p_N / 2)) as [long_run | short_run].
  - exact (regret_on_long_runs long_run).
  - destruct (Rle_lt_dec δ (1 / 2)) as [small | large]; [| apply Pr_le_one; lra].
    apply Pr_never; [unfold in_range in range; lra |]; intros run.
    pose proof p_N_range as p_range; pose proof (γ_tilde_nonneg range) as radius_nonneg.
    apply Rle_not_gt, (regret_within_bound_if_short range arms); unfold γ_T; try lra.
    intros t _; apply arms.
Qed.
End LinPHE.

Theorem corollary_1_holds : corollary_1.
Proof.
  intros P B normal nature noise range λ_large arms light.
  now apply linphe_within_bound.
Qed.
