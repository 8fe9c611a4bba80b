"""Finite-sample tests of equality in law. An equality is supported only within a tolerance."""

import math
from collections.abc import Callable, Sequence

import numpy as np
import scipy
from numpy.typing import NDArray

from theory_check.checker.error_rates import MISS, PRINTED_POWER, SUPPORT_ERROR
from theory_check.checker.outcome import Margin, Outcome, Verdict
from theory_check.checker.statistics.rates import Tally
from theory_check.checker.words import number, outward

_DISTANCE = "distance between the two laws"


def band(samples: int, error: float) -> float:
    """An empirical distribution function strays further with probability ≤ error (Massart 1990)."""
    return math.sqrt(math.log(2 / error) / (2 * samples))


def samples_for_law(tolerance: float) -> int:
    """Enough for `follows_law` to support a true law, but for a chance of MISS."""
    return math.ceil(((band(1, MISS) + band(1, SUPPORT_ERROR)) / tolerance) ** 2)


def detectable_distance(samples: int, false_alarm: float, power: float = PRINTED_POWER) -> float:
    """A law whose distribution function is this far off is refuted with probability ≥ `power`.

    It suffices that the sample is not too near the claimed law at the one worst point, and there
    Hoeffding's one-sided bound applies.
    """
    return band(samples, false_alarm) + band(samples, 2 * (1 - power))


def follows_law(
    values: NDArray[np.float64],
    cdf: Callable[[NDArray[np.float64]], NDArray[np.float64]],
    tolerance: float,
    false_alarm: float,
) -> Outcome:
    """Kolmogorov's test that independent `values` have the continuous distribution `cdf`."""
    samples = len(values)
    distance = float(scipy.stats.ks_1samp(values, cdf, method="asymp").statistic)
    upper = distance + band(samples, SUPPORT_ERROR)
    refuted = distance > band(samples, false_alarm)
    summary = (
        f"In {samples:,} samples, the Kolmogorov–Smirnov distance from the claimed law is "
        f"{number(distance, 2)}."
    )
    detectable = detectable_distance(samples, false_alarm)
    return _equality(refuted, distance, upper, tolerance, samples, summary).having(
        detects=f"a distance of {number(outward(detectable, digits=2))}"
    )


def samples_for_cells(cells: int, tolerance: float) -> int:
    """Enough for `same_law` to support equal laws, whatever they are, but for a chance of MISS."""
    # The two rates differ by √2 bands at most, and each confidence limit adds one more.
    margin = math.sqrt(2) * band(1, MISS / cells) + 2 * band(1, SUPPORT_ERROR / (2 * cells))
    return math.ceil((margin / tolerance) ** 2)


def detectable_gap(samples: int, cells: int, false_alarm: float) -> float:
    """The same for one cell of `same_law`, where both samples are random."""
    return math.sqrt(2) * detectable_distance(samples, false_alarm / cells)


def same_law(
    first: NDArray[np.int64],
    second: NDArray[np.int64],
    names: Sequence[str],
    tolerance: float,
    false_alarm: float,
) -> Outcome:
    """Test that two samples of one size, given as counts of the cells `names`, have one law.

    Fisher's exact test in each cell can refute. Support needs every cell's two probabilities to be
    within `tolerance` of each other, by confidence limits that hold for all cells at once.
    """
    samples, cells = int(first.sum()), len(names)
    # The samples are of one size, so the conditional law is symmetric and its lower tail serves.
    tails = scipy.stats.hypergeom.cdf(
        np.minimum(first, second), 2 * samples, first + second, samples
    )
    error = SUPPORT_ERROR / (4 * cells)
    upper = max(
        Tally(int(max(pair)), samples).upper(error) - Tally(int(min(pair)), samples).lower(error)
        for pair in zip(first, second, strict=True)
    )
    gaps = np.abs(first - second) / samples
    worst = int(gaps.argmax())
    summary = (
        f"Over {samples:,} runs of each, the frequencies differ most for {names[worst]}, by "
        f"{number(gaps[worst], 2)}."
    )
    detectable = detectable_gap(samples, cells, false_alarm)
    refuted = bool(2 * cells * tails.min() < false_alarm)
    return _equality(refuted, gaps[worst], upper, tolerance, samples, summary).having(
        detects=f"one probability that differs by {number(outward(detectable, digits=2))}"
    )


def _equality(
    refuted: bool, distance: float, upper: float, tolerance: float, samples: int, summary: str
) -> Outcome:
    measured = {"distance": float(distance), "upper": upper, "tolerance": tolerance}
    verdict = Verdict.REFUTED if refuted else Verdict.SUPPORTED
    if refuted:
        summary += " That is too large to be chance."
    else:
        summary += f" The test allows {tolerance:g}."
    if not refuted and not upper <= tolerance:
        verdict = Verdict.INCONCLUSIVE
        # The margin shrinks as 1/√n, and at a quarter of the tolerance a verdict is likely.
        needed = samples * (4 * (upper - distance) / tolerance) ** 2
        summary += f" That is too few samples to tell. About {number(needed)} would settle it."
    return Outcome(
        verdict,
        summary,
        samples=samples,
        closeness=float(distance / tolerance),
        measured=measured,
        margin=Margin(float(distance), most=tolerance, limits=(0.0, upper), quantity=_DISTANCE),
        witness=measured if refuted else None,
    )
