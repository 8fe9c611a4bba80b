(** The regret is never above 2ST. On a short run Theorem 2's bound is larger than that, which is
    why Theorem 1 and Corollary 1 need no assumption on δ/T. *)
From Coq Require Import Reals Lra Lia Psatz.
From Coquelicot Require Import Rcomplements.
From TheoryCheck Require Import Calculus Sums Constants PositiveDefinite.
From TheoryCheck Require Import Definitions.

Section TrivialBound.
Context {P : parameters} {B : bandit} (range : in_range) (arms : assumption_1).

Lemma reward_range x : 𝒳 x → - S_max ≤ x · θ_star ∧ x · θ_star ≤ S_max.
Proof.
  (* Expand ‖θ* ± S x‖² ≥ 0. *)
  intros arm. destruct arms as (short & θ_short & _).
  assert (S_pos : 0 < S_max) by apply range.
  assert (x_square : S_max * S_max * x · x ≤ S_max * S_max).
  { pose proof (norm_le_1 x (short x arm)) as unit_ball. nra. }
  assert (θ_square : θ_star · θ_star ≤ S_max * S_max).
  { rewrite <- norm_squared. pose proof (norm_nonneg θ_star) as nonneg. unfold Rsqr. nra. }
  pose proof (dot_self_nonneg (θ_star + S_max * x)) as above.
  pose proof (dot_self_nonneg (θ_star - S_max * x)) as below.
  expand_dots in above. expand_dots in below. rewrite (dot_comm θ_star x) in above, below.
  split; apply (Rmult_le_reg_l S_max); lra.
Qed.

Lemma regret_le_trivial X : (∀ t, t ∈ [T] → 𝒳 (X t)) → regret X ≤ T * (2 * S_max).
Proof.
  intros played. rewrite <- sum_const. apply sum_le. intros t t_in.
  pose proof (reward_range (X t) (played t t_in)) as earned.
  pose proof (reward_range x_star ltac:(apply arms)) as best. lra.
Qed.

(** The second term of the bound is enough. *)
Lemma trivial_le_bound γ p :
  β T ≤ γ → 0 < p → 2 * p² * T ≤ ln (1 / δ) → T * (2 * S_max) ≤ bound γ p.
Proof.
  intros γ_large p_pos short. pose proof range as (_ & T_pos & λ_pos & σ_nonneg & S_pos & _).
  assert (γ_above : √λ * S_max ≤ γ).
  { unfold β in γ_large. pose proof (sqrt_pos (L T + 2 * ln (1 / δ))) as nonneg. nra. }
  assert (root : 2 * p * T ≤ √λ * √(2 * T / λ * ln (1 / δ))).
  { rewrite <- sqrt_mult_alt, <- (sqrt_Rsqr (2 * p * T)) by nra. apply sqrt_le_1_alt.
    replace (λ * (2 * T / λ * ln (1 / δ))) with (2 * T * ln (1 / δ)) by (field; lra).
    unfold Rsqr in *. nra. }
  unfold bound. rewrite <- (Rplus_0_l (T * _)). apply Rplus_le_compat.
  - pose proof (β_positive range T) as β_pos.
    pose proof (Rdiv_lt_0_compat 2 p Rlt_0_2 p_pos) as ratio_pos.
    apply Rmult_le_pos; [apply Rmult_le_pos; lra | apply sqrt_pos].
  - pose proof (sqrt_pos (2 * T / λ * ln (1 / δ))) as root_nonneg.
    set (r := √(2 * T / λ * ln (1 / δ))) in *.
    replace (γ / p * r) with (γ * r / p) by lra. apply -> Rle_div_r; [|easy].
    apply Rle_trans with (√λ * S_max * r); [|now apply Rmult_le_compat_r].
    pose proof (Rmult_le_compat_l S_max _ _ (Rlt_le _ _ S_pos) root) as scaled. lra.
Qed.

Theorem regret_within_bound_if_short X γ p : (∀ t, t ∈ [T] → 𝒳 (X t)) →
  β T ≤ γ → 0 < p → p < δ / T → δ ≤ 1 / 2 → regret X ≤ bound γ p.
Proof.
  intros played γ_large p_pos short δ_small.
  pose proof range as (_ & T_pos & _ & _ & _ & δ_pos & _).
  apply (Rle_trans _ _ _ (regret_le_trivial X played)), trivial_le_bound; [easy | easy |].
  apply Rlt_div_r in short; [|lra].
  assert (log_large : ln 2 ≤ ln (1 / δ)) by (apply ln_le; [|apply Rle_div_r]; lra).
  assert (p_small : p ≤ 1 / 2) by nra.
  pose proof ln_lt_2 as ln_2_above_half. unfold Rsqr. nra.
Qed.
End TrivialBound.
