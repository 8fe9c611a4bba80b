(** What the two algorithms compute. Each estimate is the ridge estimate plus a perturbation.
    From that follow the closed form of Section 3, its rank-one update, and Proposition 1. *)
From Coq Require Import Reals Lra Lia Wf_nat.
From TheoryCheck Require Import Sums Ridge Definitions Statements.

Section Estimates.
Context {P : parameters} {B : bandit} (D : draws).

Lemma ensemble_X_step t : ensemble_X D (S t) = argmax (member D t (selected D (S t))).
Proof. unfold ensemble_X, ensemble_θ; now replace (S t - 1)%nat with t by lia. Qed.

Lemma state_is_sums t : let X := ensemble_X D in
  fst (state D t) = V X t ∧
  ∀ j, snd (state D t) j = (W D j + ∑ i ∈ [t], (Y X (η D) i + Z D j i) * X i)%vector.
Proof.
  induction t as [| t [matrix sums]]; cbn [state V sum_to].
  - split; [reflexivity |].
    intros j; cbn [snd]; vector_ring.
  - pose proof (ensemble_X_step t) as pulled; unfold member in pulled.
    destruct (state D t) as [A s]; cbn [fst snd] in *.
    rewrite <- pulled, matrix; split; [reflexivity |].
    intros j; rewrite sums; unfold Y; vector_ring.
Qed.

Lemma member_is_fit t j : let X := ensemble_X D in
  member D t j = (V X t)⁻¹ × (W D j + ∑ i ∈ [t], (Y X (η D) i + Z D j i) * X i).
Proof.
  destruct (state_is_sums t) as [matrix sums].
  cbv zeta; rewrite <- matrix, <- sums.
  unfold member; now destruct (state D t).
Qed.

Theorem member_splits t j :
  member D t j = (θ_hat (ensemble_X D) (η D) t + θ_tilde (ensemble_X D) (W D j) (Z D j) t)%vector.
Proof. rewrite member_is_fit; apply perturbed_fit_splits. Qed.

Lemma linphe_arms_played t i : i ∈ [t] → linphe_arms D t i = linphe_X D i.
Proof.
  induction t as [| t IH]; intros round; [lia |]; cbn [linphe_arms].
  destruct (Nat.eq_dec i (S t)) as [-> | earlier].
  - rewrite replace_same; unfold linphe_X, linphe_θ.
    now replace (S t - 1)%nat with t by lia.
  - rewrite replace_other by exact earlier; apply IH; lia.
Qed.

Theorem linphe_splits t : linphe_θ D t
  = (θ_hat (linphe_X D) (η D) (t - 1) + θ_tilde (linphe_X D) (W D t) (Z D t) (t - 1))%vector.
Proof.
  unfold linphe_θ, perturbed_fit; rewrite perturbed_fit_splits.
  f_equal; [apply θ_hat_ext | apply θ_tilde_ext]; auto using linphe_arms_played.
Qed.
End Estimates.

Section LeastSquares.
Context {P : parameters} (X : nat → vec d) (w : vec d) (y : nat → R) (λ_pos : 0 < λ).
Let loss t θ := λ * (‖θ - (1 / λ) * w‖)² + ∑ i ∈ [t], (X i · θ - y i)².
Let sums t := (w + ∑ i ∈ [t], y i * X i)%vector.

Lemma loss_is_quadratic t θ : loss t θ = θ · V X t × θ - 2 * θ · sums t + loss t vzero.
Proof.
  unfold loss, sums; rewrite !norm_squared.
  induction t as [| t IH]; cbn [V sum_to]; expand_dots.
  - rewrite (dot_comm w θ); change R0 with 0; field; lra.
  - expand_dots in IH; rewrite (dot_comm (X (S t)) θ); unfold Rsqr in *; lra.
Qed.

(** Complete the square: the loss exceeds its least value by ‖θ − fit‖² in V_t. *)
Lemma fit_minimises_loss t θ : let fit := (V X t)⁻¹ × sums t in θ ≠ fit → loss t fit < loss t θ.
Proof.
  intros fit different.
  pose proof (V_definite λ_pos X t) as definite.
  assert (excess : 0 < (θ - fit) · V X t × (θ - fit)).
  { apply definite; contradict different; now apply vsub_zero. }
  rewrite (loss_is_quadratic t θ), (loss_is_quadratic t fit).
  replace (sums t) with (V X t × fit) by now apply times_inverse.
  expand_dots in excess; rewrite (form_comm _ definite fit θ) in excess.
  lra.
Qed.
End LeastSquares.

Theorem closed_form_holds : closed_form.
Proof.
  intros P B D t j θ X loss λ_pos different.
  split; [| apply member_splits].
  rewrite member_is_fit in *.
  now apply (fit_minimises_loss X (W D j) (fun i => Y X (η D) i + Z D j i)).
Qed.

Theorem rank_one_update_holds : rank_one_update.
Proof.
  intros P X t y; cbv zeta; intros λ_pos.
  rewrite Nat.add_1_r.
  now apply sherman_morrison, V_definite.
Qed.

(** If both have pulled the same arms so far, their estimates are the same formula. *)
Theorem proposition_1_holds : proposition_1.
Proof.
  intros P B D t round_robin.
  induction t as [t IH] using lt_wf_ind; intros round.
  enough (same : ensemble_θ D t = linphe_θ D t) by (unfold ensemble_X; now rewrite same).
  assert (same_arms : ∀ i, i ∈ [t - 1] → ensemble_X D i = linphe_X D i) by (intros; apply IH; lia).
  unfold ensemble_θ; rewrite member_splits, linphe_splits, round_robin by exact round.
  f_equal; [now apply θ_hat_ext | now apply θ_tilde_ext].
Qed.
