"""Lemma 6 and Appendix B: one round's regret, in terms of the widths of the arms."""

import theory_check as tc
from theory_check.lemmas import control
from theory_check.papers import formal
from theory_check.papers.lee_oh_2024 import formulas as f, frozen_rounds
from theory_check.papers.lee_oh_2024.paper import paper
from theory_check.papers.lee_oh_2024.symbols import gamma, p, shown

lemma = paper.claim(
    "Lemma 6 and the Markov step",
    rf"""
Let θ⁻ minimise J over the ellipsoid ‖θ − θ*‖_V ≤ γ, and let g = J(θ*) − J(θ⁻). Suppose that θ_t
lies in the ellipsoid, and that J(θ_t) ≥ J(θ*) with probability at least p. Then

$$
(x^{{\ast}} - X_t)^\top\theta^{{\ast}} \le g + \gamma\lVert X_t \rVert_{{V^{{-1}}}},
\qquad g \le {shown(f.markov_bound(gamma, p, 1))} \mathbb{{E}}\lVert X_t \rVert_{{V^{{-1}}}}.
$$
""",
    id="markov-step",
    title="One round's regret is bounded by expected widths",
    topic="one round's regret",
    headline="search",
    departures=[
        "It is stated for one round, given its past. That θ⁻ and the expectation exist is a "
        "hypothesis.",
        "Lemma 6 itself says only that g and J(θ_t) − J(θ⁻) are not negative. The two bounds are "
        "Appendix B's use of it. Coq proves all four, and needs θ_t in the ellipsoid only on "
        "E_{1,t}, where the first bound then holds.",
        "Coq's proof of Theorem 2 does not use this lemma.",
        formal.BEST_ARM,
    ],
)
lemma.coq(
    "Lemma 6, and the Markov step for one round", lemma_6=("2 * γ / p * width", "2 * γ * width")
)


@lemma.test("property")
@control("outside", "Members may be 10γ from θ*", seconds=3, radius_share=0.1)
def search(trial: tc.Trial, radius_share: float = 1) -> tc.Outcome:
    """Neither g nor the regret minus γ‖X_t‖_{V⁻¹} exceeds the bound on g"""
    if radius_share < 1:  # a control, whose violation the search must find without hand-built cases
        states = frozen_rounds.arbitrary_rounds(largest_dim=1)
        return frozen_rounds.search(trial, states, frozen_rounds.PERSISTENT, radius_share, built=())
    outcome = frozen_rounds.search(
        trial, frozen_rounds.arbitrary_rounds(), trial.size(40, 150, 3000)
    )
    return outcome.having(setting=f"any state with d ≤ 3, K ≤ 4 and m ≤ 13; {outcome.setting}")
