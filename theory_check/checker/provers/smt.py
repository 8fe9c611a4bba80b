"""Proving an implication over the reals with Z3, by showing that its negation has no solution.

Z3 is trusted only when it finds no solution. A solution is a hint: it counts once `evaluation`
confirms it, and otherwise Z3 is told a true fact that rules it out, and asked again.
"""

import random
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, TypeAlias

import sympy
import z3

from theory_check.checker.outcome import Outcome, Verdict
from theory_check.checker.provers.encoding import Encoding
from theory_check.checker.provers.evaluation import (
    Point,
    UndecidedError,
    UndefinedError,
    enclose,
    exact,
    holds,
)
from theory_check.checker.provers.statements import Implication, admits
from theory_check.checker.words import counted, verbatim

STEP_LIMIT = 1_000_000
"""Z3 gives up after this many steps on one question, so a busy machine changes nothing."""
ROUNDS = 40
"""How many spurious solutions are ruled out before giving up."""
PATIENCE = 10
"""Seconds of processor time for one question: a last resort, since a step can be very slow."""

_SAMPLES = 150
_PLAIN_VALUES = sympy.S("1, 2, 0, 1/2, 3, -1, 1/10, 10, 3/2, -2, 5, -1/2, 100, 1/1000, 10**6, -100")
_HIGHEST_ROOT_DEGREE = 6

Status: TypeAlias = Literal["true", "false", "undefined"]


@dataclass(frozen=True)
class _Answer:
    """A confirmed point; or why the search stopped; or neither, when there is no such point."""

    point: Point | None = None
    doubt: str = ""


def prove(
    premises: Iterable[Any], conclusion: Any, domain: str, anchor: Mapping[Any, Any] | None = None
) -> Outcome:
    """Prove that the premises imply the conclusion, that they can hold, and that it is defined.

    `anchor` gives values to some symbols. It is where examples are looked for first.
    """
    claim = Implication.read(premises, conclusion)
    fixed = claim.anchored(anchor or {})
    given = sympy.And(*claim.premises, evaluate=False) if claim.premises else sympy.true
    whole = sympy.Or(sympy.Not(given, evaluate=False), claim.conclusion, evaluate=False)

    def outcome(verdict: Verdict, summary: str, **more: Any) -> Outcome:
        return Outcome(verdict, summary, domain, formal=claim.formal(), **more)

    against = _find(claim, whole, "false", fixed)
    if against.point is not None:
        witness = _written(against.point)
        summary = f"It fails{_at(against.point)}. That was confirmed without rounding error."
        return outcome(Verdict.REFUTED, summary, witness=witness)
    gap = _find(claim, whole, "undefined", {}, solve=not against.doubt)
    if gap.point is not None:
        try:
            holds(whole, gap.point)
        except UndefinedError as error:
            summary = f"{verbatim(str(error.term))} is undefined{_at(gap.point)}."
            summary += " No premise rules that out."
            where = {"undefined_at": _written(gap.point)}
            return outcome(Verdict.INCONCLUSIVE, summary, measured=where)
    if against.doubt:
        return outcome(Verdict.INCONCLUSIVE, against.doubt)
    if gap.doubt:
        names = ", ".join(verbatim(term) for term in claim.partial_terms())
        return outcome(Verdict.INCONCLUSIVE, f"Z3 could not show that these are defined: {names}.")
    example = _find(claim, given, "true", fixed)
    if example.point is None:
        summary = "Z3 found no way for the premises to hold."
        if not example.doubt:
            summary = "The premises contradict each other, so the statement says nothing."
        return outcome(Verdict.INCONCLUSIVE, summary)
    summary = "The solver Z3 proved it for all values, and found that its premises can hold."
    if claim.conclusion is sympy.true:
        summary = (
            "SymPy reduced the conclusion to `True` as it was written. So it holds wherever its "
            "terms are defined. To check that they are, build it in `with sympy.evaluate(False):`."
        )
    return outcome(Verdict.PROVED, summary)


def _written(point: Point) -> dict[str, str]:
    return dict(sorted((str(symbol), str(value)) for symbol, value in point.items()))


def _at(point: Point) -> str:
    values = ", ".join(verbatim(f"{name} = {value}") for name, value in _written(point).items())
    return f" at {values}" if values else ""


def _find(
    claim: Implication, statement: Any, status: Status, anchor: Point, solve: bool = True
) -> _Answer:
    """Look for a point where `statement` has this status: at the anchor, then anywhere."""
    if status == "undefined" and not claim.partial_terms():
        return _Answer()

    def confirmed(points: Iterable[Point]) -> Point | None:
        allowed = (each for each in points if all(admits(s, each[s]) for s in claim.numbers))
        completed = (_with_definitions(claim, point) for point in allowed)
        return next((each for each in completed if _status(statement, each) == status), None)

    if anchor and (answer := _solve(claim, statement, status, anchor, confirmed)).point is not None:
        return answer
    if (point := confirmed(_plain_points(claim))) is not None or not solve:
        return _Answer(point)
    return _solve(claim, statement, status, {}, confirmed)


def _status(statement: Any, point: Point) -> Status | None:
    try:
        return "true" if holds(statement, point) else "false"
    except UndefinedError:
        return "undefined"
    except UndecidedError:
        return None


