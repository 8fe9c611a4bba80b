"""Why the paper's table calls Lu and Van Roy's analysis invalid."""

from collections.abc import Callable

import numpy as np

import theory_check as tc
from theory_check import stats
from theory_check.bandits.laws import Array
from theory_check.bandits.policies import BasePolicy
from theory_check.bandits.problem import gap_problem
from theory_check.lemmas import control
from theory_check.papers.lee_oh_2024.paper import paper
from theory_check.plots import Plot, Table, level, number, with_limits

study = paper.study(
    "lu-van-roy",
    "The error in Lu and Van Roy's proof of 2017",
    """
By their own erratum, the proof of Lu and Van Roy (2017) takes two regrets to be equal. One is that
of Thompson sampling. The other is that of a Thompson sampler that names an arm in each round, but
learns only from the data that an ensemble collects. We measure both, with θ* drawn from N(0, I).

A member is also no longer a draw from the posterior once it has helped to choose the arms. A member
that undervalues the best arm stops pulling it, and so keeps its error. This experiment is supported
when it finds both effects.
""",
    profile="full",
    topic="the 2017 analysis",
    headline="two-regrets",
)
ARMS, HORIZON = 5, 300
BIAS_ROUNDS, BIAS_GAP = 200, 0.2


def shadow_regret(rng: np.random.Generator, members: int | None, runs: int) -> Array:
    """The regret of Thompson actions on the history that an ensemble makes, on orthonormal arms.

    Without `members`, an independent Thompson sampler makes the history.
    """
    run, truth = np.arange(runs), rng.standard_normal((runs, ARMS))
    precision, rewards = np.ones((runs, ARMS)), np.zeros((runs, ARMS))
    perturbations = rng.standard_normal((runs, ARMS, members or 0))
    regret = HORIZON * truth.max(axis=1)

    def choose(perturbation: Array) -> Array:
        return np.asarray(np.argmax((rewards + perturbation) / precision, axis=1))

    def thompson() -> Array:
        return choose(np.sqrt(precision) * rng.standard_normal((runs, ARMS)))

    for _ in range(HORIZON):
        regret -= truth[run, thompson()]
        arm = (
            choose(perturbations[run, :, rng.integers(members, size=runs)])
            if members
            else thompson()
        )
        precision[run, arm] += 1
        rewards[run, arm] += truth[run, arm] + rng.standard_normal(runs)
        perturbations[run, arm] += rng.standard_normal((runs, members or 0))
    return np.asarray(regret)


@study.test("monte-carlo", seconds=(3, 8, 20), divisible=False)
@control("thompson-history", "The data come from another Thompson sampler", sizes=(None,))
def two_regrets(trial: tc.Trial, sizes: tuple[int | None, ...] = (1, 2, 10, 100)) -> tc.Outcome:
    """Thompson sampling's regret on its own data is at most half of that on one member's data"""
    runs, problem = trial.size(3000, 8000, 20_000), gap_problem(ARMS, 0)
    thompson = tc.sample(
        trial, problem, tc.LinTS(), [HORIZON], runs, lambda t: t.regret[:, 0], bayesian=True
    )
    shadows = [shadow_regret(trial.branch(size).rng(), size, runs) for size in sizes]
    name = "The ratio of the two regrets"
    outcome = stats.stays_below(stats.ratio_of(thompson, shadows[0]), 0.5, name)
    if None in sizes:
        return outcome
    own, means = stats.mean_of(thompson), [stats.mean_of(each) for each in shadows]
    series = [
        with_limits("Thompson sampling on an ensemble's data", np.array(sizes), means),
        level("on its own data", np.array(sizes), own.value),
    ]
    rows = [["its own pulls", str(own)]]
    rows += [[f"an ensemble's, m = {m}", str(mean)] for m, mean in zip(sizes, means, strict=True)]
    caption = "The proof needs the two regrets to be equal at every m."
    return outcome.having(
        gist="The proof treats two different regrets as equal. Thompson sampling has regret "
        f"{number(own.value)} on its own data. On data that an ensemble collects, it has "
        f"{number(means[0].value)} at m = {sizes[0]}, and {number(means[-1].value)} at m = "
        f"{sizes[-1]}.",
        setting=f"{ARMS} orthonormal arms, T = {HORIZON}, λ = σ = s = 1, {runs:,} runs each",
        measured={**outcome.measured, "thompson": own, "sizes": sizes, "shadows": means},
        plot=Plot("The two regrets", "members m", "regret", series, log_x=True, caption=caption),
        exhibits=[Table("With approximate 99% limits.", ["learns from", "Bayesian regret"], rows)],
    )


@study.test("monte-carlo", seconds=(1, 4, 20))
@control("redrawn", "Perturbations redrawn each round", policy=lambda members: tc.LinPHE())
def bias(trial: tc.Trial, policy: Callable[[int], BasePolicy] = tc.Ensemble) -> tc.Outcome:
    """With two members, x*ᵀθ̃/(s‖x*‖_{V⁻¹}) has a mean of −0.1 or less"""
    runs, sizes = trial.size(10_000, 40_000, 200_000), [1, 2, 4, 10, 30, 100]
    problem, rounds = gap_problem(2, BIAS_GAP), [BIAS_ROUNDS + 1]
    # The selection is uniform and fresh, so the selected member stands for any.
    lifts = (
        tc.sample(trial.branch(m), problem, policy(m), rounds, runs, lambda t: t.lift[:, 0])
        for m in sizes
    )
    biases = [stats.mean_of(each) for each in lifts]
    series = [with_limits("measured", sizes, biases), level("a posterior draw", sizes, 0)]
    caption = "A member that was a true posterior draw would lie on the dashed line."
    outcome = stats.stays_below(biases[1], -0.1, "The mean perturbation of x* with two members")
    return outcome.having(
        summary=f"{outcome.summary} With one member it is {biases[0]}.",
        setting=f"two orthonormal arms with a gap of {BIAS_GAP}, λ = σ = s = 1, after "
        f"{BIAS_ROUNDS} rounds, {runs:,} runs each",
        measured={**outcome.measured, "sizes": sizes, "biases": biases},
        plot=Plot("Perturbation of x*", "members m", "mean", series, log_x=True, caption=caption),
    )
