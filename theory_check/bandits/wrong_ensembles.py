"""Ensembles with the mistakes that people make. Each docstring is its name in the report."""

from dataclasses import replace

import numpy as np

from theory_check.bandits.laws import Array
from theory_check.bandits.plain import RandomPerturbations
from theory_check.bandits.policies import Ensemble
from theory_check.bandits.policies.ensemble import PlainEnsemble


class Wrong(PlainEnsemble):
    """The right ensemble, with a method to override for each thing that can go wrong."""

    def __init__(self, description: Ensemble, dim: int, rng: np.random.Generator) -> None:
        self.members, self.lam, self.rng = description.members, description.lam, rng
        scale = self.scale(description.scale)
        self.right = RandomPerturbations(dim, self.lam, scale, rng, description.perturbation)
        self.selected = 0
        super().__init__(self.members, self.lam, self, self.remember)

    def scale(self, scale: float) -> float:
        return scale

    def initial(self, count: int) -> Array:
        return self.right.initial(count)

    def rewards(self, count: int) -> Array:
        return self.right.rewards(count)

    def choose(self, rounds: int) -> int:
        return int(self.rng.integers(self.members))

    def remember(self, rounds: int) -> int:
        self.selected = self.choose(rounds)
        return self.selected


class ScaleTooLarge(Wrong):
    """A scale that is 3% too large"""

    def scale(self, scale: float) -> float:
        return 1.03 * scale


class ScaleTooSmall(Wrong):
    """A scale that is 3% too small"""

    def scale(self, scale: float) -> float:
        return 0.97 * scale


class VarianceForDeviation(Wrong):
    """The variance where the standard deviation belongs"""

    def scale(self, scale: float) -> float:
        return scale**2


class PriorWithoutLam(Wrong):
    """W without its factor λ"""

    def initial(self, count: int) -> Array:
        return np.asarray(super().initial(count) / np.sqrt(self.lam))


class PriorWithInverseLam(Wrong):
    """W/λ is used in place of W"""

    def initial(self, count: int) -> Array:
        return super().initial(count) / self.lam


class InverseStartsAtLam(Wrong):
    """V⁻¹ starts at λI in place of I/λ"""

    def __init__(self, description: Ensemble, dim: int, rng: np.random.Generator) -> None:
        super().__init__(description, dim, rng)
        self.inverse = self.lam * np.eye(dim)


class NoInitialPerturbation(Wrong):
    """No initial perturbation"""

    def initial(self, count: int) -> Array:
        return 0 * super().initial(count)


class OneDrawForAllCoordinates(Wrong):
    """One draw broadcast over the coordinates of W"""

    def initial(self, count: int) -> Array:
        return np.repeat(super().initial(count)[:, :1], self.right.dim, axis=1)


class NoRewardPerturbation(Wrong):
    """No reward perturbation"""

    def rewards(self, count: int) -> Array:
        return np.zeros(count)


class UniformForNormal(Wrong):
    """Z is uniform on [0, s], and not Gaussian"""

    def rewards(self, count: int) -> Array:
        return self.right.scale * self.rng.random(count)


class SharedRewardPerturbation(Wrong):
    """One reward perturbation shared by all members"""

    def rewards(self, count: int) -> Array:
        return np.repeat(super().rewards(1), count)


class ClonedStreams(Wrong):
    """Members on cloned random streams, two to a stream"""

    def initial(self, count: int) -> Array:
        return np.repeat(super().initial(count), 2, axis=0)[:count]

    def rewards(self, count: int) -> Array:
        return np.repeat(super().rewards(count), 2)[:count]


class ReseededEachRound(Wrong):
    """Reseeding at each update, so that Z never changes"""

    def rewards(self, count: int) -> Array:
        return replace(self.right, rng=np.random.default_rng(0)).rewards(count)


class LoopOverDimension(Wrong):
    """Only the first d arms have their rewards perturbed"""

    seen: tuple[bytes, ...] = ()
    perturbed = True

    def update(self, arm: Array, reward: float) -> None:
        self.seen = tuple(dict.fromkeys([*self.seen, arm.tobytes()]))
        self.perturbed = arm.tobytes() in self.seen[: len(arm)]
        super().update(arm, reward)

    def rewards(self, count: int) -> Array:
        return super().rewards(count) * self.perturbed


class OnlySelectedUpdated(Wrong):
    """Only the selected member is updated"""

    def update(self, arm: Array, reward: float) -> None:
        kept = self.sums.copy()
        super().update(arm, reward)
        kept[self.selected] = self.sums[self.selected]
        self.sums = kept


class Redrawn(Wrong):
    """Perturbations are redrawn each round, when they should persist"""

    moment: Array | float = 0.0

    def update(self, arm: Array, reward: float) -> None:
        super().update(arm, reward)
        self.moment = self.moment + reward * arm
        root = np.linalg.cholesky(np.linalg.inv(self.inverse) / self.lam)
        self.sums = self.moment + self.initial(self.members) @ root.T


class RewardDropped(Wrong):
    """Z replaces the reward, and is not added to it"""

    def update(self, arm: Array, reward: float) -> None:
        super().update(arm, 0.0)


class StaleInverse(Wrong):
    """V⁻¹ is refreshed only every other round"""

    def update(self, arm: Array, reward: float) -> None:
        stale = self.inverse
        self.inverse = getattr(self, "fresh", stale)
        super().update(arm, reward)
        self.fresh = self.inverse
        self.inverse = stale if self.rounds % 2 else self.fresh


class LastNeverSelected(Wrong):
    """Off by one: the last member is never selected"""

    def choose(self, rounds: int) -> int:
        return int(self.rng.integers(self.members - 1))


class RoundedSelection(Wrong):
    """The first and last members are selected half as often"""

    def choose(self, rounds: int) -> int:
        return round(self.rng.uniform(0, self.members - 1))


class SelectedInTurn(Wrong):
    """Members are selected in turn"""

    def choose(self, rounds: int) -> int:
        return rounds % self.members


class Averaged(Wrong):
    """The members are averaged, and not sampled"""

    def sample(self) -> Array:
        return np.asarray(self.inverse @ self.sums.mean(axis=0))


FAULTS = (
    ScaleTooLarge,
    ScaleTooSmall,
    VarianceForDeviation,
    PriorWithoutLam,
    PriorWithInverseLam,
    InverseStartsAtLam,
    NoInitialPerturbation,
    OneDrawForAllCoordinates,
    NoRewardPerturbation,
    UniformForNormal,
    SharedRewardPerturbation,
    ClonedStreams,
    ReseededEachRound,
    LoopOverDimension,
    OnlySelectedUpdated,
    Redrawn,
    RewardDropped,
    StaleInverse,
    LastNeverSelected,
    RoundedSelection,
    SelectedInTurn,
    Averaged,
)
