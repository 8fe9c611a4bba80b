(** The operations of Definitions.v on vectors and symmetric matrices in the plane, entry by entry. *)
From Coq Require Import Reals.
From mathcomp Require Import all_ssreflect all_algebra Rstruct.
From TheoryCheck Require Definitions.
Import GRing.Theory Definitions.Vectors.

Definition plane (x y : R) : vec 2 := (\row_(i < 2) if val i is O then x else y)%R.
Definition symmetric (a b c : R) : mat 2 :=
  (\matrix_(i < 2, j < 2) match val i, val j with O, O => a | S _, S _ => c | _, _ => b end)%R.

Delimit Scope R_scope with real.
Local Open Scope R_scope.

Ltac to_reals :=
  rewrite ?mxE ?big_ord_recl ?big_ord0 ?mxE /= ?mulr1n ?mulr0n;
  match goal with |- ?left = ?right => change (@eq R left right) end;
  rewrite /GRing.add /GRing.mul /GRing.opp /GRing.zero /GRing.one /=.
Ltac each_coordinate := apply/rowP; case=> [[|[|//]] ?]; to_reals.
Ltac each_entry := apply/matrixP; case=> [[|[|//]] ?]; case=> [[|[|//]] ?]; to_reals.

Lemma plane_add x y u v : vadd (plane x y) (plane u v) = plane (x + u) (y + v).
Proof. by each_coordinate. Qed.

Lemma plane_scale k x y : vscale k (plane x y) = plane (k * x) (k * y).
Proof. by each_coordinate. Qed.

Lemma plane_dot x y u v : dot (plane x y) (plane u v) = x * u + y * v.
Proof. by rewrite /dot; to_reals; rewrite Rplus_0_r. Qed.

Lemma plane_identity k : scaled_identity k = symmetric k 0 k.
Proof. by each_entry. Qed.

Lemma plane_outer a b c x y :
  add_outer (symmetric a b c) (plane x y) = symmetric (a + x * x) (b + x * y) (c + y * y).
Proof. by each_entry; ring. Qed.

Lemma plane_times a b c x y :
  times (symmetric a b c) (plane x y) = plane (a * x + b * y) (b * x + c * y).
Proof. by each_coordinate; ring. Qed.

Lemma plane_inverse a b c : let det := a * c - b * b in
  det <> 0 -> inverse (symmetric a b c) = symmetric (c / det) (- b / det) (a / det).
Proof.
  move=> det regular.
  have product : mulmx (symmetric a b c) (symmetric (c / det) (- b / det) (a / det))
                 = scalar_mx (GRing.one _) by each_entry; rewrite /det; field.
  have [invertible _] := mulmx1_unit product.
  by rewrite /inverse -[LHS]mulmx1 -product mulKmx.
Qed.

(** The library leaves a singular matrix as it is. *)
Lemma plane_singular a b c : a * c - b * b = 0 -> inverse (symmetric a b c) = symmetric a b c.
Proof.
  move=> singular.
  have no_volume : determinant (symmetric a b c) = 0.
    rewrite (expand_det_row _ ord0) !big_ord_recl big_ord0 /cofactor !det_mx11 !mxE /=.
    by rewrite expr0 expr1 -[RHS]singular; to_reals; ring.
  by rewrite /inverse /invmx unitmxE no_volume unitr0.
Qed.
