"""Lemma 5: the widths of the arms pulled have a small sum of squares."""

from typing import Any, NamedTuple

import numpy as np
from hypothesis import strategies as st

import theory_check as tc
from theory_check.bandits import strategies
from theory_check.checker.search import properties
from theory_check.lemmas import control
from theory_check.papers.lee_oh_2024 import formulas as f
from theory_check.papers.lee_oh_2024.paper import paper
from theory_check.papers.lee_oh_2024.symbols import SYMBOLIC, shown

lemma = paper.claim(
    "Lemma 5",
    rf"""
For λ ≥ 1 and any arms of length at most 1,

$$
\sum_{{t \le T}} \lVert X_t \rVert_{{V_{{t-1}}^{{-1}}}}^2 \le {shown(f.potential_bound(SYMBOLIC))}.
$$
""",
    id="elliptical-potential",
    title="The elliptical potential lemma",
    topic="elliptical potential",
    headline="search",
    other_argument="The paper cites this result. Coq proves it, with Hadamard's inequality for "
    "det V_T in place of eigenvalues.",
)
lemma.coq(lemma_5=("1 ≤ λ", "0 < λ"))


class Pulls(NamedTuple):
    arms: f.Array
    lam: float

    def describe(self) -> dict[str, Any]:
        return {"X": self.arms, "λ": self.lam}


def sides(case: Pulls) -> tuple[float, float]:
    arms, lam = case
    squares = [x @ np.linalg.solve(f.gram_matrix(lam, arms[:t]), x) for t, x in enumerate(arms)]
    return sum(squares), f.potential_bound(tc.Sizes(arms.shape[1], 1, len(arms), lam=lam))


@lemma.test("property")
@control("small-lam", "λ may be below 1", lams=strategies.any_lams, examples=properties.PERSISTENT)
def search(trial: tc.Trial, lams: Any = strategies.large_lams, examples: int = 0) -> tc.Outcome:
    """A search over sequences of arms finds no counterexample"""
    sequences = st.integers(1, 3).flatmap(lambda dim: strategies.arm_lists(dim, 1, 15))
    cases = st.builds(Pulls, sequences, lams)
    outcome = properties.search(trial, cases, sides, examples or trial.size(40, 150, 3000))
    return outcome.having(setting="d ≤ 3, T ≤ 15, λ from 1 to 10")
