(** An endless sequence of fair tosses: the binary digits of a uniform point in (0, 1). *)
From Coq Require Import Reals Lra Lia.
From TheoryCheck Require Import Sums Passage UnitInterval Seeds.
From TheoryCheck Require Definitions.
Import Definitions.Symbols Definitions.Probability.

(** What is left of u when k digits have been read. *)
Local Fixpoint rest (u : R) k :=
  match k with
  | O => u
  | S j => if Rle_dec (rest u j) (1 / 2) then 2 * rest u j else 2 * rest u j - 1
  end.
Local Definition digit u k := if Rle_dec (rest u k) (1 / 2) then -1 else 1.
Definition endless_tosses : random (nat → R) := image digit unit_uniform.

(** The average of f over all results of the tosses before k. *)
Local Fixpoint average k (f : (nat → R) → R) :=
  match k with
  | O => f (fun _ => 0)
  | S j => (average j (fun ω => f ω[j ↦ -1]) + average j (fun ω => f ω[j ↦ 1])) / 2
  end.

Local Definition decided_before k (f : (nat → R) → R) :=
  ∀ ω ω', (∀ i, (i < k)%nat → ω i = ω' i) → f ω = f ω'.

Local Lemma decided_given {k f} x : decided_before (S k) f → decided_before k (fun ω => f ω[k ↦ x]).
Proof.
  intros decided ω ω' agree; apply decided; intros i early.
  unfold replace_at; destruct Nat.eq_dec; [reflexivity | apply agree; lia].
Qed.

(** The first k digits are fair tosses, and what is left is uniform and independent of them. *)
Local Lemma digits_mean k : ∀ f a b, decided_before k f → 0 ≤ a → a < b → b ≤ 1 →
  E[ u ← unit_uniform; f (digit u) * indicator (a < rest u k ∧ rest u k ≤ b) ]
    = average k f * (b - a).
Proof.
  induction k as [|k IH]; intros f a b decided a_nonneg ordered b_small; cbn [average rest].
  - pose proof (mean_indicator (unit_uniform_chance a b a_nonneg ordered b_small)) as interval.
    apply (mean_ext (mean_scale (f (fun _ => 0)) interval)); [| reflexivity].
    intros w; f_equal; apply decided; lia.
  - pose proof (IH _ (a / 2) (b / 2) (decided_given (-1) decided)
      ltac:(lra) ltac:(lra) ltac:(lra)) as tails.
    pose proof (IH _ ((a + 1) / 2) ((b + 1) / 2) (decided_given 1 decided)
      ltac:(lra) ltac:(lra) ltac:(lra)) as heads.
    apply (mean_ext (mean_add tails heads)); [| lra].
    intros w; cbv beta; generalize (value unit_uniform w); intros u.
    rewrite <- (replace_self (digit u) k) at 1; unfold digit at 2.
    destruct Rle_dec; indicator_cases; lra.
Qed.

Local Lemma rest_range u k : 0 < u ∧ u < 1 → 0 < rest u k ∧ rest u k ≤ 1.
Proof. intros inside; induction k; cbn [rest]; [| destruct Rle_dec]; lra. Qed.

Local Lemma copies_mean c n : ∀ f, decided_before (S n) f →
  E_le (copies_law n (law_of coin)) (fun ω => c * f ω) (c * average (S n) f).
Proof.
  induction n as [|n IH]; intros f decided.
  - apply (law_of_mean (f := fun x => c * f (fun _ => x))), mean_scale, coin_mean; cbn [average].
    do 2 f_equal; apply decided; intros i first;
      replace i with O by lia; apply replace_same.
  - pose proof (E_add (IH _ (decided_given (-1) decided)) (IH _ (decided_given 1 decided))) as both.
    apply (E_copies_step (fun ω => 1 / 2 * (c * f ω[S n ↦ -1] + c * f ω[S n ↦ 1]))).
    + apply (E_weaken (E_scale (1 / 2) ltac:(lra) both)); cbn [average]; lra.
    + intros ω; apply law_of_mean, coin_mean; lra.
Qed.

(** Under either draw, the chance of an event is the average of its indicator. *)
Theorem endless_tosses_are_copies : endless_copies coin endless_tosses.
Proof.
  intros E n c E_adapted chance.
  set (f ω := indicator (E ω n)).
  assert (decided : decided_before (S n) f).
  { intros ω ω' agree; unfold f; f_equal; apply E_adapted; auto with arith. }
  pose proof (bounds_copies n _ _ (bounds_law_of coin)) as bounds.
  assert (at_most : c ≤ average (S n) f).
  { apply (chance_at_most_le chance), (chance_of_law bounds).
    apply (E_mono (copies_mean 1 n f decided)); intros; unfold f; lra. }
  assert (at_least : 1 - c ≤ 1 - average (S n) f).
  { apply (chance_at_most_le (chance_not chance)), (chance_of_law bounds).
    apply (E_mono (E_add (E_const _ 1) (copies_mean (-1) n f decided))); [| lra].
    intros ω; rewrite indicator_not; unfold f; lra. }
  apply (chance_of_mean (X := unit_uniform) (E := fun u => E (digit u) n)).
  apply (mean_ext (digits_mean (S n) f 0 1 decided (Rle_refl 0) Rlt_0_1 (Rle_refl 1))); [| lra].
  intros w; rewrite (indicator_true _ (rest_range _ _ (unit_uniform_range w))); unfold f; ring.
Qed.
