"""The paper's comparison table, with every row measured on the same problems."""

import time
import timeit
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from theory_check.bandits.descriptions import AnyEnsemble, Ensemble
from theory_check.bandits.engine.experiment import MOST_MEMBERS
from theory_check.bandits.engine.simulation import simulate
from theory_check.bandits.laws import Array
from theory_check.bandits.problem import Problem, hypercube_arms, random_arms
from theory_check.bandits.sampling import regrets
from theory_check.bandits.theory.radii import ridge_radius
from theory_check.bandits.theory.setting import Setting
from theory_check.checker.combining import all_of
from theory_check.checker.model import Check, Claim, Control, Cost, Outcome, Trial, Verdict
from theory_check.checker.plots import Plot, Table
from theory_check.checker.statistics.exponents import fit_slope
from theory_check.checker.statistics.means import Estimate, mean_of, ratio_of, stays_below
from theory_check.checker.statistics.series import with_limits
from theory_check.checker.words import number, percent
from theory_check.papers.lee_oh_2024.regret_scaling.unit_ball import SATURATED
from theory_check.papers.lee_oh_2024.studies import contenders
from theory_check.papers.lee_oh_2024.studies.contenders import CONTENDERS, Tuning
from theory_check.papers.lee_oh_2024.studies.demands import demanded_sizes

STATEMENT = """
The paper's case is a table of rates and ensemble sizes. Here each row plays the same problems and
meets the same reward noise. Upper bounds do not rank algorithms. A better bound shows a better
analysis, and a policy's regret at its theorem's parameters mostly shows how far those inflate it.

Each policy runs at its theorem's parameters where we know them. It also runs uninflated, with s = σ
and λ = 1 or with one pseudo-reward. Where a source gives only the order of m, we run that
order with the factor 1, which is our choice and not the source's. The posterior-matched ensemble is
uninflated by its theorem, and the adaptive one without its scale is a plain ensemble of that size.
The unit ball has infinitely many arms, so an m that grows with K is as
large as the engine allows, and its theorem does not apply. The paper's first row, Lu and
Van Roy's, has its own study, `lu-van-roy`.
"""

DIM = 5
TIMED_ROUNDS = 40_000


@dataclass(frozen=True)
class Arena:
    """‖θ*‖ = 1 and the noise is ±1, so that rewards are bounded, as Bernoulli LinPHE needs."""

    problem: Problem
    horizon: int

    @property
    def setting(self) -> Setting:
        arms = MOST_MEMBERS if self.problem.arms is None else len(self.problem.arms)
        return Setting(self.problem.dim, arms, self.horizon)

    def play(self, trial: Trial, tuning: Tuning, runs: int) -> Array:
        """The streams are keyed by the arena alone, so every policy meets the same noise."""
        shared = trial.branch(self.setting)
        return regrets(shared, self.problem, tuning(self.setting), self.horizon, runs)

    def seconds_per_round(self, tuning: Tuning) -> float:
        runs = 1 + TIMED_ROUNDS // self.horizon
        play = partial(simulate, self.problem, tuning(self.setting), self.horizon, runs)
        return min(timeit.repeat(play, timer=time.process_time, number=1)) / (runs * self.horizon)


def arenas(trial: Trial, horizon: int) -> dict[str, Arena]:
    """They depend on the report's seed alone, so that every check plays the same ones."""
    root = replace(trial, seed=np.random.SeedSequence(trial.seed.entropy))
    theta, *arms = random_arms(DIM, 21, root.branch("comparison arms").rng())
    sets = {"20 random arms": np.array(arms), "hypercube": hypercube_arms(DIM), "unit ball": None}
    return {
        name: Arena(Problem(each, theta, noise="rademacher"), horizon)
        for name, each in sets.items()
    }


def diagonal(shape: str, dim: int, horizon: int) -> Arena:
    """The ball or the hypercube, with θ* along the diagonal."""
    arms = hypercube_arms(dim) if shape == "hypercube" else None
    return Arena(Problem(arms, np.ones(dim) / np.sqrt(dim), noise="rademacher"), horizon)


@dataclass(frozen=True)
class Sweep:
    sizes: list[int]
    samples: list[Array]
    saturated: bool

    @classmethod
    def over(cls, trial: Trial, tuning: Tuning, swept: dict[int, Arena], runs: int) -> "Sweep":
        samples = [arena.play(trial, tuning, runs) for arena in swept.values()]
        # Random play loses 1 a round.
        return cls(list(swept), samples, samples[-1].mean() > SATURATED * swept[max(swept)].horizon)

    def __str__(self) -> str:
        slope = fit_slope(self.sizes, self.samples)
        return f"{slope.value:.2f} ± {slope.high - slope.value:.2f}" + " †" * bool(self.saturated)


@dataclass(frozen=True)
class Row:
    name: str
    tuning: str
    members: int | None
    regret: dict[str, Estimate]
    sweeps: dict[str, Sweep]
    seconds: float


