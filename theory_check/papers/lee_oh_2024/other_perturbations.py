"""Lemmas 10 and 11: perturbations need not be Gaussian."""

from dataclasses import replace
from itertools import combinations_with_replacement, product
from typing import Any

import numpy as np
import sympy

from theory_check.bandits.descriptions import Ensemble
from theory_check.bandits.engine.experiment import Census
from theory_check.bandits.laws import Array, draw
from theory_check.bandits.sampling import runs_to_see_double
from theory_check.bandits.theory.radii import ridge_radius, self_normalised_radius
from theory_check.bandits.theory.setting import Setting
from theory_check.checker.combining import for_each
from theory_check.checker.model import Check, Claim, Control, Cost, Outcome, Trial
from theory_check.checker.provers.exhaustive import holds_throughout
from theory_check.checker.provers.intervals import ball, certify
from theory_check.checker.provers.kernel import Theorem
from theory_check.checker.provers.symbolic import identities
from theory_check.checker.statistics.rates import (
    Tally,
    at_least,
    at_most,
    runs_for_floor,
    runs_needed,
)
from theory_check.papers import formal
from theory_check.papers.lee_oh_2024.formulas.certified_size import certified_size
from theory_check.papers.lee_oh_2024.formulas.ensemble_size import Reading
from theory_check.papers.lee_oh_2024.optimism.adaptive import lowest_shares, share_stays_up
from theory_check.papers.textbook.tails import (
    LEMMA_11_CHANCE,
    LEMMA_11_LIFT,
    subgaussian_norm_radius,
)

STATEMENT = r"""
If W has i.i.d. s-sub-Gaussian coordinates, and Z has i.i.d. symmetric 1-sub-Gaussian ones of
variance at least ½, then for any fixed u,

$$
\Pr\left(\lVert W \rVert > s\sqrt{2d + 4\log(1/\delta)}\right) \le \delta,
\qquad \Pr\left(u^\top Z \ge \frac{\lVert u \rVert}{3}\right) \ge 0.01.
$$
"""

LAWS = ("rademacher", "uniform", "binomial")
LIFT, CHANCE = float(LEMMA_11_LIFT), float(LEMMA_11_CHANCE)
# The figures that the proof of Lemma 11 passes through.
CUT, FAR_SHARE, TWO_SIDED = 4, sympy.Rational(121, 10_000), sympy.Rational(23, 1000)


def far_tail(trial: Trial, cut: int = CUT) -> Outcome:
    square = sympy.Symbol("x", positive=True)
    tail = 2 * sympy.exp(-square / 2)
    bound = cut**2 * tail.subs(square, cut**2) + sympy.integrate(tail, (square, cut**2, sympy.oo))
    return identities([(bound, 36 * sympy.exp(-8))], "one number")


def constants(trial: Trial, chance: Any = LEMMA_11_CHANCE) -> Outcome:
    middle = (sympy.S.Half - LEMMA_11_LIFT**2 - FAR_SHARE) / CUT**2
    cases = {
        "36e⁻⁸ against 0.0121": (36 * sympy.exp(-8), FAR_SHARE),
        "0.023 against (1/2 − 1/9 − 0.0121)/16": (TWO_SIDED, middle),
        f"{float(chance)} against 0.023/2": (chance, TWO_SIDED / 2),
    }
    return certify({name: (ball(a), ball(b)) for name, (a, b) in cases.items()}, "three numbers")


def rademacher_exactly(trial: Trial, lift: float = LIFT) -> Outcome:
    cases = {}
    for size in range(1, 8):
        signs = np.array(list(product((-1, 1), repeat=size)))
        for weights in combinations_with_replacement(range(1, 5), size):
            cases[f"u = {weights}"] = (
                CHANCE,
                np.mean(signs @ weights >= lift * np.linalg.norm(weights)),
            )
    return holds_throughout(cases, "every u with up to 7 coordinates from 1 to 4, and every sign")


def sampled_norm(trial: Trial, spread: float = 1) -> Outcome:
    cases, failure = (
        {f"{law}, d = {dim}": (law, dim) for law, dim in product(LAWS, (1, 3, 20))},
        0.5,
    )

    def under(branch: Trial, name: str) -> Outcome:
        law, dim = cases[name]
        runs = runs_to_see_double(failure, branch.false_alarm, failure / 2)
        lengths = spread * np.linalg.norm(draw(law, branch.rng(), (runs, dim)), axis=1)
        beyond = Tally.of(lengths > subgaussian_norm_radius(dim, failure))
        return at_most(beyond, failure, branch.false_alarm, "‖W‖ passed the radius")

    return for_each(trial, list(cases), under).having(
        setting=f"its own sizes, δ = {failure}", blind_spot="The far tail, which bounded laws lack."
    )


