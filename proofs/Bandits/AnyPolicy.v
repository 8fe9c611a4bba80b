(** A tenth of the members exceed 1/40 under any policy, and Corollary 5.6 of Janz, Akhavan and
    Szepesvári follows. *)
From Coq Require Import Reals Lra Lia Psatz FunctionalExtensionality.
From Coquelicot Require Import Rcomplements.
From TheoryCheck Require Import Sums Calculus Martingale Gaussian Passage Moments.
From TheoryCheck Require Import Perturbation MemberPotentials Members Ensemble AllDirections.
From TheoryCheck Require Import Definitions Statements.

Section AnyPolicy.
Context {P : parameters} {Seed : Type} (range : in_range) (m : nat) (other : random Seed).
Local Notation seed := (Seed * ((nat → R) * (nat → vec d)))%type.
Variable policy : list seed * Seed → vec d.
Hypothesis short : ∀ past, ‖policy past‖ ≤ 1.

Let seed_law μ :=
  pair_law (law_of other) (pair_law (copies_law m μ) (copies_law m (vector_law d μ))).
Let X (ω : nat → seed) t := policy (before t ω, fst (ω t)).

Lemma policy_independent μ :
  independent_members (seed_law μ) μ m X (fun u => snd (snd u)) (fun u => fst (snd u)).
Proof.
  split.
  - intros t ω ω' agree. unfold X.
    rewrite (agree t) by easy. do 2 f_equal. now apply (predictable_adapted _ before_predictable).
  - intros ω t. apply short.
  - intros f c bound. do 2 (apply E_given_first; intros ?). exact bound.
  - intros ω t f c bound. apply E_given_first. intros fresh.
    apply (E_below (E_first _ _ (bound _ (short (before (S t) ω, fresh))))). intros draws.
    unfold X. rewrite (predictable_replace before_predictable), replace_same by easy.
    apply Rle_refl.
Qed.

Lemma members_any_law_pos : 0 < members_any_law.
Proof.
  pose proof range as (d_pos & T_pos & λ_pos & _ & _ & δ_pos & δ_le).
  assert (root_pos : 0 < √(1 + T / λ)).
  { apply sqrt_lt_R0. generalize (Rdiv_lt_0_compat T λ). lra. }
  assert (log_pos : ln 1 < ln (1000 * d * √(1 + T / λ) + 1)) by (apply ln_increasing; nra).
  rewrite ln_1 in log_pos. generalize (ln_inverse_nonneg δ δ_pos δ_le). unfold members_any_law. nra.
Qed.

Theorem tenth_exceed_for_law ξ μ (E : _ → Prop) :
  bounds_law ξ μ → normal_moments μ → m ≥ members_any_law →
  (∀ run, E run → ∃ t u, (t <= T)%nat ∧ share_exceeding m (1 / 40) run t u < 1 / 10) →
  Pr[ run ← walks m ξ other policy; E run ] ≤ δ.
Proof.
  intros ξ_law moments many part. eapply chance_of_law.
  - apply bounds_image, bounds_copies with (m := seed_law μ).
    repeat apply bounds_pair; auto with laws.
    now apply bounds_copies, bounds_image, bounds_copies.
  - assert (nothing : potential μ (fun _ _ _ _ => 0) (1 / 4000)).
    { apply (potential_weaken μ (potential_zero μ)). lra. }
    apply (E_below (tenth_in_all_directions range μ moments (policy_independent μ) _ nothing many)).
    intros ω. apply indicator_mono. intros (t & u & early & few)%part. exists t, u. split; [easy|].
    cbv beta iota zeta delta [share_exceeding] in few.
    apply -> Rlt_div_l in few; [| generalize members_any_law_pos; lra].
    rewrite (Rmult_comm m). eapply Rle_lt_trans, few. apply sum_le. intros j _.
    apply indicator_mono. intros [high _].
    replace (fun i => let '(fresh, _) := ω i in policy (before i ω, fresh)) with (X ω)
      by (extensionality i; unfold X; now destruct (ω i)).
    unfold exceeds in high. destruct (ω O) as (fresh & later & initial).
    erewrite sum_ext; [exact high|]. intros i _. unfold X. now destruct (ω i) as (? & ? & ?).
Qed.
End AnyPolicy.

Theorem tenth_exceed_holds : tenth_exceed.
Proof.
  intros P m ξ Seed other policy range moments%law_of_normal_moments short many.
  now apply (tenth_exceed_for_law range m other policy short ξ _ _ (bounds_law_of ξ)).
Qed.

(** In their range, 700 d log(T/δ) members are enough: the grid's side is at most 4⁵T². *)
Lemma members_any_law_le {P : parameters} : in_range → 1 ≤ λ → 2 ≤ T → d ≤ T → δ ≤ 1 / 2 →
  members_any_law ≤ 700 * d * ln (T / δ).
Proof.
  intros (d_pos & _ & _ & _ & _ & δ_pos & δ_le) λ_large long d_le δ_small.
  assert (root : √(1 + T / λ) ≤ T).
  { rewrite <- (sqrt_square T) at 2 by lra. apply sqrt_le_1_alt.
    assert (ratio : T / λ ≤ T) by (apply Rle_div_l; nra). nra. }
  assert (side : ln (1000 * d * √(1 + T / λ) + 1) ≤ ln (4 ^ 5 * T ^ 2)).
  { pose proof (sqrt_pos (1 + T / λ)) as root_nonneg. apply ln_le; nra. }
  rewrite ln_mult, !ln_pow in side by (try apply pow_lt; lra). cbn [INR] in side.
  assert (four : ln 4 ≤ ln (T / δ)) by (apply ln_le; [| apply -> Rle_div_r]; lra).
  assert (parts : ln (T / δ) = ln T + ln (1 / δ)).
  { rewrite <- ln_mult; [f_equal | | apply Rdiv_lt_0_compat]; lra. }
  pose proof (ln_inverse_nonneg δ δ_pos δ_le) as nonneg.
  assert (total : ln (1000 * d * √(1 + T / λ) + 1) ≤ 7 * ln (T / δ) - 2 * ln (1 / δ)) by lra.
  unfold members_any_law. clear - total nonneg d_pos. nra.
Qed.

Theorem janz_corollary_5_6_holds : janz_corollary_5_6.
Proof.
  intros P m normal Seed other policy range λ_large long δ_small gaussian%bounds_normal short many.
  apply (tenth_exceed_for_law range m other policy short normal gauss _ gaussian gauss_moments).
  - generalize (Rmax_l 2 d) (Rmax_r 2 d). intros two dimension.
    apply Rle_ge, Rle_trans with (700 * d * ln (T / δ)); [apply members_any_law_le; easy || lra|].
    generalize (Rmax_l 1 (ln (T / δ))) (Rmax_r 1 (ln (T / δ))) (pos_INR d). clear - many. nra.
  - intros run (t & u & t_in & _ & few). exists (t - 1)%nat, u. split; [lia | easy].
Qed.
