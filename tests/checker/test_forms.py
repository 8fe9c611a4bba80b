"""Lemmas that are written once. Each sharp value is known from calculus."""

import math
import pickle
import random
from dataclasses import replace

import numpy as np
import pytest
import sympy
from sympy import Identity, det, exp, log, sqrt, trace

import theory_check as tc
from theory_check.lemmas import (
    assume,
    between,
    constant,
    dot,
    inequality,
    integers,
    largest_eigenvalue,
    least_eigenvalue,
    matrix,
    nonnegative,
    norm,
    positive,
    positive_definite,
    positive_semidefinite,
    real,
    simplex,
    tail,
    unit_ball,
    unit_sphere,
    vector,
)

K = sympy.Symbol("k")


def judged(builder, function):
    function.__name__ = "lemma"
    return tc.Claim.of(builder(function), "Lemma 1").check("quick")["statement"]


def failures(result):
    return result.outcome.measured["constants"]["c"]["fails_at"]


@pytest.mark.parametrize(
    ("ranges", "function", "sharp", "words"),
    [
        (
            {"x": between(0, 1)},
            lambda x, c=constant(50): x <= c * log(1 + x),
            1 / math.log(2),
            "`c = 50` lowered to 1.44",
        ),
        (
            {"x": real, "y": real},
            lambda x, y, c=constant(2): c * x * y <= x**2 + y**2,
            2,
            "or raised to 2.04",
        ),
        ({"x": positive}, lambda x, c=constant(2): log(x) <= x + c, -1, "lowered to -1.01"),
    ],
)
@pytest.mark.slow
def test_a_true_inequality_is_proved_however_slack_its_constant(ranges, function, sharp, words):
    result = judged(inequality(**ranges), function)
    assert result.verdict == "proved"
    assert failures(result)[-1] == pytest.approx(sharp, rel=0.03)
    assert words in result.summary
    assert [each.caught for each in result.controls] == [True]


@pytest.mark.slow
def test_a_constant_in_a_premise_is_sharpened_too():
    def lemma(a, m, c=constant(4)):
        assume(m >= c * a * log(a))
        return a * log(m) <= m

    result = judged(inequality(a=positive, m=positive), lemma)
    assert failures(result) == pytest.approx([math.e / (math.e - 1)], rel=0.03)


@pytest.mark.slow
def test_a_statement_about_matrices_is_supported_and_never_proved():
    result = judged(
        inequality(x=unit_ball(), V=positive_definite(at_least=1)),
        lambda x, V, c=constant(2): norm(x, V.inv()) ** 2 <= c * log(det(V + x * x.T) / det(V)),
    )
    assert (result.verdict, result.check.kind) == ("supported", "property")
    assert failures(result) == pytest.approx([1 / math.log(2)], rel=0.03)


@pytest.mark.slow
@pytest.mark.parametrize(
    "function",
    [
        lambda x, V, d: dot(x, x) <= norm(x, V) * norm(x, V.inv()),
        lambda x, V, d: det(V) <= (trace(V) / d) ** d,
        lambda x, V, d: (
            norm(sqrt(2) * x, V + Identity(d)) ** 2 >= 2 * (1 + least_eigenvalue(V)) * norm(x) ** 2
        ),
        lambda x, V, d: norm(V * x) <= largest_eigenvalue(V) * norm(x),
        lambda x, V, d: sympy.Eq(det(V + x * x.T), det(V) * (1 + norm(x, V.inv()) ** 2)),
    ],
)
def test_a_tie_between_the_sides_is_no_violation(function):
    assert judged(inequality(x=vector(), V=positive_definite()), function).verdict == "supported"


def test_a_statement_that_holds_only_for_scalars_is_refuted_with_a_true_witness():
    result = judged(
        inequality(x=vector(), A=matrix("d", "d")), lambda x, A: norm(A * x) <= norm(A.T * x)
    )
    x, A = (np.array(result.outcome.witness[name], dtype=float) for name in "xA")
    assert result.verdict == "refuted"
    assert np.linalg.norm(A @ x) > np.linalg.norm(A.T @ x)


