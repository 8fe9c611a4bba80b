(** The matrix V_t = λI + Σ X_i X_iᵀ. It is positive definite, is at least λI, depends on
    X_1, …, X_t alone, and has log det (V_t / λ) ≤ L_t. *)
From Coq Require Import Reals Lra Lia Psatz.
From Coquelicot Require Import Rcomplements.
From TheoryCheck Require Export PositiveDefinite.
From TheoryCheck Require Import Definitions.

Section Gram.
Context {P : parameters}.
Implicit Types (X : nat → vec d) (x : vec d) (t : nat).

Lemma V_ext X X' t : (∀ i, i ∈ [t] → X i = X' i) → V X t = V X' t.
Proof.
  induction t as [| t IH]; intros same; cbn [V]; [reflexivity |].
  rewrite IH, same; auto with zarith.
Qed.

Lemma V_form X t x y : x · V X t × y = λ * x · y + ∑ i ∈ [t], x · X i * y · X i.
Proof.
  induction t as [| t IH]; cbn [V sum_to]; expand_dots.
  - change R0 with 0; ring.
  - rewrite IH; ring.
Qed.

Lemma V_at_least_λ X t x : λ * x · x ≤ x · V X t × x.
Proof.
  induction t as [| t IH]; cbn [V]; expand_dots; [lra |].
  pose proof (Rle_0_sqr (x · X (S t))) as square; unfold Rsqr in square.
  lra.
Qed.

Lemma V_trace_le X t : (∀ i, i ∈ [t] → ‖X i‖ ≤ 1) → trace (V X t) ≤ λ * d + t.
Proof.
  induction t as [| t IH]; intros short; cbn [V].
  - rewrite trace_scaled_identity; cbn [INR]; lra.
  - rewrite trace_add_outer, S_INR, <- Rplus_assoc.
    apply Rplus_le_compat; [apply IH | apply norm_le_1]; auto with zarith.
Qed.

Hypothesis λ_pos : 0 < λ.

Lemma V_definite X t : positive_definite (V X t).
Proof.
  induction t as [| t IH]; cbn [V].
  - now apply scaled_identity_definite.
  - now apply add_outer_definite.
Qed.

Lemma V_inverse_definite X t : positive_definite (V X t)⁻¹.
Proof. apply inverse_definite, V_definite. Qed.

Lemma V_inverse_0 X x : (V X 0)⁻¹ × x = (/ λ * x)%vector.
Proof.
  rewrite <- (inverse_times (V X 0) (/ λ * x)) by apply V_definite.
  f_equal; apply vec_ext; intros z; cbn [V]; expand_dots.
  field; lra.
Qed.

(** ‖x‖_(V⁻¹) is called the width of x. *)
Lemma width_squared_le X t x : λ * x · (V X t)⁻¹ × x ≤ x · x.
Proof. apply inverse_form_le; [apply V_definite | lra | apply V_at_least_λ]. Qed.

Lemma width_le X t x : ‖x‖_((V X t)⁻¹) ≤ ‖x‖ / √λ.
Proof.
  unfold norm, norm_in; rewrite <- sqrt_div_alt by exact λ_pos.
  apply sqrt_le_1_alt, Rle_div_r; [exact λ_pos |].
  rewrite Rmult_comm; apply width_squared_le.
Qed.

(** * The determinant *)

(** log det (V_t / λ), as the sum of what each round adds to it. *)
Definition log_det X t := ∑ i ∈ [t], ln (1 + X i · (V X (i - 1))⁻¹ × X i).

Lemma log_det_step X t :
  log_det X (S t) = log_det X t + ln (1 + X (S t) · (V X t)⁻¹ × X (S t)).
Proof. unfold log_det; cbn [sum_to]; now replace (S t - 1)%nat with t by lia. Qed.

Lemma V_det X t : det (V X t) = λ ^ d * exp (log_det X t).
Proof.
  induction t as [| t IH]; cbn [V].
  - rewrite det_scaled_identity; change (log_det X 0) with 0.
    rewrite exp_0; ring.
  - pose proof (form_nonneg _ (V_inverse_definite X t) (X (S t))) as width_nonneg.
    rewrite det_add_outer, IH by apply V_definite.
    rewrite log_det_step, exp_plus, exp_ln by lra; ring.
Qed.

Lemma V_trace_nonneg X t : 0 ≤ trace (V X t).
Proof.
  induction t as [| t IH]; cbn [V].
  - rewrite trace_scaled_identity; apply Rmult_le_pos; [lra | apply pos_INR].
  - rewrite trace_add_outer; apply Rplus_le_le_0_compat; [exact IH | apply dot_self_nonneg].
Qed.

(** det V_t ≤ (tr V_t / d)^d ≤ (λ + t/d)^d. Now take logarithms. *)
Theorem log_det_le_L X t : 1 ≤ d → (∀ i, i ∈ [t] → ‖X i‖ ≤ 1) → log_det X t ≤ L t.
Proof.
  intros d_pos short.
  assert (growth : 0 ≤ t / (d * λ)) by (apply Rdiv_le_0_compat; [apply pos_INR | nra]).
  assert (det_le : det (V X t) ≤ (λ * (1 + t / (d * λ))) ^ d).
  { eapply Rle_trans; [apply det_le_trace; [lra | apply V_definite] |].
    apply pow_incr; split.
    - apply Rdiv_le_0_compat; [apply V_trace_nonneg | lra].
    - apply Rle_div_l; [lra |].
      apply (Rle_trans _ _ _ (V_trace_le X t short)); right; field; lra. }
  rewrite V_det, Rpow_mult_distr in det_le.
  apply Rmult_le_reg_l, ln_le in det_le; [| apply exp_pos | now apply pow_lt].
  now rewrite ln_exp, ln_pow in det_le by lra.
Qed.
End Gram.
