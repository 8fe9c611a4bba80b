"""Claim 1: except with probability T^K·exp(−m/C), at least mp members are good in every round.

`shares` follows the real algorithm, and `opponents` the worst choice of arms. `tables` decides the
event on Appendix F's table of draws, and ties that table to the algorithm.
"""

from dataclasses import replace
from typing import Any

import numpy as np
import scipy
import sympy

import theory_check as tc
from theory_check import stats
from theory_check.lemmas import Paths, Power, control
from theory_check.papers import formal
from theory_check.papers.lee_oh_2024 import fixed_arms, formulas as f, problems
from theory_check.papers.lee_oh_2024.optimism import opponents, shares, tables
from theory_check.papers.lee_oh_2024.paper import paper
from theory_check.papers.lee_oh_2024.symbols import (
    EVERY_SETTING,
    SYMBOLIC,
    K,
    S,
    T,
    d,
    delta,
    lam,
    p,
    sigma,
)
from theory_check.plots import number


def slides_remark() -> str:
    printed, slides = f.size_constant(f.AS_PRINTED), f.size_constant(f.SLIDES)
    return (
        "The paper proves that a share p_N/4 of the members are optimistic, and the slides of "
        f"the authors' talk claim {f.SLIDES.share}. The larger share holds too, if the C in m ≥ "
        f"C(K·log T + log(1/δ)) is {number(slides)} in place of {number(printed)}. We derived "
        "that C for Lemma 2's condition. The slides speak of J(θ) ≥ J(θ*), which also needs "
        "Lemma 1, and so adds δ to the chance of failure."
    )


def assumption_remark() -> str:
    return (
        f"The proof of Theorem 1 assumes δ/T ≤ p_N/2 = {number(f.P_NORMAL / 2)}, which is "
        "unnecessary. Once each arm's number of pulls is fixed, a member is good with "
        "probability at least p_N − (δ/2T)⁴, which is above p_N/2. That follows from Lemma 7, "
        "and `optimism.any-delta` checks the arithmetic."
    )


claim = paper.claim(
    "Claim 1",
    r"""
Run the algorithm as in Theorem 1, with any m and with δ/T ≤ p_N/2. Call a member good if
x*ᵀθ̃ ≥ β_T‖x*‖_{V⁻¹}, which is Lemma 2's condition for optimism, and ‖θ̃‖_V ≤ γ̃. Let p = p_N/4,
and let q = p_N/2 be the proof's lower bound on the chance of being good.

Then there is an event E* on which at least mp members are good in every round, and

$$
\Pr(E^{\ast} \text{ fails}) \le T^K e^{-m/C}, \qquad C = \frac{1}{2(q - p)^2}.
$$

That is at most δ for m = ⌈C(K·log T + log(1/δ))⌉.

The slides of the authors' talk claim the larger share p = 0.15. That version holds too, with
q = p_N, if a good member need only meet Lemma 2's condition. This reading is ours, and so is its C.
""",
    id="optimism",
    title="Enough members are optimistic in every round",
    topic="the optimistic share",
    rests_on=["anti-concentration", "concentration", "hoeffding"],
    assumes=problems.USUAL,
    headline="adaptive-paper",
    remarks=[slides_remark, assumption_remark],
    departures=[
        "E* is the event that enough members are good in the rounds that are played. For the "
        "paper's version, Coq also proves the bound for Appendix F's event, which covers every "
        "number of pulls of each arm on a table of draws. So it confirms the paper's own "
        "argument.",
        "Appendix F says that reading the draws from a table gives an equivalent algorithm. Coq "
        "proves the direction that is used: a run's draws force an event of the table no more "
        "often than an independent table has it.",
        formal.MEASURABLE,
        "A good member meets the threshold β_T, as in Appendix F. Section 5.2 has β_{t−1}, "
        "which is easier to meet.",
        "A round's noise is any function of all earlier draws, of the member selected, and of one "
        "fresh random number.",
        formal.FIXED_TIES,
    ],
)
claim.coq(
    "Both versions, and Appendix F's argument",
    claim_1=("m * (p_N / 4)", "m * (2 * p_N)"),
    claim_1_any_share=("p ≤ p_N", "p ≤ 1"),
    claim_1_on_table=("is_normal normal →", "True →"),
    table_of_draws=("→ E table ] ≤ c", "→ E table ] ≤ 0"),
)

TOO_FEW = control("too-few", "Only 5 members", members=5)
NARROW = control("narrow", "Perturbations of half the scale", scale=0.5)
TINY, SMALL, MEDIUM = problems.TINY, problems.SMALL, problems.MEDIUM
LONG, LONGEST = tc.Sizes(2, 2, horizon=2500), tc.Sizes(2, 2, horizon=100_000)
STEERED = control("steered", "Arms that foresee the round's draws", steered=True)


@claim.always(problems=problems.every_problem, assumes=[problems.SMALL_DELTA])
@TOO_FEW
@NARROW
def adaptive_paper(trial: tc.Trial, members: int = 0, scale: float = 1) -> tc.Watch:
    """Paper: with probability 1 − δ, a share p are always good"""
    return shares.at_theorem_size(trial.setting, f.AS_PRINTED, members, scale)


# The slides' ensemble is 21 times the size of the paper's, so it runs at fewer problems.
@claim.always(
    problems=problems.by_profile(quick=(TINY, SMALL), default=(SMALL,), full=(SMALL, MEDIUM))
)
@TOO_FEW
@NARROW
def adaptive_slides(trial: tc.Trial, members: int = 0, scale: float = 1) -> tc.Watch:
    """Slides: with probability 1 − δ, 15% are always good"""
    return shares.at_theorem_size(trial.setting, f.SLIDES, members, scale)


