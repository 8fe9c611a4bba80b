(** Fact 1 on arms that are fixed beforehand: x · θ_tilde is a weighted sum of independent normal
    variables, and the squares of the weights add up to s² xᵀV⁻¹x. *)
From Coq Require Import Reals Lra.
From TheoryCheck Require Import Sums Martingale Gram Gaussian Heat Passage NormalTails.
From TheoryCheck Require Import Definitions Statements.

Theorem fixed_arms_tail {P : parameters} X t n x s r : 0 < λ → 0 ≤ s → (t <= n)%nat →
  Pr_le (pair_law (image_law vector (copies_law d gauss)) (copies_law n gauss)) (fun w =>
    x · θ_tilde X ((√λ * s) * fst w) (fun i => s * snd w i) t < r * s * ‖x‖_((V X t)⁻¹)) (Φ r).
Proof.
  intros λ_pos s_nonneg enough_draws.
  pose proof (V_definite λ_pos X t) as definite.
  set (y := (V X t)⁻¹ × x).
  set (initial := (- (√λ * s) * y)%vector).
  set (weight i := - s * y · X i).
  set (later := ∑ i ∈ [t], weight i * weight i).
  set (level := r * s * ‖x‖_((V X t)⁻¹)).
  assert (as_sum : ∀ w z, x · θ_tilde X ((√λ * s) * w) (fun i => s * z i) t
                          = - (initial · w + ∑ i ∈ [t], weight i * z i)).
  { intros w z; unfold θ_tilde, initial.
    rewrite (form_comm _ (inverse_definite _ definite)), dot_comm; fold y.
    expand_dots.
    rewrite dot_vsum, (sum_ext t _ (fun i => -1 * (weight i * z i))), sum_scale; [ring |].
    intros i _; unfold weight; expand_dots; ring. }
  assert (variance : later + initial · initial = s² * x · (V X t)⁻¹ × x).
  { rewrite dot_comm with (x := x); fold y.
    rewrite <- (times_inverse _ x definite) at 1; fold y.
    unfold later, initial; rewrite V_form; expand_dots.
    rewrite (sum_ext t _ (fun i => s² * (y · X i * y · X i))), sum_scale
      by (intros; unfold weight, Rsqr; ring).
    rewrite <- (sqrt_sqrt λ) at 3 by lra; unfold Rsqr; ring. }
  apply (E_pair (fun w => heat (level + initial · w) later)).
  - apply (E_weaken (heat_vector initial level later)).
    replace level with (r * √(later + initial · initial)); [apply heat_standardised |].
    rewrite variance, sqrt_mult_alt, sqrt_Rsqr by auto using Rle_0_sqr.
    unfold level, norm_in; ring.
  - intros w.
    pose (F z k := heat (level + initial · w + ∑ i ∈ [k], weight i * z i) 0).
    apply (E_below (f := fun z => F z t)); [apply E_more_seeds; [| exact enough_draws |] |].
    + intros k z z' agree; unfold F; do 2 f_equal.
      apply sum_ext; intros i i_in; now rewrite agree.
    + apply (E_weaken (heat_steps t (level + initial · w) weight 0)).
      now rewrite Rplus_0_l; right.
    + intros z; unfold F; rewrite heat_no_variance; apply indicator_mono.
      cbn [fst snd]; rewrite as_sum; lra.
Qed.

Theorem fact_1_fixed_arms_holds : fact_1_fixed_arms.
Proof.
  intros P normal X t x s r is_normal λ_pos s_nonneg.
  eapply chance_of_law; [| exact (fixed_arms_tail X t t x s r λ_pos s_nonneg (le_n t))].
  auto with laws.
Qed.
