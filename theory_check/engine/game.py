"""The state that every compiled policy shares: the problem, and ridge regression on the history.

V is kept as UᵀDU with U unit upper triangular. A pull is absorbed by Givens rotations without
square roots (Gentleman 1973). That is a QR update, so it does not drift as an updated V⁻¹ does.
"""

from typing import NamedTuple

import numpy as np

from theory_check.bandits.laws import NOISES, Array
from theory_check.bandits.problem import Problem
from theory_check.engine.jit import kernel


class Game(NamedTuple):
    coordinates: Array  # (d, K), an arm to a column; K = 0 on the unit ball
    truth: Array  # θ*
    best_arm: Array  # x*
    bayesian: bool  # whether each run draws its own θ*
    sigma: float
    noise: int
    lam: float
    upper: Array  # U
    diagonal: Array  # D
    moment: Array  # Σ X_iY_i
    pulls: Array  # (K,) pulls of each arm
    products: Array  # Σ X_iX_iᵀ, kept on the unit ball only
    theta: Array  # θ_t, which the policy writes
    arm: Array  # the latest arm
    leverage: Array  # (1,) 1 + ‖X‖²_{V⁻¹} of the latest arm, before it was absorbed
    census: Array  # (3,) what a policy that holds every member saw of them
    scores: Array  # (K,) scratch
    changed: Array  # (K,) scratch for arm indices
    work: Array  # (d,) scratch for this module
    spare: Array  # (d,) scratch for its callers


def new_game(problem: Problem, lam: float, bayesian: bool) -> Game:
    dim = problem.dim
    arms = np.empty((0, dim)) if problem.arms is None else problem.arms
    return Game(
        coordinates=arms.T.copy(),
        truth=problem.theta.copy(),
        best_arm=problem.best_arm.copy(),
        bayesian=bayesian,
        sigma=problem.sigma,
        noise=NOISES.index(problem.noise),
        lam=float(lam),
        upper=np.zeros((dim, dim)),
        diagonal=np.zeros(dim),
        moment=np.zeros(dim),
        pulls=np.zeros(len(arms), dtype=np.int64),
        products=np.zeros((dim, dim)),
        theta=np.zeros(dim),
        arm=np.zeros(dim),
        leverage=np.ones(1),
        census=np.full(3, np.nan),
        scores=np.zeros(len(arms)),
        changed=np.zeros(len(arms), dtype=np.uint64),
        work=np.zeros(dim),
        spare=np.zeros(dim),
    )


@kernel
def dot(left: Array, right: Array) -> float:
    total = 0.0
    for i in range(len(left)):
        total += left[i] * right[i]
    return total


@kernel
def assign(target: Array, source: Array) -> None:
    for i in range(len(target)):
        target[i] = source[i]


@kernel
def add(target: Array, factor: float, source: Array) -> None:
    for i in range(len(target)):
        target[i] += factor * source[i]


@kernel
def restart(game: Game) -> None:
    game.upper[:] = 0.0
    game.products[:] = 0.0
    game.diagonal[:] = game.lam
    game.moment[:] = 0.0
    game.pulls[:] = 0


@kernel
def absorb(game: Game, reward: float) -> None:
    """Add the latest arm and its reward to the regression."""
    row, weight = game.work, 1.0
    assign(row, game.arm)
    add(game.moment, reward, row)
    for i in range(len(row)):
        pivot = row[i]
        if pivot == 0:
            continue
        grown = game.diagonal[i] + weight * pivot * pivot
        keep, mix = game.diagonal[i] / grown, weight * pivot / grown
        game.diagonal[i] = grown
        weight *= keep
        for k in above(i, len(row)):
            old = game.upper[i, k]
            game.upper[i, k] = keep * old + mix * row[k]
            row[k] -= pivot * old
    game.leverage[0] = 1 / weight


@kernel
def above(index: int, size: int) -> range:
    """index + 1 … size − 1, unsigned, so that Numba does not test each for a negative index."""
    return range(np.uint64(index + 1), np.uint64(size))


@kernel
def _forward(game: Game, vector: Array) -> None:
    """v ← U⁻ᵀv."""
    for i in range(len(vector)):
        pivot = vector[i]
        for k in above(i, len(vector)):
            vector[k] -= game.upper[i, k] * pivot


@kernel
def solve(game: Game, vector: Array) -> None:
    """v ← V⁻¹v."""
    _forward(game, vector)
    for i in range(len(vector) - 1, -1, -1):
        entry = vector[i] / game.diagonal[i]
        for k in above(i, len(vector)):
            entry -= game.upper[i, k] * vector[k]
        vector[i] = entry


@kernel
def estimate(game: Game, out: Array) -> None:
    """out ← θ̂."""
    assign(out, game.moment)
    solve(game, out)


@kernel
def width(game: Game, vector: Array) -> float:
    """‖v‖_{V⁻¹}."""
    assign(game.work, vector)
    _forward(game, game.work)
    total = 0.0
    for i in range(len(vector)):
        total += game.work[i] ** 2 / game.diagonal[i]
    return float(np.sqrt(total))


@kernel
def distance(game: Game, left: Array, right: Array) -> float:
    """‖left − right‖_V."""
    total = 0.0
    for i in range(len(left)):
        entry = left[i] - right[i]
        for k in above(i, len(left)):
            entry += game.upper[i, k] * (left[k] - right[k])
        total += game.diagonal[i] * entry * entry
    return float(np.sqrt(total))


@kernel
def add_gaussian(game: Game, target: Array, scale: float, rng: np.random.Generator) -> None:
    """target += N(0, s²V), the law of W + Σ X_iZ_i when none of them has affected the history."""
    for i in range(len(target)):
        draw = scale * np.sqrt(game.diagonal[i]) * rng.standard_normal()
        target[i] += draw
        for k in above(i, len(target)):
            target[k] += game.upper[i, k] * draw
