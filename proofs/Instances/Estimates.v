(** Instances of the statements that need no probability, on the two-armed bandit. *)
From Coq Require Import Reals Lra Lia.
From TheoryCheck Require Import Ridge NotEmpty Bandit Definitions Statements.

#[local] Existing Instances example example_bandit.

Definition alternating (t : nat) : vec d := if Nat.even t then e₁ else e₂.

Definition round_robin : draws :=
  {| W := alternating; Z j t := j - t; selected t := t; η t := (-1) ^ t |}.

Example closed_form_not_empty : not_empty closed_form.
Proof.
  intros empty.
  apply (empty example example_bandit round_robin 10 3 (member round_robin 10 3 + e₁)%vector)%nat.
  - exact Rlt_0_1.
  - generalize (member round_robin 10 3); intros θ same%(f_equal (dot e₁)).
    revert same; cbn [d example plane]; in_coordinates; lra.
Qed.

Example rank_one_update_not_empty : not_empty rank_one_update.
Proof. intros empty; exact (empty example alternating 10%nat e₁ Rlt_0_1). Qed.

Example proposition_1_not_empty : not_empty proposition_1.
Proof.
  intros empty; apply (empty example example_bandit round_robin 10%nat); [easy | cbn; lia].
Qed.

Example lemma_5_not_empty : not_empty lemma_5.
Proof.
  intros empty; apply (empty example alternating); [cbn; lra .. |].
  intros t _; right; apply basis_norm; unfold alternating; destruct Nat.even; auto.
Qed.

(** After ten rounds, take c to be the ridge estimate's error, and W long enough along x*. *)
Example lemma_2_not_empty : not_empty lemma_2.
Proof.
  intros empty.
  pose (A := V alternating 10).
  pose (c := ‖θ_hat alternating (η round_robin) 10 - θ_star‖_A).
  pose (shift := ((c * ‖x_star‖_(A⁻¹)) * x_star)%vector).
  pose (w := (A × shift - ∑ i ∈ [10], i * alternating i)%vector).
  apply (empty example example_bandit alternating (η round_robin) w INR 10%nat c);
    [exact Rlt_0_1 | apply two_arms_assumption_1 | | apply Rle_refl].
  unfold θ_tilde; fold A.
  replace (w + _)%vector with (A × shift) by (unfold w; clearbody shift; vector_ring).
  rewrite inverse_times by apply V_definite, Rlt_0_1.
  unfold shift; rewrite dot_scale_r.
  replace (x_star · x_star) with 1; [lra |].
  unfold example_bandit; rewrite two_arms_x_star; symmetry; apply basis_products.
Qed.

Example theorem_1_rate_not_empty : not_empty theorem_1_rate.
Proof.
  intros empty; apply (empty example (p_N / 4) example_in_range); try apply Rle_refl.
  rewrite example_T; lra.
Qed.

(** This statement is a negation. It has no hypothesis to meet. *)
Example theorem_2_as_printed_is_false_not_empty : not_empty theorem_2_as_printed_is_false.
Proof. easy. Qed.
