"""Theorem 1 and Lemma 3: the regret of linear ensemble sampling."""

from collections.abc import Callable
from functools import partial
from typing import Any

import sympy

from theory_check.bandits.descriptions import Description
from theory_check.bandits.problem import standard_problem
from theory_check.bandits.sampling import price
from theory_check.bandits.theory.setting import SYMBOLIC, Setting
from theory_check.checker.model import Check, Claim, Control, Cost, Outcome, Trial
from theory_check.checker.provers import smt
from theory_check.checker.provers.kernel import Theorem
from theory_check.checker.provers.symbolic import identities, limit_in_logarithm
from theory_check.papers import formal
from theory_check.papers.lee_oh_2024 import displays
from theory_check.papers.lee_oh_2024.ensemble_regret import selection, ties
from theory_check.papers.lee_oh_2024.formulas.ensemble_size import (
    P_NORMAL_EXACT,
    PAPER,
    theorem_ensemble,
)
from theory_check.papers.lee_oh_2024.formulas.radii import estimate_radius
from theory_check.papers.lee_oh_2024.formulas.regret import ensemble_bound
from theory_check.papers.lee_oh_2024.problems import every_problem, given_small_delta
from theory_check.papers.lee_oh_2024.regret_scaling import hypotheses
from theory_check.papers.lee_oh_2024.regret_scaling.bounds import bound_check
from theory_check.papers.lee_oh_2024.regret_scaling.long_horizons import (
    long_illustration,
    setting_where,
)
from theory_check.papers.lee_oh_2024.regret_scaling.worst_case import (
    EXPLORE_THEN_COMMIT,
    horizon_growth,
)
from theory_check.papers.symbols import T, d, sigma

STATEMENT = r"""
Under Assumptions 1 and 2, on K arms, let λ ≥ 1 and m ≥ (8/p_N²)(K·log T + log(1/δ)). Select members
uniformly, and draw Gaussian perturbations of scale β_T. With probability 1 − 4δ,

$$
R(T) \le \gamma\left(1 + \frac{8}{p_N}\right)\sqrt{2TL_T}
+ \frac{4\gamma}{p_N}\sqrt{\frac{2T}{\lambda}\log\frac{1}{\delta}}
= O\left((d\log T)^{3/2}\sqrt{T}\right).
$$
"""


def order(trial: Trial, log_power: Any = sympy.S.One * 3 / 2) -> Outcome:
    ratio = ensemble_bound(SYMBOLIC) / ((d * sympy.log(T)) ** log_power * sympy.sqrt(T))
    expected = sigma * (1 + 8 / P_NORMAL_EXACT) * (sympy.sqrt(2 * d + 4) + 2) / sympy.sqrt(d)
    return identities([(limit_in_logarithm(ratio, T), expected)], "T → ∞, for all d, δ, λ, σ and S")


def uniform_in_dimension(trial: Trial, ceiling: int = 5) -> Outcome:
    factor = (sympy.sqrt(2 * d + 4) + 2) / sympy.sqrt(d)
    return smt.prove([d >= 1], factor <= ceiling, "all d ≥ 1")


def floor(setting: Setting) -> float:
    """p, times the chance of E_{2,T}: E* and the ridge ellipsoid each fail with probability δ."""
    return float(PAPER.share * (1 - 2 * setting.delta))


def both_hypotheses(
    trial: Trial, policy: Callable[[Setting], Description] = theorem_ensemble
) -> Outcome:
    setting = trial.setting
    outcome = hypotheses.optimistic_often(
        trial,
        setting,
        standard_problem(setting),
        policy(setting),
        estimate_radius(setting),
        floor(setting),
    )
    return given_small_delta(outcome, setting)


def cost(trial: Trial) -> Cost:
    runs = hypotheses.floor_runs(trial, floor(trial.setting))
    return price(trial.setting, theorem_ensemble(trial.setting), runs)


CLAIM = Claim(
    id="ensemble-regret",
    title="The regret of linear ensemble sampling",
    source="Theorem 1 and Lemma 3",
    statement=STATEMENT,
    rests_on=("concentration", "sufficient-optimism", "optimism", "regret-scaling"),
    headline="horizon",
    departures=[
        formal.VILLE,
        formal.INFIMUM,
        formal.MEASURABLE,
        formal.NOISE,
        formal.FIXED_TIES,
        "The rate is for T ≥ 2. Its constant, 2000(σ + √λ·S)(1 + log(1/δ))^{3/2}, is ours.",
        formal.SHORT_RUNS,
        "Lemma 3 is proved as far as the two conditions of Theorem 2, for a past of independent "
        "seeds. Its closing sentence, a union bound, has no statement in Coq.",
    ],
    checks=[
        formal.kernel(
            "Theorem 1, its rate, and Lemma 3",
            Theorem("theorem_1", "m ≥ members_needed K", "m ≥ 1"),
            Theorem("theorem_1_rate", "√(d * ln T) ^ 3", "√(d * ln T) ^ 2"),
            Theorem("lemma_3", "(radius + β T)", "radius"),
        ),
        *ties.CHECKS,
        selection.UNIFORM_SELECTION,
        displays.THEOREM_1,
        Check(
            "order",
            "symbolic",
            "The bound over (d·log T)^{3/2}√T tends to σ(1 + 8/p_N)(√(2d + 4) + 2)/√d",
            order,
            [Control("higher-power", "The same limit over (d·log T)²√T", {"log_power": 2})],
        ),
        Check(
            "uniform-in-d",
            "smt",
            "That limit's factor in d is at most 5",
            uniform_in_dimension,
            [Control("lower", "At most 4", {"ceiling": 4})],
        ),
        Check(
            "hypotheses",
            "monte-carlo",
            "In round T, θ_t is truly optimistic and within γ with probability ≥ (1 − 2δ)p_N/4",
            both_hypotheses,
            [hypotheses.UNPERTURBED],
            every_problem,
            cost,
        ),
        Check(
            "horizon",
            "monte-carlo",
            "At the literal m, worst-case regret divided by β_T grows as T^{1/2} at most",
            partial(horizon_growth, policy=theorem_ensemble),
            [EXPLORE_THEN_COMMIT],
            cost=lambda trial: Cost(trial.size(1, 2, 8)),
        ),
        bound_check("Regret exceeds the bound with probability ≤ 4δ", ensemble_bound, 4),
        long_illustration(
            "The same, in one run, at a horizon where the bound is half of 2ST",
            ensemble_bound,
            setting_where(ensemble_bound, 0.5),
        ),
    ],
)
