"""The formulas as the report displays them, typed apart from `theory/`.

A proof that takes both its premise and its conclusion from `theory/` would go through with a
constant that is wrong in both. These checks tie each formula there to the statement on its page.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

from sympy import E, log, sqrt

from theory_check.bandits.theory.radii import ridge_radius
from theory_check.bandits.theory.regret import general_bound
from theory_check.bandits.theory.setting import SYMBOLIC, Setting
from theory_check.checker.model import Check, Control, Outcome, Trial
from theory_check.checker.provers.symbolic import identities
from theory_check.papers.lee_oh_2024.formulas.ensemble_size import P_NORMAL_EXACT as P_N
from theory_check.papers.lee_oh_2024.formulas.radii import estimate_radius, perturbation_radius
from theory_check.papers.lee_oh_2024.formulas.regret import (
    ensemble_bound,
    linphe_bound,
    linucb_bound,
    second_moment_bound,
    sharper_ensemble_bound,
)
from theory_check.papers.symbols import EVERY_SETTING, S, T, d, delta, gamma, lam, p, sigma

Formula = Callable[[Setting], Any]

_VOLUME = d * log(1 + T / (d * lam))
_ELL = 2 * log(2 * T / delta)
_LEMMA_8 = sqrt(_VOLUME + 2 * log(1 / delta))
_BETA = sigma * _LEMMA_8 + sqrt(lam) * S
_GAMMA_TILDE = _BETA * (sqrt(_VOLUME + _ELL) + sqrt(d) + sqrt(_ELL))
_GAMMA = _GAMMA_TILDE + _BETA
_WIDTHS, _DEVIATION = sqrt(2 * T * _VOLUME), sqrt(2 * T / lam * log(1 / delta))
_THEOREM_2 = gamma * (1 + 2 / p) * _WIDTHS + gamma / p * _DEVIATION
_SECOND_MOMENT = gamma * _WIDTHS + 2 * gamma * sqrt(
    T * (2 * _VOLUME + log(1 / delta)) / ((1 - 1 / E) * p)
)


def _check(subject: str, pairs: Callable[..., list[tuple[Any, Any]]]) -> Check:
    @wraps(pairs)  # so that the table of faults sees which formulas can be swapped
    def test(trial: Trial, factor: int = 1, **formulas: Formula) -> Outcome:
        return identities(
            [(factor * ours, shown) for ours, shown in pairs(**formulas)], EVERY_SETTING
        )

    statement = f"What the toolkit evaluates for {subject} is what this page displays"
    return Check(
        "display", "symbolic", statement, test, [Control("double", "Twice that", {"factor": 2})]
    )


BETA = _check("β", lambda ridge=ridge_radius: [(ridge(SYMBOLIC), _BETA)])
RADII = _check(
    "γ̃ and γ",
    lambda perturbation=perturbation_radius, gamma=estimate_radius: [
        (perturbation(SYMBOLIC), _GAMMA_TILDE),
        (gamma(SYMBOLIC), _GAMMA),
    ],
)
THEOREM_2 = _check("the bound", lambda: [(general_bound(SYMBOLIC, gamma, p), _THEOREM_2)])
THEOREM_1 = _check(
    "Theorem 2 at p = p_N/4",
    lambda: [
        (ensemble_bound(SYMBOLIC), _GAMMA * (1 + 8 / P_N) * _WIDTHS + 4 * _GAMMA / P_N * _DEVIATION)
    ],
)
COROLLARY_1 = _check(
    "Theorem 2 at p = p_N/2",
    lambda: [
        (linphe_bound(SYMBOLIC), _GAMMA * (1 + 4 / P_N) * _WIDTHS + 2 * _GAMMA / P_N * _DEVIATION)
    ],
)
LINUCB = _check(
    "the bound", lambda: [(linucb_bound(SYMBOLIC), _THEOREM_2.subs({gamma: 2 * _BETA, p: 1}))]
)
SECOND_MOMENT = _check(
    "the bound, in general and at Theorem 1's γ and p,",
    lambda: [
        (second_moment_bound(SYMBOLIC, gamma, p), _SECOND_MOMENT),
        (sharper_ensemble_bound(SYMBOLIC), _SECOND_MOMENT.subs({gamma: _GAMMA, p: P_N / 4})),
    ],
)
