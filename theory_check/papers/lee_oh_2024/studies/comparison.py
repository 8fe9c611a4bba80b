"""The paper's comparison table, with every row measured on the same problems."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

import theory_check as tc
from theory_check import stats
from theory_check.bandits.engine.experiment import MOST_MEMBERS
from theory_check.bandits.laws import Array
from theory_check.bandits.policies import AnyEnsemble
from theory_check.bandits.problem import hypercube_arms, random_arms
from theory_check.lemmas import control
from theory_check.papers.lee_oh_2024 import formulas as f
from theory_check.papers.lee_oh_2024.paper import paper
from theory_check.papers.lee_oh_2024.regret_scaling.unit_ball import SATURATED
from theory_check.papers.lee_oh_2024.studies import contenders
from theory_check.papers.lee_oh_2024.studies.contenders import CONTENDERS, TUNINGS, Tuning
from theory_check.papers.lee_oh_2024.studies.demands import sizes
from theory_check.plots import Plot, Table, number, percent, with_limits

study = paper.study(
    "comparison",
    "The paper's comparison table, measured",
    """
The paper's Table 1 compares regret bounds and ensemble sizes. Here its policies play the same
problems and meet the same reward noise. A better bound shows a better analysis, and not always a
better policy.

The figure shows the paper's ensemble and LinTS. Tables under “Every check in full” compare all the
policies except Lu and Van Roy's, whose proof has an error that another page shows.
""",
    profile="full",
    topic="Table 1 measured",
    headline="thompson",
)
DIM = 5


@dataclass(frozen=True)
class Benchmark:
    """‖θ*‖ = 1 and the noise is ±1, so that rewards are bounded, as Bernoulli LinPHE needs."""

    problem: tc.Problem
    horizon: int

    @property
    def setting(self) -> tc.Sizes:
        arms = MOST_MEMBERS if self.problem.arms is None else len(self.problem.arms)
        return tc.Sizes(self.problem.dim, arms, self.horizon)

    def play(self, trial: tc.Trial, tunings: Mapping[str, Tuning], runs: int) -> tc.Comparison:
        policies = {name: tuning(self.setting) for name, tuning in tunings.items()}
        seed, horizon = trial.branch(self.setting).seed, self.horizon
        return tc.compare(
            self.problem, policies, horizon, runs, seed, trial.workers, checkpoints=[horizon]
        )


def benchmarks(trial: tc.Trial, horizon: int) -> dict[str, Benchmark]:
    """They depend on the report's seed alone, so that every check plays the same ones."""
    root = replace(trial, seed=np.random.SeedSequence(trial.seed.entropy))
    theta, *arms = random_arms(DIM, 21, root.branch("comparison arms").repeatable_rng())
    sets = {"20 random arms": np.array(arms), "hypercube": hypercube_arms(DIM), "unit ball": None}
    return {
        name: Benchmark(tc.Problem(each, theta, noise="rademacher"), horizon)
        for name, each in sets.items()
    }


def diagonal(shape: str, dim: int, horizon: int) -> Benchmark:
    """The ball or the hypercube, with θ* along the diagonal."""
    arms = hypercube_arms(dim) if shape == "hypercube" else None
    return Benchmark(tc.Problem(arms, np.ones(dim) / np.sqrt(dim), noise="rademacher"), horizon)


@dataclass(frozen=True)
class Growth:
    sizes: list[int]
    samples: list[Array]
    saturated: bool

    @classmethod
    def of(cls, name: str, swept: Mapping[int, tc.Comparison]) -> "Growth":
        samples = [played[name].regret for played in swept.values()]
        # Random play loses 1 a round.
        return cls(list(swept), samples, samples[-1].mean() > SATURATED * swept[max(swept)].horizon)

    def __str__(self) -> str:
        slope = stats.fit_slope(self.sizes, self.samples)
        text = f"{slope.value:.2f} ± {slope.high - slope.value:.2f}"
        return f"{text} †" if self.saturated else text


