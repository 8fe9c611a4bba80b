(** For each NAME in Statements.v, these files prove [NAME_holds] and [NAME_not_empty]. *)
From TheoryCheck Require Export Instances.NotEmpty.
