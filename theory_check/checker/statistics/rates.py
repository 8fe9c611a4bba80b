"""Exact binomial tests of "this happens with probability at most, at least or exactly p".

Each flag must come from an independent run.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from decimal import ROUND_FLOOR
from typing import Self

import numpy as np
import scipy
from numpy.typing import ArrayLike

from theory_check.checker.budget import MISS, PRINTED_POWER, SUPPORT_ERROR
from theory_check.checker.model import Outcome, Verdict
from theory_check.checker.words import number, outward

_MOST_RUNS = 10**13


@dataclass(frozen=True)
class Tally:
    hits: int
    runs: int

    @classmethod
    def of(cls, flags: ArrayLike) -> Self:
        return cls(int(np.count_nonzero(flags)), int(np.size(flags)))

    @property
    def rate(self) -> float:
        return self.hits / self.runs

    def lower(self, error: float = SUPPORT_ERROR) -> float:
        """Clopper and Pearson's one-sided limit: above the true rate with probability ≤ error."""
        return _rate_at(error, scipy.special.betainc, self.hits, self.runs) if self.hits else 0.0

    def upper(self, error: float = SUPPORT_ERROR) -> float:
        if self.hits == self.runs:
            return 1.0
        return _rate_at(error, scipy.special.betaincc, self.hits + 1, self.runs)


def _rate_at(chance: float, tail: Callable[..., float], hits: float, runs: int) -> float:
    """The rate at which a binomial tail is `chance`: betainc is P(≥ hits), and betaincc P(< hits).

    SciPy's own inverse, `beta.ppf`, is off by a factor of two at 1,000 hits in 1e8 runs.
    """

    def excess(rate: float) -> float:
        return tail(float(hits), float(runs - hits + 1), rate) - chance

    return float(scipy.optimize.brentq(excess, 0, 1, xtol=1e-300, maxiter=2000))


def at_most(tally: Tally, limit: float, false_alarm: float, event: str) -> Outcome:
    """Test P(event) ≤ limit. `event` completes "runs in which …"."""
    outcome = between(tally, 0.0, limit, false_alarm, event)
    if limit >= 1:
        return outcome.set_aside(Verdict.VACUOUS, "The limit is not below 1.")
    return outcome


def at_least(tally: Tally, limit: float, false_alarm: float, event: str) -> Outcome:
    outcome = between(tally, limit, 1.0, false_alarm, event)
    if limit <= 0:
        return outcome.set_aside(Verdict.VACUOUS, "The floor is not above 0.")
    return outcome


def between(
    tally: Tally, low: float, high: float, false_alarm: float, event: str, tolerance: float = 0.0
) -> Outcome:
    """Test low ≤ P(event) ≤ high.

    Refuted if a confidence limit at `false_alarm` is outside that range. Supported if the 99%
    limits are inside it, widened by `tolerance`, which an equality needs.
    """
    has_floor, has_ceiling = bool(low > 0), bool(high < 1)
    error = false_alarm / max(has_floor + has_ceiling, 1)

    def judge(seen: Tally) -> Verdict:
        if seen.lower(error) > high or seen.upper(error) < low:
            return Verdict.REFUTED
        if seen.lower() >= low - tolerance and seen.upper() <= high + tolerance:
            return Verdict.SUPPORTED
        return Verdict.INCONCLUSIVE

    verdict = judge(tally)
    summary = f"Runs in which {event}: {tally.hits:,} of {tally.runs:,}. "
    if verdict is Verdict.REFUTED:
        summary += _refutation(tally, low, high, error)
    else:
        summary += _limits(tally, low, high)
    if tolerance:
        summary += f" The tolerance is {number(tolerance)}."
    if verdict is Verdict.INCONCLUSIVE:
        summary += " " + _what_would_settle(tally, judge)
    shares = [tally.rate / high] * has_ceiling + [low / max(tally.rate, 1 / tally.runs)] * has_floor
    above = detectable_rate(high, tally.runs, error) if has_ceiling else None
    below = detectable_rate(1 - low, tally.runs, error) if has_floor else None
    departures = [f"above {number(outward(above))}"] if above else []
    departures += [f"below {number(outward(1 - below, ROUND_FLOOR))}"] if below else []
    measured = {"hits": tally.hits, "runs": tally.runs, "allowed": [low, high]}
    return Outcome(
        verdict,
        summary,
        samples=tally.runs,
        closeness=max(shares, default=None) if low < high else None,
        detects=f"a rate {' or '.join(departures)}" if departures else "no rate, in so few runs",
        measured={**measured, "lower": tally.lower(), "upper": tally.upper()},
        witness=measured if verdict is Verdict.REFUTED else None,
    )


