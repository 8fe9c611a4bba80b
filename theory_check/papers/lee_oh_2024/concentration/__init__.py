"""Lemmas 4 and 9: a perturbation stays within γ̃, so a selected estimate stays within γ of θ*."""

from dataclasses import replace
from functools import partial

from theory_check.bandits.theory.setting import Setting
from theory_check.checker.model import Check, Claim, Control
from theory_check.checker.provers.kernel import Theorem
from theory_check.papers import formal
from theory_check.papers.lee_oh_2024 import displays
from theory_check.papers.lee_oh_2024.concentration import exact_law
from theory_check.papers.lee_oh_2024.concentration.adaptive import (
    PICTURED_RUNS,
    clairvoyant_peaks,
    ensemble_peaks,
    estimate_within_gamma,
    every_member,
    member_radius,
    member_runs,
    pricing,
    selected_radius,
    selected_runs,
)
from theory_check.papers.lee_oh_2024.concentration.erratum import DEPENDENT_ARMS
from theory_check.papers.lee_oh_2024.problems import (
    SMALL,
    every_problem,
)

STATEMENT = r"""
Let λ ≥ 1, as the paper does here. Draw W from N(0, λβ_T²I), and each Z_t from N(0, β_T²),
independently of X_t and the past (see the erratum). Then for a fixed round t ≤ T and member j,

$$
\Pr\left(\lVert \tilde\theta_t^j \rVert_{V_t} > \tilde\gamma\right) \le \frac{\delta}{T},
\qquad \tilde\gamma = \beta_T\left(\sqrt{L_T + \ell} + \sqrt{d} + \sqrt{\ell}\right),
\qquad \ell = 2\log\frac{2T}{\delta}.
$$

In the algorithm, with probability 1 − 2δ every selected θ_t is within γ = γ̃ + β_T of θ*, in the
norm of V_{t−1}.
"""


SQUARED = "Scale β_T² in place of β_T"
SQUARED_SCALE = Control(
    "squared-scale", SQUARED, {"peaks": partial(ensemble_peaks, scale_power=2)}, SMALL
)
CLAIRVOYANT = Control(
    "clairvoyant",
    "One of two orthonormal arms is pulled when Z_t > 0, and the other when not",
    {"peaks": clairvoyant_peaks},
    Setting(dim=2, num_arms=2, horizon=400),
)

CLAIM = Claim(
    id="concentration",
    title="Selected estimates stay within γ of θ*",
    source="Lemmas 4 and 9",
    statement=STATEMENT,
    rests_on=("self-normalised", "ridge-ellipsoid", "gaussian-norm"),
    headline="estimate-radius",
    errata=[DEPENDENT_ARMS],
    departures=[
        "Lemma 4 is repaired: X_t is chosen before Z_t is drawn. It may depend on all that was "
        "drawn earlier.",
        "Lemma 9 is repaired: Z_i is sub-Gaussian given W and all the past, and not only given "
        "the arms.",
        formal.SEEDS,
        formal.MEASURABLE,
        formal.SUB_GAUSSIAN,
        "The last sentence, on every selected θ_t, is a step in the proof of Theorem 1. Its 2δ is "
        "our sum.",
        formal.FIXED_TIES,
    ],
    checks=[
        formal.kernel(
            "Lemmas 4 and 9, and that every selected θ_t is within γ",
            Theorem("lemma_4", "predictable X", "adapted X"),
            Theorem("lemma_9", "predictable X", "adapted X"),
            Theorem("played_within_γ", "> γ_T", "> β T"),
        ),
        Check(
            "every-member",
            "monte-carlo",
            "The furthest of all members, which the claim does not bound, beside γ",
            every_member,
            problems=every_problem,
            cost=pricing(lambda trial: PICTURED_RUNS, census=True),
        ),
        Check(
            "member-radius",
            "monte-carlo",
            "In the adaptive algorithm, one member exceeds γ̃ after T pulls with probability ≤ δ/T",
            member_radius,
            [SQUARED_SCALE, replace(CLAIRVOYANT, changes={**CLAIRVOYANT.changes, "runs": 1000})],
            every_problem,
            pricing(member_runs),
        ),
        Check(
            "selected-radius",
            "monte-carlo",
            "Some selected member exceeds γ̃ with probability ≤ δ",
            selected_radius,
            [SQUARED_SCALE, CLAIRVOYANT],
            every_problem,
            pricing(selected_runs),
        ),
        Check(
            "estimate-radius",
            "monte-carlo",
            "Some selected θ_t is further than γ from θ* with probability ≤ 2δ, for three noises",
            estimate_within_gamma,
            [Control("squared-scale", SQUARED, {"scale_power": 2}, SMALL)],
            every_problem,
            pricing(lambda trial: 2 * selected_runs(trial)),
        ),
        *exact_law.CHECKS,
        displays.RADII,
    ],
)
