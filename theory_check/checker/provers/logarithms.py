"""True polynomial facts about points on the curve v = log u, which is also u = exp v.

Z3 knows no logarithm. It is told these facts as it needs them: those that its last solution broke.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from typing import Any

import flint
import z3


@dataclass(frozen=True, eq=False)
class OnCurve:
    """log(top/bottom) = v wherever `valid` holds, and there top and bottom are positive."""

    top: Any
    bottom: Any
    v: Any
    valid: Any

    def over(self, other: "OnCurve") -> "OnCurve":
        valid = z3.And(self.valid, other.valid)
        return OnCurve(self.top * other.bottom, self.bottom * other.top, self.v - other.v, valid)

    def inverse(self) -> "OnCurve":
        return OnCurve(self.bottom, self.top, -self.v, self.valid)

    def order(self) -> list[Any]:
        """log u has the sign of u − 1."""
        above = (self.top > self.bottom) == (self.v > 0)
        below = (self.top < self.bottom) == (self.v < 0)
        return [z3.Implies(self.valid, z3.And(above, below))]

    def tangents(self) -> list[Any]:
        """log u < u − 1 unless u = 1, and the same of 1/u."""
        return [
            z3.Implies(z3.And(each.valid, each.v != 0), (each.v + 1) * each.bottom < each.top)
            for each in (self, self.inverse())
        ]

    def curved_bounds(self) -> list[Any]:
        """Padé's bounds on log u and Taylor's on exp v, tight at u = 1, and the same of 1/u."""
        facts = []
        for each in (self, self.inverse()):
            a, b, v = each.top, each.bottom, each.v
            bounds = [
                z3.Implies(v > 0, v * (a + b) > 2 * (a - b)),
                z3.Implies(v > 0, 2 * a > b * (2 + 2 * v + v * v)),
                v * b * (4 * a + 2 * b) <= (a - b) * (a + 5 * b),
                6 * a >= b * (6 + 6 * v + 3 * v * v + v * v * v),
            ]
            facts += [z3.Implies(each.valid, bound) for bound in bounds]
        return facts

    def cuts(self, u: Fraction, v: Fraction) -> list[Any]:
        """Facts with short coefficients that part (u, v) from the curve, if it is not on it."""
        for bits in (2, 4, 8, 16, 32, 64):
            near = rounded(flint.arb(flint.fmpq(*u.as_integer_ratio())), bits)[0]
            with flint.ctx.workprec(128):
                value = flint.arb(flint.fmpq(*near.as_integer_ratio())).log()
                low, high = rounded(value, bits + 8)
            if v > high + u / near - 1:  # log u ≤ log c + u/c − 1
                fact = (self.v + self._real(1 - high)) * self.bottom * self._real(near) <= self.top
            elif v < low + 1 - near / u:  # log u ≥ log c + 1 − c/u
                fact = (self._real(low + 1) - self.v) * self.top <= self.bottom * self._real(near)
            else:
                continue
            return [z3.Implies(self.valid, fact)]
        return []

    def _real(self, value: Fraction) -> Any:
        return z3.RatVal(*value.as_integer_ratio(), self.v.ctx)


def pairings(points: Sequence[OnCurve], products: bool = False) -> Iterator[OnCurve]:
    """Quotients, or products, of two points. They lie on the curve too."""
    for first, second in combinations(points, 2):
        yield first.over(second.inverse() if products else second)


def rounded(value: flint.arb, bits: int) -> tuple[Fraction, Fraction]:
    """Rationals of about `bits` bits, below and above every point of a finite ball."""

    def exactly(end: flint.arb) -> Fraction:
        mantissa, exponent = end.man_exp()
        return int(mantissa) * Fraction(2) ** int(exponent)

    low, high = exactly(value.lower()), exactly(value.upper())
    size = max(abs(low), abs(high))
    unit = Fraction(2) ** (size.numerator.bit_length() - size.denominator.bit_length() - bits)
    return low // unit * unit, -(-high // unit) * unit