@pytest.mark.parametrize(
    ("ranges", "function"),
    [
        ({"V": positive_definite()}, lambda V: trace(V) <= 10 * largest_eigenvalue(V)),  # d > 10
        ({"x": vector(2)}, lambda x: norm(x) <= 10**5),
        ({"V": positive_definite(2)}, lambda V: 10**5 * least_eigenvalue(V) >= 1),
        ({"V": positive_definite(2, at_least=0.1)}, lambda V: 10 * least_eigenvalue(V) > 1),
        (
            {"x": vector("n"), "y": vector("d")},
            lambda x, y, n, d: sympy.Trace(Identity(n)) <= 2 * sympy.Trace(Identity(d)),
        ),
    ],
)
def test_a_statement_about_arrays_that_fails_only_at_an_extreme_is_refuted(ranges, function):
    assert judged(inequality(**ranges), function).verdict == "refuted"


def test_a_witness_is_clear_and_its_sides_are_shown_unscaled():
    outcome = judged(inequality(x=between(0, 3)), lambda x: x <= 2 * log(1 + x)).outcome
    x = float(outcome.witness["x"])
    assert x > 1.01 * 2 * math.log1p(x)
    assert (outcome.margin.found, outcome.margin.most) == pytest.approx(
        (x, 2 * math.log1p(x)), rel=1e-3
    )
    narrow = judged(inequality(x=between(0, 1)), lambda x: x <= 1 - sympy.Rational(1, 10**9))
    assert "the right side is 0.999999999" in narrow.summary


@pytest.mark.parametrize(
    ("span", "function", "verdict"),
    [
        (nonnegative, lambda x: log(1 + x) < x, "refuted"),
        (positive, lambda x: log(1 + x) < x, "proved"),
        (positive, lambda x: x <= 10**9, "refuted"),  # beyond the search, and not beyond Z3
        (between(0, 1), lambda x: x**2 < x, "refuted"),
        (between(0, 1, strict=True), lambda x: x**2 < x, "proved"),
        (integers(1), lambda x: x <= x**2, "proved"),
        (real, lambda x: sympy.sin(x) ** 2 <= x**2, "supported"),
        (real, lambda x: exp(x) <= exp(exp(x)), "proved"),
        (real, lambda x: log(x) <= x, "inconclusive"),
        (positive, lambda x: sympy.sin(1 / (7 * x - 3)) <= 1, "inconclusive"),
        (positive, lambda x: assume(x < 0) or x <= 1, "inconclusive"),
        (real, lambda x, c=constant(2): 2 * x <= x**2 + 1, "inconclusive"),
    ],
)
@pytest.mark.slow
def test_the_verdict_on_a_statement_about_one_real(span, function, verdict):
    assert judged(inequality(x=span), function).verdict == verdict


def test_the_page_shows_the_expression_that_is_checked():
    @inequality(delta=between(0, 1, strict=True), lam=between(1))
    def two_words(delta, lam, c=constant(0.1)):
        """In words."""
        assume(lam <= 1 / delta)
        return c * delta <= lam

    claim = tc.Claim.of(two_words, "Lemma 1")
    assert (claim.id, claim.title) == ("two-words", "Two words")
    assert claim.statement == (
        "In words.\n\nFor all 0 < δ < 1 and λ ≥ 1, with c = 1/10:\n\n$$\n"
        r"\lambda \leq \frac{1}{\delta} \quad\Longrightarrow\quad c \delta \leq \lambda"
        "\n$$"
    )


def normal_tail(rng, runs, a):
    return rng.standard_normal(runs) >= a


