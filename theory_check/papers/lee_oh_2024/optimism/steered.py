"""A sequence of two orthonormal arms, x* the first, that sees the coming perturbations."""

import numpy as np

from theory_check.bandits.theory.setting import Setting
from theory_check.papers.lee_oh_2024.formulas.radii import perturbation_multiple


def steered_share(
    setting: Setting, members: int, within_radius: bool, rng: np.random.Generator
) -> float:
    """The share of members that count in round T, if x* is pulled only when Σ_j Z_tʲ < 0.

    A round's mean draw is independent of the members' deviations from it. So the means are drawn
    round by round, and each member's deviations as one sum for each arm. That is exact in law.
    """
    means = rng.standard_normal(setting.horizon - 1) / np.sqrt(members)
    standardised = []
    for pulled in (means < 0, means >= 0):
        initial, fresh = rng.standard_normal((2, members))
        deviations = np.sqrt(pulled.sum()) * (fresh - fresh.mean())
        sums = np.sqrt(setting.lam) * initial + means[pulled].sum() + deviations
        standardised.append(sums / np.sqrt(setting.lam + pulled.sum()))
    cap = perturbation_multiple(setting) if within_radius else np.inf
    return float(np.mean((standardised[0] >= 1) & (np.hypot(*standardised) <= cap)))
