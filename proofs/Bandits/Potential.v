(** Lemma 5, the elliptical potential: the squared widths of the arms pulled sum to at most 2 L_T.
    So the widths themselves sum to at most √(2 T L_T). *)
From Coq Require Import Reals Lra Lia Psatz.
From TheoryCheck Require Import Sums Inequalities Gram Definitions Statements.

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
