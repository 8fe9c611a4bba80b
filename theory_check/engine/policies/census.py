"""The literal ensemble: every member is updated every round, so every member can be counted.

The members counted are the members that play. With e = Z − Xᵀθ̃ and w = 1 + ‖X‖²_{V⁻¹}, a round
is θ̃ += V⁻¹X·e/w and ‖θ̃‖²_V += Z² − e²/w, which costs O(d) for each member. The same holds for
θʲ − θ*, with the reward's noise added to Z. Each change to θ̃ is made a round late, so that a
round passes over the members once.
"""

from typing import Any, NamedTuple

import numpy as np

from theory_check.bandits.descriptions import Ensemble
from theory_check.bandits.laws import LAWS, Array
from theory_check.engine.draws import draw_index, fill
from theory_check.engine.experiment import Census
from theory_check.engine.game import LEVERAGE, REWARD, Game, estimate, solve, width
from theory_check.engine.jit import kernel, pasted
from theory_check.engine.lanes import (
    LANES,
    WIDE,
    bits,
    count_bits,
    largest,
    load_wide,
    padded,
    store,
    where,
)
from theory_check.engine.span import clear_span, is_confined, widen_span
from theory_check.engine.streams import Stream
from theory_check.engine.vectors import assign, dot

_SURPRISE, _RISE, _SQUARES, _ERRORS = range(-4, 0)


class FullEnsemble(NamedTuple):
    members: int
    scale: float
    law: int
    round_robin: bool
    lift: float
    cap: float
    tiles: Array  # (tiles, d + 4, WIDE): θ̃ before the latest pull, e, x*ᵀθ̃, ‖θ̃‖²_V and ‖θʲ − θ*‖²_V
    draws: Array
    gain: Array  # V⁻¹X, with X absorbed
    centre: Array  # θ̂

    def propose(self, game: Game, step: int, watched: bool, rng: Stream) -> None:
        play_counted(self, game, step, watched, rng)

    def list_members(self, game: Game) -> Array:
        rows = self.tiles.transpose(0, 2, 1).reshape(-1, self.tiles.shape[1])[: self.members]
        late = np.outer(rows[:, _SURPRISE], self.gain[: game.dim])
        return np.asarray(self.centre[: game.dim] + rows[:, : game.dim] + late)


@pasted
def play_counted(full: FullEnsemble, game: Game, step: int, watched: bool, rng: Stream) -> None:
    """Bring every member up to date, and set θ_t to one of them."""
    if step == 0:
        _initialise(full, game, rng)
    else:
        _advance(full, game, rng)
    if watched:
        _survey(full, game)
    estimate(game, full.centre)
    member = step % full.members if full.round_robin else draw_index(rng, full.members)
    own = full.tiles[member // WIDE, :, member % WIDE]
    for i in range(game.dim):
        game.theta[i] = full.centre[i] + own[i] + full.gain[i] * own[_SURPRISE]


@kernel
def rescale(full: FullEnsemble, game: Game, factor: float) -> None:
    """θ_t ← θ̂ + factor·θ̃."""
    for i in range(game.dim):
        game.theta[i] = full.centre[i] + factor * (game.theta[i] - full.centre[i])


def new_full_ensemble(policy: Ensemble, dim: int, census: Census) -> FullEnsemble:
    return FullEnsemble(
        members=int(policy.members),
        scale=float(policy.scale),
        law=LAWS.index(policy.perturbation),
        round_robin=policy.selection == "round-robin",
        lift=float(census.lift),
        cap=float(census.cap),
        tiles=padded(-(-policy.members // WIDE), dim + 4, WIDE),
        draws=padded(WIDE),
        gain=padded(dim),
        centre=padded(dim),
    )


@kernel
def _draw(ensemble: FullEnsemble, count: int, rng: Stream) -> None:
    fill(ensemble.law, rng, ensemble.draws[: -(-count // LANES) * LANES])


@kernel
def _initialise(ensemble: FullEnsemble, game: Game, rng: Stream) -> None:
    for index in range(len(ensemble.tiles)):
        tile, size = ensemble.tiles[index], min(WIDE, ensemble.members - index * WIDE)
        tile[:] = 0.0
        for i in range(game.dim):
            _draw(ensemble, size, rng)
            tilde = ensemble.scale / np.sqrt(game.lam) * load_wide(ensemble.draws, 0)
            error = tilde - game.truth[i]
            store(tile[i], 0, tilde)
            store(tile[_RISE], 0, load_wide(tile[_RISE], 0) + game.best_arm[i] * tilde)
            store(tile[_SQUARES], 0, load_wide(tile[_SQUARES], 0) + game.lam * tilde * tilde)
            store(tile[_ERRORS], 0, load_wide(tile[_ERRORS], 0) + game.lam * error * error)
        tile[_RISE, size:] = tile[_ERRORS, size:] = -np.inf  # so that the padding never counts
    clear_span(game)
    for member in range(ensemble.members):
        if not is_confined(game):
            break
        for i in range(game.dim):
            game.theta[i] = ensemble.tiles[member // WIDE, i, member % WIDE]
        widen_span(game, game.theta)


@kernel
def _advance(ensemble: FullEnsemble, game: Game, rng: Stream) -> None:
    arm, gain, earlier_gain, reward = game.arm, ensemble.gain, game.spare, game.latest[REWARD]
    assign(earlier_gain, gain)
    solve(game, gain, arm)
    shrink, best_gain = 1 / game.latest[LEVERAGE], dot(game.best_arm, gain)
    noise, innovation = reward - dot(arm, game.truth), reward - dot(arm, ensemble.centre)
    for index in range(len(ensemble.tiles)):
        tile = ensemble.tiles[index]
        _draw(ensemble, min(WIDE, ensemble.members - index * WIDE), rng)
        draws = surprise = ensemble.scale * load_wide(ensemble.draws, 0)
        earlier = load_wide(tile[_SURPRISE], 0)
        for i in range(game.dim):
            tilde = load_wide(tile[i], 0) + earlier_gain[i] * earlier
            store(tile[i], 0, tilde)
            surprise = surprise - arm[i] * tilde
        store(tile[_SURPRISE], 0, surprise)
        store(tile[_RISE], 0, load_wide(tile[_RISE], 0) + best_gain * surprise)
        _grow(tile[_SQUARES], draws, surprise, shrink)
        _grow(tile[_ERRORS], draws + noise, surprise + innovation, shrink)


@kernel
def _grow(squares: Array, noise: Any, surprise: Any, shrink: float) -> None:
    store(squares, 0, load_wide(squares, 0) + noise * noise - shrink * surprise * surprise)


@kernel
def _survey(ensemble: FullEnsemble, game: Game) -> None:
    threshold = ensemble.lift * ensemble.scale * width(game, game.best_arm)
    optimistic, counting, farthest = 0, 0, load_wide(ensemble.tiles[0, _ERRORS], 0)
    for index in range(len(ensemble.tiles)):
        tile = ensemble.tiles[index]
        lifted = bits(load_wide(tile[_RISE], 0) >= threshold)
        optimistic += count_bits(lifted)
        counting += count_bits(lifted & bits(load_wide(tile[_SQUARES], 0) <= ensemble.cap**2))
        errors = load_wide(tile[_ERRORS], 0)
        farthest = where(errors > farthest, errors, farthest)
    game.census[0] = optimistic / ensemble.members
    game.census[1] = counting / ensemble.members
    game.census[2] = np.sqrt(max(largest(farthest), 0.0))
