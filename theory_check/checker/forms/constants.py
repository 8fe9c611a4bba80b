"""A marked constant, which is moved until the statement fails.

That gives a control however slack the constant is, and shows how far it could be sharpened.
"""

import inspect
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, zip_longest
from typing import TypeAlias

import sympy

from theory_check.checker.check import Control
from theory_check.checker.outcome import Outcome, Verdict
from theory_check.checker.validation import InputError
from theory_check.checker.words import listed, number, verbatim

Number: TypeAlias = int | float | Fraction | sympy.Expr
Values: TypeAlias = Mapping[str, sympy.Expr]

_FACTORS = (1.25, 2, 4, 16, 1000)
_RESOLUTION = 0.02


def exactly(value: object, what: str) -> sympy.Expr:
    """A real number for SymPy. A float is the short decimal or the simple fraction that it rounds.

    Any other float, such as math.e, stays a float, which a prover refuses.
    """
    if isinstance(value, float) and math.isfinite(value):
        decimal, ratio = Fraction(f"{value:.12g}"), Fraction(value).limit_denominator(1000)
        for meant in (decimal, ratio) if abs(ratio.numerator) < 1e6 else (decimal,):
            if float(meant) == value:
                return sympy.Rational(*meant.as_integer_ratio())
        return sympy.Float(value, 17)
    try:
        exact = sympy.sympify(value, strict=True)
    except sympy.SympifyError:
        exact = None
    if not (isinstance(exact, sympy.Expr) and exact.is_number and exact.is_real):
        raise InputError(f"{what} must be a finite real number, not {value!r}")
    return exact


def rounded(value: float, digits: int = 3) -> sympy.Rational:
    return sympy.Rational(*Fraction(f"{value:.{digits}g}").as_integer_ratio())


@dataclass(frozen=True)
class Constant:
    value: sympy.Expr

    def ladders(self, past_zero: bool) -> list[list[sympy.Expr]]:
        """Values ever further off: towards 0, and away from it."""
        size = float(self.value)
        inwards = [rounded(size / factor) for factor in _FACTORS]
        outwards = [rounded(size * factor) for factor in _FACTORS]
        return [inwards + [-self.value, -outwards[-1]] * past_zero, outwards]

    def nearest_first(self, past_zero: bool) -> list[sympy.Expr]:
        steps = chain.from_iterable(zip_longest(*self.ladders(past_zero)))
        return [value for value in steps if value is not None]


def constant(value: Number) -> sympy.Expr:
    """Mark a constant of a lemma, as the default of an argument: `c=constant(2)`."""
    if (exact := exactly(value, "a constant")).is_zero:
        raise InputError("a constant is moved by factors, so it cannot be 0")
    return Constant(exact)  # typed as what the function will be given


class Unnamed:
    def __repr__(self) -> str:
        return "unnamed()"


def unnamed() -> float:
    """Mark the constant that O(·) hides, as the default of an argument: `C=unnamed()`."""
    return Unnamed()  # type: ignore[return-value]


def constants_of(
    function: Callable[..., object], allow_unnamed: bool = False
) -> dict[str, Constant]:
    parameters = inspect.signature(function).parameters.values()
    if not allow_unnamed and any(isinstance(each.default, Unnamed) for each in parameters):
        raise InputError("unnamed() belongs to the form numeric")
    return {each.name: each.default for each in parameters if isinstance(each.default, Constant)}


def stated(constants: Mapping[str, Constant]) -> dict[str, sympy.Expr]:
    return {name: each.value for name, each in constants.items()}


def where(constants: Mapping[str, Constant]) -> str:
    """The end of a sentence that gives their values."""
    values = [f"{name} = {each.value}" for name, each in constants.items()]
    return f", with {listed(values)}" if values else ""


def controls_for(constants: Mapping[str, Constant], otherwise: str) -> list[Control]:
    """A control for each constant. Without any, the bound itself is tightened."""
    return [
        Control(
            "constant" if len(constants) == 1 else f"constant-{place}",
            f"A wrong value for the constant {verbatim(name)}",
            {"tighten": name},
        )
        for place, name in enumerate(constants, 1)
    ] or [Control("tighter", otherwise, {"tighten": ""})]


def first_refuted(attempts: Iterable[tuple[str, Outcome]], advice: str) -> Outcome:
    """A control's outcome, from named attempts that begin with the nearest to the statement."""
    for change, outcome in attempts:
        if outcome.verdict is Verdict.REFUTED:
            return outcome.having(
                summary=f"With {change}: {outcome.summary}", plot=None, eased=change
            )
    return Outcome(
        Verdict.INCONCLUSIVE,
        "The statement held after every change that was tried, so nothing shows that the test "
        f"can fail. {advice}",
    )


def setting_of(name: str, value: sympy.Expr) -> str:
    return verbatim(f"{name} = {number(float(value))}")


def with_sharpest(
    outcome: Outcome,
    constants: Mapping[str, Constant],
    fails: Callable[[Values], bool],
    past_zero: bool,
) -> Outcome:
    """Add, for each constant, the nearest values on either side at which the test refutes."""
    sentences, found = [], {}
    for name, each in constants.items():
        edges = (_edge(name, each.value, ladder, fails) for ladder in each.ladders(past_zero))
        failing = sorted(float(edge) for edge in edges if edge is not None)
        found[name] = {"stated": float(each.value), "fails_at": failing}
        sentences.append(_sharpness(name, each.value, failing))
    return outcome.having(
        summary=" ".join([outcome.summary, *sentences]),
        gist=" ".join([outcome.gist or outcome.summary, *sentences]),
        measured={**outcome.measured, "constants": found} if found else outcome.measured,
    )


def _edge(
    name: str, stated: sympy.Expr, ladder: Sequence[sympy.Expr], fails: Callable[[Values], bool]
) -> sympy.Expr | None:
    """Bisect between the last value that passed and the first that failed."""
    passed = stated
    for failed in (ladder[1], *ladder[len(_FACTORS) - 1 :]):  # a pass costs a whole search
        if fails({name: failed}):
            break
        passed = failed
    else:
        return None
    while abs(failed - passed) > _RESOLUTION * max(abs(failed), abs(stated) / _FACTORS[-1]):
        product = float(passed * failed)
        middle = math.copysign(math.sqrt(product), failed) if product > 0 else (passed + failed) / 2
        value = rounded(float(middle))
        passed, failed = (passed, value) if fails({name: value}) else (value, failed)
    return failed


def _sharpness(name: str, stated: sympy.Expr, failing: Sequence[float]) -> str:
    """What was seen, and no more: a test at a few sizes cannot show that a constant is the best."""
    subject = f"the constant {verbatim(f'{name} = {stated}')}"
    if not failing:
        return f"The test passed at every other value that was tried for {subject}."
    ways = [f"{'lowered' if each < stated else 'raised'} to {number(each)}" for each in failing]
    return f"The test found a failure with {subject} {', or '.join(ways)}."
