(** LinUCB is Theorem 2's agent with γ = 2β_T and p = 1. While θ* is in the ridge ellipsoid, the
    chosen θ is within 2β_T of it and has at least its value. Lemma 1 keeps θ* there. *)
From Coq Require Import Reals Lra Lia Classical.
From TheoryCheck Require Import Sums Passage Martingale Ridge Constants SelfNormalised.
From TheoryCheck Require Import Ellipsoids Regret MarkovStep Definitions Statements.

Section LinUCB.
Context {P : parameters} {B : bandit} {Seed : Type} (seed : random Seed).
Variables (θ X : (nat → Seed) → nat → vec d) (η : (nat → Seed) → nat → R).
Let plausible ω t θ' := ‖θ' - θ_hat (X ω) (η ω) (t - 1)‖_(V (X ω) (t - 1)) ≤ β (t - 1).
Let covered ω t := plausible ω t θ_star.

Hypotheses (range : in_range) (λ_large : 1 ≤ λ) (arms : assumption_1).
Hypotheses (θ_known : predictable θ) (X_known : predictable X).
Hypothesis noise : conditionally_sub_gaussian σ seed η.
Hypothesis rounds : ∀ ω t, t ∈ [T] →
  is_best (X ω t) (θ ω t) ∧ plausible ω t (θ ω t) ∧ ∀ θ', plausible ω t θ' → J θ' ≤ J (θ ω t).

Let covered_known : predictable covered.
Proof.
  pose proof (predictable_adapted _ X_known) as X_adapted.
  intros t ω ω' agree; unfold covered, plausible.
  now rewrite (V_predictable X_adapted t ω ω'), (θ_hat_predictable X_adapted (proj1 noise) t ω ω').
Qed.

Let agent : law_conditions (law_of seed) θ X covered covered (2 * β T) 1.
Proof.
  do 3 (split; [now apply predictable_adapted |]); split; [exact covered_known |].
  intros ω t round; split; [now apply rounds | split]; intros inside.
  - destruct (rounds ω t round) as (_ & chosen & _); unfold covered, plausible in inside, chosen.
    set (centre := θ_hat (X ω) (η ω) (t - 1)) in inside, chosen.
    replace (θ ω t - θ_star)%vector with (θ ω t - centre - (θ_star - centre))%vector by vector_ring.
    eapply Rle_trans; [apply norm_in_triangle_sub, V_definite, range |].
    pose proof (β_monotone range (t - 1) T ltac:(lia)) as growing; lra.
  - apply Pr_never; [lra |]; intros u fails; apply fails.
    rewrite <- (predictable_replace covered_known ω t u t) in inside by lia.
    destruct (rounds ω[t ↦ u] t round) as (best & _ & highest).
    split; [| exact inside].
    rewrite (best_is_J arms _ _ best); exact (highest θ_star inside).
Qed.

(** Lemma 1 wants short arms at all times, so apply it with the arms outside [T] set to 0. *)
Let rarely_uncovered :
  Pr_le (copies_law T (law_of seed)) (fun ω => ∃ t, t ∈ [T] ∧ ¬ covered ω t) δ.
Proof.
  pose (X' ω t := (indicator (t ∈ [T]) * X ω t)%vector).
  assert (X'_known : predictable X').
  { intros t ω ω' agree; unfold X'; now rewrite (X_known t ω ω'). }
  assert (short : ∀ ω t, ‖X' ω t‖ ≤ 1).
  { intros ω t; unfold X'; rewrite norm_scale; indicator_cases.
    - rewrite Rabs_R1, Rmult_1_l; now apply arms, rounds.
    - rewrite Rabs_R0; lra. }
  apply (Pr_mono (ridge_ellipsoid X' η (predictable_adapted _ X'_known) (proj1 noise) range short
                    _ T (proj1 (proj2 arms)) (conditional_noise X'_known noise))).
  intros ω (t & round & outside); exists (t - 1)%nat; split; [lia |].
  assert (same : ∀ i, i ∈ [t - 1] → X' ω i = X ω i).
  { intros i earlier; unfold X'; rewrite indicator_true by lia; vector_ring. }
  rewrite (V_ext _ _ _ same), (θ_hat_ext _ _ _ (η ω) _ same), norm_in_sub_comm by reflexivity.
  now apply Rnot_le_gt.
Qed.

Lemma linucb_within_bound : Pr[ ω ← copies T seed; regret (X ω) > bound (2 * β T) 1 ] ≤ 2 * δ.
Proof.
  apply (chance_of_law (m := copies_law T (law_of seed))); [auto with laws |].
  assert (radius_pos : 0 < 2 * β T) by (pose proof (β_positive range T); lra).
  replace (2 * δ) with (δ + δ) by ring.
  apply (Pr_union rarely_uncovered (theorem_2_for_laws _ _ _ _ _ _ _ range λ_large arms radius_pos
                                      Rlt_0_1 (Rle_refl 1) agent)).
  intros ω large; apply NNPP; intros neither; apply neither.
  right; split; [| exact large].
  intros t round; enough (covered ω t) by easy.
  apply NNPP; contradict neither; left; now exists t.
Qed.
End LinUCB.

Theorem linucb_regret_holds : linucb_regret.
Proof. intros P B Seed seed θ X η; apply linucb_within_bound. Qed.
