(** Laws whose first three moments are those of N(0, 1), and whose fourth is at most 3.
    The normal law is one of them, and so are random signs. *)
From Coq Require Import Reals Lra Lia Psatz.
From Coquelicot Require Import Coquelicot.
From TheoryCheck Require Import Sums Calculus Martingale Normal Gaussian Passage.
From TheoryCheck Require Definitions Statements.
Import Definitions.Symbols Definitions.Probability Definitions.Derived.

(** The form in which the four conditions are used. *)
Definition normal_moments (μ : law R) := ∀ c0 c1 c2 c3 c4, 0 ≤ c4 →
  E_le μ (fun z => c0 + c1 * z + c2 * z ^ 2 + c3 * z ^ 3 + c4 * z ^ 4) (c0 + c2 + 3 * c4).

Lemma quadratic_mean {μ} c0 c1 c2 :
  normal_moments μ → E_le μ (fun z => c0 + c1 * z + c2 * z ^ 2) (c0 + c2).
Proof. intros moments. apply (E_mono (moments c0 c1 c2 0 0 (Rle_refl 0))); intros; lra. Qed.

Lemma law_of_normal_moments ξ : has_normal_moments ξ → normal_moments (law_of ξ).
Proof.
  intros (first & second & third & e & fourth & small) c0 c1 c2 c3 c4 nonneg.
  pose proof (mean_add (mean_const c0) (mean_scale c1 first)) as linear.
  pose proof (mean_add (mean_add linear (mean_scale c2 second)) (mean_scale c3 third)) as cubic.
  apply (E_weaken (law_of_mean (mean_add cubic (mean_scale c4 fourth)))). nra.
Qed.

(** * The normal law *)

(** exp(z²/2) ≥ (z²/4)². *)
Local Lemma fourth_power_φ z : (1 + z ^ 4) * φ z ≤ 16.
Proof.
  assert (peak : φ 0 ≤ 1).
  { unfold φ. replace (- 0² / 2) with 0 by (unfold Rsqr; lra). rewrite exp_0.
    apply Rle_div_l; generalize sqrt_2π_ge_1; lra. }
  assert (growth : 1 + z ^ 4 ≤ 16 * exp ((z * z - 0 * 0) / 2)).
  { generalize (exp_ge_taylor ((z * z - 0 * 0) / 2) 2 ltac:(nra)) (pow2_ge_0 z) (pow2_ge_0 (z ^ 2)).
    simpl. lra. }
  rewrite (φ_ratio z 0) in peak.
  generalize (Rmult_le_compat_r _ _ _ (Rlt_le _ _ (φ_pos z)) growth). lra.
Qed.

Local Lemma power_φ_vanishes c n l : (n <= 3)%nat → l = m_infty \/ l = p_infty →
  is_lim (fun z => c * (z ^ n * φ z)) l 0.
Proof.
  intros low at_infinity.
  assert (small : ∀ (ε : posreal) z, 1 + 16 / ε < Rabs z → Rabs (z ^ n * φ z - 0) < ε).
  { intros [ε ε_pos] z far. cbn [pos] in *. pose proof (φ_pos z) as positive.
    pose proof (Rdiv_lt_0_compat 16 ε ltac:(lra) ε_pos) as ratio_pos.
    assert (large : 16 < Rabs z * ε) by (apply Rlt_div_l; lra).
    assert (power : Rabs z * Rabs z ^ n ≤ z ^ 4).
    { replace (z ^ 4) with (Rabs z ^ 4) by (split_Rabs; ring).
      apply (Rle_pow _ (S n)); [lra | lia]. }
    rewrite Rminus_0_r, Rabs_mult, <- RPow_abs, (Rabs_pos_eq (φ z)) by lra.
    apply (Rmult_lt_reg_l (Rabs z)); [lra|].
    generalize (Rmult_le_compat_r _ _ _ (Rlt_le _ _ positive) power) (fourth_power_φ z). lra. }
  rewrite <- (Rmult_0_r c). apply (is_lim_scal_l _ c l 0), is_lim_spec.
  destruct at_infinity as [-> | ->]; intros ε; [exists (- (1 + 16 / ε)) | exists (1 + 16 / ε)].
  all: intros z far; apply small; split_Rabs; lra.
