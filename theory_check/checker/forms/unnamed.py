"""The constant that O(·) hides: the least value that works, and whether it levels off.

No search can refute that some constant exists. So the verdict is never `refuted`.
"""

import inspect
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, NamedTuple, Protocol

import numpy as np
import scipy

from theory_check.checker.check import Trial
from theory_check.checker.forms.constants import Unnamed, first_refuted
from theory_check.checker.forms.ranges import COORDINATES, DECADES, Numbers
from theory_check.checker.forms.searched import Searched, Statement, at, unrefuted
from theory_check.checker.outcome import Outcome, Verdict
from theory_check.checker.plots import Plot, Series
from theory_check.checker.search.climbing import Example, Floats, Point, Search, Seen, Status, score
from theory_check.checker.words import listed, number, outward, verbatim

_WIDEST = math.log(1e60)
"""The logarithm of the constant is sought within this of 0."""
_REACH = 5.0  # the coordinate of 1e12
_SLOWING = 0.65
"""Levelling off, each rise is less than this share of the last. For log log T it is 0.7."""


class Computed(Statement, Protocol):
    def arrays(self, example: Example) -> tuple[Floats, Floats]: ...


def names_in(function: Callable[..., object]) -> list[str]:
    parameters = inspect.signature(function).parameters.values()
    return [each.name for each in parameters if isinstance(each.default, Unnamed)]


class _Trend(NamedTuple):
    """The least constant, at three ever more extreme values of one variable."""

    name: str
    values: list[float]
    needs: list[float]

    @property
    def grows(self) -> bool:
        first, second, third = self.needs
        return third > 1.02 * second and third - second > _SLOWING * (second - first)