def test_a_tail_bound_is_drawn_and_its_constant_fails_beyond_the_sharp_value():
    bound = tail(a=[2, 1], at_most=lambda a, c=constant(1): c * exp(-(a**2) / 2))
    result = tc.Claim.of(bound(normal_tail), "Lemma 1").check("quick")["statement"]
    exact = [math.erfc(a / math.sqrt(2)) / 2 for a in (1, 2)]
    measured, limit = result.outcome.plot.series
    assert result.verdict == "supported"
    assert measured.y == pytest.approx(exact, rel=0.3)
    assert limit.y == pytest.approx([math.exp(-1 / 2), math.exp(-2)])
    assert 0.6 < failures(result)[0] / (exact[0] * math.exp(1 / 2)) < 1


@pytest.mark.parametrize(
    ("options", "verdict"),
    [
        ({"a": [1], "at_least": 0.15}, "supported"),  # the truth is 0.1587
        ({"a": [1], "at_least": 0.17}, "refuted"),
        ({"a": [1], "at_most": 0.17}, "supported"),
        ({"a": [0, 1], "at_most": 0.17}, "refuted"),
        ({"a": [1], "at_most": 0.16, "most_runs": 100}, "inconclusive"),
        ({"a": [3], "at_most": 0.002}, "supported"),
        ({"a": [1], "at_most": 2}, "vacuous"),
        ({"a": [9], "at_most": 0.1}, "inconclusive"),  # never seen, so no control is caught
    ],
)
def test_the_tool_chooses_enough_runs_to_settle_a_tail(options, verdict):
    assert tc.Claim.of(tail(**options)(normal_tail), "Lemma 1").check("quick").verdict == verdict


def test_a_constant_in_the_event_gives_a_control_for_an_event_that_is_never_seen():
    result = judged(tail(at_most=0.1), lambda rng, runs, c=constant(9): rng.random(runs) > c)
    assert result.verdict == "supported"
    assert 0.8 < failures(result)[0] < 0.9


def test_a_sampler_that_returns_numbers_gets_no_verdict():
    result = judged(tail(at_most=0.5), lambda rng, runs: rng.random(runs))
    assert result.verdict == "inconclusive"
    assert "one bool for each" in result.summary


def test_a_sampler_with_a_seed_of_its_own_gets_no_verdict():
    bound = tail(at_most=0.6)
    result = judged(bound, lambda rng, runs: np.random.default_rng(0).random(runs) < 0.5)
    assert result.verdict == "inconclusive"
    assert "randomness from rng" in result.summary
    assert (
        judged(bound, lambda rng, runs: rng.spawn(1)[0].random(runs) < 0.5).verdict == "supported"
    )


def test_a_tiny_bound_is_reported_as_it_was_stated():
    result = judged(tail(at_most=1e-20), lambda rng, runs: rng.random(runs) < 0.1)
    assert "allows 1e-20" in result.summary


def test_lemmas_are_checks_of_a_larger_claim():
    @inequality(x=real)
    def square(x):
        return 2 * x <= x**2 + 1

    claim = tc.Claim("both", "Both", "", [square, tail(a=[1], at_most=0.3)(normal_tail)])
    result = claim.check("quick")
    assert (result["square"].verdict, result.verdict) == ("proved", "supported")
    tc.testing.assert_holds(claim)
    with pytest.raises(AssertionError, match="normal-tail refuted"):
        tc.testing.assert_holds(tail(a=[1], at_most=0.1)(normal_tail))


