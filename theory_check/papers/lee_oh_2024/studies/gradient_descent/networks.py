"""An ensemble of small neural networks with the paper's perturbations. No theorem covers it.

Member j minimises λ‖w − w_0ʲ‖² + Σ(f_w(X_i) − Y_i − Z_iʲ)², where w_0ʲ is its random start. On a
finite arm set that needs only each arm's count and its sum of Y + Z.
"""

import numpy as np

from theory_check.bandits.laws import Array

HIDDEN, STEPS, STEP_SIZE = 16, 3, 0.5
SIGMA = 0.3
LAM = SIGMA**2  # so that at scale σ the start w_0 ~ N(0, I) is the paper's W/λ


class Networks:
    """f_w(x) = vᵀtanh(Ax + b)/√H. Arrays have runs and then members as their first axes."""

    def __init__(self, arms: Array, shape: tuple[int, int], rng: np.random.Generator) -> None:
        self.inputs = np.column_stack([arms, np.ones(len(arms))])
        self.anchors = [
            rng.standard_normal((*shape, self.inputs.shape[1], HIDDEN)),
            rng.standard_normal((*shape, HIDDEN, 1)),
        ]
        self.weights = [each.copy() for each in self.anchors]
        self.counts = np.zeros((shape[0], 1, len(arms)))
        self.targets = np.zeros((*shape, len(arms)))

    def _forward(self) -> tuple[Array, Array]:
        hidden = np.tanh(self.inputs @ self.weights[0])
        return hidden, (hidden @ self.weights[1])[..., 0] / np.sqrt(HIDDEN)

    def predictions(self) -> Array:
        """Shape (runs, members, K)."""
        return self._forward()[1]

    def gradients(self) -> list[Array]:
        """Of half the loss."""
        hidden, outputs = self._forward()
        residuals = (self.counts * outputs - self.targets)[..., None] / np.sqrt(HIDDEN)
        slopes = residuals * (1 - hidden**2) * self.weights[1].mT
        fits = [self.inputs.T @ slopes, hidden.mT @ residuals]
        return [
            fit + LAM * (weight - anchor)
            for fit, weight, anchor in zip(fits, self.weights, self.anchors, strict=True)
        ]

    def update(self, pulled: Array, targets: Array) -> None:
        run = np.arange(len(pulled))
        self.counts[run, 0, pulled] += 1
        self.targets[run, :, pulled] += targets
        size = STEP_SIZE / (LAM + self.counts[0].sum())
        for _ in range(STEPS):
            for weight, gradient in zip(self.weights, self.gradients(), strict=True):
                weight -= size * gradient


def network_regret(
    arms: Array, means: Array, noise: Array, members: int, scale: float, rng: np.random.Generator
) -> Array:
    """R(t), in the shape of `noise`, which is (runs, T). `means` is (runs, K)."""
    runs, horizon = noise.shape
    run, networks = np.arange(runs), Networks(arms, (runs, members), rng)
    gaps = np.empty((runs, horizon))
    for step in range(horizon):
        pulled = networks.predictions()[run, rng.integers(members, size=runs)].argmax(axis=1)
        rewards = means[run, pulled] + noise[:, step]
        perturbed = rewards[:, None] + scale * rng.standard_normal((runs, members))
        networks.update(pulled, perturbed)
        gaps[:, step] = means.max(axis=1) - means[run, pulled]
    return np.cumsum(gaps, axis=1)
