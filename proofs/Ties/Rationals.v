(** The same operations on rationals, which Coq can compute. Each agrees with the real one. *)
From Coq Require Import QArith Qreals List Lra.
From TheoryCheck Require Import Ties.Plane Definitions.

Definition point := (Q * Q)%type.
Definition entries := (Q * Q * Q)%type.
Definition as_vector (x : point) := plane (Q2R (fst x)) (Q2R (snd x)).
Definition as_matrix (A : entries) := let '(a, b, c) := A in symmetric (Q2R a) (Q2R b) (Q2R c).

Section Operations.
Local Open Scope Q_scope.
Definition qadd (x y : point) : point := (Qred (fst x + fst y), Qred (snd x + snd y)).
Definition qscale k (x : point) : point := (k * fst x, k * snd x).
Definition qdot (x y : point) := Qred (fst x * fst y + snd x * snd y).
Definition qouter (A : entries) (x : point) : entries :=
  let '(a, b, c) := A in
  (Qred (a + fst x * fst x), Qred (b + fst x * snd x), Qred (c + snd x * snd x)).
Definition qtimes (A : entries) (x : point) : point :=
  let '(a, b, c) := A in (qdot (a, b) x, qdot (b, c) x).
Definition qinverse (A : entries) : entries :=
  let '(a, b, c) := A in
  let det := a * c - b * b in if Qeq_dec det 0 then A else (c / det, - b / det, a / det).
End Operations.

(** The first of the best arms, for a real θ and for a rational one. *)
Fixpoint first_best (arm : point) (others : list point) (θ : vec 2) : vec 2 :=
  match others with
  | nil => as_vector arm
  | next :: rest =>
      first_best (if Rlt_dec (as_vector arm · θ) (as_vector next · θ) then next else arm) rest θ
  end.
Fixpoint qbest (arm : point) (others : list point) (θ : point) : point :=
  match others with
  | nil => arm
  | next :: rest => qbest (if Qlt_le_dec (qdot arm θ) (qdot next θ) then next else arm) rest θ
  end.

Lemma Q2R_reduced q : Q2R (Qred q) = Q2R q.
Proof. apply Qeq_eqR, Qred_correct. Qed.

Ltac in_reals :=
  cbv beta iota delta [as_vector as_matrix qadd qscale qdot qouter qtimes];
  cbn [fst snd];
  rewrite ?Q2R_reduced, ?Q2R_plus, ?Q2R_mult.

Lemma add_rational x y : vadd (as_vector x) (as_vector y) = as_vector (qadd x y).
Proof. in_reals. apply plane_add. Qed.

Lemma scale_rational k x : vscale (Q2R k) (as_vector x) = as_vector (qscale k x).
Proof. in_reals. apply plane_scale. Qed.

Lemma dot_rational x y : as_vector x · as_vector y = Q2R (qdot x y).
Proof. in_reals. apply plane_dot. Qed.

Lemma identity_rational k : scaled_identity (Q2R k) = as_matrix (k, 0%Q, k).
Proof. in_reals. rewrite RMicromega.Q2R_0. apply plane_identity. Qed.

Lemma outer_rational A x : add_outer (as_matrix A) (as_vector x) = as_matrix (qouter A x).
Proof. destruct A as [[a b] c]. in_reals. apply plane_outer. Qed.

Lemma times_rational A x : as_matrix A × as_vector x = as_vector (qtimes A x).
Proof. destruct A as [[a b] c]. in_reals. apply plane_times. Qed.

Lemma inverse_rational A : (as_matrix A)⁻¹ = as_matrix (qinverse A).
Proof.
  destruct A as [[a b] c].
  assert (det : Q2R (a * c - b * b) = Q2R a * Q2R c - Q2R b * Q2R b)
    by now rewrite Q2R_minus, !Q2R_mult.
  unfold qinverse.
  destruct Qeq_dec as [singular | regular]; unfold as_matrix.
  - apply plane_singular.
    now rewrite <- det, (Qeq_eqR _ _ singular), RMicromega.Q2R_0.
  - rewrite !Q2R_div, Q2R_opp, det by assumption.
    apply plane_inverse.
    rewrite <- det, <- RMicromega.Q2R_0.
    now intros zero%eqR_Qeq.
Qed.

Lemma best_rational others arm θ :
  first_best arm others (as_vector θ) = as_vector (qbest arm others θ).
Proof.
  revert arm.
  induction others as [| next rest on_rest]; intros arm; [reflexivity |].
  cbn [first_best qbest].
  rewrite on_rest, !dot_rational.
  destruct Rlt_dec, Qlt_le_dec as [better%Qlt_Rlt | worse%Qle_Rle]; solve [reflexivity | lra].
Qed.

Ltac in_rationals := repeat first
  [ rewrite inverse_rational | rewrite times_rational | rewrite best_rational
  | rewrite dot_rational | rewrite <- Q2R_plus | rewrite <- Q2R_minus
  | rewrite scale_rational | rewrite add_rational | rewrite outer_rational ].
