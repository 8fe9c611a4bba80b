"""Lemma 12: the Azuma–Hoeffding inequality."""

from collections.abc import Callable

import numpy as np
import sympy

import theory_check as tc
from theory_check import stats
from theory_check.lemmas import Power, control
from theory_check.papers import formal
from theory_check.papers.lee_oh_2024 import formulas as f
from theory_check.papers.lee_oh_2024.paper import paper
from theory_check.papers.lee_oh_2024.symbols import delta, shown

COUNT, SPAN = sympy.Symbol("n", positive=True), sympy.Symbol("(b - a)", positive=True)

lemma = paper.claim(
    "Lemma 12",
    rf"""
Let Z_1 … Z_n lie in [a, b], each perhaps depending on those before. With probability 1 − δ,

$$
\sum_{{i \le n}}\left(Z_i - \mathbb{{E}}[Z_i \mid \text{{the past}}]\right)
\le {shown(f.hoeffding_radius(COUNT, SPAN, delta))}.
$$
""",
    id="hoeffding",
    title="The Azuma–Hoeffding inequality",
    topic="Azuma–Hoeffding",
    headline="deviation",
    departures=[
        "Our copy of the paper conditions Z_i on ℱ_{t−1}, which we read as ℱ_{i−1}.",
        formal.SEEDS,
        formal.MEASURABLE,
    ],
)
lemma.coq(lemma_12=("n / 2", "n / 8"))

# Each gives the bias of the next coin from the centred sum so far, in units of the bound.
ADVERSARIES: dict[str, Callable[[f.Array], f.Array]] = {
    "fair coins": lambda lead: np.full_like(lead, 0.5),
    "stop when past the radius": lambda lead: np.where(lead > 1, 0.0, 0.5),
    "long odds when behind, and stop when past": lambda lead: np.select(
        [lead > 1, lead < 0], [0.0, 0.3], 0.5
    ),
}


@lemma.test("monte-carlo")
@control("half", "Half the bound", shrink=2)
@control("repeated", "One toss is counted as ten fresh ones", repeats=10)
def deviation(trial: tc.Trial, shrink: int = 1, repeats: int = 1) -> tc.Outcome:
    """When an adversary sets each coin's bias, the sum exceeds the bound with probability ≤ δ"""
    count, failure = trial.size(60, 400, 4000), 0.05
    radius = f.hoeffding_radius(count, 1, failure) / shrink

    def against(branch: tc.Trial, name: str) -> tc.Outcome:
        runs, rng = Power(supports=1 / 2, refutes=2).runs(failure, branch.false_alarm), branch.rng()
        centred = np.zeros(runs)
        for _ in range(count // repeats):
            bias = ADVERSARIES[name](centred / radius)
            centred += repeats * ((rng.random(runs) < bias) - bias)
        event = "the sum exceeded the bound"
        return tc.lemmas.probability_at_most(branch, centred > radius, failure, event)

    return stats.for_each(trial, list(ADVERSARIES), against).having(
        setting=f"n = {count:,} coins in [0, 1], δ = {failure}; once the sum passes the bound "
        "(the radius), an adversary may make every later coin 0",
        blind_spot="It tries no smaller δ, and a cleverer adversary might do better.",
    )
