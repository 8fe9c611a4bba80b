(** The heat semigroup: adding an independent N(0, b²) adds b² to a normal variable's variance.
    Hence a weighted sum of independent normal variables has a normal tail. *)
From Coq Require Import Reals Lra Lia Psatz.
From Coquelicot Require Import Coquelicot.
From TheoryCheck Require Import Sums Calculus Law Normal Gaussian Mixture.
From TheoryCheck Require Definitions.
Import Definitions.Symbols Definitions.Probability.

(** The convolution of two normal densities is normal. Integrate that over a half-line. *)
Local Lemma gauss_Φ a b : E_le gauss (fun z => Φ (a + b * z)) (Φ (a / √(1 + b * b))).
Proof.
  assert (r_pos : 0 < √(1 + b * b)) by (apply sqrt_lt_R0; nra).
  assert (r_square : √(1 + b * b) ^ 2 = 1 + b * b) by (apply pow2_sqrt; nra).
  set (r := √(1 + b * b)) in *; clearbody r.
  assert (convolution : ∀ u,
    E_le gauss (fun z => 1 * φ (u + (a + b * z))) (1 * (/ r * φ (/ r * u + a / r)))).
  { intros u.
    pose proof (gauss_exp_quadratic r (- (u + a) * b) r_pos) as quadratic.
    apply (E_mono (E_scale _ (Rlt_le _ _ (φ_pos (u + a))) quadratic)).
    - intros z. rewrite (φ_ratio (u + a)), Rmult_1_l, Rmult_comm.
      right; do 2 f_equal.
      replace (r * r) with (1 + b * b) by lra; field.
    - rewrite (φ_ratio (u + a) (/ r * u + a / r)).
      replace ((_ - _) / 2) with (- (u + a) * b * (- (u + a) * b) / (2 * (r * r))); [lra |].
      field_simplify_eq; [rewrite r_square; ring | lra]. }
  apply (E_mono (exchange_on_half_line gauss _ (fun _ => 1) a b 1 _ _ gauss_sub_gaussian
    ltac:(intros; cbv beta; lra) Rle_0_1 convolution 0)).
  - intros z; rewrite Rplus_0_l; lra.
  - rewrite Rmult_0_r, Rplus_0_l; lra.
Qed.

Local Lemma gauss_Φ_scaled x b v : 0 < v →
  E_le gauss (fun z => Φ ((x + b * z) / √v)) (Φ (x / √(v + b * b))).
Proof.
  intros v_pos.
  pose proof (sqrt_lt_R0 v v_pos) as root_pos.
  apply (E_mono (gauss_Φ (x / √v) (b / √v))); [intros z; apply Φ_le; lra |].
  replace (v + b * b) with (v * (1 + b / √v * (b / √v)))
    by (rewrite <- (sqrt_sqrt v) at 1 4 by lra; field; lra).
  assert (factor_pos : 0 < √(1 + b / √v * (b / √v))) by (apply sqrt_lt_R0; nra).
  rewrite (sqrt_mult_alt v) by lra.
  apply Φ_le; right; field; lra.
Qed.

