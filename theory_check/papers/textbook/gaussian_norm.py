"""Lemmas 7 and 13: the length of a Gaussian vector."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
import sympy

from theory_check.bandits.sampling import runs_to_see_double
from theory_check.checker.combining import for_each
from theory_check.checker.model import Check, Claim, Control, Outcome, Trial
from theory_check.checker.provers import smt
from theory_check.checker.provers.intervals import ball, certify, chi_square_tail
from theory_check.checker.provers.kernel import Theorem
from theory_check.checker.statistics.rates import Tally, at_most
from theory_check.checker.words import number
from theory_check.papers import formal
from theory_check.papers.symbols import ANCHOR, d, delta, norms
from theory_check.papers.textbook.tails import chi_square_threshold, gaussian_norm_radius

STATEMENT = r"""
Laurent and Massart show that P(χ²_d − d ≥ 2√(dx) + 2x) ≤ e⁻ˣ. So a standard normal Z in ℝ^d has

$$
\Pr\left(\lVert Z \rVert \ge \sqrt{d} + \sqrt{2\log(1/\delta)}\right) \le \delta.
$$
"""

DIMS = (1, 2, 3, 5, 10, 30, 100, 1000)
EXPONENTS = (sympy.Rational(1, 10), sympy.Integer(1), sympy.Integer(5), sympy.Integer(20))


def single_root(dim: Any, exponent: Any) -> Any:
    """The threshold with √(dx) for 2√(dx)."""
    return chi_square_threshold(dim, exponent) - sympy.sqrt(dim * exponent)


def exact_tails(
    trial: Trial, threshold: Callable[[Any, Any], Any] = chi_square_threshold
) -> Outcome:
    cases = {
        f"d = {dim}, x = {x}": (chi_square_tail(dim, ball(threshold(dim, x))), ball(sympy.exp(-x)))
        for dim, x in product(DIMS, EXPONENTS)
    }
    return certify(cases, f"only d in {DIMS} and x in {EXPONENTS}")


def square(trial: Trial, radius: Callable[[Any, Any], Any] = gaussian_norm_radius) -> Outcome:
    (length,) = norms("length")
    premises = [d >= 1, delta < 1, length >= radius(d, delta)]
    conclusion = length**2 >= chi_square_threshold(d, sympy.log(1 / delta))
    return smt.prove(premises, conclusion, "all d ≥ 1 and 0 < δ < 1", ANCHOR)


def sampled(trial: Trial, radius: Callable[[Any, Any], Any] = gaussian_norm_radius) -> Outcome:
    dims, failure = {f"d = {dim}": dim for dim in (1, 5, 100)}, 0.2

    def in_dimension(branch: Trial, name: str) -> Outcome:
        runs = runs_to_see_double(failure, branch.false_alarm, typical=failure / 2)
        lengths = np.linalg.norm(branch.rng().standard_normal((runs, dims[name])), axis=1)
        beyond = Tally.of(lengths >= radius(dims[name], failure))
        return at_most(beyond, failure, branch.false_alarm, "‖Z‖ reached the radius")

    return for_each(trial, list(dims), in_dimension).having(
        setting=f"its own sizes, δ = {failure}", blind_spot="The far tail."
    )


def without_dimension(dim: Any, failure: Any) -> Any:
    return gaussian_norm_radius(0, failure)


def extraction_remark() -> str:
    dim, exponent = 100, sympy.Integer(5)
    tail = float(chi_square_tail(dim, ball(single_root(dim, exponent))))
    return (
        "Our machine-extracted copy has √(dx) for 2√(dx) in Lemma 13. We have not confirmed that "
        "the paper does, and do not attribute it to the authors; Lemma 7 has the 2. Without it the "
        f"bound is false: at d = {dim} and x = {exponent} the tail is {number(tail)}, above "
        f"e⁻ˣ = {number(float(sympy.exp(-exponent)))}. It serves as a control."
    )


NO_DIMENSION = Control("no-dimension", "The radius without √d", {"radius": without_dimension})

CLAIM = Claim(
    id="gaussian-norm",
    title="The length of a Gaussian vector",
    source="Lemmas 7 and 13",
    statement=STATEMENT,
    headline="sampled",
    remarks=[extraction_remark],
    departures=[
        "Lemma 13 is stated with 2√(dx), as in Laurent and Massart, where our copy of the paper "
        "has √(dx). The paper cites it, and Coq proves it.",
        formal.MEASURABLE,
    ],
    checks=[
        formal.kernel(
            "Lemmas 7 and 13",
            Theorem("lemma_7", "√d + √(2 * ln (1 / δ))", "√(2 * ln (1 / δ))"),
            Theorem("lemma_13", "2 * √(d * x)", "√(d * x)"),
        ),
        Check(
            "exact-tails",
            "interval",
            "The exact χ² tail is at most e⁻ˣ, on a grid",
            exact_tails,
            [Control("single-root", "√(dx) in place of 2√(dx)", {"threshold": single_root})],
        ),
        Check(
            "square", "smt", "The radius, squared, is beyond that threshold", square, [NO_DIMENSION]
        ),
        Check(
            "sampled",
            "monte-carlo",
            "‖Z‖ reaches the radius with probability ≤ δ",
            sampled,
            [NO_DIMENSION],
        ),
    ],
)
