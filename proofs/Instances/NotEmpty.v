(** A statement whose hypotheses contradict each other would be true and worthless.
    [not_empty S] is computed from S itself: it says that S becomes false when its conclusion is
    replaced by False. So a proof of it must meet every hypothesis of S at once. *)

Ltac with_false_conclusion statement :=
  lazymatch statement with
  | forall x : ?A, @?rest x =>
      let given := fresh "given" in
      constr:(forall given : A, ltac:(
        let body := eval cbv beta in (rest given) in
        let result := with_false_conclusion body in exact result))
  | _ => constr:(False)
  end.

Notation not_empty name := ltac:(
  let statement := eval cbv delta [name] zeta in name in
  let emptied := with_false_conclusion statement in exact (~ emptied)) (only parsing).
