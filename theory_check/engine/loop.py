"""The one loop that plays every policy.

A compiled policy is a NamedTuple of its state, with a method `propose` that writes θ_t into
`game.theta`. Step 0 tells it that a new run has begun.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba.extending import overload

from theory_check.bandits.laws import Array
from theory_check.engine.draws import draw_noise
from theory_check.engine.game import (
    Game,
    absorb,
    add,
    assign,
    distance,
    dot,
    estimate,
    restart,
    width,
)
from theory_check.engine.jit import NO_ALLOCATION, entry_point, kernel
from theory_check.engine.trace import Trace


def propose(policy: Any, game: Game, step: int, watched: bool, rng: np.random.Generator) -> None:
    policy.propose(game, step, watched, rng)


def _compile_propose(policy: Any, game: Any, step: Any, watched: Any, rng: Any) -> Any:
    return policy.instance_class.propose


overload(propose, strict=False, jit_options={**NO_ALLOCATION, "forceinline": True})(
    _compile_propose
)


@kernel
def _pull_from_ball(game: Game) -> None:
    length = np.sqrt(dot(game.theta, game.theta))
    game.arm[:] = 0.0
    if length > 0:
        add(game.arm, 1 / length, game.theta)
    else:
        game.arm[0] = 1.0
    for i in range(len(game.arm)):
        add(game.products[i], game.arm[i], game.arm)


@kernel
def _pull(game: Game) -> int:
    """Set `game.arm` to argmax xᵀθ_t, and return its index, or −1 on the unit ball."""
    if len(game.pulls) == 0:
        _pull_from_ball(game)
        return -1
    game.scores[:] = 0.0
    theta, rows, paired = game.theta, game.coordinates, len(game.theta) // 2 * 2
    for i in range(0, paired, 2):  # two coordinates a pass, which halves the stores
        first, second = theta[i], theta[i + 1]
        for k in range(len(game.scores)):
            game.scores[k] += first * rows[i, k] + second * rows[i + 1, k]
    if paired < len(theta):
        add(game.scores, theta[paired], rows[paired])
    index, highest = 0, game.scores[0]
    for k in range(len(game.scores)):
        score = game.scores[k]
        index = k if score > highest else index
        highest = score if score > highest else highest
    for i in range(len(game.arm)):
        game.arm[i] = game.coordinates[i, index]
    game.pulls[index] += 1
    return index


@kernel
def _draw_truth(game: Game, rng: np.random.Generator) -> None:
    for i in range(len(game.truth)):
        game.theta[i] = game.truth[i] = rng.standard_normal()
    _pull(game)
    assign(game.best_arm, game.arm)


@kernel
def _record(game: Game, trace: Trace, at: tuple[int, int], index: int, regret: float) -> None:
    estimate(game, game.spare)
    trace.regret[at] = regret
    trace.arm[at] = index
    trace.perturbation[at] = distance(game, game.theta, game.spare)
    trace.error[at] = distance(game, game.theta, game.truth)
    trace.ridge_error[at] = distance(game, game.spare, game.truth)
    trace.width[at] = width(game, game.arm)
    rise = dot(game.best_arm, game.theta) - dot(game.best_arm, game.spare)
    trace.lift[at] = rise / width(game, game.best_arm)
    trace.excess_value[at] = dot(game.arm, game.theta) - dot(game.best_arm, game.truth)
    trace.optimistic_fraction[at] = game.census[0]
    trace.counting_fraction[at] = game.census[1]
    trace.radius[at] = game.census[2]


@kernel
def _play_run(
    policy: Any,
    game: Game,
    checkpoints: Array,
    trace: Trace,
    run: int,
    rng: np.random.Generator,
    noise_rng: np.random.Generator,
) -> None:
    if game.bayesian:
        _draw_truth(game, noise_rng)
    restart(game)
    regret, recorded = 0.0, 0
    for step in range(checkpoints[-1]):
        watched = step + 1 == checkpoints[recorded]
        propose(policy, game, step, watched, rng)
        index = _pull(game)
        for i in range(len(game.arm)):
            regret += (game.best_arm[i] - game.arm[i]) * game.truth[i]
        if watched:
            _record(game, trace, (run, recorded), index, regret)
            recorded += 1
        absorb(game, dot(game.arm, game.truth) + game.sigma * draw_noise(game.noise, noise_rng))


@cache
def block_player(kind: type) -> Callable[..., None]:
    """The loop, compiled for one kind of policy."""

    def play_block(
        policy: Any,
        game: Game,
        checkpoints: Array,
        trace: Trace,
        rng: np.random.Generator,
        noise_rng: np.random.Generator,
    ) -> None:
        """Fill each row of `trace` with one run, which ends at the last checkpoint."""
        for run in range(len(trace.regret)):
            _play_run(policy, game, checkpoints, trace, run, rng, noise_rng)

    # Numba names cache files after the function, and does not lock them. With a name for each
    # kind, two processes that compile different kinds cannot mix up their code.
    play_block.__qualname__ = f"play_{kind.__name__}"
    return entry_point(play_block)
