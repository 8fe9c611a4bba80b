(** A share of the members exceeds a threshold in every direction and every round, for any law
    that has a barrier. At each grid point this is Chernoff's bound for the barrier's potential. *)
From Coq Require Import Reals Lra Lia Psatz.
From Coquelicot Require Import Rcomplements.
From TheoryCheck Require Import Sums Calculus Law NormalValues Moments Barriers Grid Constants Gram.
From TheoryCheck Require Import SelfNormalised Perturbation MemberPotentials Members NearDirections.
From TheoryCheck Require Import Definitions.

(** The rate is at most KL(p ‖ 1 − start), as some tilt s shows. *)
Definition chernoff_rate start p rate :=
  ∃ s, 0 ≤ s ∧ 1 + (exp s - 1) * start ≤ exp (s * (1 - p) - rate).

Lemma rate_by_tilt s start p rate : let y := s * p + rate in
  let slack := 1 - y + y ^ 2 / 2 - y ^ 3 / 6 - start in
  0 ≤ s → 0 ≤ y → 0 ≤ slack → 1 - start ≤ slack * (1 + s + s ^ 2 / 2 + s ^ 3 / 6 + s ^ 4 / 24) →
  chernoff_rate start p rate.
Proof.
  intros y slack s_nonneg y_nonneg slack_nonneg enough. exists s. split; [easy|].
  replace (s * (1 - p) - rate) with (s + - y) by (unfold y; ring). rewrite exp_plus.
  generalize (Rmult_le_compat_l _ _ _ slack_nonneg (exp_above_quartic s s_nonneg)).
  generalize (Rmult_le_compat_l _ _ _ (exp_nonneg s) (exp_above_cubic y y_nonneg)).
  unfold slack in *. clearbody y. lra.
Qed.

Lemma quartic_rate : chernoff_rate 0.852 (1 / 10) (1 / 100).
Proof. apply (rate_by_tilt 0.45); lra. Qed.

Lemma heat_rate : chernoff_rate 0.865 0.04 (1 / 20).
Proof. apply (rate_by_tilt 1.3); lra. Qed.

Section AllDirections.
Context {P : parameters} (range : in_range) (μ : law R) (moments : normal_moments μ).