def _solve(
    claim: Implication,
    statement: Any,
    status: Status,
    fixed: Point,
    confirmed: Callable[[Iterable[Point]], Point | None],
) -> _Answer:
    encoding = Encoding(fixed)
    for symbol in claim.numbers:
        encoding.term(symbol)
    true, false = encoding.truth(statement)
    told = [{"true": true, "false": false, "undefined": z3.Not(z3.Or(true, false))}[status]]
    spent, deadline = 0, time.process_time() + PATIENCE
    for _ in range(ROUNDS):
        solver = z3.Tactic("qfnra-nlsat", encoding.context).solver()
        solver.set(rlimit=max(STEP_LIMIT - spent, 1), ctrl_c=False)
        solver.add(*encoding.facts, *told)
        answer = _checked(solver, deadline)
        if answer == z3.unsat:
            return _Answer()
        if answer == z3.unknown:  # one sentence for both limits, so that a replay agrees
            limits = f"{counted(STEP_LIMIT, 'step')} or {PATIENCE} seconds"
            return _Answer(doubt=f"Z3 gave up at its limit of {limits}.")
        spent = solver.statistics().get_key_value("rlimit count")
        model = solver.model()
        if (point := confirmed(_points_near(claim, encoding, model))) is not None:
            return _Answer(point)
        if not (lessons := _lessons(encoding, model)):
            break
        told += lessons
    return _Answer(doubt="Z3 found neither a proof nor a true witness.")


def _checked(solver: Any, deadline: float) -> Any:
    """Z3 works in another thread, so that this one can take Ctrl-C and watch the processor time.

    Z3's own timeout reads the wall clock, which runs on while other programs have the core.
    """
    with ThreadPoolExecutor(1) as thread:
        answer = thread.submit(solver.check)
        try:
            while wait([answer], 0.1).not_done and time.process_time() <= deadline:
                pass
        finally:
            while not answer.done():
                solver.interrupt()
                wait([answer], 0.1)
    return answer.result()


def _fraction(value: Any) -> Fraction:
    return Fraction((value.approx(30) if z3.is_algebraic_value(value) else value).as_fraction())


def _lessons(encoding: Encoding, model: Any) -> list[Any]:
    """Facts are tried at a rational point, since algebraic numbers are slow and count no steps."""
    near = z3.Model(encoding.context)
    for variable in encoding.variables:
        ratio = _fraction(model.eval(variable, True)).as_integer_ratio()
        near.update_value(variable, z3.RatVal(*ratio, encoding.context))
    return encoding.lessons(
        lambda term: _fraction(near.eval(term, True)),
        lambda fact: bool(z3.is_false(near.eval(fact, True))),
    )


def _plain_points(claim: Implication) -> Iterator[Point]:
    """A fixed sample of round values. They make the most readable witnesses."""
    choices = {s: [each for each in _PLAIN_VALUES if admits(s, each)] for s in claim.numbers}
    choices |= {symbol: [sympy.false, sympy.true] for symbol in claim.truths}
    for symbol in claim.numbers:
        choices[symbol] = choices[symbol] or [sympy.sqrt(2), -sympy.sqrt(2), sympy.pi, -sympy.pi]
    rng, seen = random.Random(0), set()
    for count in range(_SAMPLES):
        values = tuple(rng.choice(each[: 1 + count // 4]) for each in choices.values())
        if values not in seen:
            seen.add(values)
            yield dict(zip(choices, values, strict=True))


def _points_near(claim: Implication, encoding: Encoding, model: Any) -> Iterator[Point]:
    """Z3's solution rounded, then exactly, then moved off any boundary that it sits on."""
    free = [symbol for symbol in claim.numbers if symbol not in encoding.fixed]
    values = {symbol: model.eval(encoding.term(symbol), True) for symbol in free}
    rest = {s: sympy.S(z3.is_true(model.eval(encoding.truth(s)[0], True))) for s in claim.truths}
    rest |= encoding.fixed
    close = {symbol: sympy.Rational(_fraction(value)) for symbol, value in values.items()}
    for denominator in (10, 10**4, 10**12):
        yield rest | {symbol: each.limit_denominator(denominator) for symbol, each in close.items()}
    yield rest | {symbol: _algebraic(values[symbol], close[symbol]) for symbol in free}
    for symbol in free:
        for step in (sympy.Rational(1, 10**6), sympy.Rational(-1, 10**6)):
            yield rest | close | {symbol: close[symbol] * (1 + step)}


def _algebraic(value: Any, close: Any) -> Any:
    if not z3.is_algebraic_value(value) or len(value.poly()) > _HIGHEST_ROOT_DEGREE + 1:
        return close
    coefficients = [sympy.Rational(each.as_fraction()) for each in value.poly()]
    roots = sympy.Poly(coefficients[::-1], sympy.Symbol("x")).real_roots()
    return min(roots, key=lambda root: abs(float(enclose(root - close, {}))))


def _with_definitions(claim: Implication, point: Point) -> Point:
    """Meet each premise `Eq(symbol, term)` exactly, which no rounded value would."""
    point = dict(point)
    equations = [each.args for each in claim.premises if isinstance(each, sympy.Eq)]
    for sides in equations * len(equations):
        for symbol, term in (sides, sides[::-1]):
            if symbol.is_Symbol and not term.has(symbol):
                with suppress(UndefinedError, UndecidedError):
                    if enclose(term, point).is_finite() and admits(symbol, exact(term, point)):
                        point[symbol] = exact(term, point)
                break
    return point
