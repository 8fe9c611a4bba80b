"""Derived here: Markov's inequality on the square improves 1/p to 1/√p."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import sympy

from theory_check.bandits.laws import Array
from theory_check.claims.common import displays, symbols
from theory_check.claims.common.long_horizons import long_bound_check, setting_where
from theory_check.claims.common.regret_bounds import bound_check
from theory_check.claims.common.rounds import (
    RoundBound,
    arbitrary_rounds,
    played_rounds,
    search_rounds,
    spoiled_bounds,
)
from theory_check.claims.common.sampling import runs_to_see_double
from theory_check.claims.common.symbols import T, delta, gamma, norms, p
from theory_check.claims.common.worst_case import optimism_growth, smaller_exponent
from theory_check.evidence import smt
from theory_check.evidence.combining import for_each
from theory_check.evidence.model import Check, Claim, Control, Outcome, Trial
from theory_check.evidence.rates import Tally, at_most
from theory_check.evidence.symbolic import identities
from theory_check.theory.regret import (
    potential_bound,
    second_moment_bound,
    second_moment_step,
    sharper_ensemble_bound,
)
from theory_check.theory.setting import SYMBOLIC
from theory_check.theory.tails import CHORD_SLOPE, expectation_bound

STATEMENT = r"""
This is derived here and is not in the paper. We do not claim that it is new. Under the hypotheses
of Theorem 2, λ ≥ 1 among them, and with the same probability,

$$
R(T) \le \gamma\sqrt{2TL_T} + 2\gamma\sqrt{\frac{T\left(2L_T + \log(1/\delta)\right)}{(1 - 1/e)p}}.
$$

So the dependence on the chance of optimism is 1/√p, not 1/p.
"""


def markov_on_square(
    trial: Trial, step: Callable[[Any, Any, Any], Any] = second_moment_step
) -> Outcome:
    gap, chance, if_optimistic, otherwise, square = norms(
        "g chance square_if_optimistic square_otherwise mean_square_width"
    )
    premises = [
        p <= chance,
        chance <= 1,
        if_optimistic >= gap**2,
        chance * if_optimistic + (1 - chance) * otherwise <= (2 * gamma) ** 2 * square,
    ]
    domain = "every law of θ_t: conditional means of (J(θ_t) − J(θ⁻))² are reals"
    return smt.prove(premises, gap <= step(gamma, p, square), domain)


def chord(trial: Trial, slope: Any = CHORD_SLOPE) -> Outcome:
    y = sympy.Symbol("y", real=True)
    margin = 1 - slope * y - sympy.exp(-y)
    pairs = [(margin.subs(y, 0), 0), (margin.subs(y, 1), 0), (margin.diff(y, 2), -sympy.exp(-y))]
    return identities(pairs, "all y in [0, 1]")


def assembly(trial: Trial, expected_share: int = 1) -> Outcome:
    regret, widths, roots, squares, expected = norms("R sum_w sum_root_Ew2 sum_w2 sum_Ew2")
    premises = [
        *symbols.IN_RANGE,
        symbols.lam >= 1,
        regret <= gamma * widths + second_moment_step(gamma, p, roots**2),
        widths**2 <= T * squares,  # Cauchy–Schwarz
        roots**2 <= T * expected,  # and again
        squares <= potential_bound(SYMBOLIC),
        expected <= expected_share * expectation_bound(squares, delta),
    ]
    conclusion = regret <= second_moment_bound(SYMBOLIC, gamma, p)
    anchor = symbols.ANCHOR | {gamma: 1, p: sympy.Rational(1, 4)}
    return smt.prove(premises, conclusion, f"{symbols.LARGE_LAM}; all γ and p > 0", anchor)


def root_mean_square(radius: float, optimism: float, widths: Array) -> float:
    return float(second_moment_step(radius, optimism, np.mean(widths**2)))


def per_round(trial: Trial, bound: RoundBound = root_mean_square) -> Outcome:
    outcome = search_rounds(
        trial, arbitrary_rounds() | played_rounds(), bound, trial.size(20, 200, 2000)
    )
    return outcome.having(setting="arbitrary and played states with d ≤ 3, and two built ones")


def expectations(trial: Trial, confidence: bool = True) -> Outcome:
    biases, failure, horizon = (
        {f"coins of bias {bias}": bias for bias in (0.05, 0.2, 0.5)},
        0.05,
        150,
    )

    def against(branch: Trial, name: str) -> Outcome:
        runs = runs_to_see_double(failure, branch.false_alarm, failure / 2)
        totals = np.cumsum(branch.rng().random((runs, horizon)) < biases[name], axis=1)
        bounds = expectation_bound(totals, failure if confidence else 1.0)
        # An adversary sets every later Y_t to 0 once the inequality has failed.
        broken = np.any(biases[name] * np.arange(1, horizon + 1) > bounds, axis=1)
        return at_most(Tally.of(broken), failure, branch.false_alarm, "Σ E_tY_t passed the bound")

    return for_each(trial, list(biases), against).having(
        setting=f"its own sizes, T = {horizon}, δ = {failure}, an adversary that stops when ahead",
        blind_spot="The far tail, and cleverer adversaries.",
    )


CLAIM = Claim(
    id="second-moment",
    title="The bound holds with 1/√p in place of 1/p",
    source="derived here",
    statement=STATEMENT,
    rests_on=("markov-step", "elliptical-potential"),
    headline="optimism",
    checks=[
        Check(
            "markov",
            "smt",
            "Markov's inequality on the square gives g ≤ 2γ√(E‖X_t‖²_{V⁻¹}/p)",
            markov_on_square,
            [
                Control(
                    "no-optimism",
                    "Without p",
                    {"step": lambda radius, _, square: second_moment_step(radius, 1, square)},
                )
            ],
        ),
        Check(
            "per-round",
            "property",
            "No counterexample to that can be found",
            per_round,
            spoiled_bounds(root_mean_square),
        ),
        Check(
            "chord",
            "symbolic",
            "1 − (1 − 1/e)y − e⁻ʸ is concave, and zero at 0 and at 1",
            chord,
            [Control("steeper", "A slope of 1", {"slope": 1})],
        ),
        Check(
            "expectations",
            "monte-carlo",
            "Σ E_tY_t passes (ΣY_t + log(1/δ))/(1 − 1/e) with probability ≤ δ",
            expectations,
            [Control("no-confidence", "Without log(1/δ)", {"confidence": False})],
        ),
        Check(
            "assembly",
            "smt",
            "Summing over the rounds gives the bound",
            assembly,
            [Control("larger-sum", "Σ E_tY_t may be twice as large", {"expected_share": 2})],
        ),
        Check(
            "optimism",
            "monte-carlo",
            "The boundary policy's regret grows as 1/√p at most",
            partial(optimism_growth, exponent=0.5),
            smaller_exponent(0.25),
        ),
        bound_check(
            "The theorem's ensemble exceeds it with probability ≤ 4δ", sharper_ensemble_bound, 4
        ),
        long_bound_check(
            "The same, at a horizon where the bound is below 2ST",
            sharper_ensemble_bound,
            4,
            setting_where(sharper_ensemble_bound, 0.95),
        ),
        displays.SECOND_MOMENT,
    ],
)
