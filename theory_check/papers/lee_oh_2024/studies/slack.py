"""How far each constant can be tightened before its claim is refuted."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

import numpy as np

import theory_check as tc
from theory_check import stats
from theory_check.bandits.engine.trace import Trace
from theory_check.bandits.laws import Array
from theory_check.bandits.sampling import SUB_GAUSSIAN_NOISES
from theory_check.checker.statistics.quantiles import thresholds
from theory_check.checker.statistics.series import rates_with_limits
from theory_check.lemmas import control
from theory_check.papers.lee_oh_2024 import formulas as f
from theory_check.papers.lee_oh_2024.paper import paper
from theory_check.papers.lee_oh_2024.problems import SMALL as SETTING
from theory_check.plots import Plot, Series, level, number

study = paper.study(
    "slack",
    "How far γ and the other constants could be tightened",
    """
For each constant, a random search over the arms, θ* and the noise looks for the hardest problem.
Fresh runs there show how much tighter the constant could be. A harder problem may exist, so passing
does not prove that a tighter constant is valid.

To tighten p is to multiply it, and to tighten the others is to divide them. In a run, β fails if θ*
ever leaves the confidence ellipsoid, γ if a selected θ_t is ever further than γ from θ*, and p if
the share of good members ever falls below it.
""",
    profile="default",
    topic="tighter constants",
    headline="gamma",
)
POLICY, ROUNDS = f.theorem_ensemble(SETTING), np.arange(SETTING.horizon) + 1
CENSUS = tc.Census(cap=f.perturbation_radius(SETTING), radius=False)

Usage: TypeAlias = Callable[[Trace], Array]
"""For each run, the share of the constant that it used. Above 1 it breaks the claim."""


def _direction(angle: float) -> list[float]:
    return [np.cos(angle), np.sin(angle)]


def _candidate(rng: np.random.Generator) -> tc.Problem:
    """Two arms in the plane. Half of all draws are extreme, since hard problems tend to be."""

    def pick(extremes: list[float], low: float, high: float) -> float:
        return float(rng.choice(extremes) if rng.random() < 0.5 else rng.uniform(low, high))

    apart, bearing = pick([np.pi / 2, np.pi], 0, np.pi), pick([0, np.pi], -np.pi, np.pi)
    arms = np.array([_direction(0), np.multiply(pick([1], 0, 1), _direction(apart))])
    theta = np.multiply(SETTING.norm_bound * pick([1], 0, 1), _direction(bearing))
    return tc.Problem(arms, theta, SETTING.sigma, str(rng.choice(SUB_GAUSSIAN_NOISES)))


def hardest(
    trial: tc.Trial, hardness: Callable[[tc.Trial, tc.Problem], float]
) -> tuple[tc.Problem, str]:
    """The hardest of some random problems, judged on runs that nothing else uses, and its name."""
    rng, count = trial.branch("candidates").rng(), trial.size(8, 32, 300)
    candidates = [_candidate(rng) for _ in range(count)]
    scores = [hardness(trial.branch("pilot", place), each) for place, each in enumerate(candidates)]
    problem = candidates[int(np.argmax(scores))]
    assert problem.arms is not None
    arms, theta = (problem.arms.round(2) + 0.0).tolist(), (problem.theta.round(2) + 0.0).tolist()
    return problem, (
        f"{SETTING}; the hardest of {count} random problems had the arms {arms}, "
        f"θ* = {theta} and {problem.noise} noise"
    )


def regret_usage(trace: Trace) -> Array:
    return np.asarray(trace.regret[:, -1] / f.ensemble_bound(SETTING))


@study.test("monte-carlo")
def where_it_goes(trial: tc.Trial) -> tc.Outcome:
    """From the bound to the real regret, step by step"""

    def summary(trace: Trace) -> Array:
        columns = [
            trace.error.max(1),
            trace.counting_fraction.min(1),
            (trace.excess_value >= 0).mean(1),
            trace.width.sum(1),
            (trace.error * trace.width).sum(1),
            trace.regret[:, -1],
        ]
        return np.stack(columns, axis=1)

    def hardness(branch: tc.Trial, problem: tc.Problem) -> float:
        return float(tc.sample(branch, problem, POLICY, ROUNDS[-1:], 100, regret_usage).mean())

    problem, setting = hardest(trial, hardness)
    runs = stats.runs_needed(SETTING.delta, trial.false_alarm)
    found = tc.sample(trial.branch("fresh"), problem, POLICY, ROUNDS, runs, summary, CENSUS)
    radius, counting, optimism, widths, products, regret = found.mean(axis=0)
    bound, trivial = f.ensemble_bound(SETTING), f.trivial_bound(SETTING)
    steps = {
        "Theorem 1's bound": bound,
        "γ: a run's largest distance from θ*": f.general_bound(SETTING, radius, f.AS_PRINTED.share),
        "p: a run's lowest counting share": f.general_bound(SETTING, radius, counting),
        "p: how often θ_t is truly optimistic": f.general_bound(SETTING, radius, optimism),
        "the real Σ‖X_t‖ in place of Lemmas 5 and 12": radius * widths
        + f.markov_bound(radius, optimism, widths),
        "without the Markov step's term": radius * widths,
        "each round's own ‖θ_t − θ*‖_V in place of γ": products,
        "the real regret": regret,
    }
    series = [
        Series("", list(steps), list(steps.values()), "bars"),
        level("the trivial bound, 2ST", [0], trivial),
    ]
    caption = "Each bar replaces one more step by its measured mean. Only the first is a bound."
    return tc.Outcome(
        tc.Verdict.ILLUSTRATION,
        f"At d = K = 2 and T = {SETTING.horizon}, Theorem 1's bound is {number(bound / trivial)} "
        f"times the largest regret that any policy can have. It is {number(bound / regret)} times "
        "the mean regret on the hardest problem that we found.",
        setting=setting,
        samples=runs,
        measured=steps,
        plot=Plot("From the bound to the real regret", "", "regret", series, caption=caption),
    )


def tighten(
    trial: tc.Trial,
    name: str,
    usage: Usage,
    factor: float,
    *,
    pilot_runs: int,
    deltas: int = 1,
    rounds: Array = ROUNDS,
    census: tc.Census | None = None,
) -> tc.Outcome:
    limit, share = deltas * SETTING.delta, trial.false_alarm / 2

    def used(branch: tc.Trial, problem: tc.Problem, runs: int = pilot_runs) -> Array:
        return tc.sample(branch, problem, POLICY, rounds, runs, usage, census)

    problem, setting = hardest(trial, lambda *at: float(np.quantile(used(*at), 1 - limit)))
    multiple = 6 if census else 2  # a census is expensive, and its shares vary little
    runs = stats.runs_needed(limit, share, limit / 10, aim=multiple * limit)
    fresh = used(trial.branch("fresh"), problem, runs)
    found = thresholds(fresh, limit, share)
    outcome = stats.at_most(stats.Tally.of(factor * fresh > 1), limit, share, f"{name} failed")
    holds, fails = 1 / found.supported_from, 1 / found.refuted_below
    gist = (
        f"On its hardest problem, {name} could be {number(holds)} times tighter, but not "
        f"{number(fails)} times."
    )
    return outcome.having(
        summary=f"{gist} {outcome.summary}",
        gist=gist,
        setting=setting,
        measured={**outcome.measured, "supported_factor": holds, "refuted_factor": fails},
        blind_spot="There may be a harder problem than the search found.",
    )


searching = study.test("monte-carlo", seconds=(2, 4, 20), divisible=False)


@searching
@control("tightened", "Tightened 3 times", factor=3, seconds=2)
def beta(trial: tc.Trial, factor: float = 1) -> tc.Outcome:
    """On the hardest problem found, β fails with probability ≤ δ"""
    radii = f.ridge_radius(SETTING, ROUNDS - 1)
    return tighten(trial, "β", lambda t: (t.ridge_error / radii).max(1), factor, pilot_runs=400)


@searching
@control("tightened", "Tightened 10 times", factor=10, seconds=2)
def gamma(trial: tc.Trial, factor: float = 1) -> tc.Outcome:
    """On the hardest problem found, γ fails with probability ≤ 2δ"""
    radius = f.estimate_radius(SETTING)
    return tighten(trial, "γ", lambda t: t.error.max(1) / radius, factor, pilot_runs=200, deltas=2)


@searching
@control("tightened", "Tightened 5 times", factor=5, seconds=2)
def share(trial: tc.Trial, factor: float = 1) -> tc.Outcome:
    """On the hardest problem found, p fails with probability ≤ δ"""
    return tighten(trial, "p", share_usage, factor, pilot_runs=10, census=CENSUS)


def share_usage(trace: Trace) -> Array:
    with np.errstate(divide="ignore"):
        return np.asarray(f.AS_PRINTED.share / trace.counting_fraction.min(1))


@study.test("monte-carlo", seconds=(2, 3, 8), divisible=False)
@control("too-few", "10 members", largest=10)
def members(trial: tc.Trial, largest: int = 320) -> tc.Outcome:
    """On the hardest problem found, 320 members keep the share p with probability ≥ 1 − δ"""

    def failures(branch: tc.Trial, problem: tc.Problem, runs: int, size: int) -> stats.Tally:
        policy = replace(POLICY, members=size)
        return stats.Tally.of(
            tc.sample(branch, problem, policy, ROUNDS, runs, share_usage, CENSUS) > 1
        )

    problem, setting = hardest(trial, lambda branch, each: failures(branch, each, 200, 40).rate)
    sizes = [m for step in range(11) if (m := round(10 * 2 ** (step / 2))) <= largest]
    tallies, parts = [], {}
    for size, branch in zip(sizes, trial.split(list(map(str, sizes))).values(), strict=True):
        runs = stats.runs_needed(SETTING.delta, branch.false_alarm, aim=3 * SETTING.delta)
        tallies.append(failures(branch, problem, runs, size))
        event = f"too few of {size} members were good"
        parts[size] = stats.at_most(tallies[-1], SETTING.delta, branch.false_alarm, event)
    refuted = max((size for size in sizes if parts[size].rejects), default=0)
    unsupported = max((size for size in sizes if not parts[size].verdict.is_support), default=0)
    supported = min((size for size in sizes if size > unsupported), default=POLICY.members)
    gist = (
        f"The paper asks for {POLICY.members:,} members. Every size that we tried from "
        f"{supported:,} on was enough."
    )
    series = [
        rates_with_limits("measured, with 99% limits; it jumps when ⌈mp⌉ does", sizes, tallies),
        level("δ", sizes, SETTING.delta),
    ]
    title = "Runs with too few good members in some round"
    caption = "An ensemble is large enough where its point is below the dashed line."
    last, rates = parts[sizes[-1]], [each.rate for each in tallies]
    return last.having(
        summary=f"{gist} {last.summary}" if last.verdict.is_support else last.summary,
        gist=gist if last.verdict.is_support else "",
        setting=setting,
        measured={
            "sizes": sizes,
            "rates": rates,
            "supported_from": supported,
            "refuted_at": refuted,
        },
        blind_spot="It says nothing of ensemble sizes between those tried.",
        plot=Plot(title, "members m", "share of runs", series, log_x=True, caption=caption),
    )


@searching
def regret(trial: tc.Trial) -> tc.Outcome:
    """On the hardest problem found, the regret bound fails with probability ≤ 4δ"""
    name = "the regret bound"
    outcome = tighten(trial, name, regret_usage, 1, pilot_runs=200, deltas=4, rounds=ROUNDS[-1:])
    reason = "The regret bound is above 2ST here, so it cannot fail."
    return outcome.set_aside(tc.Verdict.VACUOUS, reason).having(gist=reason)
