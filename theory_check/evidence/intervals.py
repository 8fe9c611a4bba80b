"""Numeric facts, certified by Arb's ball arithmetic."""

import math
from collections.abc import Mapping

import flint
import sympy

from theory_check.evidence.model import Outcome, Verdict
from theory_check.evidence.words import counted, number

_FUNCTIONS = {sympy.exp: "exp", sympy.log: "log", sympy.erfc: "erfc"}


def ball(expression: sympy.Expr) -> flint.arb:
    """An interval that is certain to hold the value of a SymPy expression without symbols."""
    expression = sympy.sympify(expression, strict=True)
    if expression.is_Rational:
        return flint.arb(flint.fmpq(expression.p, expression.q))
    if expression is sympy.E:
        return flint.arb(1).exp()
    parts = [ball(part) for part in expression.args]
    if expression.is_Add:
        return sum(parts)
    if expression.is_Mul:
        return math.prod(parts)
    if expression.is_Pow:
        return parts[0] ** parts[1]
    if expression.func in _FUNCTIONS:
        return getattr(parts[0], _FUNCTIONS[expression.func])()
    raise ValueError(f"cannot enclose {expression}; floats are not exact, so write rationals")


def chi_square_tail(dim: int, threshold: flint.arb) -> flint.arb:
    """P(χ²_d ≥ threshold)."""
    return (threshold / 2).gamma_upper(flint.arb(dim) / 2, regularized=1)


def certify(cases: Mapping[str, tuple[flint.arb, flint.arb]], domain: str) -> Outcome:
    """Each case is a pair (left, right) for which left ≤ right is claimed."""
    for name, (left, right) in cases.items():
        if left > right:  # Arb says yes only when every point of one is above the other
            summary = f"It fails at {name}: {number(float(left), 4)} > {number(float(right), 4)}."
            witness = {"case": name, "left": float(left), "right": float(right)}
            return Outcome(Verdict.REFUTED, summary, domain, witness=witness)
    for name, (left, right) in cases.items():
        if not left <= right:
            return Outcome(Verdict.INCONCLUSIVE, f"The intervals overlap at {name}.", domain)
    name, (left, right) = max(cases.items(), key=lambda case: float(case[1][0] / case[1][1]))
    summary = (
        f"Arb certifies {counted(len(cases), 'comparison')}. The closest is {name}: "
        f"{number(float(left), 5)} ≤ {number(float(right), 5)}."
    )
    return Outcome(Verdict.PROVED, summary, domain, closeness=float(left / right))
