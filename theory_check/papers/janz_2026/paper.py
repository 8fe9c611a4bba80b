"""The front matter. Each claim's file adds itself to `paper`."""

import theory_check as tc
from theory_check.papers import formal

paper = tc.Paper(
    "janz-2026",
    "Sharp analysis of linear ensemble sampling",
    authors="David Janz, Arya Akhavan and Csaba Szepesvári",
    source="COLT 2026 (PMLR 336)",
    url="https://proceedings.mlr.press/v336/janz26a.html",
    version="We read the PDF in the proceedings, and no other version.",
    main="regret",
    highlights=("all-directions", "brownian-share", "too-few"),
    notation="There are n rounds, and R_n is the regret. The arms and θ* lie in the unit ball of "
    "ℝ^d, and the noise is 1-sub-Gaussian given the past. V_t = λI + Σ X_sX_sᵀ, θ̂ is the ridge "
    "estimate, and β_t = √λ + √(2·log(1/δ) + log(det V_t/λ^d)). Member j of m has the sum Sʲ = "
    "√λ·ζʲ + Σ ξ_sʲ·X_s of its perturbations. Algorithm 1 picks j uniformly, and pulls a best "
    "arm for θ̂ + γ̄βV⁻¹Sʲ, where γ̄ is the inflation factor. An exceedance frequency is the "
    "share of members whose sum is above a threshold. ℓ = max(1, log(n/δ)), and Φ is the normal "
    "distribution function.",
    featured="regret.horizon",
    unchecked=[
        "Coq proves Theorem 4.1 by another argument, which needs none of the results that are "
        "only tested or cited here. We test most results in the paper's own argument, by Brownian "
        "motion, but check none of their proofs.",
        "Lemma 5.1's bound is too large to test, so we tested a smaller one.",
        "Lemmas D.1 and E.1 and Corollaries H.1 and I.3 have no check of their own.",
    ],
    proofs=formal.PROOFS,
    trusted_files=formal.TRUSTED_FILES,
    is_built_in=True,
)
