"""An ensemble whose members follow their minimisers by gradient descent.

Half of member j's loss has the gradient Vθ − (Wʲ + Σ X_i(Y_i + Z_iʲ)).
"""

from typing import NamedTuple

import numpy as np

from theory_check.bandits.descriptions import GradientEnsemble
from theory_check.bandits.laws import Array
from theory_check.engine.draws import draw_index
from theory_check.engine.experiment import Census
from theory_check.engine.game import Game, add, assign, distance, dot, estimate, width
from theory_check.engine.jit import kernel


class DescendingEnsemble(NamedTuple):
    scale: float
    steps: int
    surveyed: bool
    lift: float
    cap: float
    gram: Array  # V
    # A member to a column:
    sums: Array  # W + Σ X_iZ_i
    estimates: Array
    gradients: Array

    def propose(self, game: Game, step: int, watched: bool, rng: np.random.Generator) -> None:
        if step == 0:
            _initialise(self, game, rng)
        else:
            _descend(self, game, rng)
        if watched and self.surveyed:
            _survey(self, game)
        assign(game.theta, self.estimates[:, draw_index(rng, self.estimates.shape[1])])


def new_descending_ensemble(
    policy: GradientEnsemble, dim: int, census: Census | None
) -> DescendingEnsemble:
    rules = census or Census()
    return DescendingEnsemble(
        float(policy.scale),
        int(policy.steps),
        census is not None,
        float(rules.lift),
        float(rules.cap),
        np.zeros((dim, dim)),
        *np.zeros((3, dim, policy.members)),
    )


@kernel
def _initialise(ensemble: DescendingEnsemble, game: Game, rng: np.random.Generator) -> None:
    ensemble.gram[:] = 0.0
    for i in range(len(game.theta)):
        ensemble.gram[i, i] = game.lam
        for j in range(ensemble.sums.shape[1]):
            ensemble.sums[i, j] = np.sqrt(game.lam) * ensemble.scale * rng.standard_normal()
            ensemble.estimates[i, j] = ensemble.sums[i, j] / game.lam


@kernel
def _descend(ensemble: DescendingEnsemble, game: Game, rng: np.random.Generator) -> None:
    dim, members = ensemble.sums.shape
    for j in range(members):
        add(ensemble.sums[:, j], ensemble.scale * rng.standard_normal(), game.arm)
    curvature = game.lam
    for i in range(dim):
        add(ensemble.gram[i], game.arm[i], game.arm)
        curvature += ensemble.gram[i, i] - game.lam
    for _ in range(ensemble.steps):
        for i in range(dim):
            for j in range(members):
                ensemble.gradients[i, j] = -game.moment[i] - ensemble.sums[i, j]
            for k in range(dim):
                add(ensemble.gradients[i], ensemble.gram[i, k], ensemble.estimates[k])
        for i in range(dim):
            add(ensemble.estimates[i], -1 / curvature, ensemble.gradients[i])


@kernel
def _survey(ensemble: DescendingEnsemble, game: Game) -> None:
    estimate(game, game.spare)
    threshold = dot(game.best_arm, game.spare)
    threshold += ensemble.lift * ensemble.scale * width(game, game.best_arm)
    members = ensemble.estimates.shape[1]
    optimistic, counting, farthest = 0, 0, 0.0
    for j in range(members):
        assign(game.theta, ensemble.estimates[:, j])
        if dot(game.best_arm, game.theta) >= threshold:
            optimistic += 1
            counting += distance(game, game.theta, game.spare) <= ensemble.cap
        farthest = max(farthest, distance(game, game.theta, game.truth))
    game.census[0] = optimistic / members
    game.census[1] = counting / members
    game.census[2] = farthest
