"""An inequality that is read once, and is displayed, proved and searched."""

import inspect
from collections.abc import Callable, Mapping

import sympy
from sympy.logic.boolalg import BooleanAtom

from theory_check.checker.check import Cost
from theory_check.checker.forms.constants import constants_of, controls_for, stated, where
from theory_check.checker.forms.formulas import Formula
from theory_check.checker.forms.lemma import Lemma, displayed, latex, name_of, premises_kept
from theory_check.checker.forms.ranges import Arrays, Range, Sequences, ranges_of
from theory_check.checker.forms.reading import USE_NUMERIC, read, rebuilt
from theory_check.checker.forms.searched import Searched, domain_of
from theory_check.checker.validation import InputError


def inequality(*misplaced: object, **ranges: Range) -> Callable[[Callable[..., object]], Lemma]:
    """Make a check of a function that returns a SymPy comparison. Each argument has a range."""
    if misplaced:
        raise InputError("inequality takes only ranges, as in @inequality(x=positive)")

    def state(function: Callable[..., object]) -> Lemma:
        name = name_of(function)
        try:
            constants, formula = constants_of(function), _formula(function, ranges)
        except ValueError as error:
            raise InputError(f"{function.__name__}: {error}") from error
        shown = latex(formula.conclusion)
        if formula.premises:
            shown = (
                r",\quad ".join(map(latex, formula.premises))
                + rf" \quad\Longrightarrow\quad {shown}"
            )
        has_arrays = any(isinstance(each, Arrays) for each in formula.ranges.values())
        is_identity = isinstance(formula.conclusion, sympy.Eq)
        lead = f"For {domain_of(formula.ranges)}{where(constants)}:"
        return Lemma(
            name,
            "property" if has_arrays else "smt",
            f"${shown}${where(constants)}",
            Searched(formula, constants),
            controls_for(
                constants, "A false version" if is_identity else "A bound that is too tight"
            ),
            cost=lambda trial: Cost(trial.size(1, 3, 15) * (1 + len(constants)), divisible=False),
            display=displayed(function, lead, shown),
        )

    return state


def _formula(function: Callable[..., object], given: Mapping[str, Range]) -> Formula:
    ranges, constants = ranges_of(function, given), stated(constants_of(function))
    symbols = {name: sympy.Symbol(name) for name in (*ranges, *constants)}
    for name, each in ranges.items():
        if isinstance(each, Sequences):
            raise InputError(f"{name} is a sequence. {USE_NUMERIC}")
        if isinstance(each, Arrays):
            sizes = (symbols[n] if isinstance(n, str) else n for n in (each.rows, each.columns))
            symbols[name] = sympy.MatrixSymbol(name, *sizes)
    parameters = inspect.signature(function).parameters
    with premises_kept() as premises:
        conclusion = read(function, {n: each for n, each in symbols.items() if n in parameters})
    if isinstance(conclusion, BooleanAtom | bool):
        raise InputError(f"the conclusion is {conclusion}, whatever the variables are")
    if not isinstance(conclusion, sympy.Rel) or isinstance(conclusion, sympy.Ne):
        raise InputError(
            f"it must return one comparison by <, <=, >, >= or sympy.Eq, not {conclusion!r}. "
            + USE_NUMERIC
        )
    *given_premises, conclusion = (rebuilt(part, {}) for part in (*premises, conclusion))
    formula = Formula(ranges, given_premises, conclusion, constants)
    formula.implication  # noqa: B018 (reading it refuses what would be misread)
    for part in (*given_premises, conclusion):
        for stray in part.free_symbols - {*symbols.values()}:
            raise InputError(f"{stray} is not one of its arguments, so it has no range")
    return formula