Qed.

Local Transparent gauss.
(** The antiderivative is a multiple of Φ, less a cubic times φ. *)
Theorem gauss_moments : normal_moments gauss.
Proof.
  intros c0 c1 c2 c3 c4 _ ε ε_pos. set (mean := c0 + c2 + 3 * c4).
  pose (rest z := (c1 + 2 * c3) * (z ^ 0 * φ z) + (c2 + 3 * c4) * (z ^ 1 * φ z)
                  + c3 * (z ^ 2 * φ z) + c4 * (z ^ 3 * φ z)).
  assert (vanishes : ∀ l, l = m_infty \/ l = p_infty → is_lim rest l (0 + 0 + 0 + 0)).
  { intros l at_infinity. unfold rest.
    pose proof (fun c n low => power_φ_vanishes c n l low at_infinity) as term.
    do 3 (apply is_lim_plus'; [| apply term; lia]). apply term. lia. }
  destruct (Φ_limits 1 0 Rlt_0_1) as [low high].
  eapply (by_antiderivative _ _ (fun z => mean * Φ (1 * z + 0) - rest z)
            (fun z => (c0 + c1 * z + c2 * z ^ 2 + c3 * z ^ 3 + c4 * z ^ 4) * φ z)).
  - intros z. unfold rest. auto_derive.
    + repeat split; auto using Φ_derivable; eexists; apply φ_derivative.
    + rewrite Derive_Φ, (is_derive_unique (fun x : R => φ x) _ _ (φ_derivative z)).
      rewrite (Rmult_1_l z), (Rplus_0_r z). unfold mean. change R in z. lra.
  - intros z. apply Rle_refl.
  - apply is_lim_minus'; [apply (is_lim_scal_l _ mean _ _ low) | apply vanishes; auto].
  - apply is_lim_minus'; [apply (is_lim_scal_l _ mean _ _ high) | apply vanishes; auto].
  - lra.
Qed.
Local Opaque gauss.

(** * Random signs *)

Lemma rademacher_mean {ξ} f c : is_rademacher ξ → c = (f (-1) + f 1) / 2 → E[ x ← ξ; f x ] = c.
Proof.
  intros [values half%mean_indicator] ->.
  apply (mean_ext (mean_add (mean_const (f (-1))) (mean_scale (f 1 - f (-1)) half))); [| lra].
  intros w. destruct (values w) as [-> | ->]; indicator_cases; lra.
Qed.

Theorem rademacher_moments_holds : Statements.rademacher_moments.
Proof.
  intros ξ signs. split; [| split; [| split; [| exists 1; split; [| lra]]]].
  all: apply rademacher_mean; [easy | lra].
Qed.

(** cosh s ≤ exp(s²/2), by Hoeffding's lemma. *)
Lemma rademacher_sub_gaussian ξ : is_rademacher ξ → sub_gaussian 1 ξ (fun x => x).
Proof.
  assert (cosh_le : ∀ s, 0 ≤ s → (exp (- s) + exp s) / 2 ≤ exp (1² * s² / 2)).
  { intros s s_nonneg.
    pose proof (hoeffding_coin (1 / 2) (2 * s) ltac:(lra) ltac:(lra) ltac:(lra)) as hoeffding.
    replace (exp s) with (exp (- s) * exp (2 * s)) by (rewrite <- exp_plus; f_equal; ring).
    replace (1² * s² / 2) with (- s + (2 * s * (1 / 2) + (2 * s)² / 8)) by (unfold Rsqr; field).
    rewrite exp_plus; pose proof (exp_pos (- s)); nra. }
  intros signs s; exists ((exp (- s) + exp s) / 2); split.
  - apply rademacher_mean; [easy|]. do 3 f_equal; ring.
  - generalize (cosh_le s) (cosh_le (- s)); rewrite Ropp_involutive, <- Rsqr_neg; lra.
Qed.
