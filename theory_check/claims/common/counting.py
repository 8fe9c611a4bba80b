"""Two ways to test that enough members count: on tables of perturbations, and in real runs."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from theory_check.bandits.descriptions import Ensemble
from theory_check.bandits.laws import Array
from theory_check.bandits.problem import standard_problem
from theory_check.claims.common.problems import given_lam, given_perturbation
from theory_check.claims.common.sampling import every_round, sample, stretch_starts
from theory_check.engine.experiment import Census
from theory_check.evidence.model import Outcome, Trial
from theory_check.evidence.plots import Plot, level, spread
from theory_check.evidence.rates import Tally, at_most, runs_needed
from theory_check.evidence.words import counted, number
from theory_check.theory.ensemble_size import P_NORMAL, Reading, shortfall_chance
from theory_check.theory.radii import perturbation_multiple, perturbation_radius, ridge_radius
from theory_check.theory.setting import Setting

Fractions: TypeAlias = Callable[[Trial, Reading, int, int], tuple[Array, Array]]
"""Given a reading, m and a number of runs: some rounds, and each run's counting share at them."""


def event_failures(
    trial: Trial, setting: Setting, reading: Reading, members: int, tables: int, copies: int = 1
) -> Tally:
    """In how many tables E* fails. With `copies`, members share their draws in groups that size."""
    from theory_check.engine.tables import CountVectors  # loads Numba

    vectors = CountVectors(standard_problem(setting), setting.lam, setting.horizon)
    cap = perturbation_multiple(setting) if reading.within_radius else np.inf
    rng, distinct = trial.rng(), members // copies
    fewest = [
        vectors.fewest_counting(vectors.draw_table(distinct, rng), cap) for _ in range(tables)
    ]
    return Tally.of(np.array(fewest) < distinct * reading.share)


def census_fractions(
    trial: Trial, reading: Reading, members: int, runs: int
) -> tuple[Array, Array]:
    """The real algorithm. Every round is counted, and each stretch of rounds keeps its lowest."""
    setting = trial.setting
    starts = stretch_starts(setting.horizon)
    curves = sample(
        trial,
        standard_problem(setting),
        Ensemble(members, ridge_radius(setting), setting.lam),
        every_round(setting),
        runs,
        lambda trace: np.minimum.reduceat(trace.counting_fraction, starts, axis=1),
        Census(cap=perturbation_radius(setting) if reading.within_radius else np.inf),
    )
    return starts + 1, curves


def census_runs(trial: Trial, reading: Reading, members: int) -> int:
    """Enough for a verdict, if a member counts with a chance of about p_N."""
    setting = trial.setting
    actual = Reading(P_NORMAL, reading.share, reading.within_radius)
    typical = min(setting.horizon * shortfall_chance(actual, members), setting.delta / 2)
    return runs_needed(setting.delta, trial.false_alarm, typical)


def share_stays_up(
    trial: Trial, reading: Reading, members: int, runs: int, fractions: Fractions = census_fractions
) -> Outcome:
    """Test that the counting share ever falls below p with probability at most δ."""
    setting = trial.setting
    rounds, curves = fractions(trial, reading, members, runs)
    lowest = float(curves.min())
    event = (
        f"Among m = {counted(members, 'member')} the share that counts (lowest {lowest:.4f}) "
        f"fell below p = {number(reading.share)}"
    )
    failures = Tally.of(curves.min(axis=1) < reading.share)
    outcome = at_most(failures, setting.delta, trial.false_alarm, event)
    series = [
        spread(f"{counted(runs, 'run')}: median and range", rounds, curves),
        level("p, the share required", rounds, reading.share),
        level("p_N", rounds, P_NORMAL),
    ]
    y_label = "share" if len(rounds) == setting.horizon else "lowest share in a stretch of rounds"
    outcome = outcome.having(
        closeness=reading.share / lowest if lowest else None,
        measured={**outcome.measured, "members": members, "lowest_share": lowest},
        blind_spot="Arms and noise other than these; an m that is too small by a modest factor.",
        plot=Plot(f"The share of {members:,} members that count", "round", y_label, series),
    )
    return given_lam(given_perturbation(outcome, setting), setting)
