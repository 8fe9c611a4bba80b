"""Growth exponents, as log-log slopes of means.

No finite range can refute an asymptotic rate. So an exponent is supported or inconclusive, and
never refuted.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

from theory_check.checker.error_rates import MISS, PRINTED_POWER, SUPPORT_ERROR
from theory_check.checker.outcome import Margin, Outcome, Verdict
from theory_check.checker.words import number, outward

TOLERANCE = 0.1


@dataclass(frozen=True)
class Slope:
    """`low` and `high` are one-sided 99% limits, which are `approximate` or hold at any size."""

    value: float
    error: float
    low: float
    high: float
    samples: int
    approximate: bool = True


def _weights(sizes: ArrayLike) -> NDArray[np.float64]:
    """The slope is the sum of these times the logarithms of the means."""
    centred = np.log(sizes) - np.mean(np.log(sizes))
    return np.asarray(centred / (centred @ centred))


def runs_for_slope(sizes: ArrayLike, variation: float) -> int:
    """Runs at each size to support a true exponent, and to catch one twice the tolerance above it.

    `variation` is the standard deviation of a run over its mean, as planned for.
    """
    spread, luck = variation * np.linalg.norm(_weights(sizes)), scipy.stats.norm.isf(MISS)
    return next(
        runs
        for runs in count(2)
        if (scipy.stats.t.isf(SUPPORT_ERROR, runs - 1) + luck) * spread <= TOLERANCE * np.sqrt(runs)
    )


def fit_slope(sizes: ArrayLike, samples: Sequence[NDArray[np.float64]]) -> Slope:
    """The least-squares slope of log(mean of samples[i]) on log(sizes[i]), by the delta method."""
    weights = _weights(sizes)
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
        f"The measured exponent of {variable} is {slope.value:.3f}. The claimed exponent is "
        f"{exponent:g}, and the test accepts up to {limit:g}."
    )
    if slope.low <= limit < slope.high and slope.value != limit:
        needed = slope.samples * ((slope.high - slope.value) / (slope.value - limit)) ** 2
        summary += f" At this slope about {number(needed)} runs would settle it."
    return Outcome(
        Verdict.SUPPORTED if slope.high <= limit else Verdict.INCONCLUSIVE,
        summary,
        samples=slope.samples,
        detects=f"an exponent of {number(outward(detectable_exponent(slope, exponent)))}",
        blind_spot="A fitted exponent misses logarithms, and growth beyond the range tried.",
        measured={"slope": slope.value, "lower": slope.low, "upper": slope.high, "limit": limit},
        margin=Margin(
            slope.value,
            most=limit,
            limits=(slope.low, slope.high),
            approximate=slope.approximate,
            quantity=f"exponent of {variable}",
        ),
        contradicted=slope.low > limit,
    )
