"""Theorem 2's two hypotheses, measured on a policy that is claimed to meet them.

The theorem needs optimism given the past. Optimism on average is not enough: greedy play has it.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import scipy

import theory_check as tc
from theory_check import stats
from theory_check.lemmas import control
from theory_check.papers.lee_oh_2024 import formulas as f
from theory_check.plots import percent

_ROUNDS, _DRAWS, _ROUNDING = 6, 1000, 1e-9
_SAMPLING_ERROR = 1e-3  # the share of δ that is set aside for estimating a chance from draws

# Both are often optimistic on average, and surely not after some pasts.
GREEDY = control("greedy", "Greedy play", policy=lambda at: tc.LinTS(0, at.lam))
ONE_MEMBER = control(
    "one-member", "One member", policy=lambda at: tc.Ensemble(1, f.ridge_radius(at), at.lam)
)


def is_optimistic(excess_value: f.Array, at: tc.Sizes) -> f.Array:
    """Whether J(θ) − J(θ*) ≥ 0, up to rounding."""
    return excess_value >= -_ROUNDING * at.norm_bound


@dataclass(frozen=True)
class _ChanceGivenPast:
    """Given the past, θ_t is one of the members, or else is drawn from N(θ̂, s²V⁻¹)."""

    at: tc.Sizes
    given: tc.Problem | None
    scale: float
    seed: int

    @cached_property
    def problem(self) -> tc.Problem:
        return self.given or tc.standard_problem(self.at)

    def __call__(self, state: tc.RunState) -> float:
        root, thetas = np.linalg.cholesky(state.gram), state.members
        if thetas is None:
            rng = np.random.default_rng([self.seed, state.run, state.round])
            normals = rng.standard_normal((_DRAWS, len(root)))
            thetas = state.estimate + self.scale * normals @ np.linalg.inv(root)
        arms, truth = self.problem.arms, self.problem.theta
        columns = np.ascontiguousarray(thetas.T)  # NumPy is slow along an axis as short as d
        values = np.linalg.norm(columns, axis=0) if arms is None else (arms @ columns).max(axis=0)
        errors = np.linalg.norm(root.T @ (columns - truth[:, None]), axis=0)
        is_near = errors <= f.estimate_radius(self.at) * (1 + _ROUNDING)
        return float(
            np.mean(is_near & is_optimistic(values - self.problem.best_arm @ truth, self.at))
        )


def watch(
    trial: tc.Trial,
    at: tc.Sizes,
    policy: tc.Ensemble | tc.LinPHE | tc.LinTS,
    floor: float,
    chance: float,
    problem: tc.Problem | None = None,
) -> tc.Watch:
    """The chance of both hypotheses, which may fall below `floor` with probability `chance`."""
    rounds = np.unique(np.geomspace(1, at.horizon, _ROUNDS).round().astype(int))
    seed, error = int(trial.repeatable_rng().integers(2**63)), _SAMPLING_ERROR * at.delta
    sampled = tc.Watch(
        at,
        policy,
        "observed",
        problem=problem,
        rounds=rounds,
        observe=_ChanceGivenPast(at, problem, policy.scale, seed),
        floor=scipy.stats.binom.ppf(error / len(rounds), _DRAWS, floor) / _DRAWS,
        chance=chance + error,
        remark=f"Each chance is estimated from {_DRAWS:,} draws, so the floor p = "
        f"{percent(floor, 3)} is moved to allow for sampling error.",
        name="the chance that θ_t is optimistic and within γ",
        bound_name="the test's threshold",
        bound_source="the test",
        is_share=True,
        extreme="lowest_chance",
        blind_spot=f"It looks at {len(rounds)} rounds of each run, and not at those between.",
    )
    if not isinstance(policy, tc.Ensemble):
        return sampled
    counted = replace(
        sampled,
        census=tc.Census(),
        floor=floor,
        chance=chance,
        remark="",
        bound_name=f"p = {percent(floor, 3)}",
        bound_source="the claim",
    )
    # Given the past, the members never selected are independent draws from N(θ̂, s²V⁻¹). If each
    # counts with the chance `needed`, they make up the share `floor` by themselves.
    unselected, enough = policy.members - at.horizon + 1, math.ceil(policy.members * floor)
    if unselected < enough:
        return counted
    needed, share = (
        stats.Tally(enough - 1, unselected).upper(error / _ROUNDS),
        unselected / policy.members,
    )
    if needed > f.AS_PRINTED.chance:
        return counted
    by_unselected = replace(
        sampled,
        quantity=lambda trace: share * trace.observed,
        floor=share * (scipy.stats.binom.isf(error / len(rounds), _DRAWS, needed) + 1) / _DRAWS,
        chance=chance - 2 * error,
        can_refute=False,
        remark=f"Only members that were never selected are counted. {sampled.remark}",
        eased="from the law of the members never selected",
        blind_spot=f"{sampled.blind_spot} It draws from the law that members should have, and "
        "inspects no actual member.",
    )
    return replace(counted, cheaper=lambda trial: by_unselected)
