(** One grid serves every direction in every round. Scaled so that its clock u · V_t u is just
    below 1, a direction is so near a grid point that no sum of ordinary length tells them apart. *)
From Coq Require Import Reals Lra Lia Psatz.
From Coquelicot Require Import Rcomplements.
From TheoryCheck Require Import Sums Constants Gram Grid.
From TheoryCheck Require Import Definitions.

Lemma dot_squared_le {n} (x y : vec n) : (x · y)² ≤ x · x * y · y.
Proof.
  pose proof (scaled_identity_definite (d := n) 1 Rlt_0_1) as definite.
  pose proof (form_cauchy_schwarz _ definite x y) as schwarz.
  apply Rsqr_incr_1 in schwarz; auto using Rabs_pos, Rmult_le_pos, norm_in_nonneg.
  rewrite <- Rsqr_abs, Rsqr_mult, !norm_in_squared in schwarz by easy.
  expand_dots in schwarz. now rewrite !Rmult_1_l in schwarz.
Qed.

Section NearDirections.
Context {P : parameters} (range : in_range).

(** A bound on the mean square length of a member's sum, in any round. *)
Definition spread := d * (λ + T).

Lemma spread_large : 0 < λ + T ∧ λ + T ≤ spread.
Proof. destruct range as (d_pos & T_pos & λ_pos & _). unfold spread. nra. Qed.

Variables (X : nat → vec d) (t : nat).
Hypotheses (short : ∀ i, ‖X i‖ ≤ 1) (early : (t <= T)%nat).
Let A := V X t.
Let definite : positive_definite A := V_definite (λ_positive range) X t.

Lemma clock_le_spread u : u · A × u ≤ u · u * spread.
Proof.
  pose proof (dot_self_nonneg u) as nonneg.
  assert (rounds : ∑ i ∈ [t], u · X i * u · X i ≤ t * u · u).
  { rewrite <- sum_const. apply sum_le. intros i _.
    apply (Rle_trans _ _ _ (dot_squared_le u (X i))). generalize (norm_le_1 _ (short i)). nra. }
  unfold A. rewrite V_form. generalize spread_large (le_INR _ _ early). nra.
Qed.

Variable ε : R.
Hypotheses (ε_pos : 0 < ε) (ε_small : ε ≤ 1 / 2).

Lemma near_clock u v : ‖u‖_A = 1 - ε → (u - v) · (u - v) * spread ≤ ε² →
  1 - 4 * ε ≤ v · A × v ∧ v · A × v ≤ 1.
Proof.
  intros scaled near.
  assert (gap : ‖u - v‖_A ≤ ε).
  { apply Rsqr_incr_0_var; [| lra]. rewrite norm_in_squared by easy.
    exact (Rle_trans _ _ _ (clock_le_spread _) near). }
  pose proof (norm_in_triangle A definite v (u - v)) as lower.
  pose proof (norm_in_triangle_sub A definite u (u - v)) as upper.
  replace (v + (u - v))%vector with u in lower by vector_ring.
  replace (u - (u - v))%vector with v in upper by vector_ring.
  rewrite <- norm_in_squared by easy. unfold Rsqr. clear near. split; nra.
Qed.

Lemma near_position (e y : vec d) :
  e · e * spread ≤ ε² → y · y ≤ 400 * spread → - (20 * ε) ≤ e · y.
Proof.
  intros near ordinary. apply Rsqr_neg_pos_le_0; [| lra].
  apply (Rle_trans _ _ _ (dot_squared_le e y)).
  generalize (Rmult_le_compat_l _ _ _ (dot_self_nonneg e) ordinary). unfold Rsqr in *. lra.
Qed.

(** The grid covers the ball of radius 1/√λ, which holds every direction with clock at most 1. *)
Variables (n : nat) (h : R).
Hypotheses (n_pos : (1 <= n)%nat) (h_pos : 0 < h).
Hypotheses (wide : λ * (n * h)² = 1) (fine : d * h² * spread ≤ ε²).

Lemma near_grid u : u · A × u ≤ 1 → ∃ v, on_grid n h v ∧ (u - v) · (u - v) * spread ≤ ε².
Proof.
  intros small. destruct (grid_covers_ball n h n_pos h_pos u) as (v & listed & near).
  - apply (Rmult_le_reg_l λ); [apply range|]. generalize (V_at_least_λ X t u). fold A. lra.
  - exists v. split; [easy|]. eapply Rle_trans, fine.
    apply Rmult_le_compat_r; [generalize spread_large; lra | easy].
Qed.

Theorem grid_point_stands_in c u : 0 ≤ c → ∃ v, on_grid n h v ∧ ∀ y, y · y ≤ 400 * spread →
  (1 - 4 * ε ≤ v · A × v → v · A × v ≤ 1 → c + 20 * ε ≤ v · y) → u · y ≥ c * ‖u‖_A.
Proof.
  intros c_nonneg. destruct (norm_in_nonneg A u) as [positive | zero].
  - pose (k := (1 - ε) / ‖u‖_A).
    assert (k_pos : 0 < k) by (apply Rdiv_lt_0_compat; lra).
    assert (scales : k * ‖u‖_A = 1 - ε) by (unfold k; field; lra).
    assert (scaled : ‖k * u‖_A = 1 - ε) by (rewrite norm_in_scale, Rabs_pos_eq; lra).
    destruct (near_grid (k * u)) as (v & listed & near).
    { rewrite <- norm_in_squared, scaled by easy. unfold Rsqr. clear - ε_pos ε_small. nra. }
    exists v. split; [easy|]. intros y ordinary high.
    destruct (near_clock _ v scaled near) as [late not_over]. specialize (high late not_over).
    pose proof (near_position _ y near ordinary) as close. rewrite dot_sub_l, dot_scale_l in close.
    apply Rle_ge, (Rmult_le_reg_l k); [easy|].
    replace (k * (c * ‖u‖_A)) with (c * (1 - ε)) by (rewrite <- scales; ring).
    generalize (Rmult_le_pos c ε c_nonneg (Rlt_le _ _ ε_pos)). lra.
  - (* Every sum exceeds in the direction 0. *)
    destruct (near_grid vzero) as (v & listed & _); [rewrite dot_zero_l; lra|].
    exists v. split; [easy|]. intros y _ _.
    generalize (dot_within A definite y u 0 ltac:(lra)). rewrite <- zero, dot_comm. lra.
Qed.
End NearDirections.
