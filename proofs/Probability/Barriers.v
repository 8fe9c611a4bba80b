(** A walk takes steps b z, with z of law μ, and its clock advances by b² at each. A barrier bounds
    the chance that the walk is ever below c while its clock is in the window [1 − h, 1].
    There is one for every law with normal moments, and a higher one for the normal law. *)
From Coq Require Import Reals Lra Lia Psatz.
From Coquelicot Require Import Rcomplements.
From TheoryCheck Require Import Sums Law Normal NormalValues Gaussian Heat Moments.
From TheoryCheck Require Definitions.
Import Definitions.Symbols Definitions.Probability.

Record barrier (μ : law R) (f : R → R → R) (c h start : R) : Prop := {
  barrier_nonneg : ∀ x a, 0 ≤ f x a;
  barrier_step : ∀ x a b, E_le μ (fun z => f (x + b * z) (a + b * b)) (f x a);
  barrier_high : ∀ x a, x < c → 1 - h ≤ a → a ≤ 1 → 1 ≤ f x a;
  barrier_start : f 0 0 ≤ start }.

Lemma barrier_steps {μ f c h start} n b : barrier μ f c h start →
  E_le (copies_law n μ) (fun z => f (∑ i ∈ [n], b i * z i) (∑ i ∈ [n], b i * b i)) start.
Proof.
  intros [_ step _ initial]. induction n as [|n IH]; [now apply E_bounded|].
  apply (E_copies_step _ IH). intros z. apply (E_below (step _ _ (b (S n)))). intros u.
  cbn [sum_to]. rewrite replace_same. right. do 2 f_equal.
  apply sum_ext. intros i i_in. now rewrite replace_other by lia.
Qed.

(** * Any law with normal moments *)

(** A combination of the heat polynomials, each of which has the same mean after a normal step. *)
Definition quartic x a := 0.849 - 0.2882 * x - 0.0079 * (x ^ 2 - a) + 0.0367 * (x ^ 3 - 3 * a * x)
  + 0.0552 * (x ^ 4 - 6 * a * x ^ 2 + 3 * a ^ 2).

(** At a = 1 it is a sum of squares. Before that, it is the mean of its values at a = 1 after a step
    of 0 or ±t, with chances 2/3, 1/6 and 1/6. *)
Lemma quartic_nonneg x a : a ≤ 1 → 0 ≤ quartic x a.
Proof.
  assert (at_end : ∀ y, 0 ≤ quartic y 1).
  { intros y. generalize (pow2_ge_0 (y - 1.76)) (pow2_ge_0 (y - 1.78)).
    generalize (pow2_ge_0 ((y - 1.7875) * (y + 2.12))) (pow2_ge_0 ((y - 1.7875) * (y + 2.11))).
    unfold quartic. lra. }
  intros early. replace a with (1 - √(3 - 3 * a) * √(3 - 3 * a) / 3) by (rewrite sqrt_sqrt; lra).
  generalize (√(3 - 3 * a)). intros t.
  generalize (at_end x) (at_end (x + t)) (at_end (x - t)). clear. unfold quartic. lra.
Qed.

(** Check both ends of the window. Between them, it sags only by its term in a². *)
Lemma quartic_high x a : x ≤ 1 / 20 → 1 - 1 / 250 ≤ a → a ≤ 1 → 1 ≤ quartic x a.
Proof.
  intros low late early.
  assert (ends : 0 ≤ quartic x 1 - 1 ∧ 0 ≤ quartic x (1 - 1 / 250) - 3 * 0.0552 / 250 ^ 2 - 1).
  { pose proof (fun r => Rmult_le_pos (1 / 20 - x) _ ltac:(lra) (pow2_ge_0 (x + r))) as cubic.
    generalize (cubic 1.67) (cubic 1.685) (cubic 1.7). clear cubic late early.
    generalize (pow2_ge_0 ((x + 1.685) * (1 / 20 - x))) (pow2_ge_0 (x + 1.685)).
    unfold quartic. split; lra. }
  generalize (Rmult_le_pos (a - (1 - 1 / 250)) _ ltac:(lra) (proj1 ends)).
  generalize (Rmult_le_pos (1 - a) _ ltac:(lra) (proj2 ends)) (pow2_ge_0 (1 - a)).
  assert (sag : 0 ≤ (1 / 250 - (1 - a)) * (1 / 250 - (1 - a))) by apply Rle_0_sqr.
  clear - sag late. unfold quartic. lra.
Qed.

Definition quartic_until_1 x a := if Rle_dec a 1 then quartic x a else 0.

Theorem quartic_barrier μ : normal_moments μ → barrier μ quartic_until_1 0.045 0.004 0.849.
Proof.
  intros moments.
  assert (nonneg : ∀ x a, 0 ≤ quartic_until_1 x a).
  { intros x a. unfold quartic_until_1. destruct Rle_dec; [now apply quartic_nonneg | lra]. }
  split; [exact nonneg | | |].
  - (* Expand in powers of the draw. *)
    intros x a b. unfold quartic_until_1 at 1. destruct Rle_dec as [early|]; [|now apply E_bounded].
    unfold quartic_until_1. destruct Rle_dec; [| nra]. set (t := a + b * b).
    assert (leading : 0 ≤ 0.0552 * (b ^ 2) ^ 2) by (generalize (pow2_ge_0 (b ^ 2)); lra).
    apply (E_mono (moments (quartic x t)
      (b * (- 0.2882 - 0.0079 * 2 * x + 0.0367 * 3 * (x ^ 2 - t)
            + 0.0552 * 4 * (x ^ 3 - 3 * t * x)))
      (b ^ 2 * (- 0.0079 + 0.0367 * 3 * x + 0.0552 * 6 * (x ^ 2 - t)))
      (b ^ 3 * (0.0367 + 0.0552 * 4 * x)) _ leading)).
    + intros z. unfold quartic, t. clear. lra.
    + unfold quartic, t. clear. lra.
  - intros x a low late early. unfold quartic_until_1. destruct Rle_dec; [apply quartic_high|]; lra.
  - unfold quartic_until_1, quartic. destruct Rle_dec; lra.
Qed.

(** * The normal law *)

(** The chance of being below 1.062 when the clock reaches 1. From below 1.002, with a variance of
    at most 0.02² to come, that chance is at least Φ(3). *)
Theorem heat_barrier :
  barrier gauss (fun x a => / 0.996 * heat (1.062 - x) (1 - a)) 1.002 0.0004 0.862.
Proof.
  split.
  - intros x a. generalize (heat_range (1.062 - x) (1 - a)). lra.
  - intros x a b. apply E_scale; [lra|].
    apply (E_mono (heat_step (1.062 - x) (- b) (1 - (a + b * b)))); intros; right; f_equal; ring.
  - intros x a low late early. enough (0.996 ≤ heat (1.062 - x) (1 - a)) by lra.
    unfold heat. destruct Rlt_dec as [left_over | none_left]; [| rewrite indicator_true; lra].
    apply (Rle_trans _ _ _ Φ_3_ge), Φ_le, Rle_div_r; [now apply sqrt_lt_R0|].
    enough (√(1 - a) ≤ 0.02) by lra.
    rewrite <- (sqrt_square 0.02) by lra. apply sqrt_le_1_alt. lra.
  - generalize (heat_standardised 1.062 1) (Φ_below_quintic 1.062).
    rewrite sqrt_1, Rmult_1_r, !Rminus_0_r. lra.
Qed.
