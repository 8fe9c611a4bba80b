"""Means and ratios of means, with approximate limits. They can support but never refute."""

import math
from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import NDArray

from theory_check.checker.error_rates import PRINTED_POWER, SUPPORT_ERROR
from theory_check.checker.outcome import Margin, Outcome, Verdict
from theory_check.checker.words import number, outward


@dataclass(frozen=True)
class Estimate:
    """`low` and `high` are approximate one-sided 99% limits."""

    value: float
    error: float
    samples: int

    @property
    def margin(self) -> float:
        return self.error * float(scipy.stats.t.isf(SUPPORT_ERROR, self.samples - 1))

    @property
    def low(self) -> float:
        return self.value - self.margin

    @property
    def high(self) -> float:
        return self.value + self.margin

    def __str__(self) -> str:
        places = 1 - math.floor(math.log10(self.margin)) if 0 < self.margin < math.inf else 2
        return "{:,.{places}f} ± {:,.{places}f}".format(
            self.value, self.margin, places=min(max(places, 0), 4)
        )


def mean_of(values: NDArray[np.float64]) -> Estimate:
    return Estimate(float(values.mean()), float(scipy.stats.sem(values)), len(values))


def ratio_of(top: NDArray[np.float64], bottom: NDArray[np.float64]) -> Estimate:
    """mean(top)/mean(bottom) by the delta method. Entries in one place may be dependent."""
    ratio = float(top.mean() / bottom.mean())
    return Estimate(ratio, mean_of((top - ratio * bottom) / bottom.mean()).error, len(top))


def stays_below(estimate: Estimate, limit: float, subject: str) -> Outcome:
    """Test that the true value is at most `limit`. `subject` begins the sentence."""
    summary = f"{subject} is {estimate}. The claim allows {limit:g}."
    if estimate.low <= limit < estimate.high and estimate.value != limit:
        needed = estimate.samples * (estimate.margin / (estimate.value - limit)) ** 2
        summary += f" At this value about {number(needed)} runs would settle it."
    luck = estimate.error * float(scipy.stats.norm.ppf(PRINTED_POWER))
    return Outcome(
        Verdict.SUPPORTED if estimate.high <= limit else Verdict.INCONCLUSIVE,
        summary,
        samples=estimate.samples,
        closeness=estimate.value - limit,
        detects=f"a value of {number(outward(limit + estimate.margin + luck))}",
        blind_spot="A mean can miss runs that are very rare and very bad.",
        measured={"value": estimate.value, "lower": estimate.low, "upper": estimate.high},
        margin=Margin(
            estimate.value,
            most=limit,
            limits=(estimate.low, estimate.high),
            approximate=True,
            quantity=subject[:1].lower() + subject[1:],
        ),
        contradicted=estimate.low > limit,
    )
