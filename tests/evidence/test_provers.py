import math

import flint
import pytest
import sympy
import z3
from scipy import stats
from sympy import Rational, log, sqrt

from theory_check.evidence import intervals, smt
from theory_check.evidence.exhaustive import holds_throughout
from theory_check.evidence.model import Outcome, Verdict
from theory_check.evidence.symbolic import identities, limit_in_logarithm

x, y = sympy.symbols("x y", real=True)
a, b = sympy.symbols("a b", positive=True)
n = sympy.Symbol("n", nonnegative=True)
rain, wet = sympy.symbols("rain wet")
ANCHOR = {a: 2, b: 3}


@pytest.mark.parametrize(
    ("premises", "conclusion"),
    [
        ([], x**2 + y**2 >= 2 * x * y),
        ([x > 1], x**3 > x),
        ([x > a], x > 0),
        ([x > n], x > 0),
        ([x >= 4], sqrt(x) >= 2),
        ([x >= 4], x ** Rational(3, 2) >= 8),
        ([x >= 4], 1 / sqrt(x) <= Rational(1, 2)),
        ([x > 1], x**-2 < 1),
        ([sympy.Eq(x, 2 * y), sympy.Ne(y, 0)], x**2 > y**2),
        ([rain >> wet, ~wet], ~rain | wet & rain),
        ([a >= 1, x > log(a)], x > 0),
        ([a <= 3, x < log(a / 3)], x < 0),
        ([a <= b], log(a) <= log(b)),
        ([x >= log(2)], x > Rational(693_146, 10**6)),
        ([x <= log(2)], x < Rational(693_149, 10**6)),
    ],
    ids=str,
)
def test_a_true_implication_is_proved(premises, conclusion):
    assert smt.prove(premises, conclusion, "", ANCHOR).verdict is Verdict.PROVED


@pytest.mark.parametrize(
    ("premises", "conclusion"),
    [
        ([x >= 0], x**2 >= x),
        ([x >= n], x > 0),
        ([x > 0], x**3 >= x**2),
        ([x > 0], sqrt(x) < 2),
        ([sympy.Eq(x, 0)], sqrt(x**2 + y**2) > 0),
        ([x > 0], 1 / x < 5),
        ([x <= log(a)], x < Rational(69, 100)),
        ([x >= log(a)], x > Rational(70, 100)),
        ([x > 0], sympy.Eq(x, log(a))),
        ([], log(b) <= log(a)),
    ],
    ids=str,
)
def test_a_false_implication_gets_a_witness_that_is_one(premises, conclusion):
    outcome = smt.prove(premises, conclusion, "", ANCHOR)
    assert outcome.verdict is Verdict.REFUTED
    values = {
        each: Rational(outcome.witness[each.name])
        for each in (x, y, a, b, n)
        if each.name in outcome.witness
    }
    assert sympy.And(*premises, ~conclusion).subs(values) is sympy.true


def test_proofs_and_refutations_report_everything():
    formal = ["given  x > 2", "then   x > 1"]
    summary = "Z3 shows that it has no counterexample, and that its premises can hold."
    assert smt.prove([x > 2], x > 1, "all x") == Outcome(
        Verdict.PROVED, summary, "all x", formal=formal
    )
    assert smt.prove([rain >> wet, wet], rain, "all") == Outcome(
        Verdict.REFUTED,
        "Z3 found a counterexample: `rain = False`, `wet = True`.",
        "all",
        witness={"rain": "False", "wet": "True"},
        formal=["given  Implies(rain, wet)", "given  wet", "then   rain"],
    )
    assert smt.prove([sympy.Eq(3 * x, a)], x < 0, "", ANCHOR).witness == {"a": "2", "x": "2/3"}
    assert smt.prove([sympy.Eq(x**2, 2)], x < 0, "").witness == {"x": "1.414213562373"}


