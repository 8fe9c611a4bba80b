"""Linear algebra on padded vectors. A matrix is a stack of padded rows."""

import numpy as np

from theory_check.bandits.engine.jit import kernel
from theory_check.bandits.engine.lanes import (
    LANES,
    PAIR,
    WIDE,
    Lanes,
    Loader,
    load,
    load_pair,
    load_wide,
    store,
    total,
)
from theory_check.bandits.laws import Array


@kernel
def starts(vector: Array) -> range:
    return range(0, len(vector), LANES)


@kernel
def dot(left: Array, right: Array) -> float:
    products = load(left, 0) * load(right, 0)
    for at in range(LANES, len(left), LANES):
        products += load(left, at) * load(right, at)
    return float(total(products))


@kernel
def length(vector: Array) -> float:
    return float(np.sqrt(dot(vector, vector)))


@kernel
def assign(target: Array, source: Array) -> None:
    for at in starts(target):
        store(target, at, load(source, at))


@kernel
def multiply(target: Array, factor: float, source: Array) -> None:
    for at in starts(target):
        store(target, at, factor * load(source, at))


@kernel
def add(target: Array, factor: float, source: Array) -> None:
    for at in starts(target):
        store(target, at, load(target, at) + factor * load(source, at))


@kernel
def _weighted_rows(read: Loader, weights: Array, rows: Array, at: int) -> Lanes:
    lanes: Lanes = weights[0] * read(rows[0], at)
    for i in range(1, len(rows)):
        lanes += weights[i] * read(rows[i], at)
    return lanes


@kernel
def _combine_three(target: Array, weights: Array, rows: Array, at: int) -> None:
    """Three vectors in one pass, since a pass for a single vector takes as long as for two."""
    pair, third = weights[0] * load_pair(rows[0], at), weights[0] * load(rows[0], at + PAIR)
    for i in range(1, len(rows)):
        pair += weights[i] * load_pair(rows[i], at)
        third += weights[i] * load(rows[i], at + PAIR)
    store(target, at, pair)
    store(target, at + PAIR, third)


@kernel
def combine(target: Array, weights: Array, rows: Array) -> None:
    """target ← Σ weights[i]·rows[i]. It must not be `weights` itself."""
    at, rest = 0, len(target)
    while rest >= WIDE:
        store(target, at, _weighted_rows(load_wide, weights, rows, at))
        at, rest = at + WIDE, rest - WIDE
    if rest == LANES:
        store(target, at, _weighted_rows(load, weights, rows, at))
    elif rest == PAIR:
        store(target, at, _weighted_rows(load_pair, weights, rows, at))
    elif rest:
        _combine_three(target, weights, rows, at)
