"""Statements that are false as the paper words them. Each is a missing hypothesis."""

from dataclasses import replace

import numpy as np
import scipy

from theory_check.bandits.descriptions import Ensemble
from theory_check.bandits.laws import Array
from theory_check.bandits.problem import Problem
from theory_check.bandits.theory.radii import perturbation_radius, self_normalised_radius
from theory_check.bandits.theory.regression import gram_matrix
from theory_check.bandits.theory.regret import general_bound
from theory_check.bandits.theory.setting import Setting
from theory_check.checker.combining import all_of
from theory_check.checker.model import Erratum, Outcome, Trial, Verdict
from theory_check.checker.statistics.rates import Tally, at_most
from theory_check.checker.words import number
from theory_check.papers.lee_oh_2024.common.lookahead import clairvoyant_radii
from theory_check.papers.lee_oh_2024.common.sequences import LINPHE, SHORT, equal_in_law


def tiny_lam(trial: Trial) -> Outcome:
    setting = Setting(dim=21, num_arms=21, horizon=20, lam=1e-6)
    basis = np.eye(setting.dim)
    problem = Problem(basis, 0.99 * basis[0])
    thetas = problem.theta + basis[1:]
    pulled = np.array([problem.greedy(theta) for theta in thetas])
    radius = max(
        np.sqrt(error @ gram_matrix(setting.lam, pulled[:t]) @ error)
        for t, error in enumerate(thetas - problem.theta)
    )
    optimism = float(np.all(np.sum(pulled * thetas, axis=1) >= problem.best_arm @ problem.theta))
    regret = float(np.sum((problem.best_arm - pulled) @ problem.theta))
    bound = general_bound(setting, radius, optimism)
    summary = (
        f"Take λ = {number(setting.lam)}, T = {setting.horizon}, "
        f"the basis vectors e_0 … e_{{20}} as "
        "arms, θ* = 0.99e_0, and θ_t = θ* + e_t. Then the hypotheses hold surely with "
        f"γ = {number(radius)} and p = {optimism:g}. The regret is {number(regret, 4)} with "
        f"certainty, and the bound at δ = {setting.delta} is {number(bound, 4)}."
    )
    witness = {"setting": setting, "gamma": radius, "p": optimism, "regret": regret, "bound": bound}
    return Outcome(
        Verdict.REFUTED if regret > bound else Verdict.INCONCLUSIVE, summary, witness=witness
    )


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


def same_member(trial: Trial) -> Outcome:
    # The difference is so large that the quick profile's runs serve in every profile.
    outcome = equal_in_law(
        replace(trial, profile="quick"),
        Ensemble(1, LINPHE.scale, SHORT.lam),
        "member 1 in every round",
    )
    summary = (
        f"Select member 1 in every round, at {SHORT}. Then the law of the arms differs from "
        f"LinPHE's. {outcome.summary}"
    )
    return outcome.having(summary=summary)


SMALL_LAM = Erratum(
    id="small-lambda",
    title="Theorem 2 needs λ ≥ 1",
    stated="Theorem 2 is stated for every λ > 0. Its proof uses Lemma 5, which assumes λ ≥ 1.",
    repair="Assume λ ≥ 1 in Theorem 2.",
    consequence="Theorem 1 is not affected, since it assumes λ ≥ 1.",
    test=tiny_lam,
    proof="as-printed",
)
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
REPEATED_MEMBER = Erratum(
    id="repeated-member",
    title="Proposition 1 needs that no member is selected twice",
    stated="Proposition 1 is worded for any deterministic way of selecting members, with "
    "round-robin as its example. The text before it makes the intention clear.",
    repair="Say that no member is selected twice.",
    consequence="Theorem 1 is not affected, since it selects uniformly and does not use this.",
    test=same_member,
)
