"""Theorem 1: the regret of linear ensemble sampling."""

from dataclasses import replace
from typing import Any

import numpy as np
import scipy

import theory_check as tc
from theory_check import stats
from theory_check.lemmas import control
from theory_check.papers import formal
from theory_check.papers.lee_oh_2024 import fixed_arms, formulas as f, problems
from theory_check.papers.lee_oh_2024.ensemble_regret import ties
from theory_check.papers.lee_oh_2024.paper import paper
from theory_check.papers.lee_oh_2024.regret_scaling import bounds, given_past, worst_case
from theory_check.papers.lee_oh_2024.symbols import SYMBOLIC, shown

GAMMA, READING = f.estimate_radius(SYMBOLIC), f.paper_reading(f.P_NORMAL_EXACT)
_NAMES = (GAMMA, "γ"), (f.P_NORMAL_EXACT, "p_N")

theorem = paper.claim(
    "Theorem 1",
    rf"""
Under Assumptions 1 and 2, on K arms, let λ ≥ 1. Select members uniformly, and draw Gaussian
perturbations of scale β_T. If

$$
m \ge {shown(f.unrounded_size(SYMBOLIC, READING), *_NAMES)},
$$

then with probability 1 − 4δ,

$$
R(T) \le {shown(f.ensemble_bound(SYMBOLIC), *_NAMES)}.
$$

That is O((d·log T)^{{3/2}}√T).
""",
    id="ensemble-regret",
    title="Linear ensemble sampling has √T regret",
    topic="ensemble's regret",
    rests_on=["concentration", "sufficient-optimism", "optimism", "regret-scaling"],
    assumes=problems.USUAL,
    headline="horizon",
    other_argument=formal.INFIMUM,
    departures=[
        "For the probability to exist, Coq assumes that each noise is a random variable, and that "
        "ties are broken by a measurable rule. It proves that taking the first best arm of a list "
        "is such a rule. Without those assumptions it bounds every measurable part of the event.",
        formal.NOISE,
        formal.FIXED_TIES,
        "Theorem 1 prints only the rate, and an unnamed constant in m. The m and the bound here "
        "are those that its proof ends on. Coq allows at most K arms, and not only exactly K.",
        "The rate is for T ≥ 2. Its constant, 2000(σ + √λ·S)(1 + log(1/δ))^{3/2}, is ours.",
        formal.SHORT_RUNS,
    ],
)
theorem.coq(
    "Theorem 1, with the explicit bound and the rate",
    theorem_1=("m ≥ members_needed K", "m ≥ 1"),
    theorem_1_rate=("√(d * ln T) ^ 3", "√(d * ln T) ^ 2"),
    theorem_1_measurable=("c ≥ 1 - 4 * δ", "c ≥ 2"),
    regret_measurable=("0 < λ → measurable_ties →", "0 < λ →"),
    first_best_arm=("∃ k, k ∈ [K] ∧ argmax θ = arm k ∧", "∃ k, k ∈ [K] ∧"),
)
theorem.test("tie", seconds=(5, 9, 30))(ties.same_constants)
theorem.test("tie", seconds=3)(ties.same_algorithm)


@theorem.test("monte-carlo")
@fixed_arms.fault("last-never-selected")
@fixed_arms.fault("selected-in-turn")
def uniform_selection(trial: tc.Trial, build: fixed_arms.Builder = fixed_arms.RIGHT) -> tc.Outcome:
    """Each round plays one member, chosen uniformly and afresh"""
    members, tolerance, arm = 3, trial.size(0.1, 0.05, 0.01), fixed_arms.PROBLEM.best_arm
    pairs, selected = stats.samples_for_law(tolerance), []
    ensemble = build(tc.Ensemble(members), len(arm), trial.rng())
    for _ in range(2 * pairs):
        gaps = np.abs(ensemble.estimates() - ensemble.sample()).max(axis=1)
        selected.append(gaps.argmin() if gaps.min() < 1e-9 else -members)
        ensemble.update(arm, 0.0)
    # Spreading each pair's code over its cell makes the law continuous, and uniform if j_t is.
    jitter, law = trial.branch("cell").rng().random(pairs), scipy.stats.uniform(0, members**2)
    codes = np.reshape(selected, (pairs, 2)) @ [members, 1] + jitter
    return stats.follows_law(codes, law.cdf, tolerance, trial.false_alarm).having(
        setting=f"m = {members}; a sample is the members of two successive rounds",
        blind_spot="It would miss a bias that shows only at larger m, or over longer stretches.",
    )


_WHERE = ", at the γ of Lemma 3 and the p of Claim 1"
bounds.add_sum(theorem, f.ensemble_bound, GAMMA, READING.share, _WHERE)


def timid(at: tc.Sizes) -> tc.Ensemble:
    return replace(f.theorem_ensemble(at), scale=f.ridge_radius(at) / 100)


@theorem.always(problems=problems.every_problem, assumes=[problems.SMALL_DELTA])
@given_past.GREEDY
@given_past.ONE_MEMBER
@control("timid", "A hundredth of the scale", policy=timid)
def given_the_past(trial: tc.Trial, policy: Any = f.theorem_ensemble) -> tc.Watch:
    """With probability 1 − 2δ, in six chosen rounds, a share p_N/4 of the members are optimistic
    and within γ of θ*
    """
    at = trial.setting
    return given_past.watch(trial, at, policy(at), f.AS_PRINTED.share, 2 * at.delta)


@theorem.test("monte-carlo", seconds=(1, 2, 8))
@worst_case.EXPLORE_THEN_COMMIT
def horizon(trial: tc.Trial, policy: Any = f.theorem_ensemble, pilots: int = 8) -> tc.Outcome:
    """With the theorem's m, regret on the hardest problem tried, divided by β_T, grows no faster
    than √T
    """
    return worst_case.horizon_growth(trial, policy, pilots)


ENSEMBLE = bounds.Exceeds(f.ensemble_bound, 4, f.theorem_ensemble)


@theorem.test("monte-carlo", problems=problems.every_problem, cost=ENSEMBLE.cost)
@control("divided", "The bound divided by 100,000", divisor=1e5)
def bound(trial: tc.Trial, divisor: float = 1) -> tc.Outcome:
    """Regret exceeds the bound with probability ≤ 4δ"""
    return ENSEMBLE.test(trial, divisor=divisor)
