(** Instances of Theorem 1 and of the results that lead to it: two arms, 100 rounds, Gaussian noise
    and perturbations, and as many members as Theorem 1 asks for. *)
From Coq Require Import Reals Lra Lia.
From TheoryCheck Require Import Calculus Sums Normal Mean NormalTails InnerProduct.
From TheoryCheck Require Import NotEmpty Seeds Bandit Definitions Statements.

(** * Algorithm 1 *)

Lemma large_ensemble : ∃ m : nat, is_uniform m (uniform_choice m) ∧ m ≥ @members_needed example 2.
Proof.
  destruct (nat_above (@members_needed example 2)) as (m & above). exists (S m).
  split; [apply uniform_choice_is_uniform; lia | rewrite S_INR; lra].
Qed.

Lemma gaussian_noise {Past} : @assumption_2 example Past standard_normal (fun _ u => u).
Proof. intros past. apply normal_sub_gaussian, standard_normal_is_normal. Qed.

Example theorem_1_not_empty : not_empty theorem_1.
Proof.
  intros empty. destruct large_ensemble as (m & uniform & many).
  exact (empty example example_bandit 2%nat m _ _ _ _ example_in_range (Rle_refl 1)
           two_arms_assumption_1 gaussian_noise two_arms_count
           standard_normal_is_normal uniform many).
Qed.

Example played_within_γ_not_empty : not_empty played_within_γ.
Proof.
  intros empty. destruct large_ensemble as (m & uniform & _).
  exact (empty example example_bandit m _ _ _ _ example_in_range
           two_arms_assumption_1 gaussian_noise standard_normal_is_normal uniform).
Qed.

Example claim_1_not_empty : not_empty claim_1.
Proof.
  intros empty. destruct large_ensemble as (m & uniform & _).
  refine (empty example example_bandit 2%nat m _ _ standard_normal (fun _ u => u) example_in_range _
            two_arms_assumption_1 two_arms_count standard_normal_is_normal uniform).
  rewrite example_T. cbn [δ example plane]. pose proof p_N_ge as p_N_large. lra.
Qed.

Example claim_1_any_share_not_empty : not_empty claim_1_any_share.
Proof.
  intros empty. destruct large_ensemble as (m & uniform & _).
  exact (empty example example_bandit 2%nat m _ _ standard_normal (fun _ u => u) 0.15
           example_in_range (Rge_le _ _ p_N_ge) two_arms_assumption_1 two_arms_count
           standard_normal_is_normal uniform).
Qed.

(** * The ellipsoids, on arms that follow the sign of the last draw *)
Section FollowSign.
Context {Seed : Type} (draw : Seed → R).

Definition follow_sign (ω : nat → Seed) t : vec 2 :=
  match t with O => e₁ | S s => if Rle_dec 0 (draw (ω s)) then e₁ else e₂ end.

Lemma follow_sign_predictable : predictable follow_sign.
Proof. intros [|t] ω ω' agree; cbn [follow_sign]; [|rewrite (agree t)]; auto. Qed.

Lemma follow_sign_short ω t : ‖follow_sign ω t‖ ≤ 1.
Proof. right. apply basis_norm. destruct t; cbn [follow_sign]; [|destruct Rle_dec]; auto. Qed.
End FollowSign.

Lemma seeds_as_noise : conditionally_sub_gaussian 1 standard_normal (fun ω t => ω t).
Proof.
  split; [intros t ω ω' agree; now apply agree|]. intros ω t _ s.
  destruct (normal_sub_gaussian _ standard_normal_is_normal s) as (e & mean & small).
  exists e. split; [|exact small].
  apply (mean_ext mean); [|reflexivity]. intros w. now rewrite replace_same.
Qed.

Example lemma_8_not_empty : not_empty lemma_8.
Proof.
  intros empty.
  exact (empty example R _ (follow_sign id) _ 100%nat example_in_range
           (follow_sign_short id) (follow_sign_predictable id) seeds_as_noise).
Qed.

Example lemma_1_not_empty : not_empty lemma_1.
Proof.
  intros empty.
  exact (empty example example_bandit R _ (follow_sign id) _ 100%nat example_in_range
           (proj1 (proj2 two_arms_assumption_1))
           (follow_sign_short id) (follow_sign_predictable id) seeds_as_noise).
Qed.

Example lemma_4_not_empty : not_empty lemma_4.
Proof.
  intros empty. pose (own_draw (u : vec 2 * R * R) := snd (fst u)).
  apply (empty example R standard_normal _ (follow_sign own_draw) 50%nat example_in_range
           standard_normal_is_normal (follow_sign_predictable _) (follow_sign_short _)).
  cbn. lia.
Qed.

(** W is a normal multiple of e₁, L_0 is 2, and δ is the chance that a normal lies beyond ±2. *)
Example lemma_9_not_empty : not_empty lemma_9.
Proof.
  intros empty. pose (risk := 1 - (Φ 2 - Φ (-2))).
  assert (range : @in_range (plane 100 1 risk)).
  { pose proof (Φ_range 2) as upper. pose proof (Φ_range (-2)) as lower.
    pose proof (Φ_le (-2) 2) as ordered.
    repeat split; try apply example_in_range; cbn [δ plane]; unfold risk; lra. }
  refine (empty (plane 100 1 risk) R _ (follow_sign id) (fun u => u * e₁)%vector _ 50%nat 1 2
            range Rle_0_1 (follow_sign_short id) (follow_sign_predictable id) _ _ seeds_as_noise);
    [cbn; lia|].
  replace (1 - δ) with (Φ 2 - Φ (-2)) by (cbn [δ plane]; unfold risk; ring).
  destruct (chance_is_at_least (standard_normal_is_normal (-2) 2 ltac:(lra)))
    as (part & measurable & inside & large).
  exists part. repeat split; [exact measurable | | exact large].
  intros w [above below]%inside. change (‖value standard_normal w * e₁‖ ≤ 2).
  rewrite norm_scale, (basis_norm e₁), Rmult_1_r by auto. apply Rabs_le. lra.
Qed.
