(** The members of an ensemble depend on each other through the arms. But given the past and the
    arm, they step independently, so a product of their potentials is a supermartingale. This gives
    Chernoff's bound, at all times at once, on the number of members whose potential reaches 1. *)
From Coq Require Import Reals Lra Lia Psatz.
From TheoryCheck Require Import Calculus Sums Law Martingale SubGaussian.
From TheoryCheck Require Import Ridge SelfNormalised Perturbation MemberPotentials.
From TheoryCheck Require Import Definitions.

Section Members.
Context {P : parameters} {Seed : Type}.
Variables (seed : law Seed) (μ : law R) (m : nat) (X : (nat → Seed) → nat → vec d).
(** Member j has the initial draw [ζ (ω 0) j], and in round t the draw [z (ω t) j]. *)
Variables (ζ : Seed → nat → vec d) (z : Seed → nat → R).

(** The arms may be chosen in any way, but before the draws of their round. *)
Record independent_members : Prop := {
  arms_adapted : adapted X;
  arms_short : ∀ ω t, ‖X ω t‖ ≤ 1;
  initial_independent : has_law seed ζ (copies_law m (vector_law d μ));
  later_independent : ∀ ω t f c, (∀ x, ‖x‖ ≤ 1 → E_le (copies_law m μ) (f x) c) →
    E_le seed (fun u => f (X ω[S t ↦ u] (S t)) (z u)) c }.

Definition member_draws j (ω : nat → Seed) t := z (ω t) j.
Definition member_potential (w : nat → mat d → vec d → vec d → R) ω t j :=
  w t (V (X ω) t) (ζ (ω O) j) (weighted_sum X (member_draws j) ω t).

Lemma member_draws_adapted j : adapted (member_draws j).
Proof. intros t ω ω' agree. unfold member_draws. now rewrite agree. Qed.

Hypothesis independent : independent_members.
Let X_adapted := arms_adapted independent.

(** Lemma 4, for each member. *)
Lemma member_concentrates scale t j :
  in_range → light_tailed μ → 0 ≤ scale → (t <= T)%nat → j ∈ [m] →
  Pr_le (copies_law t seed) (fun ω =>
    ‖θ_tilde (X ω) ((√λ * scale) * ζ (ω O) j) (fun i => scale * z (ω i) j) t‖_(V (X ω) t)
    > perturbation_radius scale) (δ / T).
Proof.
  intros range light scale_nonneg early [_ j_le].
  apply (concentration range seed μ X (fun u => ζ u j) (member_draws j));
    auto using member_draws_adapted, arms_short.
  - intros f c bound. exact (initial_independent independent _ _ (E_term m j f c j_le bound)).
  - intros ω i f c bound.
    apply (E_below (later_independent independent ω i (fun x draws => f x (draws j)) c
                      (fun x _ => E_term m j _ c j_le (bound x μ (proj1 light))))).
    intros u. unfold member_draws. rewrite replace_same. lra.
Qed.

Lemma member_potential_adapted w j : adapted (fun ω t => member_potential w ω t j).
Proof.
  intros t ω ω' agree. unfold member_potential. rewrite (agree O) by lia. f_equal.
  - now apply (V_adapted X).
  - apply weighted_sum_adapted; auto using member_draws_adapted.
Qed.

Section Product.
Variables (w : nat → mat d → vec d → vec d → R) (start k : R).
Hypotheses (w_potential : potential μ w start) (k_nonneg : 0 ≤ k).

Definition members_product ω t := ∏ j ∈ [m], (1 + k * member_potential w ω t j).

Lemma factor_nonneg t A initial y : 0 ≤ 1 + k * w t A initial y.
Proof. apply Rplus_le_le_0_compat, Rmult_le_pos; [lra | easy | apply w_potential]. Qed.

Lemma members_product_start : starts_below seed members_product (∏ j ∈ [m], (1 + k * start)).
Proof.
  apply (initial_independent independent
           (fun initial => ∏ j ∈ [m], (1 + k * w O (scaled_identity λ) (initial j) vzero))).
  apply (E_product m (fun _ initial => 1 + k * w O (scaled_identity λ) initial vzero)).
  - intros j initial. apply factor_nonneg.
  - intros j _. apply E_add, E_scale; [apply E_const | easy | apply w_potential].
Qed.

Lemma members_product_supermartingale n : supermartingale seed n members_product.
Proof.
  intros ω t _.
  pose (factor x j draw := 1 + k * w (S t) (add_outer (V (X ω) t) x) (ζ (ω O) j)
                                   (weighted_sum X (member_draws j) ω t + draw * x)%vector).
  apply (E_below (f := fun u => ∏ j ∈ [m], factor (X ω[S t ↦ u] (S t)) j (z u j))).
  - apply (later_independent independent ω t (fun x draws => ∏ j ∈ [m], factor x j (draws j))).
    intros x short. apply E_product.
    + intros j draw. apply factor_nonneg.
    + intros j _. apply E_add, E_scale; [apply E_const | easy | now apply w_potential].
  - intros u. right. apply sum_ext. intros j _. unfold member_potential, factor.
    rewrite V_next, weighted_sum_next, replace_other by auto using member_draws_adapted.
    unfold member_draws at 2. now rewrite replace_same.
Qed.
End Product.

(** At some time up to n, less than a share p of the members have potential below 1. *)
Definition share_falls_below p w n ω :=
  ∃ t, (t <= n)%nat ∧ ∑ j ∈ [m], indicator (member_potential w ω t j < 1) < m * p.

(** Chernoff's bound, for any tilt s. The best s gives the rate KL(p ‖ 1 − start). *)
Theorem share_chernoff w start p s rate n : potential μ w start → 0 ≤ s →
  1 + (exp s - 1) * start ≤ exp (s * (1 - p) - rate) →
  Pr_le (copies_law n seed) (share_falls_below p w n) (exp (- rate * m)).
Proof.
  (* Each member whose potential has reached 1 gives the product a factor of at least exp s. *)
  intros w_potential s_nonneg tilt. set (k := exp s - 1) in tilt.
  assert (k_nonneg : 0 ≤ k) by (pose proof (exp_ineq1_le s); unfold k; lra).
  pose (weight := exp (- (m * (s * (1 - p))))).
  assert (weight_nonneg : 0 ≤ weight) by apply exp_nonneg.
  pose (M ω t := weight * members_product w k ω t).
  apply (Pr_mono (E := fun ω => ∃ t, (t <= n)%nat ∧ 1 ≤ M ω t)); [apply ville|].
  - intros t ω ω' agree. unfold M. f_equal. apply sum_ext. intros j _.
    now rewrite (member_potential_adapted w j t ω ω').
  - intros ω t. apply Rmult_le_pos, product_nonneg; [easy|].
    intros j _. now apply (factor_nonneg w start).
  - pose proof (members_product_start w start k w_potential k_nonneg) as initial.
    apply (E_weaken (E_scale _ weight_nonneg initial)).
    apply Rle_trans with (weight * (∏ j ∈ [m], exp (s * (1 - p) - rate))).
    + apply Rmult_le_compat_l, product_le; [easy|]. intros j _. split; [|easy].
      pose proof (Rmult_le_pos k _ k_nonneg (potential_start_nonneg μ w_potential)) as nonneg. lra.
    + unfold weight. rewrite product_exp, sum_const, <- exp_plus. apply exp_le. lra.
  - intros ω t early. apply E_scale; [easy|].
    now apply (members_product_supermartingale w start k w_potential k_nonneg n).
  - intros ω (t & early & few). exists t. split; [easy|].
    apply Rle_trans
      with (weight * (∏ j ∈ [m], exp (s * (1 - indicator (member_potential w ω t j < 1))))).
    + unfold weight. rewrite product_exp, sum_scale, sum_sub, sum_const, <- exp_plus.
      rewrite <- exp_0 at 1. apply exp_le.
      pose proof (Rmult_le_compat_l s _ _ s_nonneg (Rlt_le _ _ few)) as scaled. lra.
    + apply Rmult_le_compat_l, product_le; [easy|]. intros j _. split; [apply exp_nonneg|].
      assert (nonneg : 0 ≤ member_potential w ω t j) by apply w_potential.
      destruct (Rlt_le_dec (member_potential w ω t j) 1) as [below | reached].
      * rewrite indicator_true, Rminus_diag_eq, Rmult_0_r, exp_0 by easy.
        pose proof (Rmult_le_pos k _ k_nonneg nonneg) as scaled. lra.
      * rewrite indicator_false, Rminus_0_r, Rmult_1_r by lra.
        pose proof (Rmult_le_compat_l k _ _ k_nonneg reached) as scaled. unfold k in *. lra.
Qed.

(** Hoeffding's form of it. *)
Corollary share_hoeffding w p q n : potential μ w (1 - q) → 0 ≤ q → p ≤ q →
  Pr_le (copies_law n seed) (share_falls_below p w n) (exp (- 2 * (q - p)² * m)).
Proof.
  intros w_potential q_nonneg p_le. pose proof (potential_start_nonneg μ w_potential) as q_le.
  replace (-2 * (q - p)²) with (- (2 * (q - p)²)) by ring.
  apply (share_chernoff w (1 - q) p (4 * (q - p))); [easy | lra |].
  replace (4 * (q - p) * (1 - p) - 2 * (q - p)²)
    with (4 * (q - p) * (1 - q) + (4 * (q - p))² / 8) by (unfold Rsqr; field).
  eapply Rle_trans; [|apply hoeffding_coin]; lra.
Qed.
End Members.
