"""The smallest ensemble that meets a criterion, with confidence limits."""

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import TypeAlias

import numpy as np

import theory_check as tc
from theory_check.bandits.laws import Array
from theory_check.bandits.limits import Limits
from theory_check.bandits.policies import BasePolicy
from theory_check.bandits.problem import random_arms
from theory_check.bandits.sampling import every_round, regrets, sample
from theory_check.bandits.sizing import WITHIN
from theory_check.checker.statistics.means import Estimate, ratio_of
from theory_check.checker.statistics.rates import Tally
from theory_check.papers.lee_oh_2024 import formulas as f

LARGEST = 4096
ALLOWED_RATIO = 1 + WITHIN
SIZES = (*range(1, 9), 10, 12, *(2**power for power in range(4, LARGEST.bit_length())))
LENGTHS = (1, 1 / 2, 1 / 4, 1 / 8)


Passes: TypeAlias = Callable[[int], bool]


@dataclass(frozen=True)
class Need:
    """The m from which a criterion is not ruled out, is met on the sample, and is confirmed.

    Infinity stands for any m beyond the search.
    """

    low: float
    value: float
    high: float

    @property
    def estimate(self) -> str:
        return _size(self.value)

    def __str__(self) -> str:
        if self.low == self.high:
            return self.estimate
        return f"{self.estimate} ({_size(self.low)} to {_size(self.high)})"


def _size(members: float) -> str:
    return f"{members:,}" if members <= LARGEST else f"over {LARGEST:,}"


def smallest(passes: Passes, ends: Sequence[int]) -> float:
    """The first m that passes, if a larger m does no worse between two of the `ends`.

    To save runs, the answer is one of at most eight sizes between them.
    """
    for start, end in zip([0, *ends], ends, strict=False):
        if passes(end):
            sizes = np.unique(np.linspace(start + 1, end, 8).round().astype(int)).tolist()
            return int(sizes[bisect_left(sizes, True, key=passes)])
    return math.inf


def _need(
    limits: Callable[[int], Limits], allowed: float, search: Callable[[Passes], float]
) -> Need:
    measured = cache(limits)
    found = [
        search(lambda members: measured(members).low <= allowed),
        search(lambda members: measured(members).value <= allowed),
        search(lambda members: measured(members).high <= allowed),
    ]
    return Need(*sorted(found))


def _problem(trial: tc.Trial, setting: tc.Sizes, length: float = 1) -> tc.Problem:
    """θ* is along the first arm. A larger K keeps the arms of a smaller one."""
    arms = random_arms(
        setting.dim, setting.num_arms, trial.branch("arms", setting.dim).repeatable_rng()
    )
    return tc.Problem(arms, length * arms[0])


def regret_ratios(
    trial: tc.Trial, setting: tc.Sizes, runs: int, *key: object
) -> Callable[[int], Estimate]:
    """For an m, the uninflated ensemble's worst-case regret over that of LinTS."""
    basis = np.eye(setting.dim)[: setting.num_arms]  # as good as K arms that repeat these
    problems = [_problem(trial, setting, length) for length in LENGTHS]
    problems += [tc.Problem(basis, length * basis[0]) for length in LENGTHS]
    pilot, fresh = trial.branch("pilot", setting, *key), trial.branch("fresh", setting, *key)

    def worst(policy: BasePolicy) -> Array:
        hardest = max(
            problems,
            key=lambda each: regrets(pilot, each, policy, setting.horizon, runs // 16).mean(),
        )
        return regrets(fresh, hardest, policy, setting.horizon, runs)

    thompson = worst(tc.LinTS())
    return lambda members: ratio_of(worst(tc.Ensemble(members)), thompson)


def need_for_regret(trial: tc.Trial, setting: tc.Sizes, runs: int) -> Need:
    """Regret is not monotone in m, so the sizes are tried in turn."""
    glance = regret_ratios(trial, setting, runs // 8, "glance")
    ratios = regret_ratios(trial, setting, runs)

    def limits(members: int) -> Limits:
        ratio = glance(members)  # which is enough to rule out a size that is far too small
        if ratio.low <= ALLOWED_RATIO:
            ratio = ratios(members)
        return Limits(ratio.value, ratio.low, ratio.high)

    return _need(limits, ALLOWED_RATIO, lambda passes: next(filter(passes, SIZES), math.inf))


def shortfalls(trial: tc.Trial, setting: tc.Sizes, members: int, runs: int, *key: object) -> Tally:
    """In how many runs, at the theorem's scale, the share of good members ever falls below p."""
    flags = sample(
        trial.branch(setting, members, *key),
        _problem(trial, setting),
        tc.Ensemble(members, f.ridge_radius(setting)),
        every_round(setting),
        runs,
        lambda trace: trace.counting_fraction.min(axis=1) < f.AS_PRINTED.share,
        tc.Census(cap=f.perturbation_radius(setting), radius=False),
    )
    return Tally.of(flags)


def need_for_optimism(trial: tc.Trial, setting: tc.Sizes, runs: int) -> Need:
    def limits(members: int) -> Limits:
        failures = shortfalls(trial, setting, members, runs)
        return Limits(failures.rate, failures.lower(), failures.upper())

    # The chance of failure jumps up whenever ⌈mp⌉ does, and falls in between.
    ends = [
        math.floor(count / f.AS_PRINTED.share)
        for count in range(1, int(LARGEST * f.AS_PRINTED.share))
    ]
    return _need(limits, setting.delta, partial(smallest, ends=ends))
