"""The tail bounds of the auxiliary lemmas."""

import sympy

from theory_check.checker.algebra import Real, constant, exp, log, sqrt

LEMMA_11_LIFT = sympy.Rational(1, 3)
LEMMA_11_CHANCE = sympy.Rational(1, 100)
"""Lemma 11: P(uᵀZ ≥ ‖u‖/3) ≥ 0.01."""

CHORD_SLOPE = 1 - sympy.exp(-1)
"""e⁻ʸ ≤ 1 − (1 − 1/e)y on [0, 1]."""


def hoeffding_tail(count: Real, span: Real, deviation: Real) -> Real:
    """exp(−2r²/(n(b − a)²)) bounds the chance that a centred sum of n increments exceeds r."""
    return exp(-2 * deviation**2 / (count * span**2))


def hoeffding_radius(count: Real, span: Real, failure: Real) -> Real:
    """(b − a)√(n·log(1/δ)/2), the radius of Lemma 12."""
    return span * sqrt(count * log(1 / failure) / 2)


def chi_square_threshold(dim: Real, exponent: Real) -> Real:
    """d + 2√(dx) + 2x, which χ²_d reaches with probability ≤ e⁻ˣ (Laurent and Massart)."""
    return dim + 2 * sqrt(dim * exponent) + 2 * exponent


def subgaussian_norm_radius(dim: Real, failure: Real) -> Real:
    """√(2d + 4·log(1/δ)), the radius of Lemma 10 for 1-sub-Gaussian coordinates."""
    return sqrt(2 * dim + 4 * log(1 / failure))


def expectation_bound(total: Real, failure: Real) -> Real:
    """(ΣY_t + log(1/δ))/(1 − 1/e), which bounds Σ E_tY_t for Y_t in [0, 1] (derived here)."""
    return (total + log(1 / failure)) / constant(CHORD_SLOPE, like=failure)


def gaussian_norm_radius(dim: Real, failure: Real) -> Real:
    """√d + √(2·log(1/δ)), the radius of Lemma 7."""
    return sqrt(dim) + sqrt(2 * log(1 / failure))
