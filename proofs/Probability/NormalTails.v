(** Lemmas 7 and 13 and Fact 1: the length of a standard normal vector, and its inner product
    with a fixed vector. *)
From Coq Require Import Reals Lra Psatz.
From Coquelicot Require Import Coquelicot.
From TheoryCheck Require Import Sums Calculus InnerProduct Normal Gaussian Heat Passage.
From TheoryCheck Require Definitions Statements.
Import Definitions.Symbols Definitions.Vectors Definitions.Probability.

Lemma bounds_normal_vector n ξ :
  is_normal ξ → bounds_law (random_vector n ξ) (image_law vector (copies_law n gauss)).
Proof. unfold random_vector; auto with laws. Qed.
Global Hint Resolve bounds_normal_vector : laws.

Theorem lemma_13_holds : Statements.lemma_13.
Proof.
  intros n normal x n_pos x_pos is_normal.
  apply (chance_of_law (bounds_normal_vector n _ is_normal)).
  apply (Pr_mono (chi_square_tail n x n_pos (Rlt_le _ _ x_pos))); intros z.
  rewrite norm_squared, dot_vector; lra.
Qed.

(** With x = ln(1/δ), the square of the radius is n + 2√(2nx) + 2x, beyond that of Lemma 13. *)
Theorem gauss_norm_tail (n : nat) δ : 1 ≤ n → 0 < δ → δ ≤ 1 →
  Pr_le (image_law vector (copies_law n gauss)) (fun z : vec n => ‖z‖ ≥ √n + √(2 * ln (1 / δ))) δ.
Proof.
  intros n_pos δ_pos δ_small.
  pose proof (ln_inverse_nonneg δ δ_pos δ_small) as x_nonneg.
  pose proof (chi_square_tail n _ n_pos x_nonneg) as tail.
  rewrite exp_minus_ln_inverse in tail by exact δ_pos.
  set (x := ln (1 / δ)) in *.
  apply (Pr_mono tail); intros z long.
  rewrite <- dot_vector, <- norm_squared.
  apply Rle_trans with (√n + √(2 * x))².
  - assert (cross : √(n * x) ≤ √n * √(2 * x)).
    { rewrite <- sqrt_mult by lra. apply sqrt_le_1_alt; nra. }
    rewrite Rsqr_plus, !Rsqr_sqrt; lra.
  - apply Rsqr_incr_1; generalize (sqrt_pos n) (sqrt_pos (2 * x)); lra.
Qed.

Theorem lemma_7_holds : Statements.lemma_7.
Proof.
  intros n normal δ n_pos δ_pos δ_small is_normal.
  now apply (chance_of_law (bounds_normal_vector n _ is_normal)), gauss_norm_tail.
Qed.

Lemma dot_with_vector {n} (u : vec n) z : u · vector z = ∑ i ∈ [n], coordinate u i * z i.
Proof. rewrite dot_coordinates. apply sum_ext; intros i i_in. now rewrite coordinate_vector. Qed.

Lemma heat_vector {n} (u : vec n) x v :
  E_le (image_law vector (copies_law n gauss)) (fun z => heat (x + u · z) v) (heat x (v + u · u)).
Proof.
  rewrite (dot_coordinates u u).
  apply (E_below (heat_steps n x (coordinate u) v)); intros z.
  rewrite dot_with_vector; lra.
Qed.

Local Lemma exp_below_cubic t : 0 ≤ t → t ≤ 1 → exp (- t) ≤ 1 - t + t ^ 2 / 2 - t ^ 3 / 8.
Proof.
  intros t_nonneg t_small.
  assert (taylor : 1 + t + t ^ 2 / 2 + t ^ 3 / 6 ≤ exp t).
  { generalize (exp_ge_taylor t 3 t_nonneg); simpl; lra. }
  assert (excess : 0 ≤ t ^ 3 * ((1 - t) * (2 + t ^ 2))).
  { apply Rmult_le_pos; [now apply pow_le | nra]. }
  assert (cubic_nonneg : 0 ≤ 1 - t + t ^ 2 / 2 - t ^ 3 / 8) by (clear excess taylor; nra).
  apply (Rmult_le_compat_l _ _ _ cubic_nonneg) in taylor.
  rewrite exp_Ropp, <- (Rmult_1_l (/ _)).
  apply Rle_div_l; [apply exp_pos | lra].
Qed.

(** Integrate that cubic at t = x²/2, and use π > 3. *)
Lemma p_N_ge : p_N ≥ 0.15.
Proof.
  assert (root : 2.449 ≤ √(2 * PI)).
  { rewrite <- (sqrt_square 2.449) by lra. apply sqrt_le_1_alt. pose proof PI2_3_2; lra. }
  set (gap x := √(2 * PI) * Φ x - (x - x ^ 3 / 6 + x ^ 5 / 40 - x ^ 7 / 448)).
  set (cubic t := 1 - t + t ^ 2 / 2 - t ^ 3 / 8).
  assert (falls : gap 1 ≤ gap 0).
  { apply (decreasing_of_derivative gap (fun x => exp (- (x² / 2)) - cubic (x² / 2))); [| lra |].
    - intros x; unfold gap; derive_with_Φ.
      replace (- (x² / 2)) with (- x² / 2) by field.
      unfold φ, cubic, Rsqr; field; lra.
    - intros x within; apply Rle_minus, exp_below_cubic; unfold Rsqr; nra. }
  unfold gap in falls; rewrite Φ_0 in falls.
  unfold p_N; nra.
Qed.

Theorem fact_1_holds : Statements.fact_1.
Proof.
  intros n normal u α is_normal α_nonneg; split; [| exact p_N_ge].
  apply (chance_of_law (bounds_normal_vector n _ is_normal)).
  apply (E_mono (heat_vector (-1 * u)%vector (‖u‖) 0)).
  - intros z; rewrite heat_no_variance; apply indicator_mono.
    expand_dots; nra.
  - replace (0 + (-1 * u) · (-1 * u)) with (u · u) by (expand_dots; ring).
    generalize (heat_standardised 1 (u · u)); rewrite Rmult_1_l; unfold p_N, norm; lra.
Qed.
