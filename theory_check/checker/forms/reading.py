"""Calling a function once, on symbols, for the expression that it spells out.

Nothing is simplified, since x/x is not 1 at 0. Python may not ask anything about a symbol, since
it would answer for the symbol itself, and not for each of its values: n == 1 is just False.
"""

import dis
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from types import FrameType
from typing import Any
from unittest import mock

import sympy
from sympy.core.assumptions import _assume_defined
from sympy.logic.boolalg import BooleanFunction
from sympy.matrices.expressions.matexpr import MatrixElement

from theory_check.checker.forms.constants import exactly
from theory_check.checker.validation import InputError

USE_NUMERIC = (
    "For sums, loops, matrix norms and all else that NumPy computes, use the form numeric: write "
    '@paper.numeric("Lemma 1", x=vector("d")) above the function, and return left, right'
)
_BRANCH = (
    "Python cannot branch on a variable, or compare it by == or !=. Write sympy.Eq(a, b), "
    "sympy.Ne(a, b) or sympy.Piecewise((a, condition), (b, True))"
)
_NUMPY = (
    "NumPy's functions do not take SymPy symbols. In an inequality, or in the bound of a tail, "
    "write sympy.exp, sympy.log and so on. For an inequality in NumPy, use the form numeric"
)
_SYMBOLS = (
    "The arguments and constants are SymPy symbols: take functions from SymPy, and write one "
    "comparison at a time, without `and`, `if`, min or max. A constant must be an argument's "
    "default. To make a number of vectors, use dot(x, y) or norm(x, V), and for 1/V write V.inv()"
)
_NUMBERS = (sympy.Basic, sympy.Number, sympy.Rational, sympy.Integer, sympy.Float)
_MATRICES = (
    sympy.MatAdd, sympy.MatMul, sympy.MatPow, sympy.Inverse, sympy.Transpose, sympy.Determinant,
    sympy.Trace,
)  # fmt: skip
_ARITHMETIC = (sympy.Add, sympy.Mul, sympy.Mod, sympy.floor, sympy.factorial, sympy.binomial)


def read(function: Callable[..., object], symbols: Mapping[str, sympy.Basic]) -> Any:
    try:
        with _as_written():
            return function(**symbols)
    except InputError:
        raise
    except Exception as error:
        if "ufunc" in str(error):
            raise InputError(_NUMPY) from error
        raise InputError(
            f"{type(error).__name__}: {str(error).strip().rstrip('.')}. {_SYMBOLS}. {USE_NUMERIC}"
        ) from error


@contextmanager
def _as_written() -> Iterator[None]:
    changes: list[tuple[type, str, Any]] = [
        *((kind, "doit", lambda self, **hints: self) for kind in _MATRICES),
        (sympy.MatMul, "_entry", lambda self, i, j, **hints: MatrixElement(self, i, j)),
        (sympy.MatrixExpr, "inverse", lambda self: sympy.Inverse(self)),
        (sympy.MatrixExpr, "__iter__", _entries),
        (sympy.Expr, "__getattribute__", _attribute),
        *(
            (kind, "__bool__", _guarded(lambda self: True))
            for kind in (sympy.Expr, BooleanFunction)
        ),
        *(
            (kind, name, _guarded(vars(kind)[name]))
            for kind in _NUMBERS
            for name in ("__eq__", "__ne__", "__hash__")
            if name in vars(kind)
        ),
    ]
    with ExitStack() as stack, sympy.evaluate(False):
        for kind, name, method in changes:
            stack.enter_context(mock.patch.object(kind, name, method, create=True))
        yield


def _refuse_user(caller: FrameType, *parts: object) -> None:
    module = caller.f_globals.get("__name__", "")
    is_library = (
        module.partition(".")[0] in {"sympy", "mpmath"} or module in sys.stdlib_module_names
    )
    if is_library or module.startswith("theory_check.checker."):
        return
    is_storing = dis.opname[caller.f_code.co_code[caller.f_lasti]] in ("BUILD_MAP", "MAP_ADD")
    if not is_storing and any(
        isinstance(each, sympy.Basic) and each.free_symbols for each in parts
    ):
        raise InputError(_BRANCH)


def _guarded(method: Callable[..., Any]) -> Callable[..., Any]:
    def guarded(*parts: object) -> Any:
        _refuse_user(sys._getframe(1), *parts)
        return method(*parts)

    return guarded


def _attribute(term: sympy.Expr, name: str) -> Any:
    is_assumption = name.startswith("is_") and name[3:] in _assume_defined
    if is_assumption or name == "__class__":  # which `isinstance` asks for
        _refuse_user(sys._getframe(1), term)
    return object.__getattribute__(term, name)


def _entries(matrix: sympy.MatrixExpr) -> Iterator[sympy.Expr]:
    if not all(size.is_Integer for size in matrix.shape):
        raise InputError(f"Python cannot loop over {matrix}, whose size varies. {USE_NUMERIC}")
    return (matrix[i, j] for i in range(matrix.rows) for j in range(matrix.cols))


def rebuilt(node: Any, changes: Mapping[Any, Any]) -> Any:
    """With `changes` made, and no simplifying but that of plain numbers, as in 2·3·x or 1/4."""
    if not isinstance(node, sympy.Basic):
        return node
    if node in changes:
        return changes[node]
    if node.is_Float:
        return exactly(float(node), "a number")
    if not node.args or isinstance(node, sympy.MatrixSymbol | sympy.CRootOf):
        return node
    kind, parts = node.func, [rebuilt(part, changes) for part in node.args]
    is_plain = kind in _ARITHMETIC or (kind is sympy.Pow and parts[1] == -1 and parts[0] != 0)
    if is_plain and all(part.is_Rational for part in parts):
        return kind(*parts)
    if kind in (sympy.Add, sympy.Mul, sympy.MatAdd, sympy.MatMul):
        parts = [each for part in parts for each in (part.args if part.func is kind else [part])]
    if kind in (sympy.Mul, sympy.MatMul):
        factor = sympy.Mul(*(part for part in parts if part.is_Rational))
        parts = sorted((p for p in parts if not p.is_Rational), key=lambda p: bool(p.is_Matrix))
        parts = parts if factor == 1 else [factor, *parts]
    if kind is sympy.Add:  # Python's sum begins with 0
        parts = [part for part in parts if part != 0]
    if kind is sympy.log and len(parts) == 2:
        top, bottom = (sympy.log(part, evaluate=False) for part in parts)
        kind, parts = sympy.Mul, [top, sympy.Pow(bottom, -1, evaluate=False)]
    with sympy.evaluate(False):
        return parts[0] if kind is sympy.MatMul and len(parts) == 1 else kind(*parts)
