"""Members that are updated by gradient descent, as the paper suggests."""

from collections.abc import Sequence

import numpy as np
from hypothesis import strategies as st

import theory_check as tc
from theory_check import stats
from theory_check.bandits import strategies
from theory_check.bandits.engine.trace import Trace
from theory_check.bandits.laws import Array
from theory_check.bandits.policies.gradient_ensemble import PlainGradientEnsemble
from theory_check.bandits.theory import gram_matrix
from theory_check.checker.search.properties import agreement
from theory_check.lemmas import control
from theory_check.papers.lee_oh_2024.closed_form import History
from theory_check.papers.lee_oh_2024.paper import paper
from theory_check.plots import Plot, Table, counted, level, with_limits

study = paper.study(
    "gradient-descent",
    "Updating the members by gradient descent",
    """
The paper remarks that models such as neural networks can be updated by gradient descent. We try
that on the linear model. Each member starts at Wʲ/λ. After every pull it takes a fixed number of
steps on its loss, each of size 1/(λ + Σ‖X_i‖²). The scale is s = σ.
""",
    profile="full",
    topic="gradient descent",
    headline="steps",
)
# A small scale and a long run make V ill-conditioned, which is when descent lags.
SETTING = tc.Sizes(dim=3, num_arms=5, horizon=800)
MEMBERS, TOLERANCE = 32, 0.05


@st.composite
def histories(draw: st.DrawFn) -> History:
    arms = draw(strategies.arm_lists(draw(st.integers(1, 4)), 1, 6))
    return History(arms, draw(strategies.vectors(len(arms), 30)), draw(strategies.large_lams))


@study.test("property")
@control("weight-decay", "A penalty centred at 0, not W/λ", anchored=False)
@control("few-steps", "One step a round", steps=1)
def closed_form(trial: tc.Trial, steps: int = 200, anchored: bool = True) -> tc.Outcome:
    """Gradient descent converges to the closed form"""

    def gap(history: History) -> float:
        policy = tc.GradientEnsemble(3, 2.0, history.lam, steps=steps)
        ensemble = PlainGradientEnsemble(policy, history.arms.shape[1], trial.repeatable_rng())
        initial = history.lam * ensemble.anchors
        ensemble.anchors *= anchored
        for arm, reward in zip(history.arms, history.rewards, strict=True):
            ensemble.update(arm, reward)
        sums = initial + ensemble.targets @ history.arms
        exact = np.linalg.solve(gram_matrix(history.lam, history.arms), sums.T).T
        return float(np.abs(ensemble.estimates - exact).max())

    examples = trial.size(40, 100, 500)
    outcome = agreement(trial, histories(), gap, 1e-8, examples, "descent and the closed form")
    return outcome.having(setting=f"d ≤ 4, t ≤ 6, λ from 1 to 10, {steps} steps a round")


def radius_share_and_regret(trace: Trace) -> Array:
    lowest = trace.optimistic_fraction.min(axis=1)
    return np.stack([trace.radius.max(axis=1), lowest, trace.regret[:, -1]], axis=1)


@study.test(
    "monte-carlo",
    statement=f"With 64 steps, regret is at most {TOLERANCE:.0%} above the exact ensemble's",
    seconds=(6, 12, 25),
)
@control("no-steps", "No steps at all", counts=(0,), seconds=1)
def steps(trial: tc.Trial, counts: Sequence[int] = (1, 4, 16, 64)) -> tc.Outcome:
    runs, problem = trial.size(200, 600, 1500), tc.standard_problem(SETTING)
    rounds = np.arange(SETTING.horizon) + 1
    policies = [*(tc.GradientEnsemble(MEMBERS, steps=n) for n in counts), tc.Ensemble(MEMBERS)]
    *played, exact = (
        tc.sample(trial, problem, policy, rounds, runs, radius_share_and_regret, tc.Census()).T
        for policy in policies
    )
    ratios = [stats.ratio_of(each[-1], exact[-1]) for each in played]
    series = [
        with_limits("by descent", counts, [stats.mean_of(each[-1]) for each in played]),
        level("the exact minimiser", counts, exact[-1].mean()),
    ]
    caption = "With more steps the points should approach the dashed line."
    rows = dict(zip([*map(str, counts), "exact"], [*played, exact], strict=True))
    table = Table(
        "Means over runs, with approximate 99% limits. The radius is a run's largest ‖θʲ − "
        "θ*‖_V. The share is its lowest share of members with x*ᵀθ̃ ≥ s‖x*‖_{V⁻¹}, which in some "
        "runs is 0. The scale σ is too small for Lemma 2.",
        ["steps a round", "radius", "share", "regret"],
        [[name, *(str(stats.mean_of(column)) for column in each)] for name, each in rows.items()],
    )
    outcome = stats.stays_below(ratios[-1], 1 + TOLERANCE, "Regret divided by the exact ensemble's")
    by_steps = {name: each.mean(axis=1) for name, each in rows.items()}
    return outcome.having(
        gist=f"With {counted(counts[0], 'gradient step')} a round, regret is "
        f"{ratios[0].value:.2f} times that of the exact ensemble. With {counts[-1]} steps it is "
        f"{ratios[-1].value:.2f} times.",
        setting=f"{SETTING}, m = {MEMBERS}, s = σ, {runs:,} runs each",
        measured={**outcome.measured, "by_steps": by_steps},
        plot=Plot("Regret", "steps a round", "mean regret", series, log_x=True, caption=caption),
        exhibits=[table],
    )
