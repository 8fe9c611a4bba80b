"""A quantity that is followed through the rounds of a run, and the bound that it must keep."""

import math
import pickle
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from itertools import islice, pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from theory_check.checker.check import Cost, Trial
from theory_check.checker.outcome import Margin, Outcome, Verdict
from theory_check.checker.plots import Plot, Series, spread
from theory_check.checker.provers.exhaustive import ROUNDING
from theory_check.checker.statistics.rates import Tally, are_alike, at_most, runs_needed
from theory_check.checker.validation import InputError
from theory_check.checker.words import counted, number, percent

Array: TypeAlias = NDArray[Any]
Bound: TypeAlias = float | Callable[[Array], ArrayLike]
Summary: TypeAlias = Callable[[Iterable[Array] | Array], Array]

_POINTS, _KEPT_VALUES = 100, 2**21  # of a curve, and of all the curves together
_FEWEST_BATCHES = 8
_NEARLY_ALWAYS = 0.97
_STEP_SECONDS = 2e-7


@dataclass(frozen=True)
class Power:
    """The failure rates that the runs are planned for, as multiples of the chance allowed.

    They should support the claim at `supports` and refute it at `refutes`, which is infinite if
    only a bound that nearly always fails need be caught. `usual` is the rate really expected.
    Giving it lets a large problem have fewer runs, just enough for a verdict.
    """

    supports: float = 0
    refutes: float = 10
    usual: float | None = None

    def runs(self, chance: float, false_alarm: float) -> int:
        aim = min(self.refutes * chance, (1 + chance) / 2)
        if math.isinf(self.refutes):
            aim = max(aim, _NEARLY_ALWAYS)
        return runs_needed(chance, false_alarm, self.supports * chance, aim)


