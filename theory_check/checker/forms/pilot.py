"""Choosing the points of a range at which to test a bound on a probability.

The pilot's runs are then thrown away, so the test itself stays exact.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
import scipy

from theory_check.checker.check import Trial
from theory_check.checker.forms.ranges import Numbers
from theory_check.checker.search.climbing import END
from theory_check.checker.statistics.rates import Tally
from theory_check.checker.validation import InputError
from theory_check.checker.words import number

Cell: TypeAlias = Mapping[str, object]
"""A point of the grid."""

_POINTS = 48
_SLICES = (-0.5, 0, 0.5)  # the coordinates at which a range is cut, so that each part is tested
_FEWEST_EVENTS, _USUAL_EVENTS = 2, 40  # expected at the bound, where the event is rare
_SUSPICION = 0.1
"""A rare event's point is tested if its pilot breaks the bound at this significance level."""


def label(value: object) -> str:
    return number(value, 6) if isinstance(value, float) else getattr(value, "__name__", str(value))


def named(cell: Cell) -> str:
    return ", ".join(f"{name} = {label(value)}" for name, value in cell.items())


class Bounded(Protocol):
    @property
    def is_ceiling(self) -> bool: ...

    @property
    def axes(self) -> Mapping[str, object]: ...

    @property
    def ranges(self) -> Mapping[str, Numbers]: ...

    @property
    def cells(self) -> Sequence[Cell]: ...

    def allowed(self, cell: Cell) -> float: ...

    def failures(self, trial: Trial, cell: Cell, runs: int) -> Tally: ...


class _Attempt(NamedTuple):
    used: float
    """The share of the allowed chance that it surely used."""
    allowed: float
    cell: Cell
    z: Any


@dataclass
class Pilot:
    tail: Bounded
    trial: Trial
    most_runs: int
    """That a point can be tested with."""
    tried: dict[str, _Attempt] = field(default_factory=dict)

    @property
    def rarest(self) -> float:
        """The least probability at which it looks."""
        return _FEWEST_EVENTS * len(self.tail.cells) / self.most_runs

    @property
    def _usual_runs(self) -> int:
        return min(self.trial.size(2000, 10_000, 50_000), self.most_runs)

    def points(self) -> list[Cell]:
        """Where the bound is weakest in each slice of each axis, and any suspect rare event."""
        corners = self._explore()
        ranked = sorted(self.tried.values(), key=lambda each: each[:2], reverse=True)
        # A bound near 1, or too small for these runs, says little unless it is seen to fail.
        least = _FEWEST_EVENTS / self._usual_runs
        telling = [each for each in ranked if each.used > (0 if least < each.allowed < 0.99 else 1)]
        chosen: dict[tuple[str, object], Cell] = {}
        for _, _, cell, z in telling or ranked[:1]:
            slices = dict(zip(self.tail.ranges, np.digitize(z, _SLICES), strict=True))
            for name in self.tail.axes:
                chosen.setdefault((name, slices.get(name, label(cell[name]))), cell)
        if not ranked or ranked[0].used > 1:
            return list(chosen.values())
        places = [each.z for each in ranked] + [np.sign(z) * (END - 0.1) for z in corners]
        suspects = (each for values in self.tail.cells for each in self._suspects(values, places))
        return [*chosen.values(), *suspects]

    def _cell(self, listed_values: Cell, z: Any) -> Cell:
        cell = dict(listed_values)
        for (name, each), place in zip(self.tail.ranges.items(), z, strict=True):
            value = each.value(np.array([place]), {}).item()
            short = value if each.whole else float(f"{value:.3g}")
            cell[name] = short if each.contains(short) else value
        return cell

    def _explore(self) -> list[Any]:
        """Try points all over, then the corners, then near the worst. Returns those corners."""
        rng, lists, ranges = self.trial.repeatable_rng(), self.tail.cells, self.tail.ranges

        def attempt(listed_values: Cell, z: Any) -> None:
            cell = self._cell(listed_values, z)
            with suppress(InputError):  # the bound is undefined there
                if named(cell) not in self.tried and (allowed := self.tail.allowed(cell)) < 1:
                    seen = self.tail.failures(
                        self.trial.branch(named(cell)), cell, self._usual_runs
                    )
                    used = seen.lower() / max(allowed, 1e-300)
                    self.tried[named(cell)] = _Attempt(used, allowed, cell, z)

        count = max(_POINTS * len(ranges), 12 * len(lists))
        shares = scipy.stats.qmc.LatinHypercube(len(ranges), rng=rng).random(count)
        for place, z in enumerate(scipy.stats.t.ppf(shares, 3) * 0.6):
            attempt(lists[place % len(lists)], z)
        ends = [3 if each.strict else END for each in ranges.values()]
        corners = [rng.choice([-1, 1], len(ends)) * ends for _ in range(_POINTS // 4)]
        for place, z in enumerate(corners):
            attempt(lists[place % len(lists)], z)
        for step in np.geomspace(0.5, 0.03, _POINTS if self.tried else 0):
            *_, cell, z = max(self.tried.values(), key=lambda each: each[:2])
            attempt(cell, np.clip(z, -3, 3) + step * rng.standard_normal(len(z)))
        return corners

    def _suspects(self, listed_values: Cell, places: Sequence[Any]) -> Iterator[Cell]:
        """Tail bounds tend to fail where the event is too rare for the first runs to show it.

        So look again, with more runs, where the bound is 1/100, 1/1,000 and so on.
        """
        for level in (10.0**-power for power in range(2, 13)):
            if level < self.rarest:
                return
            runs = min(round(_USUAL_EVENTS / level), self.most_runs // len(self.tail.cells))
            for allowed in (level,) if self.tail.is_ceiling else (level, 1 - level):
                if cell := self._where(allowed, listed_values, places):
                    seen = self.tail.failures(self.trial.branch("rare", named(cell)), cell, runs)
                    if seen.lower(_SUSPICION) > self.tail.allowed(cell):
                        yield cell

    def _where(self, target: float, listed_values: Cell, places: Sequence[Any]) -> Cell | None:
        """A point that allows just over `target`, between the first of `places` on either side."""

        def is_above(z: Any) -> bool | None:
            try:
                return self.tail.allowed(self._cell(listed_values, z)) >= target
            except InputError:
                return None

        above = next((z for z in places if is_above(z)), None)
        below = next((z for z in places if is_above(z) is False), None)
        if above is None or below is None:
            return None
        for _ in range(14):
            middle = (above + below) / 2
            above, below = (middle, below) if is_above(middle) else (above, middle)
        return self._cell(listed_values, above)
