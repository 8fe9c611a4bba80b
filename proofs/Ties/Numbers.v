(** Comparing a constant of Definitions.v with a number, by interval arithmetic. *)
From Coq Require Import Reals.
From Coquelicot Require Import Coquelicot.
From Interval Require Import Tactic.
From TheoryCheck Require Import Definitions.

Definition near (exact number : R) := Rabs (exact / number - 1) ≤ 1e-9.
Definition apart (exact number : R) := 1e-9 < Rabs (exact / number - 1).

Lemma p_N_digits : 0.158655253931 <= p_N <= 0.158655253932.
Proof. unfold p_N, Φ, φ, Rsqr. integral with (i_fuel 400). Qed.

(** Unfold all but arithmetic, write the integers in binary, and enclose what is left. *)
Ltac enclose :=
  cbv -[Rle Rlt Rabs Rplus Rminus Rmult Rdiv Ropp Rinv sqrt ln exp IZR INR Q2R p_N];
  rewrite ?INR_IZR_INZ;
  cbv [Z.of_nat Pos.of_succ_nat Pos.succ];
  generalize p_N p_N_digits;
  intros p digits;
  interval.
