"""Plain versions of the policies that the studies add. The engine is tested against them."""

import numpy as np

from theory_check.bandits.descriptions import (
    AdaptiveEnsemble,
    AnyEnsemble,
    BernoulliLinPHE,
    Ensemble,
    GradientEnsemble,
    adaptive_radius,
)
from theory_check.bandits.laws import Array
from theory_check.bandits.plain import RandomPerturbations, Ridge, plain_ensemble


class _RescaledEnsemble(Ridge):
    """θ_t = θ̂ + factor·θ̃ʲ. An ensemble that is given no rewards holds θ̃ alone."""

    def __init__(self, description: AnyEnsemble, dim: int, rng: np.random.Generator) -> None:
        super().__init__(dim, description.lam)
        members = Ensemble(description.members, description.scale, description.lam)
        self.perturbations, self.rng = plain_ensemble(members, dim, rng), rng

    def update(self, arm: Array, reward: float) -> None:
        super().update(arm, reward)
        self.perturbations.update(arm, 0.0)


class PlainSymmetrised(_RescaledEnsemble):
    def sample(self) -> Array:
        return self.estimate() + float(self.rng.choice([-1, 1])) * self.perturbations.sample()


class PlainAdaptive(_RescaledEnsemble):
    def __init__(self, description: AdaptiveEnsemble, dim: int, rng: np.random.Generator) -> None:
        super().__init__(description, dim, rng)
        self.lam, self.delta = description.lam, description.delta

    def sample(self) -> Array:
        log_growth = np.linalg.slogdet(self.gram / self.lam).logabsdet
        radius = adaptive_radius(self.lam, self.delta, log_growth)
        return self.estimate() + radius * self.perturbations.sample()


class PlainBernoulliLinPHE(Ridge):
    def __init__(self, description: BernoulliLinPHE, dim: int, rng: np.random.Generator) -> None:
        super().__init__(dim, description.lam)
        self.description, self.rng = description, rng
        self.arms = np.empty((0, dim))

    def sample(self) -> Array:
        if self.rounds < len(self.moment):
            return self.rng.standard_normal(len(self.moment))
        copies = self.description.pseudo_rewards
        coins = self.rng.choice(self.description.reward_range, (self.rounds, copies))
        return np.linalg.solve((copies + 1) * self.gram, self.moment + coins.sum(1) @ self.arms)

    def update(self, arm: Array, reward: float) -> None:
        super().update(arm, reward)
        self.arms = np.vstack([self.arms, arm])


class PlainGradientEnsemble:
    """Descends λ‖θ − Wʲ/λ‖² + Σ(X_iᵀθ − Y_i − Z_iʲ)² as it is written, from the stored data."""

    def __init__(self, description: GradientEnsemble, dim: int, rng: np.random.Generator) -> None:
        self.lam, self.steps, self.rng = description.lam, description.steps, rng
        self.draws = RandomPerturbations(dim, self.lam, description.scale, rng)
        self.anchors = self.draws.initial(description.members) / self.lam
        self.estimates = self.anchors.copy()
        self.arms, self.targets = np.empty((0, dim)), np.empty((description.members, 0))

    def sample(self) -> Array:
        return np.array(self.estimates[self.rng.integers(len(self.estimates))])

    def update(self, arm: Array, reward: float) -> None:
        self.arms = np.vstack([self.arms, arm])
        perturbed = reward + self.draws.rewards(len(self.targets))
        self.targets = np.column_stack([self.targets, perturbed])
        for _ in range(self.steps):
            residuals = self.estimates @ self.arms.T - self.targets
            gradients = self.lam * (self.estimates - self.anchors) + residuals @ self.arms
            self.estimates -= gradients / (self.lam + np.sum(self.arms**2))
