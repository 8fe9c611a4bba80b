"""Proposition 1: T members, selected in turn, are LinPHE."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

from theory_check.bandits.descriptions import Description, Ensemble, LinPHE, LinTS
from theory_check.bandits.laws import Array
from theory_check.bandits.problem import spiral_arms, standard_problem
from theory_check.claims.common.coupling import Table, draw_table, tables
from theory_check.claims.common.sampling import every_round, sample
from theory_check.engine.experiment import Census
from theory_check.evidence.distributions import same_law, samples_for_cells
from theory_check.evidence.model import Check, Claim, Control, Cost, Outcome, Trial
from theory_check.evidence.plots import Plot, Series
from theory_check.evidence.properties import search
from theory_check.evidence.words import number
from theory_check.theory.setting import Setting

STATEMENT = r"""
An ensemble of m = T members that selects member t in round t is LinPHE: both pull the best arm for

$$
\theta_t = V_{t-1}^{-1}\left(W^t + \sum_{i=1}^{t-1} X_i\left(Y_i + Z_i^t\right)\right),
$$

with draws that no earlier round has used. With Gaussian draws both equal LinTS in law.
"""

FLOAT_TOLERANCE = 1e-8


def in_turn(rounds: int) -> int:
    return rounds


def path_gap(table: Table, select: Callable[[int], int]) -> float:
    return float(np.max(np.abs(table.ensemble_path(select) - table.linphe_path())))


def pathwise(trial: Trial, select: Callable[[int], int] = in_turn) -> Outcome:
    def sides(table: Table) -> tuple[float, float]:
        return path_gap(table, select), FLOAT_TOLERANCE

    outcome = search(trial, tables(longest=30), sides, trial.size(60, 300, 3000))
    if outcome.verdict.is_support:
        gap = number(outcome.measured["closest"] * FLOAT_TOLERANCE, 2)
        summary = (
            f"In {outcome.samples:,} examples θ_t and the arms never differed by more than {gap}."
        )
        outcome = outcome.having(summary=summary, closeness=None)
    return outcome.having(
        setting=f"d ≤ 4, K ≤ 5, T ≤ 30, λ from 0.01 to 10; tolerance {number(FLOAT_TOLERANCE)}",
        plot=trajectories(trial, select),
    )


def trajectories(trial: Trial, select: Callable[[int], int]) -> Plot:
    arms, rounds = spiral_arms(2, 3), np.arange(1, 41)
    # One stream whatever the trial, so that a control is drawn on the same table.
    rng = np.random.default_rng(trial.seed.entropy)
    table = draw_table(arms, arms[0], 2.0, len(rounds), rng)
    series = [
        Series("ensemble, member t in round t", rounds, table.ensemble_path(select)[:, 0]),
        Series("LinPHE", rounds, table.linphe_path()[:, 0], "rings"),
    ]
    return Plot("Two programs on the same draws", "round", "first coordinate of θ_t", series)


def exact_arithmetic(trial: Trial, select: Callable[[int], int] = in_turn) -> Outcome:
    def sides(table: Table) -> tuple[float, float]:
        return path_gap(table, select), 0.0

    outcome = search(trial, tables(longest=10).map(Table.exactly), sides, trial.size(60, 300, 3000))
    if outcome.verdict.is_support:
        summary = (
            "In rational arithmetic, two separately written programs gave exactly the same θ_t "
            f"and arms in all {outcome.samples:,} examples."
        )
        outcome = outcome.having(summary=summary, closeness=None)
    return outcome.having(setting="d ≤ 4, K ≤ 5, T ≤ 10, λ from 0.01 to 10; no tolerance")


SHORT = Setting(dim=2, num_arms=2, horizon=4, lam=2.0)
LINPHE = LinPHE(scale=1.5, lam=SHORT.lam)
IN_TURN = Ensemble(SHORT.horizon, LINPHE.scale, SHORT.lam, selection="round-robin")
SEQUENCES = ["".join(arms) for arms in product("12", repeat=SHORT.horizon)]


def sequence_counts(trial: Trial, policy: Description, runs: int) -> Array:
    places = 2 ** np.arange(SHORT.horizon)[::-1]
    # Lazy members would assume what is to be shown, so an ensemble is played in full.
    census = Census() if isinstance(policy, Ensemble) else None
    problem, rounds = standard_problem(SHORT), every_round(SHORT)
    codes = sample(trial, problem, policy, rounds, runs, lambda trace: trace.arm @ places, census)
    return np.bincount(codes.astype(int), minlength=len(SEQUENCES))


def equal_in_law(trial: Trial, rival: Description, label: str) -> Outcome:
    tolerance = trial.size(0.025, 0.008, 0.003)
    runs = samples_for_cells(len(SEQUENCES), tolerance)
    theirs = sequence_counts(trial.branch("rival"), rival, runs)
    ours = sequence_counts(trial.branch("linphe"), LINPHE, runs)
    names = [f"the arms {sequence}" for sequence in SEQUENCES]
    series = [
        Series(label, SEQUENCES, theirs / runs, "points"),
        Series("LinPHE", SEQUENCES, ours / runs, "rings"),
    ]
    return same_law(theirs, ours, names, tolerance, trial.false_alarm).having(
        setting=f"its own sizes, {SHORT}, scale {LINPHE.scale}, independent seeds",
        blind_spot="A difference that first shows after four rounds, or not in the arms.",
        plot=Plot("The law of the first four arms", "arms pulled", "frequency", series),
    )


REUSED = [
    Control("three-members", "Round-robin over 3 members", {"select": lambda t: t % 3}, drawn=True),
    Control("one-member", "Member 1 in every round", {"select": lambda t: 0}),
]


def law_cost(trial: Trial) -> Cost:
    return Cost(trial.size(0.3, 2, 14), divisible=False)


CLAIM = Claim(
    id="linphe-equivalence",
    title="T members selected in turn are LinPHE",
    source="Proposition 1",
    statement=STATEMENT,
    rests_on=("closed-form",),
    headline="exact-arithmetic",
    checks=[
        Check(
            "pathwise",
            "property",
            "On the same draws, both give the same θ_t and arms",
            pathwise,
            REUSED,
        ),
        Check(
            "exact-arithmetic",
            "exact",
            "In rational arithmetic they agree exactly",
            exact_arithmetic,
            REUSED,
        ),
        Check(
            "in-law",
            "monte-carlo",
            "With independent draws, the first four arms have the same joint law",
            partial(equal_in_law, rival=IN_TURN, label="ensemble, member t in round t"),
            [
                Control(
                    "two-members", "Round-robin with m = 2", {"rival": replace(IN_TURN, members=2)}
                ),
                Control(
                    "uniform",
                    "Uniform selection among m = T",
                    {"rival": replace(IN_TURN, selection="uniform")},
                    drawn=True,
                ),
            ],
            cost=law_cost,
        ),
        Check(
            "thompson",
            "monte-carlo",
            "Gaussian LinPHE has the law of LinTS",
            partial(equal_in_law, rival=LinTS(LINPHE.scale, SHORT.lam), label="LinTS"),
            [
                Control(
                    "small-scale",
                    "LinTS with scale s/3",
                    {"rival": LinTS(LINPHE.scale / 3, SHORT.lam)},
                )
            ],
            cost=law_cost,
        ),
    ],
)
