(** Laws, as upper expectations. [E_le m f c] reads "under the law m, the mean of f is at most c".

    A law is known only by the rules that such bounds obey, so no question of measurability arises
    while we reason with them. This file has the rules, union bounds, and the laws of an image,
    an independent pair, independent copies and a uniform choice. *)
From Coq Require Import Reals Lra Lia Psatz Classical.
From TheoryCheck Require Import Sums.
From TheoryCheck Require Definitions.
Import Definitions.Symbols.

Record law (A : Type) := {
  E_le : (A → R) → R → Prop;
  E_const : ∀ c, E_le (fun _ => c) c;
  E_mono : ∀ f g c c', E_le f c → (∀ a, g a ≤ f a) → c ≤ c' → E_le g c';
  E_add : ∀ f g c c', E_le f c → E_le g c' → E_le (fun a => f a + g a) (c + c');
  E_scale : ∀ k f c, 0 ≤ k → E_le f c → E_le (fun a => k * f a) (k * c);
  E_proper : ∀ k c, E_le (fun _ => k) c → k ≤ c;
  E_closed : ∀ f c, (∀ ε, 0 < ε → E_le f (c + ε)) → E_le f c }.
Arguments E_le {A}. Arguments E_const {A}. Arguments E_mono {A l f g c c'}.
Arguments E_add {A l f g c c'}. Arguments E_scale {A l} k {f c}.
Arguments E_proper {A l k c}. Arguments E_closed {A l f c}.

Definition Pr_le {A} (m : law A) (E : A → Prop) (c : R) := E_le m (fun a => indicator (E a)) c.

(** A law need not be countably additive, so the case σ = 0 has a clause of its own. *)
Definition sub_gaussian_law {A} (σ : R) (m : law A) (ξ : A → R) :=
  (∀ s, E_le m (fun a => exp (s * ξ a)) (exp (σ² * s² / 2))) ∧
  (σ = 0 → Pr_le m (fun a => ξ a ≠ 0) 0).

(** * Rules *)
Section Rules.
Context {A : Type} {m : law A}.

Lemma E_below {f g c} : E_le m f c → (∀ a, g a ≤ f a) → E_le m g c.
Proof. intros bound below. apply (E_mono bound below), Rle_refl. Qed.

Lemma E_weaken {f c c'} : E_le m f c → c ≤ c' → E_le m f c'.
Proof. intros bound. apply (E_mono bound). intros a. apply Rle_refl. Qed.

Lemma E_bounded f c : (∀ a, f a ≤ c) → E_le m f c.
Proof. apply E_below, E_const. Qed.

Lemma E_at_least {f c} k : E_le m f c → (∀ a, k ≤ f a) → k ≤ c.
Proof. intros bound above. exact (E_proper (E_below bound above)). Qed.

Lemma E_sum n f c : (∀ i, i ∈ [n] → E_le m (f i) (c i)) →
  E_le m (fun a => ∑ i ∈ [n], f i a) (∑ i ∈ [n], c i).
Proof.
  induction n as [|n IH]; intros each; cbn [sum_to]; [apply E_const|].
  apply E_add; [apply IH; intros|]; apply each; lia.
Qed.

Lemma Pr_mono {E F : A → Prop} {c} : Pr_le m E c → (∀ a, F a → E a) → Pr_le m F c.
Proof. intros bound part. apply (E_below bound). intros a. apply indicator_mono, part. Qed.

Lemma Pr_never (E : A → Prop) c : 0 ≤ c → (∀ a, ¬ E a) → Pr_le m E c.
Proof. intros nonneg never. apply E_bounded. intros a. now rewrite indicator_false. Qed.

Lemma Pr_le_one E c : 1 ≤ c → Pr_le m E c.
Proof. intros large. apply E_bounded. intros a. pose proof (indicator_range (E a)). lra. Qed.

(** Markov's inequality. *)
Lemma Pr_markov {f c} (E : A → Prop) :
  E_le m f c → (∀ a, 0 ≤ f a) → (∀ a, E a → 1 ≤ f a) → Pr_le m E c.
Proof. intros bound nonneg large. apply (E_below bound). intros a. apply indicator_le; auto. Qed.

Lemma Pr_union {E F G : A → Prop} {b c} :
  Pr_le m E b → Pr_le m F c → (∀ a, G a → E a \/ F a) → Pr_le m G (b + c).
Proof.
  intros first second covered. apply (E_below (E_add first second)).
  intros a. specialize (covered a). indicator_cases; try lra; tauto.
Qed.

Lemma Pr_exists n (E : nat → A → Prop) c : (∀ i, i ∈ [n] → Pr_le m (E i) c) →
  Pr_le m (fun a => ∃ i, i ∈ [n] ∧ E i a) (n * c).
Proof.
  intros each. rewrite <- sum_const.
  apply (Pr_markov _ (E_sum n _ _ each)).
  - intros a. apply sum_nonneg. intros. apply indicator_range.
  - intros a (i & i_in & holds). rewrite <- (indicator_true _ holds).
    apply (term_le_sum n (fun i => indicator (E i a))); [intros; apply indicator_range | easy].
Qed.
End Rules.

(** * The law of f(a) *)
Definition image_law {A B} (f : A → B) (m : law A) : law B.
Proof.
  refine {| E_le g c := E_le m (fun a => g (f a)) c |}.
  - intros c. apply E_const.
  - intros g h c c' bound below. now apply (E_mono bound).
  - intros g h c c'. apply E_add.
  - intros k g c. apply E_scale.
  - intros k c. apply E_proper.
  - intros g c. apply E_closed.
Defined.

(** * An independent pair: average over the second term, then over the first *)
Section Pair.
Context {A B : Type} (first : law A) (second : law B).

Definition iterated_le (f : A * B → R) c :=
  ∃ g, (∀ a, E_le second (fun b => f (a, b)) (g a)) ∧ E_le first g c.

Definition pair_law : law (A * B).
Proof.
  refine {| E_le f c := ∀ ε, 0 < ε → iterated_le f (c + ε) |}.
  - intros c ε ε_pos. exists (fun _ => c). split; intros; apply E_bounded; intros; lra.
  - intros f g c c' bound below larger ε ε_pos.
    destruct (bound ε ε_pos) as (h & inner & outer). exists h. split.
    + intros a. now apply (E_below (inner a)).
    + apply (E_weaken outer). lra.
  - intros f g c c' f_bound g_bound ε ε_pos.
    destruct (f_bound (ε / 2)) as (f' & f_inner & f_outer); [lra|].
    destruct (g_bound (ε / 2)) as (g' & g_inner & g_outer); [lra|].
    exists (fun a => f' a + g' a). split.
    + intros a. now apply E_add.
    + apply (E_weaken (E_add f_outer g_outer)). lra.
  - intros k f c k_nonneg bound ε ε_pos.
    assert (small : 0 < ε / (k + 1)) by (apply Rdiv_lt_0_compat; lra).
    assert (parts : ε = ε / (k + 1) * (k + 1)) by (field; lra).
    destruct (bound _ small) as (g & inner & outer). exists (fun a => k * g a). split.
    + intros a. now apply E_scale.
    + apply (E_weaken (E_scale k k_nonneg outer)). lra.
  - intros k c bound. apply le_epsilon. intros ε ε_pos.
    destruct (bound ε ε_pos) as (g & inner & outer).
    apply (E_at_least k outer). intros a. exact (E_proper (inner a)).
  - intros f c bound ε ε_pos.
    replace (c + ε) with (c + ε / 2 + ε / 2) by lra. apply bound; lra.
Defined.
End Pair.

Section PairRules.
Context {A B : Type} {first : law A} {second : law B}.

Lemma E_pair {f c} g : E_le first g c → (∀ a, E_le second (fun b => f (a, b)) (g a)) →
  E_le (pair_law first second) f c.
Proof. intros outer inner ε ε_pos. exists g. split; [easy | apply (E_weaken outer); lra]. Qed.

Lemma E_pair_iterated {f c} :
  E_le (pair_law first second) f c → ∀ ε, 0 < ε → iterated_le first second f (c + ε).
Proof. easy. Qed.

Lemma E_given_first f c :
  (∀ a, E_le second (fun b => f (a, b)) c) → E_le (pair_law first second) f c.
Proof. apply E_pair, E_const. Qed.

Lemma E_first f c : E_le first f c → E_le (pair_law first second) (fun x => f (fst x)) c.
Proof. intros bound. apply (E_pair f bound). intros a. apply (E_const second (f a)). Qed.

Lemma E_second f c : E_le second f c → E_le (pair_law first second) (fun x => f (snd x)) c.
Proof. intros bound. now apply E_given_first. Qed.
End PairRules.
Global Opaque pair_law.

(** * Independent terms 0, 1, …, n *)
Fixpoint copies_law {A} (n : nat) (m : law A) : law (nat → A) :=
  match n with
  | O => image_law (fun x _ => x) m
  | S k => image_law (fun '(earlier, x) => earlier[n ↦ x]) (pair_law (copies_law k m) m)
  end.

Section Copies.
Context {A : Type} {m : law A}.

Lemma E_copies_step {n f c} g : E_le (copies_law n m) g c →
  (∀ ω, E_le m (fun u => f ω[S n ↦ u]) (g ω)) → E_le (copies_law (S n) m) f c.
Proof. intros outer inner. cbn [copies_law image_law E_le]. exact (E_pair g outer inner). Qed.

Lemma E_term n i f c : (i <= n)%nat → E_le m f c → E_le (copies_law n m) (fun ω => f (ω i)) c.
Proof.
  intros i_le bound. induction n as [|n IH]; [exact bound|].
  destruct (Nat.eq_dec i (S n)) as [-> | earlier].
  - apply (E_copies_step _ (E_const _ c)). intros ω.
    apply (E_below bound). intros u. rewrite replace_same. lra.
  - apply (E_copies_step _ (IH ltac:(lia))). intros ω.
    apply E_bounded. intros u. rewrite replace_other by easy. lra.
Qed.

(** The mean of a product of independent nonnegative terms. *)
Lemma E_product n f c : (∀ i a, 0 ≤ f i a) → (∀ i, i ∈ [n] → E_le m (f i) (c i)) →
  E_le (copies_law n m) (fun ω => ∏ i ∈ [n], f i (ω i)) (∏ i ∈ [n], c i).
Proof.
  intros nonneg. induction n as [|n IH]; intros each; cbn [sum_to]; [apply E_const|].
  pose proof (each (S n) ltac:(lia)) as last.
  pose proof (IH ltac:(intros; apply each; lia)) as earlier.
  rewrite Rmult_comm.
  apply (E_copies_step _ (E_scale _ (E_at_least 0 last (nonneg _)) earlier)). intros ω.
  assert (factor : 0 ≤ ∏ i ∈ [n], f i (ω i)) by now apply product_nonneg.
  apply (E_mono (E_scale _ factor last)); [|lra].
  intros u. rewrite replace_same. right. f_equal.
  apply sum_ext. intros i i_in. now rewrite replace_other by lia.
Qed.
End Copies.

(** * The uniform law on [n], or on [1] if n = 0 *)
Definition uniform_law (n : nat) : law nat.
Proof.
  pose (size := Nat.max 1 n).
  assert (size_pos : 1 ≤ size) by (apply one_le_nat; lia).
  refine {| E_le f c := ∑ i ∈ [size], f i ≤ size * c |}; clearbody size.
  - intros c. rewrite sum_const. lra.
  - intros f g c c' bound below larger. pose proof (sum_le size g f (fun i _ => below i)). nra.
  - intros f g c c'. rewrite sum_add. lra.
  - intros k f c. rewrite sum_scale. nra.
  - intros k c. rewrite sum_const. nra.
  - intros f c bound. apply le_epsilon. intros ε ε_pos.
    replace (size * c + ε) with (size * (c + ε / size)) by (field; lra).
    apply bound, Rdiv_lt_0_compat; lra.
Defined.

Lemma E_uniform n f c : (1 <= n)%nat → E_le (uniform_law n) f c <-> ∑ i ∈ [n], f i ≤ n * c.
Proof. intros n_pos. cbn [uniform_law E_le]. now rewrite Nat.max_r. Qed.
Global Opaque uniform_law.
