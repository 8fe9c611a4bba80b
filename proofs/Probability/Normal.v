(** The standard normal density φ and distribution function Φ. The main fact is the Gaussian
    integral, which gives 0 < Φ < 1 and the limits of Φ at both ends. *)
From Coq Require Import Reals Lra Psatz.
From Coquelicot Require Import Coquelicot.
From TheoryCheck Require Import Calculus.
From TheoryCheck Require Definitions.
Import Definitions.Symbols Definitions.Probability.

Lemma sqrt_2π_ge_1 : 1 ≤ √(2 * PI).
Proof. rewrite <- sqrt_1 at 1. apply sqrt_le_1_alt. pose proof PI2_1; lra. Qed.

Lemma φ_pos x : 0 < φ x.
Proof. apply Rdiv_lt_0_compat; [apply exp_pos | pose proof sqrt_2π_ge_1; lra]. Qed.

Lemma φ_ratio x y : φ y = exp ((x * x - y * y) / 2) * φ x.
Proof.
  unfold φ, Rsqr, Rdiv.
  rewrite <- Rmult_assoc, <- exp_plus.
  do 2 f_equal; ring.
Qed.

Lemma φ_derivative x : is_derive φ x (- x * φ x).
Proof.
  unfold φ, Rsqr; auto_derive; [easy |].
  pose proof sqrt_2π_ge_1; unfold Rdiv; field; lra.
Qed.

Lemma φ_continuous x : continuous φ x.
Proof. apply derivable_continuous; eexists; apply φ_derivative. Qed.

Lemma Φ_derivative x : is_derive Φ x (φ x).
Proof.
  unfold Φ; auto_derive; [repeat split | ring].
  - apply (ex_RInt_continuous φ); intros; apply φ_continuous.
  - apply filter_forall; intros; apply continuity_pt_filterlim, φ_continuous.
Qed.

Lemma Φ_derivable x : ex_derive Φ x.
Proof. eexists; apply Φ_derivative. Qed.

Lemma Derive_Φ x : Derive (fun y => Φ y) x = φ x.
Proof. apply is_derive_unique, Φ_derivative. Qed.

(** Differentiates an expression in which Φ occurs. *)
Ltac derive_with_Φ := auto_derive; [repeat split; auto using Φ_derivable | rewrite ?Derive_Φ].

Lemma Φ_lt a b : a < b → Φ a < Φ b.
Proof.
  destruct (mean_value _ _ Φ_derivative a b) as (c & _ & slope).
  pose proof (φ_pos c); nra.
Qed.

Lemma Φ_le a b : a ≤ b → Φ a ≤ Φ b.
Proof. intros [less | ->]; [left; now apply Φ_lt | lra]. Qed.

Lemma Φ_0 : Φ 0 = 1 / 2.
Proof. unfold Φ. rewrite RInt_point. apply Rplus_0_r. Qed.

Lemma Φ_opp x : Φ (- x) = 1 - Φ x.
Proof.
  assert (constant : Φ (- x) + Φ x = Φ (- 0) + Φ 0).
  { apply (constant_of_derivative (fun y => Φ (- y) + Φ y)); intros y.
    derive_with_Φ.
    unfold φ; rewrite <- Rsqr_neg; ring. }
  rewrite Ropp_0, Φ_0 in constant; lra.
Qed.

(** Because |x| ≤ 1 + x²/2 ≤ exp(x²/2). *)
Lemma φ_slope_le_1 x : Rabs x * φ x ≤ 1.
Proof.
  assert (growth : Rabs x ≤ exp (x * x / 2)).
  { pose proof (exp_ineq1_le (x * x / 2)); split_Rabs; nra. }
  assert (peak : φ 0 ≤ 1).
  { unfold φ. replace (- 0² / 2) with 0 by (unfold Rsqr; field).
    pose proof sqrt_2π_ge_1. rewrite exp_0. apply Rle_div_l; lra. }
  rewrite (φ_ratio x), Rmult_0_l, Rminus_0_r in peak.
  pose proof (φ_pos x); nra.
Qed.

