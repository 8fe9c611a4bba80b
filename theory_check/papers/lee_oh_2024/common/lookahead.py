"""Sequences of arms that see the coming perturbations, which the real algorithm cannot.

Both play two orthonormal arms, of which the first is x*.
"""

import numpy as np

from theory_check.bandits.laws import Array
from theory_check.bandits.theory.radii import perturbation_multiple, ridge_radius
from theory_check.bandits.theory.setting import Setting


def clairvoyant_radii(setting: Setting, pulls: int, runs: int, rng: np.random.Generator) -> Array:
    """‖θ̃‖_V after 0 … `pulls` pulls, if the first arm is pulled exactly when Z_t > 0."""
    draws = rng.standard_normal((runs, pulls))
    squares = np.zeros((runs, pulls + 1))
    for pulled in (draws > 0, draws <= 0):
        initial = np.sqrt(setting.lam) * rng.standard_normal((runs, 1))
        sums = np.cumsum(np.hstack([initial, draws * pulled]), axis=1)
        counts = np.cumsum(np.hstack([np.full((runs, 1), setting.lam), pulled]), axis=1)
        squares += sums**2 / counts
    return np.asarray(ridge_radius(setting) * np.sqrt(squares))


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
