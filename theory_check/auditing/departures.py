"""Exact tests of one probe. Each looks at one aspect, and is blind to the others if it can be."""

from dataclasses import dataclass

import numpy as np
import scipy

from theory_check.auditing import causes
from theory_check.auditing.observations import Draws, Selections, Turns
from theory_check.bandits.laws import Array
from theory_check.evidence.words import number, percent

LAGS = (1, 2, 3, 4, 5, 8)
FAR = 3.0


@dataclass(frozen=True)
class Departure:
    """`chance` bounds how often a right policy would depart this far."""

    chance: float
    seen: str
    cause: str = ""
    fits: tuple[str, ...] = ()
    """The known mistakes that would give these draws. They say more than `cause`."""


NONE = Departure(1.0, "there was nothing to compare")


def _least(below: Array, above: Array) -> tuple[float, int]:
    """The least of several two-sided p-values, with Bonferroni's factor, and its place."""
    tails = np.nan_to_num(np.minimum(below, above), nan=1.0).ravel()
    return float(2 * tails.size * tails.min()), int(tails.argmin())


def _student(statistics: Array, freedom: int) -> tuple[float, int]:
    return _least(scipy.stats.t.cdf(statistics, freedom), scipy.stats.t.sf(statistics, freedom))


def _binomial(hits: Array, runs: Array | int, chance: float) -> tuple[float, int]:
    law = scipy.stats.binom
    return _least(law.cdf(hits, runs, chance), law.sf(hits - 1, runs, chance))


def _correlations(left: Array, right: Array) -> Array:
    return np.asarray(
        np.clip(scipy.stats.zscore(left).T @ scipy.stats.zscore(right) / len(left), -1, 1)
    )


def _pearson(correlations: Array, samples: int) -> tuple[float, int]:
    return _student(correlations * np.sqrt((samples - 2) / (1 - correlations**2)), samples - 2)


def mean(draws: Draws) -> Departure:
    values = draws.flat
    means = values.mean(axis=0)
    chance, _ = _student(means / scipy.stats.sem(values), len(values) - 1)
    seen = f"the mean is off by {number(float(np.linalg.norm(means)), 2)} standard deviations"
    if history := draws.probe.history:
        found = history.estimate + np.linalg.solve(history.whitener.T, means)
        seen += f": it is {causes.vector(found)} where θ̂ is {causes.vector(history.estimate)}"
    return Departure(chance, seen, fits=causes.of_mean(draws))


def variance(draws: Draws) -> Departure:
    values = draws.flat
    count, dim = values.shape
    ratios = values.var(axis=0, ddof=1)
    ratios, freedom = np.append(ratios.mean(), ratios), (count - 1) * np.append(dim, np.ones(dim))
    law = scipy.stats.chi2
    chance, place = _least(law.cdf(ratios * freedom, freedom), law.sf(ratios * freedom, freedom))
    ratio, error = ratios[place], np.sqrt(2 / freedom[place])
    even = np.all(np.abs(ratios - ratios[0]) <= 6 * ratios[0] * np.sqrt(2 / count))
    if not even:
        ratio, error = max(ratios[1:], key=lambda each: max(each, 1 / each)), np.sqrt(2 / count)
    seen = f"the variance {'' if even else 'in one direction '}is "
    seen += causes.factor(ratio, error, draws)
    return Departure(chance, seen, fits=causes.of_covariance(draws))


def correlation(draws: Draws) -> Departure:
    values = draws.flat
    rows, columns = np.triu_indices(values.shape[1], 1)
    if not len(rows):
        return NONE
    found = _correlations(values, values)[rows, columns]
    chance, place = _pearson(found, len(values))
    seen = (
        f"coordinates {rows[place]} and {columns[place]} of the whitened θ have a correlation of "
        f"{found[place]:.2f}, where it should be 0"
    )
    shared = "The coordinates draw the same noise: one draw is shared, or a generator was copied."
    cause = shared if abs(found[place]) > 0.99 else ""
    return Departure(chance, seen, cause, causes.of_covariance(draws))


