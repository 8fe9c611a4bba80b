"""The front matter. Each claim's file adds itself to `paper`."""

import theory_check as tc
from theory_check.papers import formal
from theory_check.papers.lee_oh_2024.problems import SETTINGS

NOTATION = """
There are K arms x in ℝ^d, and T rounds. In round t a policy pulls the arm X_t and receives
Y_t = X_tᵀθ* + η_t. The best arm is x*, the regret is R(T) = Σ(x* − X_t)ᵀθ*, and J(θ) = max_x xᵀθ is
the best reward that θ predicts. δ is the chance of failure that a statement allows.

Assumption 1 says that ‖x‖ ≤ 1 for every arm, and that ‖θ*‖ ≤ S for some S > 0. Assumption 2 says
that the noise η_t is σ-sub-Gaussian given the past.

With the penalty λ, V_t = λI + Σ X_iX_iᵀ, and θ̂ = V⁻¹Σ X_iY_i is the ridge estimate. The norm
‖u‖_V is √(uᵀVu), and ‖x‖_{V⁻¹} is the width of the arm x.

The ensemble has m members. Member j holds θ̂ + θ̃ʲ, where θ̃ʲ = V⁻¹(Wʲ + Σ X_iZ_iʲ) is its
perturbation. At the scale s, W has covariance λs²I and each Z has variance s². Each round selects
one member, whose estimate is θ_t, and pulls the best arm for θ_t.

LinTS (linear Thompson sampling) draws θ_t afresh from N(θ̂, s²V⁻¹). LinPHE (linear
perturbed-history exploration) redraws W and every Z in each round. LinUCB takes the θ_t of highest
J within a confidence ellipsoid around θ̂.

L_t = d·log(1 + t/(dλ)), and β_t = σ√(L_t + 2·log(1/δ)) + √λ·S is the radius of Lemma 1. γ̃ is
Lemma 4's radius for a perturbation, γ = γ̃ + β_T, and p_N = P(N(0, 1) ≥ 1). No regret can exceed
2ST.

An estimate θ is optimistic if J(θ) ≥ J(θ*). A member is good if it meets Claim 1's condition:
x*ᵀθ̃ ≥ β_T‖x*‖_{V⁻¹} and ‖θ̃‖_V ≤ γ̃. By Lemma 2, a good member is optimistic whenever Lemma 1's
bound holds. A count vector lists how often each arm has been pulled.

Unless a setting names other arms, they are the spiral x_k ∝ (cos k, sin k, cos 2k, sin 2k, …).
"""

paper = tc.Paper(
    "lee-oh-2024",
    "Improved Regret of Linear Ensemble Sampling",
    authors="Harin Lee and Min-hwan Oh",
    source="NeurIPS 2024 (arXiv 2411.03932)",
    url="https://arxiv.org/abs/2411.03932",
    version="We read a machine-extracted copy of the NeurIPS version, and no later one on arXiv, "
    "which may have these repairs.",
    main="ensemble-regret",
    main_name="Theorem 1",
    highlights=("concentration", "optimism", "linphe-equivalence", "regret-scaling"),
    beyond=("sharper-bound", "second-moment", "smaller-ensemble", "any-arms", "rademacher"),
    notation=NOTATION.strip(),
    settings=SETTINGS,
    featured="sharper-bound.looseness",
    unchecked=(
        "Of the paper's proof of Theorem 2, we check only the steps for one round.",
        "Theorem 1's bound is too large to test by simulation. We test √T growth only at d = 2. "
        "In short pilot runs at d = 20, regret grew faster.",
        "Remark 3 is checked only for Lemma 11's laws.",
    ),
    proofs=formal.PROOFS,
    trusted_files=formal.TRUSTED_FILES,
    is_built_in=True,
)
