"""Derived here: a tenth of the members stay optimistic without Gaussian perturbations."""

from dataclasses import replace
from typing import Any

import theory_check as tc
from theory_check.lemmas import control
from theory_check.papers import formal
from theory_check.papers.lee_oh_2024 import directions, formulas as f
from theory_check.papers.lee_oh_2024.paper import paper

claim = paper.claim(
    "derived here",
    r"""
This is derived here. Let Z and the coordinates of W/√λ be s times i.i.d. draws with mean 0,
variance 1, third moment 0 and fourth at most 3, such as random signs. Choose each arm, with ‖X_t‖ ≤
1, before that round's draws. Let

$$
m \ge 100\left(d\log\left(10^3 d\sqrt{1 + T/\lambda} + 1\right) + \log\frac{1}{\delta}\right).
$$

With probability 1 − δ, for every u and t ≤ T, a tenth of the members have uᵀθ̃ ≥ s‖u‖_{V⁻¹}/40.

So under Assumptions 1 and 2, with λ ≥ 1 and uniform selection, random signs at the scale
40β_T give Theorem 2's bound for γ = 40γ̃ + β_T and p = 1/10, with probability 1 − 4δ.
""",
    id="rademacher",
    title="Random signs work with O(d·log(dT)) members",
    topic="random signs",
    rests_on=["concentration", "sufficient-optimism", "regret-scaling"],
    headline="every-direction",
    other_argument=formal.UP_TO_1000,
    departures=[
        "The regret bound is proved for random signs, and not for uniform perturbations. The "
        "share is proved at the threshold 1/40 alone. Above the threshold 1 it is false.",
        "We claim no priority. Janz, Akhavan and Szepesvári (2026) conjecture such a share. Their "
        "Corollary 5.6 is its Gaussian case, which Coq proves with their constants.",
        "Coq states the share for Vθ̃ at scale s = 1. Putting V⁻¹u for u gives the form here.",
        formal.MEASURABLE,
        formal.NOISE,
        formal.FIXED_TIES,
    ],
)
claim.coq(
    "The share of members, the laws that it covers, and the regret bound",
    tenth_exceed=("(1 / 40)", "2"),
    rademacher_moments=("has_normal_moments ξ", "is_normal ξ"),
    uniform_moments=("√3", "2"),
    rademacher_regret=("m ≥ members_any_law", "m ≥ 1"),
    janz_corollary_5_6=("< 1 / 10", "< 1 / 2"),
)

ARMS = {"rademacher": directions.DISC, "uniform": directions.MANY_ARMS}
# The proof gives the rate KL(p ‖ 0.148) for any share p, which at p = 0.02 is just above 0.097.
FIFTIETH = replace(f.ANY_LAW, share=0.02, rate=0.097)
_SMALLER = (
    "Only the full profile uses the stated m. This run has a tenth as many members, for which the "
    "same proof gives a share of 2%."
)


# Finding the worst direction among so many members takes longer than playing them.
@claim.always(cost=lambda trial: tc.Cost(trial.size(0.4, 2, 80), simulates=True))
@control("more", "Claiming a share of 30%", share=0.3, until=10)
@control("higher", "The threshold 1.01 in place of 1/40", threshold=1.01, until=10)
def every_direction(trial: tc.Trial, **changes: Any) -> dict[str, tc.Watch]:
    """With probability 1 − δ, enough members are above the threshold 1/40 in every direction"""
    guarantee, horizons = trial.size(
        (FIFTIETH, {"rademacher": 2_000}),
        (FIFTIETH, {"rademacher": 6_000, "uniform": 4_000}),
        (f.ANY_LAW, {"rademacher": 40_000, "uniform": 15_000}),
    )
    cases = {}
    for law, horizon in horizons.items():
        watch = directions.share_in_every_direction(guarantee, law, ARMS[law], horizon, **changes)
        if guarantee is FIFTIETH:
            watch = replace(watch, blind_spot=f"{_SMALLER} {watch.blind_spot}")
        cases[law] = watch
    return cases
