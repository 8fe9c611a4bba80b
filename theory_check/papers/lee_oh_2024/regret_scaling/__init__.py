"""Theorem 2: concentration and optimism give √T regret."""

from collections.abc import Callable
from functools import partial
from typing import Any

from theory_check.bandits.descriptions import Boundary, Ensemble, LinTS
from theory_check.bandits.theory.radii import ridge_radius
from theory_check.bandits.theory.regret import trivial_bound
from theory_check.bandits.theory.setting import SYMBOLIC, Setting
from theory_check.checker.model import Check, Claim, Control, Cost, Outcome, Trial
from theory_check.checker.provers import smt
from theory_check.checker.provers.kernel import Theorem
from theory_check.papers import formal, symbols
from theory_check.papers.lee_oh_2024 import displays
from theory_check.papers.lee_oh_2024.formulas.regret import ensemble_bound
from theory_check.papers.lee_oh_2024.frozen_rounds import (
    RoundBound,
    first_moment,
    played_rounds,
    search_rounds,
    spoiled_bounds,
)
from theory_check.papers.lee_oh_2024.regret_scaling import unit_ball
from theory_check.papers.lee_oh_2024.regret_scaling.bounds import bound_check
from theory_check.papers.lee_oh_2024.regret_scaling.erratum import SMALL_LAM
from theory_check.papers.lee_oh_2024.regret_scaling.worst_case import (
    EXPLORE_THEN_COMMIT,
    boundary_growth,
    horizon_growth,
    optimism_growth,
    smaller_exponent,
)
from theory_check.papers.symbols import S, T

STATEMENT = r"""
Let λ ≥ 1 (the paper says λ > 0; see the erratum), and let a policy pull the best arm for its θ_t.
Suppose that ‖θ_t − θ*‖_{V_{t−1}} ≤ γ on
an event E_{1,t}. Suppose that on an event E_{2,t} fixed by the past, with probability at least p
given the past, E_{1,t} holds and θ_t is truly optimistic: J(θ_t) ≥ J(θ*). Then

$$
R(T) \le \gamma\left(1 + \frac{2}{p}\right)\sqrt{2 T L_T}
+ \frac{\gamma}{p}\sqrt{\frac{2T}{\lambda}\log\frac{1}{\delta}},
$$

except with probability δ plus the chance that some E_{1,t} or E_{2,t} fails. The exponents in γ, d
and 1/p are measured on a boundary policy of ours, which meets these two hypotheses and no more.
"""


def per_round(trial: Trial, bound: RoundBound = first_moment) -> Outcome:
    outcome = search_rounds(trial, played_rounds(), bound, trial.size(30, 200, 2000))
    return outcome.having(
        setting="States of the real algorithm with d ≤ 3, K ≤ 4, m ≤ 30 and t ≤ 31, and two built "
        "ones; γ is the largest member's distance from θ*, and p the truly optimistic share"
    )


def ceiling(trial: Trial, trivial: Callable[[Setting], Any] = trivial_bound) -> Outcome:
    regret, best, pulled = symbols.reals("R best_mean mean_pulled")
    # Cauchy–Schwarz, for x* and for the average of the arms pulled.
    premises = [best**2 <= S**2, pulled**2 <= S**2, regret <= T * (best - pulled)]
    return smt.prove(premises, regret <= trivial(SYMBOLIC), symbols.EVERY_DIMENSION)


def ensemble_of(members: int) -> Callable[[Setting], Ensemble]:
    return lambda setting: Ensemble(members, ridge_radius(setting))


def radius_growth(trial: Trial, exponent: float = 1) -> Outcome:
    policies = {radius: (Boundary(radius, 0.5), 2) for radius in (1.0, 2.0, 4.0, 8.0)}
    return boundary_growth(trial, "γ", policies, exponent)


def dimension_growth(trial: Trial, exponent: float = 0.5) -> Outcome:
    dims = trial.size((4, 8, 16), (4, 8, 16, 32), (4, 8, 16, 32))
    return boundary_growth(trial, "d", {dim: (Boundary(4, 0.5), dim) for dim in dims}, exponent)


ERRATIC = {"erratic": True, "fewest_pilots": 200}

CLAIM = Claim(
    id="regret-scaling",
    title="Concentration and optimism give √T regret",
    source="Theorem 2",
    statement=STATEMENT,
    rests_on=("markov-step", "elliptical-potential", "hoeffding"),
    headline="horizon",
    errata=[SMALL_LAM],
    departures=[
        "It assumes λ ≥ 1. E_{1,t} must be decided by the end of round t.",
        formal.INFIMUM,
        formal.SEEDS,
        formal.MEASURABLE,
        "Coq refutes the printed statement with one round on two arms, at λ = 1/20000 and δ = "
        "0.95. The erratum's longer example is computed in Python.",
    ],
    checks=[
        formal.kernel(
            "Theorem 2, for λ ≥ 1",
            Theorem("theorem_2", "1 ≤ λ", "0 < λ"),
        ),
        formal.kernel(
            "Theorem 2 as printed, for every λ > 0, is false",
            Theorem("theorem_2_as_printed_is_false", "in_range", "in_range → 1 ≤ λ"),
            id="as-printed",
        ),
        Check(
            "horizon",
            "monte-carlo",
            "The worst-case regret of 1,000 members, divided by β_T, grows as T^{1/2} at most",
            partial(horizon_growth, policy=ensemble_of(1000)),
            [
                EXPLORE_THEN_COMMIT,
                Control(
                    "greedy",
                    "Greedy, over shorter horizons",
                    {"policy": lambda setting: LinTS(scale=0), **ERRATIC},
                    drawn=True,
                ),
                Control(
                    "one-member",
                    "One member, over shorter horizons",
                    {"policy": ensemble_of(1), **ERRATIC},
                    drawn=True,
                ),
            ],
            cost=lambda trial: Cost(trial.size(1, 2, 8)),
        ),
        Check(
            "per-round",
            "property",
            "A round's regret is at most γ‖X_t‖_{V⁻¹} + (2γ/p)·E‖X_t‖_{V⁻¹}",
            per_round,
            spoiled_bounds(first_moment),
            cost=lambda trial: Cost(trial.size(0.4, 2, 20), divisible=False),
        ),
        Check(
            "radius",
            "monte-carlo",
            "Regret grows as γ at most",
            radius_growth,
            smaller_exponent(0.5),
        ),
        Check(
            "dimension",
            "monte-carlo",
            "At a fixed γ, regret grows as √d at most",
            dimension_growth,
            smaller_exponent(0.25),
        ),
        Check(
            "optimism",
            "monte-carlo",
            "Regret grows as 1/p at most. The claim second-moment lowers that to 1/√p",
            partial(optimism_growth, exponent=1),
            smaller_exponent(0.25),
        ),
        *unit_ball.CHECKS,
        Check(
            "ceiling",
            "smt",
            "Two means within S of zero differ, over T rounds, by at most the trivial bound 2ST",
            ceiling,
            [Control("half", "ST", {"trivial": lambda setting: trivial_bound(setting) / 2})],
        ),
        bound_check(
            "The theorem's ensemble exceeds the bound with probability ≤ 4δ", ensemble_bound, 4
        ),
        displays.THEOREM_2,
    ],
)
