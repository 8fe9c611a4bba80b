"""Qin et al.'s row: the excess of a posterior-matched ensemble over Thompson sampling."""

import numpy as np

import theory_check as tc
from theory_check import stats
from theory_check.bandits.problem import random_arms
from theory_check.lemmas import control
from theory_check.papers.lee_oh_2024 import formulas as f
from theory_check.papers.lee_oh_2024.paper import paper
from theory_check.plots import Plot, Table, level, number, with_limits

study = paper.study(
    "bayesian-regret",
    "How many members match Thompson sampling on average",
    """
Qin, Wen, Lu and Van Roy (2022) draw θ* from N(0, I) and take λ = σ² and s = σ, so that on a fixed
history each member is a draw from the posterior. They bound the Bayesian regret by Thompson
sampling's O(√(dT·log K)) plus O(T√(min(d, log K)·K·log(6Tm)/m)), which asks for m = Ω(KT). We read
this bound in Lu and Van Roy's erratum, which gives no constants, so we cannot draw it.

An ensemble can also do better, since Thompson
sampling is not the best policy for this prior.
""",
    profile="full",
    topic="Bayesian regret",
)
SETTING, TOLERANCE = tc.Sizes(dim=5, num_arms=20, horizon=300), 0.05


@study.test(
    "monte-carlo",
    statement=f"With m = KT, Bayesian regret is at most {1 + TOLERANCE} times Thompson sampling's",
    seconds=(4, 13, 26),
)
@control("two-members", "m = 2", largest=2, seconds=2)
def excess(trial: tc.Trial, largest: int = f.posterior_matched_order(SETTING)) -> tc.Outcome:
    arms = random_arms(SETTING.dim, SETTING.num_arms, trial.branch("arms").rng())
    problem, runs = tc.Problem(arms, np.zeros(SETTING.dim)), trial.size(6000, 20_000, 40_000)
    sizes = [size for size in (1, 2, 4, 8, 16, 32, 64, 256, 1024) if size < largest] + [largest]
    thompson, *ensembles = (
        tc.sample(
            trial, problem, policy, [SETTING.horizon], runs, lambda t: t.regret[:, 0], bayesian=True
        )
        for policy in (tc.LinTS(), *map(tc.Ensemble, sizes))
    )
    ratios = [stats.ratio_of(each, thompson) for each in ensembles]
    excesses = [stats.mean_of(each - thompson) for each in ensembles]
    unproven = [m for m, ratio in zip(sizes, ratios, strict=True) if ratio.high > 1 + TOLERANCE]
    enough = min((size for size in sizes if size > max(unproven, default=0)), default=largest)
    series = [
        with_limits("measured, with approximate 99% limits", sizes, ratios),
        level(f"{TOLERANCE:.0%} above Thompson sampling", sizes, 1 + TOLERANCE),
    ]
    caption = "The ensemble matches Thompson sampling where the ratio falls to 1."
    table = Table(
        f"Thompson sampling has Bayesian regret {number(thompson.mean())}.",
        ["members", "Bayesian regret", "excess", "ratio"],
        [
            [f"{size:,}", str(stats.mean_of(each)), str(extra), str(ratio)]
            for size, each, extra, ratio in zip(sizes, ensembles, excesses, ratios, strict=True)
        ],
    )
    name = "The ensemble's Bayesian regret divided by Thompson sampling's"
    outcome = stats.stays_below(ratios[-1], 1 + TOLERANCE, name)
    return outcome.having(
        gist=f"With one member, regret is {number(ratios[0].value, 2)} times Thompson sampling's. "
        f"With {enough:,} or more, it is at most {1 + TOLERANCE:g} times. Qin et al.'s bound asks "
        f"for the order of KT members, which here is {largest:,}.",
        setting=f"d = {SETTING.dim}, {SETTING.num_arms} random unit arms, T = {SETTING.horizon}, "
        f"σ = 1, {runs:,} runs; every policy meets the same θ* and noise",
        measured={**outcome.measured, "sizes": sizes, "excess": excesses, "enough": enough},
        plot=Plot(
            "Regret divided by Thompson sampling's",
            "members m",
            "ratio",
            series,
            log_x=True,
            caption=caption,
        ),
        exhibits=[table],
    )
