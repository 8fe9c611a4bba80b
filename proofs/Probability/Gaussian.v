(** The standard normal law [gauss], its exponential moments, and the tail of χ². *)
From Coq Require Import Reals Lra Psatz.
From Coquelicot Require Import Coquelicot.
From TheoryCheck Require Import Sums Calculus Law Normal.
From TheoryCheck Require Definitions.
Import Definitions.Symbols Definitions.Probability.

(** ∫ f φ ≤ c, in Perron's sense: f φ lies below the derivative of a G that rises by at most c. *)
Inductive normal_integral_le (f : R → R) (c : R) : Prop :=
  by_antiderivative (G g : R → R) (low high : R) :
    (∀ x, is_derive G x (g x)) → (∀ x, f x * φ x ≤ g x) →
    is_lim G m_infty low → is_lim G p_infty high → high - low ≤ c → normal_integral_le f c.

Local Lemma integral_by_Φ f k r b :
  0 < r → (∀ x, f x * φ x ≤ k * (r * φ (r * x + b))) → normal_integral_le f k.
Proof.
  intros r_pos below.
  destruct (Φ_limits r b r_pos) as [to_0 to_1].
  exists (fun x => k * Φ (r * x + b)) (fun x => k * (r * φ (r * x + b))) (k * 0) (k * 1).
  - intros x; derive_with_Φ; ring.
  - exact below.
  - exact (is_lim_scal_l _ k _ _ to_0).
  - exact (is_lim_scal_l _ k _ _ to_1).
  - lra.
Qed.

Local Lemma integral_const k : normal_integral_le (fun _ => k) k.
Proof. apply (integral_by_Φ _ k 1 0 Rlt_0_1); intros x. replace (1 * x + 0) with x; lra. Qed.

Local Lemma integral_mono {f f' c c'} :
  normal_integral_le f c → (∀ x, f' x ≤ f x) → c ≤ c' → normal_integral_le f' c'.
Proof.
  intros [G g low high derivative below to_low to_high rise] smaller larger.
  exists G g low high; auto; [| lra].
  intros x; generalize (below x) (smaller x) (φ_pos x); nra.
Qed.

Local Lemma integral_add {f f' c c'} : normal_integral_le f c → normal_integral_le f' c' →
  normal_integral_le (fun x => f x + f' x) (c + c').
Proof.
  intros [G g low high derivative below to_low to_high rise].
  intros [G' g' low' high' derivative' below' to_low' to_high' rise'].
  exists (fun x => G x + G' x) (fun x => g x + g' x) (low + low') (high + high').
  - intros x; now apply (is_derive_plus G G').
  - intros x; generalize (below x) (below' x); lra.
  - now apply is_lim_plus'.
  - now apply is_lim_plus'.
  - lra.
Qed.

Local Lemma integral_scale k {f c} :
  0 ≤ k → normal_integral_le f c → normal_integral_le (fun x => k * f x) (k * c).
Proof.
  intros k_nonneg [G g low high derivative below to_low to_high rise].
  exists (fun x => k * G x) (fun x => k * g x) (k * low) (k * high).
  - intros x; now apply is_derive_scal.
  - intros x; specialize (below x); nra.
  - exact (is_lim_scal_l _ k _ _ to_low).
  - exact (is_lim_scal_l _ k _ _ to_high).
  - nra.
Qed.

Local Lemma integral_nonneg {f c} : normal_integral_le f c → (∀ x, 0 ≤ f x) → 0 ≤ c.
Proof.
  intros [G g low high derivative below to_low to_high rise] nonneg.
  assert (increasing : ∀ a b, a ≤ b → G a ≤ G b).
  { intros a b; apply (increasing_of_derivative G g derivative).
    intros x; generalize (below x) (nonneg x) (φ_pos x); nra. }
  pose proof (increasing_between_limits G low high 0 increasing to_low to_high); lra.
Qed.

Definition gauss : law R.
Proof.
  refine {| E_le f c := ∀ ε, 0 < ε → normal_integral_le f (c + ε) |}.
  - intros c ε ε_pos. apply (integral_mono (integral_const c)); intros; lra.
  - intros f g c c' bound below larger ε ε_pos.
    apply (integral_mono (bound ε ε_pos) below); lra.
  - intros f g c c' f_bound g_bound ε ε_pos.
    replace (c + c' + ε) with (c + ε / 2 + (c' + ε / 2)) by field.
    apply integral_add; [apply f_bound | apply g_bound]; lra.
  - intros k f c k_nonneg bound ε ε_pos.
    assert (small : 0 < ε / (k + 1)) by (apply Rdiv_lt_0_compat; lra).
    assert (parts : ε = ε / (k + 1) * (k + 1)) by (field; lra).
    apply (integral_mono (integral_scale k k_nonneg (bound _ small))); intros; lra.
  - intros k c bound. apply le_epsilon; intros ε ε_pos.
    enough (0 ≤ c + ε + - k) by lra.
    apply (integral_nonneg (integral_add (bound ε ε_pos) (integral_const (- k)))); intros _; lra.
  - intros f c bound ε ε_pos.
    replace (c + ε) with (c + ε / 2 + ε / 2) by field. apply bound; lra.
Defined.

Lemma gauss_integral {f c} : E_le gauss f c → ∀ ε, 0 < ε → normal_integral_le f (c + ε).
Proof. easy. Qed.

(** Complete the square: the integrand is a multiple of the density of N(b/r², 1/r²). *)
Lemma gauss_exp_quadratic r b : 0 < r →
  E_le gauss (fun z => exp ((1 - r * r) * (z * z) / 2 + b * z)) (exp (b * b / (2 * (r * r))) / r).
Proof.
  intros r_pos ε ε_pos.
  set (c := exp (b * b / (2 * (r * r))) / r).
  eapply (integral_mono (c := c)); [| intros z; apply Rle_refl | lra].
  apply (integral_by_Φ _ c r (- b / r) r_pos); intros z.
  replace ((1 - r * r) * (z * z) / 2 + b * z)
    with (b * b / (2 * (r * r)) + (z * z - (r * z + - b / r) * (r * z + - b / r)) / 2)
    by (field; lra).
  rewrite exp_plus, (φ_ratio z (r * z + - b / r)).
  right; unfold c; field; lra.
Qed.
Global Opaque gauss.

Lemma gauss_sub_gaussian : sub_gaussian_law 1 gauss (fun z => z).
Proof.
  split; [intros s | lra].
  apply (E_mono (gauss_exp_quadratic 1 s Rlt_0_1)).
  - intros z; apply exp_le; lra.
  - rewrite Rdiv_1. apply exp_le; unfold Rsqr; lra.
Qed.

(** Laurent and Massart's bound. With y = √(x/n), it is Chernoff's at the rate (1 − exp(−2y))/2,
    where each z² has exponential moment exp y. *)
Theorem chi_square_tail (n : nat) x : 1 ≤ n → 0 ≤ x →
  Pr_le (copies_law n gauss) (fun z => n + 2 * √(n * x) + 2 * x ≤ ∑ i ∈ [n], z i * z i) (exp (- x)).
Proof.
  intros n_pos x_nonneg.
  assert (∃ y, 0 ≤ y ∧ x = n * (y * y)) as (y & y_nonneg & ->).
  { exists (√(x / n)); split; [apply sqrt_pos |].
    rewrite sqrt_sqrt; [field | apply Rdiv_le_0_compat]; lra. }
  replace (n * (n * (y * y))) with (n * y * (n * y)) by ring.
  rewrite sqrt_square by nra.
  set (level := n + 2 * (n * y) + 2 * (n * (y * y))).
  set (rate := (1 - exp (- y) * exp (- y)) / 2).
  assert (rate_large : y + y * y ≤ rate * (1 + 2 * y + 2 * (y * y))).
  { assert (taylor : 1 + 2 * y + 2 * (y * y) ≤ exp (2 * y)).
    { generalize (exp_ge_taylor (2 * y) 2 ltac:(lra)); simpl; lra. }
    unfold rate; rewrite <- exp_plus.
    assert (inverse : exp (- y + - y) * exp (2 * y) = 1).
    { rewrite <- exp_plus, <- exp_0; f_equal; ring. }
    pose proof (exp_pos (- y + - y)); nra. }
  assert (rate_nonneg : 0 ≤ rate) by nra.
  assert (one_term : E_le gauss (fun z => exp (rate * (z * z))) (exp y)).
  { apply (E_mono (gauss_exp_quadratic _ 0 (exp_pos (- y)))).
    - intros z; apply exp_le; unfold rate; lra.
    - unfold Rdiv. rewrite !Rmult_0_l, exp_0, exp_Ropp, Rinv_inv; lra. }
  pose proof (E_product n _ _ (fun _ z => exp_nonneg (rate * (z * z))) (fun _ _ => one_term))
    as all_terms.
  apply (E_mono (E_scale _ (exp_nonneg (- rate * level)) all_terms)).
  - intros z. rewrite product_exp, sum_scale, <- exp_plus.
    apply indicator_le; [apply exp_nonneg | intros large].
    rewrite <- exp_0; apply exp_le; nra.
  - rewrite product_exp, sum_const, <- exp_plus.
    apply exp_le; unfold level; nra.
Qed.
