"""Fact 1: a Gaussian perturbation meets Lemma 2's condition with probability p_N."""

import numpy as np

import theory_check as tc
from theory_check import stats
from theory_check.lemmas import control
from theory_check.papers import formal
from theory_check.papers.lee_oh_2024 import fixed_arms, formulas as f
from theory_check.papers.lee_oh_2024.paper import paper

fact = paper.claim(
    "Fact 1",
    r"""
For Gaussian perturbations of scale s, on a sequence of arms that is fixed beforehand,

$$
\Pr\left(x^{\ast\top}\tilde\theta \ge s\lVert x^{\ast} \rVert_{V^{-1}}\right) \ge p_N \ge 0.15.
$$
""",
    id="anti-concentration",
    title="A Gaussian perturbation is large often enough",
    topic="chance of optimism",
    rests_on=["closed-form"],
    headline="fixed-arms",
    departures=[
        "The paper states Fact 1 for uᵀZ, with any fixed vector u. Coq proves that form too.",
        "Coq proves that the chance is at least p_N. That it equals p_N is only tested.",
        formal.MEASURABLE,
    ],
)
fact.coq(
    "Fact 1, and what it gives for θ̃ on fixed arms",
    fact_1=("0.15", "0.16"),
    fact_1_fixed_arms=("(√λ * s)", "s"),
)


def is_p_normal(flags: f.Array, tolerance: float, false_alarm: float) -> tc.Outcome:
    tally, event = stats.Tally.of(flags), "x*ᵀθ̃ reached s‖x*‖_{V⁻¹}"
    return stats.between(tally, f.P_NORMAL, f.P_NORMAL, false_alarm, event, tolerance)


@fact.test("monte-carlo", id="fixed-arms")
@fixed_arms.fault("prior-without-lam")
def on_fixed_arms(trial: tc.Trial, build: fixed_arms.Builder = fixed_arms.RIGHT) -> tc.Outcome:
    """On a fixed sequence of arms, x*ᵀθ̃ ≥ s‖x*‖_{V⁻¹} with probability p_N"""
    tolerance, lengths = trial.size(0.015, 0.006, 0.002), (0, 3, 30)
    members, best = stats.runs_for_equality(f.P_NORMAL, tolerance), fixed_arms.PROBLEM.best_arm
    parts = {}
    for name, state in fixed_arms.snapshots(trial, build, members, lengths):
        optimistic = state.perturbations @ best >= np.sqrt(best @ np.linalg.solve(state.gram, best))
        parts[name] = is_p_normal(optimistic, tolerance, trial.false_alarm / len(lengths))
    return stats.all_of(parts).having(
        setting=f"{fixed_arms.DESCRIPTION}; a run is one member",
        samples=members,
        blind_spot="It does not look at θ̃ in directions other than x*.",
    )


@fact.test("monte-carlo", seconds=(0.2, 0.7, 6))
@control("lone-member", "One member, which chose its own arms", policy=tc.Ensemble(1))
def adaptive_arms(trial: tc.Trial, policy: tc.Ensemble | None = None) -> tc.Outcome:
    """The chance is also p_N for adaptive arms that are independent of this perturbation"""
    tolerance, horizon = trial.size(0.015, 0.006, 0.002), 30
    runs, problem = stats.runs_for_equality(f.P_NORMAL, tolerance), tc.Problem(np.eye(2), [0.2, 0])
    lifts = tc.sample(trial, problem, policy or tc.LinPHE(), [horizon], runs, lambda run: run.lift)
    return is_p_normal(lifts >= 1, tolerance, trial.false_alarm).having(
        setting=f"two orthonormal arms, a gap of 0.2, s = λ = 1, round {horizon}",
        blind_spot="It leaves out members that have played before. For them the fact is false.",
    )