def growths(trial: tc.Trial, horizon: int, runs: int) -> dict[str, dict[str, Growth]]:
    """For each policy, how its regret grows with T and with d, on the ball and the hypercube."""
    swept: dict[str, dict[int, tc.Comparison]] = {}

    def play(shape: str, dim: int, rounds: int) -> tc.Comparison:
        return diagonal(shape, dim, rounds).play(trial, TUNINGS, runs)

    for shape in ("ball", "hypercube"):
        horizons = (horizon // 16, horizon // 4, horizon)
        swept[f"T, {shape}"] = {each: play(shape, 2, each) for each in horizons}
        swept[f"d, {shape}"] = {2: swept[f"T, {shape}"][horizon]}
        swept[f"d, {shape}"] |= {dim: play(shape, dim, horizon) for dim in (4, 8)}
    return {name: {key: Growth.of(name, each) for key, each in swept.items()} for name in TUNINGS}


def _growth_plot(found: Mapping[str, Mapping[str, Growth]], symbol: str) -> Plot:
    names = {
        each.name: f"{each.name}, {next(iter(each.tunings))}" for each in CONTENDERS if each.theorem
    }
    curves = {label: found[name][f"{symbol}, ball"] for label, name in names.items()}
    series = [
        with_limits(label, each.sizes, list(map(stats.mean_of, each.samples)))
        for label, each in curves.items()
    ]
    caption = "Lower is better. Lines that lie together are policies that play alike."
    title = "The unit ball, with the theorems' parameters"
    return Plot(title, symbol, "mean regret", series, True, True, caption)


@study.test("monte-carlo", seconds=(8, 20, 75), divisible=False)
def table(trial: tc.Trial) -> tc.Outcome:
    """Stated rates beside measured regret"""
    horizon, runs = trial.size((1000, 8), (2000, 24), (8000, 24))
    problems = benchmarks(trial, horizon)
    played = {name: each.play(trial, TUNINGS, runs) for name, each in problems.items()}
    grown, first = growths(trial, horizon, runs // 2), next(iter(problems))
    measured, regrets, exponents = {}, [], []
    for name, tuning in TUNINGS.items():
        policy = tuning(problems[first].setting)
        members = policy.members if isinstance(policy, AnyEnsemble) else None
        regret = {problem: each.rows[name].regret for problem, each in played.items()}
        slopes = {key: stats.fit_slope(e.sizes, e.samples) for key, e in grown[name].items()}
        measured[name] = {"members": members, "regret": regret, "exponents": slopes}
        regrets.append([name, f"{members:,}" if members else "–", *map(str, regret.values())])
        exponents.append([name, *map(str, grown[name].values())])
    tables = [
        Table(
            f"Mean regret at d = {DIM} and T = {horizon:,}, with approximate 99% limits. The "
            "number of members is for the random arms. A policy runs with its theorem's "
            "parameters where we know them, and also uninflated: with s = σ and λ = 1, or for "
            "Bernoulli LinPHE with one fake reward for each real one. Where a source gives only "
            "the order of m, we take its constant to be 1. On the unit ball Theorem 1 gives no "
            "m, so we use the largest that we can simulate.",
            ["policy", "members", *problems],
            regrets,
        ),
        Table(
            "What each source states.",
            ["policy", "regret", "members", "source"],
            [[each.name, each.rate, each.size, each.source] for each in CONTENDERS],
        ),
        Table(
            "Measured exponents: of T at d = 2, and of d from 2 to 8. A stated rate is for the "
            "worst problem and hides logarithms, so at these sizes an exponent can fall on either "
            f"side of it. † marks regret above {percent(SATURATED)} of that of random play, which "
            "raises the exponent of T and lowers that of d.",
            ["policy", *next(iter(grown.values()))],
            exponents,
        ),
    ]
    means = [row.regret.value for row in played[first].rows.values()]
    return tc.Outcome(
        tc.Verdict.ILLUSTRATION,
        f"On the random arms, mean regret runs from {number(min(means))} to {number(max(means))}.",
        setting=f"‖θ*‖ = 1, noise ±1, δ = 0.05, {runs} runs a cell and {runs // 2} for a slope",
        samples=runs,
        measured=measured,
        exhibits=[*tables, *(_growth_plot(grown, symbol) for symbol in "Td")],
    )


def doubled_scale(at: tc.Sizes) -> tc.Ensemble:
    return tc.Ensemble(10**6, 2 * f.ridge_radius(at))


@study.test("monte-carlo", seconds=(0.5, 2, 10))
@control("doubled-scale", "The ensemble at scale 2β_T", ensemble=doubled_scale)
def thompson(trial: tc.Trial, ensemble: Tuning = contenders.papers_ensemble) -> tc.Outcome:
    """At scale β_T, the paper's ensemble has at most 1.1 times the mean regret of LinTS"""
    horizon, runs = trial.size((1000, 200), (2000, 400), (8000, 800))
    tunings = {
        "ensemble": ensemble,
        "LinTS": contenders.inflated_thompson,
        "uninflated": contenders.papers_uninflated,
    }
    parts, ratios, inflation, means = {}, [], [], {}
    for name, benchmark in benchmarks(trial, horizon).items():
        if benchmark.problem.arms is not None:
            own, lints, small = (e.regret for e in benchmark.play(trial, tunings, runs).values())
            means[name] = [stats.mean_of(each) for each in (own, lints, small)]
            ratios.append(stats.ratio_of(own, lints))
            inflation.append(stats.ratio_of(own, small).value)
            parts[name] = stats.stays_below(ratios[-1], 1.1, "Its regret divided by LinTS's")
    policies = ["ensemble at β_T", "LinTS at β_T", "ensemble at σ"]
    series = [with_limits(name, policies, each) for name, each in means.items()]
    return stats.all_of(parts).having(
        plot=Plot("Mean regret", "", "mean regret", series, log_y=True, caption="Lower is better."),
        gist=f"At the same scale, the paper's ensemble has {ratios[0].value:.2f} times the regret "
        f"of LinTS on random arms, and {ratios[1].value:.2f} times on the hypercube. Using the "
        f"theorem's scale β_T in place of σ multiplies its regret by {number(inflation[0], 2)} on "
        f"the first and {number(inflation[1], 2)} on the second.",
        setting=f"20 random arms and the hypercube, d = {DIM}, T = {horizon:,}",
    )


study.test("exact")(sizes)
