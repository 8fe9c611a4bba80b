"""Lemmas F.1 and G.1: two inequalities between numbers."""

from typing import Any

import sympy
from sympy import Max, log, sqrt

from theory_check import lemmas
from theory_check.lemmas import assume, between, constant, integers
from theory_check.papers.janz_2026.formulas import member_radius
from theory_check.papers.janz_2026.paper import paper


@paper.inequality(
    "Lemma F.1",
    title="Solving m ≥ A·log m + B",
    topic="solving for m",
    A=lemmas.positive,
    B=lemmas.nonnegative,
    m=lemmas.positive,
)
def log_inequality(A: Any, B: Any, m: Any, c: Any = constant(2)) -> Any:
    """The paper draws this from Antos, Grover and Szepesvári (2010). We write c for the 2 in
    2A·log A. A smaller c weakens the hypothesis if A > 1, and a larger one does if A < 1.
    """
    assume(m >= c * A * log(A) + 2 * B)
    return A * log(m) + B <= m


@paper.inequality(
    "Lemma G.1",
    title="The radius γ is at most 10√(dℓ)",
    topic="the radius",
    d=integers(1),
    n=integers(2),
    t=integers(1),
    lam=between(1),
    delta=between(0, 1),
)
def radius_bound(d: Any, n: Any, t: Any, lam: Any, delta: Any, c: Any = constant(10)) -> Any:
    """The left side is the radius γ_t of Lemma 5.1, at α = δ/n."""
    assume(delta > 0, n >= d, t <= n)
    return member_radius(d, t, lam, delta / n, sympy) <= c * sqrt(d * Max(1, log(n / delta)))