def sampled_lift(trial: Trial, spread: float = 1) -> Outcome:
    directions = {
        "one coordinate": [1.0],
        "two equal": [1.0, 1.0],
        "ten, halving": 0.5 ** np.arange(10),
    }
    cases = {f"{law}, {name}": (law, np.array(u)) for law in LAWS for name, u in directions.items()}

    def under(branch: Trial, name: str) -> Outcome:
        law, u = cases[name]
        draws = spread * draw(
            law, branch.rng(), (runs_for_floor(CHANCE, branch.false_alarm), len(u))
        )
        lifted = Tally.of(draws @ u >= LIFT * np.linalg.norm(u))
        return at_least(lifted, CHANCE, branch.false_alarm, "uᵀZ reached ‖u‖/3")

    return for_each(trial, list(cases), under).having(
        setting="its own sizes", blind_spot="Laws nearer to the lemma's edge than these three."
    )


def in_the_ensemble(trial: Trial, members: int | None = None) -> Outcome:
    setting = Setting(
        dim=2, num_arms=2, horizon=trial.size(8, 50, 200), delta=trial.size(0.04, 0.05, 0.05)
    )
    failure = setting.delta / (2 * setting.horizon)
    reading = Reading(CHANCE - 2 * failure, (CHANCE - 2 * failure) / 2, within_radius=True)
    scale, size = ridge_radius(setting) / LIFT, members or certified_size(setting, reading)
    cap = scale * (
        self_normalised_radius(setting, failure) + subgaussian_norm_radius(setting.dim, failure)
    )

    def under(branch: Trial, law: str) -> Outcome:
        def fractions(
            trial: Trial, reading: Reading, members: int, runs: int
        ) -> tuple[Array, Array]:
            policy = Ensemble(members, scale, setting.lam, perturbation=law)
            return lowest_shares(trial, policy, Census(LIFT, cap), runs)

        runs = runs_needed(setting.delta, branch.false_alarm)
        return share_stays_up(replace(branch, setting=setting), reading, size, runs, fractions)

    return for_each(trial, LAWS, under).having(
        setting=f"its own sizes, {setting}; scale 3β_T, q = 0.01 − δ/T and p = q/2 (our choices)",
        plot=None,
    )


CLAIM = Claim(
    id="other-perturbations",
    title="Perturbations need not be Gaussian",
    source="Lemmas 10 and 11",
    statement=STATEMENT,
    rests_on=("self-normalised",),
    headline="sampled-lift",
    departures=[
        "Coq proves the two lemmas, and no regret bound for such perturbations, which Remark 3 "
        "claims. The ensemble is only run with Rademacher, uniform and centred binomial laws of "
        "variance 1.",
        formal.MEASURABLE,
        formal.SUB_GAUSSIAN,
        "Another route: Lemma 10 is proved by a mixture in one dimension, without Lemma 8. Lemma "
        "11 bounds the far tail of uᵀZ by exponential moments, without integrating it.",
    ],
    checks=[
        formal.kernel(
            "Lemmas 10 and 11",
            Theorem("lemma_10", "2 * d + 4", "4"),
            Theorem("lemma_11", "variance ≥ 1 / 2", "variance ≥ 1 / 16"),
        ),
        Check(
            "far-tail",
            "symbolic",
            "The sub-Gaussian tail beyond 4 holds at most 36e⁻⁸ of the variance",
            far_tail,
            [Control("nearer", "The same beyond 3", {"cut": 3})],
        ),
        Check(
            "constants",
            "interval",
            "The chain of constants in Lemma 11 holds",
            constants,
            [Control("higher", "0.012 in place of 0.01", {"chance": sympy.Rational(12, 1000)})],
        ),
        Check(
            "rademacher",
            "exact",
            "For Rademacher Z the exact chance is at least 0.01",
            rademacher_exactly,
            [Control("higher", "1.01‖u‖ in place of ‖u‖/3", {"lift": 1.01})],
        ),
        Check(
            "sampled-norm",
            "monte-carlo",
            "‖W‖ passes the radius with probability ≤ δ",
            sampled_norm,
            [Control("wider", "Coordinates that are twice as large", {"spread": 2})],
        ),
        Check(
            "sampled-lift",
            "monte-carlo",
            "uᵀZ reaches ‖u‖/3 with probability ≥ 0.01",
            sampled_lift,
            [Control("less-variance", "A variance of 1/16", {"spread": 0.25})],
        ),
        Check(
            "ensemble",
            "monte-carlo",
            "In the adaptive algorithm with each law, enough members count in every round",
            in_the_ensemble,
            [Control("lone-member", "One member", {"members": 1})],
            cost=lambda trial: Cost(trial.size(0.6, 2, 10)),
        ),
    ],
)
