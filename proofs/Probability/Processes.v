(** Lemma 12, the inequality of Azuma and Hoeffding, and the passage from every finite run to an
    endless one. *)
From Coq Require Import Reals Lra Lia Psatz.
From mathcomp Require boolp.
From Coquelicot Require Import Rcomplements.
From TheoryCheck Require Import Sums Calculus Martingale Passage.
From TheoryCheck Require Definitions Statements.
Import Definitions.Symbols Definitions.Probability.

(** Hoeffding's lemma, moved from [0, 1] to [a, b]. *)
Local Lemma centred_moment {A} (X : random A) f a b μ s :
  a < b → 0 ≤ s → (∀ x, a ≤ f x ∧ f x ≤ b) → mean_is X f μ →
  E_le (law_of X) (fun x => exp (s * (f x - μ))) (exp ((b - a)² / 4 * s² / 2)).
Proof.
  intros ordered s_nonneg range mean.
  assert (unit : ∀ y, a ≤ y ∧ y ≤ b → 0 ≤ (y - a) / (b - a) ∧ (y - a) / (b - a) ≤ 1).
  { intros y within; split; [apply Rdiv_le_0_compat | apply Rle_div_l]; lra. }
  destruct (unit μ) as [q_nonneg q_small].
  { split; [apply (mean_le (mean_const a) mean) | apply (mean_le mean (mean_const b))].
    all: intros w; apply range. }
  assert (unit_mean : E[ x ← X; (f x - a) / (b - a) ] = (μ - a) / (b - a)).
  { apply (mean_ext (mean_scale (/ (b - a)) (mean_add mean (mean_const (- a))))); intros; lra. }
  pose proof (hoeffding_lemma _ _ _ (s * (b - a)) (fun x => unit _ (range x)) q_nonneg q_small
    ltac:(clear range unit; nra) (law_of_mean unit_mean)) as hoeffding.
  apply (E_mono (E_scale _ (exp_nonneg (s * (a - μ))) hoeffding)).
  all: intros; rewrite <- exp_plus; right; f_equal; unfold Rsqr; field; lra.
Qed.

(** A mean is unique, so [mean ω i] depends on the past alone. Then [azuma] applies. *)
Theorem lemma_12_holds : Statements.lemma_12.
Proof.
  intros Seed seed Z mean n a b δ ordered δ_pos δ_small Z_adapted given.
  assert (from_past : ∀ i ω ω', i ∈ [n] → (∀ k, (k < i)%nat → ω k = ω' k) → mean ω i = mean ω' i).
  { intros i ω ω' i_in agree.
    assert (same : ∀ u, Z ω[i ↦ u] i = Z ω'[i ↦ u] i).
    { intros u; apply Z_adapted; intros k early.
      unfold replace_at; destruct Nat.eq_dec; [reflexivity | apply agree; lia]. }
    destruct (given ω i i_in) as (_ & _ & first), (given ω' i i_in) as (_ & _ & second).
    apply Rle_antisym; [apply (mean_le first second) | apply (mean_le second first)].
    all: intros w; rewrite same; lra. }
  set (D ω i := indicator (i ∈ [n]) * (Z ω i - mean ω i)).
  assert (D_within : ∀ ω i, i ∈ [n] → D ω i = Z ω i - mean ω i).
  { intros ω i i_in; unfold D; rewrite (indicator_true _ i_in); ring. }
  eapply chance_of_law; [apply bounds_copies, bounds_law_of |].
  eapply Pr_mono; [apply (azuma _ n D ((b - a)² / 4) δ); try assumption |].
  - unfold Rsqr; nra.
  - intros i ω ω' agree; unfold D; indicator_cases; [| ring].
    rewrite (Z_adapted i ω ω' agree), (from_past i ω ω'); auto with arith.
  - intros ω i s i_in s_nonneg.
    assert (range : ∀ u, a ≤ Z ω[i ↦ u] i ∧ Z ω[i ↦ u] i ≤ b) by (split; now apply given).
    destruct (given ω i i_in) as (_ & _ & conditional).
    apply (E_below (centred_moment seed _ a b _ s ordered s_nonneg range conditional)); intros u.
    rewrite D_within, (from_past i _ ω); [lra | easy | | easy].
    intros k early; apply replace_other; lia.
  - intros ω large; cbv beta.
    rewrite (sum_ext n _ _ (D_within ω)).
    replace (2 * _ * n * _) with ((b - a)² * (n / 2 * ln (1 / δ))) by field.
    rewrite sqrt_mult_alt, sqrt_Rsqr; auto using Rle_0_sqr; lra.
Qed.

(** The events "by time n" increase, and each is as likely as in a run of n rounds. *)
Theorem for_all_time_holds : Statements.for_all_time.
Proof.
  intros Seed seed sequence E c endless E_adapted finite_runs.
  set (by_time ω n := ∃ t, (t <= n)%nat ∧ E ω t).
  assert (by_time_adapted : adapted by_time).
  { intros n ω ω' agree; apply boolp.propext.
    split; intros (t & early & holds); exists t.
    - now rewrite <- (adapted_upto E_adapted agree t early).
    - now rewrite (adapted_upto E_adapted agree t early). }
  apply (chance_of_increasing_union (fun n ω => by_time ω n)).
  - intros n ω (t & early & holds); exists t; auto.
  - intros ω [t holds]; now exists t, t.
  - intros n; destruct (finite_runs n) as (q & chance & small).
    exists q; split; [exact (endless by_time n q by_time_adapted chance) | exact small].
Qed.
