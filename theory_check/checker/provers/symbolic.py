"""Proving identities with SymPy, between scalars or between matrices of symbolic size.

An identity is refuted only by values at which its sides differ, never by a failure to simplify.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any

import sympy

from theory_check.checker.outcome import Outcome, Verdict
from theory_check.checker.provers.evaluation import enclose
from theory_check.checker.provers.statements import admits, check_names, without_floats
from theory_check.checker.words import number


def identities(
    pairs: Iterable[tuple[Any, Any]], domain: str, symmetric: Collection[Any] = ()
) -> Outcome:
    """Prove left = right for each pair, wherever both sides are defined.

    `symmetric` lists the symmetric matrix symbols.
    """
    pairs = list(pairs)
    formal = [f"{left}  =  {right}" for left, right in pairs]
    verdict, summary = (
        Verdict.PROVED,
        "The two sides are equal: SymPy simplified their difference to 0.",
    )
    if not formal:
        return Outcome(Verdict.INCONCLUSIVE, "There is no identity to prove.", domain)
    for pair in pairs:
        left, right = (without_floats(sympy.sympify(side, strict=True)) for side in pair)
        check_names(left.free_symbols | right.free_symbols)
        gap = left - right
        if isinstance(gap, sympy.ZeroMatrix):
            continue
        attempts = (_try_values(gap, symmetric, sign) for sign in (1, -1))
        values, size = next((each for each in attempts if each[1]), ({}, 0.0))
        if size:
            summary = f"The sides differ by {number(size)} at sample values."
            return Outcome(Verdict.REFUTED, summary, domain, witness=values, formal=formal)
        is_matrix = isinstance(gap, sympy.MatrixExpr)
        coefficients = _by_product(gap, symmetric).values() if is_matrix else [gap]
        if not all(map(_vanishes, coefficients)):
            verdict, summary = (
                Verdict.INCONCLUSIVE,
                "SymPy could not reduce the difference to zero.",
            )
    return Outcome(verdict, summary, domain, formal=formal)


def _vanishes(expression: Any) -> bool:
    """Expanding is usually enough, and is far quicker than simplifying."""
    return bool(sympy.expand(expression) == 0 or sympy.simplify(sympy.expand_log(expression)) == 0)


def _by_product(expression: Any, symmetric: Collection[Any]) -> dict[str, Any]:
    """The coefficient of each distinct product of matrices.

    SymPy does not know that a 1 × 1 product commutes and is its own transpose. So each becomes a
    scalar symbol, with one name for both ways round.
    """

    def tidy(matrix: Any) -> Any:
        return matrix.doit().xreplace({each.T: each for each in symmetric}).doit()

    def name(factors: Sequence[Any]) -> str:
        return str(tidy(sympy.MatMul(*factors)))

    def as_scalar(trace: Any) -> Any:
        return _by_product(trace.arg, symmetric)["()"]

    totals: dict[str, Any] = defaultdict(int)
    expanded = tidy(sympy.expand(tidy(expression)))
    if expanded.is_ZeroMatrix:
        return totals
    for term in expanded.args if expanded.is_MatAdd else [expanded]:
        coefficient, product = term.as_coeff_mmul()
        factors = product.args
        coefficient = sympy.sympify(coefficient).replace(
            lambda node: isinstance(node, sympy.Trace), as_scalar
        )
        kept, run = [], []
        for place, factor in enumerate(factors, 1):
            run.append(factor)
            if factor.cols == 1 or place == len(factors):
                if run[0].rows == factor.cols == 1:
                    coefficient *= sympy.Symbol(min(name(run), name([f.T for f in run[::-1]])))
                else:
                    kept.append(name(run))
                run = []
        totals[str(tuple(kept))] += coefficient
    return totals


def _sizes(expression: Any) -> set[Any]:
    matrices = expression.atoms(sympy.MatrixSymbol)
    return {each for matrix in matrices for size in matrix.shape for each in size.free_symbols}


def _try_values(gap: Any, symmetric: Collection[Any], sign: int) -> tuple[dict[str, str], float]:
    """Give each symbol a value of its own, of this sign if it may, and return them with the size of
    `gap` there.

    The size is 0 unless the values meet the symbols' assumptions and `gap` is certainly not 0.
    """
    values = {}
    sizes = dict.fromkeys(_sizes(gap), sympy.Integer(2))
    symbols = gap.atoms(sympy.MatrixSymbol) | (gap.free_symbols - _sizes(gap))
    for place, symbol in enumerate(sorted(symbols, key=str), 2):
        if not isinstance(symbol, sympy.MatrixSymbol):
            share = sympy.Rational(sign * place, place + 1)
            options = (share, -share, *map(sympy.Integer, (place, place + 1, -place, -place - 1)))
            values[symbol] = next((each for each in options if admits(symbol, each)), None)
            continue
        rows, columns = (int(size.xreplace(sizes)) for size in symbol.shape)
        matrix = sympy.ImmutableMatrix(rows, columns, range(place, place + rows * columns))
        values[symbol] = matrix @ matrix.T if symbol in symmetric else matrix
    if None in values.values() or not all(admits(*each) for each in sizes.items()):
        return {}, 0.0
    try:
        result = gap.xreplace(values | sizes).doit()
        entries = result.as_explicit() if isinstance(result, sympy.MatrixExpr) else [result]
        size = max(float(enclose(entry, {}).abs_lower()) for entry in entries)
    except ValueError:  # undefined there, a singular matrix, or a function that Arb is not told of
        return {}, 0.0
    size = size if size > 0 else 0.0  # a ball that is not finite gives NaN
    return {str(symbol): str(value) for symbol, value in values.items()}, size
