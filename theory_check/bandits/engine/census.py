"""The literal ensemble: every member makes every draw, so every member can be counted.

The members counted are the members that play. The selected member is brought up to date at once.
The rest follow when several rounds are pending, so that they are read from memory once for all of
those rounds. What is found of a round is therefore noted a little later.
"""

from typing import NamedTuple

import numpy as np

from theory_check.bandits.engine import pending_rounds
from theory_check.bandits.engine.bandit import (
    LEVERAGE,
    REWARD,
    Bandit,
    clear_span,
    estimate,
    is_confined,
    note_survey,
    solve,
    widen_span,
    width,
)
from theory_check.bandits.engine.experiment import AnyEnsemble, Experiment, Overhead, Workload
from theory_check.bandits.engine.pending_rounds import ERRORS, RISE, SQUARES, TILDE, Pending, Rules
from theory_check.bandits.engine.simd.draws import draw_index, fill
from theory_check.bandits.engine.simd.jit import inlined, kernel
from theory_check.bandits.engine.simd.streams import Stream
from theory_check.bandits.engine.simd.vectors import (
    WIDE,
    add,
    assign,
    dot,
    load_wide,
    padded,
    round_up,
    store,
)
from theory_check.bandits.laws import LAWS, Array


class AllMembers(NamedTuple):
    members: int
    drawn: int  # members, rounded up, since draws are made a vector at a time
    scale: float
    law: int
    round_robin: bool
    lift: float
    cap: float
    radius: bool
    horizon: int
    tiles: Array
    pending: Pending  # whose unused rows have a gain of zero, and so move nobody
    centre: Array  # θ̂


def list_all(full: AllMembers, bandit: Bandit) -> Array:
    dim, (_, draws, arms, gains, _) = bandit.dim, full.pending
    # A row for each coordinate: NumPy is slow along an axis as short as d often is.
    tiles = full.tiles[:, TILDE:].reshape(-1, dim, WIDE)
    tildes = tiles.swapaxes(0, 1).copy().reshape(dim, -1)
    for row in np.flatnonzero(gains.any(axis=1)):
        tildes += gains[row, :dim, None] * (full.scale * draws[row] - arms[row, :dim] @ tildes)
    return np.asarray((full.centre[:dim, None] + tildes[:, : full.members]).T)


@inlined
def play_counted(full: AllMembers, bandit: Bandit, step: int, watched: bool, rng: Stream) -> None:
    """Draw for every member, and set θ_t to one of them."""
    pending = full.pending
    row = step % len(pending.rounds)
    if step == 0:
        _initialise(full, bandit, rng)
    else:
        _queue(pending, row, bandit, full.centre)
        fill(full.law, rng, pending.draws[row, : full.drawn])
    pending.rounds[row]["watched"] = watched
    if watched:
        pending.rounds[row]["threshold"] = full.lift * full.scale * width(bandit, bandit.best_arm)
    member = step % full.members if full.round_robin else draw_index(rng, full.members)
    _copy_member(full.tiles, member, bandit.theta)
    for waiting in range(row + 1):
        draw = full.scale * pending.draws[waiting, member]
        add(bandit.theta, draw - dot(pending.arms[waiting], bandit.theta), pending.gains[waiting])
    estimate(bandit, full.centre)
    add(bandit.theta, 1.0, full.centre)
    if row + 1 == len(pending.rounds) or step + 1 == full.horizon:
        _catch_up(full, bandit, row + 1)


@kernel
def rescale(full: AllMembers, bandit: Bandit, factor: float) -> None:
    """θ_t ← θ̂ + factor·θ̃."""
    for i in range(bandit.dim):
        bandit.theta[i] = full.centre[i] + factor * (bandit.theta[i] - full.centre[i])


def counted_overhead(policy: AnyEnsemble, load: Workload) -> Overhead:
    floats = load.dim + 3 + most_pending(policy.members)
    return Overhead(policy.members * (2 + 0.15 * load.dim), policy.members * floats)


