"""Lemma 5: the widths of the arms pulled have a small sum of squares."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import sympy
from hypothesis import strategies as st

from theory_check.bandits.laws import Array
from theory_check.claims.common import strategies
from theory_check.claims.common.symbols import EVERY_DIMENSION, T, columns, d, lam, norms
from theory_check.evidence import smt
from theory_check.evidence.model import Check, Claim, Control, Outcome, Trial
from theory_check.evidence.properties import PERSISTENT, search
from theory_check.evidence.symbolic import identities
from theory_check.theory.regression import gram_matrix
from theory_check.theory.regret import potential_bound
from theory_check.theory.setting import SYMBOLIC, Setting

STATEMENT = r"""
For λ ≥ 1 and any arms of length at most 1,

$$
\sum_{t \le T} \lVert X_t \rVert_{V_{t-1}^{-1}}^2
\le 2L_T = 2d\log\left(1 + \frac{T}{d\lambda}\right).
$$
"""


def below_logarithm(trial: Trial, least_lam: Any = 1) -> Outcome:
    (square,) = norms("u")
    margin = 2 * sympy.log(1 + square) - square
    premises = [lam >= least_lam, lam * square <= 1]  # V ⪰ λI and ‖X‖ ≤ 1
    conclusion = sympy.Eq(margin.subs(square, 0), 0) & (margin.diff(square) >= 0)
    return smt.prove(premises, conclusion, EVERY_DIMENSION)


def eigenvalues(trial: Trial, weight: int = 1) -> Outcome:
    whitened, other = columns("v h")
    length = sympy.Trace(whitened.T @ whitened)
    update = sympy.Identity(d) + weight * whitened @ whitened.T
    across = length * other - sympy.Trace(whitened.T @ other) * whitened
    pairs = [(update @ whitened, (1 + length) * whitened), (update @ across, across)]
    return identities(pairs, "every dimension")


def volume(trial: Trial, trace: Any = d * lam + T) -> Outcome:
    log_ratio = d * sympy.log(sympy.expand(trace / (d * lam)))
    return identities([(2 * log_ratio, potential_bound(SYMBOLIC))], "all d, T and λ > 0")


@dataclass(frozen=True)
class Pulls:
    arms: Array
    lam: float

    def describe(self) -> dict[str, Any]:
        return {"X": self.arms, "λ": self.lam}


def sides(case: Pulls) -> tuple[float, float]:
    horizon, dim = case.arms.shape
    squares = [
        arm @ np.linalg.solve(gram_matrix(case.lam, case.arms[:t]), arm)
        for t, arm in enumerate(case.arms)
    ]
    return sum(squares), potential_bound(Setting(dim, 1, horizon, lam=case.lam))


def counterexample(
    trial: Trial, lams: st.SearchStrategy[float] = strategies.large_lams, examples: int = 0
) -> Outcome:
    sequences = st.integers(1, 3).flatmap(lambda dim: strategies.arm_lists(dim, 1, 15))
    outcome = search(
        trial, st.builds(Pulls, sequences, lams), sides, examples or trial.size(40, 400, 5000)
    )
    return outcome.having(setting="d ≤ 3, T ≤ 15, λ from 1 to 10")


CLAIM = Claim(
    id="elliptical-potential",
    title="The elliptical potential lemma",
    source="Lemma 5",
    statement=STATEMENT,
    headline="search",
    checks=[
        Check(
            "below-logarithm",
            "smt",
            "2·log(1 + u) − u starts at 0, and rises over the range of u = ‖X‖²_{V⁻¹}",
            below_logarithm,
            [Control("small-lam", "λ ≥ 1/4", {"least_lam": sympy.Rational(1, 4)})],
        ),
        Check(
            "eigenvalues",
            "symbolic",
            "I + vvᵀ stretches v by 1 + ‖v‖², and fixes all that is orthogonal to v",
            eigenvalues,
            [Control("double", "The same for I + 2vvᵀ", {"weight": 2})],
        ),
        Check(
            "volume",
            "symbolic",
            "With the trace at dλ + T, the bound on 2·log(det V_T/λᵈ) is 2L_T",
            volume,
            [Control("longer-arms", "A trace of dλ + 2T", {"trace": d * lam + 2 * T})],
        ),
        Check(
            "search",
            "property",
            "No counterexample can be found",
            counterexample,
            [
                Control(
                    "small-lam",
                    "Without λ ≥ 1",
                    {"lams": strategies.any_lams, "examples": PERSISTENT},
                )
            ],
        ),
    ],
)
