(** The rate in Theorem 1. With r² = d log T (1 + log(1/δ)), each of L_T, log(1/δ) and d is at most
    a constant times r². So β_T is of order r, γ_T of order r², and the bound of order r³ √T. *)
From Coq Require Import Reals Lra Lia Psatz.
From Coquelicot Require Import Rcomplements.
From TheoryCheck Require Import Calculus Inequalities NormalTails Constants.
From TheoryCheck Require Import Definitions Statements.

Section Rate.
Context {P : parameters} (range : in_range) (λ_large : 1 ≤ λ) (T_large : 2 ≤ T).
Let r := √(1 + ln (1 / δ)) * √(d * ln T).
Let scale := σ + √λ * S_max.

Let r_nonneg : 0 ≤ r.
Proof. apply Rmult_le_pos; apply sqrt_pos. Qed.

Let L_le : L T ≤ 2 * (d * ln T).
Proof.
  destruct range as (d_pos & _).
  assert (ratio : T / (d * λ) ≤ T).
  { assert (divisor : 1 ≤ d * λ) by nra.
    apply <- Rle_div_l; nra. }
  assert (ratio_pos : 0 < T / (d * λ)) by (apply Rdiv_lt_0_compat; nra).
  assert (log_le : ln (1 + T / (d * λ)) ≤ ln (T * T)) by (apply ln_le; nra).
  rewrite ln_mult in log_le by lra.
  unfold L; nra.
Qed.

Let sizes : L T + 2 * ln (1 / δ) ≤ 3 * (r * r) ∧ L T ≤ 2 * (r * r) ∧
  2 * ln (2 * T / δ) ≤ 4 * (r * r) ∧ d ≤ 1.5 * (r * r).
Proof.
  destruct range as (d_pos & _ & _ & _ & _ & δ_pos & δ_le_1).
  pose proof (ln_inverse_nonneg δ δ_pos δ_le_1) as risk.
  pose proof ln_2_ge as log_2.
  assert (log_T : ln 2 ≤ ln T) by (apply ln_le; lra).
  assert (above_d : 2 / 3 * d ≤ d * ln T) by nra.
  assert (above_log_T : ln T ≤ d * ln T) by nra.
  assert (above_risk : 2 / 3 * ln (1 / δ) ≤ d * ln T * ln (1 / δ)) by nra.
  replace (r * r) with ((1 + ln (1 / δ)) * (d * ln T))
    by (unfold r; rewrite <- sqrt_mult_alt, sqrt_sqrt; lra).
  replace (2 * T / δ) with (2 * T * (1 / δ)) by lra.
  rewrite !(ln_mult (2 * T)), (ln_mult 2) by (try apply Rdiv_lt_0_compat; lra).
  lra.
Qed.

Let one_le : 1 ≤ 1.23 * r.
Proof. destruct range as (d_pos & _); apply Rnot_lt_le; nra. Qed.

Let β_le : β T ≤ scale * (1.74 * r).
Proof.
  unfold β, scale; rewrite Rmult_plus_distr_r.
  apply Rplus_le_compat.
  - apply Rmult_le_compat_l; [apply range | apply root_le; nra].
  - rewrite <- (Rmult_1_r (√λ * S_max)) at 1.
    apply Rmult_le_compat_l; [| lra].
    apply Rmult_le_pos; [apply sqrt_pos | apply Rlt_le, range].
Qed.

Let γ_le : γ_T ≤ scale * (1.74 * r) * (6.91 * r).
Proof.
  apply Rle_trans with (β T * (6.91 * r)); [| apply Rmult_le_compat_r; lra].
  assert (first : √(L T + 2 * ln (2 * T / δ)) ≤ 2.45 * r) by (apply root_le; nra).
  assert (second : √d ≤ 1.23 * r) by (apply root_le; nra).
  assert (third : √(2 * ln (2 * T / δ)) ≤ 2 * r) by (apply root_le; lra).
  unfold γ_T, γ_tilde; rewrite <- (Rmult_1_r (β T)) at 2; rewrite <- Rmult_plus_distr_l.
  apply Rmult_le_compat_l; [apply Rlt_le, β_positive, range | lra].
Qed.

Let bound_le γ p : 0 ≤ γ → 0.15 / 4 ≤ p → bound γ p ≤ γ * (156 * (r * √T)).
Proof.
  intros γ_nonneg p_large.
  pose proof (L_nonneg range T) as L_pos.
  assert (risk : 0 ≤ ln (1 / δ)) by (apply ln_inverse_nonneg; apply range).
  assert (widths : √(2 * T * L T) ≤ √T * (2 * r)).
  { replace (2 * T * L T) with (T * (2 * L T)) by ring; rewrite sqrt_mult_alt by lra.
    apply Rmult_le_compat_l; [apply sqrt_pos | apply root_le; lra]. }
  assert (deviation : √(2 * T / λ * ln (1 / δ)) ≤ √T * (1.74 * r)).
  { assert (shrunk : 2 * ln (1 / δ) / λ ≤ 2 * ln (1 / δ)) by (apply <- Rle_div_l; nra).
    replace (2 * T / λ * ln (1 / δ)) with (T * (2 * ln (1 / δ) / λ)) by lra.
    rewrite sqrt_mult_alt by lra.
    apply Rmult_le_compat_l; [apply sqrt_pos | apply root_le; lra]. }
  assert (odds : 1 / p ≤ 80 / 3) by (apply <- Rle_div_l; lra).
  assert (odds_pos : 0 < 1 / p) by (apply Rdiv_lt_0_compat; lra).
  apply Rle_trans with (γ * ((1 + 2 * (80 / 3)) * (√T * (2 * r)) + 80 / 3 * (√T * (1.74 * r)))).
  - replace (bound γ p)
      with (γ * ((1 + 2 / p) * √(2 * T * L T) + 1 / p * √(2 * T / λ * ln (1 / δ))))
      by (unfold bound; lra).
    apply Rmult_le_compat_l; [exact γ_nonneg |].
    apply Rplus_le_compat; apply Rmult_le_compat; auto using sqrt_pos; lra.
  - apply Rmult_le_compat_l; [exact γ_nonneg |].
    pose proof (Rmult_le_pos _ _ r_nonneg (sqrt_pos T)) as nonneg; lra.
Qed.

Lemma bound_rate p : 0.15 / 4 ≤ p → bound γ_T p ≤ 2000 * scale * r ^ 3 * √T.
Proof.
  intros p_large.
  pose proof (γ_T_positive range) as γ_pos.
  pose proof (Rmult_le_pos _ _ r_nonneg (sqrt_pos T)) as nonneg.
  apply (Rle_trans _ _ _ (bound_le γ_T p (Rlt_le _ _ γ_pos) p_large)).
  pose proof (Rmult_le_compat_r _ _ _ nonneg γ_le) as product_le.
  pose proof (Rmult_le_pos _ _ (Rlt_le _ _ γ_pos) nonneg) as product_nonneg.
  lra.
Qed.
End Rate.

Theorem theorem_1_rate_holds : theorem_1_rate.
Proof.
  intros P p range λ_large T_large p_large.
  pose proof p_N_ge as p_N_large.
  apply (Rle_trans _ _ _ (bound_rate range λ_large T_large p ltac:(lra))).
  right; ring.
Qed.
