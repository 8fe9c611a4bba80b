(** On K arms, V_t depends only on how often each arm was played. So before round n it is one of
    n^K matrices, and a union bound over them costs a factor n^K. *)
From Coq Require Import Reals Lra Lia.
From TheoryCheck Require Import Sums Law MatrixRules.
From TheoryCheck Require Import Definitions.

Section CountVectors.
Context {P : parameters} (arm : nat → vec d).

Definition play_often count x (A : mat d) := Nat.iter count (fun A => add_outer A x) A.

(** A is V after playing each of the first K arms fewer than n times. *)
Fixpoint counted K n (A : mat d) : Prop :=
  match K with
  | O => A = scaled_identity λ
  | S k => ∃ count A', (count < n)%nat ∧ counted k n A' ∧ A = play_often count (arm K) A'
  end.

Lemma counted_start K n : counted K (S n) (scaled_identity λ).
Proof.
  induction K as [|K IH]; [reflexivity|].
  exists O, (scaled_identity λ). repeat split; [lia | easy].
Qed.

Lemma counted_more K n A : counted K n A → counted K (S n) A.
Proof.
  revert A. induction K as [|K IH]; [easy|].
  intros A (count & A' & few & rest & ->). exists count, A'. repeat split; [lia | now apply IH].
Qed.

Lemma play_often_comm count x y A :
  add_outer (play_often count x A) y = play_often count x (add_outer A y).
Proof.
  induction count as [|count IH]; [reflexivity|].
  change (play_often (S count) x ?B) with (add_outer (play_often count x B) x).
  now rewrite add_outer_comm, IH.
Qed.

Lemma counted_play K n A k : k ∈ [K] → counted K n A → counted K (S n) (add_outer A (arm k)).
Proof.
  revert A. induction K as [|K IH]; intros A k_in; [lia|].
  intros (count & A' & few & rest & ->). destruct (Nat.eq_dec k (S K)) as [-> | other].
  - exists (S count), A'. repeat split; [lia | now apply counted_more].
  - exists count, (add_outer A' (arm k)).
    repeat split; [lia | apply IH; [lia | easy] | apply play_often_comm].
Qed.

Lemma V_counted K X t n : (∀ i, ∃ k, k ∈ [K] ∧ X i = arm k) → (t < n)%nat → counted K n (V X t).
Proof.
  intros played. revert n. induction t as [|t IH]; intros [|n] early; try lia; cbn [V].
  - apply counted_start.
  - destruct (played (S t)) as (k & k_in & ->). apply counted_play, IH; lia.
Qed.

Theorem Pr_some_count {Ω} (m : law Ω) K (n : nat) (E : mat d → Ω → Prop) c :
  (∀ A, Pr_le m (E A) c) → Pr_le m (fun ω => ∃ A, counted K n A ∧ E A ω) (n ^ K * c).
Proof.
  revert E. induction K as [|K IH]; intros E each; cbn [pow counted].
  - rewrite Rmult_1_l. apply (Pr_mono (each (scaled_identity λ))). now intros ω (A & -> & holds).
  - rewrite Rmult_assoc.
    apply (Pr_mono (Pr_exists n _ _
      (fun i _ => IH (fun A => E (play_often (i - 1) (arm (S K)) A)) (fun A => each _)))).
    intros ω (A & (count & A' & few & rest & ->) & holds).
    exists (S count). split; [lia|]. exists A'. now replace (S count - 1)%nat with count by lia.
Qed.
End CountVectors.
