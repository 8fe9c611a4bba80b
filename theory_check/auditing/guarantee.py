"""Theorem 2 for any policy: its measured γ and p, the bound that they imply, and its regret."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import cycle

import numpy as np

from theory_check.auditing.interface import Subject
from theory_check.auditing.mistakes import Sampler
from theory_check.auditing.scenarios import Pins, Scenario
from theory_check.bandits.laws import Array
from theory_check.bandits.plain import Ridge
from theory_check.bandits.problem import Problem, spiral_arms
from theory_check.bandits.theory import Sizes, general_bound, ridge_radius, trivial_bound
from theory_check.checker.check import Trial
from theory_check.checker.error_rates import SUPPORT_ERROR
from theory_check.checker.outcome import Outcome, Verdict
from theory_check.checker.plots import Plot, Table
from theory_check.checker.statistics.means import mean_of
from theory_check.checker.statistics.rates import Tally
from theory_check.checker.statistics.series import with_limits
from theory_check.checker.words import number

ROUNDS, MEMBERS, DELTA = 80, 64, 0.05
RUNS = int(np.ceil(np.log(SUPPORT_ERROR) / np.log1p(-DELTA)))
"""The largest of this many values is above their 1 − δ quantile, with 99% confidence."""
FROZEN_RUNS, FROZEN_ROUNDS, FROZEN_DRAWS = 5, (0, 10, ROUNDS - 1), 200


@dataclass(frozen=True)
class Played:
    curves: Array
    radii: Array
    """Each run's largest ‖θ_t − θ*‖_V."""
    frozen: list[tuple[Array, Array]]
    """At each frozen history, whether each draw is truly optimistic, and its distance from θ*."""


def problems(pins: Pins, theta: Array | None) -> list[list[Problem]]:
    """For each set of arms, the problems that the runs take in turn."""
    dims = [2, 3] if theta is None else [len(theta)]
    sets = [
        np.eye(dim) if pins.orthonormal else spiral_arms(dim, 3 * dim - 4 + 3 * (dim == 1))
        for dim in dims
    ]
    return [
        [Problem(arms, each) for each in (_opposites(arms) if theta is None else [theta])]
        for arms in (sets if pins.arms is None else [pins.arms])
    ]


def _opposites(arms: Array) -> list[Array]:
    """Two unit θ* that share no best arm, unless all arms are equal. Only learning suits both."""
    gaps = arms[0] - arms
    direction = Problem.unit_ball(gaps[np.linalg.norm(gaps, axis=1).argmax()]).best_arm
    return [direction, -direction]


def _play(
    name: str, subject: Subject, scenario: Scenario, turns: Sequence[Problem], trial: Trial
) -> Played:
    """Every policy meets the same reward noise, which sharpens the comparison."""
    gaps, radii, frozen = np.empty((RUNS, ROUNDS)), np.zeros(RUNS), []
    noise, rng = trial.branch("noise").repeatable_rng(), trial.branch(name).rng()
    for run, given in zip(range(RUNS), cycle(turns)):
        # The first arm wins a tie, so the order must favour none.
        problem = Problem(noise.permutation(scenario.arms), given.theta)
        best = problem.best_arm @ problem.theta
        policy, ridge = subject.start(scenario, rng), Ridge(problem.dim, scenario.lam)
        for step in range(ROUNDS):
            if policy.only_chooses:
                arm = scenario.arms[policy.choose(scenario.arms)]
            else:
                is_frozen = run < FROZEN_RUNS and step in FROZEN_ROUNDS
                thetas = policy.draws(1 + FROZEN_DRAWS if is_frozen else 1)
                errors = thetas - problem.theta
                distances = np.sqrt(np.sum(errors @ ridge.gram * errors, axis=1))
                if is_frozen:
                    optimistic = (thetas[1:] @ scenario.arms.T).max(axis=1) >= best
                    frozen.append((optimistic, distances[1:]))
                arm, radii[run] = problem.greedy(thetas[0]), max(radii[run], distances[0])
            gaps[run, step], reward = best - arm @ problem.theta, problem.reward(arm, noise)
            policy.update(arm, reward)
            ridge.update(arm, reward)
    return Played(np.cumsum(gaps, axis=1), radii, frozen)


