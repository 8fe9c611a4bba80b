(** Theorem 2's conditions for any meaning of "likely", and how an agent that perturbs the ridge
    estimate comes to meet them: Lemmas 2 and 3. *)
From Coq Require Import Reals Lra Lia FunctionalExtensionality.
From TheoryCheck Require Import Sums Law Martingale Ridge Constants Definitions Statements.

Lemma replace_agree {A} {ω ω' : nat → A} {t} u :
  (∀ i, (i < t)%nat → ω i = ω' i) → ∀ i, (i <= t)%nat → ω[t ↦ u] i = ω'[t ↦ u] i.
Proof.
  intros agree i early; unfold replace_at.
  destruct Nat.eq_dec; [reflexivity | apply agree; lia].
Qed.

Definition likely_under {Seed} (seed : law Seed) p (E : Seed → Prop) :=
  Pr_le seed (fun u => ¬ E u) (1 - p).

Lemma likely_under_mono {Seed} (seed : law Seed) p (E F : Seed → Prop) :
  likely_under seed p E → (∀ u, E u → F u) → likely_under seed p F.
Proof. intros likely larger; apply (Pr_mono likely); auto. Qed.

Section Setting.
Context {P : parameters} {B : bandit} {Seed : Type}.

(** [conditions] is the case where likely means Pr[ u ← seed; … ] ≥ p. *)
Definition conditions_with (likely : (Seed → Prop) → Prop) θ X (E1 E2 : _ → nat → Prop) γ :=
  adapted θ ∧ adapted X ∧ adapted E1 ∧ predictable E2 ∧
  ∀ ω t, t ∈ [T] →
    is_best (X ω t) (θ ω t) ∧
    (E1 ω t → ‖θ ω t - θ_star‖_(V (X ω) (t - 1)) ≤ γ) ∧
    (E2 ω t → likely (fun u => x_star · θ_star ≤ X ω[t ↦ u] t · θ ω[t ↦ u] t ∧ E1 ω[t ↦ u] t)).

Definition law_conditions (seed : law Seed) θ X E1 E2 γ p :=
  conditions_with (likely_under seed p) θ X E1 E2 γ.

Lemma conditions_with_mono (likely likely' : _ → Prop) θ X E1 E2 γ : (∀ E, likely E → likely' E) →
  conditions_with likely θ X E1 E2 γ → conditions_with likely' θ X E1 E2 γ.
Proof.
  intros weaker (θ_known & X_known & E1_known & E2_known & rounds).
  do 4 (split; [assumption |]); intros ω t round.
  destruct (rounds ω t round) as (best & near & optimistic); auto.
Qed.

Lemma V_predictable {X : (nat → Seed) → nat → vec d} :
  adapted X → predictable (fun ω t => V (X ω) (t - 1)).
Proof.
  intros known t ω ω' agree.
  apply V_ext; intros i round.
  apply known; intros; apply agree; lia.
Qed.

Lemma θ_hat_predictable {X : (nat → Seed) → nat → vec d} {η} :
  adapted X → adapted η → predictable (fun ω t => θ_hat (X ω) (η ω) (t - 1)).
Proof.
  intros X_known η_known t ω ω' agree.
  apply θ_hat_ext; intros i round; [apply X_known | apply η_known]; intros; apply agree; lia.
Qed.

(** By Cauchy–Schwarz the estimate undervalues x* by at most c widths. The shift makes that up. *)
Lemma sufficient_optimism A estimate shift x c :
  positive_definite A → assumption_1 → is_best x (estimate + shift)%vector →
  x_star · shift ≥ c * ‖x_star‖_(A⁻¹) → ‖estimate - θ_star‖_A ≤ c →
  x_star · θ_star ≤ x · (estimate + shift).
Proof.
  intros definite (_ & _ & greedy) [_ best] large near.
  apply Rle_trans with (x_star · (estimate + shift)); [| apply best, greedy].
  destruct (dot_within A definite x_star _ _ near) as [undervalued _].
  expand_dots in undervalued; expand_dots; lra.
Qed.

Section PerturbedRidge.
Variables (likely : (Seed → Prop) → Prop) (X shift : (nat → Seed) → nat → vec d).
Variables (η : (nat → Seed) → nat → R) (radius : R).
Let A ω t := V (X ω) (t - 1).
Let θ ω t := (θ_hat (X ω) (η ω) (t - 1) + shift ω t)%vector.
Let E_hat ω t := ‖θ_hat (X ω) (η ω) (t - 1) - θ_star‖_(A ω t) ≤ β (t - 1).
Let E1 ω t := ‖shift ω t‖_(A ω t) ≤ radius.
Let E2 ω t :=
  likely (fun u => x_star · shift ω[t ↦ u] t ≥ β (t - 1) * ‖x_star‖_((A ω t)⁻¹) ∧ E1 ω[t ↦ u] t).

Hypothesis likely_mono : ∀ E F : Seed → Prop, likely E → (∀ u, E u → F u) → likely F.
Hypotheses (range : in_range) (arms : assumption_1).
Hypotheses (X_known : adapted X) (η_known : adapted η) (shift_known : adapted shift).
Hypothesis greedy : ∀ ω t, t ∈ [T] → is_best (X ω t) (θ ω t).

Let A_known : predictable A := V_predictable X_known.

Let θ_known : adapted θ.
Proof.
  intros t ω ω' agree; unfold θ; f_equal; [| now apply shift_known].
  now apply (predictable_adapted _ (θ_hat_predictable X_known η_known)).
Qed.

Let E_hat_known : predictable E_hat.
Proof.
  intros t ω ω' agree; unfold E_hat.
  now rewrite (A_known t ω ω'), (θ_hat_predictable X_known η_known t ω ω').
Qed.

Let E1_known : adapted E1.
Proof.
  intros t ω ω' agree; unfold E1.
  now rewrite (predictable_adapted _ A_known t ω ω'), (shift_known t ω ω').
Qed.

Let E2_known : predictable E2.
Proof.
  intros t ω ω' agree; unfold E2; f_equal; extensionality u.
  rewrite (A_known t ω ω' agree), (shift_known _ _ _ (replace_agree u agree)).
  now rewrite (E1_known _ _ _ (replace_agree u agree)).
Qed.

(** Concentration is the triangle inequality, and optimism is Lemma 2. *)
Theorem perturbed_ridge_conditions : conditions_with likely θ X
  (fun ω t => E1 ω t ∧ E_hat ω t) (fun ω t => E2 ω t ∧ E_hat ω t) (radius + β T).
Proof.
  split; [exact θ_known |]; split; [exact X_known |]; split; [| split].
  - intros t ω ω' agree.
    now rewrite (E1_known t ω ω'), (predictable_adapted _ E_hat_known t ω ω').
  - intros t ω ω' agree.
    now rewrite (E2_known t ω ω'), (E_hat_known t ω ω').
  - intros ω t round.
    pose proof (V_definite (λ_positive range)) as definite.
    split; [now apply greedy | split].
    + intros [small near].
      replace (θ ω t - θ_star)%vector
        with (shift ω t + (θ_hat (X ω) (η ω) (t - 1) - θ_star))%vector by (unfold θ; vector_ring).
      eapply Rle_trans; [apply norm_in_triangle, definite |].
      apply Rplus_le_compat; [exact small |].
      apply (Rle_trans _ _ _ near), (β_monotone range); lia.
    + intros [often near].
      apply (likely_mono _ _ often); intros u [large small].
      rewrite <- (predictable_replace E_hat_known ω t u t) in near by lia.
      rewrite <- (predictable_replace A_known ω t u t) in large by lia.
      split; [| now split].
      exact (sufficient_optimism _ _ _ _ _ (definite _ _) arms (greedy _ t round) large near).
Qed.
End PerturbedRidge.
End Setting.

Theorem lemma_2_holds : lemma_2.
Proof.
  intros P B X η W Z t c A λ_pos arms large near.
  apply Rle_ge, (sufficient_optimism A _ _ _ c); [now apply V_definite | | apply arms | |]; easy.
Qed.

Lemma chance_at_least_mono {A} {X : random A} {E F : A → Prop} {p} :
  chance_at_least X E p → (∀ x, E x → F x) → chance_at_least X F p.
Proof.
  intros (part & measurable & inside & large) larger.
  exists part; repeat split; [exact measurable | | exact large].
  intros w in_part; exact (larger _ (inside w in_part)).
Qed.

Theorem lemma_3_holds : lemma_3.
Proof.
  intros P B Seed seed X η shift radius p.
  apply (perturbed_ridge_conditions (fun E => Pr[ u ← seed; E u ] ≥ p)).
  intros E F; apply chance_at_least_mono.
Qed.
