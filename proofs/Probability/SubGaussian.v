(** Noise that is sub-Gaussian given a quantity drawn before it, such as the arm of its round. *)
From Coq Require Import Reals Lra.
From TheoryCheck Require Import Sums Law.
From TheoryCheck Require Definitions.
Import Definitions.Symbols.

Lemma sub_gaussian_ext {A} {σ} {m : law A} {ξ ξ'} :
  sub_gaussian_law σ m ξ → (∀ a, ξ' a = ξ a) → sub_gaussian_law σ m ξ'.
Proof.
  intros [moments degenerate] same. split.
  - intros s. apply (E_below (moments s)). intros a. rewrite same. lra.
  - intros zero. apply (Pr_mono (degenerate zero)). intros a. now rewrite same.
Qed.

(** [part] has the law μ under m, as far as bounds on means go. *)
Definition has_law {A B} (m : law A) (part : A → B) (μ : law B) :=
  ∀ f c, E_le μ f c → E_le m (fun a => f (part a)) c.

Lemma sub_gaussian_part {A B σ} {m : law A} {μ : law B} part {ξ} :
  has_law m part μ → sub_gaussian_law σ μ ξ → sub_gaussian_law σ m (fun a => ξ (part a)).
Proof.
  intros marginal [moments degenerate]. split.
  - intros s. exact (marginal _ _ (moments s)).
  - intros zero. exact (marginal _ _ (degenerate zero)).
Qed.

Lemma sub_gaussian_standardised {A σ} {m : law A} {ξ} :
  σ ≠ 0 → sub_gaussian_law σ m ξ → sub_gaussian_law 1 m (fun a => ξ a / σ).
Proof.
  intros nonzero [moments _]. split; [|lra].
  intros s. apply (E_mono (moments (s / σ))); intros; right; f_equal; unfold Rsqr; now field.
Qed.

(** To bound the mean of f(x, ξ), one may fix x and give ξ any σ-sub-Gaussian law. *)
Definition sub_gaussian_given {A B} σ (m : law A) (x : A → B) (ξ : A → R) :=
  ∀ f c, (∀ b μ, sub_gaussian_law σ μ (fun z => z) → E_le μ (f b) c) →
  E_le m (fun a => f (x a) (ξ a)) c.

Lemma sub_gaussian_given_constant {A B σ} {m : law A} {x : A → B} {ξ} b :
  (∀ a, x a = b) → sub_gaussian_law σ m ξ → sub_gaussian_given σ m x ξ.
Proof.
  intros constant noise f c bound.
  apply (E_below (m := m) (bound b (image_law ξ m) noise)).
  intros a. rewrite constant. lra.
Qed.

Lemma sub_gaussian_given_first {A A' B σ} {first : law A} {second : law A'} (x : _ → B) ξ :
  (∀ a, sub_gaussian_given σ second (fun b => x (a, b)) (fun b => ξ (a, b))) →
  sub_gaussian_given σ (pair_law first second) x ξ.
Proof. intros given f c bound. apply E_given_first. intros a. now apply given. Qed.
