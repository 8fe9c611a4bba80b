"""Confidence radii: how far an estimate or a perturbation can stray, in the norm of V."""

from theory_check.bandits.theory.setting import Setting
from theory_check.checker.algebra import Real, log, log1p, sqrt


def log_volume(setting: Setting, rounds: Real = None) -> Real:
    """L_t = d·log(1 + t/(dλ)), the most that log(det V_t/λᵈ) can be. By default t = T."""
    rounds = setting.horizon if rounds is None else rounds
    return setting.dim * log1p(rounds / (setting.dim * setting.lam))


def self_normalised_radius(setting: Setting, failure: Real, rounds: Real = None) -> Real:
    """√(L_t + 2·log(1/δ)), the radius of Lemma 8 for 1-sub-Gaussian noise."""
    return sqrt(log_volume(setting, rounds) + 2 * log(1 / failure))


def ridge_radius(setting: Setting, rounds: Real = None) -> Real:
    """β_t = σ√(L_t + 2·log(1/δ)) + √λ·S, the radius of Lemma 1."""
    noise = setting.sigma * self_normalised_radius(setting, setting.delta, rounds)
    return noise + sqrt(setting.lam) * setting.norm_bound


def gaussian_norm_radius(dim: Real, failure: Real) -> Real:
    """√d + √(2·log(1/δ)), the radius of Lemma 7."""
    return sqrt(dim) + sqrt(2 * log(1 / failure))


def perturbation_multiple(setting: Setting) -> Real:
    """γ̃/β_T = √(L_T + ℓ) + √d + √ℓ with ℓ = 2·log(2T/δ): Lemmas 8 and 7, each at δ/2T."""
    failure = setting.delta / (2 * setting.horizon)
    return self_normalised_radius(setting, failure) + gaussian_norm_radius(setting.dim, failure)


def perturbation_radius(setting: Setting) -> Real:
    """γ̃, the radius of Lemma 4."""
    return ridge_radius(setting) * perturbation_multiple(setting)


def estimate_radius(setting: Setting) -> Real:
    """γ = γ̃ + β_T, the radius of Lemma 3."""
    return perturbation_radius(setting) + ridge_radius(setting)
