"""A SymPy statement in the polynomial arithmetic that Z3 decides.

A root is a variable tied to its power. A logarithm, an exponential or an integer is a variable of
which only true facts are known. So "no solution" is a proof, but a solution may be spurious.
"""

import functools
import math
import operator
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any

import flint
import sympy
import z3

from theory_check.checker.provers import terms
from theory_check.checker.provers.evaluation import (
    Point,
    UndecidedError,
    UndefinedError,
    enclose,
    exact,
)
from theory_check.checker.provers.logarithms import OnCurve, pairings, rounded

_RELATIONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
_SIGNS = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<="}
_HIGHEST_DEGREE = 32
_CONSTANT_BITS, _FINER_BITS = 40, 200
_MOST_FOR_TRIPLES = 3


class Encoding:
    """`facts` hold at every point. Symbols in `fixed` have values, which narrows a search."""

    def __init__(self, fixed: Point) -> None:
        self.context = z3.Context()  # its own, so that earlier queries cannot steer the search
        self.fixed = fixed
        self.facts: list[Any] = []
        self.variables: list[Any] = []
        self._terms: dict[Any, Any] = {}
        self._integers: list[Any] = []
        self._curve: list[OnCurve] = []
        self._unexpanded: list[Any] = []
        self._constants: list[tuple[Any, Any]] = []

    def truth(self, node: Any) -> tuple[Any, Any]:
        """Where a statement is true, and where it is false. Elsewhere it is undefined."""
        if node.is_Relational:
            relation = _RELATIONS[node.rel_op](self.term(node.lhs), self.term(node.rhs))
            defined = [self.truth(need)[0] for _, need in terms.requirements(node)]
            return z3.And(relation, *defined), z3.And(z3.Not(relation), *defined)
        if not node.args:
            node = self.fixed.get(node, node)
            make, name = (z3.Bool, f"?{node}") if node.is_Symbol else (z3.BoolVal, bool(node))
            return make(name, self.context), z3.Not(make(name, self.context))
        if node.func is sympy.Not:
            return self.truth(node.args[0])[::-1]
        if node.func not in (sympy.And, sympy.Or):
            return self.truth(node.to_nnf(simplify=False))
        true, false = zip(*map(self.truth, node.args), strict=True)
        if node.func is sympy.And:
            return z3.And(*true), z3.Or(*false)
        return z3.Or(*true), z3.And(*false)

    def term(self, node: Any) -> Any:
        """The value of a term wherever it is defined. Elsewhere nothing is known of it."""
        if node not in self._terms:
            self._terms[node] = self._translated(node)
        return self._terms[node]

    def lessons(self, value: Callable[[Any], Fraction], broken: Callable[[Any], bool]) -> list[Any]:
        """True facts that rule out a spurious solution. The cheapest kind that does is enough."""
        for kind in self._kinds_of_fact(value, broken):
            if found := [fact for fact in kind if broken(fact)]:
                return found
        return []

    def _kinds_of_fact(
        self, value: Callable[[Any], Fraction], broken: Callable[[Any], bool]
    ) -> Iterator[list[Any]]:
        floors = [(each, math.floor(value(each))) for each in self._integers]
        gaps = [z3.Or(each <= floor, each >= floor + 1) for each, floor in floors]
        for points in (self._curve, pairings(self._curve)):
            yield [fact for point in points for fact in point.order()]
        yield [fact for point in self._curve for fact in point.tangents()]
        known = len(self.facts)
        while self._unexpanded:
            self._expand(self._unexpanded.pop())
        yield self.facts[known:]
        products = list(pairings(self._curve, products=True))
        if len(self._curve) <= _MOST_FOR_TRIPLES:
            products += [each.over(third) for each in products for third in self._curve]
        points = [*self._curve, *pairings(self._curve)]
        yield [fact for point in products for fact in point.order()]
        yield [fact for point in points for fact in point.tangents()]
        local = [fact for each in self._constants for fact in self._bounds(*each, _FINER_BITS)]
        for point in points:
            if not broken(point.valid) and (size := value(point.top) * value(point.bottom)) > 0:
                local += point.cuts(size / value(point.bottom) ** 2, value(point.v))
        curved = [next(filter(broken, each.curved_bounds()), None) for each in self._curve]
        yield gaps + local + [fact for fact in curved if fact is not None]

    def _translated(self, node: Any) -> Any:
        if node.is_Rational:
            return self._real(Fraction(node.p, node.q))
        if self.fixed and node.free_symbols <= self.fixed.keys():
            with suppress(UndefinedError, UndecidedError):
                number = exact(node, self.fixed) if enclose(node, self.fixed).is_finite() else node
                return self.term(number) if number.is_Rational else self._variable(node)
        if node.is_Symbol:
            return self._symbol(node)
        if node.is_Add or node.is_Mul:
            join = operator.add if node.is_Add else operator.mul
            return functools.reduce(join, map(self.term, node.args))
        if node.is_Pow:
            return self._power(*node.args)
        if node.func in terms.BRANCHING:
            *earlier, (last, _) = terms.branches(node)
            result = self.term(last)
            for value, condition in reversed(earlier):
                result = z3.If(self.truth(condition)[0], self.term(value), result)
            return result
        if node.func in terms.HYPERBOLIC or node is sympy.GoldenRatio:
            return self.term(node.rewrite(sympy.exp if node.args else sympy.sqrt))
        return self._function(node)

    def _function(self, node: Any) -> Any:
        result = self._variable(node)
        argument = self.term(node.args[0] if node.args else sympy.S.One)
        if node.func is sympy.log:
            self._curve.append(OnCurve(argument, self._real(1), result, argument > 0))
            self._unexpanded.append(node)
        elif node.func is sympy.exp or node is sympy.E:
            self._curve.append(OnCurve(result, self._real(1), argument, result > 0))
            self._unexpanded.append(node)
            self.facts.append(result > 0)
        elif node.func in terms.STEPS:
            self._integers.append(result)
            excess = argument - result if node.func is sympy.floor else result - argument
            self.facts += [excess >= 0, excess < 1]
        elif node.func in terms.RANGES:
            low, high = (self.term(sympy.S(end)) for end in terms.RANGES[node.func])
            self.facts += [low <= result, result <= high]
        return result

    def _expand(self, node: Any) -> None:
        """The law for the logarithm of a product, or the exponential of a sum."""
        whole = self.term(node)
        if node.func is sympy.log:
            powers = [each.as_base_exp() for each in sympy.Mul.make_args(node.args[0])]
            if powers != [(node.args[0], 1)]:
                logs = [
                    self.term(k) * self.term(sympy.log(b, evaluate=b is sympy.E)) for b, k in powers
                ]
                positive = z3.And(*(self.term(base) > 0 for base, _ in powers))
                self.facts.append(z3.Implies(positive, whole == sum(logs)))
        elif node.args:
            factors = []
            for part in sympy.Add.make_args(node.args[0]):
                times, rest = part.as_coeff_Mul()
                if not 1 <= abs(times.p) <= 4:
                    times, rest = sympy.S.One, part
                base = self.term(sympy.exp(rest / times.q, evaluate=False))
                factors.append(self._raised(base, times.p))
            self.facts.append(whole == math.prod(factors))

    def _power(self, base: Any, exponent: Any) -> Any:
        value = self.term(base)
        if exponent.is_Rational and max(abs(exponent.p), exponent.q) <= _HIGHEST_DEGREE:
            key = ("root", base, exponent.q)
            if exponent.q > 1 and key not in self._terms:
                self._terms[key] = root = self._variable()
                tie = z3.And(root >= 0, self._raised(root, exponent.q) == value)
                self.facts.append(z3.Implies(value >= 0, tie))
            return self._raised(self._terms.get(key, value), exponent.p)
        size = base if base.is_positive else sympy.Abs(base, evaluate=False)
        logarithm = sympy.log(size, evaluate=False)
        power = self.term(sympy.exp(sympy.Mul(exponent, logarithm), evaluate=False))
        if base.is_positive:
            return power
        flipped = -power if exponent.is_odd else power
        if not (exponent.is_odd or exponent.is_even):
            flipped = z3.If(self._variable() > 0, power, -power)
        return z3.If(value > 0, power, z3.If(value < 0, flipped, self._real(0)))

    def _raised(self, base: Any, times: int) -> Any:
        power = functools.reduce(operator.mul, [base] * abs(times) or [self._real(1)])
        return power if times >= 0 else 1 / power

    def _symbol(self, symbol: Any) -> Any:
        """Any assumption left out here only widens a proof. A witness must meet them all."""
        value = self._variable()
        for word, relation in (_SIGNS | {"nonzero": "!="}).items():
            if getattr(symbol, f"is_{word}"):
                self.facts.append(_RELATIONS[relation](value, 0))
        if symbol.is_even or symbol.is_odd:
            self._integers.append((value + int(bool(symbol.is_odd))) / 2)
        elif symbol.is_integer:
            self._integers.append(value)
        if symbol.is_integer and (symbol.is_positive or symbol.is_negative):
            least = 4 if symbol.is_composite else 2 if symbol.is_prime else 1
            self.facts.append(value >= least if symbol.is_positive else value <= -1)
        return value

    def _variable(self, node: Any = None) -> Any:
        """A new variable, between tight bounds if it stands for a number."""
        variable = z3.Real(f"x{len(self.variables)}", self.context)
        self.variables.append(variable)
        if node is not None and node.free_symbols <= self.fixed.keys():
            self.facts += self._bounds(node, variable, _CONSTANT_BITS)
            self._constants.append((node, variable))
        return variable

    def _bounds(self, node: Any, variable: Any, bits: int) -> list[Any]:
        with suppress(UndefinedError, UndecidedError), flint.ctx.workprec(4 * bits):
            value = enclose(node, self.fixed)
            if 1e-300 < abs(value) < 1e300:
                low, high = map(self._real, rounded(value, bits))
                return [low <= variable, variable <= high]
        return []

    def _real(self, value: Fraction | int) -> Any:
        return z3.RatVal(*value.as_integer_ratio(), self.context)
