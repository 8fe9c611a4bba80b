"""`lemmas.prove` on statements whose truth is known, and on input that it must refuse."""

import signal
import threading

import pytest
import sympy
import z3
from sympy import Abs, E, Eq, Implies, Max, Min, Ne, Piecewise, Rational, Symbol, exp, log, pi, sqrt

from theory_check.checker.outcome import Outcome, Verdict
from theory_check.checker.provers import smt
from theory_check.lemmas import prove

x, y = sympy.symbols("x y", real=True)
a, b, c = sympy.symbols("a b c", positive=True)
n = Symbol("n", nonnegative=True)
k = Symbol("k", integer=True)
rain, wet, plain = sympy.symbols("rain wet plain")
dummy = sympy.Dummy("x", positive=True)
ANCHOR = {a: 2, b: 3}
HALF = Rational(1, 2)

TRUE = [
    ([], x**2 + y**2 >= 2 * x * y),
    ([x > n], x > 0),
    ([x >= 4], x ** Rational(-3, 2) <= Rational(1, 8)),
    ([Eq(x, 0)], sqrt(x) <= 0),
    ([Eq(x, 2 * y), Ne(y, 0)], x**2 > y**2),
    ([rain >> wet, ~wet], ~rain | wet & rain),
    ([rain ^ wet], sympy.Equivalent(rain, ~wet)),
    ([], 2 * x**2 + y**2 >= 2 * sqrt(2) * x * y),
    ([], x**2 + pi >= 2 * sqrt(pi) * x),
    ([x**3 >= 2], x >= sympy.cbrt(2)),
    ([x >= sympy.GoldenRatio], x**2 >= x + 1),
    ([x > 10**12 * log(2)], x > Rational(693_147_180_559_945_309, 10**6)),
    ([a > 1], a ** sqrt(2) > a),
    ([], x * y <= 0.5 * x**2 + 0.5 * y**2),
    ([x > 1], log(x) > 0),
    ([a < b], log(a) < log(b)),
    ([x >= 0, x <= 1], x <= 2 * log(1 + x)),
    ([], Min(1, n) <= log(1 + n) / log(2)),
    ([], Min(1, x) <= x),
    ([], Max(x, y, 0) <= Abs(x) + Abs(y)),
    ([], x <= sqrt(x**2)),
    ([], log(a) <= a / E),
    ([], Eq(log(a * b), log(a) + log(b))),
    ([], log(a) + log(b) <= 2 * log((a + b) / 2)),
    ([b >= 2 * a * log(a) + 2 * n], a * log(b) + n <= b),
    ([x <= 1], exp(x) <= 1 + x + x**2),
    ([], log(1 + a * b) <= log(1 + a) + log(1 + b)),
    ([], sympy.cosh(x) <= exp(x**2 / 2)),
    ([], (1 + 1 / a) ** a <= E),
    ([], a**a >= Rational(69, 100)),
    ([], Implies(x > 0, log(x) < x)),
    ([], Piecewise((log(x), x > 1), (0, True)) >= 0),
    ([], sympy.sin(x) * a <= a),
    ([], sympy.floor(x) > x - 1),
    ([], k**2 >= k),
    ([Symbol("k", odd=True) > 1], Symbol("k", odd=True) >= 3),
    ([Symbol("k", even=True) > 0], Symbol("k", even=True) >= 2),
    ([], Symbol("p", prime=True) ** 2 >= 4 - n),
    ([Symbol("z", nonzero=True) >= 0], Symbol("z", nonzero=True) > 0),
    ([x >= 0], Symbol("z", negative=True) < x),
    ([plain > 1], plain**2 > plain),
    ([x > dummy], x > 0),
]
FALSE = [
    ([x >= 0], x**2 >= x),
    ([x >= n], x > 0),
    ([Eq(x, 0)], sqrt(x**2 + y**2) > 0),
    ([x > 0], 1 / x < 5),
    ([Eq(x**2, 2)], x < 0),
    ([Eq(x**2 + y**2, 3), Eq(x, 2 * y)], x < 0),
    ([], 2 * x**2 + y**2 > 2 * sqrt(2) * x * y),
    ([], Ne(x, Rational(1, 3**29))),
    ([x <= log(a)], x < Rational(69, 100)),
    ([x >= log(2)], x > Rational(6_931_472, 10**7)),
    ([x <= pi], x < Rational(314_159_265, 10**8)),
    ([Eq(x, log(a)), a > 7], x < 1),
    ([], log(a) < a - 1),
    ([b >= 3 * a * log(a) / 2 + 2 * n], a * log(b) + n <= b),
    ([x <= 2], exp(x) <= 1 + x + x**2),
    ([], a**a >= Rational(7, 10)),
    ([], x ** Symbol("k", integer=True, positive=True) >= 0),
    ([x > 0, x < 1], sympy.tan(x) <= x),
    ([k > 20], k**2 > 22 * k),
    ([], Symbol("p", prime=True) ** 2 > 2 * Symbol("p", prime=True)),
]
UNDEFINED = [
    ([x < 0], log(x) ** 2 >= 0, "log(x)"),
    ([Eq(y, 0)], (1 / y + 1) ** 2 >= 0, "1/y"),
    ([x >= 0, y >= x], y / x >= 1, "1/x"),
    ([x <= 1], sqrt(x) <= 1, "sqrt(x)"),
    ([x <= 1], sympy.cbrt(x) <= 1, "x**(1/3)"),
    ([n <= a], log(n) <= log(a), "log(n)"),
    ([log(x) > 0], x > 1, "log(x)"),
    ([], sympy.Ge(n**n, 0, evaluate=False), "n**n"),
    ([x < 0], (x**y + 1) ** 2 >= 0, "x**y"),
    ([], (1 / (x**2 - 2) + 1) ** 2 >= 0, "1/(x**2 - 2)"),
    ([], (1 / (x - pi) + 1) ** 2 >= 0, "1/(x - pi)"),
    ([], sympy.Ge(sympy.tan(x) ** 2, 0, evaluate=False), "tan(x)"),
    ([], Piecewise((x, x > 0)) + a > 0, "Piecewise((x, x > 0))"),
]


