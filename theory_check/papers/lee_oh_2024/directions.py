"""The share of members that exceed a threshold, in the worst direction of the plane.

Member j's sum of perturbations is S = Vθ̃/s, and it exceeds c in the direction u if uᵀS ≥ c‖u‖_V.
"""

import math
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

import theory_check as tc
from theory_check.lemmas import Power
from theory_check.papers.lee_oh_2024 import formulas as f
from theory_check.papers.plane import least_share
from theory_check.plots import percent

DISC, MANY_ARMS = "the unit disc", "100 arms"
PROBLEMS = {
    DISC: tc.Problem.unit_ball([1.0, 0.0]),
    MANY_ARMS: tc.Problem(tc.standard_problem(tc.Sizes(2, 100, 1)).arms, [1.0, 0.0]),
}
DELTA = 0.25
"""A large δ hardly changes m, and takes far fewer runs to confirm."""


def worst_direction(state: tc.RunState, scale: float, threshold: float) -> float:
    """With V = LLᵀ, uᵀS/‖u‖_V is the component of Lᵀθ̃/s along Lᵀu."""
    assert state.members is not None
    whitened = (state.members - state.estimate) @ np.linalg.cholesky(state.gram) / scale
    return least_share(whitened, threshold)


def share_in_every_direction(
    guarantee: f.Guarantee,
    law: str,
    arms: str,
    horizon: int,
    divisor: int = 1,
    until: int | None = None,
    **claimed: Any,
) -> tc.Watch:
    """A control may divide m, or claim another threshold or share of the same ensemble.

    It may stop at the round `until`, since a run that has failed by then has failed.
    """
    at = tc.Sizes(dim=2, num_arms=1, horizon=horizon, delta=DELTA)
    members, scale = guarantee.size(at) // divisor, float(guarantee.scale(at))
    guarantee = replace(guarantee, **claimed)
    rounds = np.unique(np.geomspace(1, until or horizon, 30).round().astype(int))
    return tc.Watch(
        at,
        tc.Ensemble(members, scale, perturbation=law),
        "observed",
        problem=PROBLEMS[arms],
        rounds=rounds,
        census=tc.Census(),
        observe=partial(worst_direction, scale=scale, threshold=guarantee.threshold),
        floor=guarantee.share,
        power=Power(refutes=math.inf),
        name="the share in the worst direction u",
        bound_source="the proof's key step",
        bound_name=f"the claimed {percent(guarantee.share)}",
        is_share=True,
        extreme="lowest_share",
        measured={"members": members},
        setting=f"d = 2, T = {horizon:,}, δ = {DELTA}, m = {members:,}, {arms}",
        blind_spot=f"It does not test the regret bound. It tries only d = 2, and {len(rounds)} "
        "rounds of each run. An m that is a few times too small would pass.",
    )
