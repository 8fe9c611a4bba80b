(** The passage between ordinary probability and laws, in both directions.

    To prove Pr[ x ← X; E x ] ≤ c, apply [chance_of_law] with a law m such that [bounds_law X m];
    [auto with laws] finds the proof of that. Anything random has such a law, [law_of X], and
    hypotheses on X become facts about it. *)
From Coq Require Import Reals Lra Lia Psatz.
From TheoryCheck Require Export Law Mean BoundsLaw.
From TheoryCheck Require Import Sums Calculus Gaussian StepFunctions.
From TheoryCheck Require Definitions.
Import Definitions.Symbols Definitions.Probability.

Section OrdinaryRules.
Context {A : Type} {X : random A}.

Lemma mean_sum n f c : (∀ i, i ∈ [n] → mean_is X (f i) (c i)) →
  E[ x ← X; ∑ i ∈ [n], f i x ] = ∑ i ∈ [n], c i.
Proof.
  induction n as [|n IH]; intros each; cbn [sum_to]; [apply mean_const |].
  apply mean_add; [apply IH; intros |]; apply each; lia.
Qed.

Lemma chance_not {E p} : chance_is X E p → Pr[ x ← X; ¬ E x ] = 1 - p.
Proof.
  intros mean%mean_indicator; apply chance_of_mean.
  apply (mean_ext (mean_add (mean_const 1) (mean_scale (-1) mean))); [| lra].
  intros w; rewrite indicator_not; lra.
Qed.

Lemma chance_always (E : A → Prop) : (∀ w, E (value X w)) → chance_is X E 1.
Proof.
  intros always; apply chance_of_mean, (mean_ext (mean_const 1)); [| reflexivity].
  intros w; apply indicator_true, always.
Qed.
End OrdinaryRules.

Lemma mean_uniform {m J} f : is_uniform m J → E[ j ← J; f j ] = (∑ k ∈ [m], f k) / m.
Proof.
  intros [range chance].
  assert (pick : ∀ j n, ∑ k ∈ [n], f k * indicator (j = k) = f j * indicator (j ∈ [n])).
  { intros j; induction n as [|n IH]; cbn [sum_to]; [| rewrite IH].
    all: indicator_cases; try lia; subst; lra. }
  pose proof (fun k k_in => mean_scale (f k) (mean_indicator (chance k k_in))) as each.
  apply (mean_ext (mean_sum m _ _ each)).
  - intros w; rewrite pick, (indicator_true _ (range w)); ring.
  - unfold Rdiv; rewrite Rmult_comm, <- sum_scale.
    apply sum_ext; intros; ring.
Qed.

(** * The law of anything random, by its outer integral *)
Section LawOf.
Context {A : Type} (X : random A).

Local Definition majorised (f : A → R) c :=
  ∃ g a, mean_is (outcome X) g a ∧ (∀ w, f (value X w) ≤ g w) ∧ a ≤ c.

Definition law_of : law A.
Proof.
  refine {| E_le f c := ∀ ε, 0 < ε → majorised f (c + ε) |}.
  - intros c ε ε_pos. exists (fun _ => c), c. split; [apply mean_const | split; intros; lra].
  - intros f f' c c' bound below larger ε (g & a & mean & above & small)%bound.
    exists g, a; split; [exact mean | split; [| lra]].
    intros w; exact (Rle_trans _ _ _ (below _) (above w)).
  - intros f f' c c' bound bound' ε ε_pos.
    destruct (bound (ε / 2)) as (g & a & mean & above & small); [lra |].
    destruct (bound' (ε / 2)) as (g' & a' & mean' & above' & small'); [lra |].
    exists (fun w => g w + g' w), (a + a'); split; [now apply mean_add | split; [| lra]].
    intros w; now apply Rplus_le_compat.
  - intros k f c k_nonneg bound ε ε_pos.
    assert (positive : 0 < ε / (k + 1)) by (apply Rdiv_lt_0_compat; lra).
    assert (parts : ε = ε / (k + 1) * (k + 1)) by (field; lra).
    destruct (bound _ positive) as (g & a & mean & above & small).
    exists (fun w => k * g w), (k * a); split; [now apply mean_scale | split; [| nra]].
    intros w; now apply Rmult_le_compat_l.
  - intros k c bound; apply le_epsilon; intros ε (g & a & mean & above & small)%bound.
    exact (Rle_trans _ _ _ (mean_le (mean_const k) mean above) small).
  - intros f c bound ε ε_pos.
    replace (c + ε) with (c + ε / 2 + ε / 2) by lra. apply bound; lra.
Defined.

Local Lemma law_of_majorant f g a c :
  mean_is (outcome X) g a → (∀ w, f (value X w) ≤ g w) → a ≤ c → E_le law_of f c.
Proof. intros mean above small ε ε_pos. exists g, a; split; [easy | split; [easy | lra]]. Qed.

