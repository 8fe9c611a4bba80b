"""What a lemma's variables range over. Each range maps free coordinates onto all its values.

An array's first three coordinates set its scale and its kind, and the rest set its entries.
"""

import inspect
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypeAlias

import numpy as np
import sympy

from theory_check.checker.forms.constants import Number, exactly
from theory_check.checker.search.climbing import END, Example, Floats
from theory_check.checker.validation import InputError

Size: TypeAlias = int | str
"""A number of rows, columns or terms, or the name of one."""

COORDINATES = np.arange(-7.0, 8.0)
DECADES = np.array([-300, -30, -12, -7, -4, -2, -0.7, 0, 0.7, 2, 4, 7, 12, 30, 300])
"""The logarithm of the magnitude at each of those coordinates. Most of them give moderate ones."""
_IN_ARRAYS = 4.2  # the coordinate of 1e8: entries that are further apart swamp one another
LARGEST_WHOLE = 10**15
_FREE_TERMS = 32


def _spelt(name: str) -> str:
    """As the formula shows it: delta is δ."""
    return str(sympy.pretty(sympy.Symbol("lamda" if name == "lam" else name), use_unicode=True))


def _short(end: sympy.Expr | None) -> str:
    is_decimal = isinstance(end, sympy.Rational) and end.q > 1 and 10**12 % end.q == 0
    return str(float(end) if is_decimal else end)  # type: ignore[arg-type]


def _magnitude(z: Any, most: float = END) -> Any:
    return 10 ** np.interp(np.minimum(np.maximum(z, -most), most), COORDINATES, DECADES)


def _size(size: Size, sizes: Example) -> int:
    return int(sizes[size]) if isinstance(size, str) else size


def _names(*sizes: Size) -> list[str]:
    for size in sizes:
        if not (size.isidentifier() if isinstance(size, str) else type(size) is int and size > 0):
            raise InputError(f'a size is a count or a name such as "d", and not {size!r}')
    return [size for size in sizes if isinstance(size, str)]


@dataclass(frozen=True)
class Numbers:
    low: sympy.Expr | None = None
    high: sympy.Expr | None = None
    strict: bool = False
    whole: bool = False

    @property
    def size_names(self) -> list[str]:
        return []

    @cached_property
    def ends(self) -> tuple[float, float]:
        """The least and the greatest float in it."""
        low = -math.inf if self.low is None else float(self.low)
        high = math.inf if self.high is None else float(self.high)
        if self.strict:
            return max(math.nextafter(low, high), low + 1e-300), min(
                math.nextafter(high, low), high - 1e-300
            )
        return low, high

    @property
    def shrinks(self) -> bool:
        """Whether it holds c·x for each x in it and 0 < c ≤ 1."""
        return not self.whole and self.ends[0] <= 1e-300 and self.ends[1] >= -1e-300

    def words(self, name: str) -> str:
        name, (below, above) = _spelt(name), "<>" if self.strict else "≤≥"
        if self.low is None:
            return f"real {name}"
        if self.whole:
            later = f"{self.low + 1}, …" if self.high is None else f"…, {self.high}"
            return f"{name} = {self.low}, {later}"
        low, high = _short(self.low), _short(self.high)
        return (
            f"{name} {above} {low}" if self.high is None else f"{low} {below} {name} {below} {high}"
        )

    def count(self, sizes: Example) -> int:
        return 1

    def start(self, rng: np.random.Generator, sizes: Example) -> Floats:
        usual, anywhere = rng.standard_normal(), rng.uniform(-END, END)
        options = [0.5 * usual, usual, usual, 2 * usual, anywhere, math.copysign(END, usual)]
        options += [usual * 10 ** rng.uniform(-9, 0), rng.uniform(-1, 1.5), round(usual)]
        return np.array([options[rng.integers(len(options))]], float)

    def value(self, z: Floats, sizes: Example) -> Any:
        z, (low, high) = z[..., 0], self.ends
        if low < 0 < high and not self.whole:
            value = np.sign(z) * (_magnitude(abs(z)) - 1) * min(1, max(-low, high) / 4)
            return np.minimum(np.maximum(value, low), high)
        width = min(high - low, LARGEST_WHOLE) + 1 if self.whole else high - low
        offset = _magnitude(z) * min(width, 4 if self.whole else 1 if high == math.inf else 10)
        if width < math.inf:
            odds = offset / width
            offset, rest = width * (odds / (1 + odds)), width / (1 + odds)
        if self.whole:
            return np.minimum(low + np.floor(offset), high).astype(np.int64)
        if high == math.inf:
            return np.where(z > -7, low + offset, low)
        return np.where(
            z <= -7, low, np.where(z >= 7, high, np.where(offset < rest, low + offset, high - rest))
        )

    def contains(self, value: Any) -> bool:
        return bool(np.all((self.ends[0] <= value) & (value <= self.ends[1])))