@pytest.mark.parametrize(
    ("premises", "conclusion", "summary"),
    [
        ([x > 1, x < 0], y > 5, "Z3 found no way for the premises to hold."),
        (
            [x > log(a), x < Rational(1, 2), a > 1],
            x > 0,
            "Z3 found no way for the premises to hold.",
        ),
        ([sympy.Eq(x, log(a))], x < a, "Z3 found neither a proof nor a true witness."),
        ([n > 1], log(n) < n, "Z3 found neither a proof nor a true witness."),
        ([x < 0], sqrt(x) * y**2 >= 0, None),
    ],
    ids=str,
)
def test_nothing_is_proved_on_empty_premises_or_refuted_by_a_spurious_solution(
    premises, conclusion, summary
):
    outcome = smt.prove(premises, conclusion, "", ANCHOR)
    assert outcome.verdict is not Verdict.PROVED
    assert summary is None or (outcome.verdict, outcome.summary) == (Verdict.INCONCLUSIVE, summary)


def test_a_solver_that_gives_up_is_inconclusive(monkeypatch):
    monkeypatch.setattr(smt, "STEP_LIMIT", 1)
    outcome = smt.prove([x > 1], x**3 > x, "")
    assert (outcome.verdict, outcome.summary) == (Verdict.INCONCLUSIVE, "Z3 gave up after 1 steps.")


@pytest.mark.parametrize("term", [sympy.sin(x), x ** Rational(1, 3), x**y])
def test_a_function_that_z3_cannot_know_is_an_error(term):
    with pytest.raises(ValueError, match="cannot be told about"):
        smt.prove([], term <= y, "")


def test_a_ball_holds_the_value():
    value = intervals.ball(sympy.E * sqrt(Rational(2, 3)) + sympy.exp(-2) * log(5) - sympy.erfc(1))
    assert float(value) == pytest.approx(
        math.e * (2 / 3) ** 0.5 + math.log(5) / math.e**2 - math.erfc(1)
    )
    assert intervals.ball(3) == 3
    assert float(intervals.chi_square_tail(5, flint.arb(7))) == pytest.approx(stats.chi2.sf(7, 5))
    with pytest.raises(ValueError, match="floats are not exact"):
        intervals.ball(0.1)


def test_arb_certifies_only_what_is_certain():
    third, ball = intervals.ball(Rational(1, 3)), flint.arb
    cases = {"far": (ball(1), ball(8)), "near": (third, 2 * third), "small": (ball(2), ball(10))}
    summary = "Arb certifies 3 comparisons. The closest is near: 0.33333 ≤ 0.66667."
    assert intervals.certify(cases, "d") == Outcome(
        Verdict.PROVED, summary, "d", closeness=pytest.approx(0.5)
    )
    assert intervals.certify({"same": (ball(1), ball(1))}, "d").verdict is Verdict.PROVED
    cases["tie"] = (third, third + 0)
    assert intervals.certify(cases, "d") == Outcome(
        Verdict.INCONCLUSIVE, "The intervals overlap at tie.", "d"
    )
    cases["wrong"] = (2 * third, third)
    witness = {"case": "wrong", "left": pytest.approx(2 / 3), "right": pytest.approx(1 / 3)}
    summary = "It fails at wrong: 0.6667 > 0.3333."
    assert intervals.certify(cases, "d") == Outcome(Verdict.REFUTED, summary, "d", witness=witness)


def test_a_finite_list_is_supported_or_refuted():
    cases = {"zero": (0, 0), "near": (3, 4), "far": (1, 4)}
    assert holds_throughout(cases, "list") == Outcome(
        Verdict.SUPPORTED,
        "It holds in all 3 cases.",
        "list",
        closeness=0.75,
        blind_spot="Any case that is not on the list.",
    )
    assert holds_throughout({"zero": (0, 0)}, "").closeness is None
    assert holds_throughout(cases | {"wrong": (2 / 3, 1 / 3)}, "list") == Outcome(
        Verdict.REFUTED,
        "It fails at wrong: 0.6667 > 0.3333.",
        "list",
        witness={"case": "wrong", "left": 2 / 3, "right": 1 / 3},
    )
    verdicts = [
        holds_throughout({"": (left, 5)}, "").verdict for left in (5 + 4e-9, 5 + 6e-9, math.nan)
    ]
    assert verdicts == ["supported", "refuted", "refuted"]


