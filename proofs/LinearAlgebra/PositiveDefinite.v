(** Positive definite matrices and the norms ‖x‖_A and ‖x‖_(A⁻¹): the Cauchy–Schwarz and triangle
    inequalities, and the Sherman–Morrison formula for the inverse of A + xxᵀ. *)
From Coq Require Import Reals Lra Psatz Classical.
From TheoryCheck Require Export InnerProduct.
From TheoryCheck Require Definitions.
Import Definitions.Symbols Definitions.Vectors.

Section AnyMatrix.
Context {d : nat} (A : mat d).

Lemma norm_in_nonneg x : 0 ≤ ‖x‖_A.
Proof. apply sqrt_pos. Qed.

Lemma norm_in_scale k x : ‖k * x‖_A = Rabs k * ‖x‖_A.
Proof.
  unfold norm_in; expand_dots.
  rewrite <- Rmult_assoc, sqrt_mult_alt by apply Rle_0_sqr.
  now rewrite <- sqrt_Rsqr_abs.
Qed.

Lemma norm_in_sub_comm x y : ‖x - y‖_A = ‖y - x‖_A.
Proof. unfold norm_in; f_equal; expand_dots; ring. Qed.

Lemma norm_in_sub_self x : ‖x - x‖_A = 0.
Proof. unfold norm_in; now rewrite dot_sub_l, Rminus_diag_eq, sqrt_0. Qed.
End AnyMatrix.

Lemma scaled_identity_definite {d} k : 0 < k → positive_definite (scaled_identity k : mat d).
Proof.
  intros k_pos; split.
  - intros x y; expand_dots.
    now rewrite dot_comm.
  - intros x nonzero; expand_dots.
    now apply Rmult_lt_0_compat, dot_self_pos.
Qed.

Section Form.
Context {d : nat} (A : mat d) (definite : positive_definite A).

Lemma form_comm x y : x · A × y = y · A × x.
Proof. apply definite. Qed.

Lemma form_nonneg x : 0 ≤ x · A × x.
Proof.
  destruct (classic (x = vzero)) as [-> | nonzero].
  - rewrite dot_zero_l; lra.
  - now apply Rlt_le, definite.
Qed.

Lemma norm_in_squared x : (‖x‖_A)² = x · A × x.
Proof. apply Rsqr_sqrt, form_nonneg. Qed.

Lemma inverse_definite : positive_definite A⁻¹.
Proof.
  assert (through_A : ∀ x y, x · A⁻¹ × y = (A⁻¹ × y) · A × (A⁻¹ × x)).
  { intros x y; now rewrite times_inverse, dot_comm. }
  split.
  - intros x y; now rewrite (through_A x y), (through_A y x), form_comm.
  - intros x nonzero; rewrite through_A.
    apply definite; contradict nonzero.
    now rewrite <- (times_inverse A x), nonzero, times_zero.
Qed.

Lemma add_outer_definite x : positive_definite (add_outer A x).
Proof.
  split.
  - intros y z; expand_dots.
    rewrite form_comm; ring.
  - intros y nonzero; expand_dots.
    apply Rplus_lt_le_0_compat; [now apply definite | apply Rle_0_sqr].
Qed.

Lemma norm_in_inverse_times x : ‖A⁻¹ × x‖_A = ‖x‖_(A⁻¹).
Proof. unfold norm_in; now rewrite times_inverse, dot_comm. Qed.

(** The form is nonnegative at (y·Ay) x − (x·Ay) y. *)
Lemma form_cauchy_schwarz x y : Rabs (x · A × y) ≤ ‖x‖_A * ‖y‖_A.
Proof.
  unfold norm_in; rewrite <- sqrt_mult_alt, <- sqrt_Rsqr_abs by apply form_nonneg.
  apply sqrt_le_1_alt; unfold Rsqr.
  destruct (classic (y = vzero)) as [-> | nonzero]; [expand_dots; lra |].
  apply (Rmult_le_reg_l (y · A × y)); [now apply definite |].
  pose proof (form_nonneg ((y · A × y) * x - (x · A × y) * y)) as residual.
  expand_dots in residual; rewrite (form_comm y x) in residual.
  lra.
