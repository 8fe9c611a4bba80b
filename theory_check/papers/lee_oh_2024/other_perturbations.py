"""Lemmas 10 and 11: perturbations need not be Gaussian."""

from dataclasses import replace
from typing import Any

import numpy as np
import sympy

import theory_check as tc
from theory_check.bandits.laws import draw
from theory_check.lemmas import constant, control, tail
from theory_check.papers import formal
from theory_check.papers.lee_oh_2024 import formulas as f
from theory_check.papers.lee_oh_2024.optimism.shares import above_floor
from theory_check.papers.lee_oh_2024.paper import paper
from theory_check.papers.lee_oh_2024.symbols import d, delta, shown
from theory_check.provers import ball

lemma = paper.claim(
    "Lemmas 10 and 11, and Remark 3",
    rf"""
If W has i.i.d. s-sub-Gaussian coordinates, and Z has i.i.d. symmetric 1-sub-Gaussian ones of
variance at least ½, then for any fixed u,

$$
\Pr\left(\lVert W \rVert > s{shown(f.subgaussian_norm_radius(d, delta))}\right) \le \delta,
\qquad \Pr\left(u^\top Z \ge {shown(f.LEMMA_11_LIFT)}\lVert u \rVert\right)
\ge {float(f.LEMMA_11_CHANCE)}.
$$

Now let each reward perturbation, and each coordinate of W/√λ, be 3β_T times a draw from the law of
Z's coordinates. With the other hypotheses of Theorem 1 and m ≥ 80,000(K·log T + log(1/δ)), Theorem
2's bound holds for γ = 3γ̃ + β_T and p = 1/400, with probability 1 − 4δ. These constants are ours,
since Remark 3 names none.
""",
    id="other-perturbations",
    title="Some non-Gaussian i.i.d. perturbations work too",
    topic="other perturbations",
    rests_on=["self-normalised", "regret-scaling"],
    headline="lift",
    remarks=[
        lambda: (
            "Remark 3 lists spherical perturbations too. Lemma 11 needs independent "
            "coordinates, so it does not cover them. We do not say that they fail."
        )
    ],
    other_argument="Coq proves Lemmas 10 and 11 by other arguments than the paper's.",
    departures=[
        "Remark 3 names no constants, so those of the regret bound are ours. Coq takes independent "
        "coordinates, with one law for W/√λ and Z. That leaves out the remark's spherical law.",
        "Remark 3 allows any lower bound on the variance. Coq keeps Lemma 11's, which is ½ "
        "for a 1-sub-Gaussian law.",
        "Where δ/T > 0.005, the proof of the regret bound uses only that 4δ ≥ 1 or that the bound "
        "is at least 2ST.",
        formal.NOISE,
        formal.FIXED_TIES,
        formal.MEASURABLE,
        formal.SUB_GAUSSIAN,
    ],
)
lemma.coq(
    lemma_10=("2 * d + 4", "4"),
    lemma_11=("variance ≥ 1 / 2", "variance ≥ 1 / 16"),
    remark_3=("ensemble_draws m (3 * β T)", "ensemble_draws m 0"),
)

LAWS = ("rademacher", "uniform", "binomial")
# The figures that the proof of Lemma 11 passes through.
CUT, FAR_SHARE, TWO_SIDED = 4, sympy.Rational(121, 10_000), sympy.Rational(23, 1000)


@lemma.identity("one number")
@control("nearer", "The tail beyond 3 in place of 4", cut=3)
def far_tail(cut: int = CUT) -> f.Sides:
    """Values of uᵀZ beyond ±4‖u‖ add at most 36e⁻⁸·‖u‖² to its variance"""
    square = sympy.Symbol("x", positive=True)
    chance = 2 * sympy.exp(-square / 2)
    beyond = sympy.integrate(chance, (square, cut**2, sympy.oo), meijerg=False)  # far quicker
    return cut**2 * chance.subs(square, cut**2) + beyond, 36 * sympy.exp(-8)


@lemma.test("interval")
@control("higher", "0.012 in place of 0.01", chance=sympy.Rational(12, 1000))
def constants(trial: tc.Trial, chance: Any = f.LEMMA_11_CHANCE) -> tc.Outcome:
    """The three numerical steps in the proof of Lemma 11 hold"""
    middle = (sympy.S.Half - f.LEMMA_11_LIFT**2 - FAR_SHARE) / CUT**2
    cases = {
        "36e⁻⁸ against 0.0121": (ball(36 * sympy.exp(-8)), ball(FAR_SHARE)),
        "0.023 against (1/2 − 1/9 − 0.0121)/16": (ball(TWO_SIDED), ball(middle)),
        f"{float(chance)} against 0.023/2": (ball(chance), ball(TWO_SIDED / 2)),
    }
    return tc.provers.certify(cases, "three numbers")


@tail(at_most=0.5, dim=[1, 3, 20], law=LAWS)
def length(
    rng: np.random.Generator, runs: int, dim: int, law: str, c: f.Real = constant(1)
) -> f.Array:
    lengths = np.linalg.norm(draw(law, rng, (runs, dim)), axis=1)
    return np.asarray(lengths > c * f.subgaussian_norm_radius(dim, 0.5))


@tail(at_least=f.LEMMA_11_CHANCE, coordinates=[1, 2, 10], law=LAWS)
def lift(
    rng: np.random.Generator,
    runs: int,
    coordinates: int,
    law: str,
    c: f.Real = constant(f.LEMMA_11_LIFT),
) -> f.Array:
    sums = draw(law, rng, (runs, coordinates)).sum(axis=1)
    return np.asarray(sums >= c * np.sqrt(coordinates))


_LENGTH = "‖W‖ exceeds c times its bound with probability ≤ δ = ½. Lemma 10 has c = 1"
_LIFT = "For u = (1 … 1), uᵀZ ≥ c‖u‖ with probability ≥ 0.01. Lemma 11 has c = 1/3"
lemma.add(replace(length, statement=_LENGTH))
lemma.add(replace(lift, statement=_LIFT))


@lemma.always
@control("lone-member", "One member", members=1)
def ensemble(trial: tc.Trial, members: int = 0) -> dict[str, tc.Watch]:
    """When the algorithm draws from each of three laws, enough members are good in every round"""
    at = tc.Sizes(2, 2, trial.size(8, 50, 200), delta=trial.size(0.04, 0.05, 0.05))
    failure, threshold = at.delta / (2 * at.horizon), float(f.LEMMA_11_LIFT)
    chance, scale = float(f.LEMMA_11_CHANCE) - 2 * failure, f.ridge_radius(at) / threshold
    reading = f.Reading(chance, chance / 2, within_radius=True)
    members = members or f.certified_size(at, reading)
    radius = f.self_normalised_radius(at, failure) + f.subgaussian_norm_radius(at.dim, failure)
    return {
        law: tc.Watch(
            at,
            tc.Ensemble(members, scale, at.lam, perturbation=law),
            "counting_fraction",
            census=tc.Census(threshold, scale * radius, radius=False),
            setting=f"{at}; we chose the scale 3β_T, q = 0.01 − δ/T and p = q/2",
            **above_floor(at, reading, members),
        )
        for law in LAWS
    }