Kind: TypeAlias = Literal[
    "vector", "ball", "sphere", "simplex", "matrix", "symmetric", "semidefinite", "definite"
]


@dataclass(frozen=True)
class Arrays:
    kind: Kind
    rows: Size
    columns: Size = 1
    floor: sympy.Rational = sympy.S.Zero
    whole = False

    def __post_init__(self) -> None:
        _names(self.rows, self.columns)

    @property
    def size_names(self) -> list[str]:
        return _names(self.rows, self.columns)

    @property
    def shrinks(self) -> bool:
        return self.kind not in ("sphere", "simplex") and not self.floor

    def words(self, name: str) -> str:
        name = _spelt(name)
        space, shape = f"ℝ^{{{self.rows}}}", f"{self.rows} × {self.columns} matrices {name}"
        floor = f" with eigenvalues ≥ {self.floor}" if self.floor else ""
        return {
            "vector": f"{name} in {space}",
            "ball": f"{name} in the unit ball of {space}",
            "sphere": f"unit vectors {name} in {space}",
            "simplex": f"probability vectors {name} in {space}",
            "matrix": shape,
            "symmetric": f"symmetric {shape}",
            "semidefinite": f"positive semidefinite {shape}",
            "definite": f"positive definite {shape}{floor}",
        }[self.kind]

    def count(self, sizes: Example) -> int:
        return 3 + _size(self.rows, sizes) * _size(self.columns, sizes)

    def start(self, rng: np.random.Generator, sizes: Example) -> Floats:
        """Gaussian entries, or one of the patterns at which inequalities tend to be tight."""
        a = rng.standard_normal((_size(self.rows, sizes), _size(self.columns, sizes)))
        patterns: list[Callable[[], Any]] = [
            lambda: np.sign(a),
            lambda: np.ones_like(a),
            lambda: np.eye(*a.shape),
            lambda: np.eye(*a.shape) * a,
            lambda: np.round(a),
            lambda: a * (abs(a) >= min(np.max(abs(a)), rng.uniform(0, 3))),
            lambda: a * (np.arange(a.shape[1]) <= rng.integers(a.shape[1])),
            lambda: a * 10 ** rng.uniform(-3, 0, (len(a), 1)),
            lambda: (1.0 + np.indices(a.shape)[0]) ** -rng.uniform(0, 1),
            lambda: np.eye(*a.shape) + a * 10 ** rng.uniform(-2, 0),
        ]
        entries = patterns[rng.integers(len(patterns))]() if rng.random() < 0.6 else a
        return np.concatenate([real.start(rng, {}), [rng.standard_normal(), 0], entries.ravel()])

    def value(self, z: Floats, sizes: Example) -> Any:
        shape = _size(self.rows, sizes), _size(self.columns, sizes)
        a = z[..., 3:].reshape(*z.shape[:-1], *shape)
        scale = _magnitude(z[..., :1, None], _IN_ARRAYS)
        if self.kind in ("vector", "matrix"):
            return (a * scale)[..., 0] if self.kind == "vector" else a * scale
        if self.kind in ("ball", "sphere", "simplex"):
            x, is_zero = a[..., 0], ~a.any(axis=-2)
            x = x + is_zero if self.kind != "ball" else x
            x = x / np.maximum(np.sqrt((x * x).sum(axis=-1, keepdims=True)), 1e-300)
            if self.kind == "ball":  # just inside, so that rounding leaves it no longer than 1
                return x * np.minimum(_magnitude(z[..., :1], _IN_ARRAYS) * 3, 1 - 4e-16)
            return x * x if self.kind == "simplex" else x
        if self.kind != "symmetric":
            a = a @ a.mT
        if self.kind == "definite":
            size = 1 + np.trace(a, axis1=-2, axis2=-1)[..., None, None]
            ridge = size * _magnitude(np.maximum(z[..., 1:2, None] - 2, -4))
            a = a + np.eye(shape[0]) * (ridge * (z[..., 1:2, None] > 0) if self.floor else ridge)
        return (a + a.mT) / 2 * scale + float(self.floor) * np.eye(shape[0])

    def contains(self, value: Any) -> bool:
        if self.kind in ("ball", "sphere", "simplex"):
            total = np.sum(value if self.kind == "simplex" else value**2, axis=-1)
            return bool(np.all(total <= 1 if self.kind == "ball" else total == 1))
        if self.kind in ("semidefinite", "definite"):
            values = np.linalg.eigvalsh(value)
            is_positive = self.kind != "definite" or np.all(values > 1e-12 * values[..., -1:])
            return bool(is_positive and np.all(values >= float(self.floor)))
        return True


