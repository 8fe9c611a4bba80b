"""The radii of the real algorithm, against γ̃ and γ."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from theory_check.bandits.engine.experiment import Census
from theory_check.bandits.laws import Array
from theory_check.bandits.problem import standard_problem
from theory_check.bandits.sampling import (
    NOISES,
    every_round,
    price,
    runs_to_see_double,
    sample,
    stretch_starts,
)
from theory_check.bandits.theory.radii import ridge_radius
from theory_check.checker.combining import for_each
from theory_check.checker.model import Cost, Outcome, Trial, Verdict
from theory_check.checker.plots import Plot, level, spread
from theory_check.checker.statistics.rates import Tally, at_most, runs_needed
from theory_check.checker.words import number
from theory_check.papers.lee_oh_2024.concentration.clairvoyant import clairvoyant_radii
from theory_check.papers.lee_oh_2024.formulas.ensemble_size import theorem_ensemble
from theory_check.papers.lee_oh_2024.formulas.radii import estimate_radius, perturbation_radius
from theory_check.papers.lee_oh_2024.problems import (
    given_lam,
    given_perturbation,
)

Peaks: TypeAlias = Callable[[Trial, Array, int], Array]
"""Given some rounds and a number of runs: each run's largest radius at those rounds."""


def ensemble_peaks(
    trial: Trial,
    rounds: Array,
    runs: int,
    radius: str = "perturbation",
    noise: str = "gaussian",
    scale_power: int = 1,
) -> Array:
    setting = trial.setting
    policy = replace(theorem_ensemble(setting), scale=ridge_radius(setting) ** scale_power)
    problem = standard_problem(setting, noise)
    return sample(trial, problem, policy, rounds, runs, lambda trace: getattr(trace, radius).max(1))


def clairvoyant_peaks(trial: Trial, rounds: Array, runs: int) -> Array:
    radii = clairvoyant_radii(trial.setting, rounds[-1] - 1, runs, trial.rng())
    return np.asarray(radii[:, rounds - 1].max(axis=1))


def stays_within(
    trial: Trial, peaks: Array, radius: float, limit: float, subject: str, name: str
) -> Outcome:
    largest = float(peaks.max())
    gist = (
        f"The largest distance in {len(peaks):,} runs was {number(largest)}. "
        f"The radius {name} allows {number(radius)}."
    )
    outcome = at_most(
        Tally.of(peaks > radius), limit, trial.false_alarm, f"{subject} exceeded {name}"
    )
    outcome = outcome.having(
        summary=f"{gist} {outcome.summary}",
        gist=gist,
        closeness=largest / radius if radius else None,
        measured={**outcome.measured, "radius": radius, "largest": largest},
        blind_spot="It cannot see an error smaller than the slack. The exact law is for that.",
    )
    return given_lam(given_perturbation(outcome, trial.setting), trial.setting)


def member_runs(trial: Trial) -> int:
    return runs_needed(trial.setting.delta / trial.setting.horizon, trial.false_alarm)


def member_radius(trial: Trial, peaks: Peaks = ensemble_peaks) -> Outcome:
    # The member selected in round T + 1 is chosen independently of the history, and members are
    # exchangeable, so its perturbation has the law of member 1's after T pulls.
    setting = trial.setting
    seen = peaks(trial, np.array([setting.horizon + 1]), member_runs(trial))
    limit = setting.delta / setting.horizon
    return stays_within(trial, seen, perturbation_radius(setting), limit, "one member", "γ̃")


def selected_runs(trial: Trial) -> int:
    return runs_to_see_double(trial.setting.delta, trial.false_alarm)


def selected_radius(trial: Trial, peaks: Peaks = ensemble_peaks) -> Outcome:
    setting = trial.setting
    seen = peaks(trial, every_round(setting), selected_runs(trial))
    return stays_within(
        trial, seen, perturbation_radius(setting), setting.delta, "a selected member", "γ̃"
    )


def estimate_within_gamma(trial: Trial, scale_power: int = 1) -> Outcome:
    setting, limit = trial.setting, 2 * trial.setting.delta

    def with_noise(branch: Trial, noise: str) -> Outcome:
        runs = runs_to_see_double(limit, branch.false_alarm)
        seen = ensemble_peaks(branch, every_round(setting), runs, "error", noise, scale_power)
        return stays_within(branch, seen, estimate_radius(setting), limit, "some ‖θ_t − θ*‖_V", "γ")

    return for_each(trial, NOISES, with_noise)


PICTURED_RUNS = 8


def every_member(trial: Trial) -> Outcome:
    setting = trial.setting
    policy, gamma = theorem_ensemble(setting), estimate_radius(setting)
    starts = stretch_starts(setting.horizon)
    curves = sample(
        trial,
        standard_problem(setting),
        policy,
        every_round(setting),
        PICTURED_RUNS,
        lambda trace: np.maximum.reduceat(np.stack([trace.radius, trace.error], 1), starts, axis=2),
        Census(),
    )
    series = [
        spread(f"the furthest of all {policy.members:,} members", starts + 1, curves[:, 0]),
        spread("the selected member", starts + 1, curves[:, 1]),
        level("γ", starts + 1, gamma),
    ]
    return Outcome(
        Verdict.ILLUSTRATION,
        f"In {PICTURED_RUNS} runs the furthest of all {policy.members:,} members was "
        f"{number(curves.max())} from θ*, against γ = {number(gamma)}.",
        samples=PICTURED_RUNS,
        measured={"largest": curves.max(), "gamma": gamma},
        plot=Plot(
            f"Distance from θ*: median and range of {PICTURED_RUNS} runs",
            "round",
            "‖θ − θ*‖_V",
            series,
            caption="The claim needs the selected member to stay below the dashed line. It "
            "does not bound the furthest member.",
        ),
    )


def pricing(runs: Callable[[Trial], int], census: bool = False) -> Callable[[Trial], Cost]:
    def cost(trial: Trial) -> Cost:

        return price(trial.setting, theorem_ensemble(trial.setting), runs(trial), census)

    return cost
