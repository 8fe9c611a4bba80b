"""Corollary 1: the regret of LinPHE, for any number of arms."""

from collections.abc import Callable

import numpy as np

from theory_check.bandits.descriptions import Description, LinPHE
from theory_check.bandits.problem import Problem, standard_problem
from theory_check.bandits.theory.radii import ridge_radius
from theory_check.bandits.theory.setting import Setting
from theory_check.checker.combining import for_each
from theory_check.checker.model import Check, Claim, Outcome, Trial
from theory_check.checker.provers.kernel import Theorem
from theory_check.papers import formal
from theory_check.papers.lee_oh_2024 import displays
from theory_check.papers.lee_oh_2024.formulas.ensemble_size import PAPER
from theory_check.papers.lee_oh_2024.formulas.radii import estimate_radius
from theory_check.papers.lee_oh_2024.formulas.regret import linphe_bound
from theory_check.papers.lee_oh_2024.regret_scaling import hypotheses
from theory_check.papers.lee_oh_2024.regret_scaling.bounds import bound_check

STATEMENT = r"""
Under Assumptions 1 and 2, let λ ≥ 1, and draw Gaussian perturbations of scale β_T. On any number of
arms, finite or not, with probability 1 − 3δ LinPHE has

$$
R(T) \le \gamma\left(1 + \frac{4}{p_N}\right)\sqrt{2TL_T}
+ \frac{2\gamma}{p_N}\sqrt{\frac{2T}{\lambda}\log\frac{1}{\delta}}.
$$
"""


def theorem_linphe(setting: Setting) -> Description:
    return LinPHE(ridge_radius(setting), setting.lam)


def both_hypotheses(
    trial: Trial, policy: Callable[[Setting], Description] = theorem_linphe
) -> Outcome:
    setting = trial.setting or Setting(
        dim=3, num_arms=12, horizon=trial.size(30, 200, 2000), lam=2.0
    )
    problems = {
        "the unit ball": Problem.unit_ball(np.eye(setting.dim)[0]),
        f"{setting.num_arms} arms": standard_problem(setting),
    }
    radius, floor = estimate_radius(setting), PAPER.chance * (1 - setting.delta)

    def on(branch: Trial, name: str) -> Outcome:
        return hypotheses.optimistic_often(
            branch, setting, problems[name], policy(setting), radius, floor
        )

    return for_each(trial, list(problems), on).having(setting=f"its own sizes, {setting}")


CLAIM = Claim(
    id="linphe-regret",
    title="The regret of LinPHE, for any number of arms",
    source="Corollary 1",
    statement=STATEMENT,
    rests_on=("linphe-equivalence", "concentration", "regret-scaling"),
    headline="hypotheses",
    departures=[
        formal.INFIMUM,
        formal.MEASURABLE,
        formal.NOISE,
        formal.FIXED_TIES,
        "The bound is Appendix G's. Its rate is proved with that of Theorem 1.",
        formal.SHORT_RUNS,
    ],
    checks=[
        formal.kernel(
            "Corollary 1",
            Theorem("corollary_1", "linphe_draws (β T)", "linphe_draws 0"),
        ),
        Check(
            "hypotheses",
            "monte-carlo",
            "In round T, θ_t is truly optimistic and within γ with probability ≥ (1 − δ)p_N/2",
            both_hypotheses,
            [hypotheses.UNPERTURBED],
        ),
        displays.COROLLARY_1,
        bound_check(
            "Regret exceeds the bound with probability ≤ 3δ", linphe_bound, 3, theorem_linphe
        ),
    ],
)
