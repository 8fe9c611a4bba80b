"""Policies to measure others against."""

from typing import NamedTuple

import numpy as np

from theory_check.bandits.engine.game import Game, estimate
from theory_check.bandits.engine.streams import Stream, draw_uniform
from theory_check.bandits.engine.vectors import assign, multiply
from theory_check.bandits.laws import Array


class Boundary(NamedTuple):
    radius: float
    optimism: float
    turns: Array  # (1,) how many rivals have had their turn

    def propose(self, game: Game, step: int, watched: bool, rng: Stream) -> None:
        if step == 0:
            self.turns[0] = 0
        assign(game.theta, game.truth)
        if draw_uniform(rng) < self.optimism:
            return
        rival = 1 + self.turns[0] % (game.dim - 1)
        self.turns[0] += 1
        own, other = game.lam + game.pulls[0], game.lam + game.pulls[rival]
        spread = np.sqrt(1 / own + 1 / other)
        if self.radius * spread > game.truth[0]:
            game.theta[0] -= self.radius / (spread * own)
            game.theta[rival] += self.radius / (spread * other)


class ExploreThenCommit(NamedTuple):
    pulls: int

    def propose(self, game: Game, step: int, watched: bool, rng: Stream) -> None:
        dim = game.dim
        if step < dim * self.pulls:
            game.theta[:] = 0.0
            game.theta[step % dim] = 1.0
        elif step == dim * self.pulls:
            estimate(game, game.theta)  # nothing overwrites it afterwards


class Contrarian(NamedTuple):
    factor: float = -1.0

    def propose(self, game: Game, step: int, watched: bool, rng: Stream) -> None:
        estimate(game, game.theta)
        multiply(game.theta, self.factor, game.theta)