@pytest.mark.parametrize(
    ("builder", "function", "cause"),
    [
        (inequality(x=real), lambda x, y: x <= y, "y has no range"),
        (inequality(x=real, y=real), lambda x: x <= 1, "y has a range, but"),
        (inequality(x=vector), lambda x: x <= 1, "call it"),
        (inequality(x=real), lambda x: x == 1, r"sympy\.Eq"),
        (inequality(x=real), lambda x: 0 <= x <= 1, "one comparison at a time"),
        (inequality(x=real), lambda x: math.exp(x) >= x, "functions from SymPy"),
        (inequality(x=real), lambda x: math.e * x <= x**2, "write rationals"),
        (inequality(x=between(math.e)), lambda x: log(x) >= 1, "write rationals"),
        (inequality(n=integers(1)), lambda n: n * (n + 1) / 2 <= (0 if n == 1 else n**2), "branch"),
        (inequality(n=integers(1)), lambda n: n <= (0 if n + 1 in {2, 3} else n**2), "branch"),
        (inequality(n=integers(1)), lambda n: n <= (n**2 if n - 1 else 0), "branch"),
        (inequality(n=integers(1)), lambda n: n <= {1: 0}.get(n, n**2), "branch"),
        (inequality(n=integers(1)), lambda n: n <= (0 if n.is_odd else n**2), "branch"),
        (inequality(n=integers(1)), lambda n: n <= (0 if (n > 1) & (n < 3) else n), "branch"),
        (inequality(n=integers(1)), lambda n: (n if isinstance(n, int) else 0) <= n / 2, "branch"),
        (inequality(x=vector()), lambda x: sum(x) <= 1, "@paper.numeric"),
        (inequality(n=integers(1)), lambda n: sympy.Sum(1 / K, (K, 1, n)) <= n, "@paper.numeric"),
        (inequality(n=integers(1)), lambda n: sympy.binomial(n, 2) <= n**2, "@paper.numeric"),
        (inequality(A=matrix(2, 2)), lambda A: norm(A) >= 0, "@paper.numeric"),
        (
            tail(a=[1, 2], at_most=lambda a: 0.1 if a == 1 else 0.5),
            lambda rng, runs, a: a,
            "branch",
        ),
        (inequality(x=real), lambda x: x <= sympy.Symbol("y"), "y is not one of its arguments"),
        (inequality(x=real), lambda x: 0 <= 1, "whatever the variables"),
        (inequality(x=vector()), lambda x: x.T * x >= 0, r"dot\(x, y\)"),
        (inequality(x=vector("n"), y=vector()), lambda x, y: dot(x, y) <= 1, "one length"),
        (inequality(V=positive_definite()), lambda V: det(V**sympy.S.Half) >= 0, "whole power"),
        (inequality(x=vector(), d=positive), lambda x: norm(x) >= 0, "d is a size"),
        (tail(at_most=0.1), lambda runs: runs, "rng and runs"),
        (tail(at_most=0.1), lambda rng, runs, a: a, "a is not in the grid"),
        (tail(a=[1], at_most=0.1), lambda rng, runs: runs, "a is in the grid"),
        (tail(a=1, at_most=0.1), lambda rng, runs, a: a, "list of values"),
        (tail(a=[1], at_most=lambda a: np.exp(-a)), lambda rng, runs, a: a, "write sympy.exp"),
        (tail(at_most=0), lambda rng, runs: runs, "no number of runs"),
    ],
)
def test_misuse_is_refused_when_the_lemma_is_defined(builder, function, cause):
    function.__name__ = "lemma"
    with pytest.raises(tc.InputError, match=cause):
        builder(function)


@pytest.mark.parametrize(
    ("misuse", "cause"),
    [
        (lambda: assume(K > 1), "inside"),
        (lambda: constant(0), "cannot be 0"),
        (lambda: constant("2"), "real number"),
        (lambda: between(1, 0), "nothing between"),
        (lambda: vector(0), "a size"),
        (lambda: tail(a=[1]), "at_most or at_least"),
        (lambda: inequality(normal_tail), "only ranges"),
    ],
)
def test_a_misused_part_is_refused(misuse, cause):
    with pytest.raises(tc.InputError, match=cause):
        misuse()


@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in (1, 2, 3))])
@pytest.mark.parametrize(
    "sums",
    [
        lambda rng, runs: rng.standard_normal((runs, 10)).cumsum(0)[:, -1] / 10**0.5,
        lambda rng, runs: np.full(runs, rng.standard_normal()),
    ],
    ids=["wrong-axis", "shared-draw"],
)
def test_runs_that_depend_on_one_another_give_no_verdict(sums, seed):
    paper = tc.Paper("slip", "A slip")

    @paper.tail("Lemma 1", at_most=0.6)
    def positive(rng, runs):
        return sums(rng, runs) > 0

    result = paper["positive"].check("quick", seed)
    assert (result.verdict, "not independent" in result.evidence) == ("inconclusive", True)


