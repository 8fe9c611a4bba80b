(** Instances of the results that are free of K. The arms are the whole unit disc, and the run has
    2000 rounds, which is beyond the 1000 for which the bounds are above 2ST anyway. *)
From Coq Require Import Reals Lra Lia Psatz.
From TheoryCheck Require Import Sums Calculus InnerProduct Mean Moments NearDirections.
From TheoryCheck Require Import NotEmpty UnitInterval Seeds Bandit Definitions Statements.

Definition towards {n} (θ : vec n) := (/ ‖θ‖ * θ)%vector.

Lemma towards_short {n} (θ : vec n) : ‖towards θ‖ ≤ 1.
Proof.
  unfold towards. rewrite norm_scale. destruct (norm_nonneg θ) as [positive | <-]; [| lra].
  rewrite Rabs_pos_eq, Rinv_l by auto using Rlt_le, Rinv_0_lt_compat, Rgt_not_eq. lra.
Qed.

Lemma towards_best {n} (θ x : vec n) : ‖x‖ ≤ 1 → x · θ ≤ towards θ · θ.
Proof.
  intros short%norm_le_1. replace (towards θ · θ) with (‖θ‖).
  - apply Rsqr_incr_0_var; [| apply norm_nonneg]. rewrite norm_squared.
    generalize (dot_squared_le x θ) (dot_self_nonneg θ). nra.
  - unfold towards. rewrite dot_scale_l, <- norm_squared. unfold Rsqr.
    destruct (norm_nonneg θ) as [positive | <-]; [field|]; lra.
Qed.

Definition long_run : parameters := plane 2000 1 0.05.
Definition disc : @bandit long_run := Build_bandit long_run (fun x => ‖x‖ ≤ 1) towards e₁.

Lemma long_run_T : INR (@T long_run) = 2000.
Proof. now rewrite INR_IZR_INZ. Qed.

Lemma long_run_in_range : @in_range long_run.
Proof. unfold in_range. rewrite long_run_T. cbn. lra. Qed.

Lemma disc_assumption_1 : assumption_1 (B := disc).
Proof.
  split; [easy | split].
  - right. apply (basis_norm e₁). now left.
  - intros θ. split; [apply towards_short | apply towards_best].
Qed.

Lemma members_above needed : ∃ m : nat, is_uniform m (uniform_choice m) ∧ m ≥ needed.
Proof.
  destruct (nat_above needed) as (m & above). exists (S m).
  split; [apply uniform_choice_is_uniform; lia | rewrite S_INR; lra].
Qed.

Local Definition noise {Past} : @assumption_2 long_run Past standard_normal (fun _ u => u) :=
  fun _ => normal_sub_gaussian _ standard_normal_is_normal.

Example any_arms_not_empty : not_empty any_arms.
Proof.
  intros empty. destruct (members_above (@members_any_arms long_run)) as (m & uniform & many).
  exact (empty long_run disc m _ _ _ _ long_run_in_range (Rle_refl 1) disc_assumption_1 noise
           standard_normal_is_normal uniform many).
Qed.

Example rademacher_regret_not_empty : not_empty rademacher_regret.
Proof.
  intros empty. destruct (members_above (@members_any_law long_run)) as (m & uniform & many).
  exact (empty long_run disc m _ _ _ _ long_run_in_range (Rle_refl 1) disc_assumption_1 noise
           coin_is_rademacher uniform many).
Qed.

Example rademacher_moments_not_empty : not_empty rademacher_moments.
Proof. intros empty. exact (empty coin coin_is_rademacher). Qed.

Example uniform_moments_not_empty : not_empty uniform_moments.
Proof.
  intros empty. apply (empty unit_uniform). split; [| exact unit_uniform_chance].
  intros w. generalize (unit_uniform_range w). lra.
Qed.

(** A policy that pulls towards the initial draw of a member chosen at random. *)
Definition follow_member (past : list (nat * ((nat → R) * (nat → vec 2))) * nat) : vec 2 :=
  towards (match past with (cons (_, (_, initial)) _, j) => initial j | _ => e₁ end).

Example tenth_exceed_not_empty : not_empty tenth_exceed.
Proof.
  intros empty. destruct (members_above (@members_any_law long_run)) as (m & _ & many).
  exact (empty long_run m coin nat (uniform_choice m) follow_member long_run_in_range
           (rademacher_moments_holds _ coin_is_rademacher) (fun _ => towards_short _) many).
Qed.

Example janz_corollary_5_6_not_empty : not_empty janz_corollary_5_6.
Proof.
  intros empty.
  destruct (members_above (2000 * @d long_run * Rmax 1 (ln (@T long_run / @δ long_run))))
    as (m & _ & many).
  refine (empty long_run m _ nat (uniform_choice m) follow_member long_run_in_range (Rle_refl 1)
            _ _ standard_normal_is_normal (fun _ => towards_short _) many).
  - rewrite long_run_T. apply Rle_ge, Rmax_lub; cbn; lra.
  - cbn. lra.
Qed.
