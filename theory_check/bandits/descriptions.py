"""Which policy to play, and with what parameters. A description holds no state."""

from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np

from theory_check.bandits.laws import LAWS, Array
from theory_check.bandits.own_policy import Policy
from theory_check.bandits.problem import Problem
from theory_check.bandits.theory.radii import ridge_radius
from theory_check.bandits.theory.setting import Setting
from theory_check.checker.errors import InputError
from theory_check.checker.validation import (
    LARGEST_MAGNITUDE,
    require_choice,
    require_count,
    require_delta,
    require_lam,
    require_magnitude,
    require_scale,
    settle,
)


@dataclass(frozen=True)
class AnyEnsemble:
    members: int
    scale: float = 1.0
    lam: float = 1.0

    def __post_init__(self) -> None:
        settle(self, members=require_count("members", self.members))
        settle(self, scale=require_scale(self.scale), lam=require_lam(self.lam))


@dataclass(frozen=True)
class Ensemble(AnyEnsemble):
    """Linear ensemble sampling (Algorithm 1), with W of variance λs² and Z of variance s²."""

    selection: str = field(default="uniform", kw_only=True)
    perturbation: str = field(default="gaussian", kw_only=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        require_choice("selection", self.selection, ("uniform", "round-robin"))
        require_choice("perturbation", self.perturbation, LAWS)


class SymmetrisedEnsemble(AnyEnsemble):
    """Janz, Litvak and Szepesvári 2023: the selected θ̃ is multiplied by a fresh random sign."""


@dataclass(frozen=True)
class AdaptiveEnsemble(AnyEnsemble):
    """Janz, Akhavan and Szepesvári 2026: the selected θ̃ is multiplied by `adaptive_radius`."""

    scale: float = 40.0
    lam: float = 80.0
    delta: float = field(default=0.05, kw_only=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        settle(self, delta=require_delta(self.delta))


def adaptive_radius(lam: float, delta: float, log_growth: float) -> float:
    """b_t = √λ + √(2·log(1/δ) + log(det V_t/λᵈ)), where `log_growth` is the last term."""
    return float(np.sqrt(lam) + np.sqrt(2 * np.log(1 / delta) + log_growth))


@dataclass(frozen=True)
class GradientEnsemble(AnyEnsemble):
    """Each member starts at W/λ, and takes `steps` gradient steps on its loss after every pull.

    A step's size is 1/(λ + Σ‖X_i‖²), for half the loss. That is safe, being at most 1/‖V‖.
    """

    steps: int = field(default=1, kw_only=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        settle(self, steps=require_count("steps", self.steps, least=0))


@dataclass(frozen=True)
class BernoulliLinPHE:
    """Kveton et al. 2020: θ_t = ((a + 1)V)⁻¹ Σ X_i(Y_i + a fresh pseudo-rewards).

    A pseudo-reward is either end of `reward_range`, by the toss of a coin. Unless the range is
    centred on zero, the arms need a constant coordinate to absorb its mean. The formula never
    leaves the span of the arms pulled, so we begin with d rounds in random directions.
    """

    pseudo_rewards: int = 1
    lam: float = 1.0
    reward_range: tuple[float, float] = field(default=(0.0, 1.0), kw_only=True)

    def __post_init__(self) -> None:
        tosses = require_count("pseudo_rewards", self.pseudo_rewards, least=0, most=10**6)
        settle(self, pseudo_rewards=tosses, lam=require_lam(self.lam))
        if not isinstance(self.reward_range, tuple | list) or len(self.reward_range) != 2:
            raise InputError(f"reward_range must be a pair (low, high), not {self.reward_range!r}")
        low, high = self.reward_range
        low = require_magnitude("the low end of reward_range", low, least=-LARGEST_MAGNITUDE)
        high = require_magnitude("the high end of reward_range", high, least=low)
        settle(self, reward_range=(low, high))


@dataclass(frozen=True)
class _Scaled:
    scale: float = 1.0
    lam: float = 1.0

    def __post_init__(self) -> None:
        settle(self, scale=require_scale(self.scale), lam=require_lam(self.lam))


class LinPHE(_Scaled):
    """Perturbed-history exploration (Algorithm 2): Gaussian W and Z_i, redrawn every round."""


class LinTS(_Scaled):
    """Thompson sampling: θ_t ~ N(θ̂, s²V⁻¹). With scale 0 it is the greedy policy."""


@dataclass(frozen=True)
class LinUCB:
    """The best θ with ‖θ − θ̂‖_V ≤ β_{t−1}. A `scale` replaces β_{t−1} by a fixed radius."""

    scale: float | None = None
    lam: float = 1.0
    delta: float = field(default=0.05, kw_only=True)
    norm_bound: float = field(default=1.0, kw_only=True)

    def __post_init__(self) -> None:
        if self.scale is not None:
            settle(self, scale=require_scale(self.scale))
        settle(self, lam=require_lam(self.lam), delta=require_delta(self.delta))
        settle(self, norm_bound=require_magnitude("norm_bound", self.norm_bound))

    def radii(self, problem: Problem, stop: int, start: int = 0) -> Array:
        """The radius after each of `start` … `stop` − 1 rounds."""
        if self.scale is not None:
            return np.full(stop - start, float(self.scale))
        setting = Setting(
            problem.dim, 1, stop, self.delta, self.lam, problem.sigma, self.norm_bound
        )
        return np.asarray(ridge_radius(setting, np.arange(start, stop)))


@dataclass(frozen=True)
class Boundary:
    """Meets Theorem 2's two hypotheses and no more. It knows θ*, and needs a `gap_problem`.

    With probability p it uses θ*. Otherwise it takes the next rival arm k in turn, and uses the
    point within γ of θ* that maximises θ_k − θ_1 if that makes arm k the best, else θ*.
    """

    radius: float
    optimism: float
    lam: float = 1.0


@dataclass(frozen=True)
class ExploreThenCommit:
    """Pulls each of d orthonormal arms `pulls` times, and then only the one that looked best."""

    pulls: int
    lam: float = 1.0


@dataclass(frozen=True)
class Contrarian:
    """Greedy with a wrong sign: θ_t = −θ̂. It learns the worst arm, and keeps to it."""

    lam: float = 1.0


Description: TypeAlias = (
    Ensemble
    | SymmetrisedEnsemble
    | AdaptiveEnsemble
    | GradientEnsemble
    | LinPHE
    | BernoulliLinPHE
    | LinTS
    | LinUCB
    | Boundary
    | ExploreThenCommit
    | Contrarian
    | Policy
)


def theorem_linucb(setting: Setting) -> LinUCB:
    """LinUCB with the radius β_{t−1} of `setting`."""
    return LinUCB(lam=setting.lam, delta=setting.delta, norm_bound=setting.norm_bound)
