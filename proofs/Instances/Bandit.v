(** A bandit that meets Assumption 1: the two basis vectors of the plane as arms, and θ* = e₁. *)
From Coq Require Import Reals Lra Lia.
From TheoryCheck Require Import InnerProduct Definitions.

Definition e₁ : vec 2 := vector (fun i => if Nat.eqb i 1 then 1 else 0).
Definition e₂ : vec 2 := vector (fun i => if Nat.eqb i 2 then 1 else 0).

Lemma basis_products : e₁ · e₁ = 1 ∧ e₁ · e₂ = 0 ∧ e₂ · e₁ = 0 ∧ e₂ · e₂ = 1.
Proof. unfold e₁, e₂; rewrite !dot_vector; cbn [sum_to Nat.eqb]; lra. Qed.

(** Computes the inner products of combinations of e₁ and e₂. *)
Ltac in_coordinates :=
  expand_dots;
  rewrite ?(proj1 basis_products), ?(proj1 (proj2 basis_products)),
    ?(proj1 (proj2 (proj2 basis_products))), ?(proj2 (proj2 (proj2 basis_products))).

Lemma basis_norm x : x = e₁ \/ x = e₂ → ‖x‖ = 1.
Proof. intros [-> | ->]; unfold norm; in_coordinates; apply sqrt_1. Qed.

Definition plane (horizon : nat) (regulariser risk : R) : parameters :=
  {| d := 2; T := horizon; λ := regulariser; σ := 1; S_max := 1; δ := risk |}.

Section TwoArms.
Context {horizon : nat} {regulariser risk : R}.

Definition two_arms : @bandit (plane horizon regulariser risk) :=
  Build_bandit (plane horizon regulariser risk)
    (fun x => x = e₁ \/ x = e₂) (fun θ => if Rle_dec (e₂ · θ) (e₁ · θ) then e₁ else e₂) e₁.

Lemma two_arms_assumption_1 : assumption_1 (B := two_arms).
Proof.
  split; [| split].
  - intros x arm; right; exact (basis_norm x arm).
  - right; apply (basis_norm e₁); now left.
  - intros θ; unfold is_best; cbn [𝒳 argmax two_arms d plane].
    destruct Rle_dec; (split; [tauto | intros y [-> | ->]; lra]).
Qed.

Lemma two_arms_count : at_most_arms (B := two_arms) 2.
Proof.
  exists (fun k => if Nat.eqb k 1 then e₁ else e₂).
  intros x [-> | ->]; [exists 1%nat | exists 2%nat]; split; auto.
Qed.

Lemma two_arms_x_star : x_star (B := two_arms) = e₁.
Proof.
  unfold x_star; cbn [argmax θ_star two_arms].
  destruct Rle_dec as [| worse]; [reflexivity |].
  contradict worse; in_coordinates; lra.
Qed.

Lemma basis_is_best x : x = e₁ \/ x = e₂ → is_best (B := two_arms) x x.
Proof.
  intros arm; split; [exact arm |]; cbn [𝒳 two_arms d plane].
  intros y [-> | ->]; destruct arm as [-> | ->]; in_coordinates; lra.
Qed.
End TwoArms.

(** The setting of the instances: T = 100, λ = σ = S = 1 and δ = 0.05. *)
Definition example : parameters := plane 100 1 0.05.
Definition example_bandit : @bandit example := two_arms.

Lemma example_T : INR (@T example) = 100.
Proof. now rewrite INR_IZR_INZ. Qed.

Lemma example_in_range : @in_range example.
Proof. unfold in_range; rewrite example_T; cbn; lra. Qed.
