(** For each NAME in Statements.v, these files prove [NAME_holds] and [NAME_not_empty]. *)
From TheoryCheck Require Export Instances.NotEmpty.
From TheoryCheck Require Export Probability.NormalTails.
From TheoryCheck Require Export Probability.SubGaussianNorm.
From TheoryCheck Require Export Probability.AntiConcentration.
From TheoryCheck Require Export Probability.Processes.
From TheoryCheck Require Export Bandits.FixedArms.
From TheoryCheck Require Export Instances.TailBounds.
From TheoryCheck Require Export Bandits.Ellipsoids.
From TheoryCheck Require Export Bandits.MainTheorem.
From TheoryCheck Require Export Instances.EnsembleInstances.
