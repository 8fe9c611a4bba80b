"""Lemmas that are plain NumPy. Each truth is a textbook fact, and each witness is recomputed."""

import itertools
import math
import runpy
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from numpy import log, sqrt
from numpy.linalg import det, inv, norm, solve

import theory_check as tc
from theory_check.lemmas import (
    assume,
    between,
    constant,
    integers,
    loewner,
    matrix,
    numeric,
    positive,
    positive_definite,
    positive_semidefinite,
    real,
    sequence,
    simplex,
    symmetric,
    unit_ball,
    unit_sphere,
    unnamed,
    vector,
)

slow = pytest.mark.slow
PAIR = {"A": positive_semidefinite(), "E": positive_semidefinite()}


def judged(function, seed=0, **ranges):
    function.__name__ = "lemma"
    return tc.Claim.of(numeric(**ranges)(function), "Lemma 1").check("quick", seed)["statement"]


def pinsker(c):
    def lemma(p, q):
        assume(p.min() > 0, q.min() > 0)
        return c * abs(p - q).sum() ** 2, p @ log(p / q)

    return lemma


def running_sums(c):
    return lambda a: (np.cumsum(a / sqrt(np.cumsum(a))), c * sqrt(np.cumsum(a)))


def commutator(c):
    return lambda A, B: (norm(A @ B - B @ A) ** 2, c * norm(A) ** 2 * norm(B) ** 2)


def harmonic(c):
    return lambda T: (c + log(T), sum(1 / t for t in range(1, T + 1)), 1 + log(T))


TWINS = {  # a false constant and a true one
    "pinsker": (pinsker, 0.51, 0.5, {"p": simplex(), "q": simplex()}),
    "for all t": (running_sums, 1.9, 2, {"a": sequence(positive)}),
    "chain": (harmonic, 0.58, 0.577, {"T": integers(1)}),
    "middle sizes": (lambda c: lambda x, d: (d * norm(x), c + d**2 / 20), 4, 5, {"x": unit_ball()}),
    "near zero": (lambda c: lambda x: (sqrt(x), 20 * x + c), 0, 1 / 80, {"x": between(0, 1)}),
    "one value": (lambda c: lambda n: (n - 36.5 if n < c else 0, 0.25), 38, 37, {"n": integers(1)}),
    "far out": (lambda c: lambda T: (log(T), 15 + c * T), 0, 1, {"T": integers(1)}),
    "order": (
        lambda f: lambda A, E: loewner(f(A), f(A + E)),
        lambda M: M @ M,
        lambda M: -inv(M + np.eye(len(M))),
        PAIR,
    ),
    "commutator": (commutator, 1.98, 2, {"A": matrix(3, 3), "B": matrix(3, 3)}),
}


@pytest.mark.parametrize("name", TWINS)
def test_a_false_lemma_is_refuted_by_a_witness_that_can_be_pasted_back(name):
    make, false, _, ranges = TWINS[name]
    function = make(false)
    witness = judged(function, **ranges).outcome.witness
    sides = tc.Paper("p", "P").numeric("Lemma 1", **ranges)(function)(**witness)
    assert any(np.any(np.greater(*pair)) for pair in itertools.pairwise(sides))


@pytest.mark.parametrize(
    "name", [name if name == "chain" else pytest.param(name, marks=slow) for name in TWINS]
)
def test_its_true_twin_is_supported(name):
    make, _, true, ranges = TWINS[name]
    assert judged(make(true), **ranges).verdict == "supported"


def test_a_witness_is_small_and_round():
    result = judged(lambda g: (g.sum(), 2.5), g=sequence(between(-1, 1)))
    terms = result.outcome.witness["g"]
    assert (len(terms), terms) == (3, [round(each, 2) for each in terms])


@slow
def test_a_constant_is_moved_to_where_the_lemma_fails():
    result = judged(lambda x, d, c=constant(3): (norm(x, 1), c * sqrt(d) * norm(x)), x=vector())
    assert result.verdict == "supported"
    assert result.outcome.measured["constants"]["c"]["fails_at"] == pytest.approx([1], rel=0.03)


@slow
@pytest.mark.parametrize(
    ("function", "ranges", "reason"),
    [
        (lambda x: (math.log(x), x), {"x": real}, "math domain error"),
        (lambda x: (x[1], norm(x)), {"x": vector()}, "IndexError"),
        (lambda V: assume(det(V) == 1) or (np.trace(V), 2), {"V": positive_definite(2)}, "Too few"),
        (lambda x: (x * x, x**2), {"x": real}, "made the sides equal"),
        (lambda T: (T + 1, T), {"T": between(1e10, 1e12)}, "not by rounding"),
    ],
)
def test_what_is_no_evidence_is_inconclusive_with_the_reason(function, ranges, reason):
    result = judged(function, **ranges)
    assert (result.verdict, reason in result.summary) == ("inconclusive", True)


