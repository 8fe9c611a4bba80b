"""Theorem 2: concentration and optimism give √T regret."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

import theory_check as tc
from theory_check.lemmas import control
from theory_check.papers import formal
from theory_check.papers.lee_oh_2024 import formulas as f, frozen_rounds, problems
from theory_check.papers.lee_oh_2024.paper import paper
from theory_check.papers.lee_oh_2024.regret_scaling import bounds, unit_ball, worst_case
from theory_check.papers.lee_oh_2024.symbols import SYMBOLIC, gamma, p, shown
from theory_check.plots import number, percent

theorem = paper.claim(
    "Theorem 2 and Lemma 3",
    rf"""
Under Assumption 1, let λ ≥ 1, and pull a best arm for θ_t. Let ‖θ_t − θ*‖_{{V_{{t−1}}}} ≤ γ on an
event E_{{1,t}}. Let E_{{2,t}} be a predictable event on which E_{{1,t}} and J(θ_t) ≥ J(θ*) hold
together with conditional probability at least p. Then

$$
R(T) \le {shown(f.general_bound(SYMBOLIC, gamma, p))},
$$

except with probability δ plus the chance that some E_{{1,t}} or E_{{2,t}} fails.

Lemma 3 adds Assumption 2, and takes θ_t = θ̂ + θ̃_t. It replaces concentration by ‖θ̃_t‖_V ≤ γ̃,
and optimism by x*ᵀθ̃_t ≥ β_{{t−1}}‖x*‖_{{V⁻¹}}. The bound then holds for γ = γ̃ + β_T, with a
further chance δ of failure.
""",
    id="regret-scaling",
    title="Concentration and optimism give √T regret",
    topic="general regret bound",
    rests_on=[
        "markov-step",
        "elliptical-potential",
        "hoeffding",
        "ridge-ellipsoid",
        "sufficient-optimism",
    ],
    headline="horizon",
    other_argument="Coq's proof of Theorem 2 is not Appendix B's.",
    departures=[
        "Both results assume λ ≥ 1. E_{1,t} must be decided by the end of round t.",
        "As in Remark 5, Lemma 3 is for any perturbation that is drawn before the round's noise, "
        "and not for Algorithm 1's alone. Coq bounds by 2δ the chance that its conditions hold "
        "and the bound fails.",
        "In Lemma 3, a round's noise is a function of the earlier draws and one fresh number.",
        formal.SEEDS,
        formal.MEASURABLE,
        formal.BEST_ARM,
        "Coq refutes the printed statements with other examples than the erratum's: one round at "
        "λ = 1/20000 and δ = 0.95 for Theorem 2, and 400 rounds at δ = 1/4 for Lemma 3. The "
        "second draws member t's W in round t, and not at the start. Its conditions hold for "
        "every W, so that makes no difference.",
    ],
)
theorem.coq(
    "Theorem 2 and Lemma 3, for λ ≥ 1",
    theorem_2=("1 ≤ λ", "0 < λ"),
    lemma_3=("(radius + β T)", "radius"),
    lemma_3_regret=("1 ≤ λ", "0 < λ"),
)
theorem.coq(
    "Both printed bounds fail at some small λ",
    id="as-printed",
    theorem_2_as_printed_is_false=("in_range", "in_range → 1 ≤ λ"),
    lemma_3_regret_as_printed_is_false=("in_range", "in_range → 1 ≤ λ"),
)

WIDE = tc.Sizes(dim=20, num_arms=20, horizon=64_000)


def thousand_members(setting: tc.Sizes) -> tc.Ensemble:
    return tc.Ensemble(1000, f.ridge_radius(setting))


@theorem.test("monte-carlo", seconds=(1, 2.5, 10))
@worst_case.EXPLORE_THEN_COMMIT
def horizon(trial: tc.Trial, policy: Any = thousand_members, pilots: int = 8) -> tc.Outcome:
    """With 1,000 members, regret divided by β_T grows at most as √T"""
    return worst_case.horizon_growth(trial, policy, pilots)


@theorem.test("monte-carlo", problems=problems.only_in_full(WIDE), seconds=10)
def horizon_wide(trial: tc.Trial) -> tc.Outcome:
    """Growth at d = 20"""
    shorter = replace(trial, profile="default")
    outcome = worst_case.horizon_growth(shorter, thousand_members, 8, trial.setting.dim)
    remark = "At these horizons regret has not yet left its first phase, of linear growth."
    assert outcome.plot
    caption = f"{remark} So the blue points may climb more steeply than the dashed line."
    plot = replace(outcome.plot, caption=caption)
    assert outcome.margin
    gist = f"Its horizons are too short: the exponent was {outcome.margin.found:.2f}."
    return outcome.having(plot=plot, gist=gist).set_aside(tc.Verdict.ILLUSTRATION, remark)


@theorem.test("property", seconds=(0.4, 2, 20), divisible=False)
@control("smaller-constant", "1.9 in place of 2", factor=0.95)
@control("no-optimism", "p taken as 1", power=0)
def per_round(trial: tc.Trial, factor: float = 1, power: int = 1) -> tc.Outcome:
    """A round's regret is at most γ‖X_t‖_{V⁻¹} + (2γ/p)·E‖X_t‖_{V⁻¹}"""

    def bound(radius: float, optimism: float, widths: f.Array) -> float:
        return factor * float(f.markov_bound(radius, optimism**power, widths.mean()))

    states, examples = frozen_rounds.played_rounds(), trial.size(30, 80, 1000)
    outcome = frozen_rounds.search(trial, states, examples, bound=bound)
    return outcome.having(
        setting="states of the real algorithm with d ≤ 3, K ≤ 4, m ≤ 30 and t ≤ 31, and two built "
        f"by hand; {outcome.setting}"
    )


