"""A lemma that is ordinary NumPy: a function that returns two sides, or a longer chain."""

import inspect
import math
import warnings
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Context
from fractions import Fraction
from functools import cache, partial
from itertools import count, pairwise
from typing import Any, Self

import numpy as np
import sympy
from numpy.typing import ArrayLike

from theory_check.checker.check import Control, Cost, Trial
from theory_check.checker.forms import unnamed
from theory_check.checker.forms.constants import Values, constants_of, controls_for, stated, where
from theory_check.checker.forms.frozen import Freezer
from theory_check.checker.forms.lemma import ExcludedError, Lemma, name_of
from theory_check.checker.forms.ranges import Numbers, Range, ranges_of
from theory_check.checker.forms.searched import Searched
from theory_check.checker.outcome import Outcome, Verdict
from theory_check.checker.provers.exhaustive import ROUNDING
from theory_check.checker.search import effort, rounding
from theory_check.checker.search.climbing import Example, Floats, Point, Seen, Space, Status, score
from theory_check.checker.validation import InputError
from theory_check.checker.words import listed, verbatim

_MODERATE = 1e7
"""This many times beyond 1 and a range's ends, only a confirmed violation is taken seriously."""
_TIE = 1e-10
_OUT_OF_RANGE = {"overflow", "underflow"}
_LOG_LIMIT, _STEP = 690, 1.1
_GAINING = "the sides leave the range of floats while heading for a violation: compare their logs"
_TOO_LONG = f"One example took over {effort.PATIENCE} seconds. Give the ranges nearer ends."


def numeric(*misplaced: object, **ranges: Range) -> Callable[[Callable[..., object]], Lemma]:
    """Make a check of a function that returns `left, right`, for left ≤ right in floats."""
    if misplaced:
        raise InputError("numeric takes only ranges, as in @numeric(x=positive)")

    def state(function: Callable[..., object]) -> Lemma:
        name, freezer = name_of(function), Freezer(function)
        try:
            constants, hidden = (
                constants_of(function, allow_unnamed=True),
                unnamed.names_in(function),
            )
            values = stated(constants) | dict.fromkeys(hidden, 1)
            arguments, every = (
                {*inspect.signature(function).parameters},
                ranges_of(function, ranges),
            )
            statement = _Sides(freezer(function), every, arguments, {}).moved(values)
            statement.try_out()
        except InputError as error:
            raise InputError(f"{function.__name__}: {error}") from error
        test = unnamed.Least(statement, hidden) if hidden else Searched(statement, constants)
        controls = controls_for(constants, "A bound that is too tight")
        if hidden:
            controls = [
                Control("tighter", "A value for the constant that is too tight", {"tighten": ""})
            ]
        some = f", for some value of {listed(hidden)}" if hidden else ""
        return NumericLemma(
            name,
            "property",
            f"The inequality that {function.__name__} computes",
            _WithSource(test, freezer.source()),
            controls,
            cost=lambda trial: Cost(trial.size(2, 6, 30) * (1 + len(constants)), divisible=False),
            display=inspect.getdoc(function)
            or f"Each side that is returned below is at most the next{some}{where(constants)}.",
            function=statement.function,
        )

    return state


@dataclass(frozen=True, kw_only=True, repr=False)
class NumericLemma(Lemma):
    function: Callable[..., object]

    def __call__(self, *values: Any, **named: Any) -> object:
        """The sides at a witness. Lists become arrays, and constants have their stated values."""
        signature = inspect.signature(self.function)
        given = signature.bind(*values, **{n: named[n] for n in named if n in signature.parameters})
        marked = constants_of(self.function, allow_unnamed=True)
        constants = {name: float(value) for name, value in stated(marked).items()}
        arrays = {n: np.array(x) if isinstance(x, list) else x for n, x in given.arguments.items()}
        return self.function(**constants | arrays)


