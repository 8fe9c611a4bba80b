"""Policies to measure exponents against. They play orthonormal arms, where V is diagonal."""

from typing import NamedTuple

import numpy as np

from theory_check.bandits.laws import Array
from theory_check.engine.game import Game, assign, estimate


class Boundary(NamedTuple):
    radius: float
    optimism: float
    turns: Array  # (1,) how many rivals have had their turn

    def propose(self, game: Game, step: int, watched: bool, rng: np.random.Generator) -> None:
        if step == 0:
            self.turns[0] = 0
        assign(game.theta, game.truth)
        if rng.random() < self.optimism:
            return
        rival = 1 + self.turns[0] % (len(game.theta) - 1)
        self.turns[0] += 1
        spread = np.sqrt(1 / game.diagonal[0] + 1 / game.diagonal[rival])
        if self.radius * spread > game.truth[0]:
            game.theta[0] -= self.radius / (spread * game.diagonal[0])
            game.theta[rival] += self.radius / (spread * game.diagonal[rival])


class ExploreThenCommit(NamedTuple):
    pulls: int

    def propose(self, game: Game, step: int, watched: bool, rng: np.random.Generator) -> None:
        dim = len(game.theta)
        if step < dim * self.pulls:
            game.theta[:] = 0.0
            game.theta[step % dim] = 1.0
        elif step == dim * self.pulls:
            estimate(game, game.theta)  # nothing overwrites it afterwards
