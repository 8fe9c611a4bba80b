(** Supermartingales driven by independent seeds: Ville's inequality, Hoeffding's lemma and
    Azuma's inequality. *)
From Coq Require Import Reals Lra Lia Psatz Classical.
From Coquelicot Require Import Coquelicot.
From TheoryCheck Require Import Calculus Sums Law.
From TheoryCheck Require Definitions.
Import Definitions.Symbols Definitions.Probability.

(** * What a later seed cannot change *)

Lemma adapted_replace {Seed A} {X : (nat → Seed) → nat → A} :
  adapted X → ∀ ω t u i, (i < t)%nat → X ω[t ↦ u] i = X ω i.
Proof. intros known ω t u i earlier. apply known. intros. apply replace_other. lia. Qed.

Lemma predictable_replace {Seed A} {X : (nat → Seed) → nat → A} :
  predictable X → ∀ ω t u i, (i <= t)%nat → X ω[t ↦ u] i = X ω i.
Proof. intros known ω t u i earlier. apply known. intros. apply replace_other. lia. Qed.

Lemma predictable_adapted {Seed A} (X : (nat → Seed) → nat → A) : predictable X → adapted X.
Proof. intros known t ω ω' agree. apply known. intros. apply agree. lia. Qed.

Lemma adapted_upto {Seed A} {X : (nat → Seed) → nat → A} {t ω ω'} :
  adapted X → (∀ i, (i <= t)%nat → ω i = ω' i) → ∀ i, (i <= t)%nat → X ω i = X ω' i.
Proof. intros known agree i earlier. apply known. intros. apply agree. lia. Qed.

Lemma E_more_seeds {Seed} (seed : law Seed) (F : (nat → Seed) → nat → R) t n c :
  adapted F → (t <= n)%nat →
  E_le (copies_law t seed) (fun ω => F ω t) c → E_le (copies_law n seed) (fun ω => F ω t) c.
Proof.
  intros known early bound. induction early as [|n early IH]; [exact bound|].
  apply (E_copies_step _ IH). intros ω. apply E_bounded. intros u.
  rewrite (adapted_replace known) by lia. lra.
Qed.

(** * Supermartingales *)
Section Supermartingale.
Context {Seed : Type} (seed : law Seed).

(** M ω 0 is a function of seed 0, with mean at most c. *)
Definition starts_below (M : (nat → Seed) → nat → R) c := E_le seed (fun u => M (fun _ => u) O) c.

Definition supermartingale n (M : (nat → Seed) → nat → R) :=
  ∀ ω t, (t < n)%nat → E_le seed (fun u => M ω[S t ↦ u] (S t)) (M ω t).

Lemma supermartingale_mean n M c :
  starts_below M c → supermartingale n M → E_le (copies_law n seed) (fun ω => M ω n) c.
Proof.
  intros start. induction n as [|n IH]; intros step; [exact start|].
  apply (E_copies_step (fun ω => M ω n)).
  - apply IH. intros ω t early. apply step. lia.
  - intros ω. apply step. lia.
Qed.

Theorem ville n (M : (nat → Seed) → nat → R) c :
  adapted M → (∀ ω t, 0 ≤ M ω t) → starts_below M c → supermartingale n M →
  Pr_le (copies_law n seed) (fun ω => ∃ t, (t <= n)%nat ∧ 1 ≤ M ω t) c.
Proof.
  (* Hold the process at 1 once it has reached 1. That is a supermartingale. *)
  intros known nonneg start step.
  pose (reached ω t := ∃ i, (i < t)%nat ∧ 1 ≤ M ω i).
  pose (held ω t := Rmax (indicator (reached ω t)) (Rmin 1 (M ω t))).
  assert (held_le_one : ∀ ω t, held ω t ≤ 1).
  { intros ω t. apply Rmax_lub; [apply indicator_range | apply Rmin_l]. }
  assert (held_at_one : ∀ ω t, reached ω (S t) → 1 ≤ held ω t).
  { intros ω t (i & early & large). apply Rmax_Rle.
    destruct (Nat.eq_dec i t) as [-> | earlier].
    - right. now rewrite Rmin_left; [right|].
    - left. rewrite indicator_true; [lra|]. exists i. split; [lia | easy]. }
  assert (held_free : ∀ ω t, ¬ reached ω t → held ω t = Rmin 1 (M ω t)).
  { intros ω t free. unfold held. rewrite indicator_false by easy.
    apply Rmax_right, Rmin_glb; [lra | easy]. }
  apply (Pr_markov (f := fun ω => held ω n)); [apply supermartingale_mean | |].
  - apply (E_below start). intros u.
    rewrite held_free; [apply Rmin_r | intros (i & early & _); lia].
  - intros ω t early. destruct (classic (reached ω (S t))) as [done | free].
    + apply E_bounded. intros u. apply Rle_trans with 1; auto.
    + apply (E_mono (step ω t early)).
      * intros u. rewrite held_free; [apply Rmin_r|]. intros (i & earlier & large).
        rewrite (adapted_replace known) in large by easy. apply free. now exists i.
      * apply Rmax_Rle. right. apply Rmin_glb; [|lra].
        apply Rnot_lt_le. intros large. apply free. exists t. split; [lia | lra].
  - intros ω. apply Rmax_Rle. left. apply indicator_range.
  - intros ω (t & early & large). apply held_at_one. exists t. split; [lia | easy].
Qed.

(** Azuma's inequality, for increments that are sub-Gaussian on the right with variance proxy v. *)
Theorem azuma (n : nat) (D : (nat → Seed) → nat → R) v δ :
  0 < v → 0 < δ → δ ≤ 1 → adapted D →
  (∀ ω t s, t ∈ [n] → 0 ≤ s → E_le seed (fun u => exp (s * D ω[t ↦ u] t)) (exp (v * s² / 2))) →
  Pr_le (copies_law n seed) (fun ω => ∑ t ∈ [n], D ω t > √(2 * v * n * ln (1 / δ))) δ.
Proof.
  (* Markov's inequality for δ exp(s ∑ D − t v s²/2), at the best s. *)
  intros v_pos δ_pos δ_le known moments.
  set (r := √(2 * v * n * ln (1 / δ))).
  assert (r_nonneg : 0 ≤ r) by apply sqrt_pos.
  destruct (Nat.eq_dec n 0) as [-> | n_pos]; [apply Pr_never; cbn [sum_to]; intros; lra|].
  assert (vn_pos : 0 < v * n) by (apply Rmult_lt_0_compat, lt_0_INR; [easy | lia]).
  assert (r_square : r * r = 2 * v * n * ln (1 / δ)).
  { apply sqrt_sqrt. pose proof (ln_inverse_nonneg δ δ_pos δ_le). nra. }
  pose (s := r / (v * n)).
  assert (s_nonneg : 0 ≤ s) by now apply Rdiv_le_0_compat.
  assert (best : s * r - n * (v * s² / 2) = ln (1 / δ)).
  { replace (ln (1 / δ)) with (r * r / (2 * v * n)) by (rewrite r_square; field; nra).
    unfold s, Rsqr. field. nra. }
  pose (M ω (t : nat) := exp (s * (∑ i ∈ [t], D ω i) - t * (v * s² / 2) - ln (1 / δ))).
  apply (Pr_markov (f := fun ω => M ω n)); [apply supermartingale_mean | |].
  - apply E_bounded. intros u. rewrite <- (exp_minus_ln_inverse δ δ_pos).
    apply exp_le. cbn [sum_to INR]. lra.
  - intros ω t early.
    pose proof (moments ω (S t) s ltac:(lia) s_nonneg) as moment.
    apply (E_mono (E_scale _ (exp_nonneg (ln (M ω t) - v * s² / 2)) moment)).
    + intros u. unfold M. rewrite ln_exp, <- exp_plus, S_INR. apply exp_le. cbn [sum_to].
      rewrite (sum_ext t _ (fun i => D ω i)); [lra|].
      intros i i_in. apply (adapted_replace known). lia.
    + unfold M. rewrite ln_exp, <- exp_plus. apply exp_le. lra.
  - intros ω. apply exp_nonneg.
  - intros ω large. rewrite <- exp_0 at 1. apply exp_le.
    pose proof (Rmult_le_compat_l s _ _ s_nonneg (Rlt_le _ _ large)). lra.
Qed.
End Supermartingale.

(** * Hoeffding's lemma *)

Lemma hoeffding_coin q s : 0 ≤ q → q ≤ 1 → 0 ≤ s → 1 - q + q * exp s ≤ exp (s * q + s² / 8).
Proof.
  (* The logarithm of the ratio of the sides is 0 at 0, as is its slope, and it is concave. *)
  intros q_nonneg q_le s_nonneg.
  assert (positive : ∀ x, 0 < 1 - q + q * exp x).
  { intros x. pose proof (exp_pos x). destruct (Rle_dec 1 (exp x)); nra. }
  pose (tilted x := q * exp x / (1 - q + q * exp x)).
  pose (slope x := tilted x - q - x / 4).
  pose (gap x := ln (1 - q + q * exp x) - x * q - x * x / 8).
  assert (slope_falls : ∀ x, 0 ≤ x → slope x ≤ slope 0).
  { intros x x_nonneg.
    apply (decreasing_of_derivative slope (fun y => - (tilted y - 1 / 2)²)); [|easy|].
    - intros y. specialize (positive y). unfold slope, tilted, Rsqr.
      auto_derive; [lra | field; lra].
    - intros y _. pose proof (Rle_0_sqr (tilted y - 1 / 2)). lra. }
  assert (gap_falls : gap s ≤ gap 0).
  { apply (decreasing_of_derivative gap slope); [|easy|].
    - intros y. specialize (positive y). unfold gap, slope, tilted.
      auto_derive; [lra | field; lra].
    - intros y [y_nonneg _]. apply (Rle_trans _ _ _ (slope_falls y y_nonneg)).
      unfold slope, tilted. rewrite exp_0. right. field. lra. }
  unfold gap in gap_falls.
  replace (1 - q + q * exp 0) with 1 in gap_falls by (rewrite exp_0; ring).
  rewrite ln_1 in gap_falls.
  rewrite <- (exp_ln _ (positive s)). apply exp_le. unfold Rsqr. lra.
Qed.

Lemma exp_below_chord x s : 0 ≤ x → x ≤ 1 → exp (s * x) ≤ 1 + (exp s - 1) * x.
Proof.
  intros x_nonneg x_le.
  assert (tangent : ∀ y, exp (s * x) * (1 + (y - s * x)) ≤ exp y).
  { intros y. replace y with (s * x + (y - s * x)) at 2 by ring. rewrite exp_plus.
    apply Rmult_le_compat_l; [apply exp_nonneg | apply exp_ineq1_le]. }
  pose proof (tangent 0) as at_0. pose proof (tangent s) as at_s.
  rewrite exp_0 in at_0. clear tangent. nra.
Qed.

Theorem hoeffding_lemma {A} (m : law A) f q s :
  (∀ a, 0 ≤ f a ∧ f a ≤ 1) → 0 ≤ q → q ≤ 1 → 0 ≤ s → E_le m f q →
  E_le m (fun a => exp (s * f a)) (exp (s * q + s² / 8)).
Proof.
  intros range q_nonneg q_le s_nonneg mean.
  assert (slope : 0 ≤ exp s - 1) by (pose proof (exp_ineq1_le s); lra).
  apply (E_mono (E_add (E_const m 1) (E_scale _ slope mean))).
  - intros a. apply exp_below_chord; apply range.
  - pose proof (hoeffding_coin q s q_nonneg q_le s_nonneg). lra.
Qed.
