"""Proving an implication over the reals with Z3, by showing that its negation has no solution.

Statements are written in SymPy. Z3 decides polynomial arithmetic, so a root becomes a variable
tied to its square, and a logarithm a variable of which only true facts are known. That makes a
proof sound, but a solution may be spurious. Witnesses therefore come from a second query, in which
the arguments of logarithms have been given values.
"""

import functools
import operator
from collections.abc import Mapping, Sequence
from typing import Any

import sympy
import z3

from theory_check.evidence.intervals import ball
from theory_check.evidence.model import Outcome, Verdict

STEP_LIMIT = 20_000_000
"""Z3 gives up after this many steps, and not after a time, so a busy machine changes nothing."""

_MARGIN = sympy.Rational(1, 10**9)  # far above the error of the 30 digits that stand for a number
_RELATIONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
_CONNECTIVES = {sympy.And: z3.And, sympy.Or: z3.Or, sympy.Not: z3.Not, sympy.Implies: z3.Implies}


class _Query:
    """With `defined`, no solution may divide by zero or take the root of a negative number."""

    def __init__(self, formulas: Sequence[Any], defined: bool = False) -> None:
        self.defined = defined
        self.context = z3.Context()  # its own, so that earlier queries cannot steer the search
        self.solver = z3.Tactic("qfnra-nlsat", self.context).solver()
        self.solver.set("rlimit", STEP_LIMIT)
        self.variables: dict[Any, Any] = {}
        self.logarithms: list[tuple[Any, Any]] = []
        self.exact = True
        for formula in formulas:
            self.solver.add(self.formula(sympy.sympify(formula)))

    def formula(self, node: Any) -> Any:
        if node.is_Symbol:
            return self.variables.setdefault(node, z3.Bool(node.name, self.context))
        if node in (sympy.true, sympy.false):
            return z3.BoolVal(bool(node), self.context)
        if node.is_Relational:
            return _RELATIONS[node.rel_op](self.term(node.lhs), self.term(node.rhs))
        return _CONNECTIVES[node.func](*map(self.formula, node.args))

    def term(self, node: Any) -> Any:
        if node.is_Rational:
            return z3.RatVal(node.p, node.q, self.context)
        if node.is_Add or node.is_Mul:
            join = operator.add if node.is_Add else operator.mul
            return functools.reduce(join, map(self.term, node.args))
        if node.is_Pow and node.exp.is_Rational and node.exp.q <= 2:
            base = self.term(node.base) if node.exp.q == 1 else self.root(node.base)
            power = functools.reduce(operator.mul, [base] * abs(node.exp.p))
            if node.exp > 0:
                return power
            self.solver.add(*[power != 0] * self.defined)
            return 1 / power
        if node not in self.variables:
            self.variables[node] = variable = z3.FreshReal(ctx=self.context)
            self.solver.add(*self.facts(node, variable))
        return self.variables[node]

    def root(self, square: Any) -> Any:
        key = ("root", square)
        if key not in self.variables:
            self.variables[key] = root = z3.FreshReal(ctx=self.context)
            value = self.term(square)
            self.solver.add(z3.Implies(value >= 0, z3.And(root >= 0, root * root == value)))
            self.solver.add(*[value >= 0] * self.defined)
        return self.variables[key]

    def facts(self, node: Any, variable: Any) -> list[Any]:
        """What is known of a symbol, an irrational number or a function's value."""
        if node.is_Symbol:
            if node.is_integer or node.is_nonpositive:
                raise ValueError(f"{node} must be real, nonnegative or positive, and nothing more")
            return [variable > 0] * bool(node.is_positive) + [variable >= 0] * bool(
                node.is_nonnegative
            )
        self.exact = False
        if node.is_number:
            scaled = ball(node * 10**6)
            ends = (scaled.lower().floor().unique_fmpz(), scaled.upper().ceil().unique_fmpz())
            return [int(ends[0]) <= 10**6 * variable, 10**6 * variable <= int(ends[1])]
        if node.func is not sympy.log:
            raise ValueError(f"Z3 cannot be told about {node}")
        argument = self.term(node.args[0])
        known = [(z3.RealVal(1, self.context), 0), *self.logarithms]
        self.logarithms.append((argument, variable))
        return [
            z3.Implies(z3.And(small > 0, small <= large), low <= high)
            for other in known
            for (small, low), (large, high) in [
                (other, self.logarithms[-1]),
                (self.logarithms[-1], other),
            ]
        ]

    def solution(self) -> dict[str, str] | None:
        """Values of the symbols that satisfy the formulas, if they are certain to."""
        if self.solver.check() != z3.sat or not self.exact:
            return None
        model = self.solver.model()
        symbols = [node for node in self.variables if isinstance(node, sympy.Symbol)]
        values = {node.name: model.eval(self.variables[node], True) for node in symbols}
        return {name: _short(value) for name, value in sorted(values.items())}


def _short(value: Any) -> str:
    exact = str(value)
    return exact if len(exact) <= 12 else value.as_decimal(12).rstrip("?")


def _rational(relation: Any) -> Any:
    """A relation without irrational numbers that implies this one."""
    gap = relation.lhs - relation.rhs
    rounded = gap.xreplace(
        {
            part: sympy.Rational(str(part.evalf(30)))
            for part in sympy.preorder_traversal(gap)
            if part.is_number and not part.is_Rational
        }
    )
    if rounded == gap:
        return relation
    above, below = rounded >= _MARGIN, rounded <= -_MARGIN
    return {">": above, "<": below, "!": above | below, "=": sympy.false}[relation.rel_op[0]]


def _example(formulas: Sequence[Any], anchor: Mapping[Any, Any]) -> dict[str, str] | None:
    whole = sympy.And(*formulas)
    pinned = whole.subs(anchor).to_nnf()
    pinned = pinned.xreplace({each: _rational(each) for each in pinned.atoms(sympy.Rel)})
    found = _Query([pinned], defined=True).solution()
    used = {str(name): str(value) for name, value in anchor.items() if name in whole.free_symbols}
    return None if found is None else used | found


def prove(
    premises: Sequence[Any], conclusion: Any, domain: str, anchor: Mapping[Any, Any] | None = None
) -> Outcome:
    """Prove that the premises imply the conclusion, and that they can hold at all.

    `anchor` gives values to the symbols inside logarithms. It serves only to find examples.
    """
    formal = [*(f"given  {premise}" for premise in premises), f"then   {conclusion}"]
    negation = [*premises, sympy.Not(conclusion)]
    witness = _example(negation, anchor or {})
    if witness is not None:
        values = ", ".join(f"`{name} = {value}`" for name, value in witness.items())
        summary = f"Z3 found a counterexample: {values}."
        return Outcome(Verdict.REFUTED, summary, domain, witness=witness, formal=formal)
    answer = _Query(negation).solver.check()
    if answer == z3.unknown:
        verdict, summary = Verdict.INCONCLUSIVE, f"Z3 gave up after {STEP_LIMIT:,} steps."
    elif answer == z3.sat:
        verdict, summary = Verdict.INCONCLUSIVE, "Z3 found neither a proof nor a true witness."
    elif _example(premises, anchor or {}) is None:
        verdict, summary = Verdict.INCONCLUSIVE, "Z3 found no way for the premises to hold."
    else:
        verdict, summary = (
            Verdict.PROVED,
            "Z3 shows that it has no counterexample, and that its premises can hold.",
        )
    return Outcome(verdict, summary, domain, formal=formal)
