"""Derived here: Theorem 1's bound on any arm set, with O(d·log(dT)) members."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

import theory_check as tc
from theory_check.lemmas import Power, control
from theory_check.papers import formal
from theory_check.papers.lee_oh_2024 import directions, formulas as f, members_needed
from theory_check.papers.lee_oh_2024.optimism.shares import counting_share
from theory_check.papers.lee_oh_2024.paper import paper

claim = paper.claim(
    "derived here",
    r"""
This is derived here, and Janz, Akhavan and Szepesvári (2026) prove a similar result. Under
Assumptions 1 and 2, on any arm set, finite or not, let λ ≥ 1 and

$$
m \ge 20\left(d\log\left(10^4 d\sqrt{1 + T/\lambda} + 1\right) + \log\frac{1}{\delta}\right).
$$

Select members uniformly, and draw Gaussian perturbations of scale β_T. Then Theorem 1's bound on
the regret holds with probability 1 − 4δ.
""",
    id="any-arms",
    title="Theorem 1's bound holds on any arm set",
    topic="any arm set",
    rests_on=["concentration", "sufficient-optimism", "regret-scaling"],
    headline="every-direction",
    other_argument=formal.UP_TO_1000,
    departures=[
        "We claim no priority. Janz, Akhavan and Szepesvári (2026) reach the same order of m by "
        "way of Brownian motion, for an ensemble whose scale adapts.",
        formal.MEASURABLE,
        formal.NOISE,
        formal.FIXED_TIES,
    ],
)
claim.coq(
    "Theorem 1's bound, with an m that does not depend on K",
    any_arms=("m ≥ members_any_arms", "m ≥ 1"),
)


@claim.always
@control("fewer", "m/20 members in place of m", divisor=20)
@control("higher", "Twice the threshold", threshold=2, until=10)
def every_direction(trial: tc.Trial, **changes: Any) -> dict[str, tc.Watch]:
    """The proof's key step: with probability 1 − δ, for every u, 4% of members have uᵀθ̃ ≥
    s‖u‖_{V⁻¹}
    """
    horizon, names = trial.size(3_000, 8_000, 50_000), [*directions.PROBLEMS][: trial.size(1, 2, 2)]
    return {
        arms: directions.share_in_every_direction(f.ANY_ARMS, "gaussian", arms, horizon, **changes)
        for arms in names
    }


@claim.always
@control("half-scale", "Perturbations of half the scale", scale=0.5)
def every_round(trial: tc.Trial, scale: float = 1) -> tc.Watch:
    """On the unit ball, Claim 1's event E* holds with probability 1 − δ"""
    dim, horizon = trial.size((3, 1_000), (3, 6_000), (5, 20_000))
    at = tc.Sizes(dim, 1, horizon, directions.DELTA)
    members = f.ANY_ARMS.size(at)
    return replace(
        counting_share(at, f.AS_PRINTED, members, scale),
        problem=tc.Problem.unit_ball(np.eye(dim)[0]),
        power=Power(refutes=math.inf),
        setting=f"d = {dim}, T = {horizon:,}, δ = {at.delta}, m = {members:,}",
        blind_spot="It does not test the regret bound, which at these sizes is above the most "
        "that any policy can lose.",
    )


claim.test("monte-carlo", id="members", seconds=(0.2, 2, 30))(members_needed.asked_and_needed)
