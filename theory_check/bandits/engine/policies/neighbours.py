"""The policies of other papers, which the comparison study sets beside this paper's."""

from typing import NamedTuple

import numpy as np

from theory_check.bandits.descriptions import BernoulliLinPHE, adaptive_radius
from theory_check.bandits.engine.draws import RADEMACHER, draw_heads, draw_sum
from theory_check.bandits.engine.game import LEVERAGE, Game, solve
from theory_check.bandits.engine.jit import kernel
from theory_check.bandits.engine.lanes import padded
from theory_check.bandits.engine.policies.census import FullEnsemble, play_counted, rescale
from theory_check.bandits.engine.policies.lazy import LazyEnsemble, play_member
from theory_check.bandits.engine.streams import Stream, draw_normal
from theory_check.bandits.engine.vectors import add, assign
from theory_check.bandits.laws import Array
from theory_check.bandits.problem import Problem

_adaptive_radius = kernel(adaptive_radius)


class Symmetrised(NamedTuple):
    lazy: LazyEnsemble

    def propose(self, game: Game, step: int, watched: bool, rng: Stream) -> None:
        play_member(self.lazy, game, step, draw_sum(RADEMACHER, rng, 1.0), rng)


class CountedSymmetrised(NamedTuple):
    full: FullEnsemble

    def propose(self, game: Game, step: int, watched: bool, rng: Stream) -> None:
        play_counted(self.full, game, step, watched, rng)
        rescale(self.full, game, draw_sum(RADEMACHER, rng, 1.0))

    def list_members(self, game: Game) -> Array:
        return self.full.list_members(game)


class Adaptive(NamedTuple):
    lazy: LazyEnsemble
    delta: float
    log_growth: Array  # (1,) log(det V/λᵈ)

    def propose(self, game: Game, step: int, watched: bool, rng: Stream) -> None:
        play_member(self.lazy, game, step, _next_radius(self, game, step), rng)


class CountedAdaptive(NamedTuple):
    full: FullEnsemble
    delta: float
    log_growth: Array

    def propose(self, game: Game, step: int, watched: bool, rng: Stream) -> None:
        play_counted(self.full, game, step, watched, rng)
        rescale(self.full, game, _next_radius(self, game, step))

    def list_members(self, game: Game) -> Array:
        return self.full.list_members(game)


@kernel
def _next_radius(policy: Adaptive | CountedAdaptive, game: Game, step: int) -> float:
    log_growth = policy.log_growth[0] + np.log(game.latest[LEVERAGE]) if step else 0.0
    policy.log_growth[0] = log_growth
    return _adaptive_radius(game.lam, policy.delta, log_growth)


class CoinHistory(NamedTuple):
    """Bernoulli LinPHE. The pseudo-rewards of one arm's pulls are drawn as one sum."""

    pseudo_rewards: int
    low: float
    high: float
    pulled: Array  # (T, d), on the unit ball only

    def propose(self, game: Game, step: int, watched: bool, rng: Stream) -> None:
        assign(game.theta, game.moment)
        for k in range(len(game.arms)):
            add(game.theta, _toss(self, int(game.pulls[k]), rng), game.arms[k])
        if step and len(self.pulled):
            assign(self.pulled[step - 1], game.arm)
            for earlier in range(step):
                add(game.theta, _toss(self, 1, rng), self.pulled[earlier])
        solve(game, game.theta, game.theta)
        for i in range(game.dim):
            game.theta[i] /= self.pseudo_rewards + 1
            if step < game.dim:
                game.theta[i] = draw_normal(rng)


def new_coin_history(policy: BernoulliLinPHE, problem: Problem, horizon: int) -> CoinHistory:
    low, high = map(float, policy.reward_range)
    pulled = padded(horizon if problem.arms is None else 0, problem.dim)
    return CoinHistory(int(policy.pseudo_rewards), low, high, pulled)


@kernel
def _toss(policy: CoinHistory, pulls: int, rng: Stream) -> float:
    coins = policy.pseudo_rewards * pulls
    return coins * policy.low + (policy.high - policy.low) * draw_heads(rng, coins)