def loewner(lesser: ArrayLike, greater: ArrayLike) -> tuple[Floats, Floats]:
    """The sides of A ⪯ B: the two quadratic forms, along each eigenvector of B − A."""
    a, b = np.broadcast_arrays(np.asarray(lesser, float), np.asarray(greater, float))
    is_square = np.ndim(lesser) > 1 and np.ndim(greater) > 1 and a.shape[-1] == a.shape[-2]
    if not is_square:
        raise InputError("loewner needs two square matrices; for c·I write c * np.eye(d)")
    gaps, vectors = np.linalg.eigh(((b - a) + (b - a).mT) / 2)
    left = np.sum(vectors * (a @ vectors), axis=-2)
    size = np.max(abs(a) + abs(b), axis=(-2, -1))[..., None] * a.shape[-1]
    is_clear = (gaps > rounding.LAST_DIGITS * size) | (gaps < -ROUNDING * size)
    return left, left + np.where(is_clear, gaps, 0)


@dataclass(frozen=True)
class _WithSource:
    test: Callable[..., Outcome]
    source: list[str]

    def __call__(self, trial: Trial, tighten: str | None = None) -> Outcome:
        try:
            with warnings.catch_warnings(action="ignore"):  # a search goes where libraries complain
                outcome = self.test(trial, tighten)
        except effort.TooLongError:
            outcome = Outcome(Verdict.INCONCLUSIVE, _TOO_LONG)
        return outcome.having(formal=self.source if tighten is None else ())


