(** The hypotheses of Fact 1, of Lemmas 7 and 10 to 13, and of [for_all_time] can be met. *)
From Coq Require Import Reals Lra Lia.
From mathcomp Require boolp.
From TheoryCheck Require Import Sums Passage NotEmpty Seeds Digits.
From TheoryCheck Require Import Definitions Statements.

Local Hint Resolve standard_normal_is_normal normal_sub_gaussian : core.

Example lemma_7_not_empty : not_empty lemma_7.
Proof. intros empty; apply (empty 3%nat standard_normal 0.05); auto; simpl; lra. Qed.

Example lemma_13_not_empty : not_empty lemma_13.
Proof. intros empty; apply (empty 3%nat standard_normal 2); auto; simpl; lra. Qed.

Example lemma_10_not_empty : not_empty lemma_10.
Proof. intros empty; apply (empty 3%nat standard_normal 1 0.05); auto; lra. Qed.

Example fact_1_not_empty : not_empty fact_1.
Proof. intros empty; apply (empty 3%nat standard_normal (vector INR) 2); auto; lra. Qed.

Example fact_1_fixed_arms_not_empty : not_empty fact_1_fixed_arms.
Proof.
  intros empty.
  apply (empty {| d := 2; T := 10; λ := 1; σ := 1; S_max := 1; δ := 0.05 |} standard_normal
    (fun t => vector (fun i => 1 / (t + i))) 5%nat (vector INR) 2 1); auto; simpl; lra.
Qed.

Example lemma_11_not_empty : not_empty lemma_11.
Proof.
  intros empty; apply (empty 3%nat coin (vector INR) 1 coin_symmetric coin_sub_gaussian); [| lra].
  apply coin_mean; unfold Rsqr; lra.
Qed.

(** Z_i says whether tosses i − 1 and i are both heads, so its mean depends on the past. *)
Example lemma_12_not_empty : not_empty lemma_12.
Proof.
  intros empty.
  apply (empty R coin (fun ω i => indicator (ω (i - 1)%nat = 1 ∧ ω i = 1))
    (fun ω i => indicator (ω (i - 1)%nat = 1) / 2) 10%nat 0 1 0.05); try lra.
  - intros i ω ω' agree; now rewrite !agree by lia.
  - intros ω i i_in; split; [| split]; try apply indicator_range.
    apply coin_mean; rewrite !replace_same, !replace_other by lia.
    indicator_cases; lra.
Qed.

Local Lemma first_toss_chance n : Pr[ ω ← copies n coin; ω O = 1 ] = 1 / 2.
Proof.
  induction n as [|n IH].
  - apply (coin_chance (fun x => x = 1)); indicator_cases; lra.
  - apply (chance_ext (F := fun x => (let '(ω, u) := x in ω[S n ↦ u]) O = 1)
      (chance_first coin IH)); easy.
Qed.

(** The tosses are the binary digits of a uniform point, and the event is "all heads so far". *)
Example for_all_time_not_empty : not_empty for_all_time.
Proof.
  intros empty.
  apply (empty R coin endless_tosses (fun ω t => ∀ i, (i <= t)%nat → ω i = 1) (1 / 2)).
  - exact endless_tosses_are_copies.
  - intros t ω ω' agree; apply boolp.propext.
    split; intros heads i early; [rewrite <- agree | rewrite agree]; auto.
  - intros n; exists (1 / 2); split; [| lra].
    apply (chance_ext (first_toss_chance n)); [intros w; split | reflexivity].
    + intros (t & _ & heads); apply heads; lia.
    + intros first; exists O; split; [lia | now intros i ->%Nat.le_0_r].
Qed.