BALL, ARRAYS = {"x": unit_ball()}, {"x": vector(), "y": vector()}
AS_WRITTEN = [
    ({"x": nonnegative, "y": real}, lambda x, y: abs(x) / x <= 1 + y**2, "inconclusive"),
    ({"x": real}, lambda x: exp(log(x)) <= abs(x), "inconclusive"),
    ({"A": matrix(2, 2)}, lambda A: trace(A * A.inv()) <= 3, "inconclusive"),
    ({"x": positive}, lambda x, c=constant(1 / 3): x <= 3 * c * x, "proved"),
    ({"x": between(0, 1 / 3)}, lambda x: 9 * x <= 3, "proved"),
    ({"x": real}, lambda x: sympy.Piecewise((log(x, 2), x > 1), (0, True)) <= abs(x), "proved"),
    (ARRAYS, lambda x, y: assume(norm(y) > 0) or dot(x, y / norm(y)) <= norm(x), "supported"),
    (ARRAYS, lambda x, y: norm(x - y) <= norm(x) + norm(y), "supported"),
    ({"x": vector()}, lambda x: x[-1] <= norm(x), "supported"),
    ({"x": vector()}, lambda x: x[1] <= norm(x), "inconclusive"),
    ({"x": vector(3)}, lambda x: sum(x) <= norm(x), "refuted"),
    (BALL, lambda x, d: d * norm(x) <= 4 + d**2 / 20, "refuted"),
    (BALL, lambda x, d: d * norm(x) <= 20, "refuted"),
    (BALL | {"T": integers(1)}, lambda x, T: norm(x) * log(T) <= 15, "refuted"),
    (BALL, lambda x: sqrt(norm(x)) <= 20 * norm(x), "refuted"),
    ({"x": positive}, lambda x: log(x) < 1000, "refuted"),
    (
        {"V": positive_definite()},
        lambda V, d: assume(sympy.Eq(det(V), 1)) or trace(V) <= d,
        "inconclusive",
    ),
    (
        {"x": unit_sphere(), "p": simplex(), "A": positive_semidefinite()},
        lambda x, p, A: norm(x) + norm(p) + norm(x, A) <= 2 + sqrt(trace(A)),
        "supported",
    ),
]


@pytest.mark.parametrize(
    ("ranges", "function", "verdict"),
    [
        pytest.param(
            *row, marks=[pytest.mark.slow] if row[2] in ("supported", "inconclusive") else []
        )
        for row in AS_WRITTEN
    ],
)
def test_the_statement_is_judged_as_it_was_written(ranges, function, verdict):
    assert judged(inequality(**ranges), function).verdict == verdict


def test_the_page_shows_every_term_with_its_sign():
    @inequality(x=vector(), y=vector(), a=positive)
    def lemma(x, y, a):
        return norm(x - (y - 2 * x / a)) - (a - 1) <= a / a / sqrt(a) ** 2

    assert lemma.statement == (
        r"$\left\lVert x - \left(y - \frac{2 x}{a}\right) \right\rVert - \left(a -1\right) \leq "
        r"\frac{a}{a \left(\sqrt{a}\right)^{2}}$"
    )


LATE = """
import dataclasses, functools, numpy as np, theory_check as tc
from theory_check.lemmas import *
paper = tc.Paper("late", "Late")
class Limits:
    top = 3
    def get(self): return C
C, table, limits = 3, {"C": 3}, Limits()
@functools.cache
def helper(): return C
for k, get in enumerate([lambda: C, lambda: table["C"], helper, lambda: Limits.top, limits.get]):
    @paper.inequality("L", id=f"inequality-{k}", x=real)
    def a(x): return get() * x <= x**2 + 1
    @paper.numeric("L", id=f"numeric-{k}", x=real)
    def b(x): return get() * x, x**2 + 1
    @paper.tail("L", id=f"event-{k}", at_most=0.25)
    def c(rng, runs): return rng.random(runs) < get() / 10
    @paper.tail("L", id=f"bound-{k}", at_least=lambda: get() / 10)
    def d(rng, runs): return rng.random(runs) < 0.25
C = table["C"] = Limits.top = 2
helper.cache_clear()
get = lambda: 2
"""


