"""Theorem 4.1 and Lemma 5.1: the regret of Algorithm 1."""

from typing import Any

import numpy as np
from hypothesis import strategies as st

import theory_check as tc
from theory_check.lemmas import control
from theory_check.papers import formal
from theory_check.papers.janz_2026 import formulas
from theory_check.papers.janz_2026.evidence import few_members, unable_to_refute, unit_ball
from theory_check.papers.janz_2026.formulas import INFLATION, LAM, Array, ridge_radius
from theory_check.papers.janz_2026.paper import paper
from theory_check.plots import Plot, Series, level, number, percent, spread

DIM, DELTA = 2, 0.05
CONSTANT = 28_000
"""Ours: 2γ̄/p = 800, Lemma G.1 gives 10, and the brackets differ by at most √12 if δ < 1/4."""

COST_OF_A_ROUND = (
    "Page 7 counts d² + m·d^{ω−1} operations a round, which is right for Algorithm 1 as written: "
    "it computes every member's θ. It calls the excess over Thompson sampling inherent, absent "
    "further algorithmic innovations. But a round uses only the selected member's θ, which is one "
    "product of V⁻¹ with a vector. Computing only that gives the same arms for O(d² + md) a "
    "round, or O(d²·log(n/δ)) at the theorem's least m. No result depends on this."
)
SHARE_IN_REGRET = (
    "Page 12 calls the dependence on 1/p in Lemma 5.1 unavoidable, since the number of members "
    "above the threshold is binomial. That explains the 1/p in the ensemble size. In the regret "
    "it may be avoidable: our report on Lee and Oh's “Improved Regret of Linear Ensemble "
    "Sampling” proves a bound with 1/√p under similar hypotheses. We have not proved it for this "
    "paper's adaptive radius. Theorem 4.1 fixes p = 1/10, so only its constant could change."
)


def play(trial: tc.Trial, dim: int, policy: tc.AdaptiveEnsemble, rounds: Any, runs: int) -> tc.Runs:
    """Algorithm 1 on the unit ball, with β_{t−1} observed at these rounds."""

    def radius(state: tc.RunState) -> float:
        return ridge_radius(policy.lam, DELTA, state.gram)

    game = (unit_ball(dim), policy, rounds[-1], runs, trial.seed, trial.workers)
    return tc.simulate(*game, checkpoints=rounds, observe=radius)


def least_bound(horizons: Array, inflation: float, lam: float) -> tuple[Array, float]:
    """Lemma 5.1's bound at the least β, and the last of these n at which it is 2n or more."""
    bound = ridge_radius(lam, DELTA) * formulas.explicit_bound(DIM, horizons, lam, DELTA, inflation)
    return bound, float(horizons[bound >= 2 * horizons].max())


theorem = paper.claim(
    "Theorem 4.1",
    r"""
Run Algorithm 1 with standard normal perturbations, γ̄ = 40, λ ≥ 80 and m ≥ 2000·d·log(n/δ), where
n ≥ max(2, d) and 0 < δ < 1/4. The arms are a closed subset of the unit ball, ‖θ*‖ ≤ 1, and the
noise is 1-sub-Gaussian given the past. For a universal C, with probability 1 − 4δ,

$$
R_n \le C\beta_{n-1}\sqrt{d\log\frac{n}{\delta}}
\left(\sqrt{dn\log\left(1 + \frac{n}{d\lambda}\right)}
+ \sqrt{\left(\frac{n}{\lambda} + 1\right)\log\frac{\sqrt{n/\lambda + 1}}{\delta}}\right).
$$
""",
    id="regret",
    title="d·log n members match Thompson sampling's rate",
    topic="the regret",
    rests_on=["reduction", "all-directions", "radius-bound"],
    headline="horizon",
    other_argument="Coq's proof uses no Brownian motion, and has its own step from optimism to "
    "regret. So it confirms the theorem, and not Lemma 5.1 or Theorem A.1.",
    departures=[
        "The paper names no constant. Coq proves the bound with C = 9000.",
        formal.MEASURABLE,
        formal.NOISE,
        formal.FIXED_TIES,
    ],
    remarks=[lambda: COST_OF_A_ROUND],
)
theorem.coq(janz_theorem_4_1=("> 9000 *", "> 0 *"))


