(** Lemma 5, the elliptical potential: the squared widths of the arms pulled sum to at most 2 L_T.
    So the widths themselves sum to at most √(2 T L_T). *)
From Coq Require Import Reals Lra Lia Psatz.
From TheoryCheck Require Import Sums Gram Definitions Statements.

(** From e^x ≥ 1 + x at x = −log(1 + w). *)
Lemma le_twice_log w : 0 ≤ w → w ≤ 1 → w ≤ 2 * ln (1 + w).
Proof.
  intros nonneg small.
  pose proof (exp_ineq1_le (- ln (1 + w))) as tangent.
  rewrite exp_Ropp, exp_ln in tangent by lra.
  enough (/ (1 + w) ≤ 1 - w / 2) by lra.
  apply (Rmult_le_reg_r (1 + w)); [lra |].
  rewrite Rinv_l; nra.
Qed.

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

(** Each squared width is at most 1, so it is at most twice what its round adds to log det V. *)
Theorem lemma_5_holds : lemma_5.
Proof.
  intros P X d_pos λ_large short.
  assert (λ_pos : 0 < λ) by lra.
  apply Rle_trans with (2 * log_det X T); [| pose proof (log_det_le_L λ_pos X T d_pos short); lra].
  unfold log_det; rewrite <- sum_scale.
  apply sum_le; intros t round.
  pose proof (V_inverse_definite λ_pos X (t - 1)) as definite.
  pose proof (form_nonneg _ definite (X t)) as nonneg.
  pose proof (width_squared_le λ_pos X (t - 1) (X t)) as narrow.
  pose proof (norm_le_1 _ (short t round)) as unit.
  rewrite norm_in_squared by exact definite.
  apply le_twice_log; nra.
Qed.

Corollary sum_of_widths {P : parameters} X : 1 ≤ d → 1 ≤ λ → (∀ t, t ∈ [T] → ‖X t‖ ≤ 1) →
  ∑ t ∈ [T], ‖X t‖_((V X (t - 1))⁻¹) ≤ √(2 * T * L T).
Proof.
  intros d_pos λ_large short.
  replace (2 * T * L T) with (T * (2 * L T)) by ring.
  now apply sum_le_root, lemma_5_holds.
Qed.
