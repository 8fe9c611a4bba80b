"""Theorem 2: concentration and optimism give √T regret."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from theory_check.bandits.descriptions import Boundary, Ensemble, ExploreThenCommit, LinPHE, LinTS
from theory_check.bandits.problem import Problem
from theory_check.claims.common.regret_bounds import bound_check
from theory_check.claims.common.rounds import TIGHT_ROUNDS, Round, played_rounds
from theory_check.claims.common.sampling import regrets
from theory_check.claims.common.worst_case import (
    boundary_growth,
    growth,
    horizon_growth,
    optimism_growth,
)
from theory_check.evidence.model import Check, Claim, Control, Cost, Outcome, Trial
from theory_check.evidence.plots import Series
from theory_check.evidence.properties import search
from theory_check.theory.radii import ridge_radius
from theory_check.theory.regret import ensemble_bound, markov_bound
from theory_check.theory.setting import Setting

STATEMENT = r"""
Let λ ≥ 1, and let a policy pull the best arm for its θ_t. Suppose that ‖θ_t − θ*‖_{V_{t−1}} ≤ γ on
an event E_{1,t}. Suppose that on an event E_{2,t} fixed by the past, with probability at least p
given the past, E_{1,t} holds and θ_t is truly optimistic: J(θ_t) ≥ J(θ*). Then

$$
R(T) \le \gamma\left(1 + \frac{2}{p}\right)\sqrt{2 T L_T}
+ \frac{\gamma}{p}\sqrt{\frac{2T}{\lambda}\log\frac{1}{\delta}},
$$

except with probability δ plus the chance that some E_{1,t} or E_{2,t} fails. The exponents in γ, d
and 1/p are measured on a boundary policy of ours, which meets these two hypotheses and no more.
"""


def per_round(
    trial: Trial, bound: Callable[[float, float, float], float] = markov_bound
) -> Outcome:
    def sides(state: Round) -> tuple[float, float]:
        radius = float(state.distances.max())
        pessimism = state.pessimism(radius)
        # Each member's regret, less the part that its own width covers, is at most g too.
        excess = state.best_value - state.pulled @ state.truth - radius * state.widths
        if state.optimism == 0:
            return 0.0, 0.0  # the inequality says nothing
        return max(pessimism, excess.max() - 1e-12), bound(
            radius, state.optimism, state.widths.mean()
        )

    outcome = search(trial, played_rounds(), sides, trial.size(60, 400, 4000), TIGHT_ROUNDS)
    return outcome.having(
        setting="States of the real algorithm with d ≤ 3, K ≤ 4, m ≤ 30 and t ≤ 31, and two built "
        "ones; γ is the largest member's distance from θ*, and p the truly optimistic share"
    )


def ensemble_of(members: int) -> Callable[[Setting], Ensemble]:
    return lambda setting: Ensemble(members, ridge_radius(setting))


def radius_growth(trial: Trial, exponent: float = 1) -> Outcome:
    policies = {radius: (Boundary(radius, 0.5), 2) for radius in (1.0, 2.0, 4.0, 8.0)}
    return boundary_growth(trial, "γ", policies, exponent)


def dimension_growth(trial: Trial, exponent: float = 0.5) -> Outcome:
    dims = trial.size((4, 8, 16), (4, 8, 16, 32), (4, 8, 16, 32))
    return boundary_growth(trial, "d", {dim: (Boundary(4, 0.5), dim) for dim in dims}, exponent)


def unit_ball_growth(trial: Trial, exponent: float = 1.5) -> Outcome:
    dims, horizon, runs = (2, 4, 8, 16), trial.size(20_000, 50_000, 50_000), trial.size(12, 32, 256)
    samples, predicted = [], []
    for dim in dims:
        scale = ridge_radius(Setting(dim, 1, horizon))
        problem = Problem.unit_ball(np.eye(dim)[0])
        samples.append(regrets(trial.branch(dim), problem, LinPHE(scale), horizon, runs))
        predicted.append((dim - 1) * scale * np.sqrt(horizon / 2))
    outcome = growth(dims, samples, exponent, "d", "regret on the unit ball")
    assert outcome.plot is not None
    heuristic = Series("(d − 1)·β_T·√(T/2), our heuristic", dims, predicted, "rings")
    return outcome.having(
        setting=f"its own sizes, LinPHE at scale β_T, T = {horizon:,}, ‖θ*‖ = 1, {runs} runs each",
        measured={**outcome.measured, "against_heuristic": outcome.measured["means"] / predicted},
        plot=replace(outcome.plot, series=[*outcome.plot.series, heuristic]),
    )


def smaller_exponent(exponent: float) -> list[Control]:
    return [Control("smaller-exponent", f"An exponent of {exponent:g}", {"exponent": exponent})]


# These fail rarely and badly, so they get more runs, and shorter ones to pay for it.
ERRATIC = {"runs": 512, "shorten": 4, "fewest_pilots": 64}

CLAIM = Claim(
    id="regret-scaling",
    title="Concentration and optimism give √T regret",
    source="Theorem 2",
    statement=STATEMENT,
    rests_on=("markov-step", "elliptical-potential", "hoeffding"),
    headline="horizon",
    checks=[
        Check(
            "horizon",
            "monte-carlo",
            "The worst-case regret of 1,000 members, divided by β_T, grows as T^{1/2} at most",
            partial(horizon_growth, policy=ensemble_of(1000)),
            [
                Control(
                    "explore-then-commit",
                    "Explore for T^{2/3}, then commit (not divided)",
                    {
                        "policy": lambda setting: ExploreThenCommit(
                            round(setting.horizon ** (2 / 3))
                        ),
                        "shorten": 4,
                        "in_beta": False,
                    },
                    drawn=True,
                ),
                Control(
                    "greedy",
                    "Greedy (not divided)",
                    {"policy": lambda setting: LinTS(scale=0), "in_beta": False, **ERRATIC},
                    drawn=True,
                ),
                Control(
                    "one-member", "One member", {"policy": ensemble_of(1), **ERRATIC}, drawn=True
                ),
            ],
            cost=lambda trial: Cost(trial.size(1, 2, 8)),
        ),
        Check(
            "per-round",
            "property",
            "A round's regret is at most γ‖X_t‖_{V⁻¹} + (2γ/p)·E‖X_t‖_{V⁻¹}, by way of g",
            per_round,
            [
                Control(
                    "smaller-constant",
                    "1.9 in place of 2",
                    {"bound": lambda *state: 0.95 * markov_bound(*state)},
                ),
                Control(
                    "no-optimism",
                    "Without the factor 1/p",
                    {"bound": lambda radius, optimism, width: markov_bound(radius, 1, width)},
                ),
            ],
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
            "Regret grows as 1/p at most",
            partial(optimism_growth, exponent=1),
            smaller_exponent(0.25),
        ),
        Check(
            "unit-ball",
            "monte-carlo",
            "With the theorem's scale, regret on the unit ball grows as d^{3/2} at most",
            unit_ball_growth,
            [Control("linear", "An exponent of 1, as for LinUCB", {"exponent": 1.0})],
            cost=lambda trial: Cost(trial.size(0.4, 3, 20), divisible=False),
        ),
        bound_check(
            "The theorem's ensemble exceeds the bound with probability ≤ 4δ", ensemble_bound, 4
        ),
    ],
)
