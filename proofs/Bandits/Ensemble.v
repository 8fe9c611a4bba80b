(** A run of Algorithm 1 as a process driven by seeds, for any perturbation law, scale and arm set.
    Its members are independent given the arms, and its noise is sub-Gaussian given the arms. *)
From Coq Require Import Reals Lra Lia List.
From TheoryCheck Require Import Sums Law Martingale SubGaussian.
From TheoryCheck Require Import Ridge Algorithms SelfNormalised Perturbation Members.
From TheoryCheck Require Import Definitions.

Section Ensemble.
Context {P : parameters} {B : bandit}.

(** Member j's perturbation of the ridge estimate after t rounds. *)
Definition member_shift (D : draws) t j := θ_tilde (ensemble_X D) (W D j) (Z D j) t.

Lemma ensemble_plays_arms D t : assumption_1 → 𝒳 (ensemble_X D t).
Proof. intros (_ & _ & greedy). apply greedy. Qed.

(** A seed holds the member to play, nature's number, and each member's two kinds of draw. *)
Definition ensemble_seed : Type := nat * (R * ((nat → R) * (nat → vec d))).
Definition later_draws (u : ensemble_seed) := fst (snd (snd u)).
Definition initial_draws (u : ensemble_seed) := snd (snd (snd u)).

Definition ensemble_seed_law m (μ nature : law R) : law ensemble_seed :=
  pair_law (uniform_law m)
    (pair_law nature (pair_law (copies_law m μ) (copies_law m (vector_law d μ)))).

Variables (scale : R) (noise : list ensemble_seed * nat → R → R).

Definition run (ω : nat → ensemble_seed) : draws := {|
  W j := ((√λ * scale) * initial_draws (ω O) j)%vector;
  Z j t := scale * later_draws (ω t) j;
  selected t := fst (ω t);
  η t := noise (before t ω, fst (ω t)) (fst (snd (ω t))) |}.
Definition run_arms ω := ensemble_X (run ω).
Definition run_noise ω := η (run ω).

(** * What is known when *)

Lemma before_predictable {Seed} : predictable (fun (ω : nat → Seed) t => before t ω).
Proof. intros t ω ω' agree. apply map_ext_in. intros i i_in%in_seq. apply agree. lia. Qed.

Lemma run_noise_adapted : adapted run_noise.
Proof.
  intros t ω ω' agree. unfold run_noise. cbn [run η].
  now rewrite (predictable_adapted _ before_predictable t ω ω'), (agree t).
Qed.

Lemma state_adapted : adapted (fun ω => state (run ω)).
Proof.
  intros t ω ω'. induction t as [|t IH]; intros agree; cbn [state].
  - cbn [run W]. now rewrite (agree O).
  - rewrite IH by auto. fold (run_noise ω) (run_noise ω').
    rewrite (run_noise_adapted (S t) ω ω' agree). cbn [run Z selected]. now rewrite (agree (S t)).
Qed.

Lemma run_arms_adapted : adapted run_arms.
Proof.
  intros t ω ω' agree. unfold run_arms, ensemble_X, ensemble_θ, member.
  rewrite (adapted_upto state_adapted agree (t - 1)) by lia.
  cbn [run selected]. now rewrite (agree t).
Qed.

Lemma member_shift_adapted j : adapted (fun ω t => member_shift (run ω) t j).
Proof.
  intros t ω ω' agree. unfold member_shift. cbn [run W Z]. rewrite (agree O) by lia.
  apply θ_tilde_ext; intros i i_in.
  - now apply (adapted_upto run_arms_adapted agree).
  - now rewrite agree.
Qed.

(** Of its own seed, the arm sees only the member to play. *)
Lemma run_arms_next ω t u : run_arms ω[S t ↦ u] (S t) = argmax (member (run ω) t (fst u)).
Proof.
  unfold run_arms. rewrite ensemble_X_step. unfold member.
  rewrite (adapted_replace state_adapted) by lia.
  cbn [run selected]. now rewrite replace_same.
Qed.

(** * What is independent *)
Variables (m : nat) (μ nature : law R).

Lemma run_arms_short ω t : assumption_1 → ‖run_arms ω t‖ ≤ 1.
Proof. intros arms. now apply arms, ensemble_plays_arms. Qed.

Theorem run_independent : assumption_1 →
  independent_members (ensemble_seed_law m μ nature) μ m run_arms initial_draws later_draws.
Proof.
  intros arms. split.
  - exact run_arms_adapted.
  - intros ω t. now apply run_arms_short.
  - intros f c bound. do 3 (apply E_given_first; intros ?). exact bound.
  - intros ω t f c bound. apply E_given_first. intros j. apply E_given_first. intros number.
    pose (x := argmax (member (run ω) t j)).
    assert (short : ‖x‖ ≤ 1) by apply arms, arms.
    apply (E_below (E_first _ _ (bound x short))). intros draws.
    rewrite run_arms_next. apply Rle_refl.
Qed.

Theorem run_noise_sub_gaussian : (∀ past, sub_gaussian_law σ nature (noise past)) →
  sub_gaussian_noise run_arms run_noise σ (ensemble_seed_law m μ nature).
Proof.
  intros light ω t. apply sub_gaussian_given_first. intros j.
  apply (sub_gaussian_given_constant (argmax (member (run ω) t j))).
  - intros rest. apply run_arms_next.
  - apply (sub_gaussian_ext (sub_gaussian_part fst E_first (light (before (S t) ω, j)))).
    intros rest. unfold run_noise. cbn [run η].
    now rewrite (predictable_replace before_predictable), replace_same.
Qed.
End Ensemble.
