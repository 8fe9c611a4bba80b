"""What the paper cites. Coq has three of these results, and the rest are taken on trust."""

from theory_check.papers import formal
from theory_check.papers.janz_2026.paper import paper

tail_bounds = paper.claim(
    "Appendix A",
    r"""
Let 0 < δ ≤ 1. A standard normal ζ in ℝ^d has length √d + √(2·log(1/δ)) or more with probability
at most δ. Next let λ > 0, let X_t be predictable and of length at most 1, and let ξ_t be
1-sub-Gaussian given the past. For every n, with probability 1 − δ, for all t ≤ n,

$$
\left\lVert \sum_{s \le t} \xi_s X_s \right\rVert_{V_t^{-1}}
\le \sqrt{2\log(1/\delta) + d\log(1 + t/(\lambda d))}.
$$
""",
    id="tail-bounds",
    title="Two cited tail bounds",
    topic="tail bounds",
    departures=[
        formal.SEEDS,
        formal.MEASURABLE,
        "Coq's files were written for Lee and Oh (2024), whose Lemmas 7 and 8 these are.",
    ],
)
tail_bounds.coq(
    "Both bounds",
    lemma_7=("√d + √(2 * ln (1 / δ))", "√(2 * ln (1 / δ))"),
    lemma_8=("predictable X", "adapted X"),
)

ellipsoid = paper.claim(
    "Lemma 3.1",
    r"""
From Abbasi-Yadkori, Pál and Szepesvári (2011). Let the arms be predictable. Let λ > 0, ‖θ*‖ ≤ 1 and
the noise be 1-sub-Gaussian given the past. For every n, with probability 1 − δ, for all t ≤ n,

$$
\lVert \hat\theta_t - \theta^{\ast} \rVert_{V_t}
\le \sqrt{\lambda} + \sqrt{2\log(1/\delta) + \log(\det V_t/\lambda^d)}.
$$
""",
    title="The ridge estimate is near θ*",
    topic="the ridge estimate",
    departures=[formal.ENDLESS, formal.SEEDS, formal.MEASURABLE],
)
ellipsoid.coq(janz_lemma_3_1=("> janz_β (X ω) t", "> 0"))

paper.cite(
    "Theorem A.1",
    "From Janz, Litvak and Szepesvári (2024). Let λ ≥ 1, and let X_t be a best arm for θ_t. Let "
    "θ_t and θ* each stay within a predictable b_t of θ̂, in the norm of V, with probability "
    "1 − δ. Let p_t be the chance of optimism given the past. With probability 1 − 3δ, every R_t "
    "with t ≤ n is at most 2·max_{s≤t}(b_s/p_s) times the factor in large brackets in Lemma 5.1's "
    "bound.",
    title="Concentration and optimism bound regret",
    topic="optimism to regret",
)
paper.cite(
    "Theorems D.2 and D.3",
    "From Revuz and Yor (1999). On a larger space, a continuous local martingale that starts "
    "at 0 is a Brownian motion read at its quadratic variation (Dambis, Dubins and Schwarz). "
    "If several have no covariation in pairs, their motions can be independent (Knight).",
    id="time-change",
    title="Continuous martingales are time-changed Brownian motions",
    topic="changes of time",
)
paper.cite(
    "Chernoff's bound",
    "From Dubhashi and Panconesi (2009): a binomial count with mean μ is at most μ/2 with "
    "probability at most exp(−μ/8).",
    id="chernoff",
    title="A binomial count is rarely below half its mean",
    topic="binomial counts",
)
