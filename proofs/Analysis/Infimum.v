(** The infimum of a nonnegative function w over a set G. It is 0 if G is empty. *)
From Coq Require Import Reals Lra.
From Coquelicot Require Import Rbar Lub.
From TheoryCheck Require Definitions.
Import Definitions.Symbols.

Section Infimum.
Context {A : Type} (G : A → Prop) (w : A → R) (nonneg : ∀ a, 0 ≤ w a).
Let values x := ∃ a, G a ∧ x = w a.

Definition infimum : R := real (Glb_Rbar values).

Let above c : (∀ a, G a → c ≤ w a) → Rbar_le c (Glb_Rbar values).
Proof. intros lower; apply Glb_Rbar_correct; intros x (a & inside & ->); now apply lower. Qed.

Let below a : G a → Rbar_le (Glb_Rbar values) (w a).
Proof. intros inside; apply Glb_Rbar_correct; now exists a. Qed.

Lemma infimum_nonneg : 0 ≤ infimum.
Proof.
  generalize (above 0 (fun a _ => nonneg a)); unfold infimum.
  destruct (Glb_Rbar values); cbn; lra.
Qed.

Lemma infimum_le a : G a → infimum ≤ w a.
Proof.
  intros inside; generalize (below a inside) (nonneg a); unfold infimum.
  now destruct (Glb_Rbar values).
Qed.

Lemma infimum_greatest c : (∃ a, G a) → (∀ a, G a → c ≤ w a) → c ≤ infimum.
Proof.
  intros [a inside] lower; generalize (below a inside) (above c lower); unfold infimum.
  now destruct (Glb_Rbar values).
Qed.
End Infimum.