@dataclass(frozen=True)
class Least:
    """Several constants move together: each is C or 1/C, whichever weakens the statement."""

    statement: Computed
    names: Sequence[str]
    powers: Sequence[int] = ()

    def __call__(self, trial: Trial, tighten: str | None = None) -> Outcome:
        space, rng = self.statement.space(trial), trial.repeatable_rng()
        if not self.powers:
            examples = [space.example(space.fitted(space.start(rng))) for _ in range(40)]
            options = [replace(self, powers=p) for p in product((1, -1), repeat=len(self.names))]
            weakest = min(options, key=lambda o: sum(o._excess(9, each) > 0 for each in examples))
            return weakest(trial, tighten)
        if tighten is not None:
            tests = ((size, Searched(self._with(size), {})) for size in (-3, -14, -_WIDEST))
            attempts = ((self._setting(math.exp(size)), test(trial)) for size, test in tests)
            return first_refuted(attempts, "The statement does not depend on its constant.")
        budget = trial.size(*self.statement.examples) / 12
        search = Search(space, self._reader(), rng).run(budget)
        if not (outcome := unrefuted(self.statement, search)).verdict.is_support:
            return outcome
        trends = list(self._trends(search, budget / 8))
        outcome = outcome.having(closeness=None, margin=None)
        if growing := [each for each in trends if each.grows]:
            return self._growth(outcome, max(growing, key=lambda t: t.needs[-1] / t.needs[0]))
        seen, point = search.run(budget / 2, [search.best[Status.HOLDS][1]]).best[Status.HOLDS]
        least = max([math.exp(seen.score), *(max(each.needs) for each in trends)])
        where = at(self.statement, space.example(point))
        if seen.score >= _WIDEST or self._is_spike(search, seen, point):
            summary = f"No value of {listed(self.names)} was found to work at or near {where}."
            return outcome.having(verdict=Verdict.INCONCLUSIVE, summary=summary)
        summary = (
            f"With {self._setting(outward(least))} it held in every example, and the value needed "
            f"had stopped growing by the end of the range tried. The hardest example was {where}."
        )
        unseen = (
            f"{outcome.blind_spot} It would miss growth that is slower than log log, or that "
            "starts beyond that range."
        )
        return outcome.having(summary=summary, blind_spot=unseen, measured={"least": least})

    def _with(self, size: float) -> Computed:
        return self.statement.moved(
            {n: math.exp(p * size) for n, p in zip(self.names, self.powers, strict=True)}
        )

    def _setting(self, value: float) -> str:
        pairs = zip(self.names, self.powers, strict=True)
        return listed([verbatim(f"{name} = {number(value**power)}") for name, power in pairs])

    def _excess(self, size: float, example: Example) -> float:
        """Above 0 just when it fails, and nearly linear in the logarithm of the constant."""
        try:
            with np.errstate(all="ignore"):
                excess = np.max(score(*self._with(size).arrays(example)), initial=-1)
        except Exception:  # `read` says why, at a moderate constant
            return -20
        return (
            float(np.arctanh(np.clip(excess, -1 + 1e-16, 1 - 1e-16)) - 1e-12)
            if excess == excess
            else -20
        )

    def _reader(self) -> Callable[[Example], Seen]:
        """Scores an example by the logarithm of the least constant that it needs."""
        record = -math.inf

        def read(example: Example) -> Seen:
            nonlocal record
            way = 1 if self._excess(0, example) > 0 else -1
            seen = self._with(0).read(example) if way < 0 else Seen(Status.HOLDS)
            if seen.status in (Status.DOUBT, Status.SILENT):
                return seen
            ends = (way * end for end in (3, 15, _WIDEST))
            far = next((end for end in ends if way * self._excess(end, example) <= 0), None)
            if far is None and way < 0:
                return seen._replace(score=-_WIDEST) if seen.status is Status.HOLDS else seen
            size = (
                _WIDEST
                if far is None
                else scipy.optimize.brentq(self._excess, 0, far, (example,), 1e-9)
            )
            if size > record + 0.005:  # the search seeks out rounding errors, so confirm it
                below = self._with(size - 0.05).read(example)
                if below.status is not Status.FAILS:
                    return below if below.status is Status.DOUBT else Seen(Status.SILENT)
            record = max(record, size)
            return Seen(Status.HOLDS, size)

        return read

    def _trends(self, search: Search, budget: float) -> Iterator[_Trend]:
        space = search.space
        near = {n: tuple(np.clip(space.ends(n), -_REACH, _REACH)) for n in space.ranges}
        for name, each in space.ranges.items():
            reach = _REACH if isinstance(each, Numbers) else 4
            for end in np.clip(near[name], -reach, reach)[each.whole :]:
                decades = np.interp(end, COORDINATES, DECADES) * np.array([0.5, 0.75, 1])
                places, hints = (
                    np.interp(decades, DECADES, COORDINATES),
                    [search.best[Status.HOLDS][1]],
                )
                found: dict[float, tuple[Seen, Point]] = {}
                for z in [*places, *places[1::-1]]:  # and back, so that none lags behind by luck
                    held = replace(space, limits=near | {name: (z, z)})
                    inner = Search(held, self._reader(), search.rng).run(budget, hints)
                    if best := inner.best.get(Status.HOLDS):
                        found[z] = max(best, found.get(z, best), key=lambda pair: pair[0].score)
                        hints.insert(0, best[1])
                if len(found) == len(places):
                    sizes = [np.max(np.abs(space.example(found[z][1])[name])) for z in places]
                    yield _Trend(name, sizes, [math.exp(found[z][0].score) for z in places])

    def _is_spike(self, search: Search, seen: Seen, point: Point) -> bool:
        """Whether every point close by needs far less, as they do beside a pole."""
        space, read = search.space, self._reader()
        nudges = (
            {
                n: z if space.ranges[n].whole else z + 1e-3 * search.rng.standard_normal(len(z))
                for n, z in point.items()
            }
            for _ in range(12)
        )
        scores = [read(space.example(space.fitted(each))).score for each in nudges]
        return -math.inf < max(scores) < seen.score - 0.5

    def _growth(self, outcome: Outcome, trend: _Trend) -> Outcome:
        name, values, needs = trend
        constant = self.names[0] if self.powers[0] > 0 else f"1/{self.names[0]}"
        digits = 13 if math.isclose(values[1], values[2], rel_tol=0.01) else 3
        steps = [f"{number(c)} at {number(x, digits)}" for x, c in zip(values, needs, strict=True)]
        summary = (
            f"The least {verbatim(constant)} that works keeps growing along {verbatim(name)}: "
            f"it is {listed(steps)}."
        )
        measured: dict[str, Any] = {"along": name, "values": values, "least": needs}
        if min(values) > 0 and abs(run := math.log(values[2] / values[1])) > 0.1:
            measured["exponent"] = power = math.log(needs[2] / needs[1]) / run
            rate = f"like {verbatim(f'{name}^{number(power, 2)}')}"
            summary += f" That is {rate if abs(power) >= 0.15 else 'slow, like a logarithm'}."
        series = [Series("least value that works", values, needs)]
        plot = Plot("The constant does not level off", name, constant, series, True, True)
        return outcome.having(
            verdict=Verdict.INCONCLUSIVE, summary=summary, measured=measured, plot=plot
        )
