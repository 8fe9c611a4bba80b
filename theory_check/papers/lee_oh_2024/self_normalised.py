"""Lemma 8: the self-normalised bound of Abbasi-Yadkori, Pál and Szepesvári."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from typing import Any

import numpy as np

import theory_check as tc
from theory_check.bandits.laws import draw
from theory_check.lemmas import Paths, Power, control
from theory_check.papers import formal
from theory_check.papers.lee_oh_2024 import formulas as f
from theory_check.papers.lee_oh_2024.paper import paper
from theory_check.papers.lee_oh_2024.symbols import SYMBOLIC, delta, pulls, shown

lemma = paper.claim(
    "Lemma 8",
    rf"""
Let X_t be predictable and of length at most 1, and let ξ_t be s-sub-Gaussian given the past. For
every n, with probability 1 − δ, for all t ≤ n,

$$
\left\lVert \sum_{{i \le t}} \xi_i X_i \right\rVert_{{V_t^{{-1}}}}
\le s{shown(f.self_normalised_radius(SYMBOLIC, delta, pulls))}.
$$
""",
    id="self-normalised",
    title="The self-normalised bound on the noise",
    topic="self-normalised bound",
    headline="crossing",
    departures=[
        formal.ENDLESS,
        formal.SEEDS,
        formal.MEASURABLE,
        "The paper cites this result, for λ ≥ 1. Coq proves it for λ > 0, by a mixture martingale "
        "that is capped at 1.",
        "Our copy of the paper sums X_tX_tᵀ over i in this lemma's V_t, which we read as X_iX_iᵀ.",
    ],
)
lemma.coq(lemma_8=("predictable X", "adapted X"), for_all_time=("q ≤ c", "q ≤ 2 * c"))

_SPREAD, _ALONG = "d = 3, random arms, uniform noise", "d = 2, arms along the sum, Gaussian"
CASES = {
    "d = 1, where the bound is tightest, Gaussian": (1, "random", "gaussian"),
    _SPREAD: (3, "random", "uniform"),
    _ALONG: (2, "along the sum", "gaussian"),
    "d = 2, least explored arms, Rademacher": (2, "least explored", "rademacher"),
}


def norms(
    name: str, horizon: int, clairvoyant: bool, rng: np.random.Generator, runs: int
) -> Iterator[f.Array]:
    """Each run's ‖Σξ_iX_i‖_{V⁻¹}, round by round, at λ = 1."""
    dim, arms, noise = CASES[name]
    inverse, (total, estimate) = np.tile(np.eye(dim), (runs, 1, 1)), np.zeros((2, runs, dim))
    for _ in range(horizon):
        if arms == "least explored":  # that axis gives the sum its best fresh chance
            arm = np.eye(dim)[np.einsum("rii->ri", inverse).argmax(axis=1)]
        elif arms == "along the sum":  # that arm's noise moves the normalised sum most
            arm = estimate + 1e-9 * rng.standard_normal((runs, dim))
        else:
            arm = rng.standard_normal((runs, dim))
        arm, draws = arm / np.linalg.norm(arm, axis=1, keepdims=True), draw(noise, rng, (runs, 1))
        total += (np.abs(draws) if clairvoyant else draws) * arm  # it pulls sign(ξ)·arm
        gain = np.einsum("rij,rj->ri", inverse, arm)
        inverse -= np.einsum("ri,rj,r->rij", gain, gain, 1 / (1 + np.sum(arm * gain, axis=1)))
        estimate = np.einsum("rij,rj->ri", inverse, total)
        yield np.sqrt(np.abs(np.sum(total * estimate, axis=1)))


@lemma.always
@control(
    "foresight", "An arm that depends on the current noise ξ_t", clairvoyant=True, cases=[_ALONG]
)
@control("without-volume", "The bound without L_t", volume=0, cases=[_SPREAD])
def crossing(
    trial: tc.Trial, clairvoyant: bool = False, volume: int = 1, cases: Sequence[str] = (*CASES,)
) -> dict[str, Paths]:
    """With probability 1 − δ, the sum stays within the bound, on random or adversarial arms"""
    horizon = trial.size(25, 200, 2000)

    def paths(name: str) -> Paths:
        at = tc.Sizes(CASES[name][0], 1, horizon)
        return Paths(
            partial(norms, name, horizon, clairvoyant),
            batch=10**6,
            rounds=horizon,
            chance=at.delta,
            ceiling=lambda t: f.self_normalised_radius(at, at.delta, volume * t),
            name="the norm of the sum",
            power=Power(supports=trial.size(0.5, 0.6, 0.8), refutes=2),  # it nears δ as T grows
            setting=f"T = {horizon:,}, λ = 1, δ = {at.delta}",
            blind_spot="It stops at round T, and a cleverer adversary might do better.",
        )

    return {name: paths(name) for name in cases}


def late_volume(at: tc.Sizes, failure: float, rounds: int) -> f.Real:
    return f.self_normalised_radius(at, failure, rounds - 1)


@lemma.test("exact")
@control("late-volume", "L_{t−1} in place of L_t", radius=late_volume)
def mixture(trial: tc.Trial, radius: Any = f.self_normalised_radius) -> tc.Outcome:
    """On fixed arms, the mixture martingale is at least 1/δ where the sum meets the bound

    That martingale, √(λᵈ/det V)·exp(‖sum‖²/2), reaches 1/δ with probability ≤ δ. At the bound it
    must equal 1/δ if V is a multiple of I.
    """
    cases = {}
    for dim, rounds, penalty in product((1, 2, 3), range(1, 13), (0.5, 4.0)):
        at = tc.Sizes(dim, dim, rounds, lam=penalty)
        gram = f.gram_matrix(penalty, np.eye(dim)[np.arange(rounds) % dim])
        reached = np.exp(radius(at, at.delta, rounds) ** 2 / 2)
        needed = np.sqrt(np.linalg.det(gram / penalty)) / at.delta
        name = f"d = {dim}, t = {rounds}, λ = {penalty:g}"
        cases[name] = (needed, reached)
        if rounds % dim == 0:
            cases[f"{name}, where the two should be equal"] = (reached, needed)
    return tc.provers.holds_throughout(cases, "the axes pulled in turn, for d ≤ 3 and t ≤ 12")
