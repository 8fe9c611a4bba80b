(** Elementary inequalities for logarithms and square roots. *)
From Coq Require Import Reals Lra Lia Psatz.
From Coquelicot Require Import Rcomplements.
From TheoryCheck Require Import Sums.
From TheoryCheck Require Definitions.
Import Definitions.Symbols.

Lemma ln_below_tangent x : 0 < x → ln x ≤ x - 1.
Proof. intros positive; generalize (exp_ineq1_le (ln x)); rewrite exp_ln; lra. Qed.

Lemma ln_lower_bound x : 0 < x → 1 - / x ≤ ln x.
Proof.
  intros positive.
  generalize (ln_below_tangent _ (Rinv_0_lt_compat x positive)); rewrite ln_Rinv; lra.
Qed.

Lemma le_twice_log w : 0 ≤ w → w ≤ 1 → w ≤ 2 * ln (1 + w).
Proof.
  intros nonneg small.
  pose proof (ln_lower_bound (1 + w) ltac:(lra)) as lower.
  enough (1 / (1 + w) ≤ 1 - w / 2) by lra.
  apply <- Rle_div_l; nra.
Qed.

(** log(24/23) ≥ 1/24, and (24/23)¹⁶ ≤ 2. *)
Lemma ln_2_ge : 2 / 3 ≤ ln 2.
Proof.
  pose proof (ln_lower_bound (24 / 23) ltac:(lra)) as lower.
  assert (power : ln ((24 / 23) ^ 16) ≤ ln 2) by (apply ln_le; lra).
  rewrite ln_pow in power by lra; cbn [INR] in power; lra.
Qed.

Lemma root_le x y : 0 ≤ y → x ≤ y * y → √x ≤ y.
Proof. intros nonneg below; rewrite <- (sqrt_square y nonneg); now apply sqrt_le_1_alt. Qed.

(** Cauchy–Schwarz, from ∑ (f i − k)² ≥ 0 where k is the mean of f. *)
Lemma sum_le_root (n : nat) f c : ∑ i ∈ [n], (f i)² ≤ c → ∑ i ∈ [n], f i ≤ √(n * c).
Proof.
  intros squares.
  destruct (Nat.eq_dec n 0) as [-> | nonzero]; [apply sqrt_pos |].
  assert (n_pos : 0 < n) by (apply lt_0_INR; lia).
  pose (k := (∑ i ∈ [n], f i) / n).
  assert (spread : ∑ i ∈ [n], 2 * k * f i ≤ ∑ i ∈ [n], ((f i)² + k²)).
  { apply sum_le; intros i _.
    pose proof (Rle_0_sqr (f i - k)) as square; unfold Rsqr in *; lra. }
  rewrite sum_scale, sum_add, sum_const in spread.
  replace (∑ i ∈ [n], f i) with (n * k) in * by (unfold k; field; lra).
  apply (Rle_trans _ _ _ (Rle_abs _)); rewrite <- sqrt_Rsqr_abs.
  apply sqrt_le_1_alt; unfold Rsqr in *; nra.
Qed.