@theorem.test("monte-carlo")
@worst_case.smaller_exponent(0.5)
def radius(trial: tc.Trial, exponent: float = 1) -> tc.Outcome:
    """For a policy with exactly the given γ and p, regret grows no faster than γ"""
    policies = {each: (each, 0.5, 2) for each in (1.0, 2.0, 4.0, 8.0)}
    return worst_case.boundary_growth(trial, "γ", policies, exponent)


@theorem.test("monte-carlo")
@worst_case.smaller_exponent(0.25)
def dimension(trial: tc.Trial, exponent: float = 0.5) -> tc.Outcome:
    """For a policy with exactly the given γ and p, regret grows no faster than √d"""
    dims = trial.size((4, 8, 16), (4, 8, 16, 32), (4, 8, 16, 32))
    return worst_case.boundary_growth(trial, "d", {dim: (4, 0.5, dim) for dim in dims}, exponent)


@theorem.test("monte-carlo")
@worst_case.smaller_exponent(0.25)
def optimism(trial: tc.Trial, exponent: float = 1) -> tc.Outcome:
    """For a policy with exactly the given γ and p, regret grows no faster than 1/p"""
    return worst_case.optimism_growth(trial, exponent)


theorem.test("monte-carlo", seconds=(0.3, 2, 25))(unit_ball.unit_ball)
theorem.test("monte-carlo", seconds=(0.1, 1, 10))(unit_ball.unit_ball_literal)
bounds.add_sum(theorem, partial(f.general_bound, radius=gamma, optimism=p), gamma, p)


def lemma_3_witness() -> tuple[str, dict[str, float], bool]:
    """Until some k comes up twice, each member pulls its own e_k, and nothing is learnt of θ*."""
    at, lead = tc.Sizes(dim=10**6, num_arms=10**6, horizon=100, lam=1e-12, sigma=0), 1.01
    radius = np.sqrt(at.lam * (1 + lead**2))  # ‖θ̃‖_V, where θ̃ = e_0 + 1.01e_k
    bound = float(f.general_bound(at, radius + f.ridge_radius(at), 1))
    distinct = float(np.prod(1 - np.arange(at.horizon) / (at.dim - 1)))
    allowed = 2 * at.delta + 1 - distinct
    text = (
        f"For Lemma 3, take λ = {number(at.lam)}, T = {at.horizon}, a million basis vectors as "
        "arms, θ* = e_0, no noise and Z = 0. Play T members in turn, each with W = λ(e_0 + "
        f"{lead}e_k) for a random k. With probability {percent(distinct, 3)} no k repeats. Then "
        f"the conditions hold with p = 1 and γ̃ = {number(radius)}, and the regret is {at.horizon}. "
        f"So the bound of {number(bound)} fails with probability {percent(distinct, 3)}. The lemma "
        f"allows at most {percent(allowed, 3)}: 2δ, plus the chance of a repeat."
    )
    witness = {"regret": at.horizon, "bound": bound, "chance": distinct, "allowed": allowed}
    return text, witness, at.horizon > bound and distinct > allowed


@theorem.erratum(
    "Theorem 2 and Lemma 3's bound are false as printed, for small λ",
    stated="Theorem 2 is stated for every λ > 0. Its proof uses Lemma 5, which assumes λ ≥ 1. "
    "Lemma 3 allows any parameters, and its last sentence applies Theorem 2.",
    repair="Both are true if λ ≥ 1.",
    consequence="Theorem 1 assumes λ ≥ 1, so the main result is not affected.",
    proof="as-printed",
)
def small_lambda(trial: tc.Trial) -> tc.Outcome:
    at = tc.Sizes(dim=21, num_arms=21, horizon=20, lam=1e-6)
    basis = np.eye(at.dim)
    problem = tc.Problem(basis, 0.99 * basis[0])
    thetas = problem.theta + basis[1:]
    pulled = np.array([problem.greedy(theta) for theta in thetas])
    radius = max(
        np.sqrt(error @ f.gram_matrix(at.lam, pulled[:t]) @ error)
        for t, error in enumerate(thetas - problem.theta)
    )
    optimism = float(np.all(np.sum(pulled * thetas, axis=1) >= problem.best_arm @ problem.theta))
    regret = float(np.sum((problem.best_arm - pulled) @ problem.theta))
    bound = f.general_bound(at, radius, optimism)
    second, its_witness, refutes = lemma_3_witness()
    witness = {"setting": at, "gamma": radius, "p": optimism, "regret": regret, "bound": bound}
    return tc.Outcome(
        tc.Verdict.REFUTED if regret > bound and refutes else tc.Verdict.INCONCLUSIVE,
        f"For Theorem 2, take λ = {number(at.lam)}, T = {at.horizon}, "
        "the basis vectors e_0 … e_{20} as arms, "
        "θ* = 0.99e_0, and θ_t = θ* + e_t. Then the hypotheses hold surely with "
        f"γ = {number(radius)} and p = {optimism:g}. The regret is {number(regret, 4)} with "
        f"certainty, and the bound at δ = {at.delta} is {number(bound, 4)}. {second} "
        "We do not know the least λ that works.",
        witness={**witness, "Lemma 3": its_witness},
    )
