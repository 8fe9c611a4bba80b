"""The policies as the paper writes them. They are the reference that the engine is tested against.

The ensemble and LinPHE share no code, because Proposition 1 is checked by comparing them. Both
work on arrays of exact rationals as well as floats.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from theory_check.bandits.descriptions import Ensemble, LinPHE, LinTS, LinUCB
from theory_check.bandits.ellipsoid import longest_point
from theory_check.bandits.laws import Array, draw
from theory_check.bandits.own_policy import Sampler
from theory_check.bandits.problem import Problem
from theory_check.bandits.theory.regression import initial_spread, rank_one_inverse


class Perturbations(Protocol):
    def initial(self, count: int) -> Array:
        """Draws of W, shape (count, d)."""

    def rewards(self, count: int) -> Array:
        """Draws of Z, shape (count,)."""


@dataclass
class RandomPerturbations:
    """W with covariance λs²I, and Z with variance s²."""

    dim: int
    lam: float
    scale: float
    rng: np.random.Generator
    law: str = "gaussian"

    def initial(self, count: int) -> Array:
        spread: float = initial_spread(self.lam, self.scale)
        return spread * draw(self.law, self.rng, (count, self.dim))

    def rewards(self, count: int) -> Array:
        return self.scale * draw(self.law, self.rng, count)


class PlainEnsemble:
    """θ_tʲ = V_t⁻¹(Wʲ + Σ X_i(Y_i + Z_iʲ)). `select` maps the rounds played so far to j_t."""

    def __init__(
        self, members: int, lam: float, perturbations: Perturbations, select: Callable[[int], int]
    ) -> None:
        self.perturbations = perturbations
        self.select = select
        self.sums = perturbations.initial(members)
        self.inverse = np.eye(self.sums.shape[1], dtype=self.sums.dtype) / lam
        self.rounds = 0

    def estimates(self) -> Array:
        """Every member's θʲ, shape (m, d)."""
        return np.asarray(self.sums @ self.inverse)

    def sample(self) -> Array:
        return np.asarray(self.inverse @ self.sums[self.select(self.rounds)])

    def update(self, arm: Array, reward: float) -> None:
        self.inverse = rank_one_inverse(self.inverse, arm[:, None])
        self.sums = self.sums + np.outer(reward + self.perturbations.rewards(len(self.sums)), arm)
        self.rounds += 1


class PlainLinPHE:
    """θ_t = V_{t−1}⁻¹(W_t + Σ_{i<t} X_i(Y_i + Z_{t,i})), with every draw made afresh."""

    def __init__(
        self,
        dim: int,
        lam: float,
        perturbations: Perturbations,
        solve: Callable[[Array, Array], Array] = np.linalg.solve,
    ) -> None:
        self.perturbations = perturbations
        self.solve = solve
        self.gram: Array = np.eye(dim, dtype=int) * lam
        self.arms: list[Array] = []
        self.rewards: list[float] = []

    def sample(self) -> Array:
        total = self.perturbations.initial(1)[0]
        if self.arms:
            perturbed = np.array(self.rewards) + self.perturbations.rewards(len(self.rewards))
            total = total + perturbed @ np.array(self.arms)
        return self.solve(self.gram, total)

    def update(self, arm: Array, reward: float) -> None:
        self.gram = self.gram + np.outer(arm, arm)
        self.arms.append(arm)
        self.rewards.append(reward)


class Ridge:
    """V_t = λI + Σ X_iX_iᵀ and θ̂_t = V_t⁻¹ Σ X_iY_i."""

    def __init__(self, dim: int, lam: float) -> None:
        self.gram = lam * np.eye(dim)
        self.moment = np.zeros(dim)
        self.rounds = 0

    def estimate(self) -> Array:
        return np.linalg.solve(self.gram, self.moment)

    def update(self, arm: Array, reward: float) -> None:
        self.gram += np.outer(arm, arm)
        self.moment += reward * arm
        self.rounds += 1


class PlainLinTS(Ridge):
    """θ_t ~ N(θ̂, s²V⁻¹)."""

    def __init__(self, dim: int, lam: float, scale: float, rng: np.random.Generator) -> None:
        super().__init__(dim, lam)
        self.scale = scale
        self.rng = rng

    def sample(self) -> Array:
        normal = self.rng.standard_normal(len(self.moment))
        root = np.linalg.cholesky(self.gram)
        return self.estimate() + self.scale * np.linalg.solve(root.T, normal)


class PlainLinUCB(Ridge):
    """θ_t = argmax J(θ) over ‖θ − θ̂‖_V ≤ radii[t − 1]. `arms` is None on the unit ball."""

    def __init__(self, dim: int, lam: float, radii: Array, arms: Array | None) -> None:
        super().__init__(dim, lam)
        self.radii = radii
        self.arms = arms

    def sample(self) -> Array:
        centre, radius = self.estimate(), self.radii[self.rounds]
        if self.arms is None:
            return longest_point(centre, self.gram, radius)
        gains = np.linalg.solve(self.gram, self.arms.T).T
        widths = np.sqrt(np.sum(self.arms * gains, axis=1))
        best = np.argmax(self.arms @ centre + radius * widths)
        return centre + radius * gains[best] / widths[best] if widths[best] else centre


def plain_ensemble(description: Ensemble, dim: int, rng: np.random.Generator) -> PlainEnsemble:
    members, lam = description.members, description.lam

    def select(rounds: int) -> int:
        uniform = description.selection == "uniform"
        return int(rng.integers(members)) if uniform else rounds % members

    draws = RandomPerturbations(dim, lam, description.scale, rng, description.perturbation)
    return PlainEnsemble(members, lam, draws, select)


def plain_policy(
    description: Ensemble | LinPHE | LinTS | LinUCB,
    problem: Problem,
    horizon: int,
    rng: np.random.Generator,
) -> Sampler:
    dim, lam = problem.dim, description.lam
    match description:
        case Ensemble():
            return plain_ensemble(description, dim, rng)
        case LinPHE():
            return PlainLinPHE(dim, lam, RandomPerturbations(dim, lam, description.scale, rng))
        case LinTS():
            return PlainLinTS(dim, lam, description.scale, rng)
        case LinUCB():
            return PlainLinUCB(dim, lam, description.radii(problem, horizon), problem.arms)


def play(problem: Problem, policy: Sampler, horizon: int, rng: np.random.Generator) -> Array:
    """The arms that `policy` pulls, shape (T, d)."""
    pulled = np.empty((horizon, problem.dim))
    for step in range(horizon):
        pulled[step] = arm = problem.greedy(policy.sample())
        policy.update(arm, problem.reward(arm, rng))
    return pulled
