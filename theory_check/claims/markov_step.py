"""Lemma 6 and Appendix B: one round's regret, in terms of the widths of the arms."""

from collections.abc import Callable
from typing import Any

import sympy

from theory_check.claims.common.rounds import (
    TIGHT_ROUNDS,
    arbitrary_rounds,
    first_moment,
    search_rounds,
)
from theory_check.claims.common.symbols import EVERY_DIMENSION, gamma, norms, p, reals
from theory_check.evidence import smt
from theory_check.evidence.model import Check, Claim, Control, Outcome, Trial
from theory_check.evidence.properties import PERSISTENT
from theory_check.theory.regret import markov_bound

STATEMENT = r"""
Let θ⁻ minimise J over the ellipsoid ‖θ − θ*‖_V ≤ γ, and let g = J(θ*) − J(θ⁻). Suppose that θ_t
lies in the ellipsoid, and is truly optimistic with probability at least p. Then

$$
(x^{\ast} - X_t)^\top\theta^{\ast} \le g + \gamma\lVert X_t \rVert_{V^{-1}},
\qquad g \le \frac{2\gamma}{p} \mathbb{E}\lVert X_t \rVert_{V^{-1}}.
$$
"""


def regret_split(trial: Trial, inside: bool = True) -> Outcome:
    width, error = norms("width error")
    best, value, lowest, mean = reals("J_star J_theta J_minus mean_reward")
    premises = [
        (value - mean) ** 2 <= (width * error) ** 2,  # Cauchy–Schwarz for X_tᵀ(θ_t − θ*)
        sympy.Implies(error <= gamma, value >= lowest),  # θ⁻ minimises J over the ellipsoid
        *[error <= gamma] * inside,
    ]
    return smt.prove(premises, best - mean <= best - lowest + gamma * width, EVERY_DIMENSION)


def excess_range(trial: Trial, factor: Any = 2) -> Outcome:
    width, apart, error, depth = norms("width apart error depth")
    value, lowest, cross = reals("J_theta J_minus X_dot_theta_minus")
    premises = [
        lowest >= cross,  # J(θ⁻) ≥ X_tᵀθ⁻
        (value - cross) ** 2 <= (width * apart) ** 2,  # Cauchy–Schwarz for X_tᵀ(θ_t − θ⁻)
        apart <= error + depth,  # the triangle inequality, through θ*
        error <= gamma,
        depth <= gamma,
    ]
    return smt.prove(premises, value - lowest <= factor * gamma * width, EVERY_DIMENSION)


def markov(trial: Trial, bound: Callable[[Any, Any, Any], Any] = markov_bound) -> Outcome:
    gap, chance, if_optimistic, otherwise, width = norms(
        "g chance mean_if_optimistic mean_otherwise mean_width"
    )
    premises = [
        p <= chance,
        chance <= 1,
        if_optimistic >= gap,  # optimism is J(θ_t) − J(θ⁻) ≥ g
        chance * if_optimistic + (1 - chance) * otherwise <= 2 * gamma * width,  # the last step
    ]
    domain = "every law of θ_t: conditional means of J(θ_t) − J(θ⁻) are reals"
    return smt.prove(premises, gap <= bound(gamma, p, width), domain)


def counterexample(trial: Trial, radius_share: float = 1) -> Outcome:
    unaided = radius_share < 1  # a control, whose violation the search must find by itself
    examples, built = (PERSISTENT, ()) if unaided else (trial.size(40, 400, 5000), TIGHT_ROUNDS)
    states = arbitrary_rounds(largest_dim=1 if unaided else 3)
    outcome = search_rounds(trial, states, first_moment, examples, built, radius_share)
    return outcome.having(
        setting="any state with d ≤ 3, K ≤ 4 and m ≤ 13; "
        "γ is the largest member's distance from θ*, "
        "and p the truly optimistic share"
    )


CLAIM = Claim(
    id="markov-step",
    title="One round's regret is bounded by expected widths",
    source="Lemma 6 and Appendix B",
    statement=STATEMENT,
    headline="search",
    checks=[
        Check(
            "regret-split",
            "smt",
            "The regret is at most g + γ‖X_t‖_{V⁻¹}",
            regret_split,
            [Control("outside", "θ_t may leave the ellipsoid", {"inside": False})],
        ),
        Check(
            "excess-range",
            "smt",
            "J(θ_t) − J(θ⁻) ≤ 2γ‖X_t‖_{V⁻¹}",
            excess_range,
            [Control("smaller-constant", "1.9 in place of 2", {"factor": sympy.Rational(19, 10)})],
        ),
        Check(
            "markov",
            "smt",
            "Markov's inequality gives g ≤ (2γ/p)·E‖X_t‖_{V⁻¹}",
            markov,
            [
                Control(
                    "no-optimism",
                    "Without the factor 1/p",
                    {"bound": lambda radius, _, width: markov_bound(radius, 1, width)},
                )
            ],
        ),
        Check(
            "search",
            "property",
            "No counterexample can be found",
            counterexample,
            [
                Control(
                    "outside",
                    "Members may be 10γ from θ*, at d = 1, with no built state to help",
                    {"radius_share": 0.1},
                    seconds=3,
                ),
            ],
        ),
    ],
)