def test_scalar_identities_report_everything():
    summary = "SymPy reduces the difference of the two sides to zero."
    assert identities([(log(a * b), log(a) + log(b))], "all") == Outcome(
        Verdict.PROVED, summary, "all", formal=["log(a*b)  =  log(a) + log(b)"]
    )
    assert identities([(1, 1), (y, x)], "all") == Outcome(
        Verdict.REFUTED,
        "The sides differ by 0.0833 at sample values.",
        "all",
        witness={"x": "2/3", "y": "3/4"},
        formal=["1  =  1", "y  =  x"],
    )
    accident = identities([(3 * x, 2), (1, 1)], "")  # true at the sample value, and nowhere else
    assert (accident.verdict, accident.summary) == (
        Verdict.INCONCLUSIVE,
        "SymPy could not reduce the difference to zero.",
    )


size = sympy.Symbol("d", positive=True)
A, B = (sympy.MatrixSymbol(name, size, size) for name in "AB")
u, v = (sympy.MatrixSymbol(name, size, 1) for name in "uv")


@pytest.mark.parametrize(
    ("left", "right", "if_symmetric", "otherwise"),
    [
        ((A + B) @ u, A @ u + B @ u, "proved", "proved"),
        (u.T @ B @ v, v.T @ B.T @ u, "proved", "proved"),
        (u @ v.T @ u @ v.T, sympy.Trace(u.T @ v) * u @ v.T, "proved", "proved"),
        (
            u @ u.T @ v @ v.T @ u + u @ v.T @ u @ v.T @ u,
            2 * sympy.Trace(u.T @ v) ** 2 * u,
            "proved",
            "proved",
        ),
        (u.T @ A @ v, v.T @ A @ u, "proved", "refuted"),
        (A.I.T @ (A + B), sympy.Identity(size) + A.I @ B, "proved", "refuted"),
        (A @ B, B @ A, "refuted", "refuted"),
        (u @ v.T, v @ u.T, "refuted", "refuted"),
        (size * u, u, "refuted", "refuted"),
    ],
    ids=str,
)
def test_matrix_identities_hold_in_every_size_or_fail_in_one(left, right, if_symmetric, otherwise):
    assert identities([(left, right)], "", [A]).verdict == if_symmetric
    assert identities([(A, A), (left, right)], "").verdict == otherwise


def test_a_matrix_identity_that_holds_only_at_the_sample_is_not_proved():
    witness = identities([(u, v)], "").witness
    assert witness == {"u": "Matrix([[2], [3]])", "v": "Matrix([[3], [4]])"}
    for left, right in [
        (u.T @ u @ v.T, 13 * v.T),
        (u @ u.T @ u, 13 * u),
        (25 * u.T @ u, 13 * v.T @ v),
    ]:
        assert identities([(left, right)], "").verdict is Verdict.INCONCLUSIVE


def test_a_limit_in_the_logarithm():
    t = sympy.Symbol("t", positive=True)
    rising = sqrt(a * log(1 + t / b) + log(b)) + sqrt(log(3 * t))
    assert limit_in_logarithm(rising / sqrt(log(t)), t) == sqrt(a) + 1
    assert limit_in_logarithm(rising / log(t), t) == 0
    for expression in (rising, t * rising / sqrt(log(t)), log(2 * t) - log(t)):
        with pytest.raises(ValueError, match=r"^the expression has no finite limit$"):
            limit_in_logarithm(expression, t)
    with pytest.raises(ValueError, match="does not grow"):
        limit_in_logarithm(log(1 + t**2) / log(t), t)


def test_different_products_are_not_mistaken_for_one():
    w = sympy.MatrixSymbol("w", size, 1)  # at the sample values u + w = 2v
    for wrap in (lambda z: z, lambda z: z.T, lambda z: u.T @ z, lambda z: u @ z.T):
        assert identities([(wrap(u + w), wrap(2 * v))], "").verdict is Verdict.INCONCLUSIVE


def test_lone_matrices_and_scalar_products_keep_their_coefficients():
    inner = sympy.Trace(u.T @ v)
    assert identities([(u @ u.T @ v / inner, u)], "").verdict is Verdict.PROVED
    assert identities([(A.T + A, 2 * A)], "", [A]).verdict is Verdict.PROVED


def test_a_limit_keeps_track_of_powers():
    t = sympy.Symbol("t", positive=True)
    assert limit_in_logarithm(sqrt(4 * log(2 * t) + 1) / sqrt(log(t) + a), t) == 2
    assert limit_in_logarithm((log(t) + 1) ** Rational(3, 2) / log(t) / sqrt(log(t)), t) == 1
    assert limit_in_logarithm(sqrt(log(t) + 1) / log(t), t) == 0
    assert limit_in_logarithm(log(t) / log(2 * t), t) == 1
    with pytest.raises(ValueError, match="no finite limit"):
        limit_in_logarithm(sqrt(log(t) + 1), t)


