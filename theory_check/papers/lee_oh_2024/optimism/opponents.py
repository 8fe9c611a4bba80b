"""Claim 1 holds however the arms are chosen, so long as the choice sees only the past.

At the usual sizes m is far above T, so most members never play and the claim is easy. Here every
member steers the arms, or an opponent does. The controls also see the round's own draws.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import scipy

import theory_check as tc
from theory_check.lemmas import Paths, Power, control
from theory_check.papers.lee_oh_2024 import formulas as f
from theory_check.papers.lee_oh_2024.optimism.shares import above_floor, counting_share
from theory_check.plots import percent

OPTIMISM_ALONE = f.Reading(f.P_NORMAL, f.AS_PRINTED.share, within_radius=False)


def steered_share(
    setting: tc.Sizes, members: int, within_radius: bool, rng: np.random.Generator
) -> float:
    """The share of good members in round T, if x* is pulled only when Σ_j Z_tʲ < 0.

    A round's mean draw is independent of the members' deviations from it. So the means are drawn
    round by round, and each member's deviations as one sum for each arm. That is exact in law.
    """
    means = rng.standard_normal(setting.horizon - 1) / np.sqrt(members)
    standardised = []
    for pulled in (means < 0, means >= 0):
        initial, fresh = rng.standard_normal((2, members))
        deviations = np.sqrt(pulled.sum()) * (fresh - fresh.mean())
        sums = np.sqrt(setting.lam) * initial + means[pulled].sum() + deviations
        standardised.append(sums / np.sqrt(setting.lam + pulled.sum()))
    cap = f.perturbation_multiple(setting) if within_radius else np.inf
    return float(np.mean((standardised[0] >= 1) & (np.hypot(*standardised) <= cap)))


def long_run(at: tc.Sizes, members: int, steered: bool) -> tc.Watch | Paths:
    def last_shares(rng: np.random.Generator, runs: int) -> f.Array:
        return np.array([[steered_share(at, members, True, rng)] for _ in range(runs)])

    if steered:
        return Paths(last_shares, rounds=[at.horizon], **above_floor(at, f.AS_PRINTED, members))
    return replace(
        counting_share(at, f.AS_PRINTED, members),
        problem=tc.Problem(
            np.eye(2), [0.05, 0]
        ),  # a gap small enough for both arms to stay in play
        setting=f"{at}, two orthonormal arms; m = {members:,}, so each member plays about "
        f"{at.horizon / members:.0f} times",
    )


def opposed_shares(
    at: tc.Sizes, members: int, opponent: str, rng: np.random.Generator, runs: int
) -> Iterator[f.Array]:
    """Each run's optimistic share after 1 … T − 1 pulls, if each pull aims to bring it below p."""
    problem, run = tc.standard_problem(at), np.arange(runs)
    arms, best = problem.arms, problem.best_arm
    assert arms is not None
    sums = np.sqrt(at.lam) * rng.standard_normal((runs, at.dim, members))
    gram = np.tile(at.lam * np.eye(at.dim), (runs, 1, 1))
    for _ in range(at.horizon - 1):
        # For each arm that might be pulled, a member's next lift is known + weight·Z.
        grams = gram[:, None] + arms[:, :, None] * arms[:, None]
        gains = np.linalg.inv(grams) @ best
        gains /= np.sqrt(gains @ best)[..., None]
        known, weights = gains @ sums, np.sum(gains * arms, axis=2, keepdims=True)
        draws = rng.standard_normal((runs, 1, members))
        lifts = known + weights * draws
        if opponent == "blind":
            safety = -np.tile(arms @ best, (runs, 1))
        elif opponent == "clairvoyant":
            safety = lifts.mean(axis=2)
        else:  # by how many standard deviations the next count should stay above mp
            chances = scipy.special.ndtr((known - 1) / (np.abs(weights) + 1e-12))
            variance = np.sum(chances * (1 - chances), axis=2) + 1e-12
            safety = (chances.sum(axis=2) - OPTIMISM_ALONE.share * members) / np.sqrt(variance)
        arm = safety.argmin(axis=1)
        sums += arms[arm][..., None] * draws
        gram = grams[run, arm]
        yield np.mean(lifts[run, arm] >= 1, axis=1)


@control(
    "clairvoyant",
    "An opponent that also sees the coming draws",
    drawn=True,
    seconds=1,
    kind="clairvoyant",
)
def opponent(trial: tc.Trial, kind: str = "informed") -> tc.Outcome:
    """With probability 1 − δ, a share p meet Lemma 2's condition, though an opponent picks arms"""
    at = tc.Sizes(dim=2, num_arms=2, horizon=trial.size(100, 150, 300))
    members = f.certified_size(at, OPTIMISM_ALONE)
    runs = Power(supports=1 / 20).runs(at.delta, trial.false_alarm)
    draw, floor = (
        partial(opposed_shares, at, members, kind),
        above_floor(at, OPTIMISM_ALONE, members),
    )
    outcome = Paths(draw, batch=runs, rounds=np.arange(2, at.horizon + 1), **floor).test(
        trial, runs
    )
    if kind == "informed":
        blind = np.min([*opposed_shares(at, members, "blind", trial.branch("blind").rng(), runs)])
        outcome = outcome.having(
            summary=f"{outcome.summary} Always pulling x* gave a share of {percent(blind, 3)}.",
            measured={**outcome.measured, "lowest_share_blind": blind},
        )
    return outcome.having(
        setting=f"{at}; only Lemma 2's condition is asked for, with q = p_N and p = p_N/4; "
        f"m = {members}, the least at which the exact union bound is δ",
        blind_spot="The opponent plans one round ahead, and has only two arms, where it gains "
        "little over always pulling x*. A stronger one might do better.",
    )
