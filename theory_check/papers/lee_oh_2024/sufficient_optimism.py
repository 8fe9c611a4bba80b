"""Lemma 2: a perturbation that is large along x* makes the estimate optimistic."""

from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st

import theory_check as tc
from theory_check.bandits import strategies
from theory_check.checker.search import properties
from theory_check.lemmas import control
from theory_check.papers import formal
from theory_check.papers.lee_oh_2024 import formulas as f
from theory_check.papers.lee_oh_2024.paper import paper

lemma = paper.claim(
    "Lemma 2",
    r"""
For any c ≥ 0,

$$
x^{\ast\top}\tilde\theta \ge c\lVert x^{\ast} \rVert_{V^{-1}}
\quad\text{and}\quad \lVert \hat\theta - \theta^{\ast} \rVert_V \le c
\quad\text{give}\quad J(\hat\theta + \tilde\theta) \ge J(\theta^{\ast}).
$$
""",
    id="sufficient-optimism",
    title="A large perturbation along x* gives optimism",
    topic="condition for optimism",
    headline="search",
    departures=[
        "The paper's UᵀZ and ‖U‖ are written as x*ᵀθ̃ and ‖x*‖_{V⁻¹}. Appendix C shows that they "
        "are equal, and Coq does not.",
        formal.BEST_ARM,
    ],
)
lemma.coq(lemma_2=("‖_A ≤ c", "‖_A ≤ 2 * c"))


class Instance(NamedTuple):
    arms: f.Array
    gram: f.Array
    truth: f.Array
    estimate: f.Array
    perturbation: f.Array

    def describe(self) -> dict[str, f.Array]:
        return dict(zip(("arms", "V", "θ*", "θ̂", "θ̃"), self, strict=True))


@st.composite
def instances(draw: st.DrawFn, radius_share: float) -> Instance:
    """θ̃ is pushed along V⁻¹x* until it meets the condition, at c = radius_share·‖θ̂ − θ*‖_V."""
    dim = draw(st.integers(1, 3))
    arms = draw(strategies.arm_lists(dim, 1, 3))
    gram = f.gram_matrix(draw(strategies.any_lams), draw(strategies.arm_lists(dim, 0, 3)))
    truth, estimate, perturbation = (draw(strategies.vectors(dim)) for _ in range(3))
    best = arms[np.argmax(arms @ truth)]
    gain = np.linalg.solve(gram, best)
    radius = radius_share * np.sqrt((estimate - truth) @ gram @ (estimate - truth))
    shortfall = radius * np.sqrt(best @ gain) - best @ perturbation
    if shortfall > 0:
        perturbation = perturbation + shortfall * gain / (best @ gain)
    return Instance(arms, gram, truth, estimate, perturbation)


def sides(case: Instance) -> tuple[float, float]:
    """J(θ*) − J(θ) + x*ᵀθ̃ ≤ x*ᵀθ̃: how much of x*ᵀθ̃ was needed, against all of it."""
    arms, _, truth, estimate, perturbation = case
    lift = abs(arms[np.argmax(arms @ truth)] @ perturbation)
    return np.max(arms @ truth) - np.max(arms @ (estimate + perturbation)) + lift - 1e-12, lift


@lemma.test("property")
@control("outside", "θ̂ may be 2c from θ*", seconds=1, share=0.5, examples=properties.PERSISTENT)
def search(trial: tc.Trial, share: float = 1, examples: int = 0) -> tc.Outcome:
    """Under the hypotheses, J(θ*) − J(θ̂ + θ̃) + x*ᵀθ̃ ≤ x*ᵀθ̃"""
    examples = examples or trial.size(40, 150, 3000)
    outcome = properties.search(trial, instances(share), sides, examples)
    return outcome.having(
        setting="d ≤ 3, K ≤ 3, λ from 0.01 to 10; x*ᵀθ̃ is added to both sides so that their "
        "ratio shows the slack"
    )
