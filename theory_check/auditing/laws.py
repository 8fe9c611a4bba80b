"""What a law says of θ. Each test looks at one aspect, and is blind to the others if it can be."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
import scipy

from theory_check.auditing import mistakes, p_values
from theory_check.auditing.mistakes import STANDARD_ERRORS, fitting_mistakes
from theory_check.auditing.observations import DRIFT_ALLOWED, Draws, Observations, Selections
from theory_check.auditing.p_values import LAGS, NONE, Departure, aspect, least, worst
from theory_check.auditing.scenarios import EVERYWHERE, History, Probe
from theory_check.bandits import wrong_ensembles as wrong
from theory_check.bandits.laws import Array
from theory_check.checker.check import Trial
from theory_check.checker.outcome import Outcome, Verdict
from theory_check.checker.statistics.distributions import detectable_distance
from theory_check.checker.words import counted, number, outward, percent

_LEAST_DISTINCT = 0.9  # float32 repeats a few values by chance
_BOUNDS_COST = 2.5  # the bounds for other laws need a departure about this many times larger
_RARE = 10.0 ** -np.array([1, 2, 3, 4, 6, 9, 12])
_NO_DISTANCE = 1e-3  # rounding could put a draw nearer than this to θ̂ too often
_ENOUGH = 100  # with fewer draws, standard errors are too rough to rule a mistake out
_POWERS = {"λ²": (2, 0), "λ": (1, 0), "s²": (0, 2), "s": (0, 1), "s⁴": (0, 4)}
_POWERS |= {f"1/{name}": (-a, -b) for name, (a, b) in _POWERS.items()}


def _vector(values: Array) -> str:
    shown = [*map(number, values[:6]), "…"] if len(values) > 6 else map(number, values)
    return f"({', '.join(shown)})"


def _ratio_in_words(ratio: float) -> str:
    if ratio < 1e-12:
        return "zero"
    return f"{number(max(ratio, 1 / ratio))} times too {'large' if ratio > 1 else 'small'}"


def _correlation_in_words(size: float) -> str:
    return f"a correlation of {number(size, 2)}" if size < 1 else "no correlation"


def _errors(trial: Trial, tests: int, draws: Sequence[Draws]) -> float:
    cost = _BOUNDS_COST if any(each.law != "gaussian" for each in draws) else 1
    return cost * p_values.detectable_errors(trial, tests)


def _test_each(
    trial: Trial,
    draws: Sequence[Draws],
    test: Callable[[Draws], Departure],
    describe: Callable[[float], str] = str,
    explain: Callable[[Sequence[Draws], Probe, Departure], Departure] | None = None,
) -> Outcome:
    """`describe` words a departure that is so many standard deviations of one draw."""
    with warnings.catch_warnings(action="ignore"):  # a wrong policy may have no variance at all
        found = [(each.probe, test(each)) for each in draws]
    outcome = p_values.judge(trial, found, partial(explain, draws) if explain else None)
    if outcome.verdict is Verdict.VACUOUS:
        return outcome
    sizes = [len(each.flat) for each in draws]
    errors = _errors(trial, len(sizes) * max(each.flat.shape[1] ** 2 for each in draws), draws)
    usual, fewest = (describe(errors / np.sqrt(count)) for count in (np.median(sizes), min(sizes)))
    detects = f"roughly {usual} at most histories, and {fewest} at the one with the fewest draws"
    return outcome.having(samples=sum(sizes), detects=detects)


def _earliest(failures: Sequence[tuple[Probe, Departure]], otherwise: str) -> Outcome:
    if failures:
        return p_values.refutation(*min(failures, key=lambda pair: pair[0].updates))
    return Outcome(Verdict.SUPPORTED, otherwise)


def _repeating(seen: Observations) -> list[Selections]:
    return [each for each in seen.selections if each.found < _LEAST_DISTINCT * each.members]


def _spread_out(seen: Observations) -> list[Draws]:
    """Without the probes at which draws repeat, where every other test would fail as well."""
    repeating = [each.probe for each in _repeating(seen)]
    return [each for each in seen.draws if each.probe not in repeating]


def _pooled(draws: Sequence[Draws]) -> list[Draws]:
    """All independent values as one sample, which shows a small error that they share."""
    draws = [each for each in draws if each.raw or each.law == "gaussian"]
    if not draws:
        return []
    values = np.concatenate([each.values.ravel() for each in draws])[:, None, None]
    return [Draws(EVERYWHERE, values, law=draws[0].law, raw=True)]


def _centred(trial: Trial, seen: Observations) -> tuple[list[Draws], list[Draws]]:
    """The draws, and their pool. A wrong mean would pass for spread wherever histories mix."""
    draws = _spread_out(seen)
    frozen = [each for each in draws if each.probe.history]
    return (frozen, []) if _test_each(trial, frozen, _mean).rejects else (draws, _pooled(draws))


def _evidence(draws: Sequence[Draws], failing: Probe) -> list[tuple[Draws, History]]:
    """A stale first draw need not show in later draws, or where no draw came before the update."""
    return [
        (each, history)
        for each in draws
        if failing.history and (history := each.probe.history)
        if each.probe is failing
        or (
            len(each.flat) >= _ENOUGH
            and (not failing.first or (each.probe.first and not history.back_to_back))
        )
    ]


def _with_causes(
    fits: Callable[..., bool], draws: Sequence[Draws], failing: Probe, departure: Departure
) -> Departure:
    evidence = [(past, partial(fits, each, past)) for each, past in _evidence(draws, failing)]
    return replace(departure, causes=fitting_mistakes(evidence) or departure.causes)


@aspect("Draws do not repeat", thompson=mistakes.Pooled)
def fresh(trial: Trial, seen: Observations) -> Outcome:
    failures = []
    for each in _repeating(seen):
        causes = ["there is no noise"] if each.found == 1 else []
        if each.probe.scenario and each.found == each.probe.scenario.members > 1:
            causes = ["the policy is an ensemble, with `setup.members` members"]
        found = f"{each.members:,} draws have only {counted(each.found, 'distinct value')}"
        failures.append((each.probe, Departure(0, found, causes)))
    return _earliest(
        failures, f"After each history, at least {percent(_LEAST_DISTINCT)} were distinct."
    )


@aspect("There are m members", ensemble=wrong.ClonedStreams)
def members(trial: Trial, seen: Observations) -> Outcome:
    failures = []
    for each in seen.selections:
        if each.is_miscounted:
            found = f"{len(each.chosen):,} draws show {counted(each.found, 'member')}"
            failures.append((each.probe, Departure(0, f"{found} where m = {each.members}")))
    counted_at = sum(not each.may_coincide for each in seen.selections)
    if not failures and not counted_at:
        return Outcome(Verdict.VACUOUS, "There are at most m. Here members may well be equal.")
    return _earliest(failures, f"There are m members at each of {counted_at} histories.")


def _selection(seen: Selections) -> Departure:
    if seen.members == 1 or len(seen.chosen) <= max(LAGS):
        return NONE
    chosen, share = seen.chosen, 1 / seen.members
    counts = np.bincount(chosen, minlength=seen.members)
    uneven, place = least(p_values.binomial(counts, len(chosen), share))
    repeats = np.array([np.count_nonzero(chosen[lag:] == chosen[:-lag]) for lag in LAGS])
    pairs = len(chosen) - np.array(LAGS)
    sticky, at = least(p_values.binomial(repeats, pairs, share))
    one = f"one member is selected in {percent(counts[place] / len(chosen))} of draws"
    same = f"{percent(repeats[at] / pairs[at])} of draws at lag {LAGS[at]} select the same member"
    right = f", where 1/m is {percent(share)}"
    return worst(Departure(uneven, one + right), Departure(sticky, same + right))


def _kept_selection(first: Selections, kept: int) -> Departure:
    rounds, share = len(first.chosen), 1 / first.members
    seen = f"the member is the one drawn before it {percent(kept / rounds)} of the time"
    chance = float(p_values.binomial(kept, rounds, share))
    return NONE if share == 1 else Departure(chance, f"{seen}, where 1/m is {percent(share)}")


@aspect("Each draw selects a member uniformly and afresh", ensemble=wrong.RoundedSelection)
def selection(trial: Trial, seen: Observations) -> Outcome:
    found = [(each.probe, _selection(each)) for each in seen.selections if each.is_complete]
    for first, kept in seen.first_selections:
        found += [(first.probe, _selection(first)), (first.probe, _kept_selection(first, kept))]
    longest = max(seen.selections, key=lambda each: len(each.chosen))
    errors = p_values.detectable_errors(trial, 30 * len(found) or 1)
    size = percent(errors * np.sqrt((longest.members - 1) / len(longest.chosen)))
    return p_values.judge(trial, found).having(
        samples=sum(len(each.chosen) for each in seen.selections),
        detects=f"one member's chance wrong by about {size} of itself, before any data or late",
    )


@aspect("An update changes a member's Vθ only along the arm", ensemble=wrong.Redrawn)
def persistence(trial: Trial, seen: Observations) -> Outcome:
    if not seen.drifts:
        return Outcome(Verdict.VACUOUS, "Members can be followed only if there are m, and d > 1.")
    moved = "a member's Vθ has moved by {:.2g} standard deviations across the arm pulled"
    failures = [
        (probe, Departure(0, moved.format(drift)))
        for probe, drift in seen.drifts
        if drift > DRIFT_ALLOWED
    ]
    largest = moved.format(max(drift for _, drift in seen.drifts))
    return _earliest(failures, f"At worst {largest}, and {DRIFT_ALLOWED} is allowed.")


def _most_correlated(values: Array, law: str) -> tuple[float, int, int, float]:
    rows, columns = np.triu_indices(values.shape[1], 1)
    chances, found = (each[rows, columns] for each in p_values.correlations(values, values, law))
    chance, place = least(chances)
    return chance, rows[place], columns[place], found[place]


def _between_members(draws: Draws) -> Departure:
    """Do a policy's members agree more, or less, than strangers do? Do any two of them?"""
    groups, size, dim = draws.values.shape
    if size == 1:
        return NONE
    between = size * draws.values.mean(axis=1).var(axis=0, ddof=1).sum()
    ratio = between / draws.values.var(axis=1, ddof=1).mean(axis=0).sum()
    value = 1 - size / (ratio + size - 1)
    if draws.law == "gaussian":  # the analysis of variance
        law = scipy.stats.f(dim * (groups - 1), dim * groups * (size - 1))
        chances = p_values.two_sided(law.cdf(ratio), law.sf(ratio))
    else:
        halves = (draws.values[:, start : size // 2 * 2 : 2].reshape(-1, dim) for start in (0, 1))
        chances, _ = p_values.correlations(next(halves), next(halves), draws.law)
    seen = f"members have a correlation of {value:.2f} with one another"
    found = [Departure(least(chances)[0], seen, ["they share a perturbation"] if value > 0 else [])]
    if draws.ordered:
        chance, _, _, value = _most_correlated(draws.values[:, :, 0], draws.law)
        found.append(Departure(chance, f"two members have a correlation of {value:.2f}"))
    return worst(*found)


@aspect("Members are independent", ensemble=wrong.SharedRewardPerturbation)
def independence(trial: Trial, seen: Observations) -> Outcome:
    return _test_each(trial, seen.draws, _between_members, _correlation_in_words)


def _mean(draws: Draws) -> Departure:
    means = draws.flat.mean(axis=0)
    seen = f"the mean is off by {number(float(np.linalg.norm(means)), 2)} standard deviations"
    if history := draws.probe.history:
        found = history.estimate + np.linalg.solve(history.whitener.T, means)
        seen += f": it is {_vector(found)} where θ̂ is {_vector(history.estimate)}"
    return Departure(least(p_values.means(draws.flat, draws.law))[0], seen)


def _mean_fits(draws: Draws, history: History, mean: Array, covariance: Array) -> bool:
    margin = STANDARD_ERRORS * draws.flat.std(axis=0) / np.sqrt(len(draws.flat))
    return bool(np.all(np.abs(history.whiten(mean) - draws.flat.mean(axis=0)) <= margin))


@aspect("The mean is θ̂", independence, thompson=mistakes.LateReward, ensemble=wrong.RewardDropped)
def mean(trial: Trial, seen: Observations) -> Outcome:
    describe, explain = "{:.2g} standard deviations".format, partial(_with_causes, _mean_fits)
    return _test_each(trial, _spread_out(seen), _mean, describe, explain)


def _variance(draws: Draws) -> Departure:
    values = draws.flat
    count, dim = values.shape
    if draws.law != "gaussian" and not draws.raw:  # in place of the test of correlation
        axes = np.linalg.qr(np.cos(np.outer(np.arange(1, dim + 1), np.arange(dim))))[0]
        values = np.hstack([values, values @ axes])
    chances, ratios = p_values.variances(values, draws.law)
    (chance, place), overall = least(chances), ratios.mean()
    if draws.law == "gaussian":
        chance = 2 * min(chance, float(p_values.chi_square(overall, dim * (count - 1))))
    if np.all(np.abs(ratios - overall) <= 6 * overall * np.sqrt(2 / count)):
        return Departure(chance, f"the variance is {_ratio_in_words(overall)}")
    return Departure(chance, f"the variance in one direction is {_ratio_in_words(ratios[place])}")


def _covariance_fits(draws: Draws, history: History, mean: Array, covariance: Array) -> bool:
    whitened = history.whitener.T @ covariance @ history.whitener
    spread = np.abs(np.outer(whitened.diagonal(), whitened.diagonal())) + whitened**2
    margin = STANDARD_ERRORS * np.sqrt(spread / len(draws.flat)) + 1e-6
    return bool(np.all(np.abs(np.cov(draws.flat.T) - whitened) <= margin))


def _with_factor(draws: Sequence[Draws], failing: Probe, departure: Departure) -> Departure:
    """The factor is named if it is one power of λ or s at all setups, after this many updates."""
    alike = [
        (each.flat, history.scenario.lam, history.scenario.scale)
        for each, history in _evidence(draws, failing)
        if each.probe.updates == failing.updates
    ]
    if failing.scenario and len({(lam, scale) for _, lam, scale in alike}) > 1:
        for name, (a, b) in _POWERS.items():
            if all(
                np.abs(values.var(axis=0) / (lam**a * scale**b) - 1).max()
                <= STANDARD_ERRORS * np.sqrt(2 / len(values))
                for values, lam, scale in alike
            ):
                ratio = _ratio_in_words(failing.scenario.lam**a * failing.scenario.scale**b)
                seen = f"the variance is {ratio}, which is {name} times the right one"
                departure = Departure(departure.chance, seen, [f"a factor of {name} has crept in"])
    return _with_causes(_covariance_fits, draws, failing, departure)


@aspect(
    "The variances are those of s²V⁻¹",
    independence,
    thompson=mistakes.WideByATenth,
    ensemble=wrong.PriorWithoutLam,
)
def variance(trial: Trial, seen: Observations) -> Outcome:
    def describe(size: float) -> str:
        return f"a scale wrong by {percent(outward(size / np.sqrt(2), digits=2))}"

    draws, pool = _centred(trial, seen)
    outcome = _test_each(trial, draws + pool, _variance, describe, _with_factor)
    if not pool:
        return outcome
    everywhere = _errors(trial, 2 * len(draws) + 2, draws) / np.sqrt(pool[0].values.size)
    return outcome.having(detects=f"{describe(everywhere)} everywhere, or {outcome.detects}")


def _correlation(draws: Draws) -> Departure:
    """Only Gaussian coordinates, and those of W, are independent as well as uncorrelated."""
    if draws.flat.shape[1] == 1 or not (draws.law == "gaussian" or draws.raw):
        return NONE
    chance, row, column, value = _most_correlated(draws.flat, draws.law)
    seen = (
        f"coordinates {row} and {column} of the whitened θ have a correlation of {value:.2f}, "
        "where it should be 0"
    )
    return Departure(chance, seen, ["they carry the same noise"] if value > 0.99 else [])


@aspect(
    "The correlations are those of V⁻¹",
    independence,
    thompson=mistakes.Untransposed,
    ensemble=mistakes.CorrelatedPrior,
)
def correlation(trial: Trial, seen: Observations) -> Outcome:
    explain = partial(_with_causes, _covariance_fits)
    return _test_each(trial, _centred(trial, seen)[0], _correlation, _correlation_in_words, explain)


def _extremes(values: Array) -> Departure:
    """A small share of wrong draws hardly moves a distribution function, but fills its tails."""
    lengths, law = np.linalg.norm(values, axis=1)[:, None], scipy.stats.chi(values.shape[1])
    near, far = np.maximum(law.ppf(_RARE), _NO_DISTANCE), law.isf(_RARE)
    hits = np.count_nonzero(np.hstack([lengths < near, lengths > far]), axis=0)
    expected = np.append(law.cdf(near), _RARE)
    chance, place = least(p_values.binomial(hits, len(values), expected))
    is_near, causes = place < len(near), []
    if is_near and 2 * np.count_nonzero(lengths < _NO_DISTANCE) > hits[place]:
        causes = ["those draws are not perturbed"]
    elif not is_near and not hits[place]:
        causes = ["the noise is clipped", "its law has short tails"]
    seen = (
        f"{percent(hits[place] / len(values))} of the draws are "
        f"{'within' if is_near else 'beyond'} {number(np.append(near, far)[place], 2)} standard "
        f"deviations of their mean, where {percent(expected[place])} should"
    )
    return Departure(chance, seen, causes)


def _distance(name: str, sample: Array, cdf: Callable[[Array], Array]) -> Departure:
    distance = scipy.stats.ks_1samp(sample, cdf, method="asymp").statistic
    return Departure(
        2 * np.exp(-2 * len(sample) * distance**2),  # Massart's bound
        f"{name} distribution function is {number(distance, 2)} from the Gaussian one",
    )


def _sizes(name: str, columns: Array, law: str) -> Departure:
    chances, shares, expected = p_values.sizes(columns, law)
    chance, place = least(chances)
    edge = place % len(p_values.EDGES)
    return Departure(
        chance,
        f"{percent(shares.flat[place])} of {name} are beyond {p_values.EDGES[edge]:g} standard "
        f"deviations, against {percent(expected[edge])} under the {law} law",
    )


def _shape(draws: Draws) -> Departure:
    values = draws.flat
    if draws.law != "gaussian":
        return _sizes("the perturbations", values.reshape(-1, 1), draws.law) if draws.raw else NONE
    squares, law = np.sum(values**2, axis=1), scipy.stats.chi2(values.shape[1])
    return worst(
        _extremes(values),
        _distance("a coordinate's", values.ravel(), scipy.stats.norm.cdf),
        _distance("the squared length's", squares, law.cdf),
    )


def _each_member(draws: Draws) -> Departure:
    """Of the Z recovered from a run, in which a member keeps its column."""
    columns = draws.values[:, :, 0]
    off, member = least(p_values.means(columns, draws.law))
    chances, ratios = p_values.variances(columns, draws.law)
    chance, place = least(chances)
    return worst(
        Departure(chance, f"one member's variance is {_ratio_in_words(ratios[place])}"),
        Departure(off, f"one member's mean is {number(columns[:, member].mean(), 2)}·s"),
        _sizes("one member's", columns, draws.law),
    )


@aspect(
    "The noise has the right distribution, which is Gaussian unless another is named",
    independence,
    mean,
    variance,
    correlation,
    thompson=mistakes.UniformNoise,
    ensemble=mistakes.OtherRewardLaw,
)
def shape(trial: Trial, seen: Observations) -> Outcome:
    if law := seen.other_law:
        summary = (
            f"W fits the {law} law instead, so the other checks assume that one. If it is meant, "
            f'say `perturbation="{law}"` or `--perturbation {law}`.'
        )
        return Outcome(Verdict.REFUTED, summary, witness={"law": law})
    draws, half = _spread_out(seen), replace(trial, false_alarm=trial.false_alarm / 2)
    pool, followed = _pooled(draws), [each for each in draws if each.raw and each.ordered]
    outcome = _test_each(half, draws + pool, _shape)
    if not outcome.rejects and (one := _test_each(half, followed, _each_member)).rejects:
        outcome = one
    if not pool or pool[0].law != "gaussian":
        return outcome.having(detects="")
    distance = detectable_distance(pool[0].values.size, half.false_alarm / (3 * len(draws) + 3))
    size = number(outward(distance, digits=2))
    return outcome.having(detects=f"a distribution function that is wrong by {size} everywhere")


def _serial(draws: Draws) -> Departure:
    """Pairs at each lag are cut into two sets in which no draw occurs twice."""
    (rounds, _, dim), found = draws.values.shape, []
    for lag, parity in product(LAGS, (0, 1)):
        starts = np.flatnonzero(np.arange(rounds - lag) // lag % 2 == parity)
        left, right = (draws.values[each].reshape(-1, dim) for each in (starts, starts + lag))
        chances, values = p_values.correlations(left, right, draws.law)
        chance, place = least(chances)
        seen = f"draws at lag {lag} have a correlation of {values.flat[place]:.2f}"
        found.append(Departure(chance, seen))
    return worst(*found)


@aspect(
    "Successive draws of noise are uncorrelated",
    independence,
    thompson=mistakes.Wandering,
    ensemble=mistakes.KeptRewardPerturbation,
)
def serial(trial: Trial, seen: Observations) -> Outcome:
    draws = [each for each in _centred(trial, seen)[0] if each.ordered]
    return _test_each(trial, draws, _serial, lambda size: _correlation_in_words(1.5 * size))


_OF_MEMBERS = (members, selection, persistence, independence)
ASPECTS = (fresh, *_OF_MEMBERS, mean, variance, correlation, shape, serial)
