(** Theorem 2 is false as printed, for small λ. One round on two arms is enough.

    The arms are e₁ and e₂, θ* = e₁, λ = 1/20000 and δ = 0.95. The agent takes θ = e₂, which is
    optimistic and only γ = 0.01 from θ* in the norm of λI. So p = 1, and the regret is 1 for sure.
    But the bound is below 0.74. *)
From Coq Require Import Reals Lra Lia.
From TheoryCheck Require Import Inequalities Passage Seeds InnerProduct Bandit.
From TheoryCheck Require Import Definitions Statements.

Section Witness.
Let P := plane 1 (1 / 20000) 0.95.
Let B : @bandit P := two_arms.
Existing Instances P B.
Let always (_ : nat → R) (_ : nat) := True.
Let second (_ : nat → R) (_ : nat) : vec d := e₂.

Let agent : conditions coin second second always always 0.01 1.
Proof.
  do 4 (split; [easy |]); intros ω t round.
  replace t with 1%nat by (cbn in round; lia).
  split; [apply basis_is_best; now right | split]; intros _; unfold second, B.
  - apply root_le; [lra |]; cbn; in_coordinates; lra.
  - apply chance_is_at_least, chance_always; intros w; split; [| exact I].
    rewrite two_arms_x_star; cbn; in_coordinates; lra.
Qed.

Let regret_is_1 ω : regret (second ω) = 1.
Proof. unfold regret, second, B; rewrite two_arms_x_star; cbn; in_coordinates; lra. Qed.

Let bound_small : bound 0.01 1 < 1.
Proof.
  assert (potential : L T ≤ 2 * 14).
  { assert (power : ln (1 + T / (d * λ)) ≤ ln (2 ^ 14)) by (apply Rcomplements.ln_le; cbn; lra).
    rewrite ln_pow in power by lra.
    pose proof (ln_below_tangent 2 Rlt_0_2) as log_2; unfold L; cbn in *; lra. }
  assert (widths : √(2 * T * L T) ≤ 8) by (apply root_le; change (INR T) with 1; lra).
  assert (deviation : √(2 * T / λ * ln (1 / δ)) ≤ 50).
  { pose proof (ln_below_tangent (1 / 0.95) ltac:(lra)) as risk; apply root_le; cbn; lra. }
  unfold bound; lra.
Qed.

Theorem theorem_2_as_printed_is_false_holds : theorem_2_as_printed_is_false.
Proof.
  intros printed.
  assert (rare : Pr[ ω ← copies T coin;
    (∀ t, t ∈ [T] → always ω t ∧ always ω t) ∧ regret (second ω) > bound 0.01 1 ] ≤ δ).
  { apply (printed P B R coin second); [| apply two_arms_assumption_1 | lra .. | exact agent].
    unfold in_range; cbn; lra. }
  enough (certain : 1 ≤ δ) by (cbn in certain; lra).
  apply chance_at_most_le with (2 := rare), chance_always; intros w.
  split; [easy | rewrite regret_is_1; exact bound_small].
Qed.
End Witness.
