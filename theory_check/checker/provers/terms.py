"""What a SymPy term means over the reals: where it is defined, and which branch it takes.

Evaluation and Z3 both read these definitions, so they cannot disagree about a domain.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import sympy

RANGES = {
    sympy.sin: (-1, 1),
    sympy.cos: (-1, 1),
    sympy.erf: (-1, 1),
    sympy.erfc: (0, 2),
    sympy.atan: (-sympy.pi / 2, sympy.pi / 2),
}
HYPERBOLIC = (sympy.sinh, sympy.cosh, sympy.tanh)
SMOOTH = (sympy.exp, sympy.log, sympy.tan, *HYPERBOLIC, *RANGES)
"""The functions that Arb evaluates, under the same names."""
BRANCHING = (sympy.Abs, sympy.sign, sympy.Min, sympy.Max, sympy.Piecewise)
STEPS = (sympy.floor, sympy.ceiling)
CONSTANTS = (sympy.pi, sympy.E, sympy.EulerGamma, sympy.GoldenRatio)


def compared(left: Any, relation: str, right: Any = 0) -> Any:
    """A relation that SymPy has not tried to decide."""
    return sympy.Rel(left, right, relation, evaluate=False)


@lru_cache(maxsize=1024)
def branches(term: Any) -> list[tuple[Any, Any]]:
    """Pairs (value, condition) for a BRANCHING term. The first condition that holds applies."""
    if term.func is sympy.Piecewise:
        return [(piece.expr, piece.cond) for piece in term.args]
    first, *others = term.args
    if term.func is sympy.Abs:
        return [(first, compared(first, ">=")), (-first, sympy.true)]
    if term.func is sympy.sign:
        return [(sympy.S(k), compared(first, op)) for k, op in ((1, ">"), (-1, "<"), (0, "=="))]
    rest = term.func(*others, evaluate=False) if len(others) > 1 else others[0]
    wins = compared(first, "<=" if term.func is sympy.Min else ">=", rest)
    return [(first, wins), (rest, sympy.true)]


@lru_cache(maxsize=1024)
def requirements(node: Any) -> list[tuple[Any, Any]]:
    """Pairs (term, condition for it to be a real number), the innermost terms first."""
    if node.func is sympy.Piecewise:
        return list(_piecewise_requirements(node))
    if isinstance(node, sympy.CRootOf):
        return []
    inner = [each for part in node.args for each in requirements(part)]
    condition = _own_condition(node)
    return inner if condition is sympy.true else [*inner, (node, condition)]


def _own_condition(term: Any) -> Any:
    if term.func is sympy.tan:
        return compared(sympy.cos(term.args[0]), "!=")
    if not (term.is_Pow or term.func is sympy.log) or term.args[0].is_positive:
        return sympy.true
    if term.func is sympy.log:
        return compared(term.args[0], ">")
    base, exponent = term.args
    if exponent.is_integer:  # SymPy's root of a negative number is complex, even a cube root
        usual, at_zero = compared(base, "!="), sympy.true
    else:
        usual, at_zero = compared(base, ">"), compared(base, ">=")
    if exponent.is_Rational:
        return at_zero if exponent > 0 else usual
    return usual | (at_zero & compared(exponent, ">"))  # 0⁰ is left undefined


def _piecewise_requirements(term: Any) -> Iterator[tuple[Any, Any]]:
    earlier = sympy.false
    for value, condition in branches(term):
        yield from ((part, earlier | need) for part, need in requirements(condition))
        yield from ((part, earlier | ~condition | need) for part, need in requirements(value))
        earlier |= condition
    if earlier is not sympy.true:
        yield term, earlier
