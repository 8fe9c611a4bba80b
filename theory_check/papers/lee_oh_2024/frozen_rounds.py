"""One round of an ensemble, frozen. An expectation over θ_t is then an average over members."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import scipy
from hypothesis import strategies as st

import theory_check as tc
from theory_check.bandits import strategies
from theory_check.bandits.ellipsoid import lowest_value
from theory_check.bandits.plain import play
from theory_check.bandits.policies.ensemble import plain_ensemble
from theory_check.checker.search import properties
from theory_check.checker.search.properties import PERSISTENT as PERSISTENT
from theory_check.papers.lee_oh_2024 import formulas as f


@dataclass(frozen=True)
class Round:
    arms: f.Array  # (K, d)
    gram: f.Array  # V_{t−1}
    truth: f.Array  # θ*
    members: f.Array  # (m, d)

    def describe(self) -> dict[str, Any]:
        return {"arms": self.arms, "V": self.gram, "θ*": self.truth, "members": self.members}

    @property
    def distances(self) -> f.Array:
        """‖θʲ − θ*‖_V."""
        whitened = (self.members - self.truth) @ np.linalg.cholesky(self.gram)
        return np.asarray(np.linalg.norm(whitened, axis=1))

    @property
    def best_value(self) -> float:
        return float(np.max(self.arms @ self.truth))

    @property
    def optimism(self) -> float:
        """p, the share of members with J(θʲ) ≥ J(θ*)."""
        # One product for both, so that a member equal to θ* has its value to the last bit.
        values = np.sum(np.vstack([self.truth, self.members])[:, None] * self.arms, axis=2).max(1)
        return float(np.mean(values[1:] >= values[0]))

    @cached_property
    def pulled(self) -> f.Array:
        """The arm that each member would pull."""
        return np.asarray(self.arms.take(np.argmax(self.members @ self.arms.T, axis=1), axis=0))

    @property
    def widths(self) -> f.Array:
        """‖X‖_{V⁻¹} of those arms."""
        root = np.linalg.cholesky(self.gram)
        whitened = scipy.linalg.solve_triangular(root, self.pulled.T, lower=True)
        return np.asarray(np.linalg.norm(whitened, axis=0))

    def pessimism(self, radius: float) -> float:
        """g = J(θ*) − J(θ⁻). If the optimiser stops short it is less, and fakes no violation."""
        gap = self.best_value - lowest_value(self.arms, self.truth, self.gram, radius)
        return gap if gap > 1e-12 else 0.0


@st.composite
def played_rounds(draw: st.DrawFn) -> Round:
    """The state of the real algorithm after up to 30 rounds."""
    dim = draw(st.integers(1, 3))
    arms, truth = draw(strategies.arm_lists(dim, 1, 4)), draw(strategies.vectors(dim))
    lam, scale = draw(strategies.any_lams), draw(strategies.tenths(1, 50))
    rng = np.random.default_rng(draw(strategies.seeds))
    ensemble = plain_ensemble(tc.Ensemble(draw(st.integers(1, 30)), scale, lam), dim, rng)
    pulled = play(tc.Problem(arms, truth), ensemble, draw(st.integers(0, 30)), rng)
    return Round(arms, f.gram_matrix(lam, pulled), truth, ensemble.estimates())


@st.composite
def arbitrary_rounds(draw: st.DrawFn, largest_dim: int = 3) -> Round:
    """Any history and any members, whether or not the algorithm would come to them."""
    dim = draw(st.integers(1, largest_dim))
    gram = np.eye(dim)
    if dim > 1:  # in one dimension V only sets the unit
        history = draw(strategies.arm_lists(dim, 0, 2))
        gram += draw(st.integers(1, 99)) * history.T @ history
    members = draw(st.lists(strategies.vectors(dim, 20), min_size=1, max_size=dim + 1))
    members += members[-1:] * draw(st.integers(0, 9))  # a crowd that agrees makes p small or large
    arms, truth = draw(strategies.arm_lists(dim, 2, dim + 1)), draw(strategies.vectors(dim))
    arms[-1] *= draw(st.sampled_from([1, 0.1, 0]))  # a short arm is a narrow one
    return Round(arms, gram, truth, np.array(members))


# The best arm is unexplored, so θ_t and θ⁻ can both discount it almost for free, and spend γ = 1
# on the known arm in opposite directions. That makes the factor 2 nearly exact.
TIGHT_IN_CONSTANT = Round(
    arms=np.eye(2),
    gram=np.diag([1.0, 10_000.0]),
    truth=np.array([0.01, 0.0]),
    members=np.array([[0.009, 0.01]]),
)
# Nine members in ten pull an arm of length zero, so the factor 1/p is needed in full.
TIGHT_IN_OPTIMISM = Round(
    arms=np.array([[0.0], [1.0]]),
    gram=np.eye(1),
    truth=np.array([1.0]),
    members=np.array([[1.0]] + [[0.0]] * 9),
)


def search(
    trial: tc.Trial,
    states: st.SearchStrategy[Round],
    examples: int,
    radius_share: float = 1,
    built: Sequence[Round] = (TIGHT_IN_CONSTANT, TIGHT_IN_OPTIMISM),
    bound: Callable[[float, float, f.Array], float] = lambda radius, optimism, widths: float(
        f.markov_bound(radius, optimism, widths.mean())
    ),
) -> tc.Outcome:
    """Try to break `bound`, which bounds g in terms of γ, p and the width of each member's arm."""

    def sides(state: Round) -> tuple[float, float]:
        radius = radius_share * float(state.distances.max())
        # The bound must cover g, and so what each member's own width leaves of its regret.
        left_over = state.best_value - state.pulled @ state.truth - radius * state.widths
        covered = max(state.pessimism(radius), left_over.max() - 1e-12)
        return covered, bound(radius, state.optimism, state.widths)

    optimistic = states.filter(lambda state: state.optimism > 0)  # with p = 0 it says nothing
    return properties.search(trial, optimistic, sides, examples, built).having(
        setting="γ is the furthest member's distance from θ*, and p the share with J(θ) ≥ J(θ*)"
    )
