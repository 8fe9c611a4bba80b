"""A bound on a probability, tested at listed points or where a pilot finds it weakest."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
import sympy
from numpy.typing import ArrayLike

from theory_check.checker.check import Trial
from theory_check.checker.combining import all_of
from theory_check.checker.forms.constants import (
    Constant,
    Number,
    Values,
    constants_of,
    controls_for,
    exactly,
    first_refuted,
    setting_of,
    stated,
    where,
    with_sharpest,
)
from theory_check.checker.forms.frozen import Freezer, NotANumberError, is_watched
from theory_check.checker.forms.lemma import Lemma, displayed, latex, name_of
from theory_check.checker.forms.pilot import Cell, Pilot, label, named
from theory_check.checker.forms.process import progress
from theory_check.checker.forms.ranges import Numbers
from theory_check.checker.forms.reading import read, rebuilt
from theory_check.checker.outcome import Outcome, Verdict
from theory_check.checker.plots import Plot, Series
from theory_check.checker.statistics import rates
from theory_check.checker.statistics.rates import Tally
from theory_check.checker.validation import InputError, require_count
from theory_check.checker.words import listed, number, percent

Sampler: TypeAlias = Callable[..., ArrayLike]
Bound: TypeAlias = Number | Callable[..., Number]

_EVENT = "the event occurred"
_BATCH, _FEWEST_BATCHES = 5000, 8
_MOST_CELLS = 200
_RUNS = (2000, 20_000, 200_000)
_GROWTH = 100
"""A bound that is small or nearly met may take this many times the usual runs."""
_UNSEEN = " Where the event never occurred, only its upper limit is drawn."
_WIDTH = 100
"""How far a range with no end is followed."""
_SHARES = (0.8, 0.5, 0.25, 0.1, 0.01, 0.001)


class _NoEvidenceError(ValueError):
    """Why the runs say nothing."""


def tail(
    *misplaced: object,
    at_most: Bound | None = None,
    at_least: Bound | None = None,
    most_runs: int | None = None,
    **grid: Iterable[object] | Numbers,
) -> Callable[[Sampler], Lemma]:
    """Make a check of `function(rng, runs, …)`, which says in which runs an event occurred.

    Each name in the grid has a list of values or a range of numbers. The bound is a number, or a
    SymPy function of those names. `most_runs` is for each point.
    """
    if misplaced or (at_most is None) == (at_least is None):
        raise InputError("tail takes either at_most or at_least, and a grid such as a=[1, 2, 3]")
    given = at_least if at_most is None else at_most
    bound = given if inspect.isfunction(given) else lambda: exactly(given, "the bound")
    cap = None if most_runs is None else require_count("most_runs", most_runs)

    def state(sampler: Sampler) -> Lemma:
        name, freezer = name_of(sampler), Freezer(sampler, watch=True)
        try:
            axes = {axis: _axis(axis, values) for axis, values in grid.items()}
            _require_arguments(sampler, bound, axes)
            constants = constants_of(sampler) | constants_of(bound)
            symbols = _wanted(bound, {each: sympy.Symbol(each) for each in (*axes, *constants)})
            formula = rebuilt(sympy.sympify(read(bound, symbols)), {})
            test = _Tail(
                freezer(sampler),
                formula,
                constants,
                at_most is not None,
                freezer(axes),
                cap,
                freezer.source(),
            )
        except ValueError as error:
            raise InputError(f"{sampler.__name__}: {error}") from error
        side, sign = ("most", r"\le") if test.is_ceiling else ("least", r"\ge")
        event = "" if sampler.__doc__ else f"The event is “{name.replace('-', ' ')}”. "
        lead = f"For {test.scope}" if axes else "For this event"
        return Lemma(
            name,
            "monte-carlo",
            f"{lead}, the chance is at {side} ${latex(formula)}${where(constants)}",
            test,
            controls_for(constants, "A bound that is too tight"),
            display=displayed(
                sampler,
                f"{event}{lead}{where(constants)}:",
                rf"\Pr(\text{{this event}}) {sign} {latex(formula)}",
            ),
        )

    return state


def _require_arguments(sampler: Sampler, bound: Callable[..., Number], axes: Cell) -> None:
    drawn = list(inspect.signature(sampler).parameters.values())
    if [each.name for each in drawn[:2]] != ["rng", "runs"]:
        raise InputError("its first two arguments must be rng and runs")
    taken = [*drawn[2:], *inspect.signature(bound).parameters.values()]
    constants = constants_of(sampler) | constants_of(bound)
    for each in taken:
        if each.default is each.empty and each.name not in {*axes, *constants}:
            raise InputError(f"the argument {each.name} is not in the grid")
        if isinstance(each.default, Constant) and each.default != constants[each.name]:
            raise InputError(f"the constant {each.name} has two values")
    for name in axes:
        if name in constants or name not in [each.name for each in taken]:
            raise InputError(f"{name} is in the grid, so it must be a plain argument")


def _axis(name: str, values: Iterable[object] | Numbers) -> list[object] | Numbers:
    if isinstance(values, Numbers):
        low = sympy.Integer(-_WIDTH) if values.low is None else values.low
        high = max(low, 0) + _WIDTH if values.high is None else values.high
        return replace(values, low=low, high=sympy.S(high))
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise InputError(f"{name} needs a list of values or a range of numbers, not {values!r}")
    axis = [each.item() if isinstance(each, np.generic) else each for each in values]
    if not axis or len(set(map(label, axis))) < len(axis):
        raise InputError(f"{name} needs one value or more, and no two alike")
    return axis


def _wanted(function: Callable[..., object], offered: Cell) -> dict[str, object]:
    return {n: offered[n] for n in inspect.signature(function).parameters if n in offered}


@dataclass(frozen=True)
class _Tail:
    sampler: Sampler
    bound: sympy.Expr
    constants: Mapping[str, Constant]
    is_ceiling: bool
    axes: Mapping[str, Sequence[object] | Numbers]
    most_runs: int | None
    source: Sequence[str]

    def __post_init__(self) -> None:
        if len(self.cells) > _MOST_CELLS:
            raise InputError(
                f"the grid has {len(self.cells)} points, and {_MOST_CELLS} is the most"
            )
        for cell in () if self.ranges else self.cells:
            if self.allowed(cell) <= 0:
                raise InputError(
                    f"no number of runs can support the bound at {named(cell) or 'all'}, which "
                    "leaves no chance of failure"
                )

    @property
    def ranges(self) -> dict[str, Numbers]:
        return {name: each for name, each in self.axes.items() if isinstance(each, Numbers)}

    @property
    def cells(self) -> list[Cell]:
        """Every choice from the lists."""
        lists = {name: each for name, each in self.axes.items() if not isinstance(each, Numbers)}
        return [dict(zip(lists, each, strict=True)) for each in product(*lists.values())]

    @property
    def scope(self) -> str:
        return listed(
            [
                each.words(name)
                if isinstance(each, Numbers)
                else f"{name} = {', '.join(map(label, each))}"
                for name, each in self.axes.items()
            ]
        )

    def values(self, moved: Values) -> dict[str, sympy.Expr]:
        return stated(self.constants) | dict(moved)

    def limit(self, cell: Cell, moved: Values) -> float:
        given = {**cell, **self.values(moved)}
        point = {each: exactly(given.get(each.name), each.name) for each in self.bound.free_symbols}
        return float(exactly(self.bound.subs(point).doit(), f"the bound at {named(cell)}"))

    def allowed(self, cell: Cell) -> float:
        """The chance of failure: of the event under a ceiling, and of its absence over a floor."""
        return self.limit(cell, {}) if self.is_ceiling else 1 - self.limit(cell, {})

    def __call__(self, trial: Trial, tighten: str | None = None) -> Outcome:
        try:
            return self._judged(trial, tighten)
        except _NoEvidenceError as error:
            return Outcome(Verdict.INCONCLUSIVE, str(error), self.scope)

    def _judged(self, trial: Trial, tighten: str | None) -> Outcome:
        pilot = Pilot(self, trial.branch("search"), self.most(trial))
        if not (cells := pilot.points() if self.ranges else self.cells):
            raise _NoEvidenceError("The bound allows any chance at every point that was tried.")
        runs = _Runs(self, trial, {named(cell): cell for cell in cells})
        if tighten is not None:
            advice = "If the event was never seen, mark a constant in it, or widen the grid."
            return first_refuted(self._variants(runs, tighten), advice)
        unseen = "It is tested at the listed values alone, and may fail between or beyond them."
        if self.ranges:
            unseen = (
                f"A pilot searched the range, and chose to test {'; '.join(runs.cells)}. It can "
                "miss a failure in a narrow region, and sees little where the bound is below "
                f"{number(pilot.rarest, 1)}."
            )
        outcome = runs.judge({}).having(
            setting=self.scope, plot=runs.plot(), blind_spot=unseen, formal=self.source
        )
        if not outcome.verdict.is_support:
            return outcome
        return with_sharpest(
            outcome.having(gist=runs.gist(outcome)),
            self.constants,
            lambda moved: runs.attempt(moved).verdict is Verdict.REFUTED,
            past_zero=False,
        )

    def draw(self, trial: Trial, cell: Cell, moved: Values, runs: int) -> Tally:
        sampler, rng, batches = self.sampler, trial.repeatable_rng(), []
        constants = {each: float(value) for each, value in self.values(moved).items()}
        arguments = _wanted(sampler, {**cell, **constants})
        step = min(_BATCH, -(-runs // _FEWEST_BATCHES))
        for start in range(0, runs, step):
            size = min(step, runs - start)
            before = progress(rng)
            try:  # a comparison with NaN is False, which would pass for "it did not happen"
                with np.errstate(invalid="ignore" if is_watched(sampler) else "raise"):
                    flags = np.asarray(sampler(rng, size, **arguments))
            except (NotANumberError, FloatingPointError):
                at = f" at {named(cell)}" if cell else ""
                raise _NoEvidenceError(
                    f"In some runs{at} the event is computed from NaN."
                ) from None
            if flags.dtype != bool or flags.shape != (size,):
                raise TypeError(
                    f"{sampler.__name__} must return one bool for each of {size} runs, "
                    f"not {flags.dtype} {flags.shape}"
                )
            if flags.any() and not flags.all() and progress(rng) == before:
                # With a seed of its own, every batch would be the same runs, counted again.
                raise TypeError(f"{sampler.__name__} must take its randomness from rng")
            batches.append(Tally.of(flags))
        if not rates.are_alike(batches):
            raise TypeError(
                f"the runs that {sampler.__name__} returns from one call are not independent, "
                "since its calls give very different rates. Is an axis wrong, or a draw shared?"
            )
        return Tally(sum(each.hits for each in batches), runs)

    def failures(self, trial: Trial, cell: Cell, runs: int) -> Tally:
        seen = self.draw(trial, cell, {}, runs)
        return seen if self.is_ceiling else Tally(seen.runs - seen.hits, seen.runs)

    def most(self, trial: Trial) -> int:
        """The most runs at one point."""
        return self.most_runs or _GROWTH * trial.size(*_RUNS)

    def _variants(self, runs: "_Runs", name: str) -> Iterator[tuple[str, Outcome]]:
        if name:
            for value in self.constants[name].nearest_first(past_zero=False):
                yield setting_of(name, value), runs.attempt({name: value})
            return
        for share in _SHARES:
            yield f"{percent(share)} of the allowed chance of failure", runs.judge({}, share)


@dataclass
class _Runs:
    """The runs of one trial. Every variant is judged on as many as the statement itself."""

    tail: _Tail
    trial: Trial
    cells: Mapping[str, Cell]
    counts: dict[str, int] = field(default_factory=dict)
    tallies: dict[str, dict[str, Tally]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.branches = self.trial.split(list(self.cells))
        self.counts = {name: self._count(name) for name in self.cells}

    def _count(self, name: str) -> int:
        """Chosen from a pilot that is then thrown away, so the test stays exact."""
        tail, branch = self.tail, self.branches[name]
        usual, most = self.trial.size(*_RUNS), tail.most(self.trial)
        allowed = tail.allowed(self.cells[name])
        if allowed >= 1 or most <= usual:
            return min(usual, most)
        failures = tail.failures(branch.branch("pilot"), self.cells[name], usual // 2)
        if failures.lower(branch.false_alarm) > allowed:
            return usual
        typical = (failures.hits + failures.hits**0.5) / failures.runs
        if typical >= allowed or allowed * most < 1:
            return most
        aim = min(2 * allowed, (1 + allowed) / 2)
        return min(max(rates.runs_needed(allowed, branch.false_alarm, typical, aim), usual), most)

    def _tallies(self, moved: Values) -> dict[str, Tally]:
        """A constant that only the bound has needs no new runs."""
        if (key := repr(_wanted(self.tail.sampler, moved))) not in self.tallies:
            self.tallies[key] = {
                name: self.tail.draw(self.branches[name], self.cells[name], moved, runs)
                for name, runs in self.counts.items()
            }
        return self.tallies[key]

    def judge(self, moved: Values, share: float = 1) -> Outcome:
        parts = {}
        for name, tally in self._tallies(moved).items():
            limit, error = self.tail.limit(self.cells[name], moved), self.branches[name].false_alarm
            if self.tail.is_ceiling:
                part = rates.at_most(tally, max(share * limit, 1e-300), error, _EVENT)
            else:
                floor = min(limit + (1 - share) * (1 - limit), 1 - 1e-15)
                part = rates.at_least(tally, floor, error, _EVENT)
            parts[name or "the event"] = part
        return all_of(parts)

    def attempt(self, moved: Values) -> Outcome:
        try:
            return self.judge(moved)
        except (ValueError, ArithmeticError) as error:  # the moved constant makes no sense
            return Outcome(Verdict.INCONCLUSIVE, str(error))

    def gist(self, outcome: Outcome) -> str:
        counted = {n: each for n, each in outcome.parts.items() if each.verdict.is_support}
        name = max(counted, key=lambda each: counted[each].closeness or 0)
        seen = counted[name].measured
        low, high = seen["allowed"]
        demand = f"allows {percent(high)}" if self.tail.is_ceiling else f"needs {percent(low)}"
        where = f"It came closest to failing at {name}. The" if len(self.cells) > 1 else "The"
        rate = percent(seen["hits"] / seen["runs"])
        return f"{where} event occurred in {rate} of runs; the bound {demand}."

    def plot(self) -> Plot | None:
        """Along an axis of the bound. Lines whose bounds differ are each divided by their own."""
        axes = {n: {label(cell[n]) for cell in self.cells.values()} for n in self.tail.axes}
        if len(self.cells) < 2:
            return None
        ranges, in_bound = self.tail.ranges, {each.name for each in self.tail.bound.free_symbols}
        along = max(axes, key=lambda n: (len(axes[n]) > 1, n in ranges, n in in_bound))
        is_numeric = all(isinstance(cell[along], Real) for cell in self.cells.values())
        places: dict[str, Any] = {
            name: cell[along] if is_numeric else label(cell[along])
            for name, cell in self.cells.items()
        }
        bounds = {name: min(self.tail.limit(cell, {}), 1) for name, cell in self.cells.items()}
        names = sorted(places, key=places.__getitem__) if is_numeric else list(places)
        limit = {places[name]: bounds[name] for name in names}
        is_shared = all(limit[places[name]] == bounds[name] for name in names) and len(ranges) < 2
        lines: dict[str, list[str]] = {}
        for name in names:
            others = (n for n in axes if n != along and n not in ranges and len(axes[n]) > 1)
            lines.setdefault(named({n: self.cells[name][n] for n in others}), []).append(name)
        series, x = [], np.array(list(limit))
        for title, line in lines.items():
            tallies = [self._tallies({})[name] for name in line]
            heights = np.array(
                [[each.rate or np.nan, each.lower(), each.upper()] for each in tallies]
            )
            units = [
                1 if is_shared else bounds[name] if bounds[name] > 0 else np.nan for name in line
            ]
            rate, low, high = heights.T / units
            series.append(
                Series(
                    title or "measured",
                    np.array([places[n] for n in line]),
                    rate,
                    "points",
                    low,
                    high,
                )
            )
        side = "below" if self.tail.is_ceiling else "above"
        unseen = "" if all(each.hits for each in self._tallies({}).values()) else _UNSEEN
        return Plot(
            "The chance of the event, against its bound",
            along,
            f"{'chance' if is_shared else 'chance ÷ bound'}, with 99% limits",
            [
                *series,
                Series("bound", x, list(limit.values()) if is_shared else np.ones(len(x)), "limit"),
            ],
            log_x=bool(is_numeric and x.min() > 0 and x.max() > 30 * x.min()),
            log_y=self.tail.is_ceiling,
            caption=f"The claim needs each point to lie {side} its bound.{unseen}",
        )
