"""Which policy to play, and with what parameters. A description holds no state."""

from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np

from theory_check.bandits.laws import LAWS, Array
from theory_check.bandits.problem import Problem
from theory_check.theory.ensemble_size import PAPER, Reading, ensemble_size
from theory_check.theory.radii import ridge_radius
from theory_check.theory.setting import Setting
from theory_check.theory.validation import (
    LARGEST_COUNT,
    require_choice,
    require_count,
    require_delta,
    require_lam,
    require_magnitude,
    require_scale,
)


@dataclass(frozen=True)
class Ensemble:
    """Linear ensemble sampling (Algorithm 1), with W of variance λs² and Z of variance s²."""

    members: int
    scale: float = 1.0
    lam: float = 1.0
    selection: str = field(default="uniform", kw_only=True)
    perturbation: str = field(default="gaussian", kw_only=True)

    def __post_init__(self) -> None:
        require_count("members", self.members)
        require_scale(self.scale)
        require_lam(self.lam)
        require_choice("selection", self.selection, ("uniform", "round-robin"))
        require_choice("perturbation", self.perturbation, LAWS)


@dataclass(frozen=True)
class _Scaled:
    scale: float = 1.0
    lam: float = 1.0

    def __post_init__(self) -> None:
        require_scale(self.scale)
        require_lam(self.lam)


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
            require_scale(self.scale)
        require_lam(self.lam)
        require_delta(self.delta)
        require_magnitude("norm_bound", self.norm_bound)

    def radii(self, problem: Problem, horizon: int) -> Array:
        """The radius of each round, shape (T,)."""
        if self.scale is not None:
            return np.full(horizon, float(self.scale))
        setting = Setting(
            problem.dim, 1, horizon, self.delta, self.lam, problem.sigma, self.norm_bound
        )
        return np.asarray(ridge_radius(setting, np.arange(horizon)))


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


Description: TypeAlias = Ensemble | LinPHE | LinTS | LinUCB | Boundary | ExploreThenCommit


def theorem_ensemble(setting: Setting, reading: Reading = PAPER) -> Ensemble:
    """The ensemble of Theorem 1: its literal size, and scale β_T."""
    members = ensemble_size(setting, reading)
    if members > LARGEST_COUNT:
        raise ValueError(f"this size needs {members:.3g} members, which is too many to simulate")
    return Ensemble(members, ridge_radius(setting), setting.lam)


def theorem_linucb(setting: Setting) -> LinUCB:
    """LinUCB with the radius β_{t−1} of `setting`."""
    return LinUCB(lam=setting.lam, delta=setting.delta, norm_bound=setting.norm_bound)