@pytest.mark.parametrize(
    ("premises", "conclusion"),
    [
        ([], a > Rational(1, 2)),
        ([x > 0, y > 0], sympy.Eq(sqrt(x), sqrt(y))),
        ([x >= log(2)], x > Rational(6_931_472, 10**7)),
        ([x <= log(2)], x < Rational(6_931_471, 10**7)),
        ([x <= log(2)], x < Rational(1, 2)),
        ([x < 0], x**2 < 0),
    ],
    ids=str,
)
def test_what_z3_is_told_is_never_more_than_the_truth(premises, conclusion):
    assert smt.prove(premises, conclusion, "").verdict is not Verdict.PROVED
    assert smt._Query([*premises, ~conclusion]).solver.check() == z3.sat


def test_roots_and_powers_are_defined_wherever_they_should_be():
    assert smt.prove([sympy.Eq(x, 0)], sqrt(x) <= 0, "").verdict is Verdict.PROVED
    assert smt.prove([x < -1], x**2 > 1, "").verdict is Verdict.PROVED
    assert smt.prove([x >= 4], x ** Rational(-3, 2) <= Rational(1, 8), "").verdict is Verdict.PROVED


def test_a_witness_clears_an_irrational_bound_by_a_margin():
    barely = [x <= log(a), x >= log(a) - Rational(1, 10**10)]
    assert smt.prove(barely, x < 0, "", ANCHOR).verdict is Verdict.INCONCLUSIVE
    assert smt.prove(barely[:1], x < log(a) - Rational(1, 10**10), "", ANCHOR).witness is None


def test_a_witness_gives_every_symbol_a_value():
    assert smt.prove([x * y >= x * y - x**2], x > 0, "").witness["x"] != "x"
    assert (
        set(smt.prove([rain | wet | (y > 0)], x > 0, "").witness.values()) & {"rain", "wet"}
        == set()
    )


def test_text_is_not_evaluated_as_a_number():
    with pytest.raises(sympy.SympifyError):
        intervals.ball("1")


@pytest.mark.parametrize(
    ("premises", "conclusion"), [([x >= 0, y >= x], y / x >= 1), ([x <= 1], sqrt(x) <= 1)], ids=str
)
def test_a_point_where_the_statement_is_undefined_is_no_witness(premises, conclusion):
    assert smt.prove(premises, conclusion, "").verdict is Verdict.INCONCLUSIVE


@pytest.mark.parametrize("assumption", ["integer", "negative"])
def test_an_assumption_that_z3_would_not_be_told_is_an_error(assumption):
    k = sympy.Symbol("k", **{assumption: True})
    with pytest.raises(ValueError, match="nothing more"):
        smt.prove([], k**2 >= k + x, "")


@pytest.mark.parametrize(
    ("premises", "conclusion"),
    [([n <= a], log(n) <= log(a)), ([x <= a], log(x) <= log(a)), ([a <= b], log(a) < log(b))],
)
def test_logarithms_are_ordered_only_where_defined_and_never_strictly(premises, conclusion):
    outcome = smt.prove(premises, conclusion, "", ANCHOR | {n: 1, x: 1})
    assert outcome.verdict is not Verdict.PROVED


def test_rounding_a_large_number_makes_no_false_witness():
    just_below = Rational(693_147_180_559_945_309, 10**6)
    assert smt.prove([x > 10**12 * log(2)], x > just_below, "").verdict is not Verdict.REFUTED


def test_a_witness_gives_a_value_to_a_symbol_that_does_not_matter():
    witness = smt.prove([rain | wet], x > 0, "").witness
    assert {witness["rain"], witness["wet"]} <= {"True", "False"}


def test_a_witness_of_twelve_characters_stays_exact():
    assert smt.prove([], sympy.Ne(x, Rational(1, 3**19)), "").witness == {"x": "1/1162261467"}


def test_queries_share_no_state():
    first, second = (smt._Query([x > 0]).solver.ctx for _ in range(2))
    assert first is not second
