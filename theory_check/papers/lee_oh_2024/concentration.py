"""Lemmas 4 and 9: a perturbation stays within γ̃, so a selected estimate stays within γ of θ*."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeAlias

import numpy as np

from theory_check.bandits.descriptions import theorem_ensemble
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
from theory_check.bandits.theory.radii import estimate_radius, perturbation_radius, ridge_radius
from theory_check.bandits.theory.setting import Setting
from theory_check.checker.combining import for_each
from theory_check.checker.model import Check, Claim, Control, Cost, Outcome, Trial, Verdict
from theory_check.checker.plots import Plot, level, spread
from theory_check.checker.provers.kernel import Theorem
from theory_check.checker.statistics.rates import Tally, at_most, runs_needed
from theory_check.checker.words import number
from theory_check.papers.lee_oh_2024 import concentration_law, formal
from theory_check.papers.lee_oh_2024.common import displays
from theory_check.papers.lee_oh_2024.common.lookahead import clairvoyant_radii
from theory_check.papers.lee_oh_2024.common.problems import (
    SMALL,
    every_problem,
    given_lam,
    given_perturbation,
)
from theory_check.papers.lee_oh_2024.errata import DEPENDENT_ARMS

STATEMENT = r"""
Let λ ≥ 1, as the paper does here. Draw W with covariance λβ_T²I, and each Z_t with variance β_T²,
independently of X_t and the past (see the erratum). Then for a fixed round t and member j,

$$
\Pr\left(\lVert \tilde\theta_t^j \rVert_{V_t} > \tilde\gamma\right) \le \frac{\delta}{T},
\qquad \tilde\gamma = \beta_T\left(\sqrt{L_T + \ell} + \sqrt{d} + \sqrt{\ell}\right),
\qquad \ell = 2\log\frac{2T}{\delta}.
$$

In the algorithm, with probability 1 − 2δ every selected θ_t is within γ = γ̃ + β_T of θ*, in the
norm of V_{t−1}.
"""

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
        f"The largest distance in {len(peaks):,} runs was {number(largest)}, "
        f"against {name} = {number(radius)}."
    )
    outcome = at_most(
        Tally.of(peaks > radius), limit, trial.false_alarm, f"{subject} exceeded {name}"
    )
    outcome = outcome.having(
        summary=f"{gist} {outcome.summary}",
        gist=gist,
        closeness=largest / radius if radius else None,
        measured={**outcome.measured, "radius": radius, "largest": largest},
        blind_spot="An error that is smaller than the slack, which is left to the exact law.",
    )
    return given_lam(given_perturbation(outcome, trial.setting), trial.setting)


def member_runs(trial: Trial) -> int:
    return runs_needed(trial.setting.delta / trial.setting.horizon, trial.false_alarm)


def member_radius(trial: Trial, peaks: Peaks = ensemble_peaks, runs: int | None = None) -> Outcome:
    # The member selected in round T + 1 is chosen independently of the history, and members are
    # exchangeable, so its perturbation has the law of member 1's after T pulls.
    setting = trial.setting
    seen = peaks(trial, np.array([setting.horizon + 1]), runs or member_runs(trial))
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
        ),
    )


def pricing(runs: Callable[[Trial], int], census: bool = False) -> Callable[[Trial], Cost]:
    def cost(trial: Trial) -> Cost:

        return price(trial.setting, theorem_ensemble(trial.setting), runs(trial), census)

    return cost


SQUARED = "Scale β_T² in place of β_T"
SQUARED_SCALE = Control(
    "squared-scale", SQUARED, {"peaks": partial(ensemble_peaks, scale_power=2)}, SMALL
)
CLAIRVOYANT = Control(
    "clairvoyant",
    "One of two orthonormal arms is pulled when Z_t > 0, and the other when not",
    {"peaks": clairvoyant_peaks},
    Setting(dim=2, num_arms=2, horizon=400),
)

CLAIM = Claim(
    id="concentration",
    title="Selected estimates stay within γ of θ*",
    source="Lemmas 4 and 9",
    statement=STATEMENT,
    rests_on=("self-normalised", "ridge-ellipsoid", "gaussian-norm"),
    headline="estimate-radius",
    errata=[DEPENDENT_ARMS],
    departures=[
        "Lemma 4's arm X_t is chosen before Z_t is drawn. It may depend on all that was drawn "
        "earlier.",
        "Lemma 9 is repaired: Z_i is sub-Gaussian given W and all the past, and not only given "
        "the arms.",
        formal.SEEDS,
        formal.FIXED_TIES,
        formal.MEASURABLE,
    ],
    checks=[
        formal.kernel(
            "Lemmas 4 and 9, and that every selected θ_t is within γ",
            Theorem("lemma_4", "predictable X", "adapted X"),
            Theorem("lemma_9", "predictable X", "adapted X"),
            Theorem("played_within_γ", "> γ_T", "> β T"),
        ),
        Check(
            "every-member",
            "monte-carlo",
            "The furthest of all members, which the claim does not bound, beside γ",
            every_member,
            problems=every_problem,
            cost=pricing(lambda trial: PICTURED_RUNS, census=True),
        ),
        Check(
            "member-radius",
            "monte-carlo",
            "In the adaptive algorithm, one member exceeds γ̃ after T pulls with probability ≤ δ/T",
            member_radius,
            [SQUARED_SCALE, replace(CLAIRVOYANT, changes={**CLAIRVOYANT.changes, "runs": 1000})],
            every_problem,
            pricing(member_runs),
        ),
        Check(
            "selected-radius",
            "monte-carlo",
            "Some selected member exceeds γ̃ with probability ≤ δ",
            selected_radius,
            [SQUARED_SCALE, CLAIRVOYANT],
            every_problem,
            pricing(selected_runs),
        ),
        Check(
            "estimate-radius",
            "monte-carlo",
            "Some selected θ_t is further than γ from θ* with probability ≤ 2δ, for three noises",
            estimate_within_gamma,
            [Control("squared-scale", SQUARED, {"scale_power": 2}, SMALL)],
            every_problem,
            pricing(lambda trial: 2 * selected_runs(trial)),
        ),
        *concentration_law.CHECKS,
        displays.RADII,
    ],
)