(** The mean value theorem, for Φ and then for φ. *)
Lemma Φ_taylor y h : - (h * h) ≤ Φ (y + h) - Φ y - h * φ y ∧ Φ (y + h) - Φ y - h * φ y ≤ h * h.
Proof.
  destruct (mean_value_near _ _ Φ_derivative y (y + h)) as (c & near & ->).
  destruct (mean_value _ _ φ_derivative y c) as (z & _ & slope).
  replace (y + h - y) with h in * by ring.
  apply Rabs_le_between.
  replace (φ c * h - h * φ y) with ((φ c - φ y) * h) by ring.
  rewrite slope, !Rabs_mult, Rabs_Ropp, (Rabs_pos_eq (φ z)) by (left; apply φ_pos).
  replace (h * h) with (Rabs h * Rabs h) by (split_Rabs; ring).
  apply Rmult_le_compat_r; [apply Rabs_pos |].
  pose proof (φ_slope_le_1 z); pose proof (Rabs_pos (c - y)); nra.
Qed.

(** * The Gaussian integral, by differentiating under an integral sign *)

Local Definition integrand x t := exp (- (x * x * (1 + t * t)) / 2) / (1 + t * t).
Local Definition remainder x : R := RInt (integrand x) 0 1.

Local Lemma integrand_continuous x t : continuous (integrand x) t.
Proof. apply derivable_continuous. unfold integrand; auto_derive; nra. Qed.

Local Lemma integrand_integrable x : ex_RInt (integrand x) 0 1.
Proof. apply (ex_RInt_continuous (integrand x)); intros; apply integrand_continuous. Qed.

Local Lemma integrand_derivative x t :
  is_derive (fun y => integrand y t) x (- (2 * PI) * φ x * (x * φ (x * t))).
Proof.
  unfold integrand, φ, Rsqr; auto_derive; [easy |].
  rewrite <- (sqrt_sqrt (2 * PI)) at 1 by (pose proof PI_RGT_0; lra).
  replace (- (x * x * (1 + t * t)) * / 2) with (- (x * x) / 2 + - (x * t * (x * t)) / 2) by field.
  rewrite exp_plus.
  pose proof sqrt_2π_ge_1; field; nra.
Qed.

