(** The seeds that the statements ask for exist: a standard normal variable, a uniform choice and
    a fair coin. Each is a function of one uniform point of the unit interval. *)
From Coq Require Import Reals Lra Lia Psatz ClassicalEpsilon.
From Coquelicot Require Import Coquelicot.
From TheoryCheck Require Import Sums Calculus Normal Gaussian StepFunctions Moments.
From TheoryCheck Require Import Passage RealVariable UnitInterval.
From TheoryCheck Require Definitions.
Import Definitions.Symbols Definitions.Probability Definitions.Derived.

(** * A standard normal variable, by inverting Φ *)

Local Definition quantile u := epsilon (inhabits 0) (fun x => Φ x = u).

Local Lemma Φ_quantile u : 0 < u ∧ u < 1 → Φ (quantile u) = u.
Proof.
  intros inside; unfold quantile; apply epsilon_spec.
  destruct (Φ_tail u) as (a & _ & low); [lra |].
  destruct (Φ_tail (1 - u)) as (b & _ & high); [lra |].
  rewrite Φ_opp in high.
  destruct (IVT_gen Φ (- a) b u) as (x & _ & hit); [| | now exists x].
  - intros x; apply continuity_pt_filterlim, derivable_continuous, Φ_derivable.
  - unfold Rmin, Rmax; destruct Rle_dec; lra.
Qed.

Definition standard_normal : random R := image quantile unit_uniform.

Theorem standard_normal_is_normal : is_normal standard_normal.
Proof.
  intros a b ordered%Φ_lt.
  assert (chance : Pr[ u ← unit_uniform; Φ a < u ∧ u ≤ Φ b ] = Φ b - Φ a).
  { apply unit_uniform_chance; generalize (Φ_range a) (Φ_range b); lra. }
  apply (chance_ext (F := fun u => a < quantile u ∧ quantile u ≤ b) chance); [| reflexivity].
  intros w; generalize (Φ_quantile _ (unit_uniform_range w)).
  set (x := quantile _); generalize (Φ_lt a x) (Φ_lt b x) (Φ_le x a) (Φ_le x b); lra.
Qed.
Global Opaque standard_normal.

Theorem normal_sub_gaussian ξ : is_normal ξ → sub_gaussian 1 ξ (fun x => x).
Proof.
  intros normal s; apply (mean_of_law (m := gauss)); auto using bounds_normal, exp_nonneg.
  - intros a b ordered; eexists; now apply normal.
  - intros x y z between; destruct (Rle_dec 0 s); [left | right]; apply exp_le; nra.
  - apply gauss_sub_gaussian.
Qed.

(** * A uniform choice from [m]: which of m equal cells holds the point *)

Local Definition in_cell (m k : nat) u := k ∈ [m] ∧ pred k / m < u ∧ u ≤ k / m.

Definition uniform_choice (m : nat) : random nat :=
  image (fun u => epsilon (inhabits O) (fun k => in_cell m k u)) unit_uniform.

Theorem uniform_choice_is_uniform m : (1 <= m)%nat → is_uniform m (uniform_choice m).
Proof.
  intros m_pos%one_le_nat.
  assert (ends : O / m = 0 ∧ m / m = 1) by (split; simpl; field; lra).
  assert (increasing : ∀ i k : nat, (i <= k)%nat → i / m ≤ k / m).
  { intros i k ordered%le_INR; apply Rmult_le_compat_r; [left; apply Rinv_0_lt_compat |]; lra. }
  assert (chosen : ∀ w, in_cell m (value (uniform_choice m) w) (value unit_uniform w)).
  { intros w; apply (epsilon_spec _ (fun k => in_cell m k _)), (find_cell (fun k => k / m)).
    pose proof (unit_uniform_range w); lra. }
  split; [intros w; apply chosen | intros k k_in].
  assert (width : k / m - pred k / m = 1 / m).
  { destruct k; [lia | rewrite S_INR; simpl; lra]. }
  assert (chance : Pr[ u ← unit_uniform; pred k / m < u ∧ u ≤ k / m ] = k / m - pred k / m).
  { pose proof (Rdiv_lt_0_compat 1 m Rlt_0_1 ltac:(lra)).
    pose proof (increasing O (pred k) ltac:(lia)); pose proof (increasing k m ltac:(lia)).
    apply unit_uniform_chance; lra. }
  apply (chance_ext (F := fun u => epsilon _ (fun j => in_cell m j u) = k) chance); [| easy].
  intros w; destruct (chosen w) as [_ cell]; cbn [value uniform_choice image] in cell.
  set (j := epsilon _ _) in *; split; [now intros <- | intros also].
  destruct (Nat.lt_total j k) as [less | [same | greater]]; [exfalso | exact same | exfalso].
  - pose proof (increasing j (pred k) ltac:(lia)); lra.
  - pose proof (increasing k (pred j) ltac:(lia)); lra.
Qed.
Global Opaque uniform_choice.

(** * A fair coin, with values −1 and 1 *)

Definition coin : random R := image (fun k : nat => 2 * k - 3) (uniform_choice 2).

Lemma coin_values w : value coin w = -1 \/ value coin w = 1.
Proof.
  destruct (uniform_choice_is_uniform 2) as [range _]; [lia |].
  cbn [value coin image]; specialize (range w).
  assert (value (uniform_choice 2) w = 1 \/ value (uniform_choice 2) w = 2)%nat as [-> | ->] by lia.
  all: simpl; lra.
Qed.

Lemma coin_mean f c : c = (f (-1) + f 1) / 2 → E[ x ← coin; f x ] = c.
Proof.
  intros ->.
  pose proof (uniform_choice_is_uniform 2 ltac:(lia)) as uniform.
  apply (mean_ext (mean_uniform (fun k => f (2 * k - 3)) uniform) (fun w => eq_refl)); simpl.
  replace (2 * 1 - 3) with (-1) by ring; replace (2 * (1 + 1) - 3) with 1 by ring; lra.
Qed.

Lemma coin_chance (E : R → Prop) c :
  c = (indicator (E (-1)) + indicator (E 1)) / 2 → Pr[ x ← coin; E x ] = c.
Proof. intros average; apply chance_of_mean; now apply (coin_mean (fun x => indicator (E x))). Qed.
Global Opaque coin.

Lemma coin_symmetric : is_symmetric coin.
Proof.
  intros a; eexists; split; apply coin_chance; [reflexivity | indicator_cases; lra].
Qed.

Lemma coin_is_rademacher : is_rademacher coin.
Proof.
  split; [intros w; generalize (coin_values w); tauto|].
  apply coin_chance. indicator_cases; lra.
Qed.

Lemma coin_sub_gaussian : sub_gaussian 1 coin (fun x => x).
Proof. apply rademacher_sub_gaussian, coin_is_rademacher. Qed.