@dataclass(frozen=True, kw_only=True)
class Process(ABC):
    """Except with probability `chance`, the quantity keeps its `ceiling` or `floor` in every round.

    A bound is a number or a function of the rounds. `rounds` is their number, or a list of them.
    """

    rounds: int | ArrayLike
    chance: float
    ceiling: Bound | None = None
    floor: Bound | None = None
    name: str = "the quantity"
    bound_name: str = "the bound"
    bound_source: str = "the claim"
    is_share: bool = False
    power: Power = Power()
    most_runs: int | None = None
    cheaper: "Callable[[Trial], Process | None] | None" = None
    """Offers what to run in its place where it is expensive."""
    can_refute: bool = True
    """False if it asks more than the claim does. Then a failure is inconclusive."""
    setting: str = ""
    remark: str = ""
    eased: str = ""
    blind_spot: str = "A slightly wrong bound would pass, unless runs come close to it."
    measured: Mapping[str, Any] = field(default_factory=dict)
    extreme: str = "extreme"
    """The key, in `measured`, of the largest value under a ceiling or the least over a floor."""

    def __post_init__(self) -> None:
        if (self.ceiling is None) == (self.floor is None):
            raise InputError("give either a ceiling or a floor")
        if not self.chance > 0:
            raise InputError(f"the chance of failure must be above 0, not {self.chance}")

    @abstractmethod
    def summaries(self, trial: Trial, runs: int, summary: Summary) -> Array:
        """`summary` of the values of independent runs, which have a run to a row."""

    @abstractmethod
    def cost(self, runs: int) -> Cost: ...

    @property
    def times(self) -> Array:
        rounds = np.asarray(self.rounds)
        return rounds if rounds.ndim else np.arange(1, rounds + 1)

    def runs(self, false_alarm: float) -> int:
        return self.power.runs(float(self.chance), false_alarm)

    def test(self, trial: Trial, runs: int | None = None) -> Outcome:
        """Count the runs that ever pass the bound, and test their rate against `chance`."""
        runs = runs or self.runs(trial.false_alarm)
        runs = min(runs, self.most_runs or runs)
        sign, bound = (1, self.ceiling) if self.floor is None else (-1, self.floor)
        times, points = self.times, min(max(_KEPT_VALUES // runs, 1), _POINTS)
        given = np.asarray(bound(times) if callable(bound) else bound, float)
        bounds = np.broadcast_to(given, times.shape)
        starts = np.unique(np.linspace(0, len(times), points, endpoint=False).astype(int))
        found = self.summaries(trial, runs, _Stretches(sign, bounds, starts))
        curves, extreme = found[:, 1:], float(sign * np.max(sign * found[:, 1:]))
        event = f"{self.name} {'exceeded' if sign > 0 else 'fell below'} {self.bound_name}"
        outcome = at_most(Tally.of(found[:, 0]), float(self.chance), trial.false_alarm, event)
        assert outcome.margin
        outcome = outcome.having(
            margin=replace(outcome.margin, quantity=f"share of runs in which {event}")
        )
        if not callable(bound):  # a bound that moves has no one closest value
            outcome = self._with_closest(outcome, extreme, float(bounds[0]))
        if outcome.verdict is Verdict.REFUTED and not self.can_refute:
            outcome = outcome.having(verdict=Verdict.INCONCLUSIVE, contradicted=True, witness=None)
        limits = sign * np.maximum.reduceat(sign * bounds, starts)
        return outcome.having(
            summary=f"{self.remark} {outcome.summary}".strip(),
            measured={**outcome.measured, self.extreme: extreme, **self.measured},
            setting=self.setting,
            eased=self.eased,
            blind_spot=self.blind_spot,
            plot=self._plot(times[starts], curves, limits) if len(starts) > 1 else None,
        )

    def _with_closest(self, outcome: Outcome, extreme: float, bound: float) -> Outcome:
        shown = (lambda value: percent(value, 3)) if self.is_share else number
        if self.floor is None:
            side, demand, margin = "above", "allows", Margin(extreme, most=bound)
        else:
            side, demand, margin = "below", "needs", Margin(extreme, least=bound)
        if outcome.measured["hits"]:  # passing the bound is allowed, and so the rate is what counts
            gist, margin = outcome.summary, outcome.margin or margin
            summary = f"{gist} The worst value was {shown(extreme)}, against {shown(bound)}."
        else:
            gist = (
                f"In {counted(outcome.measured['runs'], 'run')}, {self.name} was never {side} "
                f"{shown(extreme)}. {self.bound_source.capitalize()} {demand} {shown(bound)}."
            )
            allowed = percent(float(self.chance))
            summary = f"{gist} It lets {allowed} of runs fail, and none did."
            if not outcome.verdict.is_support:
                summary = f"{gist} {outcome.summary}"
            quantity = f"{self.name} ({'largest' if self.floor is None else 'lowest'})"
            margin = replace(margin, is_share=self.is_share, quantity=quantity)
        numerator, denominator = (extreme, bound) if self.floor is None else (bound, extreme)
        closeness = numerator / denominator if denominator > 0 else None
        return outcome.having(summary=summary, gist=gist, margin=margin, closeness=closeness)

    def _plot(self, times: Array, curves: Array, limits: Array) -> Plot:
        side, worst = ("above", "largest") if self.floor is None else ("below", "least")
        caption = (
            f"The band spans all runs. {percent(float(self.chance))} of them may go {side} the "
            "dashed line."
        )
        if len(times) < len(self.times):
            caption += f" Each point is the {worst} value over several rounds."
        series = [
            spread(f"{counted(len(curves), 'run')}: median and range", times, curves),
            Series(self.bound_name, times, limits, "limit"),
        ]
        is_geometric = times[0] > 0 and times[-1] - times[-2] > 3 * (times[1] - times[0])
        title = f"Simulated runs against {self.bound_name}"
        return Plot(title, "round", self.name, series, log_x=bool(is_geometric), caption=caption)


@dataclass(frozen=True)
class _Stretches:
    """Keeps of each run whether it passed the bound, and its extreme in each stretch of rounds."""

    sign: int
    bounds: Array
    starts: Array

    def __call__(self, values: Iterable[Array] | Array) -> Array:
        if isinstance(values, np.ndarray):
            return self._of(values, self.bounds, self.starts)
        steps, edges = iter(values), pairwise([*self.starts, len(self.bounds)])
        parts = [
            self._of(np.transpose(list(islice(steps, end - start))), self.bounds[start:end], [0])
            for start, end in edges
        ]
        if next(steps, None) is not None:
            raise ValueError(f"the paths have more than {len(self.bounds)} rounds")
        passed = np.max([part[:, 0] for part in parts], axis=0)
        return np.column_stack([passed, *(part[:, 1] for part in parts)])

    def _of(self, values: Array, bounds: Array, starts: Any) -> Array:
        if values.shape[1:] != bounds.shape:
            raise ValueError(f"each run needs a value for each of {len(self.bounds)} rounds")
        signed = self.sign * values.astype(float, copy=False)
        extremes = np.maximum.reduceat(signed, starts, axis=1)
        if np.isnan(extremes).any() or np.isnan(bounds).any():
            raise ValueError("a value or its bound is NaN, which no comparison would notice")
        slack = ROUNDING * np.abs(np.nan_to_num(bounds))
        passed = np.any(signed > self.sign * bounds + slack, axis=1)
        return np.column_stack([passed, self.sign * extremes])


@dataclass(frozen=True)
class Paths(Process):
    """A process in plain NumPy. `draw(rng, runs)` returns an array of shape (runs, rounds).

    It may instead yield each round's values, one for each run.
    """

    draw: Callable[[np.random.Generator, int], Iterable[Array] | Array]
    _: KW_ONLY
    batch: int | None = None
    """The most runs in one call. By default there are several calls, to test their independence."""

    def summaries(self, trial: Trial, runs: int, summary: Summary) -> Array:
        usual = min(math.ceil(runs / _FEWEST_BATCHES), max(_KEPT_VALUES // len(self.times), 1))
        rng, batch, parts = trial.rng(), self.batch or usual, []
        for first in range(0, runs, batch):
            size, before = min(batch, runs - first), progress(rng)
            parts.append(part := summary(self.draw(rng, size)))
            if len(part) != size:
                raise ValueError(f"draw gave {len(part)} runs where {size} were asked for")
            if progress(rng) == before and np.any(part != parts[0][0]):
                raise ValueError("draw must take its randomness from rng")
        if not are_alike([Tally.of(part[:, 0]) for part in parts]):
            raise ValueError(
                "the runs of one call of draw are not independent, since its calls fail at very "
                "different rates. Is an axis wrong, or a draw shared?"
            )
        return np.concatenate(parts)

    def cost(self, runs: int) -> Cost:
        count = np.size(self.rounds) if np.ndim(self.rounds) else self.rounds  # `times` may not fit
        return Cost(_STEP_SECONDS * runs * float(np.asarray(count)), divisible=False)


def progress(rng: np.random.Generator) -> bytes:
    """Changes with each draw, and with each generator that is spawned."""
    seeds = rng.bit_generator.seed_seq
    return pickle.dumps((rng.bit_generator.state, getattr(seeds, "n_children_spawned", 0)))
