(** Lemma 6 with the step of Appendix B that uses it, as the paper has them: through θ⁻.
    Our proof of Theorem 2 does not need them (see LeastWidth.v). *)
From Coq Require Import Reals Lra Psatz.
From Coquelicot Require Import Rcomplements.
From TheoryCheck Require Import Sums Passage Gram Definitions Statements.

Section Value.
Context {P : parameters} {B : bandit} (arms : assumption_1).

Lemma arm_le_J x θ : 𝒳 x → x · θ ≤ J θ.
Proof. apply arms. Qed.

Lemma best_is_J x θ : is_best x θ → x · θ = J θ.
Proof. intros [arm best]; apply Rle_antisym; [now apply arm_le_J | apply best, arms]. Qed.
End Value.

(** J(θ) − J(θ⁻) ≤ X·(θ − θ⁻) ≤ 2γw inside the ellipsoid. So g ≤ 2γw on a good draw, and
    g ≤ 2γw + g·1{not good} on every draw. Take means. *)
Theorem lemma_6_holds : lemma_6.
Proof.
  intros P B Seed seed earlier t θ X E1 θ_minus γ p width A g.
  intros λ_pos arms p_pos minus_near least best near often mean.
  pose proof (dot_within A (V_definite λ_pos earlier t)) as within.
  pose proof (Rle_trans _ _ _ (norm_in_nonneg _ _) minus_near) as γ_nonneg.
  assert (g_nonneg : 0 ≤ g).
  { enough (J θ_minus ≤ J θ_star) by (unfold g; lra).
    apply least; now rewrite norm_in_sub_self. }
  pose (good u := x_star · θ_star ≤ X u · θ u ∧ E1 u).
  assert (each_draw : ∀ u, g ≤ 2 * γ * ‖X u‖_(A⁻¹) + g * indicator (¬ good u)).
  { intros u; destruct (Classical_Prop.classic (good u)) as [is_good | not_good].
    - rewrite indicator_false by tauto; destruct is_good as [optimistic inside].
      destruct (within (X u) _ _ (near u inside)) as [_ above].
      destruct (within (X u) _ _ minus_near) as [below _].
      rewrite dot_sub_r in above, below.
      pose proof (arm_le_J arms (X u) θ_minus (proj1 (best u))) as greedy.
      change (x_star · θ_star) with (J θ_star) in optimistic; unfold g; lra.
    - rewrite indicator_true by exact not_good.
      pose proof (Rmult_le_pos _ _ γ_nonneg (norm_in_nonneg A⁻¹ (X u))) as nonneg; lra. }
  assert (on_average : g ≤ 2 * γ * width + g * (1 - p)).
  { apply (E_at_least (m := law_of seed) g) with (2 := each_draw), E_add.
    - apply E_scale; [lra | exact (law_of_mean mean)].
    - apply E_scale; [exact g_nonneg | exact (law_of_chance often)]. }
  split; [exact g_nonneg | split].
  - replace (2 * γ / p * width) with (2 * γ * width / p) by lra.
    apply -> Rle_div_r; lra.
  - intros u inside.
    pose proof (least _ (near u inside)) as above_least.
    split; [exact above_least |].
    destruct (within (X u) _ _ (near u inside)) as [_ above].
    rewrite dot_sub_r, (best_is_J arms _ _ (best u)) in above.
    change (x_star · θ_star) with (J θ_star); unfold g; lra.
Qed.