@slow
@pytest.mark.parametrize(
    "function",
    [
        lambda n, k: assume(k <= n) or (math.log(math.comb(n, k)), k * math.log(math.e * n / k)),
        lambda n, k: (np.mean([max(s) for s in list(itertools.product((0, 1), repeat=n))]), k),
        lambda n, k: (np.ones((n, k)).sum(), n * n + k * k),
    ],
)
def test_a_count_grows_only_as_far_as_can_be_afforded(function):
    assert judged(function, n=integers(1), k=integers(1)).verdict == "supported"


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda x: x <= 1, "two sides"),
        (lambda x: (x <= 1, True), "must be a number"),
        (lambda x: (np.ones((3, 1)), np.ones(3)), "shapes"),
        (lambda x: (np.random.default_rng().random(), x), "use tail"),
        (lambda x: (x, defined_later), "not defined yet"),  # noqa: F821
        (lambda x: assume(x) or (x, 1), "takes comparisons"),
    ],
)
def test_misuse_is_refused_when_the_lemma_is_defined(function, cause):
    function.__name__ = "lemma"
    with pytest.raises(tc.InputError, match=cause):
        numeric(x=real)(function)


@slow
@pytest.mark.parametrize(
    ("function", "ranges", "least"),
    [
        (
            lambda T, d, C=unnamed(): (d * math.log(1 + T / d), C * d * math.log(T)),
            {"T": integers(2), "d": integers(1)},
            math.log(3) / math.log(2),
        ),
        (lambda x, d, C=unnamed(): (norm(x, 1), C * sqrt(d) * norm(x)), {"x": vector()}, 1),
        (lambda T, c=unnamed(): (c * T, 3 * T + 1), {"T": integers(1)}, 1 / 3),
    ],
)
def test_an_unnamed_constant_that_levels_off_is_found(function, ranges, least):
    result = judged(function, **ranges)
    assert result.verdict == "supported"
    assert result.outcome.measured["least"] == pytest.approx(least, rel=0.01)


@pytest.mark.parametrize(
    ("function", "ranges", "along", "exponent"),
    [
        (lambda T, C=unnamed(): (T**0.75, C * sqrt(T)), {"T": integers(1)}, "T", 0.25),
        pytest.param(
            lambda x, C=unnamed(): (norm(x, 1), C * norm(x)), {"x": vector()}, "d", 0.5, marks=slow
        ),
        pytest.param(
            lambda T, C=unnamed(): (log(log(T)), C), {"T": integers(3)}, "T", 0, marks=slow
        ),
    ],
)
def test_one_that_keeps_growing_is_inconclusive_with_its_rate(function, ranges, along, exponent):
    result = judged(function, **ranges)
    assert (result.verdict, result.outcome.measured["along"]) == ("inconclusive", along)
    assert result.outcome.measured["exponent"] == pytest.approx(exponent, abs=0.03)


SPD, UNIT = {"V": positive_definite(), "x": vector()}, {"x": unit_sphere(), "y": unit_sphere()}
TIGHT = [
    (lambda V, x: ((x @ x) ** 2, (x @ V @ x) * (x @ solve(V, x))), SPD),
    (lambda V, x: (det(V + np.outer(x, x)), det(V) * (1 + x @ solve(V, x))), SPD),
    (lambda V, x: (x @ solve(V + np.outer(x, x), x), 1), SPD),
    (lambda A, E: (det(A) + det(E), det(A + E)), PAIR),
    (lambda A, E: (0, np.trace(A @ E)), PAIR),
    (lambda A: (np.trace(A @ A), norm(A) ** 2), {"A": symmetric()}),
    (lambda x, y: (1 - (x @ y) ** 2, norm(x - y) ** 2), UNIT),
    (lambda x: (np.mean(x) ** 2 + np.var(x), np.mean(x**2)), {"x": vector()}),
    (lambda p: (-p @ log(np.maximum(p, 1e-300)), log(len(p))), {"p": simplex()}),
    (lambda x, y: ((x + y) ** 2 - x * x - y * y, 2 * x * y), {"x": real, "y": real}),
    (lambda x: (1 / (2 * sqrt(x + 1)), sqrt(x + 1) - sqrt(x)), {"x": positive}),
    (lambda x: (0.5, x * (log(x + 1) - log(x))), {"x": between(1)}),
    (lambda n: (0.5, n * (math.log(n + 1) - math.log(n))), {"n": integers(1)}),
    (lambda x: (x / (1 + x), log(1 + x)), {"x": positive}),
    (lambda x: (1 - np.cos(x), x * x / 2), {"x": real}),
    (lambda n: (log(n), math.lgamma(n + 1) - math.lgamma(n)), {"n": integers(1)}),
    (lambda n: ((1 + 1 / n) ** n, math.e), {"n": integers(1)}),
    (lambda k: (k, math.floor(math.log(10**k, 10))), {"k": integers(1, 300)}),
]