@theorem.test("monte-carlo", seconds=8)
@control("quarter", "Claiming an exponent of 1/4", exponent=0.25, seconds=8)
def horizon(trial: tc.Trial, exponent: float = 0.5) -> tc.Outcome:
    """At the theorem's constants, R_n/β grows at most as √n late in a run

    Perturbations of size γ̄β outweigh the rewards until n is near 8(γ̄β)², some millions.
    """
    rounds = np.array([1e4, 1e5, 2e6, trial.size(4e6, 6e6, 16e6)])
    policy = tc.AdaptiveEnsemble(formulas.theorem_members(DIM, rounds[-1], DELTA), delta=DELTA)
    runs, span = play(trial, DIM, policy, rounds, runs=3), np.geomspace(1e4, 1e15, 999)
    over_beta = runs.regret_curve / runs.observed
    early = tc.stats.fit_slope(rounds[:2], list(over_beta.T[:2]))
    slope = tc.stats.fit_slope(rounds[-2:], list(over_beta.T[-2:]))
    bound, useless = least_bound(span, INFLATION, LAM)
    times = np.interp(rounds[-1], span, bound) / runs.regret.mean()
    series = [Series("mean regret", rounds, runs.regret_curve.mean(axis=0), "points")]
    series += [
        Series("Lemma 5.1, with β_0 for β", span, bound, "limit"),
        Series("2n", span, 2 * span),
    ]
    caption = "No regret exceeds 2n, so the bound says something only below that line. "
    caption += "As β ≥ β_0, the real bound is higher."
    return tc.stats.exponent_at_most(slope, exponent, "n").having(
        setting=f"the unit ball, d = {DIM}, δ = {DELTA}, γ̄ = {INFLATION}, λ = {LAM}, "
        f"m = {policy.members:,}, n = {rounds[-2]:,.0f} and {rounds[-1]:,.0f} in the same runs",
        gist=f"At d = {DIM}, regret divided by β grew with the exponent {early.value:.2f} up to n "
        f"= {rounds[1]:,.0f}, and with the exponent {slope.value:.2f} from n = {rounds[-2]:,.0f} "
        f"to {rounds[-1]:,.0f}. The bound of Lemma 5.1 was at least {number(times, 2)} times the "
        f"regret. At γ̄ = {INFLATION} and λ = {LAM}, it exceeds the trivial 2n until at least "
        f"n = {number(useless, 2)}.",
        blind_spot="No finite run can refute a bound with an unnamed constant. The tested slope "
        "is that of mean regret on one problem, after two million rounds. Before then the "
        "perturbations outweigh the rewards. The exponent of d is tested only at γ̄ = λ = 1, "
        "under Lemma 5.1.",
        plot=Plot("Regret against the explicit bound", "n", "regret", series, True, True, caption),
    )


@theorem.test(
    "property",
    statement=f"The paper's own route, by Lemma 5.1, gives this bound with C = {CONSTANT:,}",
)
@control("smaller", "C = 7,000", factor=7000)
def constant(trial: tc.Trial, factor: float = CONSTANT) -> tc.Outcome:
    def sides(case: tuple[int, float, float, float]) -> tuple[float, float]:
        dim, longer, larger, rarer = case
        at = (dim, round(max(2, dim) * 10**longer), LAM * 10**larger, 0.25 / 10**rarer)
        return formulas.explicit_bound(*at, INFLATION), factor * formulas.theorem_shape(*at)

    cases = st.tuples(st.integers(1, 1000), st.floats(0, 15), st.floats(0, 6), st.floats(0, 12))
    outcome = tc.lemmas.search(trial, cases, sides, trial.size(100, 500, 2000))
    return unable_to_refute(outcome).having(setting="d ≤ 1,000, and wide ranges of n, λ and δ")


