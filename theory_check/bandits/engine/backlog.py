"""Taking every member of an ensemble through several rounds while it is in the cache.

With e = Z − Xᵀθ̃ and w = 1 + ‖X‖²_{V⁻¹}, a round is θ̃ += V⁻¹X·e/w and ‖θ̃‖²_V += Z² − e²/w, which
costs O(d) for each member. The same holds for θʲ − θ*, with the reward's noise added to Z.

Members lie side by side in tiles of shape (d + 3, LANES). A tile's rows are θ̃, and then x*ᵀθ̃,
‖θ̃‖²_V and ‖θʲ − θ*‖²_V.
"""

from typing import NamedTuple, TypeAlias

import numpy as np

from theory_check.bandits.engine.jit import kernel, out_of_line, stay_apart
from theory_check.bandits.engine.lanes import (
    LANES,
    Lanes,
    bits,
    count_bits,
    largest,
    load,
    padded,
    prefetch,
    store,
)
from theory_check.bandits.engine.vectors import dot
from theory_check.bandits.laws import Array

RISE, SQUARES, ERRORS = range(-3, 0)

GROUP = 4
"""The rounds that share one pass over θ̃. More would not fit the registers of AVX2."""

_AHEAD = 4 * LANES
_Sizes: TypeAlias = tuple[Lanes, Lanes, Lanes]

_ROUND = np.dtype(
    [
        ("best_gain", float),  # x*ᵀV⁻¹X/w
        ("shrink", float),  # 1/w
        ("noise", float),  # Y − Xᵀθ*
        ("innovation", float),  # Y − Xᵀθ̂
        ("watched", np.int64),
        ("threshold", float),  # the x*ᵀθ̃ that is optimistic after this round
        ("overlaps", float, GROUP),  # X times the gain of each earlier round of its group
        ("optimistic", np.int64),  # this and the rest are what `sweep` finds
        ("beyond", np.int64),  # how many of the optimistic are beyond the cap
        ("farthest", float),  # the largest ‖θʲ − θ*‖²_V
    ]
)


class Backlog(NamedTuple):
    """The rounds that the tiles have yet to see, a row for each."""

    rounds: Array
    draws: Array  # Z/s of every member
    arms: Array  # X
    gains: Array  # V⁻¹X/w


def new_backlog(rounds: int, members: int, dim: int) -> Backlog:
    rows = (padded(rounds, width) for width in (members, dim, dim))
    return Backlog(np.zeros(rounds, _ROUND), *rows)


@out_of_line
def sweep(tiles: Array, backlog: Backlog, count: int, scale: float, cap: float) -> None:
    """Take every member through the backlog's first `count` rounds, rounded up to whole groups."""
    stay_apart()
    for row in range(count):
        this = backlog.rounds[row]
        this["optimistic"], this["beyond"], this["farthest"] = 0, 0, 0.0
        for earlier in range(row - row % GROUP, row):
            this["overlaps"][earlier % GROUP] = dot(backlog.arms[row], backlog.gains[earlier])
    for index in range(len(tiles)):
        for group in range((count + GROUP - 1) // GROUP):
            _advance(tiles[index], index * LANES, backlog, group * GROUP, scale, cap * cap)


@kernel
def _advance(tile: Array, at: int, backlog: Backlog, first: int, scale: float, most: float) -> None:
    """One group of rounds. Each e comes from θ̃ before the group, less the overlaps."""
    rounds, draws, arms, gains = backlog
    a, b, c, d = np.uint64(first), np.uint64(first + 1), np.uint64(first + 2), np.uint64(first + 3)
    e_a, e_b = scale * load(draws[a], at), scale * load(draws[b], at)
    e_c, e_d = scale * load(draws[c], at), scale * load(draws[d], at)
    for i in range(len(tile) - 3):
        tilde = load(tile[i], 0)
        e_a, e_b = e_a - arms[a, i] * tilde, e_b - arms[b, i] * tilde
        e_c, e_d = e_c - arms[c, i] * tilde, e_d - arms[d, i] * tilde
    on_b, on_c, on_d = rounds[b]["overlaps"], rounds[c]["overlaps"], rounds[d]["overlaps"]
    e_b = e_b - on_b[0] * e_a
    e_c = e_c - on_c[0] * e_a - on_c[1] * e_b
    e_d = e_d - on_d[0] * e_a - on_d[1] * e_b - on_d[2] * e_c
    for i in range(len(tile) - 3):
        tilde = load(tile[i], 0) + gains[a, i] * e_a + gains[b, i] * e_b
        store(tile[i], 0, tilde + gains[c, i] * e_c + gains[d, i] * e_d)
    sizes = load(tile[RISE], 0), load(tile[SQUARES], 0), load(tile[ERRORS], 0)
    sizes = _survey(sizes, e_a, rounds[a], draws[a], at, scale, most)
    sizes = _survey(sizes, e_b, rounds[b], draws[b], at, scale, most)
    sizes = _survey(sizes, e_c, rounds[c], draws[c], at, scale, most)
    sizes = _survey(sizes, e_d, rounds[d], draws[d], at, scale, most)
    rise, squares, errors = sizes
    store(tile[RISE], 0, rise)
    store(tile[SQUARES], 0, squares)
    store(tile[ERRORS], 0, errors)


@kernel
def _survey(
    sizes: _Sizes,
    surprise: Lanes,
    this: np.void,
    normals: Array,
    at: int,
    scale: float,
    most: float,
) -> _Sizes:
    """A tile's last three rows after this round, which are added to the round's findings."""
    prefetch(normals, at + _AHEAD)
    draws = scale * load(normals, at)
    rise, squares, errors = sizes
    rise = rise + this["best_gain"] * surprise
    errors = _grown(errors, draws + this["noise"], surprise + this["innovation"], this["shrink"])
    lifted = bits(rise >= this["threshold"])
    this["optimistic"] += count_bits(lifted)
    if most < np.inf:  # nothing else needs them
        squares = _grown(squares, draws, surprise, this["shrink"])
        this["beyond"] += count_bits(lifted & bits(squares > most))
    if bits(errors > this["farthest"]):
        this["farthest"] = largest(errors)
    return rise, squares, errors


@kernel
def _grown(squares: Lanes, noise: Lanes, surprise: Lanes, shrink: float) -> Lanes:
    grown: Lanes = squares + noise * noise - shrink * surprise * surprise
    return grown