def _limits(tally: Tally, low: float, high: float) -> str:
    lower, upper = number(tally.lower()), number(tally.upper())
    if low <= 0:
        return f"With 99% confidence the rate is at most {upper}, and {number(high)} is allowed."
    if high >= 1:
        return f"With 99% confidence the rate is at least {lower}, and {number(low)} is required."
    claimed = number(low, 4) if low == high else f"{number(low)} to {number(high)}"
    return f"The 99% limits are {lower} and {upper}, and the claim is {claimed}."


def _refutation(tally: Tally, low: float, high: float, error: float) -> str:
    if tally.rate > high:
        found = f"at least {number(tally.lower(error))}, and {number(high)} is allowed"
    else:
        found = f"at most {number(tally.upper(error))}, and {number(low)} is required"
    return f"But for a chance of {number(error, 2)}, the rate is {found}."


def _what_would_settle(tally: Tally, judge: Callable[[Tally], Verdict]) -> str:
    def settled(runs: int) -> bool:
        return judge(Tally(round(tally.rate * runs), runs)) is not Verdict.INCONCLUSIVE

    runs = _grow(tally.runs, settled)
    if runs >= _MOST_RUNS:
        return "The rate is on its limit, where no number of runs would settle it."
    return f"At this rate about {number(runs)} runs would settle it."


def _grow(runs: int, enough: Callable[[int], bool]) -> int:
    """A number of runs that is enough, and within about 5% of one that is not."""
    while runs < _MOST_RUNS and not enough(leap := math.ceil(1.4 * runs)):
        runs = leap
    while runs < _MOST_RUNS and not enough(runs):
        runs = math.ceil(1.05 * runs)
    return runs


def detectable_rate(
    limit: float, runs: int, false_alarm: float, power: float = PRINTED_POWER
) -> float | None:
    """The least rate that refutes "rate ≤ limit" with probability `power`, if any does."""
    refuting_hits = scipy.stats.binom.isf(false_alarm, runs, limit) + 1
    if refuting_hits > runs:
        return None
    return _rate_at(power, scipy.special.betainc, refuting_hits, runs)


def runs_needed(
    limit: float, false_alarm: float, typical: float = 0.0, aim: float | None = None
) -> int:
    """Enough runs to support "rate ≤ limit" at the rate `typical`, and to refute it at `aim`.

    Either fails with probability at most MISS. By default the aim is ten times the limit, or
    halfway from the limit to 1 if that is nearer.
    """
    if limit >= 1:
        return runs_needed(0.5, false_alarm)  # nothing to decide, but enough to show
    target = min(10 * limit, (1 + limit) / 2) if aim is None else aim

    def enough(runs: int) -> bool:
        unlucky = Tally(int(scipy.stats.binom.isf(MISS, runs, typical)) if typical else 0, runs)
        caught = detectable_rate(limit, runs, false_alarm, 1 - MISS)
        return unlucky.upper() <= limit and caught is not None and caught <= target

    return _grow(math.ceil(math.log(SUPPORT_ERROR) / math.log1p(-limit)), enough)


def runs_for_floor(floor: float, false_alarm: float) -> int:
    """Enough runs to support "rate ≥ floor" at twice the floor, and to refute it at half."""
    return runs_needed(1 - floor, false_alarm, typical=1 - 2 * floor, aim=1 - floor / 2)


def runs_to_clear(floor: float, typical: float) -> int:
    """Enough runs to support "rate ≥ floor" at the rate `typical`, but for a chance of MISS."""

    def enough(runs: int) -> bool:
        return Tally(int(scipy.stats.binom.ppf(MISS, runs, typical)), runs).lower() >= floor

    return _grow(1, enough)


def runs_for_equality(rate: float, tolerance: float) -> int:
    """Enough runs to support a true "P = rate" within `tolerance`, but for a chance of MISS."""

    def enough(runs: int) -> bool:
        fewest, most = scipy.stats.binom.interval(1 - MISS, runs, rate)
        lower, upper = Tally(int(fewest), runs).lower(), Tally(int(most), runs).upper()
        return rate - tolerance <= lower and upper <= rate + tolerance

    return _grow(1, enough)
