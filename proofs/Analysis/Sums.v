(** Finite sums and products of reals, indicators, and sequences with one term replaced. *)
From Coq Require Import Reals Lra Lia Classical ClassicalDescription FunctionalExtensionality.
From TheoryCheck Require Definitions.
Import Definitions.Symbols.

Notation "∏ i ∈ [ n ] , f" := (sum_to R1 Rmult n (fun i => f))
  (at level 45, i name, f at level 45, format "∏  i  ∈  [ n ] ,  f") : R_scope.

Lemma one_le_nat (n : nat) : 1 ≤ n <-> (1 <= n)%nat.
Proof. split; [apply (INR_le 1) | apply (le_INR 1)]. Qed.

(** * Sums *)

(** This one serves products and sums of vectors too. *)
Lemma sum_ext {A} {zero : A} {add} n f g :
  (∀ i, i ∈ [n] → f i = g i) → sum_to zero add n f = sum_to zero add n g.
Proof.
  induction n as [|n IH]; intros same; cbn [sum_to]; [reflexivity|].
  f_equal; [apply IH; intros|]; apply same; lia.
Qed.

Lemma sum_le n f g : (∀ i, i ∈ [n] → f i ≤ g i) → ∑ i ∈ [n], f i ≤ ∑ i ∈ [n], g i.
Proof.
  induction n as [|n IH]; intros below; cbn [sum_to]; [lra|].
  apply Rplus_le_compat; [apply IH; intros|]; apply below; lia.
Qed.

Lemma sum_const n (c : R) : ∑ i ∈ [n], c = n * c.
Proof. induction n as [|n IH]; [cbn; lra|]. rewrite S_INR; cbn [sum_to]; lra. Qed.

Lemma sum_add n f g : ∑ i ∈ [n], (f i + g i) = ∑ i ∈ [n], f i + ∑ i ∈ [n], g i.
Proof. induction n; cbn [sum_to]; lra. Qed.

Lemma sum_sub n f g : ∑ i ∈ [n], (f i - g i) = ∑ i ∈ [n], f i - ∑ i ∈ [n], g i.
Proof. induction n; cbn [sum_to]; lra. Qed.

Lemma sum_scale n k f : ∑ i ∈ [n], k * f i = k * (∑ i ∈ [n], f i).
Proof. induction n as [|n IH]; cbn [sum_to]; [|rewrite IH]; lra. Qed.

Lemma sum_nonneg n f : (∀ i, i ∈ [n] → 0 ≤ f i) → 0 ≤ ∑ i ∈ [n], f i.
Proof. intros nonneg%sum_le. rewrite sum_const in nonneg. lra. Qed.

Lemma term_le_sum n f k : (∀ i, i ∈ [n] → 0 ≤ f i) → k ∈ [n] → f k ≤ ∑ i ∈ [n], f i.
Proof.
  induction n as [|n IH]; intros nonneg k_in; [lia|]. cbn [sum_to].
  assert (earlier : ∀ i, i ∈ [n] → 0 ≤ f i) by (intros; apply nonneg; lia).
  destruct (Nat.eq_dec k (S n)) as [-> | not_last].
  - pose proof (sum_nonneg n f earlier). lra.
  - pose proof (IH earlier ltac:(lia)). pose proof (nonneg (S n) ltac:(lia)). lra.
Qed.

(** * Products *)

Lemma product_nonneg n f : (∀ i, i ∈ [n] → 0 ≤ f i) → 0 ≤ ∏ i ∈ [n], f i.
Proof.
  induction n as [|n IH]; intros nonneg; cbn [sum_to]; [lra|].
  apply Rmult_le_pos; [apply IH; intros|]; apply nonneg; lia.
Qed.

Lemma product_le n f g :
  (∀ i, i ∈ [n] → 0 ≤ f i ∧ f i ≤ g i) → ∏ i ∈ [n], f i ≤ ∏ i ∈ [n], g i.
Proof.
  induction n as [|n IH]; intros below; cbn [sum_to]; [lra|].
  apply Rmult_le_compat; [apply product_nonneg; intros | | apply IH; intros |]; apply below; lia.
Qed.

Lemma product_exp n f : ∏ i ∈ [n], exp (f i) = exp (∑ i ∈ [n], f i).
Proof.
  induction n as [|n IH]; cbn [sum_to]; [symmetry; apply exp_0 | now rewrite exp_plus, IH].
Qed.

(** * Indicators *)

Lemma indicator_true (E : Prop) : E → indicator E = 1.
Proof. unfold indicator. now destruct excluded_middle_informative. Qed.

Lemma indicator_false (E : Prop) : ¬ E → indicator E = 0.
Proof. unfold indicator. now destruct excluded_middle_informative. Qed.

(** Splits the goal by whether each event under an indicator holds. *)
Ltac indicator_cases := unfold indicator; repeat destruct (excluded_middle_informative _).

Lemma indicator_range E : 0 ≤ indicator E ∧ indicator E ≤ 1.
Proof. indicator_cases; lra. Qed.

Lemma indicator_le (E : Prop) x : 0 ≤ x → (E → 1 ≤ x) → indicator E ≤ x.
Proof. indicator_cases; auto. Qed.

Lemma indicator_mono (E F : Prop) : (E → F) → indicator E ≤ indicator F.
Proof. indicator_cases; try lra; tauto. Qed.

Lemma indicator_not E : indicator (¬ E) = 1 - indicator E.
Proof. indicator_cases; try lra; tauto. Qed.

(** * Replacing a term *)

Lemma replace_same {A} (f : nat → A) t a : f[t ↦ a] t = a.
Proof. unfold replace_at. now destruct Nat.eq_dec. Qed.

Lemma replace_other {A} (f : nat → A) t a i : i ≠ t → f[t ↦ a] i = f i.
Proof. unfold replace_at. now destruct Nat.eq_dec. Qed.

Lemma replace_self {A} (f : nat → A) t : f[t ↦ f t] = f.
Proof. extensionality i. unfold replace_at. now destruct Nat.eq_dec as [-> |]. Qed.
