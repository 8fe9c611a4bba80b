"""An ensemble whose members follow their minimisers by gradient descent.

Half of member j's loss has the gradient Vθ − (Wʲ + Σ X_i(Y_i + Z_iʲ)).
"""

from typing import NamedTuple

import numpy as np

from theory_check.bandits.descriptions import GradientEnsemble
from theory_check.bandits.engine.draws import draw_index
from theory_check.bandits.engine.experiment import Census
from theory_check.bandits.engine.game import Game, distance, estimate, note_survey, width
from theory_check.bandits.engine.jit import kernel
from theory_check.bandits.engine.lanes import load, padded, store
from theory_check.bandits.engine.span import clear_span, widen_span
from theory_check.bandits.engine.streams import Stream, fill_normal
from theory_check.bandits.engine.vectors import add, combine, dot, multiply, starts
from theory_check.bandits.laws import Array


class DescendingEnsemble(NamedTuple):
    members: int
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
    draws: Array

    def propose(self, game: Game, step: int, watched: bool, rng: Stream) -> None:
        if step == 0:
            _initialise(self, game, rng)
        else:
            _descend(self, game, rng)
        if watched and self.surveyed:
            _survey(self, game)
        _select(self, game, draw_index(rng, self.members))

    def list_members(self, game: Game) -> Array:
        return self.estimates[:, : self.members].T.copy()


def new_descending_ensemble(
    policy: GradientEnsemble, dim: int, census: Census | None
) -> DescendingEnsemble:
    rules = census or Census()
    return DescendingEnsemble(
        int(policy.members),
        float(policy.scale),
        int(policy.steps),
        census is not None,
        float(rules.lift),
        float(rules.cap),
        padded(dim, dim),
        padded(dim, policy.members),
        padded(dim, policy.members),
        padded(dim, policy.members),
        padded(policy.members),
    )


@kernel
def _select(ensemble: DescendingEnsemble, game: Game, member: int) -> None:
    for i in range(game.dim):
        game.theta[i] = ensemble.estimates[i, member]


@kernel
def _initialise(ensemble: DescendingEnsemble, game: Game, rng: Stream) -> None:
    ensemble.gram[:] = 0.0
    for i in range(game.dim):
        ensemble.gram[i, i] = game.lam
        fill_normal(rng, ensemble.draws)
        multiply(ensemble.sums[i], np.sqrt(game.lam) * ensemble.scale, ensemble.draws)
        multiply(ensemble.estimates[i], 1 / game.lam, ensemble.sums[i])
    clear_span(game)
    for member in range(min(ensemble.members, game.dim)):
        _select(ensemble, game, member)
        widen_span(game, game.theta)


@kernel
def _descend(ensemble: DescendingEnsemble, game: Game, rng: Stream) -> None:
    dim, curvature = game.dim, game.lam
    fill_normal(rng, ensemble.draws)
    for i in range(dim):
        add(ensemble.sums[i], ensemble.scale * game.arm[i], ensemble.draws)
        add(ensemble.gram[i], game.arm[i], game.arm)
        curvature += ensemble.gram[i, i] - game.lam
    for _ in range(ensemble.steps):
        for i in range(dim):
            gradient = ensemble.gradients[i]
            combine(gradient, ensemble.gram[i], ensemble.estimates)
            for at in starts(gradient):
                target = game.moment[i] + load(ensemble.sums[i], at)
                store(gradient, at, load(gradient, at) - target)
        for i in range(dim):
            add(ensemble.estimates[i], -1 / curvature, ensemble.gradients[i])


@kernel
def _survey(ensemble: DescendingEnsemble, game: Game) -> None:
    estimate(game, game.spare)
    threshold = dot(game.best_arm, game.spare)
    threshold += ensemble.lift * ensemble.scale * width(game, game.best_arm)
    members = ensemble.members
    optimistic, counting, farthest = 0, 0, 0.0
    for j in range(members):
        _select(ensemble, game, j)
        if dot(game.best_arm, game.theta) >= threshold:
            optimistic += 1
            counting += distance(game, game.theta, game.spare) <= ensemble.cap
        farthest = max(farthest, distance(game, game.theta, game.truth))
    note_survey(game, optimistic / members, counting / members, farthest)
