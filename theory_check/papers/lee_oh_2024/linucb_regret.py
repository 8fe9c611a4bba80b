"""Section 5.1: LinUCB is a case of Theorem 2."""

from typing import Any

import numpy as np
import sympy

import theory_check as tc
from theory_check.lemmas import Power, control
from theory_check.papers import formal
from theory_check.papers.lee_oh_2024 import formulas as f, problems
from theory_check.papers.lee_oh_2024.paper import paper
from theory_check.papers.lee_oh_2024.regret_scaling import bounds
from theory_check.papers.lee_oh_2024.regret_scaling.given_past import is_optimistic
from theory_check.papers.lee_oh_2024.symbols import SYMBOLIC

claim = paper.claim(
    "Section 5.1",
    rf"""
LinUCB takes the θ_t of highest value J with ‖θ_t − θ̂‖_V ≤ β_{{t−1}}. Under Assumptions 1 and 2
and for λ ≥ 1, with probability 1 − 2δ it has the bound of Theorem 2 at

$$
\gamma = {sympy.cancel(f.linucb_radius(SYMBOLIC) / f.ridge_radius(SYMBOLIC))}\beta_T, \qquad p = 1.
$$
""",
    id="linucb-regret",
    title="LinUCB is a case of Theorem 2",
    topic="LinUCB's regret",
    rests_on=["ridge-ellipsoid", "regret-scaling"],
    assumes=problems.USUAL,
    headline="hypotheses",
    other_argument=formal.INFIMUM,
    departures=[
        "The paper gives LinUCB no chance of failure. The 2δ is ours.",
        formal.SEEDS,
        formal.MEASURABLE,
        formal.BEST_ARM,
    ],
)
claim.coq(
    "LinUCB has the bound with probability 1 − 2δ",
    linucb_regret=("J θ' ≤ J (θ ω t)", "J (θ ω t) ≤ J θ'"),
)

# Long enough for the bound to be below the regret of play at random.
LONG = tc.Sizes(dim=1, num_arms=4, horizon=40_000)


def too_wide(at: tc.Sizes) -> tc.LinUCB:
    return tc.LinUCB(10 * (f.ridge_radius(at) / f.ridge_radius(problems.SMALL)))


@claim.always(problems=problems.every_problem)
@control("narrow", "LinUCB with a confidence radius of 1", policy=lambda at: tc.LinUCB(1.0))
@control("wide", "LinUCB with a confidence radius of 2.1β_T", policy=too_wide)
def hypotheses(trial: tc.Trial, policy: Any = f.theorem_linucb) -> tc.Watch:
    """With probability 1 − δ, every θ_t is optimistic and within 2β_T of θ*"""
    at, radius = trial.setting, f.linucb_radius(trial.setting)
    return tc.Watch(
        at,
        policy(at),
        lambda trace: np.where(is_optimistic(trace.excess_value, at), trace.error, 2 * radius),
        ceiling=radius,
        name="‖θ_t − θ*‖_V",
        remark="A θ_t that is not optimistic is given the distance 4β_T, so that it fails.",
        bound_name="2β_T",
        power=Power(supports=1 / 2, refutes=2, usual=1 / 50),  # θ* must leave its ellipsoid
    )


@claim.test("exact")
@control(
    "frozen", "The radius stays at β_0", policy=lambda at: tc.LinUCB(f.ridge_radius(at, 0), at.lam)
)
def radius(trial: tc.Trial, policy: Any = f.theorem_linucb) -> tc.Outcome:
    """In the simulator, LinUCB's θ_t lies on the edge of the ellipsoid: ‖θ_t − θ̂‖_V = β_{t−1}"""
    at = tc.Sizes(3, 5, trial.size(100, 1000, 10_000), delta=0.1, lam=2, sigma=0.5, norm_bound=3)
    rounds, problem = np.arange(1, at.horizon + 1), tc.standard_problem(at)
    (distances,) = tc.sample(trial, problem, policy(at), rounds, 1, lambda run: run.perturbation)
    gaps = np.abs(distances / f.ridge_radius(at, rounds - 1) - 1)
    cases = {f"round {t}": (gap, 1e-6) for t, gap in zip(rounds, gaps, strict=True)}
    return tc.provers.holds_throughout(cases, f"one run at {at}, to within one part in a million")


LINUCB = bounds.Exceeds(f.linucb_bound, 2, f.theorem_linucb)


@claim.test("monte-carlo", problems=lambda plan: problems.labelled(LONG), cost=LINUCB.cost)
@control("random", "Play at random", policy=lambda at: tc.LinTS(1e9))
def long_run(trial: tc.Trial, policy: Any = f.theorem_linucb) -> tc.Outcome:
    """Regret exceeds the bound with probability ≤ 2δ"""
    return LINUCB.test(trial, policy)


bounds.add_sum(claim, f.linucb_bound, 2 * f.ridge_radius(SYMBOLIC), 1, ", at γ = 2β_T and p = 1")