def _bound(own: Played, sizes: Sizes) -> tuple[dict[str, float], dict[str, str]]:
    radius = float(own.radii.max())
    worst = min(
        (Tally.of(optimistic & (distances <= radius)) for optimistic, distances in own.frozen),
        key=lambda tally: tally.hits,
    )
    optimism = worst.lower(SUPPORT_ERROR / len(own.frozen))
    covered = optimism > 0 and sizes.lam >= 1
    bound = float(general_bound(sizes, radius, optimism)) if covered else np.inf
    return {"radius": radius, "optimism": optimism, "bound": bound}, {
        "γ, at most": f"{number(radius)} (median {number(float(np.median(own.radii)))})",
        "p, at least": f"{number(optimism, 2)} (measured {number(worst.rate, 2)})",
        "Theorem 2's bound": number(bound) if covered else "none: it needs p > 0 and λ ≥ 1",
        "2ST": number(trivial_bound(sizes)),
    }


def _measure(
    subject: Subject, pins: Pins, turns: Sequence[Problem], trial: Trial
) -> tuple[dict[str, float], dict[str, str], Plot]:
    """The figures, their row of the table, and the plot."""
    arms, length = turns[0].arms, float(np.linalg.norm(turns[0].theta))
    assert arms is not None
    sizes = Sizes(arms.shape[1], len(arms), ROUNDS, DELTA, pins.lam or 1.0, norm_bound=length)
    scale = pins.scale or float(ridge_radius(sizes))
    scenario = Scenario(arms, sizes.lam, scale, pins.members or MEMBERS)
    own = _play("own", subject, scenario, turns, trial)
    theirs = _play("LinTS", Subject(Sampler), scenario, turns, trial)
    measured, cells = _bound(own, sizes) if own.frozen else ({}, {})
    regret, lints = (mean_of(each.curves[:, -1]) for each in (own, theirs))
    rounds = np.linspace(0, ROUNDS, 9).astype(int)[1:]
    series = [
        with_limits(name, rounds, [mean_of(each.curves[:, step - 1]) for step in rounds])
        for name, each in {"your policy": own, "LinTS": theirs}.items()
    ]
    series[1] = replace(series[1], style="rings")  # which cannot hide the same values
    return (
        measured
        | {
            "dim": sizes.dim,
            "num_arms": sizes.num_arms,
            "regret": regret.value,
            "lints_regret": lints.value,
        },
        {"problem": str(scenario), **cells, "regret": str(regret), "LinTS's regret": str(lints)},
        Plot(f"Regret at {scenario}", "round", "mean regret", series),
    )


def guarantee(
    subject: Subject, pins: Pins, played: Sequence[Sequence[Problem]], trial: Trial
) -> Outcome:
    measured, rows, plots = zip(
        *(_measure(subject, pins, each, trial.branch(each[0].dim)) for each in played), strict=True
    )
    caption = "Regret has approximate 99% confidence intervals."
    summary = "The radius γ and optimism p need θ, so Theorem 2's bound is not computed."
    if "bound" in measured[0]:
        caption += (
            f" With 99% confidence, θ stays within the radius γ of θ* in {1 - DELTA:.0%} of runs, "
            "and a draw is optimistic with probability at least p after each of "
            f"{FROZEN_RUNS * len(FROZEN_ROUNDS)} fixed histories."
        )
        summary = (
            "These figures hold for the problems and histories tried, not for all, so the bound "
            "is what Theorem 2 would give if they held everywhere. A bound says nothing if it is "
            "above 2ST, the largest regret possible."
        )
    sizes = f"T = {ROUNDS}, σ = 1, δ = {DELTA}, {RUNS} runs"
    return Outcome(
        Verdict.ILLUSTRATION,
        summary,
        setting=f"{sizes}, by default at Lee and Oh's scale β_T, and with {MEMBERS} members for "
        "an ensemble",
        samples=RUNS * len(played),
        measured={"problems": measured},
        exhibits=[Table(caption, list(rows[0]), [list(row.values()) for row in rows]), *plots],
    )
