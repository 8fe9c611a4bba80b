(** Numerical bounds on exp and Φ, from Taylor polynomials. *)
From Coq Require Import Reals Machin Lra Psatz.
From Coquelicot Require Import Coquelicot.
From TheoryCheck Require Import Calculus Normal.
From TheoryCheck Require Definitions.
Import Definitions.Symbols Definitions.Probability.

Local Lemma below_from_0 (f f' : R → R) x : (∀ y, is_derive f y (f' y)) → 0 ≤ x →
  (∀ y, 0 ≤ y → f' y ≤ 0) → f x ≤ f 0.
Proof.
  intros derivative nonneg sign. apply (decreasing_of_derivative f f'); [easy | easy |].
  intros y [y_nonneg _]. now apply sign.
Qed.

Local Lemma exp_below_quadratic y : 0 ≤ y → exp (- y) ≤ 1 - y + y ^ 2 / 2.
Proof.
  intros nonneg. pose (gap y := exp (- y) - (1 - y + y ^ 2 / 2)).
  enough (falls : gap y ≤ gap 0) by (unfold gap in falls; rewrite Ropp_0, exp_0 in falls; lra).
  apply (below_from_0 gap (fun x => 1 - x - exp (- x))); [| easy |].
  - intros x. unfold gap. auto_derive; [easy | lra].
  - intros x _. generalize (exp_ineq1_le (- x)). lra.
Qed.

Lemma exp_above_cubic y : 0 ≤ y → 1 - y + y ^ 2 / 2 - y ^ 3 / 6 ≤ exp (- y).
Proof.
  intros nonneg. pose (gap y := 1 - y + y ^ 2 / 2 - y ^ 3 / 6 - exp (- y)).
  enough (falls : gap y ≤ gap 0) by (unfold gap in falls; rewrite Ropp_0, exp_0 in falls; lra).
  apply (below_from_0 gap (fun x => exp (- x) - (1 - x + x ^ 2 / 2))); [| easy |].
  - intros x. unfold gap. auto_derive; [easy | lra].
  - intros x small%exp_below_quadratic. lra.
Qed.

Lemma exp_above_quartic s : 0 ≤ s → 1 + s + s ^ 2 / 2 + s ^ 3 / 6 + s ^ 4 / 24 ≤ exp s.
Proof. intros nonneg. generalize (exp_ge_taylor s 4 nonneg). simpl. lra. Qed.

Local Lemma φ_between x :
  (1 - x ^ 2 / 2 + x ^ 4 / 8 - x ^ 6 / 48) / 2.51 ≤ φ x ∧ φ x ≤ (1 - x ^ 2 / 2 + x ^ 4 / 8) / 2.5.
Proof.
  assert (π_range : 3.13 ≤ PI ∧ PI ≤ 3.15).
  { generalize (PI_2_3_7_ineq 1). unfold tg_alt, PI_2_3_7_tg, Ratan_seq. simpl. lra. }
  assert (root : 2.5 ≤ √(2 * PI) ∧ √(2 * PI) ≤ 2.51).
  { generalize (sqrt_sqrt (2 * PI) ltac:(lra)) (sqrt_pos (2 * PI)). nra. }
  assert (nonneg : 0 ≤ x * x / 2) by nra.
  generalize (exp_below_quadratic _ nonneg) (exp_above_cubic _ nonneg) (φ_pos x).
  replace (exp _) with (φ x * √(2 * PI)) by (unfold φ, Rsqr; rewrite Ropp_div; field; lra).
  clear π_range nonneg. nra.
Qed.

Lemma Φ_below_quintic x : 0 ≤ x → Φ x ≤ 1 / 2 + (x - x ^ 3 / 6 + x ^ 5 / 40) / 2.5.
Proof.
  intros nonneg. pose (gap x := Φ x - (x - x ^ 3 / 6 + x ^ 5 / 40) / 2.5).
  enough (falls : gap x ≤ gap 0) by (unfold gap in falls; rewrite Φ_0 in falls; lra).
  apply (below_from_0 gap (fun y => φ y - (1 - y ^ 2 / 2 + y ^ 4 / 8) / 2.5)); [| easy |].
  - intros y. unfold gap. derive_with_Φ. lra.
  - intros y _. generalize (φ_between y). lra.
Qed.

Lemma p_N_le : p_N ≤ 0.16.
Proof.
  pose (gap x := (x - x ^ 3 / 6 + x ^ 5 / 40 - x ^ 7 / 336) / 2.51 - Φ x).
  enough (falls : gap 1 ≤ gap 0) by (unfold gap, p_N in *; rewrite Φ_0 in falls; lra).
  apply (below_from_0 gap (fun y => (1 - y ^ 2 / 2 + y ^ 4 / 8 - y ^ 6 / 48) / 2.51 - φ y)).
  - intros y. unfold gap. derive_with_Φ. lra.
  - lra.
  - intros y _. generalize (φ_between y). lra.
Qed.

(** By the Gaussian integral, π Φ(3) (1 − Φ(3)) ≤ exp(−9/2). *)
Lemma Φ_3_ge : 0.996 ≤ Φ 3.
Proof.
  assert (tail : exp (- (3 * 3) / 2) ≤ / 85).
  { replace (- (3 * 3) / 2) with (- (1.125 + 1.125 + (1.125 + 1.125))) by lra.
    rewrite exp_Ropp, !exp_plus. apply Rinv_le_contravar; [lra|].
    assert (quarter : 3.06 ≤ exp 1.125) by (generalize (exp_above_quartic 1.125); lra).
    assert (half : 9.36 ≤ exp 1.125 * exp 1.125) by nra.
    revert half. generalize (exp 1.125 * exp 1.125). clear. intros e half. nra. }
  assert (far : 0.246016 ≤ (Φ 3 - 1 / 2) ^ 2).
  { generalize (Normal.gaussian_integral 3) (Normal.remainder_range 3) PI2_3_2.
    generalize ((Φ 3 - 1 / 2) ^ 2). intros square. nra. }
  generalize (Φ_le 0 3). rewrite Φ_0. clear tail. nra.
Qed.