def shape(draws: Draws) -> Departure:
    values, normal = draws.flat, scipy.stats.norm
    far, expected = np.count_nonzero(np.abs(values) > FAR), 2 * normal.sf(FAR)
    tests = {
        "a coordinate's": (values.ravel(), normal.cdf),
        "the squared length's": (np.sum(values**2, axis=1), scipy.stats.chi2(values.shape[1]).cdf),
    }
    found = [
        Departure(
            _binomial(np.array(far), values.size, expected)[0],
            f"{percent(far / values.size)} of the coordinates are beyond {FAR:g} standard "
            f"deviations, against {percent(expected)}",
        )
    ]
    for name, (sample, cdf) in tests.items():
        distance = scipy.stats.ks_1samp(sample, cdf, method="asymp").statistic
        chance = 2 * np.exp(-2 * len(sample) * distance**2)  # Massart's bound
        found.append(
            Departure(
                chance,
                f"{name} distribution function is {number(distance, 2)} from the Gaussian one",
            )
        )
    worst = min(found, key=lambda each: each.chance)
    return Departure(
        len(found) * worst.chance, worst.seen, "The noise is not Gaussian, or is clipped."
    )


def serial(draws: Draws) -> Departure:
    """Pairs at each lag are cut into two sets in which no draw occurs twice."""
    if not draws.ordered:
        return NONE
    rounds, _, dim = draws.values.shape
    found = []
    for lag in LAGS:
        for parity in (0, 1):
            starts = np.flatnonzero(np.arange(rounds - lag) // lag % 2 == parity)
            left, right = (draws.values[each].reshape(-1, dim) for each in (starts, starts + lag))
            correlations = _correlations(left, right)
            chance, place = _pearson(correlations, len(left))
            found.append((chance, lag, correlations.flat[place]))
    chance, lag, value = min(found)
    return Departure(
        len(found) * chance,
        f"draws at lag {lag} have a correlation of {value:.2f}",
        "Noise is carried over from earlier draws, or generators were copied or reseeded.",
    )


def between_members(draws: Draws) -> Departure:
    """The analysis of variance: do a policy's members agree more, or less, than strangers do?"""
    groups, members, dim = draws.values.shape
    if members == 1:
        return NONE
    between = members * draws.values.mean(axis=1).var(axis=0, ddof=1).sum()
    ratio = between / draws.values.var(axis=1, ddof=1).mean(axis=0).sum()
    law = scipy.stats.f(dim * (groups - 1), dim * groups * (members - 1))
    value = 1 - members / (ratio + members - 1)
    return Departure(
        _least(law.cdf(ratio), law.sf(ratio))[0],
        f"members have a correlation of {value:.2f} with one another",
        "They share a perturbation."
        if value > 0
        else "Their draws are centred, antithetic or reused.",
    )


def selection(seen: Selections) -> Departure:
    if seen.members == 1 or len(seen.chosen) <= max(LAGS):
        return NONE
    chosen, share = seen.chosen, 1 / seen.members
    counts = np.bincount(chosen, minlength=seen.members)
    uneven, place = _binomial(counts, len(chosen), share)
    repeats = np.array([np.count_nonzero(chosen[lag:] == chosen[:-lag]) for lag in LAGS])
    pairs = len(chosen) - np.array(LAGS)
    sticky, at = _binomial(repeats, pairs, share)
    if uneven <= sticky:
        text = f"one member is selected in {percent(counts[place] / len(chosen))} of draws"
        cause = "The selection is weighted, or a rounded number selects."
    else:
        text = (
            f"draws at lag {LAGS[at]} select the same member "
            f"{percent(repeats[at] / pairs[at])} of the time"
        )
        cause = "Members are taken in turn or from a shuffled deck, or a selection is kept."
    return Departure(2 * min(uneven, sticky), f"{text}, where 1/m is {percent(share)}", cause)


def kept_selection(seen: Turns) -> Departure:
    rounds, share = len(seen.first.chosen), 1 / seen.first.members
    if share == 1:
        return NONE
    return Departure(
        _binomial(np.array(seen.kept), rounds, share)[0],
        f"the member is the one drawn before it {percent(seen.kept / rounds)} of the time, where "
        f"1/m is {percent(share)}",
        "A selection outlives the update, or the update rules one out.",
    )