(** The integrand's derivative in x has an antiderivative in t, and is jointly continuous. *)
Local Lemma remainder_derivative x : is_derive remainder x (- (2 * PI) * φ x * (Φ x - 1 / 2)).
Proof.
  set (F t := - (2 * PI) * φ x * Φ (x * t)).
  assert (integral : RInt (fun t => Derive (fun y => integrand y t) x) 0 1 = F 1 - F 0).
  { erewrite RInt_ext by (intros; apply is_derive_unique, integrand_derivative).
    apply is_RInt_unique, (is_RInt_derive F); intros t _.
    - unfold F; derive_with_Φ; ring.
    - apply derivable_continuous; auto_derive; eexists; apply φ_derivative. }
  replace (- (2 * PI) * φ x * (Φ x - 1 / 2)) with (F 1 - F 0)
    by (unfold F; rewrite Rmult_0_r, Rmult_1_r, Φ_0; ring).
  rewrite <- integral.
  apply (is_derive_RInt_param integrand).
  - apply filter_forall; intros; eexists; apply integrand_derivative.
  - intros t _.
    eapply continuity_2d_pt_ext; [intros; symmetry; apply is_derive_unique, integrand_derivative |].
    repeat first
      [ apply continuity_2d_pt_const | apply continuity_2d_pt_id1 | apply continuity_2d_pt_id2
      | apply (continuity_1d_2d_pt_comp φ); [apply continuity_pt_filterlim, φ_continuous |]
      | apply continuity_2d_pt_mult ].
  - apply filter_forall; intros; apply integrand_integrable.
Qed.

(** The left side has derivative 0, and at x = 0 it is arctan 1. *)
Local Lemma gaussian_integral x : PI * (Φ x - 1 / 2) ^ 2 + remainder x = PI / 4.
Proof.
  assert (at_zero : remainder 0 = atan 1 - atan 0).
  { apply is_RInt_unique, (is_RInt_derive atan); intros t _; [| apply integrand_continuous].
    unfold integrand. replace (- _ / 2) with 0 by field. rewrite exp_0.
    auto_derive; [easy | field; nra]. }
  rewrite (constant_of_derivative (fun y => PI * (Φ y - 1 / 2) ^ 2 + remainder y) 0).
  - rewrite at_zero, Φ_0, atan_1, atan_0; lra.
  - intros y; evar_last.
    + apply (is_derive_plus (fun y => PI * (Φ y - 1 / 2) ^ 2) remainder).
      * derive_with_Φ; reflexivity.
      * apply remainder_derivative.
    + unfold plus; simpl; ring.
Qed.

Local Lemma remainder_range x : 0 ≤ remainder x ∧ remainder x ≤ exp (- (x * x) / 2).
Proof.
  split.
  - apply RInt_ge_0; [lra | apply integrand_integrable |].
    intros t _; apply Rdiv_le_0_compat; [apply exp_nonneg | nra].
  - apply Rle_trans with (RInt (fun _ => exp (- (x * x) / 2)) 0 1).
    + apply RInt_le; [lra | apply integrand_integrable | apply ex_RInt_const |].
      intros t _; apply Rle_div_l; [nra |].
      apply Rle_trans with (exp (- (x * x) / 2)); [apply exp_le; nra |].
      pose proof (exp_pos (- (x * x) / 2)); nra.
    + rewrite RInt_const. unfold scal; simpl; unfold mult; simpl; lra.
Qed.

Lemma Φ_range x : 0 < Φ x ∧ Φ x < 1.
Proof.
  assert (weakly : ∀ y, 0 ≤ Φ y ∧ Φ y ≤ 1).
  { intros y.
    enough ((Φ y - 1 / 2) ^ 2 ≤ 1 / 4) by nra.
    generalize (gaussian_integral y) (remainder_range y) PI_RGT_0; nra. }
  generalize (Φ_lt (x - 1) x) (Φ_lt x (x + 1)) (weakly (x - 1)) (weakly (x + 1)); lra.
Qed.

(** By the Gaussian integral, π Φ(x) (1 − Φ(x)) ≤ exp(−x²/2). *)
Lemma Φ_tail ε : 0 < ε → ∃ M, 0 ≤ M ∧ Φ (- M) ≤ ε.
Proof.
  intros positive.
  assert (∃ x, 2 ≤ x ∧ - x ≤ ln ε) as (x & large & beyond).
  { exists (Rabs (ln ε) + 2); split_Rabs; lra. }
  exists x; split; [lra |].
  assert (small : exp (- (x * x) / 2) ≤ ε).
  { rewrite <- (exp_ln ε positive). apply exp_le; nra. }
  assert (product : PI * Φ x * (1 - Φ x) ≤ ε).
  { generalize (gaussian_integral x) (remainder_range x); lra. }
  assert (factor : 1 ≤ PI * Φ x).
  { generalize PI2_1 (Φ_le 0 x ltac:(lra)); rewrite Φ_0; nra. }
  rewrite Φ_opp.
  pose proof (Φ_range x); nra.
Qed.

Lemma Φ_limits r b : 0 < r →
  is_lim (fun z => Φ (r * z + b)) m_infty 0 ∧ is_lim (fun z => Φ (r * z + b)) p_infty 1.
Proof.
  intros r_pos.
  split; apply is_lim_spec; intros [ε ε_pos]; simpl.
  all: destruct (Φ_tail (ε / 2)) as (M & _ & tail); [lra |].
  - exists ((- M - b) / r); intros x far.
    apply Rlt_div_r in far; [| exact r_pos].
    generalize (Φ_le (r * x + b) (- M)) (Φ_range (r * x + b)); split_Rabs; lra.
  - exists ((M - b) / r); intros x far.
    apply Rlt_div_l in far; [| exact r_pos].
    rewrite Φ_opp in tail.
    generalize (Φ_le M (r * x + b)) (Φ_range (r * x + b)); split_Rabs; lra.
Qed.

Lemma p_N_range : 0 < p_N ∧ p_N < 1 / 2.
Proof. unfold p_N. generalize (Φ_range 1) (Φ_lt 0 1); rewrite Φ_0; lra. Qed.
