(** The ridge estimate θ_hat and the perturbation θ_tilde. Both depend on rounds 1, …, t alone,
    and the error of θ_hat is itself a θ_tilde: the noise is its Z, and −λθ* its W. *)
From Coq Require Import Reals Lra Lia Psatz.
From TheoryCheck Require Export Gram.
From TheoryCheck Require Import Sums Definitions.

Section Perturbation.
Context {P : parameters}.

Lemma θ_tilde_ext X X' W Z Z' t :
  (∀ i, i ∈ [t] → X i = X' i) → (∀ i, i ∈ [t] → Z i = Z' i) →
  θ_tilde X W Z t = θ_tilde X' W Z' t.
Proof.
  intros same_X same_Z; unfold θ_tilde.
  rewrite (V_ext X X' t same_X); do 2 f_equal.
  apply sum_ext; intros i round.
  now rewrite same_X, same_Z.
Qed.

Lemma θ_tilde_norm_le X W Z t : 0 < λ →
  ‖θ_tilde X W Z t‖_(V X t) ≤ ‖∑ i ∈ [t], Z i * X i‖_((V X t)⁻¹) + ‖W‖ / √λ.
Proof.
  intros λ_pos; unfold θ_tilde.
  rewrite norm_in_inverse_times, Rplus_comm by now apply V_definite.
  eapply Rle_trans; [now apply norm_in_triangle, V_inverse_definite |].
  now apply Rplus_le_compat_r, width_le.
Qed.
End Perturbation.

Section Ridge.
Context {P : parameters} {B : bandit}.

Lemma θ_hat_ext X X' η η' t :
  (∀ i, i ∈ [t] → X i = X' i) → (∀ i, i ∈ [t] → η i = η' i) → θ_hat X η t = θ_hat X' η' t.
Proof.
  intros same_X same_η; unfold θ_hat, Y.
  rewrite (V_ext X X' t same_X); f_equal.
  apply sum_ext; intros i round.
  now rewrite same_X, same_η.
Qed.

Lemma rewards_split X η t :
  (∑ i ∈ [t], Y X η i * X i)%vector
  = (V X t × θ_star + ((- λ) * θ_star + ∑ i ∈ [t], η i * X i))%vector.
Proof.
  induction t as [| t IH]; cbn [V sum_to]; [vector_ring |].
  rewrite IH; unfold Y; rewrite (dot_comm _ θ_star).
  vector_ring.
Qed.

Lemma ridge_error X η t : 0 < λ →
  (θ_hat X η t - θ_star)%vector = θ_tilde X ((- λ) * θ_star) η t.
Proof.
  intros λ_pos; unfold θ_hat, θ_tilde.
  rewrite rewards_split, times_add, inverse_times by now apply V_definite.
  vector_ring.
Qed.

Theorem ridge_error_le X η t : 0 < λ → ‖θ_star‖ ≤ S_max →
  ‖θ_hat X η t - θ_star‖_(V X t) ≤ ‖∑ i ∈ [t], η i * X i‖_((V X t)⁻¹) + √λ * S_max.
Proof.
  intros λ_pos short.
  pose proof (sqrt_lt_R0 λ λ_pos) as root_pos.
  rewrite ridge_error by exact λ_pos.
  apply (Rle_trans _ _ _ (θ_tilde_norm_le _ _ _ _ λ_pos)), Rplus_le_compat_l.
  rewrite norm_scale, Rabs_Ropp, Rabs_pos_eq by lra.
  rewrite <- (sqrt_sqrt λ) at 1 by lra.
  apply Rle_trans with (√λ * ‖θ_star‖); [right; field; lra | nra].
Qed.

(** A fit to perturbed rewards is the ridge estimate plus the perturbation. *)
Lemma perturbed_fit_splits X η W Z t :
  (V X t)⁻¹ × (W + ∑ i ∈ [t], (Y X η i + Z i) * X i) = (θ_hat X η t + θ_tilde X W Z t)%vector.
Proof.
  unfold θ_hat, θ_tilde; rewrite <- times_add; f_equal.
  apply vec_ext; intros z.
  induction t as [| t IH]; cbn [sum_to]; expand_dots; [ring |].
  expand_dots in IH; lra.
Qed.
End Ridge.