@pytest.mark.parametrize(
    "seed",
    [seed if seed == 12 else pytest.param(seed, marks=slow) for seed in range(2 * len(TIGHT))],
)
def test_a_random_true_statement_that_is_tight_or_badly_conditioned_is_never_refuted(seed):
    """Both sides are scaled, and a large offset is added and taken away, which keeps it true."""
    (fact, ranges), rng = TIGHT[seed % len(TIGHT)], np.random.default_rng(seed)
    scale, offset = 10 ** rng.uniform(-9, 9), rng.choice([0, 10 ** rng.uniform(-3, 12)])

    def blurred(values):
        left, right = fact(*values)
        return (scale * left + offset) - offset, scale * right

    function = (lambda a: blurred([a])) if len(ranges) == 1 else (lambda a, b: blurred([a, b]))
    result = judged(function, seed, **dict(zip("ab", ranges.values(), strict=False)))
    assert (result.verdict != "refuted", bool(result.outcome.samples)) == (True, True)


@slow
def test_each_published_error_is_refuted_and_its_repair_holds():
    paper = runpy.run_path(Path(__file__).parents[2] / "examples/published_errors.py")["paper"]
    verdicts = [each.verdict for each in paper.check("quick")]
    assert verdicts == ["refuted", "supported"] * 5 + ["refuted", "proved"]


def test_a_decorated_lemma_keeps_its_arguments_and_its_values():
    limit = 3

    @numeric(x=real)
    @np.errstate(all="ignore")
    def lemma(x):
        return limit * x, x**2 + 1

    limit = 2
    assert tc.Claim.of(lemma, "Lemma 1").check("quick").verdict == "refuted"


@pytest.mark.parametrize(
    ("sides", "values"),
    [
        (lambda n: (n + 1, n), integers(10**10, 10**12)),
        (lambda n: (2**n + n, 2**n + 80), integers(1, 200)),
        (lambda n: (2 - Fraction(1, 2**n), 2 - Fraction(1, 2**70)), integers(1, 100)),
        (lambda n: (math.factorial(n), 100**n), integers(1, 400)),
        (lambda n: (Fraction(1, 100**n), Fraction(1, math.factorial(n))), integers(1, 400)),
        (lambda n: (log(n), 20 + np.sin(n)), integers(1)),
    ],
)
def test_a_violation_that_is_exact_or_that_comes_and_goes_refutes(sides, values):
    left, right = sides(**judged(sides, n=values).outcome.witness)
    assert left > right


@pytest.mark.parametrize(
    "sides", [lambda n: (0.5, n * (log(n + 1.0) - log(n + 0.0))), lambda n: (n // 3, int(n / 3))]
)
@pytest.mark.slow
def test_lost_digits_refute_nothing_within_a_wide_range(sides):
    assert judged(sides, n=integers(1, 10**30)).verdict != "refuted"


@pytest.mark.parametrize(
    ("sides", "verdict"),
    [
        (lambda x: (math.exp(-x), math.exp(-x * x / 1000)), "inconclusive"),
        pytest.param(lambda x: (np.exp(x * x / 1000), np.exp(x)), "inconclusive", marks=slow),
        pytest.param(lambda x: (x * np.exp(-x), 900 * np.exp(-x)), "inconclusive", marks=slow),
        pytest.param(lambda x: (np.cosh(x), np.exp(x * x / 2)), "supported", marks=slow),
        pytest.param(lambda x: (x / (1 + x) * np.exp(-x), np.exp(-x)), "supported", marks=slow),
    ],
)
def test_a_lemma_that_heads_for_a_violation_beyond_floats_is_not_supported(sides, verdict):
    assert judged(sides, x=positive).verdict == verdict


@pytest.mark.parametrize("right", [lambda n: 16**n + 1, lambda n: 2 * 16**n])
def test_integers_beyond_floats_are_evidence(right):
    @numeric(n=integers(300, 1000))
    def powers(n):
        return 16**n, right(n)

    assert tc.Claim("powers", "Powers", "", [powers]).check("quick").verdict == "supported"


def test_at_most_is_rounded_up():
    result = judged(lambda x: (0.321 * x, x), x=between(1, 2))
    assert "at most 33% of the larger" in result.summary


def test_the_code_shown_does_not_repeat_the_statement():
    def lemma(x):
        r"""$x \le 2x$,
        for x ≥ 1."""
        return x, 2 * x

    shown = judged(lemma, x=between(1, 2)).outcome.formal
    assert list(shown) == ["def lemma(x):", "    return x, 2 * x"]