Local Lemma approximated_by_majorant f c : (∀ a, 0 ≤ f a) → majorised f c → approximated X f c.
Proof.
  intros nonneg (g & a & mean & above & small).
  exists (fun _ => g); repeat split.
  - intros _ w; exact (Rle_trans _ _ _ (nonneg _) (above w)).
  - now exists a.
  - intros w r r_below; exists O; intros _ _; specialize (above w); lra.
Qed.

Theorem bounds_law_of : bounds_law X law_of.
Proof.
  apply bounds_by_approximation; intros f c ε nonneg bound ε_pos.
  exact (approximated_by_majorant f _ nonneg (bound ε ε_pos)).
Qed.
End LawOf.
Global Opaque law_of.

(** * Hypotheses on X, as facts about its law *)
Section Hypotheses.
Context {A : Type} {X : random A}.

Lemma law_of_mean_at_most {f c} : mean_at_most X f c → E_le (law_of X) f c.
Proof.
  intros (a & mean & small).
  exact (law_of_majorant X f (fun w => f (value X w)) a c mean (fun w => Rle_refl _) small).
Qed.

Lemma law_of_mean {f c} : mean_is X f c → E_le (law_of X) f c.
Proof. intros mean; apply law_of_mean_at_most. exists c; split; [exact mean | lra]. Qed.

Lemma law_of_chance {E p} : chance_at_least X E p → Pr_le (law_of X) (fun x => ¬ E x) (1 - p).
Proof.
  intros (B & q & chance & large & part)%chance_at_least_part.
  apply (law_of_majorant X _ _ _ _ (mean_indicator (chance_not chance))); [| lra].
  intros w; apply indicator_mono; auto.
Qed.

(** If σ = 0, then exp f + exp(−f) − 2 is nonnegative and has mean 0, so it vanishes. *)
Lemma law_of_sub_gaussian {σ f} : sub_gaussian σ X f → sub_gaussian_law σ (law_of X) f.
Proof.
  intros moments; split; [intros s; apply law_of_mean_at_most, moments | intros ->].
  destruct (moments 1) as (a & up & a_small), (moments (-1)) as (b & down & b_small).
  unfold Rdiv in *; rewrite Rsqr_0, !Rmult_0_l, exp_0 in a_small, b_small.
  set (excess x := exp (1 * f x) + exp (-1 * f x) + -2).
  assert (nonneg : ∀ x, 0 ≤ excess x).
  { intros x; generalize (exp_ineq1_le (1 * f x)) (exp_ineq1_le (-1 * f x)); unfold excess; lra. }
  pose proof (mean_add (mean_add up down) (mean_const (-2))) as mean.
  pose proof (mean_le (mean_const 0) mean (fun w => nonneg _)) as mean_nonneg.
  replace (a + b + -2) with 0 in mean by lra.
  apply (Pr_mono (law_of_mean (mean_indicator (zero_mean_vanishes mean nonneg)))).
  intros x nonzero.
  generalize (exp_ineq1 (1 * f x) ltac:(lra)) (exp_ineq1_le (-1 * f x)); lra.
Qed.
End Hypotheses.

(** * Uniform and normal variables *)

Lemma uniform_size {m J} : is_uniform m J → (1 <= m)%nat.
Proof. intros [range _]. specialize (range (some_outcome J)); lia. Qed.

Theorem bounds_uniform m J : is_uniform m J → bounds_law J (uniform_law m).
Proof.
  intros uniform; pose proof (uniform_size uniform) as m_pos.
  apply bounds_by_approximation; intros f c ε nonneg bound ε_pos.
  apply (proj1 (E_uniform m f c m_pos)) in bound.
  apply approximated_by_majorant; [exact nonneg |].
  exists (fun w => f (value J w)), ((∑ k ∈ [m], f k) / m).
  split; [exact (mean_uniform f uniform) | split; [intros; lra |]].
  apply one_le_nat in m_pos.
  apply Rcomplements.Rle_div_l; nra.
Qed.

Theorem bounds_normal ξ : is_normal ξ → bounds_law ξ gauss.
Proof.
  intros normal; apply bounds_by_approximation; intros F c ε nonneg bound ε_pos.
  destruct (step_functions_above F _ nonneg (gauss_integral bound ε ε_pos))
    as (height & step_nonneg & small & above).
  exists (fun n w => step_function n (height n) (value ξ w)); repeat split; auto.
  intros n; eexists; split; [| exact (small n)].
  apply (mean_sum (X := ξ) (cells n)
    (fun i x => height n i * indicator (grid n (pred i) < x ∧ x ≤ grid n i))); intros i i_in.
  apply mean_scale, mean_indicator, normal, grid_lt, i_in.
Qed.

Create HintDb laws.
Global Hint Resolve bounds_image bounds_pair bounds_copies bounds_law_of bounds_uniform
  bounds_normal : laws.