def test_a_lemma_keeps_the_values_that_names_had_when_it_was_stated(tmp_path):
    (tmp_path / "late.py").write_text(LATE)
    result = tc.load_paper(tmp_path / "late.py").check("quick")
    assert [each.verdict for each in result] == ["refuted"] * 20
    assert "C = 3" in result["numeric-0"]["statement"].outcome.formal


def test_a_tail_over_a_range_is_tested_where_it_is_weakest():
    def check(a, bound):
        return tc.Claim.of(tail(a=a, at_most=bound)(normal_tail), "Lemma 1").check("quick")

    listed = check([0.5, 3], lambda a: 1 / (10 * a**2))
    assert (listed.verdict, "For a = 0.5, 3" in listed.claim.statement) == ("supported", True)
    ranged = check(between(0.5, 3), lambda a: 1 / (10 * a**2))
    a = float(ranged["statement"].outcome.witness["case"].removeprefix("a = "))
    assert math.erfc(a / math.sqrt(2)) / 2 > 1 / (10 * a**2)
    assert check(between(0, 4), lambda a: exp(-(a**2) / 2)).verdict == "supported"


def root_of_normal(rng, runs):
    with np.errstate(all="ignore"):
        return np.sqrt(rng.standard_normal(runs)) > 1


def missing_threshold(rng, runs):
    return rng.random(runs) > math.nan


def guarded_root(rng, runs):
    z = rng.standard_normal(runs)
    return np.where(z > 0, np.sqrt(z), 0) > 1


@pytest.mark.parametrize("event", [root_of_normal, missing_threshold, guarded_root])
def test_an_event_that_is_computed_from_nan_gives_no_verdict(event):
    result = tc.Claim.of(tail(at_most=0.3)(event), "Lemma 1").check("quick")
    expected = ("supported", False) if event is guarded_root else ("inconclusive", True)
    assert (result.verdict, "NaN" in result.evidence) == expected


def test_a_worker_is_sent_the_statement_as_it_was_written():
    @inequality(x=nonnegative)
    def lemma(x):
        return x / x <= 2

    sent = replace(lemma, test=pickle.loads(pickle.dumps(lemma.test)))
    assert "undefined" in tc.Claim.of(sent, "Lemma 1").check("quick").evidence


def random_term(rng, depth):
    if not depth:
        return rng.choice(["x", "y", "x", "2", "(-3)", "0.5"])
    shapes = ["({} + {})", "({} - {})", "({} * {})", "({} / {})", "(-{})", "({} ** 2)", "abs({})"]
    shape = rng.choice([*shapes, "sqrt({})", "log({})", "({} ** -1)"])
    return shape.format(random_term(rng, depth - 1), random_term(rng, rng.randrange(depth)))


def test_a_random_formula_has_the_value_and_the_domain_that_python_gives_it():
    rng, compared = random.Random(0), 0
    for _ in range(120):
        source = f"lambda x, y: {random_term(rng, 4)} + y"
        term = eval(source, {"sqrt": sqrt, "log": log})
        function = lambda x, y, term=term: term(x, y) <= 12345  # noqa: E731
        function.__name__ = "lemma"
        try:
            formula = inequality(x=real, y=real)(function).test.statement
        except tc.InputError:  # Python itself rounded a float, or divided by 0
            continue
        for x in (0.0, -1.37, 2.71):
            example, compared = {"x": x, "y": 0.83}, compared + 1
            try:
                value = eval(source, vars(math))(**example)
            except (ValueError, ZeroDivisionError):
                assert formula.read(example).status.name == "DOUBT", source
            else:
                assert float(formula.sides(example)[0]) == pytest.approx(value, rel=1e-3), source
    assert compared > 250