(** It reaches 1 before a member's sum is 20 times as long as its root mean square can be. *)
Definition oversize (t : nat) (A : mat d) (ζ y : vec d) :=
  if le_dec t T then / (400 * spread) * ((√λ * ζ + y) · (√λ * ζ + y) + (T - t)) else 0.

Lemma initial_mean_square : E_le (vector_law d μ) (fun ζ => ζ · ζ) d.
Proof.
  pose proof (fun i (i_in : i ∈ [d]) => E_term d i _ _ (proj2 i_in) (quadratic_mean 0 0 1 moments))
    as each.
  apply (E_mono (l := copies_law d μ) (E_sum d _ _ each)); [| rewrite sum_const; lra].
  intros z. rewrite dot_vector. apply sum_le. intros. lra.
Qed.

Lemma oversize_potential : potential μ oversize (1 / 400).
Proof.
  pose proof (spread_large range) as large. pose proof range as (d_pos & T_pos & λ_pos & _).
  assert (weight : 0 ≤ / (400 * spread)) by (apply Rlt_le, Rinv_0_lt_compat; lra).
  assert (nonneg : ∀ t A ζ y, 0 ≤ oversize t A ζ y).
  { intros t A ζ y. unfold oversize. destruct le_dec as [early%le_INR|]; [| lra].
    apply Rmult_le_pos; [easy|]. generalize (dot_self_nonneg (√λ * ζ + y)). lra. }
  split; [exact nonneg | |].
  - pose proof (E_add (E_scale λ (Rlt_le _ _ λ_pos) initial_mean_square) (E_const _ T)) as mean.
    apply (E_mono (E_scale _ weight mean)).
    + intros ζ. unfold oversize. destruct le_dec; [| lia]. right. f_equal.
      expand_dots. cbn [INR]. ring [(sqrt_sqrt λ (Rlt_le _ _ λ_pos))].
    + rewrite Rmult_comm. apply Rle_div_l; [lra|]. unfold spread. nra.
  - intros X t ζ y x short%norm_le_1. unfold oversize at 1.
    destruct le_dec; [| now apply E_bounded]. unfold oversize. destruct le_dec; [| lia].
    apply E_scale; [easy|]. rewrite S_INR. set (sum := (√λ * ζ + y)%vector).
    apply (E_mono (quadratic_mean (sum · sum + (T - (t + 1))) (2 * x · sum) (x · x) moments));
      [| lra].
    intros z. replace (√λ * ζ + (y + z * x))%vector with (sum + z * x)%vector
      by (unfold sum; vector_ring).
    clearbody sum. expand_dots. rewrite (dot_comm sum x). lra.
Qed.

Lemma oversize_below_one t A ζ y :
  (t <= T)%nat → oversize t A ζ y < 1 → (√λ * ζ + y) · (√λ * ζ + y) ≤ 400 * spread.
Proof.
  intros early. unfold oversize. destruct le_dec; [| easy]. rewrite Rmult_comm.
  intros small%Rlt_div_l; generalize (spread_large range) (le_INR _ _ early); lra.
Qed.

(** The logarithm of the number of grid points. *)
Definition entropy ε := d * ln (d * √(1 + T / λ) / ε + 1).

Lemma fine_grid ε : 0 < ε → ∃ (n : nat) h, (1 <= n)%nat ∧ 0 < h ∧
  λ * (n * h)² = 1 ∧ d * h² * spread ≤ ε² ∧ n ^ d ≤ exp (entropy ε).
Proof.
  intros ε_pos. pose proof range as (d_pos & T_pos & λ_pos & _).
  unfold entropy. set (side := _ / ε).
  assert (side_nonneg : 0 ≤ side).
  { apply Rdiv_le_0_compat; [apply Rmult_le_pos; [lra | apply sqrt_pos] | easy]. }
  assert (side_squared : side² = d * spread / (λ * ε²)).
  { unfold side, spread. rewrite Rsqr_div', Rsqr_mult, Rsqr_sqrt; [unfold Rsqr; field; lra|].
    generalize (Rdiv_lt_0_compat T λ). lra. }
  destruct (nfloor_ex side side_nonneg) as (k & below & above).
  pose proof (sqrt_lt_R0 λ λ_pos) as root_pos.
  assert (square : (/ (√λ * (k + 1)))² = / (λ * (k + 1)²)).
  { rewrite Rsqr_inv', Rsqr_mult, Rsqr_sqrt; lra. }
  exists (S k), (/ (√λ * (k + 1))). rewrite S_INR, Rsqr_mult, square. repeat apply conj.
  - lia.
  - apply Rinv_0_lt_compat, Rmult_lt_0_compat; lra.
  - unfold Rsqr. field. lra.
  - replace (_ * spread) with (ε² * side² / (k + 1)²)
      by (rewrite side_squared; unfold Rsqr; field; lra).
    apply Rle_div_l; [apply Rlt_0_sqr; lra|].
    apply Rmult_le_compat_l; [apply Rle_0_sqr | apply Rsqr_incr_1; lra].
  - rewrite <- Rpower_pow by lra. apply exp_le, Rmult_le_compat_l; [lra | apply ln_le; lra].
Qed.

Context {Seed : Type} {seed : law Seed} {m : nat} {X : (nat → Seed) → nat → vec d}.
Context {ζ : Seed → nat → vec d} {z : Seed → nat → R}.
Hypothesis independent : independent_members seed μ m X ζ z.

Definition exceeds c ω t u j :=
  u · (√λ * ζ (ω O) j + ∑ i ∈ [t], z (ω i) j * X ω i) ≥ c * ‖u‖_(V (X ω) t).

(** Members whose further potential w has reached 1 are not counted. *)
Theorem share_in_all_directions f w c ε p rate f_start w_start start :
  barrier μ f (c + 20 * ε) (4 * ε) f_start → potential μ w w_start →
  f_start + 1 / 400 + w_start ≤ start → chernoff_rate start p rate →
  0 ≤ c → 0 < ε → ε ≤ 1 / 2 → entropy ε + ln (1 / δ) ≤ rate * m →
  Pr_le (copies_law T seed) (fun ω => ∃ t u, (t <= T)%nat ∧
    ∑ j ∈ [m], indicator (exceeds c ω t u j ∧ member_potential X ζ z w ω t j < 1) < m * p) δ.
Proof.
  intros wall w_potential starts (s & s_nonneg & tilt) c_nonneg ε_pos ε_small many.
  destruct (fine_grid ε ε_pos) as (n & h & n_pos & h_pos & wide & fine & size).
  pose (total v t A initial y :=
    f (v · (√λ * initial + y)) (v · A × v) + oversize t A initial y + w t A initial y).
  assert (total_potential : ∀ v, potential μ (total v) start).
  { intros v. eapply potential_weaken; [| exact starts].
    apply potential_add; [apply potential_add; [| exact oversize_potential] | exact w_potential].
    apply (walk_potential range); try apply wall. intros b. exact (barrier_steps d b wall). }
  pose proof (fun v => share_chernoff _ _ _ _ _ _ independent _ _ p s rate T
                         (total_potential v) s_nonneg tilt) as each.
  apply (E_mono (Pr_some_grid_point n h _ _ each)).
  - intros ω. apply indicator_mono. intros (t & u & early & few).
    destruct (grid_point_stands_in range (X ω) t (arms_short _ _ _ _ _ _ independent ω) early
                ε ε_pos ε_small n h n_pos h_pos wide fine c u c_nonneg) as (v & listed & stands_in).
    exists v. split; [easy|]. exists t. split; [easy|].
    eapply Rle_lt_trans, few. apply sum_le. intros j _. apply indicator_mono.
    (* A total below 1 has each of its three parts below 1. *)
    unfold member_potential, total. set (y := weighted_sum _ _ _ _). set (A := V _ _) in *.
    pose proof (potential_nonneg _ _ _ w_potential t A (ζ (ω O) j) y) as w_nonneg.
    pose proof (potential_nonneg _ _ _ oversize_potential t A (ζ (ω O) j) y) as size_nonneg.
    pose proof (barrier_nonneg _ _ _ _ _ wall (v · (√λ * ζ (ω O) j + y)) (v · A × v)) as f_nonneg.
    intros small. split; [apply (stands_in (√λ * ζ (ω O) j + y)%vector) | lra].
    + apply (oversize_below_one t A); [easy | lra].
    + intros late not_over. apply Rnot_lt_le. intros low.
      generalize (barrier_high _ _ _ _ _ wall _ _ low late not_over). lra.
  - apply (Rle_trans _ _ _ (Rmult_le_compat_r _ _ _ (exp_nonneg _) size)).
    rewrite <- exp_plus, <- (exp_minus_ln_inverse δ) by apply range. apply exp_le. lra.
Qed.

Corollary tenth_in_all_directions w : potential μ w (1 / 4000) → m ≥ members_any_law →
  Pr_le (copies_law T seed) (fun ω => ∃ t u, (t <= T)%nat ∧ ∑ j ∈ [m],
    indicator (exceeds (1 / 40) ω t u j ∧ member_potential X ζ z w ω t j < 1) < m * (1 / 10)) δ.
Proof.
  intros w_potential many.
  apply (share_in_all_directions quartic_until_1 w _ 0.001 _ (1 / 100) 0.849 (1 / 4000) 0.852);
    auto using quartic_rate; try lra.
  - replace (1 / 40 + 20 * 0.001) with 0.045 by lra. replace (4 * 0.001) with 0.004 by lra.
    now apply quartic_barrier.
  - unfold entropy, members_any_law in *.
    replace (_ / 0.001) with (1000 * d * √(1 + T / λ)) by lra. lra.
Qed.
End AllDirections.
