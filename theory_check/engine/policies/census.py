"""The literal ensemble: every member is updated every round, so every member can be counted.

The members counted are the members that play. With e = Z − Xᵀθ̃ and w = 1 + ‖X‖²_{V⁻¹}, a round
is θ̃ += V⁻¹X·e/w and ‖θ̃‖²_V += Z² − e²/w, which costs O(d) for each member.
"""

from typing import NamedTuple

import numpy as np

from theory_check.bandits.descriptions import Ensemble
from theory_check.bandits.laws import LAWS, Array
from theory_check.engine.draws import GAUSSIAN, draw_index, draw_sum
from theory_check.engine.experiment import Census
from theory_check.engine.game import Game, add, assign, distance, estimate, solve, width
from theory_check.engine.jit import kernel

TILE = 256  # members that are handled together, while they are in the first-level cache


class FullEnsemble(NamedTuple):
    members: int
    scale: float
    law: int
    round_robin: bool
    lift: float
    cap: float
    tiles: Array  # (tiles, d + 1, TILE): θ̃, and ‖θ̃‖²_V in the last row
    scratch: Array  # (2, TILE)
    gain: Array  # V⁻¹X, with X absorbed
    bias: Array  # V(θ̂ − θ*)

    def propose(self, game: Game, step: int, watched: bool, rng: np.random.Generator) -> None:
        estimate(game, game.theta)
        assign(self.gain, game.arm)
        solve(game, self.gain)
        _set_bias(game, self.bias)
        threshold = self.lift * self.scale * width(game, game.best_arm)
        optimistic, counting, farthest = 0, 0, -np.inf
        for index in range(len(self.tiles)):
            tile, size = self.tiles[index], min(TILE, self.members - index * TILE)
            if step == 0:
                _initialise(self, game, tile, size, rng)
            else:
                _advance(self, game, tile, size, rng)
            if watched:
                seen = _survey(self, game, tile, size, threshold)
                optimistic, counting = optimistic + seen[0], counting + seen[1]
                farthest = max(farthest, seen[2])
        game.census[0] = optimistic / self.members
        game.census[1] = counting / self.members
        game.census[2] = np.sqrt(max(farthest + distance(game, game.theta, game.truth) ** 2, 0.0))
        member = step % self.members if self.round_robin else draw_index(rng, self.members)
        for i in range(len(game.theta)):
            game.theta[i] += self.tiles[member // TILE, i, member % TILE]


def new_full_ensemble(policy: Ensemble, dim: int, census: Census) -> FullEnsemble:
    return FullEnsemble(
        members=int(policy.members),
        scale=float(policy.scale),
        law=LAWS.index(policy.perturbation),
        round_robin=policy.selection == "round-robin",
        lift=float(census.lift),
        cap=float(census.cap),
        tiles=np.zeros((-(-policy.members // TILE), dim + 1, TILE)),
        scratch=np.zeros((2, TILE)),
        gain=np.zeros(dim),
        bias=np.zeros(dim),
    )


@kernel
def _set_bias(game: Game, bias: Array) -> None:
    """bias ← V(θ̂ − θ*), with θ̂ in `game.theta`."""
    bias[:] = 0.0
    for i in range(len(bias)):
        entry = game.theta[i] - game.truth[i]
        for k in range(i + 1, len(bias)):
            entry += game.upper[i, k] * (game.theta[k] - game.truth[k])
        bias[i] += game.diagonal[i] * entry
        add(bias, game.diagonal[i] * entry, game.upper[i])


@kernel
def _fill(ensemble: FullEnsemble, out: Array, rng: np.random.Generator) -> None:
    if ensemble.law == GAUSSIAN:
        for j in range(len(out)):
            out[j] = ensemble.scale * rng.standard_normal()
    else:
        for j in range(len(out)):
            out[j] = ensemble.scale * draw_sum(ensemble.law, rng, 1)


@kernel
def _project(tile: Array, direction: Array, out: Array) -> None:
    """out ← directionᵀθ̃ for each member."""
    out[:] = 0.0
    for i in range(len(direction)):
        add(out, direction[i], tile[i])


@kernel
def _initialise(
    ensemble: FullEnsemble, game: Game, tile: Array, size: int, rng: np.random.Generator
) -> None:
    draws = ensemble.scratch[0, :size]
    tile[-1, :size] = 0.0
    for i in range(len(game.theta)):
        _fill(ensemble, draws, rng)
        for j in range(size):
            tile[i, j] = draws[j] / np.sqrt(game.lam)
            tile[-1, j] += draws[j] ** 2


@kernel
def _advance(
    ensemble: FullEnsemble, game: Game, tile: Array, size: int, rng: np.random.Generator
) -> None:
    draws, surprise = ensemble.scratch[0, :size], ensemble.scratch[1, :size]
    squares, shrink = tile[-1], 1 / game.leverage[0]
    _fill(ensemble, draws, rng)
    _project(tile, game.arm, surprise)
    for j in range(size):
        surprise[j] = draws[j] - surprise[j]
        squares[j] += draws[j] ** 2 - shrink * surprise[j] ** 2
    for i in range(len(game.theta)):
        add(tile[i, :size], ensemble.gain[i], surprise)


@kernel
def _survey(
    ensemble: FullEnsemble, game: Game, tile: Array, size: int, threshold: float
) -> tuple[int, int, float]:
    """How many members are optimistic, how many count, and the largest ‖θ̃‖²_V + 2θ̃ᵀV(θ̂ − θ*)."""
    rise, cross, squares = ensemble.scratch[0, :size], ensemble.scratch[1, :size], tile[-1]
    _project(tile, game.best_arm, rise)
    _project(tile, ensemble.bias, cross)
    optimistic, counting, farthest = 0, 0, -np.inf
    for j in range(size):
        optimistic += rise[j] >= threshold
        counting += (rise[j] >= threshold) & (squares[j] <= ensemble.cap**2)
        cross[j] = squares[j] + 2 * cross[j]
    for j in range(size):
        if cross[j] > farthest:
            farthest = cross[j]
    return optimistic, counting, farthest
