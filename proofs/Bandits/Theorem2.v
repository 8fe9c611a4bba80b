(** Theorem 2 and the second-moment bound in ordinary probability, from their forms for laws. *)
From TheoryCheck Require Import Passage Regret Definitions Statements.

Lemma conditions_for_law {P : parameters} {B : bandit} {Seed} (seed : random Seed) θ X E1 E2 γ p :
  conditions seed θ X E1 E2 γ p → law_conditions (law_of seed) θ X E1 E2 γ p.
Proof.
  apply (conditions_with_mono (fun E => Pr[ u ← seed; E u ] ≥ p)).
  intros E; apply law_of_chance.
Qed.

Theorem theorem_2_holds : theorem_2.
Proof.
  intros P B Seed seed θ X E1 E2 γ p range λ_large arms γ_pos p_pos p_le_1 agent.
  apply (chance_of_law (m := copies_law T (law_of seed))); [auto with laws |].
  apply (theorem_2_for_laws _ θ); auto using conditions_for_law.
Qed.

Theorem second_moment_holds : second_moment.
Proof.
  intros P B Seed seed θ X E1 E2 γ p range λ_large arms γ_pos p_pos p_le_1 agent.
  apply (chance_of_law (m := copies_law T (law_of seed))); [auto with laws |].
  apply (second_moment_for_laws _ θ); auto using conditions_for_law.
Qed.
