"""Estimates as the series of a plot."""

from collections.abc import Sequence

from numpy.typing import ArrayLike

from theory_check.checker.plots import Series
from theory_check.checker.statistics.means import Estimate
from theory_check.checker.statistics.rates import Tally


def with_limits(label: str, x: ArrayLike, found: Sequence[Estimate]) -> Series:
    values, lows, highs = zip(*((each.value, each.low, each.high) for each in found), strict=True)
    return Series(label, x, values, "points", lows, highs)


def rates_with_limits(label: str, x: ArrayLike, found: Sequence[Tally]) -> Series:
    lows, highs = [each.lower() for each in found], [each.upper() for each in found]
    return Series(label, x, [each.rate for each in found], "points", lows, highs)