@dataclass(frozen=True)
class _Sides:
    function: Callable[..., object]
    ranges: Mapping[str, Range]
    arguments: Collection[str]
    constants: Mapping[str, float]
    share: float = 0
    margin: float = 0
    spaces: dict[float, Space] = field(default_factory=dict)
    examples = (8000, 40_000, 200_000)

    def moved(self, constants: Values) -> Self:
        return replace(
            self, constants={**self.constants, **{n: float(c) for n, c in constants.items()}}
        )

    def tightened(self, share: sympy.Expr, margin: sympy.Expr) -> Self:
        return replace(self, share=float(share), margin=float(margin))

    def prove(self, domain: str) -> None:
        return None

    def space(self, trial: Trial) -> Space:
        if (most := trial.size(1e5, 3e5, 5e5)) not in self.spaces:
            self.spaces[most] = effort.affordable(self.ranges, self._work, most)
        return self.spaces[most]

    def try_out(self) -> None:
        """Refuse a function that returns no sides, or that draws random numbers."""
        space = Space(self.ranges, dict.fromkeys(self.ranges, (-0.3, 0)))
        rng = np.random.default_rng(0)
        for _ in range(10):
            example = space.example(space.fitted(space.start(rng)))
            try:
                with np.errstate(all="ignore"):
                    first, second = self.arrays(example), self.arrays(example)
            except InputError:
                raise
            except effort.TooLongError:
                raise InputError(_TOO_LONG) from None
            except Exception:  # the search reports it, with the example
                continue
            if not np.allclose(first, second, rtol=1e-9, atol=0, equal_nan=True):
                raise InputError(
                    "it gave two answers for one example. For a random event, use tail"
                )

    def _chain(self, example: Example) -> Sequence[Any]:
        given = {
            n: x.copy() if isinstance(x, np.ndarray) else x
            for n, x in example.items()
            if n in self.arguments
        }
        chain = self.function(**given, **self.constants)
        if not isinstance(chain, tuple | list) or len(chain) < 2:
            raise InputError(
                f"it must return two sides or more, as in `return left, right`, not {chain!r}"
            )
        return chain

    def arrays(self, example: Example) -> tuple[Floats, Floats]:
        """All that is claimed to be the lesser, in one row, and all that is to be the greater."""
        with effort.patiently():
            return self._rows(self._chain(example))

    def _rows(self, chain: Sequence[Any]) -> tuple[Floats, Floats]:
        pairs = [[*map(_floats, _in_range(*pair))] for pair in pairwise(chain)]
        for a, b in pairs:
            if (
                a.shape != b.shape
                and a.ndim
                and b.ndim
                and a.shape[-b.ndim :] != b.shape[-a.ndim :]
            ):
                raise InputError(f"sides of the shapes {a.shape} and {b.shape} cannot be compared")
        rows = [[each.ravel() for each in np.broadcast_arrays(*pair)] for pair in pairs]
        left, right = rows[0] if len(rows) == 1 else map(np.concatenate, zip(*rows, strict=True))
        return left, right * (1 - self.share * np.sign(right)) - self.margin

    def read(self, example: Example) -> Seen:
        faults: list[str] = []
        try:
            with np.errstate(all="call", call=lambda fault, _: faults.append(fault)):
                with effort.patiently():  # once for all: setting its timer rounds a float
                    chain = self._chain(example)
                    if (link := _hidden_from_floats(chain)) is not None:
                        return self._exactly(example, link)
                left, right = self._rows(chain)
        except ExcludedError:
            return Seen(Status.EXCLUDED)
        except MemoryError:
            return Seen(Status.SILENT)
        except OverflowError:
            return self._beyond_floats(example)
        except Exception as error:
            return self._undefined(example, faults, f"it raises {verbatim(repr(error))}")
        if not ((left < np.inf) & (right > -np.inf)).all():
            return self._undefined(example, faults, "a side is not a finite real number")
        scores = np.where(np.isfinite(left) & np.isfinite(right), score(left, right), np.nan)
        if (failing := np.flatnonzero(scores > rounding.LAST_DIGITS)).size:
            # The largest share may be rounding near 0, and the largest gap rounding of large sides.
            gaps = np.subtract(left, right, where=scores > 0, out=np.zeros(len(left)))
            places = sorted({failing[np.argmax(by[failing])] for by in (scores, gaps)})
            found = [self._confirmed(example, at, gaps[at], scores[at]) for at in places]
            if found := [seen for seen in found if seen.status is not Status.SILENT]:
                return max(found, key=lambda seen: seen.score)
        if (held := scores[scores < -_TIE]).size:
            return Seen(Status.HOLDS, float(held.max()))
        if any(_are_exact(a, b) and a < b for a, b in pairwise(chain)):
            return Seen(Status.HOLDS, -_TIE)  # by less than a float can show
        if _OUT_OF_RANGE & {*faults}:
            return self._beyond_floats(example)
        is_zero = not (left.any() or right.any())  # math.exp underflows with no fault
        if is_zero and (seen := self._beyond_floats(example)).status is Status.DOUBT:
            return seen
        return Seen(Status.TIE, -_TIE) if (abs(scores) <= _TIE).any() else Seen(Status.SILENT)

    def _beyond_floats(self, example: Example) -> Seen:
        """A doubt, if the lesser side was gaining enough on the greater where floats gave out."""
        large = {name: x for name, x in example.items() if not np.ndim(x) and abs(x) > 1}
        if not large or self._is_extreme(example):
            return Seen(Status.SILENT)

        @cache
        def log_ratio(back: int) -> float:
            moved = {n: np.sign(x) * max(abs(x) / _STEP**back, 1.0) for n, x in large.items()}
            moved = {n: round(x) if self.ranges[n].whole else float(x) for n, x in moved.items()}
            with suppress(Exception), np.errstate(all="ignore"):
                logs = np.log(self.arrays({**example, **moved}))
                if (abs(logs) < _LOG_LIMIT).all():
                    return float(np.max(logs[0] - logs[1]))
            return math.nan

        steps = range(0, int(math.log(max(map(abs, large.values())), _STEP)), 8)
        near = next((back for back in steps if not math.isnan(log_ratio(back))), 0)
        while near and not math.isnan(log_ratio(near - 1)):
            near -= 1
        last, earlier = (log_ratio(back) - log_ratio(back + 1) for back in (near, near + 1))
        if near and last >= 0.95 * earlier > 1e-6 and log_ratio(near) + near * last > 1:
            return Seen(Status.DOUBT, note=_GAINING)
        return Seen(Status.SILENT)

    def _exactly(self, example: Example, link: int) -> Seen:
        reading = rounding.read(lambda each: (*self._chain(each),)[link : link + 2], example)
        if reading.finding is rounding.Finding.VIOLATED:
            return Seen(Status.FAILS, 0)
        return self._unconfirmed(example, reading)

    def _pair(self, place: int, example: Example) -> tuple[float, float]:
        left, right = self.arrays(example)
        return float(left[place]), float(right[place])

    def _confirmed(self, example: Example, place: int, gap: float, share: float) -> Seen:
        sides = partial(self._pair, place)
        # A matrix's inverse can lose a small term altogether, in the same way however it rounds.
        is_blurred = share < ROUNDING and any(np.ndim(each) > 1 for each in example.values())
        if is_blurred or not rounding.stays(sides, example, gap):
            return Seen(Status.SILENT)
        reading = rounding.read(sides, example)
        if reading.finding is rounding.Finding.VIOLATED:
            return Seen(Status.FAILS, float(share))
        if max(abs(reading.left), abs(reading.right)) < np.finfo(float).tiny:
            return self._beyond_floats(example)
        return self._unconfirmed(example, reading)

    def _unconfirmed(self, example: Example, reading: rounding.Reading) -> Seen:
        is_doubt = reading.finding is rounding.Finding.UNSETTLED and not self._is_extreme(example)
        return Seen(Status.DOUBT if is_doubt else Status.SILENT, note=reading.reason)

    def _undefined(self, example: Example, faults: list[str], note: str) -> Seen:
        """It is the statement's own fault only if no overflow or rounding brought it about."""

        def defined(varied: Example) -> tuple[float, float]:
            left, right = self.arrays(varied)
            return (0, 0) if ((left < np.inf) & (right > -np.inf)).all() else (np.nan, np.nan)

        has_arrays = any(isinstance(value, np.ndarray) for value in example.values())
        if _OUT_OF_RANGE & {*faults}:
            return self._beyond_floats(example)
        if self._is_extreme(example) or any(rounding.varied(defined, example, shake=has_arrays)):
            return Seen(Status.SILENT)
        return Seen(Status.DOUBT, note=note)

    def _is_extreme(self, example: Example) -> bool:
        for name, each in self.ranges.items():
            ends = (each.low, each.high) if isinstance(each, Numbers) else ()
            usual = [1, *(abs(float(end)) for end in ends if end)]
            size = float(np.max(np.abs(example[name])))
            if size and not min(usual) / _MODERATE <= size <= max(usual) * _MODERATE:
                return True
        return False

    def sides(self, example: Example) -> list[str]:
        with np.errstate(all="ignore"):
            chain = self._chain(example)
            if (link := _hidden_from_floats(chain)) is not None:
                return _told_apart(*chain[link : link + 2])
            left, right = self._rows(chain)
            place = np.nanargmax(left - right)
        shown = [[f"{side[place]:.{n}g}" for side in (left, right)] for n in range(4, 18)]
        return next((pair for pair in shown if pair[0] != pair[1]), shown[0])

    def written(self, example: Example) -> dict[str, Any]:
        return {name: np.asarray(value).tolist() for name, value in example.items()}

    def _work(self, point: Point) -> tuple[float, bool]:
        is_met = True

        def call() -> None:
            nonlocal is_met
            try:
                with np.errstate(all="ignore"):
                    self.arrays(Space(self.ranges).example(point))
            except MemoryError:
                raise
            except Exception as error:  # the search reports it, with the example
                is_met = not isinstance(error, ExcludedError)

        return effort.work_of(call), is_met


