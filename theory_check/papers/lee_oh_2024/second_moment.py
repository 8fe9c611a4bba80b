"""Derived here: Markov's inequality on the square improves 1/p to 1/√p."""

import sympy

import theory_check as tc
from theory_check.lemmas import control
from theory_check.papers import formal
from theory_check.papers.lee_oh_2024 import formulas as f
from theory_check.papers.lee_oh_2024.paper import paper
from theory_check.papers.lee_oh_2024.regret_scaling import worst_case
from theory_check.papers.lee_oh_2024.symbols import (
    EVERY_SETTING,
    SYMBOLIC,
    T,
    delta,
    gamma,
    p,
    shown,
)

claim = paper.claim(
    "derived here",
    rf"""
This is derived here and is not in the paper. We do not claim that it is new. Under the hypotheses
of Theorem 2, λ ≥ 1 among them, and with the same probability,

$$
R(T) \le {shown(f.second_moment_bound(SYMBOLIC, gamma, p))}.
$$

It has 1/√p where Theorem 2 has 1/p. At large λ or p, Theorem 2's bound can still be smaller.
""",
    id="second-moment",
    title="A regret bound with 1/√p in place of 1/p",
    topic="1/√p bound",
    rests_on=["markov-step", "elliptical-potential"],
    headline="optimism",
    other_argument="The written argument below uses Lemma 6. Coq's proof is a different one, "
    "which does not.",
    departures=[
        "E_{1,t} must be decided by the end of round t.",
        formal.SEEDS,
        formal.MEASURABLE,
        formal.BEST_ARM,
    ],
)
claim.coq(
    "The bound with 1/√p", second_moment=("second_moment_bound γ p", "second_moment_bound γ 1")
)


@claim.test("monte-carlo")
@worst_case.smaller_exponent(0.25)
def optimism(trial: tc.Trial, exponent: float = 0.5) -> tc.Outcome:
    """If a policy is optimistic with probability exactly p, regret grows at most as 1/√p"""
    return worst_case.optimism_growth(trial, exponent)


@claim.identity(EVERY_SETTING)
@control("no-confidence", "Without log(1/δ)", failure=sympy.S.One)
def sum_(failure: f.Real = delta) -> list[f.Sides]:
    """Summing the bounds on each round's regret gives the constants shown"""
    squares = f.potential_bound(SYMBOLIC)
    pessimism = T * f.second_moment_step(gamma, p, f.expectation_bound(squares, failure) / T)
    total = gamma * sympy.sqrt(T * squares) + pessimism
    at_theorem_1 = {gamma: f.estimate_radius(SYMBOLIC), p: f.paper_reading(f.P_NORMAL_EXACT).share}
    return [
        (f.second_moment_bound(SYMBOLIC, gamma, p), total),
        (f.second_moment_ensemble_bound(SYMBOLIC), total.subs(at_theorem_1)),
    ]