@dataclass(frozen=True)
class Sequences:
    """A long sequence repeats a few free terms. Any may decay as a power of the index."""

    term: "Range"
    length: Size
    whole = False

    @property
    def size_names(self) -> list[str]:
        return [*_names(self.length), *self.term.size_names]

    @property
    def shrinks(self) -> bool:
        return self.term.shrinks

    def words(self, name: str) -> str:
        lengths, term = [self.length], self.term
        while isinstance(term, Sequences):
            lengths, term = [*lengths, term.length], term.term
        name, shape = _spelt(name), " × ".join(map(str, lengths))
        whole = (
            f"sequences {name} of {shape} terms" if len(lengths) == 1 else f"{shape} arrays {name}"
        )
        return f"{whole} ({term.words(f'{name}[·]')})"

    def count(self, sizes: Example) -> int:
        return 3 + min(_size(self.length, sizes), _FREE_TERMS) * self.term.count(sizes)

    def start(self, rng: np.random.Generator, sizes: Example) -> Floats:
        count = min(_size(self.length, sizes), _FREE_TERMS)
        distinct = min(count, rng.choice([1, 2, 3, count, count]))
        terms = np.array([self.term.start(rng, sizes) for _ in range(distinct)])
        if rng.random() < 0.5:  # or one term would nearly always swamp the others
            terms[:, 0] = np.tanh(terms[:, 0]) * rng.uniform(0.5, 2)
        order = (
            np.arange(count) % distinct
            if rng.random() < 0.6
            else rng.geometric(0.8, count) % distinct
        )
        terms = terms[order]
        if rng.random() < 0.3:
            terms = terms[np.argsort(terms[:, 0] * rng.choice([-1, 1]))]
        decay = rng.choice([0, 0, 0, 0.5, 1, rng.uniform(0, 2)])
        return np.concatenate([[0, decay, rng.uniform(-2, 2)], terms.ravel()])

    def value(self, z: Floats, sizes: Example) -> Any:
        length, axis = _size(self.length, sizes), z.ndim - 1
        free = z[..., 3:].reshape(*z.shape[:-1], min(length, _FREE_TERMS), -1).copy()
        first = free[..., 0] + z[..., :1]
        free[..., 0] = np.clip(first, -_IN_ARRAYS, _IN_ARRAYS)
        if isinstance(self.term, Numbers) and not self.term.strict:  # a moderate end is still met
            low, high = (abs(end) < 1e8 for end in self.term.ends)
            free[..., 0] = np.where(low & (first <= -7) | high & (first >= 7), first, free[..., 0])
        terms, t = self.term.value(free, sizes), np.arange(length)
        if length > _FREE_TERMS:  # in a cycle, in equal blocks, or in blocks that grow or shrink
            growing = (_FREE_TERMS * np.log1p(t) / np.log1p(length)).astype(int)
            orders = [t % 24, t * _FREE_TERMS // length, growing, growing[::-1]]
            terms = np.take(terms, orders[math.floor(z[..., 2].flat[0]) % 4], axis)
        if not self.shrinks:
            return terms
        decay = (1.0 + t) ** -np.clip(z[..., 1:2], 0, 3)
        return terms * decay.reshape(decay.shape + (1,) * (terms.ndim - decay.ndim))

    def contains(self, value: Any) -> bool:
        return self.term.contains(value)


Range: TypeAlias = Numbers | Arrays | Sequences

real = Numbers()
positive = Numbers(sympy.S.Zero, strict=True)
nonnegative = Numbers(sympy.S.Zero)


def between(low: Number, high: Number | None = None, *, strict: bool = False) -> Numbers:
    """The reals from `low` up to `high`, if there is one. `strict` leaves out the ends."""
    start = exactly(low, "the end of a range")
    end = None if high is None else exactly(high, "the end of a range")
    if end is not None and start >= end:
        raise InputError(f"a range from {low} to {high} has nothing between its ends")
    return Numbers(start, end, strict)


def integers(low: int, high: int | None = None) -> Numbers:
    """The integers from `low` up to `high`, if there is one."""
    ends = between(low, high)
    if not all(end is None or end.is_Integer for end in (ends.low, ends.high)):
        raise InputError(f"integers needs whole ends, not {low} and {high}")
    return Numbers(ends.low, ends.high, whole=True)


def vector(dim: Size = "d") -> Arrays:
    return Arrays("vector", dim)


def unit_ball(dim: Size = "d") -> Arrays:
    return Arrays("ball", dim)


def unit_sphere(dim: Size = "d") -> Arrays:
    return Arrays("sphere", dim)


def simplex(dim: Size = "d") -> Arrays:
    """Vectors of weights that are not negative and sum to 1."""
    return Arrays("simplex", dim)


def matrix(rows: Size, columns: Size) -> Arrays:
    return Arrays("matrix", rows, columns)


def symmetric(dim: Size = "d") -> Arrays:
    return Arrays("symmetric", dim, dim)


def positive_semidefinite(dim: Size = "d") -> Arrays:
    return Arrays("semidefinite", dim, dim)


def positive_definite(dim: Size = "d", *, at_least: Number = 0) -> Arrays:
    """Symmetric matrices whose eigenvalues are positive, and no less than `at_least`."""
    floor = exactly(at_least, "at_least")
    if not floor.is_Rational or floor < 0:
        raise InputError(f"at_least must be a rational that is not negative, not {at_least}")
    return Arrays("definite", dim, dim, floor)


def sequence(term: Range, length: Size = "T") -> Sequences:
    """`length` values from the range `term`, along the first axis of one array."""
    _names(length)
    return Sequences(_require_range("a sequence", term), length)


def _require_range(name: str, given: object) -> Range:
    if not isinstance(given, Numbers | Arrays | Sequences):
        called = f"; call it, as in {given.__name__}(…)" if inspect.isfunction(given) else ""
        raise InputError(f"{name} needs a range such as positive, not {given!r}{called}")
    return given


def ranges_of(function: Callable[..., object], given: Mapping[str, Range]) -> dict[str, Range]:
    """The range of each variable: first the sizes of arrays, which need not be given one."""
    named = [size for name in given for size in _require_range(name, given[name]).size_names]
    ranges: dict[str, Range] = {size: integers(1) for size in named}
    ranges |= given
    parameters = inspect.signature(function).parameters
    for name, each in ranges.items():
        if name not in parameters and name not in named:
            raise InputError(f"{name} has a range, but is not an argument")
        if name in named and not (isinstance(each, Numbers) and each.whole and each.ends[0] > 0):
            raise InputError(f"{name} is a size, so its range must be integers from 1 or more")
    for name, parameter in parameters.items():
        if name in ranges and parameter.default is not parameter.empty:
            raise InputError(f"{name} has both a range and a default")
        if name not in ranges and parameter.default is parameter.empty:
            raise InputError(f"the argument {name} has no range")
    if not ranges:
        raise InputError("it has no variable")
    return ranges
