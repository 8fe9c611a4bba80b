"""Deciding the event E* of Claim 1 exactly, for small K and T.

Appendix F draws a member's perturbations in advance, as a table indexed by arm and pull number.
Then θ̃ depends on the history only through its count vector, and those can be listed.
"""

from itertools import combinations_with_replacement

import numpy as np

from theory_check.bandits.engine.jit import entry_point, kernel
from theory_check.bandits.engine.lanes import WIDE, Lanes, bits, count_bits, load_wide, padded_copy
from theory_check.bandits.laws import Array
from theory_check.bandits.problem import Problem


def list_count_vectors(num_arms: int, horizon: int) -> Array:
    """Every (n_1 … n_K) with n_k ≥ 0 and Σn_k ≤ T − 1, by way of its partial sums."""
    partial_sums = np.array(list(combinations_with_replacement(range(horizon), num_arms)))
    return np.diff(partial_sums, axis=1, prepend=0)


class CountVectors:
    """All the count vectors of a problem, ready to be tried on tables of perturbations."""

    def __init__(self, problem: Problem, lam: float, horizon: int) -> None:
        assert problem.arms is not None
        self.dim, self.num_arms, self.horizon = problem.dim, len(problem.arms), horizon
        counts = list_count_vectors(self.num_arms, horizon)
        # A member's state is W/√λ and then, arm by arm, the sums of its first 0 … T − 1 draws.
        self.rows = np.hstack(
            [
                np.tile(np.arange(self.dim), (len(counts), 1)),
                self.dim + horizon * np.arange(self.num_arms) + counts,
            ]
        )
        grams = lam * np.eye(self.dim) + np.einsum("nk,ki,kj->nij", counts, *[problem.arms] * 2)
        whiten = np.linalg.inv(np.linalg.cholesky(grams))
        # These rows of the state map to a vector of length ‖θ̃‖_V, and to x*ᵀθ̃/‖x*‖_{V⁻¹}.
        self.radius_maps = whiten @ np.hstack([np.sqrt(lam) * np.eye(self.dim), problem.arms.T])
        best = whiten @ problem.best_arm
        best /= np.linalg.norm(best, axis=1, keepdims=True)
        self.lift_maps = np.einsum("ni,nij->nj", best, self.radius_maps)

    def draw_table(self, members: int, rng: np.random.Generator) -> Array:
        """The states of `members` members at scale 1, a member to a column."""
        state: Array = _draw_table(self.dim, self.num_arms, self.horizon, members, rng)
        return state

    def fewest_counting(self, table: Array, cap: float = np.inf) -> int:
        """The least number, over count vectors, of optimistic members with ‖θ̃‖_V ≤ cap."""
        maps = self.radius_maps if np.isfinite(cap) else self.radius_maps[:, :0].copy()
        state = padded_copy(table, WIDE)
        return int(_fewest_counting(state, self.rows, self.lift_maps, maps, float(cap)))


@entry_point
def _draw_table(
    dim: int, num_arms: int, horizon: int, members: int, rng: np.random.Generator
) -> Array:
    state = np.zeros((dim + num_arms * horizon, members))
    for row in range(len(state)):
        if row < dim:
            for j in range(members):
                state[row, j] = rng.standard_normal()
        elif (row - dim) % horizon:
            for j in range(members):
                state[row, j] = state[row - 1, j] + rng.standard_normal()
    return state


@entry_point
def _fewest_counting(
    state: Array, rows: Array, lift_maps: Array, radius_maps: Array, cap: float
) -> int:
    """The padding is zero, and so never optimistic."""
    fewest: int = state.shape[1]
    for vector in range(len(rows)):
        counting = 0
        for block in range(state.shape[1] // WIDE):
            lift = _combine(state, rows[vector], lift_maps[vector], block * WIDE)
            squares = 0.0 * lift
            for axis in range(radius_maps.shape[1]):
                entry = _combine(state, rows[vector], radius_maps[vector, axis], block * WIDE)
                squares += entry * entry
            counting += count_bits(bits(lift >= 1) & bits(squares <= cap * cap))
        fewest = min(fewest, counting)
    return fewest


@kernel
def _combine(state: Array, rows: Array, weights: Array, at: int) -> Lanes:
    lanes: Lanes = weights[0] * load_wide(state[np.uint64(rows[0])], at)
    for i in range(1, len(rows)):
        lanes += weights[i] * load_wide(state[np.uint64(rows[i])], at)
    return lanes