@claim.always(problems=lambda plan: {} if plan.setting else problems.labelled(LONG))
@STEERED
def long_run(trial: tc.Trial, steered: bool = False) -> tc.Watch | Paths:
    """With probability 1 − δ, a share p are always good when a few members are often reused"""
    at = trial.setting
    members = f.certified_size(at, f.sharp_reading(at))
    return replace(opponents.long_run(at, members, steered), power=Power(supports=1e-4 / at.delta))


@claim.always(problems=problems.only_in_full(LONGEST))
@STEERED
def long_run_paper(trial: tc.Trial, steered: bool = False) -> tc.Watch | Paths:
    """With probability 1 − δ, a share p_N/4 are good in every round, at the paper's m, when each
    member is selected about ten times or more
    """
    return opponents.long_run(trial.setting, f.ensemble_size(trial.setting), steered)


claim.test("monte-carlo", seconds=(0.7, 1, 3), divisible=False)(opponents.opponent)
claim.test("exact")(tables.table_counts)
claim.test("monte-carlo", seconds=(0.5, 0.5, 4), divisible=False)(tables.table_law)
claim.test("monte-carlo", seconds=(0.5, 8, 40), divisible=False)(tables.event_tail)
claim.test("monte-carlo", seconds=(0.7, 5, 30), divisible=False)(tables.event)


@claim.test("exact")
@control("third-of-c", "C/3 in place of C", speed=3)
def binomial_tail(trial: tc.Trial, speed: int = 1) -> tc.Outcome:
    """Once each arm's number of pulls is fixed, P(Binomial(m, q) < mp) ≤ exp(−m/C)"""
    sizes, cases = np.arange(1, 20_001), dict[str, list[float]]()
    for name, reading in f.READINGS.items():
        tails = f.shortfall_chance(reading, sizes)
        bounds = f.failure_bound(tc.Sizes(1, 1, 1), reading, speed * sizes)
        cases |= {f"{name}, m = {m}": pair for m, *pair in zip(sizes, tails, bounds, strict=True)}
    return tc.provers.holds_throughout(cases, "both versions, and every m up to 20,000")


@claim.test("monte-carlo")
@fixed_arms.fault("shared-reward-perturbation")
@fixed_arms.fault("cloned-streams")
def independence(trial: tc.Trial, build: fixed_arms.Builder = fixed_arms.RIGHT) -> tc.Outcome:
    """On a fixed sequence of arms, two members differ as independent ones would"""
    tolerance = trial.size(0.04, 0.02, 0.005)
    pairs = stats.samples_for_law(tolerance)
    ((_, state),) = fixed_arms.snapshots(trial, build, 2 * pairs, [20])
    members, cdf = state.whitened(), scipy.stats.chi2(fixed_arms.SETTING.dim).cdf
    differences = {
        "neighbours": members[::2] - members[1::2],
        "half the ensemble apart": members[:pairs] - members[pairs:],
    }
    parts = {
        name: stats.follows_law(np.sum(each**2, axis=1) / 2, cdf, tolerance, trial.false_alarm / 2)
        for name, each in differences.items()
    }
    return stats.all_of(parts).having(
        setting=f"{fixed_arms.DESCRIPTION}, 20 times; a sample is a pair of members",
        samples=pairs,
        blind_spot="It would miss dependence between other pairs, or among three or more members.",
    )


@claim.test("smt")
@control("higher-power", "(δ/2T)⁶ in place of (δ/2T)⁴", power=6)
def any_delta(trial: tc.Trial, power: int = 4) -> tc.Outcome:
    """By Lemma 7, a member exceeds γ̃ with probability ≤ (δ/2T)⁴ < p_N/2 (derived here)"""
    ratio = delta / (2 * T)
    # Lemma 7 at failure rate ratio^power, with its logarithm opened so that Z3 sees the factor.
    opened = sympy.log(ratio**-power), power * sympy.log(1 / ratio)
    reach = f.gaussian_norm_radius(d, ratio**power).subs(*opened)
    holds = (f.perturbation_multiple(SYMBOLIC) >= reach) & (ratio**power < f.P_NORMAL_EXACT / 2)
    example = {d: 2, K: 2, T: 100, delta: sympy.Rational(1, 20), lam: 1, sigma: 1, S: 1}
    return tc.lemmas.prove([d >= 1, T >= 1, delta < 1], holds, EVERY_SETTING, example)


@claim.identity("any value of p_N")
@control("half", "4 in place of 8", constant=lambda reading: f.size_constant(reading) / 2)
def constant_(constant: Any = f.size_constant) -> f.Sides:
    """The paper's version has C = 8/p_N²"""
    p_normal = sympy.Symbol("p_N", positive=True)
    return constant(f.paper_reading(p_normal)), 8 / p_normal**2


def size_for_dimension(at: tc.Sizes, reading: f.Reading) -> f.Real:
    return f.unrounded_size(replace(at, num_arms=at.dim), reading)


@claim.identity("all K, T, δ and q > p, so both versions")
@control("d-for-k", "m with d in place of K", size=size_for_dimension)
def union_bound(size: Any = f.unrounded_size) -> list[f.Sides]:
    """T^K times Hoeffding's tail is T^K·exp(−m/C), which is δ at m = C(K·log T + log(1/δ))"""
    members, margin = sympy.symbols("m margin", positive=True)
    reading = f.Reading(p + margin, p, within_radius=False)
    union = T**K * f.hoeffding_tail(members, 1, members * margin)
    at_size = union.subs(members, size(SYMBOLIC, reading))
    return [(union, f.failure_bound(SYMBOLIC, reading, members)), (at_size, delta)]
