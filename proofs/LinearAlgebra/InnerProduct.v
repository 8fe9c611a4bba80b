(** Computing with vectors. [expand_dots] multiplies out every inner product, and [vector_ring]
    proves an identity between vectors. Then sums of vectors, and the Euclidean norm. *)
From Coq Require Import Reals Lra Lia.
From TheoryCheck Require Import Sums.
From TheoryCheck Require Export MatrixRules.
From TheoryCheck Require Definitions.
Import Definitions.Symbols Definitions.Vectors.

Section Bilinear.
Context {d : nat}.
Implicit Types x y z : vec d.

Lemma dot_add_r x y z : z · (x + y) = z · x + z · y.
Proof. now rewrite !(dot_comm z), dot_add_l. Qed.

Lemma dot_sub_r x y z : z · (x - y) = z · x - z · y.
Proof. now rewrite !(dot_comm z), dot_sub_l. Qed.

Lemma dot_scale_r k x z : z · (k * x) = k * z · x.
Proof. now rewrite !(dot_comm z), dot_scale_l. Qed.

Lemma dot_zero_r x : x · vzero = 0.
Proof. now rewrite dot_comm, dot_zero_l. Qed.

Lemma dot_self_pos x : x ≠ vzero → 0 < x · x.
Proof.
  intros nonzero.
  destruct (dot_self_nonneg x) as [positive | zero]; [exact positive |].
  now destruct nonzero; apply dot_self_zero.
Qed.

Lemma vec_ext x y : (∀ z, z · x = z · y) → x = y.
Proof.
  intros same.
  apply vsub_zero, dot_self_zero.
  rewrite dot_sub_r, same; ring.
Qed.
End Bilinear.

#[export] Hint Rewrite @dot_add_l @dot_add_r @dot_sub_l @dot_sub_r @dot_scale_l @dot_scale_r
  @dot_zero_l @dot_zero_r @times_add @times_sub @times_scale @times_zero
  @times_scaled_identity @times_add_outer : dots.
Tactic Notation "expand_dots" := autorewrite with dots.
Tactic Notation "expand_dots" "in" hyp(H) := autorewrite with dots in H.
Ltac vector_ring := apply vec_ext; intro; expand_dots; ring.

Section SumsAndNorm.
Context {d : nat}.
Implicit Types (x y : vec d) (f : nat → vec d).

Lemma dot_vsum n x f : x · (∑ i ∈ [n], f i) = ∑ i ∈ [n], x · f i.
Proof.
  induction n as [| n IH]; cbn [sum_to].
  - apply dot_zero_r.
  - now rewrite dot_add_r, IH.
Qed.

Lemma dot_vector (a b : nat → R) : (vector a : vec d) · vector b = ∑ i ∈ [d], a i * b i.
Proof.
  rewrite dot_coordinates; apply sum_ext; intros i within.
  now rewrite !coordinate_vector.
Qed.

Lemma norm_nonneg x : 0 ≤ ‖x‖.
Proof. apply sqrt_pos. Qed.

Lemma norm_squared x : (‖x‖)² = x · x.
Proof. apply Rsqr_sqrt, dot_self_nonneg. Qed.

Lemma norm_le_1 x : ‖x‖ ≤ 1 → x · x ≤ 1.
Proof.
  intros short.
  rewrite <- norm_squared, <- Rsqr_1.
  apply Rsqr_incr_1; [exact short | apply norm_nonneg | lra].
Qed.

Lemma norm_scale k x : ‖k * x‖ = Rabs k * ‖x‖.
Proof.
  unfold norm; expand_dots.
  rewrite <- Rmult_assoc, sqrt_mult_alt by apply Rle_0_sqr.
  now rewrite <- sqrt_Rsqr_abs.
Qed.

Lemma norm_zero : ‖(vzero : vec d)‖ = 0.
Proof. unfold norm; rewrite dot_zero_l; apply sqrt_0. Qed.
End SumsAndNorm.