@pytest.mark.parametrize(("premises", "conclusion"), TRUE, ids=str)
def test_a_true_implication_is_proved(premises, conclusion):
    assert conclusion is not sympy.true
    assert prove(premises, conclusion, "").verdict == "proved"


@pytest.mark.parametrize("anchor", [None, ANCHOR], ids=["free", "anchored"])
@pytest.mark.parametrize(("premises", "conclusion"), FALSE, ids=str)
def test_a_false_implication_gets_a_witness_that_is_one(premises, conclusion, anchor):
    outcome = prove(premises, conclusion, "", anchor)
    assert outcome.verdict == "refuted"
    broken = sympy.And(*premises, ~conclusion)
    values = {each: sympy.S(outcome.witness[str(each)]) for each in broken.free_symbols}
    assert broken.subs(values) is sympy.true


@pytest.mark.parametrize(("premises", "conclusion", "term"), UNDEFINED, ids=str)
def test_a_term_that_is_undefined_somewhere_is_named(premises, conclusion, term):
    outcome = prove(premises, conclusion, "")
    assert outcome.verdict == "inconclusive"
    assert f"`{term}`" in outcome.summary


@pytest.mark.parametrize(
    ("premises", "conclusion", "anchor", "cause"),
    [
        ([], x**2 != 1, None, "sympy.Ne"),
        ([x != 0], x**2 > 0, None, "sympy.Ne"),
        ([x == 0], x**2 > 0, None, "sympy.Eq"),
        ([Symbol("x") > 1], x > 0, None, "two different symbols"),
        ([dummy > 1], sympy.Dummy("x") > 0, None, "two different symbols"),
        ([rain], rain > 0, None, "both as a number"),
        ([], y >= x * (1 / 3), None, "floats are not exact"),
        ([], Symbol("z", complex=True) ** 2 >= x, None, "complex"),
        ([], Symbol("z", extended_real=True) >= x, None, "infinite"),
        ([], plain < sympy.oo, None, "cannot be told about oo"),
        ([], sympy.Function("f")(x) <= y, None, "cannot be told about f"),
        ([], x + 1, None, "not a SymPy relation"),
        (["x > 1"], x > 0, None, "not a SymPy relation"),
        ([], a > x, {a: -1}, "a is positive"),
        ([], k > x, {k: HALF}, "k is integer"),
        ([], a > x, {x: y}, "x is real"),
        ([], a > x, {Symbol("a"): 1}, "two different symbols"),
    ],
    ids=str,
)
def test_what_would_be_misread_is_refused(premises, conclusion, anchor, cause):
    with pytest.raises(ValueError, match=cause):
        prove(premises, conclusion, "", anchor)


