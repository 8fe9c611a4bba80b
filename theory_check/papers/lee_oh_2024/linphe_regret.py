"""Corollary 1: the regret of LinPHE, for any number of arms."""

from typing import Any

import numpy as np

import theory_check as tc
from theory_check import stats
from theory_check.papers import formal
from theory_check.papers.lee_oh_2024 import formulas as f
from theory_check.papers.lee_oh_2024.paper import paper
from theory_check.papers.lee_oh_2024.regret_scaling import bounds, given_past
from theory_check.papers.lee_oh_2024.symbols import SYMBOLIC, shown

GAMMA = f.estimate_radius(SYMBOLIC)

claim = paper.claim(
    "Corollary 1",
    rf"""
Under Assumptions 1 and 2, let λ ≥ 1, and draw Gaussian perturbations of scale β_T. On any number of
arms, finite or not, with probability 1 − 3δ LinPHE has

$$
R(T) \le {shown(f.linphe_bound(SYMBOLIC), (GAMMA, "γ"), (f.P_NORMAL_EXACT, "p_N"))}.
$$
""",
    id="linphe-regret",
    title="LinPHE has √T regret on any arms",
    topic="LinPHE's regret",
    rests_on=["concentration", "anti-concentration", "regret-scaling"],
    headline="given-the-past",
    other_argument=formal.INFIMUM,
    departures=[
        formal.MEASURABLE,
        formal.NOISE,
        formal.FIXED_TIES,
        "The bound is Appendix G's. Its rate is proved with that of Theorem 1.",
        formal.SHORT_RUNS,
    ],
)
claim.coq(corollary_1=("linphe_draws (β T)", "linphe_draws 0"))


def theorem_linphe(setting: tc.Sizes) -> tc.LinPHE:
    return tc.LinPHE(f.ridge_radius(setting), setting.lam)


@claim.test("monte-carlo", seconds=0.5)
@given_past.GREEDY
@given_past.ONE_MEMBER
def given_the_past(trial: tc.Trial, policy: Any = theorem_linphe) -> tc.Outcome:
    """With probability 1 − δ, in six chosen rounds, θ_t has a chance of at least p_N/2 given the
    past of being optimistic and within γ of θ*
    """
    at = tc.Sizes(dim=3, num_arms=12, horizon=trial.size(30, 200, 2000), lam=2.0)
    arms = {"the unit ball": tc.Problem.unit_ball(np.eye(at.dim)[0]), "12 arms": None}

    def on(branch: tc.Trial, name: str) -> tc.Outcome:
        watch = given_past.watch(branch, at, policy(at), f.AS_PRINTED.chance, at.delta, arms[name])
        outcome = watch.test(branch)
        return outcome.having(closeness=outcome.measured["hits"])  # as stored reports rank them

    return stats.for_each(trial, list(arms), on).having(
        setting=f"{at}; given the past, θ_t is drawn by its law, N(θ̂, β_T²V⁻¹)",
        blind_spot="It looks at six rounds of each run. The proof needs a chance of p_N/2. The "
        "test's threshold is lower, because each chance is estimated by sampling.",
    )


_OPTIMISM = f.paper_reading(f.P_NORMAL_EXACT).chance
bounds.add_sum(claim, f.linphe_bound, GAMMA, _OPTIMISM, ", at p = p_N/2")
