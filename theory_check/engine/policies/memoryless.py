"""Policies that keep nothing from round to round but the regression."""

from typing import NamedTuple

import numpy as np

from theory_check.bandits.ellipsoid import longest_point
from theory_check.bandits.laws import Array
from theory_check.engine.game import Game, add, add_gaussian, assign, dot, estimate, solve, width
from theory_check.engine.jit import allocating

_longest_point = allocating(longest_point)


class Thompson(NamedTuple):
    scale: float

    def propose(self, game: Game, step: int, watched: bool, rng: np.random.Generator) -> None:
        assign(game.theta, game.moment)
        add_gaussian(game, game.theta, self.scale, rng)
        solve(game, game.theta)


class PerturbedHistory(NamedTuple):
    """LinPHE on a finite arm set. The fresh Z_i of one arm's n pulls are drawn as one sum."""

    scale: float

    def propose(self, game: Game, step: int, watched: bool, rng: np.random.Generator) -> None:
        for k in range(len(game.pulls)):
            game.scores[k] = np.sqrt(game.pulls[k]) * rng.standard_normal()
        for i in range(len(game.theta)):
            initial = np.sqrt(game.lam) * rng.standard_normal()
            history = dot(game.coordinates[i], game.scores)
            game.theta[i] = game.moment[i] + self.scale * (initial + history)
        solve(game, game.theta)


class FiniteUCB(NamedTuple):
    radii: Array

    def propose(self, game: Game, step: int, watched: bool, rng: np.random.Generator) -> None:
        estimate(game, game.theta)
        best, highest, best_width = 0, -np.inf, 0.0
        for k in range(len(game.pulls)):
            assign(game.spare, game.coordinates[:, k])
            arm_width = width(game, game.spare)
            value = dot(game.spare, game.theta) + self.radii[step] * arm_width
            if value > highest:
                best, highest, best_width = k, value, arm_width
        if best_width > 0:
            assign(game.spare, game.coordinates[:, best])
            solve(game, game.spare)
            add(game.theta, self.radii[step] / best_width, game.spare)


class BallUCB(NamedTuple):
    radii: Array

    def propose(self, game: Game, step: int, watched: bool, rng: np.random.Generator) -> None:
        estimate(game, game.theta)
        _stretch(game.theta, game.products, game.lam, self.radii[step])


@allocating
def _stretch(theta: Array, products: Array, lam: float, radius: float) -> None:
    assign(theta, _longest_point(theta, products + lam * np.eye(len(theta)), radius))