reduction = paper.claim(
    "Lemma 5.1",
    r"""
Run Algorithm 1 with standard normal perturbations and γ̄, λ ≥ 1. Let E_t(u, c), the exceedance
frequency, be the share of members with ⟨u, Sʲ⟩ ≥ c‖u‖_V before round t. Suppose that with
probability 1 − δ, E_t(u, 1/γ̄) ≥ p for all unit u and t ≤ n, where 0 < p, δ < 1. Then with
probability 1 − 4δ, for all t ≤ n,

$$
R_t \le \frac{2\bar\gamma}{p}\gamma_{t-1}^{\delta/n}\beta_{t-1}
\left(2\sqrt{2dt\log\left(1 + \frac{t}{d\lambda}\right)}
+ \sqrt{2\left(\frac{4t}{\lambda} + 1\right)\log\frac{\sqrt{4t/\lambda + 1}}{\delta}}\right).
$$

Here γ_t^α = √d + 2√(2·log(4/α) + d·log(1 + t/(λd))).
""",
    id="reduction",
    title="Exceedance frequencies control the regret",
    topic="frequencies to regret",
    rests_on=["theorem-a-1", "lemma-3-1", "tail-bounds"],
    remarks=[
        lambda: (
            "Appendix A defines its event E* with the perturbed estimate's radius b, but then "
            "uses the smaller radius β. Lemma 3.1's event has the radius β and the same "
            "probability, and seems to be meant."
        ),
        lambda: SHARE_IN_REGRET,
    ],
)


@reduction.test("monte-carlo")
@few_members(1)
def stronger(trial: tc.Trial, members: int = 200 * DIM) -> tc.Outcome:
    """R_t exceeds β√(2dt·log(1 + t/(dλ))) with probability ≤ 4δ

    The lemma names no m. This one is far below n, so members are reused.
    """
    rounds = np.unique(np.geomspace(1, trial.size(2e4, 5e4, 3e5), 25).round())
    runs = play(trial, DIM, tc.AdaptiveEnsemble(members, 1, 1, delta=DELTA), rounds, runs=100)
    used = runs.regret_curve / runs.observed / formulas.leading_term(DIM, rounds, 1)
    outcome = tc.lemmas.probability_at_most(
        trial, used.max(axis=1) > 1, 4 * DELTA, "R_t exceeded that bound"
    )
    _, useless = least_bound(np.geomspace(2, 1e15, 999), 1, 1)
    series = [spread("median and range", rounds, used), level("the smaller bound", rounds, 1)]
    caption = "Regret divided by the smaller bound. At most a fifth of the runs may exceed 1."
    return unable_to_refute(outcome).having(
        setting=f"the unit ball, d = {DIM}, γ̄ = λ = 1, δ = {DELTA}, m = {members}, "
        f"n = {rounds[-1]:,.0f}, tested at {len(rounds)} rounds",
        gist="The lemma's bound is too large to test: even at γ̄ = λ = 1 and p = 1/10, it "
        f"exceeds 2n until at least n = {number(useless, 2)}. So we test the smaller bound in the "
        f"table. Regret reached {percent(used.max())} of that.",
        blind_spot="It does not test the printed constants, or that the lemma's hypothesis holds "
        "in these runs. A failure of the smaller bound would not refute the lemma.",
        plot=Plot(
            "Regret against a smaller bound than the lemma's",
            "t",
            "ratio",
            series,
            True,
            caption=caption,
        ),
    )


@reduction.test("monte-carlo")
@control("linear", "Claiming an exponent of 1", exponent=1)
def dimension(trial: tc.Trial, exponent: float = 1.5) -> tc.Outcome:
    """Regret grows at most as d^{3/2}"""
    dims, rounds, runs = (4, 8, 16), [trial.size(2e4, 5e4, 1e5)], trial.size(4, 8, 12)
    policies = {dim: tc.AdaptiveEnsemble(200 * dim, 1, 1, delta=DELTA) for dim in dims}
    regrets = [play(trial.branch(dim), dim, policies[dim], rounds, runs).regret for dim in dims]
    return tc.stats.exponent_at_most(tc.stats.fit_slope(dims, regrets), exponent, "d").having(
        setting=f"the unit ball, d = 4, 8, 16, γ̄ = λ = 1, m = 200d, n = {rounds[0]:,.0f}",
        blind_spot="It tries no larger d and no longer runs. The ceiling of 2n lowers a short "
        "run's exponent.",
    )