def measure_rows(trial: Trial, horizon: int, runs: int) -> Iterator[Row]:
    shared = arenas(trial, horizon)
    first = next(iter(shared.values()))
    swept = {}
    for shape in ("ball", "hypercube"):
        horizons = (horizon // 16, horizon // 4, horizon)
        swept[f"T, {shape}"] = {each: diagonal(shape, 2, each) for each in horizons}
        swept[f"d, {shape}"] = {dim: diagonal(shape, dim, horizon) for dim in (2, 4, 8)}
    for contender in CONTENDERS:
        for label, tuning in contender.tunings.items():
            regret = {
                name: mean_of(arena.play(trial, tuning, runs)) for name, arena in shared.items()
            }
            sweeps = {
                symbol: Sweep.over(trial, tuning, each, runs // 2) for symbol, each in swept.items()
            }
            policy = tuning(first.setting)
            members = policy.members if isinstance(policy, AnyEnsemble) else None
            seconds = first.seconds_per_round(tuning)
            yield Row(contender.name, label, members, regret, sweeps, seconds)


def _sweep_plot(rows: list[Row], symbol: str, tuning: str) -> Plot:
    inflated = {row.name for row in rows if "theorem" in row.tuning}
    rows = sorted(rows, key=lambda row: row.name not in inflated)  # so that each keeps its colour
    series = [
        with_limits(row.name, sweep.sizes, list(map(mean_of, sweep.samples)))
        for row in rows
        if tuning in row.tuning and (sweep := row.sweeps[f"{symbol}, ball"])
    ]
    title = {"theorem": "at the theorems' parameters"}.get(tuning, tuning)
    return Plot(f"The unit ball, {title}", symbol, "mean regret", series, True, True)


def table(trial: Trial) -> Outcome:
    horizon, runs = trial.size((1000, 8), (2000, 24), (8000, 64))
    rows = list(measure_rows(trial, horizon, runs))
    rates = {each.name: each.rate for each in CONTENDERS}
    stated = Table(
        "What each source states.",
        ["policy", "regret", "members", "source"],
        [[each.name, each.rate, each.size, each.source] for each in CONTENDERS],
    )
    seen = Table(
        f"Mean regret at d = {DIM} and T = {horizon:,}, with approximate 99% limits. Members and "
        "time are for the random arms. The time is this engine's, which updates a member only "
        "when it is selected, and is the least of five timings.",
        [
            *("policy", "stated regret", "parameters", "members", *rows[0].regret),
            "ns a round",
        ],
        [
            [
                *(row.name, rates[row.name], row.tuning),
                f"{row.members:,}" if row.members else "–",
                *map(str, row.regret.values()),
                number(1e9 * row.seconds, 2),
            ]
            for row in rows
        ],
        timed=True,
    )
    exponents = Table(
        "Measured exponents: in T at d = 2, and in d from 2 to 8. A stated rate is for the worst "
        "problem and hides logarithms, so at these sizes an exponent can fall on either side of "
        f"it. † Regret passes {percent(SATURATED)} of that of random play, which raises the "
        "exponent in T and lowers the one in d.",
        ["policy", "stated regret", "parameters", *rows[0].sweeps],
        [[row.name, rates[row.name], row.tuning, *map(str, row.sweeps.values())] for row in rows],
    )
    plots = [
        _sweep_plot(rows, symbol, each) for symbol in "Td" for each in ("theorem", "uninflated")
    ]
    means = [next(iter(row.regret.values())).value for row in rows]
    return Outcome(
        Verdict.ILLUSTRATION,
        f"On the random arms, mean regret runs from {number(min(means))} to {number(max(means))}.",
        setting=f"‖θ*‖ = 1, noise ±1, δ = 0.05, {runs} runs a cell and {runs // 2} for a slope",
        samples=runs,
        measured={
            f"{row.name}, {row.tuning}": {
                "members": row.members,
                "regret": row.regret,
                "exponents": {
                    symbol: fit_slope(sweep.sizes, sweep.samples)
                    for symbol, sweep in row.sweeps.items()
                },
            }
            for row in rows
        },
        exhibits=[stated, seen, exponents, *plots],
    )


def like_thompson(trial: Trial, ensemble: Tuning = contenders.papers_ensemble) -> Outcome:
    horizon, runs = trial.size((1000, 200), (2000, 400), (8000, 800))
    parts, ratios, inflation = {}, [], []
    for name, arena in arenas(trial, horizon).items():
        if arena.problem.arms is not None:
            own, thompson, uninflated = (
                arena.play(trial, tuning, runs)
                for tuning in (ensemble, contenders.inflated_thompson, contenders.papers_uninflated)
            )
            ratios.append(ratio_of(own, thompson))
            inflation.append(ratio_of(own, uninflated))
            parts[name] = stays_below(ratios[-1], 1.1, "The ensemble's regret over LinTS's")
    return all_of(parts).having(
        gist=(
            f"At its theorem's parameters this paper's ensemble has {ratios[0].value:.2f} and "
            f"{ratios[1].value:.2f} times the regret of LinTS at the same scale, on random arms "
            f"and the hypercube, but {inflation[0]} and {inflation[1]} "
            "times its own regret without inflation."
        ),
        setting=f"the finite problems of `table`, in fresh runs; T = {horizon:,}",
    )


STUDY = Claim(
    id="comparison",
    title="The paper's comparison table, measured",
    source="study",
    statement=STATEMENT,
    headline="thompson",
    checks=[
        Check(
            "table",
            "monte-carlo",
            "Stated rates beside measured regret",
            table,
            cost=lambda trial: Cost(trial.size(8, 20, 200), divisible=False),
        ),
        Check(
            "thompson",
            "monte-carlo",
            "At scale β_T, the paper's ensemble has at most 1.1 times the mean regret of LinTS",
            like_thompson,
            [
                Control(
                    "doubled-scale",
                    "The ensemble at scale 2β_T",
                    {"ensemble": lambda setting: Ensemble(10**6, 2 * ridge_radius(setting))},
                )
            ],
            cost=lambda trial: Cost(trial.size(0.5, 2, 10)),
        ),
        Check("sizes", "exact", "The ensemble sizes demanded, against K, d and T", demanded_sizes),
    ],
)
