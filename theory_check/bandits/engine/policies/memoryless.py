"""Policies that keep nothing from round to round but the regression."""

from typing import NamedTuple

import numpy as np

from theory_check.bandits.ellipsoid import longest_point
from theory_check.bandits.engine.game import Game, add_gaussian, estimate, solve, width
from theory_check.bandits.engine.jit import allocating
from theory_check.bandits.engine.streams import Stream, draw_normal
from theory_check.bandits.engine.vectors import add, assign, combine, dot
from theory_check.bandits.laws import Array

_longest_point = allocating(longest_point)


class Thompson(NamedTuple):
    scale: float

    def propose(self, game: Game, step: int, watched: bool, rng: Stream) -> None:
        assign(game.theta, game.moment)
        add_gaussian(game, game.theta, self.scale, rng)
        solve(game, game.theta, game.theta)


class PerturbedHistory(NamedTuple):
    """LinPHE on a finite arm set. The fresh Z_i of one arm's n pulls are drawn as one sum."""

    scale: float

    def propose(self, game: Game, step: int, watched: bool, rng: Stream) -> None:
        for k in range(len(game.arms)):
            game.scores[k] = self.scale * np.sqrt(game.pulls[k]) * draw_normal(rng)
        combine(game.theta, game.scores, game.arms)
        for i in range(game.dim):
            game.theta[i] += game.moment[i] + self.scale * np.sqrt(game.lam) * draw_normal(rng)
        solve(game, game.theta, game.theta)


class FiniteUCB(NamedTuple):
    radii: Array  # of the rounds in this stretch

    def propose(self, game: Game, step: int, watched: bool, rng: Stream) -> None:
        estimate(game, game.theta)
        best, highest, best_width, radius = 0, -np.inf, 0.0, self.radii[step % len(self.radii)]
        for k in range(len(game.arms)):
            arm_width = width(game, game.arms[k])
            value = dot(game.arms[k], game.theta) + radius * arm_width
            if value > highest:
                best, highest, best_width = k, value, arm_width
        if best_width > 0:
            solve(game, game.spare, game.arms[best])
            add(game.theta, radius / best_width, game.spare)


class BallUCB(NamedTuple):
    radii: Array

    def propose(self, game: Game, step: int, watched: bool, rng: Stream) -> None:
        estimate(game, game.theta)
        radius = self.radii[step % len(self.radii)]
        _stretch(game.theta[: game.dim], game.products[:, : game.dim], game.lam, radius)


@allocating
def _stretch(theta: Array, products: Array, lam: float, radius: float) -> None:
    longest = _longest_point(theta, products + lam * np.eye(len(theta)), radius)
    for i in range(len(theta)):
        theta[i] = longest[i]
