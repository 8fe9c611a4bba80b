"""The state that every compiled policy shares: the problem, and ridge regression on the history.

V = RᵀR and V⁻¹ = SSᵀ. A pull changes R and S by rank one (Potter's square-root update), so a round
needs only products, which vectorise, and V⁻¹ stays positive definite. Rows are padded with zeros.
"""

from typing import NamedTuple

import numpy as np

from theory_check.bandits.engine.jit import kernel
from theory_check.bandits.engine.lanes import (
    LANES,
    PAIR,
    Loader,
    load,
    load_pair,
    padded,
    padded_copy,
    store,
    total,
)
from theory_check.bandits.engine.streams import Stream, draw_normal
from theory_check.bandits.engine.trace import Trace
from theory_check.bandits.engine.vectors import add, combine, dot, length, starts
from theory_check.bandits.laws import NOISES, Array
from theory_check.bandits.problem import Problem

TIE = 1e-12
"""A value that falls short of J(θ*) by this share of it differs only by rounding."""


# The places in `Game.latest`: three fields of the trace so far, the latest arm's reward, and its
# 1 + ‖X‖²_{V⁻¹} before that pull.
REGRET, OPTIMISTIC_ROUNDS, LAST_BEST, REWARD, LEVERAGE = range(5)


class Game(NamedTuple):
    dim: int
    arms: Array  # (K, d), with K = 0 on the unit ball
    coordinates: Array  # (d, K), padded with copies of the first arm, which wins every tie
    truth: Array  # θ*
    best_arm: Array  # x*
    bayesian: bool  # whether each run draws its own θ*
    sigma: float
    noise: int
    lam: float
    root: Array  # R
    inverse_root: Array  # S
    transposed: Array  # Sᵀ
    moment: Array  # Σ X_iY_i
    pulls: Array  # (K,) of each arm, in floats, which count exactly up to 2⁵³
    products: Array  # Σ X_iX_iᵀ, kept on the unit ball only
    span: Array  # (d, d) whose first `rank` rows are orthonormal, and span where θ_t may lie
    rank: Array  # (1,)
    theta: Array  # θ_t, which the policy writes
    arm: Array  # the latest arm
    latest: Array  # (5,)
    surveys: tuple[Array, Array, Array]  # the census fields of the trace, run after run
    surveyed: Array  # (1,) how many entries of each are filled
    scores: Array  # (K,) scratch
    work: Array  # (2, d) scratch for this module
    spare: Array  # (d,) scratch for its callers


def new_game(problem: Problem, lam: float, bayesian: bool, trace: Trace) -> Game:
    """For the runs that are to fill `trace`, in order."""
    dim = problem.dim
    arms = np.empty((0, dim)) if problem.arms is None else problem.arms
    coordinates = padded_copy(arms.T)
    coordinates[:, len(arms) :] = coordinates[:, :1]
    return Game(
        dim=dim,
        arms=padded_copy(arms),
        coordinates=coordinates,
        truth=padded_copy(problem.theta),
        best_arm=padded_copy(problem.best_arm),
        bayesian=bayesian,
        sigma=problem.sigma,
        noise=NOISES.index(problem.noise),
        lam=float(lam),
        root=padded(dim, dim),
        inverse_root=padded(dim, dim),
        transposed=padded(dim, dim),
        moment=padded(dim),
        pulls=padded(len(arms)),
        products=padded(dim, dim),
        span=padded(dim, dim),
        rank=np.full(1, dim, np.int64),
        theta=padded(dim),
        arm=padded(dim),
        latest=np.zeros(5),
        surveys=(
            trace.optimistic_fraction.ravel(),
            trace.counting_fraction.ravel(),
            trace.radius.ravel(),
        ),
        surveyed=np.zeros(1, np.int64),
        scores=padded(len(arms)),
        work=padded(2, dim),
        spare=padded(dim),
    )


def refactorise(game: Game) -> None:
    """Recompute R and S from the exact counts of pulls, which clears their rounding errors."""
    dim, count = game.dim, len(game.arms)
    if count:
        weighted = np.sqrt(game.pulls[:count, None]) * game.arms[:, :dim]
        root = np.linalg.qr(np.vstack([weighted, np.sqrt(game.lam) * np.eye(dim)]), mode="r")
        game.root[:, :dim], game.inverse_root[:, :dim] = root, np.linalg.inv(root)
        game.transposed[:, :dim] = game.inverse_root[:, :dim].T