(** The indicator of y > 0 is below Φ((y + M t)/t) + Φ(−M). Let t tend to 0, and M to ∞. *)
Local Lemma gauss_positive x b : b ≠ 0 → Pr_le gauss (fun z => 0 < x + b * z) (Φ (x / √(b * b))).
Proof.
  intros b_nonzero; apply E_closed; intros ε ε_pos.
  assert (variance_pos : 0 < b * b) by nra.
  destruct (Φ_tail (ε / 2)) as (M & M_nonneg & tail); [lra |].
  set (smoothed t := Φ ((x + M * t) / √(t * t + b * b))).
  assert (∃ t, 0 < t ∧ smoothed t ≤ smoothed 0 + ε / 2) as (t & t_pos & close).
  { assert (continuous : continuity_pt smoothed 0).
    { apply continuity_pt_filterlim, derivable_continuous; unfold smoothed; auto_derive.
      repeat split; auto using Φ_derivable; [| apply Rgt_not_eq, sqrt_lt_R0]; lra. }
    destruct (continuous (ε / 2)) as (radius & radius_pos & near); [lra |].
    exists (radius / 2).
    generalize (near (radius / 2)); simpl; unfold R_dist, D_x, no_cond; split_Rabs; lra. }
  apply (E_mono (E_add (gauss_Φ_scaled (x + M * t) b (t * t) ltac:(nra)) (E_const gauss (ε / 2)))).
  - intros z; rewrite sqrt_square by lra.
    apply indicator_le; [pose proof (Φ_range ((x + M * t + b * z) / t)); lra | intros positive].
    assert (high : Φ M ≤ Φ ((x + M * t + b * z) / t)) by (apply Φ_le; apply Rle_div_r; lra).
    rewrite Φ_opp in tail; lra.
  - unfold smoothed in close; rewrite !Rmult_0_r, Rplus_0_r, Rplus_0_l in close; lra.
Qed.

(** The chance that x + N(0, v) is positive. It is taken to be 0 if v < 0. *)
Definition heat x v := if Rlt_dec 0 v then Φ (x / √v) else indicator (v = 0 ∧ 0 < x).

Lemma heat_range x v : 0 ≤ heat x v ∧ heat x v ≤ 1.
Proof.
  unfold heat; destruct Rlt_dec; [pose proof (Φ_range (x / √v)); lra | apply indicator_range].
Qed.

Lemma heat_no_variance x : heat x 0 = indicator (0 < x).
Proof. unfold heat; destruct Rlt_dec; indicator_cases; lra. Qed.

Lemma heat_standardised r v : heat (r * √v) v ≤ Φ r.
Proof.
  unfold heat; destruct Rlt_dec as [v_pos | v_nonpos].
  - apply Φ_le; right; field; apply Rgt_not_eq, sqrt_lt_R0, v_pos.
  - rewrite indicator_false; [left; apply Φ_range |].
    intros [-> positive]; rewrite sqrt_0 in positive; lra.
Qed.

Theorem heat_step x b v : E_le gauss (fun z => heat (x + b * z) v) (heat x (v + b * b)).
Proof.
  destruct (Rtotal_order v 0) as [negative | [-> | positive]].
  - apply E_bounded; intros z.
    apply Rle_trans with 0; [| apply heat_range].
    unfold heat; destruct Rlt_dec; indicator_cases; lra.
  - destruct (Req_dec b 0) as [-> | b_nonzero].
    + apply E_bounded; intros z; rewrite !Rmult_0_l, !Rplus_0_r; lra.
    + apply (E_mono (gauss_positive x b b_nonzero)).
      * intros z; rewrite heat_no_variance; lra.
      * rewrite Rplus_0_l; unfold heat; destruct Rlt_dec; nra.
  - apply (E_mono (gauss_Φ_scaled x b v positive)); unfold heat; intros; destruct Rlt_dec; nra.
Qed.

Theorem heat_steps n x b v :
  E_le (copies_law n gauss) (fun z => heat (x + ∑ i ∈ [n], b i * z i) v)
    (heat x (v + ∑ i ∈ [n], b i * b i)).
Proof.
  revert v; induction n as [|n IH]; intros v; cbn [sum_to].
  - apply E_bounded; intros z; rewrite !Rplus_0_r; lra.
  - rewrite (Rplus_comm _ (b (S n) * b (S n))), <- Rplus_assoc.
    apply (E_copies_step _ (IH _)); intros z.
    apply (E_below (heat_step _ (b (S n)) v)); intros u.
    rewrite replace_same, Rplus_assoc.
    right; do 3 f_equal.
    apply sum_ext; intros i i_in; now rewrite replace_other by lia.
Qed.
