"""Growth exponents, as log-log slopes of means.

No finite range can refute an asymptotic rate, and the intervals are approximate. So an exponent
is supported or inconclusive, and never refuted.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

from theory_check.evidence.budget import PRINTED_POWER, SUPPORT_ERROR
from theory_check.evidence.model import Outcome, Verdict
from theory_check.evidence.words import number

TOLERANCE = 0.1


@dataclass(frozen=True)
class Slope:
    """`low` and `high` are approximate one-sided 99% limits."""

    value: float
    error: float
    low: float
    high: float
    samples: int


def fit_slope(sizes: ArrayLike, samples: Sequence[NDArray[np.float64]]) -> Slope:
    """The least-squares slope of log(mean of samples[i]) on log(sizes[i]), by the delta method."""
    centred = np.log(sizes) - np.mean(np.log(sizes))
    weights = centred / (centred @ centred)
    means = np.array([sample.mean() for sample in samples])
    relative_errors = np.array([scipy.stats.sem(sample) for sample in samples]) / means
    value, error = float(weights @ np.log(means)), float(np.linalg.norm(weights * relative_errors))
    # The smallest sample's degrees of freedom: a conservative stand-in for Welch's.
    margin = error * float(scipy.stats.t.isf(SUPPORT_ERROR, min(map(len, samples)) - 1))
    return Slope(value, error, value - margin, value + margin, sum(map(len, samples)))


def detectable_exponent(slope: Slope, exponent: float) -> float:
    """The true slope at which the interval lies wholly above the limit 99% of the time."""
    luck = slope.error * float(scipy.stats.norm.ppf(PRINTED_POWER))
    return exponent + TOLERANCE + (slope.value - slope.low) + luck


def exponent_at_most(slope: Slope, exponent: float, variable: str) -> Outcome:
    limit = exponent + TOLERANCE
    summary = (
        f"The exponent of {variable} is {slope.value:.3f} (approximate 99% limits "
        f"{slope.low:.3f} and {slope.high:.3f}), against {exponent:g} + {TOLERANCE:g}."
    )
    if slope.low <= limit < slope.high and slope.value != limit:
        needed = slope.samples * ((slope.high - slope.value) / (slope.value - limit)) ** 2
        summary += f" At this slope about {number(needed)} runs would settle it."
    return Outcome(
        Verdict.SUPPORTED if slope.high <= limit else Verdict.INCONCLUSIVE,
        summary,
        samples=slope.samples,
        detects=f"an exponent of {detectable_exponent(slope, exponent):.2f}",
        blind_spot="Growth beyond the range tried, and logarithmic factors.",
        measured={"slope": slope.value, "lower": slope.low, "upper": slope.high, "limit": limit},
        contradicted=slope.low > limit,
    )
