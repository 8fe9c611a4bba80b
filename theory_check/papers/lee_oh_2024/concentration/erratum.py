"""Statements that are false as the paper words them. Each is a missing hypothesis."""

import numpy as np
import scipy

from theory_check.bandits.laws import Array
from theory_check.bandits.theory.radii import self_normalised_radius
from theory_check.bandits.theory.setting import Setting
from theory_check.checker.combining import all_of
from theory_check.checker.model import Erratum, Outcome, Trial
from theory_check.checker.statistics.rates import Tally, at_most
from theory_check.checker.words import number
from theory_check.papers.lee_oh_2024.concentration.clairvoyant import clairvoyant_radii
from theory_check.papers.lee_oh_2024.formulas.radii import perturbation_radius


def dependent_arms(trial: Trial) -> Outcome:
    branches = trial.split(["Lemma 4", "Lemma 9"])
    parts = {"Lemma 4": _clairvoyant(branches["Lemma 4"]), "Lemma 9": _signed(branches["Lemma 9"])}
    return all_of(parts).having(
        summary=" ".join(f"{name}: {part.summary}" for name, part in parts.items()),
        witness={name: part.witness for name, part in parts.items()},
    )


def _exceeds(trial: Trial, radii: Array, bound: float, limit: float, how: str) -> Outcome:
    event = f"the radius (mean {number(radii.mean())}) exceeded the bound of {number(bound)}"
    outcome = at_most(Tally.of(radii > bound), limit, trial.false_alarm, event)
    witness = {"mean_radius": radii.mean(), "bound": bound, **outcome.measured}
    return outcome.having(summary=f"{how} {outcome.summary}", witness=witness)


WITNESS_RUNS = 1000


def _clairvoyant(trial: Trial) -> Outcome:
    setting = Setting(dim=2, num_arms=2, horizon=300)
    radii = clairvoyant_radii(setting, setting.horizon, WITNESS_RUNS, trial.rng())[:, -1]
    how = (
        "Pull one of two orthonormal arms when Z_t > 0 and the other when not, "
        f"{setting.horizon} times."
    )
    return _exceeds(
        trial, radii, perturbation_radius(setting), setting.delta / setting.horizon, how
    )


def _signed(trial: Trial) -> Outcome:
    setting = Setting(dim=1, num_arms=2, horizon=100)
    draws = trial.rng().standard_normal((WITNESS_RUNS, setting.horizon + 1))
    initial, perturbations = draws[:, :1], draws[:, 1:]
    arms = np.sign(initial) * np.sign(perturbations)
    sums = initial[:, 0] + np.sum(arms * perturbations, axis=1)
    radii = np.abs(sums) / np.sqrt(setting.lam + setting.horizon)
    bound = self_normalised_radius(setting, setting.delta) + scipy.stats.norm.isf(setting.delta / 2)
    how = (
        f"Take d = λ = s = 1 and X_i = sign(W)·sign(Z_i) for {setting.horizon} pulls. "
        "Given the arms "
        "alone, each Z_i is still standard normal."
    )
    return _exceeds(trial, radii, bound, 2 * setting.delta, how)


DEPENDENT_ARMS = Erratum(
    id="dependent-arms",
    title="Lemmas 4 and 9 need arms that cannot foresee the perturbations",
    stated="Lemma 4 allows the arms to be “chosen arbitrarily randomly”. "
    "Lemma 9 asks only that the "
    "Z_i be independent, and each sub-Gaussian given X_1 … X_i.",
    repair=(
        "Ask that Z_i be sub-Gaussian given W, X_1 … X_i and Z_1 … Z_{i−1}, as Lemma 8 requires."
    ),
    consequence=(
        "Theorem 1 is not affected, since the algorithm draws each Z_t after it chooses X_t."
    ),
    test=dependent_arms,
)
