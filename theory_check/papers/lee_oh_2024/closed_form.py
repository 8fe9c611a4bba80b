"""Section 3: a member's estimate has a closed form, which a rank-one update computes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from hypothesis import strategies as st

import theory_check as tc
from theory_check.bandits import strategies
from theory_check.checker.search import properties
from theory_check.papers import formal
from theory_check.papers.lee_oh_2024 import fixed_arms, formulas as f
from theory_check.papers.lee_oh_2024.paper import paper

claim = paper.claim(
    "Section 3",
    r"""
Member j minimises λ‖θ − Wʲ/λ‖² + Σ_{i≤t}(X_iᵀθ − Y_i − Z_iʲ)². The minimiser is

$$
\theta_t^j = V_t^{-1}\left(W^j + \sum_{i \le t} X_i\left(Y_i + Z_i^j\right)\right)
= \hat\theta_t + \tilde\theta_t^j,
$$

and a rank-one update of V⁻¹ computes it.
""",
    id="closed-form",
    title="A member's estimate has a closed form",
    topic="closed form",
    headline="least-squares",
    departures=[formal.FIXED_TIES],
)
claim.coq(
    "The closed form is the only minimiser, and the rank-one update is right",
    closed_form=("(1 / λ) * W D j", "W D j"),
    rank_one_update=("1 + x · A", "2 + x · A"),
)


@dataclass(frozen=True)
class History:
    arms: f.Array
    rewards: f.Array
    lam: float

    def describe(self) -> dict[str, Any]:
        return {"X": self.arms, "Y": self.rewards, "λ": self.lam}


@st.composite
def histories(draw: st.DrawFn) -> History:
    arms = draw(strategies.arm_lists(draw(st.integers(1, 4)), 0, 12))
    return History(arms, draw(strategies.vectors(len(arms), 30)), draw(strategies.any_lams))


@claim.test("property")
@fixed_arms.fault("inverse-starts-at-lam")
def least_squares(trial: tc.Trial, build: fixed_arms.Builder = fixed_arms.RIGHT) -> tc.Outcome:
    """The ensemble's updates give the same estimates as a least-squares solver"""

    def gap(history: History) -> float:
        dim, root = history.arms.shape[1], np.sqrt(history.lam)
        ensemble = build(tc.Ensemble(3, 2.0, history.lam), dim, trial.repeatable_rng())
        # The draws are read back from the sums, which is all that the ensemble shows of them.
        targets = [*(ensemble.sums.T / root)]
        for arm, reward in zip(history.arms, history.rewards, strict=True):
            before = ensemble.sums.copy()
            ensemble.update(arm, reward)
            targets.append((ensemble.sums - before) @ arm / (arm @ arm or 1))
        design = np.vstack([root * np.eye(dim), history.arms])
        best = np.linalg.lstsq(design, np.array(targets))[0].T
        return float(np.abs(ensemble.estimates() - best).max())

    examples, subject = trial.size(40, 100, 2000), "the ensemble and a least-squares solver"
    outcome = properties.agreement(trial, histories(), gap, 1e-8, examples, subject)
    return outcome.having(
        setting="d ≤ 4, t ≤ 12, λ from 0.01 to 10",
        blind_spot="It reads W and Y + Z back from the ensemble's sums, so it would miss wrong "
        f"draws. {outcome.blind_spot}",
    )