def test_proofs_and_refutations_report_everything():
    summary = "The solver Z3 proved it for all values, and found that its premises can hold."
    formal = ["for    a positive", "given  x > a", "then   x > 0"]
    assert prove((each for each in [x > a]), x > 0, "all x") == Outcome(
        Verdict.PROVED, summary, "all x", formal=formal
    )
    assert prove([rain >> wet, wet], rain, "all") == Outcome(
        Verdict.REFUTED,
        "It fails at `rain = False`, `wet = True`. That was confirmed without rounding error.",
        "all",
        witness={"rain": "False", "wet": "True"},
        formal=["given  Implies(rain, wet)", "given  wet", "then   rain"],
    )
    assert prove([Eq(3 * x, a)], x < 0, "", ANCHOR).witness == {"a": "2", "x": "2/3"}
    assert prove([Eq(x**3, x + 1)], x < 0, "").witness == {"x": "CRootOf(x**3 - x - 1, 0)"}


@pytest.mark.parametrize(
    "premises", [[x > 1, x < 0], [a > 1, log(a) < 0], [k > 0, k < 1], [a < 0]], ids=str
)
def test_premises_that_cannot_hold_prove_nothing(premises):
    outcome = prove(premises, y > 5, "")
    assert (outcome.verdict, "contradict" in outcome.summary) == ("inconclusive", True)


def test_a_witness_meets_the_assumptions_of_its_symbols():
    q = Symbol("q", rational=True)
    assert prove([q > 0], Abs(q**2 - 2) > 0, "").verdict == "inconclusive"


@pytest.mark.parametrize(
    ("conclusion", "as_written"),
    [
        (lambda: x / x >= 1, "`1/x` is undefined"),
        (lambda: sympy.tan(x) ** 2 >= 0, "`tan(x)`"),
        (lambda: abs(log(x)) >= 0, "`log(x)` is undefined"),
        (lambda: Eq(sqrt(x) ** 2, x), "`sqrt(x)` is undefined"),
        (lambda: 0.5 * (x / x) >= 0, "`1/x` is undefined"),
        (lambda: x**2 >= 0, "proved"),
        (lambda: a + 1 / a > 0, "proved"),
        (lambda: sqrt(a) * exp(-x) / 2 > 0, "proved"),
    ],
)
def test_a_conclusion_that_sympy_settled_is_judged_only_as_written(conclusion, as_written):
    folded = prove([], conclusion(), "")
    assert (folded.verdict, folded.formal) == ("proved", ["then   True"])
    assert "wherever its terms are defined" in folded.summary
    with sympy.evaluate(False):
        kept = conclusion()
    outcome = prove([], kept, "")
    assert as_written in f"{outcome.verdict}: {outcome.summary}"


def test_a_hard_statement_ends_with_the_same_answer_at_either_limit(monkeypatch):
    hard = sqrt(a / (a + b)) + sqrt(b / (b + c)) + sqrt(c / (c + a)) <= Rational(9, 4)
    assert prove([], hard, "").summary.startswith("Z3 gave up")
    monkeypatch.setattr(smt, "STEP_LIMIT", 2**31)
    monkeypatch.setattr(smt, "PATIENCE", 0)
    assert prove([], hard, "").summary.startswith("Z3 gave up")


def test_ctrl_c_stops_z3_and_the_run(monkeypatch, request):
    # A job that a shell starts in the background inherits a SIGINT that is ignored.
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, earlier))

    def interrupted(solver):
        threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
        return check(solver)

    check = z3.Solver.check
    monkeypatch.setattr(z3.Solver, "check", interrupted)
    monkeypatch.setattr(smt, "STEP_LIMIT", 2**31)
    hard = sqrt(a / (a + b)) + sqrt(b / (b + c)) + sqrt(c / (c + a)) <= Rational(9, 4)
    with pytest.raises(KeyboardInterrupt):
        prove([], hard, "")