def _are_exact(*sides: object) -> bool:
    return all(isinstance(each, int | Fraction) for each in sides)


def _in_range(left: Any, right: Any) -> tuple[Any, Any]:
    """Exact sides that floats cannot hold are both divided by the larger."""
    size = max(abs(left), abs(right)) if _are_exact(left, right) else 0
    return (left / size, right / size) if size and not 1e-300 < size < 1e300 else (left, right)


def _hidden_from_floats(chain: Sequence[Any]) -> int | None:
    """Where the chain fails in integers or fractions that are too close, large or small."""
    for link, (left, right) in enumerate(pairwise(chain)):
        if _are_exact(left, right) and left > right:
            size = max(left, -right)
            if left - right <= Fraction(2 * ROUNDING) * size or not 1e-300 < size < 1e300:
                return link
    return None


def _told_apart(*sides: int | Fraction) -> list[str]:
    shown = ([Context(n).divide(*side.as_integer_ratio()) for side in sides] for n in count(4))
    return [f"{side:g}" for side in next(pair for pair in shown if pair[0] != pair[1])]


def _floats(side: Any) -> Floats:
    values = np.asarray(side)
    if values.dtype.kind in "bUS" or side is None:
        raise InputError(f"a side must be a number or an array of numbers, not {side!r}")
    if values.dtype.kind in "cO":
        values = values.astype(complex)
        values = np.where(values.imag == 0, values.real, np.nan)
    return values.astype(float, copy=False)
