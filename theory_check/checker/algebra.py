"""Elementary functions that serve numbers, arrays and SymPy expressions alike."""

from functools import cache
from typing import Any, TypeAlias

import numpy as np
import sympy

Real: TypeAlias = Any
"""A float, an array of floats or a SymPy expression."""


def is_symbolic(value: object) -> bool:
    return isinstance(value, sympy.Basic)


def sqrt(value: Real) -> Real:
    return sympy.sqrt(value) if is_symbolic(value) else np.sqrt(np.float64(value))


def log(value: Real) -> Real:
    return sympy.log(value) if is_symbolic(value) else np.log(np.float64(value))


def log1p(value: Real) -> Real:
    return sympy.log(1 + value) if is_symbolic(value) else np.log1p(value)


def exp(value: Real) -> Real:
    return sympy.exp(value) if is_symbolic(value) else np.exp(value)


def scalar(matrix: Real) -> Real:
    """The entry of a 1 × 1 matrix."""
    return sympy.Trace(matrix) if is_symbolic(matrix) else matrix[0, 0]


@cache
def _as_float(exact: sympy.Expr) -> float:
    return float(exact)


def constant(exact: sympy.Expr, *, like: Real) -> Real:
    """`exact` itself in a symbolic formula, and its float in a numeric one."""
    return exact if is_symbolic(like) else _as_float(exact)
