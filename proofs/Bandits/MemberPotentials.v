(** A potential is a nonnegative supermartingale of one member, whatever arms are played.
    Two examples: a function of the member's walk along one direction, and the potential that
    reaches 1 before the member strays from the ellipsoid of Lemma 4. *)
From Coq Require Import Reals Lra Lia Psatz.
From TheoryCheck Require Import Sums Law Constants Ridge SelfNormalised Perturbation.
From TheoryCheck Require Import Definitions.

Section Potentials.
Context {P : parameters} (range : in_range) (μ : law R).

(** [w t A ζ y] is the value after t rounds, where A is V_t, the member's initial draw is ζ, and
    y is ∑ z_i X_i over its later draws z_i. All draws have the law μ, before any scaling. *)
Record potential (w : nat → mat d → vec d → vec d → R) (start : R) : Prop := {
  potential_nonneg : ∀ t A ζ y, 0 ≤ w t A ζ y;
  potential_start : E_le (vector_law d μ) (fun ζ => w O (scaled_identity λ) ζ vzero) start;
  potential_step : ∀ X t ζ y x, ‖x‖ ≤ 1 →
    E_le μ (fun z => w (S t) (add_outer (V X t) x) ζ (y + z * x)%vector) (w t (V X t) ζ y) }.

Lemma potential_start_nonneg {w start} : potential w start → 0 ≤ start.
Proof. intros [nonneg initial _]. now apply (E_at_least 0 initial). Qed.

Lemma potential_zero : potential (fun _ _ _ _ => 0) 0.
Proof. split; intros; try apply E_const. lra. Qed.

Lemma potential_weaken {w a b} : potential w a → a ≤ b → potential w b.
Proof.
  intros [nonneg initial step] larger. split; [easy | now apply (E_weaken initial) | easy].
Qed.

Lemma potential_add {w w' a b} :
  potential w a → potential w' b → potential (fun t A ζ y => w t A ζ y + w' t A ζ y) (a + b).
Proof.
  intros [nonneg initial step] [nonneg' initial' step']. split; intros.
  - now apply Rplus_le_le_0_compat.
  - now apply E_add.
  - apply E_add; auto.
Qed.

(** Along u, a member walks with position u · (√λ ζ + y), and variance u · V_t u so far. *)
Lemma walk_potential (f : R → R → R) start (u : vec d) :
  (∀ x a, 0 ≤ f x a) →
  (∀ b, E_le (copies_law d μ)
          (fun z => f (∑ i ∈ [d], b i * z i) (∑ i ∈ [d], b i * b i)) start) →
  (∀ x a b, E_le μ (fun z => f (x + b * z) (a + b * b)) (f x a)) →
  potential (fun _ A ζ y => f (u · (√λ * ζ + y)) (u · A × u)) start.
Proof.
  intros nonneg initial step. split; [easy | |].
  - (* The coordinates of ζ are the first d steps. *)
    apply (E_below (initial (fun i => √λ * coordinate u i))). intros z.
    right. expand_dots. rewrite Rplus_0_r, !dot_coordinates, <- !sum_scale.
    f_equal; apply sum_ext; intros i i_in.
    + rewrite coordinate_vector by easy. ring.
    + rewrite <- (sqrt_sqrt λ) at 1 by apply Rlt_le, range. ring.
  - intros X t ζ y x _. apply (E_below (step _ _ (u · x))). intros z.
    right. f_equal; expand_dots; ring.
Qed.

Definition stray (t : nat) (A : mat d) (ζ y : vec d) :=
  indicator (initial_too_long ζ) + evidence 1 tail_chance A y.

Lemma stray_potential : light_tailed μ → potential stray (δ / T).
Proof.
  intros light. pose proof (proj1 (tail_chance_range range)) as chance_pos. split.
  - intros t A ζ y. apply Rplus_le_le_0_compat; [apply indicator_range | now apply evidence_nonneg].
  - rewrite <- (tail_chance_twice range). apply E_add; [now apply initial_rarely_too_long|].
    apply E_bounded. intros _. now apply evidence_start.
  - intros X t ζ y x _. apply E_add; [apply E_const | apply evidence_step; [easy.. | apply light]].
Qed.

Lemma stray_below_one X scale ζ z t : 0 ≤ scale → (∀ i, ‖X i‖ ≤ 1) → (t <= T)%nat →
  stray t (V X t) ζ (∑ i ∈ [t], z i * X i) < 1 →
  ‖θ_tilde X ((√λ * scale) * ζ) (fun i => scale * z i) t‖_(V X t) ≤ perturbation_radius scale.
Proof.
  unfold stray. intros scale_nonneg short early small.
  pose proof (proj1 (tail_chance_range range)) as chance_pos.
  pose proof (evidence_nonneg 1 tail_chance (V X t) (∑ i ∈ [t], z i * X i) chance_pos) as later.
  apply θ_tilde_within; [easy.. | |].
  - intros too_long. rewrite indicator_true in small by easy. lra.
  - pose proof (indicator_range (initial_too_long ζ)) as initial.
    apply evidence_below_one; auto; lra.
Qed.
End Potentials.