Qed.

Theorem cauchy_schwarz x y : Rabs (x · y) ≤ ‖x‖_(A⁻¹) * ‖y‖_A.
Proof.
  rewrite <- norm_in_inverse_times.
  replace (x · y) with ((A⁻¹ × x) · A × y); [apply form_cauchy_schwarz |].
  now rewrite form_comm, times_inverse, dot_comm.
Qed.

(** The form in which it is used: inside an ellipsoid, x · y is within c widths of 0. *)
Corollary dot_within x y c : ‖y‖_A ≤ c → - (c * ‖x‖_(A⁻¹)) ≤ x · y ∧ x · y ≤ c * ‖x‖_(A⁻¹).
Proof.
  intros inside.
  assert (size : Rabs (x · y) ≤ c * ‖x‖_(A⁻¹)).
  { rewrite Rmult_comm; apply (Rle_trans _ _ _ (cauchy_schwarz x y)).
    apply Rmult_le_compat_l; [apply norm_in_nonneg | exact inside]. }
  revert size; unfold Rabs; destruct Rcase_abs; lra.
Qed.

Theorem norm_in_triangle x y : ‖x + y‖_A ≤ ‖x‖_A + ‖y‖_A.
Proof.
  apply Rsqr_incr_0_var; [| apply Rplus_le_le_0_compat; apply norm_in_nonneg].
  rewrite Rsqr_plus, !norm_in_squared; expand_dots; rewrite (form_comm y x).
  pose proof (Rle_trans _ _ _ (Rle_abs _) (form_cauchy_schwarz x y)) as cross_term.
  lra.
Qed.

Corollary norm_in_triangle_sub x y : ‖x - y‖_A ≤ ‖x‖_A + ‖y‖_A.
Proof.
  replace (‖y‖_A) with (‖vzero - y‖_A) by (unfold norm_in; f_equal; expand_dots; ring).
  replace (x - y)%vector with (x + (vzero - y))%vector by vector_ring.
  apply norm_in_triangle.
Qed.

(** If A ≥ kI then A⁻¹ ≤ I/k. With y = A⁻¹x, add ‖x − ky‖² ≥ 0 to k times the hypothesis at y. *)
Lemma inverse_form_le k x :
  0 ≤ k → (∀ y, k * y · y ≤ y · A × y) → k * x · A⁻¹ × x ≤ x · x.
Proof.
  intros k_nonneg above.
  set (y := A⁻¹ × x).
  pose proof (Rmult_le_compat_l k _ _ k_nonneg (above y)) as at_y.
  replace (A × y) with x in at_y by now symmetry; apply times_inverse.
  pose proof (dot_self_nonneg (x - k * y)) as square.
  expand_dots in square; rewrite (dot_comm y x) in *.
  lra.
Qed.
End Form.

(** Write y = (A + xxᵀ) z. Then both sides are z. *)
Theorem sherman_morrison {d} (A : mat d) x y : positive_definite A →
  (add_outer A x)⁻¹ × y = (A⁻¹ × y - (x · A⁻¹ × y / (1 + x · A⁻¹ × x)) * A⁻¹ × x)%vector.
Proof.
  intros definite.
  pose proof (form_nonneg _ (inverse_definite A definite) x) as width_nonneg.
  pose proof (times_inverse _ y (add_outer_definite A definite x)) as y_from_z.
  set (z := (add_outer A x)⁻¹ × y) in *; clearbody z; subst y.
  apply vec_ext; intros u; expand_dots.
  rewrite inverse_times, (dot_comm z x) by exact definite.
  field; lra.
Qed.