def regression(game: Game) -> tuple[Array, Array, Array | None]:
    """V, θ̂ and the counts of pulls, without their padding."""
    dim, count = game.dim, len(game.arms)
    root, inverse_root = game.root[:, :dim], game.inverse_root[:, :dim]
    pulls = game.pulls[:count].astype(np.int64) if count else None
    return root.T @ root, inverse_root @ (game.moment[:dim] @ inverse_root), pulls


@kernel
def restart(game: Game) -> None:
    for i in range(game.dim):
        game.root[i] = game.inverse_root[i] = game.transposed[i] = game.products[i] = 0.0
        game.root[i, i] = np.sqrt(game.lam)
        game.inverse_root[i, i] = game.transposed[i, i] = 1 / np.sqrt(game.lam)
    game.moment[:] = 0.0
    game.pulls[:] = 0.0
    game.latest[:] = 0.0


@kernel
def note_survey(game: Game, optimistic: float, counting: float, radius: float) -> None:
    """A census calls this once for each checkpoint, in order, by the end of the run."""
    at = game.surveyed[0]
    shares, counting_shares, radii = game.surveys
    shares[at], counting_shares[at], radii[at] = optimistic, counting, radius
    game.surveyed[0] += 1


@kernel
def absorb(game: Game, reward: float) -> float:
    """Add the latest arm x and its reward to the regression. Returns ‖x‖²_{V⁻¹} from before.

    With f = Sᵀx and r = √(1 + ‖f‖²), R gains fxᵀ/(1 + r) and S loses Sffᵀ/(r(1 + r)).
    """
    whitened, change = game.work[0], game.work[1]
    combine(whitened, game.arm, game.inverse_root)
    variance = dot(whitened, whitened)
    leverage = 1 + variance
    stretch = np.sqrt(leverage)
    combine(change, whitened, game.transposed)
    factors = 1 / (1 + stretch), -1 / (leverage + stretch)
    for pair in range(len(change) // PAIR):
        _update_roots(load_pair, game, pair * PAIR, factors)
    if len(change) % PAIR:
        _update_roots(load, game, len(change) - LANES, factors)
    add(game.moment, reward, game.arm)
    game.latest[REWARD], game.latest[LEVERAGE] = reward, leverage
    return variance


@kernel
def _update_roots(read: Loader, game: Game, at: int, factors: tuple[float, float]) -> None:
    """One vector of each row of R, S and Sᵀ, with f and Sf in `game.work`."""
    whitened, change, (gain, loss) = game.work[0], game.work[1], factors
    arm, across, down = (
        gain * read(game.arm, at),
        loss * read(whitened, at),
        loss * read(change, at),
    )
    for i in range(len(game.root)):
        root, inverse, transposed = game.root[i], game.inverse_root[i], game.transposed[i]
        entry = whitened[i]
        store(inverse, at, read(inverse, at) + change[i] * across)
        store(transposed, at, read(transposed, at) + entry * down)
        store(root, at, read(root, at) + entry * arm)


@kernel
def solve(game: Game, out: Array, vector: Array) -> None:
    """out ← V⁻¹v."""
    combine(game.work[0], vector, game.inverse_root)
    combine(out, game.work[0], game.transposed)


@kernel
def estimate(game: Game, out: Array) -> None:
    """out ← θ̂."""
    solve(game, out, game.moment)


@kernel
def width(game: Game, vector: Array) -> float:
    """‖v‖_{V⁻¹}."""
    combine(game.work[0], vector, game.inverse_root)
    return length(game.work[0])


@kernel
def distances(game: Game, centre: Array) -> tuple[float, float, float]:
    """In the norm of V: from θ_t to `centre`, from θ_t to θ*, and from `centre` to θ*."""
    out, back = game.work[0], game.work[1]
    for at in starts(out):
        store(out, at, load(game.theta, at) - load(centre, at))
        store(back, at, load(centre, at) - load(game.truth, at))
    first = across = second = 0.0
    for i in range(len(game.root)):
        row = game.root[i]
        left, right = load(row, 0) * load(out, 0), load(row, 0) * load(back, 0)
        for at in range(LANES, len(row), LANES):
            entries = load(row, at)
            left, right = left + entries * load(out, at), right + entries * load(back, at)
        x, y = total(left), total(right)
        first, across, second = first + x * x, across + (x + y) ** 2, second + y * y
    return np.sqrt(first), np.sqrt(across), np.sqrt(second)


@kernel
def add_gaussian(game: Game, target: Array, scale: float, rng: Stream) -> None:
    """target += N(0, s²V), the law of W + Σ X_iZ_i when none of them has affected the history."""
    draws = game.work[0]
    for i in range(game.dim):
        draws[i] = scale * draw_normal(rng)
    combine(game.work[1], draws, game.root)
    add(target, 1.0, game.work[1])
