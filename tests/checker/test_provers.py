import math

import flint
import pytest
import sympy
from scipy import stats
from sympy import Rational, log, sqrt

from theory_check.checker.outcome import Outcome, Verdict
from theory_check.checker.provers import intervals
from theory_check.checker.provers.exhaustive import holds_throughout
from theory_check.checker.provers.symbolic import identities

x, y = sympy.symbols("x y", real=True)
a, b = sympy.symbols("a b", positive=True)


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
    summary = (
        "Interval arithmetic, which allows for all rounding, confirms 3 comparisons. "
        "The closest is near: 0.33333 ≤ 0.66667."
    )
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
        blind_spot="It tries no case outside its setting.",
    )
    assert holds_throughout({"zero": (0, 0)}, "").closeness is None
    assert holds_throughout(cases | {"wrong": (2 / 3, 1 / 3)}, "list") == Outcome(
        Verdict.REFUTED,
        "It fails at wrong: 0.6667 > 0.3333.",
        "list",
        witness={"case": "wrong", "left": 2 / 3, "right": 1 / 3},
    )
    verdicts = [holds_throughout({"": (left, 5)}, "").verdict for left in (5 + 4e-9, 5 + 6e-9)]
    assert verdicts == ["supported", "refuted"]


@pytest.mark.parametrize(
    "sides", [(math.nan, 5), (5, math.nan), (math.inf, 5), (math.inf,) * 2, (-math.inf,) * 2]
)
def test_a_case_that_is_not_finite_settles_nothing(sides):
    assert holds_throughout({"odd": sides, "right": (1, 2)}, "").verdict == "inconclusive"
    assert holds_throughout({"odd": sides, "wrong": (2, 1)}, "").witness["case"] == "wrong"


def test_an_empty_list_supports_nothing():
    assert holds_throughout({}, "").verdict == "inconclusive"


def test_scalar_identities_report_everything():
    summary = "The two sides are equal: SymPy simplified their difference to 0."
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
    accident = identities(
        [(9 * x**2, 4), (1, 1)], ""
    )  # true at the sample values, and nowhere else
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


def test_different_products_are_not_mistaken_for_one():
    w = sympy.MatrixSymbol("w", size, 1)  # at the sample values u + w = 2v
    for wrap in (lambda z: z, lambda z: z.T, lambda z: u.T @ z, lambda z: u @ z.T):
        assert identities([(wrap(u + w), wrap(2 * v))], "").verdict is Verdict.INCONCLUSIVE


def test_lone_matrices_and_scalar_products_keep_their_coefficients():
    inner = sympy.Trace(u.T @ v)
    assert identities([(u @ u.T @ v / inner, u)], "").verdict is Verdict.PROVED
    assert identities([(A.T + A, 2 * A)], "", [A]).verdict is Verdict.PROVED


def test_text_is_not_evaluated_as_a_number():
    with pytest.raises(sympy.SympifyError):
        intervals.ball("1")


def test_a_ball_knows_pi_and_refuses_what_is_undefined():
    value = intervals.ball(1 / sqrt(2 * sympy.pi) + sympy.erf(1))
    assert float(value) == pytest.approx(stats.norm.pdf(0) + math.erf(1))
    for number in (sqrt(1 - sympy.pi), sympy.I, sympy.oo, sympy.nan, x):
        with pytest.raises(ValueError, match=r"undefined|cannot enclose"):
            intervals.ball(number)


def test_arb_certifies_nothing_without_finite_balls():
    one, endless = flint.arb(1), flint.arb("inf")
    for cases in ({}, {"nan": (flint.arb(-1).log(), one)}, {"inf": (endless, endless)}):
        assert intervals.certify(cases, "").verdict is Verdict.INCONCLUSIVE
    with pytest.raises(ValueError, match="floats are not exact"):
        intervals.certify({"rounded": (0.1 + 0.2, 0.3)}, "")
    assert intervals.certify({"negative": (-2 * one, -one)}, "").closeness == 0.5


def test_an_identity_is_refuted_only_where_it_is_claimed():
    k = sympy.Symbol("k", integer=True)
    negative = sympy.Symbol("z", negative=True)
    for left, right in [
        (sympy.floor(k / 2) + sympy.ceiling(k / 2), k),
        (sqrt(negative**2 - 2 * negative + 1), 1 - negative),
        (10**40 * (log(6) - log(2)), 10**40 * log(3)),
        (log(-x) + log(-y), log(x * y)),
    ]:
        assert identities([(left, right)], "").verdict is not Verdict.REFUTED
    assert identities([(x + Rational(1, 10**30), x)], "").verdict is Verdict.REFUTED
    assert identities([(k**2, k)], "").witness == {"k": "2"}
    assert identities(iter([(x, y)]), "").verdict is Verdict.REFUTED
    assert identities([], "").verdict is Verdict.INCONCLUSIVE


def test_an_identity_that_could_be_misread_is_refused():
    with pytest.raises(ValueError, match="floats are not exact"):
        identities([(x * (1 / 3), x / 3)], "")
    with pytest.raises(ValueError, match="two different symbols"):
        identities([(x, sympy.Symbol("x"))], "")


def test_an_identity_that_fails_only_for_negative_values_is_refuted():
    real = sympy.Symbol("x", real=True)
    assert identities([(sympy.sqrt(real**2), real)], "").witness == {"x": "-2/3"}
