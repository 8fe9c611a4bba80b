(** Exchanging a mean with an integral, and the method of mixtures in one dimension. *)
From Coq Require Import Reals Lra Psatz.
From Coquelicot Require Import Coquelicot.
From TheoryCheck Require Import Sums Calculus Law Normal.
From TheoryCheck Require Definitions.
Import Definitions.Symbols Definitions.Probability.

(** A law has no theorem of Fubini, so we prove the case that we need: a bound on the mean of
    weight · φ(u + shift), valid for each u, may be integrated over u. *)
Section Exchange.
Context {A : Type} (m : law A) (ξ weight : A → R) (a b mass k ν : R).
Let shift x := a + b * ξ x.
Hypothesis ξ_sub_gaussian : sub_gaussian_law 1 m ξ.
Hypothesis weight_range : ∀ x, 0 ≤ weight x ∧ weight x ≤ 1.
Hypothesis mass_nonneg : 0 ≤ mass.
Hypothesis density_bound :
  ∀ u, E_le m (fun x => weight x * φ (u + shift x)) (mass * (k * φ (k * u + ν))).

(** A Riemann sum. By Taylor's formula, each step of width h errs by a multiple of h². *)
Local Lemma exchange_on_grid low h (n : nat) : 0 ≤ h →
  E_le m (fun x => weight x * (Φ (low + n * h + shift x) - Φ (low + shift x)))
    (mass * Φ (k * (low + n * h) + ν) + n * (h * h) * (1 + mass * (k * k))).
Proof.
  intros h_nonneg; induction n as [|n IH].
  - apply E_bounded; intros x; simpl.
    rewrite !Rmult_0_l, !Rplus_0_r.
    pose proof (Φ_range (k * low + ν)); nra.
  - rewrite S_INR.
    replace (low + (n + 1) * h) with (low + n * h + h) by ring.
    set (u := low + n * h) in *.
    apply (E_mono (E_add (E_add IH (E_scale h h_nonneg (density_bound u))) (E_const m (h * h)))).
    + intros x. replace (u + h + shift x) with (u + shift x + h) by ring.
      generalize (Φ_taylor (u + shift x) h) (weight_range x); nra.
    + replace (k * (u + h) + ν) with (k * u + ν + k * h) by ring.
      pose proof (proj1 (Φ_taylor (k * u + ν) (k * h))) as taylor.
      apply (Rmult_le_compat_l mass _ _ mass_nonneg) in taylor; lra.
Qed.

(** Let the grid grow fine. *)
Local Lemma exchange_on_interval low high : low ≤ high →
  E_le m (fun x => weight x * (Φ (high + shift x) - Φ (low + shift x))) (mass * Φ (k * high + ν)).
Proof.
  intros ordered; apply E_closed; intros ε ε_pos.
  set (error := (high - low) * (high - low) * (1 + mass * (k * k))).
  destruct (nat_above (Rmax 0 (error / ε))) as [n [n_pos fine]%Rmax_Rlt].
  apply Rlt_div_l in fine; [| exact ε_pos].
  assert (h_nonneg : 0 ≤ (high - low) / n) by (apply Rdiv_le_0_compat; lra).
  pose proof (exchange_on_grid low _ n h_nonneg) as grid.
  replace (low + n * ((high - low) / n)) with high in grid by (field; lra).
  apply (E_weaken grid), Rplus_le_compat_l.
  apply Rle_trans with (error / n); [right; unfold error; field | apply Rle_div_l]; lra.
Qed.

Local Lemma shift_integrable : ∃ C, 0 < C ∧ E_le m (fun x => Rabs (shift x)) C.
Proof.
  destruct ξ_sub_gaussian as [moment _].
  exists (Rabs a + (exp (1² * b² / 2) + exp (1² * (- b)² / 2))); split.
  - generalize (Rabs_pos a) (exp_pos (1² * b² / 2)) (exp_pos (1² * (- b)² / 2)); lra.
  - apply (E_below (E_add (E_const m (Rabs a)) (E_add (moment b) (moment (- b))))).
    intros x; unfold shift.
    generalize (exp_ineq1_le (b * ξ x)) (exp_ineq1_le (- b * ξ x)).
    generalize (exp_pos (b * ξ x)) (exp_pos (- b * ξ x)); split_Rabs; lra.
Qed.

(** Little mass lies far out: Markov's inequality for the shift, and the tail of Φ. *)
Local Lemma shift_tight ε : 0 < ε → ∃ M, 0 ≤ M ∧ E_le m (fun x => Φ (Rabs (shift x) - M)) ε.
Proof.
  intros ε_pos.
  destruct (Φ_tail (ε / 2)) as (M & M_nonneg & tail); [lra |].
  destruct shift_integrable as (C & C_pos & mean).
  assert (N_pos : 0 < 2 * C / ε) by (apply Rdiv_lt_0_compat; lra).
  set (N := 2 * C / ε) in *.
  pose proof (Rinv_0_lt_compat N N_pos) as inverse_pos.
  assert (inverse : / N * N = 1) by (field; lra).
  exists (M + N); split; [lra |].
  apply (E_mono (E_add (E_const m (ε / 2)) (E_scale _ (Rlt_le _ _ inverse_pos) mean))).
  - intros x.
    generalize (Rabs (shift x)) (Rabs_pos (shift x)); intros y y_nonneg.
    destruct (Rle_dec y N) as [near | far].
    + pose proof (Φ_le (y - (M + N)) (- M) ltac:(lra)); nra.
    + pose proof (Φ_range (y - (M + N))); nra.
  - right; unfold N; field; lra.
Qed.

Lemma exchange_on_half_line high :
  E_le m (fun x => weight x * Φ (high + shift x)) (mass * Φ (k * high + ν)).
Proof.
  apply E_closed; intros ε ε_pos.
  destruct (shift_tight ε ε_pos) as (M & M_nonneg & tight).
  assert (ordered : - M - Rabs high ≤ high) by (split_Rabs; lra).
  apply (E_below (E_add (exchange_on_interval _ _ ordered) tight)); intros x.
  assert (left_out : Φ (- M - Rabs high + shift x) ≤ Φ (Rabs (shift x) - M)).
  { apply Φ_le; split_Rabs; lra. }
  generalize (weight_range x) (Φ_range (- M - Rabs high + shift x)); nra.
Qed.

Lemma exchange_on_line : E_le m weight mass.
Proof.
  apply E_closed; intros ε ε_pos.
  destruct (shift_tight ε ε_pos) as (M & M_nonneg & tight).
  apply (E_mono (E_add (exchange_on_half_line M) tight)).
  - intros x.
    assert (left_out : 1 - Φ (M + shift x) ≤ Φ (Rabs (shift x) - M)).
    { rewrite <- Φ_opp; apply Φ_le; split_Rabs; lra. }
    generalize (weight_range x) (Φ_range (M + shift x)); nra.
  - pose proof (Φ_range (k * M + ν)); nra.
Qed.
End Exchange.

(** One step of the method of mixtures. The function under the minimum is c times the average of
    exp(sξ − s²/2) over s ~ N(a, w), and each of those has mean at most 1. *)
Theorem mixture {A} (m : law A) ξ a w c : sub_gaussian_law 1 m ξ → 0 ≤ w → 0 ≤ c →
  E_le m (fun x =>
    Rmin 1 (c * exp ((2 * a * ξ x + w * ξ x * ξ x - a * a) / (2 * (1 + w))) / √(1 + w))) c.
Proof.
  intros ξ_sub_gaussian w_nonneg c_nonneg.
  rewrite <- (sqrt_sqrt w w_nonneg); generalize (√w); clear w w_nonneg; intros t.
  assert (r_pos : 0 < √(1 + t * t)) by (apply sqrt_lt_R0; nra).
  assert (r_square : √(1 + t * t) ^ 2 = 1 + t * t) by (apply pow2_sqrt; nra).
  set (r := √(1 + t * t)) in *; clearbody r.
  apply (exchange_on_line m ξ _ (t * a / r) (- t / r) c (/ r) 0); auto.
  - intros x; split; [apply Rmin_glb; [lra |] | apply Rmin_l].
    apply Rdiv_le_0_compat; auto using Rmult_le_pos, exp_nonneg.
  - intros u.
    set (s := a + t * u / r).
    set (density := c * (/ r * φ (/ r * u + 0))).
    assert (factor_nonneg : 0 ≤ density * exp (- (1² * s² / 2))).
    { unfold density; auto 7 using Rmult_le_pos, exp_nonneg, Rlt_le, Rinv_0_lt_compat, φ_pos. }
    apply (E_mono (E_scale _ factor_nonneg (proj1 ξ_sub_gaussian s))).
    + intros x.
      eapply Rle_trans; [apply Rmult_le_compat_r; [left; apply φ_pos | apply Rmin_r] |].
      rewrite (φ_ratio (/ r * u + 0)).
      set (mixed := _ / (2 * (1 + t * t))).
      set (ratio := (_ - _) / 2).
      assert (exponents : exp mixed * exp ratio = exp (- (1² * s² / 2)) * exp (s * ξ x)).
      { rewrite <- !exp_plus; f_equal.
        unfold mixed, ratio, s, Rsqr; rewrite <- r_square.
        field_simplify_eq; [rewrite r_square; ring | lra]. }
      rewrite (Rmult_assoc density), <- exponents.
      right; unfold density; field; lra.
    + rewrite Rmult_assoc, <- exp_plus, Rplus_opp_l, exp_0; lra.
Qed.