def most_pending(members: int) -> int:
    """The rounds that a census lets wait. More spare the cache, but slow the selected member."""
    return 4 if members < 2000 else 16


def new_all_members(
    policy: AnyEnsemble, experiment: Experiment, law: str = "gaussian", round_robin: bool = False
) -> AllMembers:
    dim, census = experiment.problem.dim, experiment.census
    assert census
    return AllMembers(
        members=policy.members,
        drawn=round_up(policy.members),
        scale=float(policy.scale),
        law=LAWS.index(law),
        round_robin=round_robin,
        lift=float(census.lift),
        cap=float(census.cap),
        radius=bool(census.radius),
        horizon=experiment.horizon,
        tiles=padded(-(-policy.members // WIDE), TILDE + dim * WIDE),
        pending=pending_rounds.new_pending(most_pending(policy.members), policy.members, dim),
        centre=padded(dim),
    )


@kernel
def _copy_member(tiles: Array, member: int, out: Array) -> None:
    tile = tiles[member // WIDE]
    for i in range((len(tile) - TILDE) // WIDE):
        out[i] = tile[TILDE + i * WIDE + member % WIDE]


@kernel
def _initialise(full: AllMembers, bandit: Bandit, rng: Stream) -> None:
    """The first pending round changes nothing, but can be surveyed."""
    for index in range(len(full.tiles)):
        tile, draws = full.tiles[index], full.pending.draws[0]
        tile[:] = 0.0
        for i in range(bandit.dim):
            fill(full.law, rng, draws[: min(WIDE, full.drawn - index * WIDE)])
            tilde = full.scale / np.sqrt(bandit.lam) * load_wide(draws, 0)
            error = tilde - bandit.truth[i]
            store(tile, TILDE + i * WIDE, tilde)
            store(tile, RISE, load_wide(tile, RISE) + bandit.best_arm[i] * tilde)
            store(tile, SQUARES, load_wide(tile, SQUARES) + bandit.lam * tilde * tilde)
            store(tile, ERRORS, load_wide(tile, ERRORS) + bandit.lam * error * error)
    for lane in range((full.members - 1) % WIDE + 1, WIDE):  # so that the padding never counts
        full.tiles[-1, RISE + lane] = full.tiles[-1, ERRORS + lane] = -np.inf
    blank = full.pending.rounds[0]
    blank["best_gain"] = blank["shrink"] = blank["noise"] = full.pending.draws[0] = 0.0
    clear_span(bandit)
    for member in range(full.members):
        if not is_confined(bandit):
            break
        _copy_member(full.tiles, member, bandit.theta)
        widen_span(bandit, bandit.theta)


@kernel
def _queue(pending: Pending, row: int, bandit: Bandit, centre: Array) -> None:
    """Add the latest pull to the pending rounds. `centre` is θ̂ from before it."""
    this, reward = pending.rounds[row], bandit.latest[REWARD]
    assign(pending.arms[row], bandit.arm)
    solve(bandit, pending.gains[row], bandit.arm)
    this["best_gain"] = dot(bandit.best_arm, pending.gains[row])
    this["shrink"] = 1 / bandit.latest[LEVERAGE]
    this["noise"] = reward - dot(bandit.arm, bandit.truth)
    this["innovation"] = reward - dot(bandit.arm, centre)


@inlined
def _catch_up(full: AllMembers, bandit: Bandit, count: int) -> None:
    pending_rounds.update_members(
        full.tiles, full.members, full.pending, count, Rules(full.scale, full.cap, full.radius)
    )
    for row in range(count):
        this = full.pending.rounds[row]
        full.pending.gains[row] = 0.0
        if this["watched"]:
            optimistic, counting = this["optimistic"], this["optimistic"] - this["beyond"]
            radius = np.sqrt(this["farthest"]) if full.radius else np.nan
            note_survey(bandit, optimistic / full.members, counting / full.members, radius)
