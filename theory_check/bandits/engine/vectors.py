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
def combine(target: Array, weights: Array, rows: Array) -> None:
    """target ← Σ weights[i]·rows[i]. It must not be `weights` itself."""
    size = len(target)
    if size == LANES:
        store(target, 0, _weighted_rows(load, weights, rows, 0))
    elif size < WIDE:
        store(target, 0, _weighted_rows(load_pair, weights, rows, 0))
        if size > PAIR:
            store(target, PAIR, _weighted_rows(load, weights, rows, PAIR))
    else:
        for start in range(0, size, WIDE):
            at = min(start, size - WIDE)  # the last piece overlaps the one before
            store(target, at, _weighted_rows(load_wide, weights, rows, at))
