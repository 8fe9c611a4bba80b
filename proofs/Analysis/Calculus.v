(** Small facts of real analysis: exp and ln, the mean value theorem, and monotone functions. *)
From Coq Require Import Reals Lra Psatz.
From Coquelicot Require Import Coquelicot.
From TheoryCheck Require Definitions.
Import Definitions.Symbols.

Lemma exp_le x y : x ≤ y → exp x ≤ exp y.
Proof. intros [less | ->]; [left; now apply exp_increasing | lra]. Qed.

Lemma exp_nonneg x : 0 ≤ exp x.
Proof. left; apply exp_pos. Qed.

Lemma ln_inverse δ : 0 < δ → ln (1 / δ) = - ln δ.
Proof. intros positive. unfold Rdiv. now rewrite Rmult_1_l, ln_Rinv. Qed.

Lemma ln_inverse_nonneg δ : 0 < δ → δ ≤ 1 → 0 ≤ ln (1 / δ).
Proof.
  intros positive small.
  pose proof (ln_le δ 1 positive small) as below.
  rewrite ln_1 in below.
  rewrite ln_inverse; lra.
Qed.

Lemma exp_minus_ln_inverse δ : 0 < δ → exp (- ln (1 / δ)) = δ.
Proof. intros positive. now rewrite ln_inverse, Ropp_involutive, exp_ln. Qed.

Lemma derivable_continuous (f : R → R) x : ex_derive f x → continuous f x.
Proof. apply (ex_derive_continuous f). Qed.

Section Derivative.
Variables f f' : R → R.
Hypothesis derivative : ∀ x, is_derive f x (f' x).

Lemma mean_value a b : ∃ c, (Rmin a b ≤ c ∧ c ≤ Rmax a b) ∧ f b - f a = f' c * (b - a).
Proof.
  apply MVT_gen; intros x _; [apply derivative |].
  apply continuity_pt_filterlim, derivable_continuous.
  now exists (f' x).
Qed.

Lemma mean_value_near a b : ∃ c, Rabs (c - a) ≤ Rabs (b - a) ∧ f b - f a = f' c * (b - a).
Proof.
  destruct (mean_value a b) as (c & between & slope).
  exists c; split; [| exact slope].
  revert between; unfold Rmin, Rmax; destruct Rle_dec; split_Rabs; lra.
Qed.

Lemma decreasing_of_derivative a b : a ≤ b → (∀ x, a ≤ x ∧ x ≤ b → f' x ≤ 0) → f b ≤ f a.
Proof.
  intros ordered sign.
  destruct (mean_value a b) as (c & between & slope).
  rewrite Rmin_left, Rmax_right in between by lra.
  specialize (sign c between); nra.
Qed.

Lemma increasing_of_derivative a b : (∀ x, 0 ≤ f' x) → a ≤ b → f a ≤ f b.
Proof.
  intros sign ordered.
  destruct (mean_value a b) as (c & _ & slope).
  specialize (sign c); nra.
Qed.
End Derivative.

Lemma constant_of_derivative (f : R → R) a b : (∀ x, is_derive f x 0) → f b = f a.
Proof. intros flat. destruct (mean_value f _ flat a b) as (c & _ & slope); lra. Qed.

Lemma increasing_between_limits (f : R → R) (low high : R) x : (∀ a b, a ≤ b → f a ≤ f b) →
  is_lim f m_infty low → is_lim f p_infty high → low ≤ f x ∧ f x ≤ high.
Proof.
  intros increasing to_low to_high; split.
  - apply (is_lim_le_loc f (fun _ => f x) m_infty low (f x)); auto using is_lim_const.
    exists x; intros y below; apply increasing; lra.
  - apply (is_lim_le_loc (fun _ => f x) f p_infty (f x) high); auto using is_lim_const.
    exists x; intros y above; apply increasing; lra.
Qed.

Lemma nat_above x : ∃ n : nat, x < n.
Proof.
  destruct (nfloor_ex (Rabs x) (Rabs_pos x)) as (n & _ & above).
  exists (S n); rewrite S_INR.
  pose proof (Rle_abs x); lra.
Qed.
