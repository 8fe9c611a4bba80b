(** Lemmas 8, 1, 9 and 4 in ordinary probability, each from its form for laws. *)
From Coq Require Import Reals Lra Lia.
From TheoryCheck Require Import Sums Law Martingale SubGaussian Gaussian BoundsLaw Passage.
From TheoryCheck Require Import Constants Ridge SelfNormalised Perturbation.
From TheoryCheck Require Import Definitions Statements.

Lemma conditional_noise {P : parameters} {Seed s} {seed : random Seed} {X Z} :
  predictable X → conditionally_sub_gaussian s seed Z → sub_gaussian_noise X Z s (law_of seed).
Proof.
  intros known [_ noise]. apply predictable_noise; [easy|].
  intros ω t. apply law_of_sub_gaussian, noise. lia.
Qed.

Theorem lemma_8_holds : lemma_8.
Proof.
  intros P Seed seed X ξ n range short known noise.
  apply (chance_of_law (m := copies_law n (law_of seed))); [auto with laws|].
  apply (self_normalised_bound X ξ (predictable_adapted X known) (proj1 noise) range short).
  - apply range.
  - apply range.
  - now apply conditional_noise.
Qed.

Theorem lemma_1_holds : lemma_1.
Proof.
  intros P B Seed seed X η n range θ_short short known noise.
  apply (chance_of_law (m := copies_law n (law_of seed))); [auto with laws|].
  apply (ridge_ellipsoid X η (predictable_adapted X known) (proj1 noise) range short); [easy|].
  now apply conditional_noise.
Qed.

(** By the triangle inequality, either W is long or the sum of Lemma 8 is. *)
Theorem lemma_9_holds : lemma_9.
Proof.
  intros P Seed seed X W Z t σ_R L_0 range σ_R_nonneg short known t_in W_short noise.
  pose proof range as (_ & _ & λ_pos & _ & _ & δ_pos & _).
  apply (chance_of_law (m := copies_law T (law_of seed))); [auto with laws|].
  pose proof (E_term T 0 _ _ (Nat.le_0_l T) (law_of_chance W_short)) as initial.
  pose proof (self_normalised_bound X Z (predictable_adapted X known) (proj1 noise) range short
                σ_R _ T δ σ_R_nonneg δ_pos (conditional_noise known noise)) as later.
  replace (2 * δ) with (1 - (1 - δ) + δ) by ring.
  apply (Pr_union initial later). intros ω far.
  destruct (Rle_dec (‖W (ω O)‖) L_0) as [W_le | W_long]; [right | now left].
  exists (t - 1)%nat. split; [lia|].
  pose proof (θ_tilde_norm_le (X ω) (W (ω O)) (Z ω) (t - 1) λ_pos) as triangle.
  assert (initial_le : ‖W (ω O)‖ / √λ ≤ L_0 / √λ).
  { apply Rmult_le_compat_r; [now apply Rlt_le, Rinv_0_lt_compat, sqrt_lt_R0 | easy]. }
  assert (radius_le : σ_R * √(L (t - 1) + 2 * ln (1 / δ)) ≤ σ_R * √(L T + 2 * ln (1 / δ))).
  { apply Rmult_le_compat_l, sqrt_le_1_alt, Rplus_le_compat_r, L_monotone; [easy | easy | lia]. }
  unfold weighted_sum. lra.
Qed.

Theorem lemma_4_holds : lemma_4.
Proof.
  intros P Seed other normal X t range gaussian known short [_ early].
  pose (seed := pair_law (pair_law (vector_law d gauss) gauss) (law_of other)).
  apply (chance_of_law (m := copies_law T seed)); [unfold seed, vector_law; auto with laws|].
  apply (concentration range seed gauss X (fun u => fst (fst u)) (fun ω i => snd (fst (ω i))));
    auto using gauss_light_tailed, predictable_adapted.
  - now apply Rlt_le, β_positive.
  - intros i ω ω' agree. now rewrite agree.
  - intros f c bound. exact (E_first _ _ (E_first f c bound)).
  - apply predictable_noise; [easy|]. intros ω i.
    apply (sub_gaussian_ext
             (sub_gaussian_part fst E_first (sub_gaussian_part snd E_second gauss_sub_gaussian))).
    intros u. now rewrite replace_same.
Qed.
