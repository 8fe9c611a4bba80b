"""Theorem 4.2 and Lemmas I.1 and I.2: d/2 members are too few."""

from itertools import product

import numpy as np
import scipy

import theory_check as tc
from theory_check.lemmas import control
from theory_check.papers.janz_2026.evidence import DELTA, unit_ball
from theory_check.papers.janz_2026.formulas import ridge_radius
from theory_check.papers.janz_2026.paper import paper
from theory_check.plots import Plot, Series, level, number, percent

ROUNDING, ROUNDS = 1e-8, 30


too_few = paper.claim(
    "Theorem 4.2",
    "Run Algorithm 1 on the unit ball with m ≤ d/2, any γ̄, λ > 0 and any law P₀ for the initial "
    "draws ζʲ. Let X_t = 0 whenever θ_t = 0. There is a unit θ*, which depends on P₀ alone, such "
    "that with probability at least 1/2, R_n ≥ n/4 for every n.",
    id="too-few",
    title="With d/2 members, regret can be linear",
    topic="the lower bound",
    rests_on=["span", "projection"],
)


@too_few.test("monte-carlo")
@control("enough", "m = d members", members=4, drawn=True)
def linear(trial: tc.Trial, members: int = 2) -> tc.Outcome:
    """Regret stays above n/4 with probability ≥ 1/2

    P₀ is normal, so every θ* is as hard as any. A small γ̄ lets enough members learn quickly.
    """
    rounds = np.arange(trial.size(300, 1000, 2000)) + 1
    policy = tc.AdaptiveEnsemble(members, 0.2, 1)
    runs = tc.simulate(unit_ball(4), policy, rounds[-1], 2500, trial.seed, checkpoints=rounds)
    so_far = np.logical_and.accumulate(runs.regret_curve >= rounds / 4, axis=1)
    series = [Series("m = d/2", rounds, so_far.mean(axis=0)), level("1/2", rounds, 0.5)]
    caption = "The claim needs the blue line to stay above 1/2 for ever."
    return tc.lemmas.probability_at_least(trial, so_far[:, -1], 0.5, "R_n ≥ n/4 throughout").having(
        setting=f"d = 4, m = {members}, γ̄ = {policy.scale}, λ = 1, n ≤ {rounds[-1]:,}",
        blind_spot="It tries finitely many rounds, and only a normal P₀. The simulator removes "
        "rounding errors by projecting on the span, so it takes Lemma I.1 for granted.",
        plot=Plot("Runs with R_n ≥ n/4 so far", "n", "share", series, log_x=True, caption=caption),
    )


def farthest(rng: np.random.Generator, dim: int, inflation: float, lam: float, cube: bool) -> float:
    """The most that an arm leaves the span. The engine could not show it, since it projects."""
    priors = rng.standard_normal((rng.integers(1, dim), dim))
    outside, distances = scipy.linalg.null_space(priors), []
    gram, rewards, sums = lam * np.eye(dim), np.zeros(dim), np.sqrt(lam) * priors
    for _ in range(ROUNDS):
        shift = inflation * ridge_radius(lam, DELTA, gram) * rng.choice(sums)
        theta = np.linalg.solve(gram, rewards + shift)
        arm = np.sign(theta) / np.sqrt(dim) if cube else theta / np.linalg.norm(theta)
        distances.append(np.linalg.norm(arm @ outside))
        arm -= outside @ (arm @ outside)  # or later rounds would amplify its rounding error
        gram += np.outer(arm, arm)
        rewards += (arm[0] + rng.standard_normal()) * arm  # θ* is the first unit vector
        sums += np.outer(rng.standard_normal(len(sums)), arm)
    return float(max(distances))


span = paper.claim(
    "Lemma I.1",
    "Run Algorithm 1 on the unit ball, with X_t = 0 whenever θ_t = 0. Almost surely, every X_t "
    "lies in the span of the m initial draws ζʲ.",
    id="span",
    title="Arms stay in the initial draws' span",
    topic="the span",
)


@span.test("property")
@control("cube", "The arms are the corners of a cube", cube=True)
def distance(trial: tc.Trial, cube: bool = False) -> tc.Outcome:
    """If the earlier arms are in the span, so is the next, up to rounding"""
    rng, cases = trial.rng(), {}
    grid = product((2, 5, 12), (0.1, 1, 40), (1, 80), range(trial.size(2, 5, 50)))
    for dim, inflation, lam, run in grid:
        name = f"d = {dim}, γ̄ = {inflation}, λ = {lam}, run {run}"
        cases[name] = (farthest(rng, dim, inflation, lam, cube), ROUNDING)
    return tc.provers.holds_throughout(cases, f"d ≤ 12, m < d, n = {ROUNDS}").having(
        gist=f"In {len(cases):,} runs, each arm was within {number(max(cases.values())[0], 2)} of "
        "the span.",
        blind_spot=f"It would miss a distance below {ROUNDING:g}. We project each arm back on the "
        "span after measuring it, since rounding errors would otherwise grow.",
    )


projection = paper.claim(
    "Lemma I.2",
    "Fix a subspace of ℝ^d of dimension k ≤ d/2. With probability at least 1/2, a uniformly random "
    "unit vector has a projection on it of squared length at most 1/2.",
    id="projection",
    title="A random direction is often far from a small subspace",
    topic="a random direction",
)


@projection.test("exact")
@control("one-more", "Allowing one more dimension, k ≤ d/2 + 1", extra=1, drawn=True)
def chance(trial: tc.Trial, extra: int = 0) -> tc.Outcome:
    """The exact chance is at least 1/2"""
    dims = range(2, 61)
    ranks = [(d, k) for d in dims for k in range(1, min(d // 2 + extra + 1, d))]
    exact = {(d, k): scipy.special.betainc(k / 2, (d - k) / 2, 0.5) for d, k in ranks}
    cases = {f"d = {d}, k = {k}": (0.5, exact[d, k]) for d, k in ranks}
    least = [exact.get((d, d // 2 + extra), 0) for d in dims]
    series = [Series("exact", dims, least, "points"), level("1/2", dims, 0.5)]
    caption = "The claim needs no blue point to lie below 1/2. It is an equality at k = d/2."
    return tc.provers.holds_throughout(cases, f"every d ≤ {dims[-1]} and 1 ≤ k ≤ d/2").having(
        gist=f"In {len(cases):,} cases, the exact chance of so short a projection was at least "
        f"{percent(min(least))}.",
        blind_spot="It tries no larger d. We take as known that the squared length is Beta(k/2, "
        "(d − k)/2).",
        plot=Plot(
            "The chance of a short projection, at k = ⌊d/2⌋",
            "dimension d",
            "chance",
            series,
            caption=caption,
        ),
    )
