"""Exact binomial tests of "this happens with probability at most, at least or exactly p".

Each flag must come from an independent run.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import ROUND_FLOOR
from functools import lru_cache
from typing import Self

import numpy as np
import scipy
from numpy.typing import ArrayLike

from theory_check.checker.error_rates import MISS, PRINTED_POWER, SUPPORT_ERROR
from theory_check.checker.outcome import Margin, Outcome, Verdict
from theory_check.checker.words import chance, counted, number, outward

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


@lru_cache(4096)
def _rate_at(level: float, tail: Callable[..., float], hits: float, runs: int) -> float:
    """The rate at which a binomial tail is `level`: betainc is P(≥ hits), and betaincc P(< hits).

    SciPy's own inverse, `beta.ppf`, is off by a factor of two at 1,000 hits in 1e8 runs.
    """

    def excess(rate: float) -> float:
        return tail(float(hits), float(runs - hits + 1), rate) - level

    return float(scipy.optimize.brentq(excess, 0, 1, xtol=1e-300, maxiter=2000))


def at_most(tally: Tally, limit: float, false_alarm: float, event: str) -> Outcome:
    """Test P(event) ≤ limit. `event` completes "runs in which …"."""
    outcome = between(tally, 0.0, limit, false_alarm, event)
    if limit >= 1:
        return outcome.set_aside(
            Verdict.VACUOUS, "The claim allows a chance of 1 or more, so nothing could break it."
        )
    return outcome


def at_least(tally: Tally, limit: float, false_alarm: float, event: str) -> Outcome:
    outcome = between(tally, limit, 1.0, false_alarm, event)
    if limit <= 0:
        return outcome.set_aside(
            Verdict.VACUOUS, "The claim needs no chance above 0, so nothing could break it."
        )
    return outcome


def between(
    tally: Tally, low: float, high: float, false_alarm: float, event: str, tolerance: float = 0.0
) -> Outcome:
    """Test low ≤ P(event) ≤ high.

    Refuted if a confidence limit at `false_alarm` is outside that range. Supported if the 99%
    limits are inside it, widened by `tolerance`, which an equality needs.
    """
    low, high, tolerance = float(low), float(high), float(tolerance)  # they may be exact numbers
    has_floor, has_ceiling = low > 0, high < 1
    error = false_alarm / max(has_floor + has_ceiling, 1)

    def judge(seen: Tally) -> Verdict:
        if seen.lower(error) > high or seen.upper(error) < low:
            return Verdict.REFUTED
        if seen.lower() >= low - tolerance and seen.upper() <= high + tolerance:
            return Verdict.SUPPORTED
        return Verdict.INCONCLUSIVE

    verdict = judge(tally)
    summary = f"{_seen(tally, event)} {_claimed(low, high, tolerance)}"
    if verdict is Verdict.REFUTED:
        summary += " " + _refutation(tally, high, error)
    if verdict is Verdict.INCONCLUSIVE:
        summary += " " + _what_would_settle(tally, judge, (low - tolerance, high + tolerance))
    shares = [tally.rate / high] * has_ceiling + [low / max(tally.rate, 1 / tally.runs)] * has_floor
    above = detectable_rate(high, tally.runs, error) if has_ceiling else None
    below = detectable_rate(1 - low, tally.runs, error) if has_floor else None
    departures = [f"above {chance(outward(above))}"] if above else []
    departures += [f"below {chance(outward(1 - below, ROUND_FLOOR))}"] if below else []
    measured = {"hits": tally.hits, "runs": tally.runs, "allowed": [low, high]}
    return Outcome(
        verdict,
        summary,
        samples=tally.runs,
        closeness=max(shares, default=None) if low < high else None,
        detects=f"a probability {' or '.join(departures)}"
        if departures
        else "nothing, in so few runs",
        measured={**measured, "lower": tally.lower(), "upper": tally.upper()},
        witness=measured if verdict is Verdict.REFUTED else None,
        margin=Margin(
            tally.rate,
            low - tolerance if has_floor else -math.inf,
            high + tolerance if has_ceiling else math.inf,
            (tally.lower(), tally.upper()),
            is_share=True,
            quantity=f"share of runs in which {event}",
        ),
    )


def _seen(tally: Tally, event: str) -> str:
    if not tally.hits:
        return f"In 0 of {counted(tally.runs, 'run')}, {event}."
    return f"In {chance(tally.rate)} of {counted(tally.runs, 'run')}, {event}."


def _claimed(low: float, high: float, tolerance: float) -> str:
    if low <= 0:
        claim = f"The claim allows {chance(high)}"
    elif high >= 1:
        claim = f"The claim needs {chance(low)}"
    else:
        claim = f"The claimed probability is {chance(low)}"
        claim += f" to {chance(high)}" if low != high else ""
    return claim + (f", and is tested to within {chance(tolerance)}." if tolerance else ".")


def _refutation(tally: Tally, high: float, error: float) -> str:
    side, end = ("least", tally.lower) if tally.rate > high else ("most", tally.upper)
    return (
        f"The true probability is at {side} {chance(end(error))}, with confidence 1 − "
        f"{number(error, 2)}."
    )


def _what_would_settle(
    tally: Tally, judge: Callable[[Tally], Verdict], ends: tuple[float, float]
) -> str:
    def settled(runs: int) -> bool:
        return judge(Tally(round(tally.rate * runs), runs)) is not Verdict.INCONCLUSIVE

    runs = _grow(tally.runs, settled)
    if runs < _MOST_RUNS:
        return (
            f"That is too few runs to tell. About {number(outward(runs, digits=2))} would settle "
            "it."
        )
    if 0 < tally.hits < tally.runs and any(math.isclose(tally.rate, end) for end in ends):
        return "The rate is on its limit, where no number of runs would settle it."
    return f"Sampling cannot confirm that: it would take more than {number(_MOST_RUNS)} runs."


def _grow(runs: int, enough: Callable[[int], bool]) -> int:
    """A number of runs that is enough, and within about 5% of one that is not."""
    while runs < _MOST_RUNS and not enough(leap := math.ceil(1.4 * runs)):
        runs = leap
    while runs < _MOST_RUNS and not enough(runs):
        runs = math.ceil(1.05 * runs)
    return runs


@lru_cache(4096)  # the search for a constant's slack judges the same runs many times
def detectable_rate(
    limit: float, runs: int, false_alarm: float, power: float = PRINTED_POWER
) -> float | None:
    """The least rate that refutes "rate ≤ limit" with probability `power`, if any does."""
    refuting_hits = scipy.stats.binom.isf(false_alarm, runs, limit) + 1
    if refuting_hits > runs:
        return None
    return _rate_at(power, scipy.special.betainc, refuting_hits, runs)


@lru_cache(4096)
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


def are_alike(batches: Sequence[Tally]) -> bool:
    """Whether they may be independent runs at one rate. Then each count is hypergeometric."""
    hits, runs = np.transpose([(each.hits, each.runs) for each in batches])
    if len(set(hits / runs)) == 1:
        return True
    law, sizes = scipy.stats.hypergeom, (runs.sum(), hits.sum(), runs)
    tails = np.minimum(law.cdf(hits, *sizes), law.sf(hits - 1, *sizes))
    return bool(tails.min() > 1e-10 / len(batches))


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
