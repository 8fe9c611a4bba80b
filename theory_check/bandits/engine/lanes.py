"""SIMD vectors for compiled code, which Numba lacks.

Its own vectoriser leaves short loops scalar. LLVM maps these vectors onto whatever registers the
processor has. Nothing checks bounds, so they are used only on arrays from `padded`.
"""

import math
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from theory_check.bandits.engine.jit import Deferred
from theory_check.bandits.laws import Array

LANES = 8
PAIR, WIDE = 2 * LANES, 4 * LANES
"""Several registers at once, whose sums do not wait for one another."""

_ALIGNMENT = 64


def round_up(count: int, multiple: int = LANES) -> int:
    return -(-count // multiple) * multiple


def padded(*shape: int) -> Array:
    """Zeros whose rows are a whole number of vectors, each within one cache line."""
    shape = (*shape[:-1], round_up(shape[-1]))
    size = math.prod(shape)
    spare = np.zeros(size + LANES)
    start = -spare.ctypes.data % _ALIGNMENT // spare.itemsize
    return spare[start : start + size].reshape(shape)


def padded_copy(values: Array) -> Array:
    copy = padded(*values.shape)
    copy[..., : values.shape[-1]] = values
    return copy


Lanes: TypeAlias = Array
"""A vector in registers. It has an array's arithmetic, shifts and comparisons, and no more."""

Loader: TypeAlias = Callable[[Array, int], Lanes]

load: Loader = Deferred("intrinsics", "load")
load_pair: Loader = Deferred("intrinsics", "load_pair")
load_wide: Loader = Deferred("intrinsics", "load_wide")
store: Callable[[Array, int, Lanes], None] = Deferred("intrinsics", "store")
prefetch: Callable[[Array, int], None] = Deferred("intrinsics", "prefetch")
gather: Callable[[Array, Array, int, int], Lanes] = Deferred("intrinsics", "gather")
as_floats: Callable[[Lanes], Lanes] = Deferred("intrinsics", "as_floats")
where: Callable[[Lanes, Lanes, Lanes | float], Lanes] = Deferred("intrinsics", "where")
bits: Callable[[Lanes], int] = Deferred("intrinsics", "bits")
total: Callable[[Lanes], float] = Deferred("intrinsics", "total")
largest: Callable[[Lanes], float] = Deferred("intrinsics", "largest")
count_bits: Callable[[int], int] = Deferred("intrinsics", "count_bits")
lowest_bit: Callable[[int], int] = Deferred("intrinsics", "lowest_bit")

# As many lanes as fill an eighth of the processor's vector registers.
load_native: Loader = Deferred("compiler", "load_native")
native_lanes: Callable[[], int] = Deferred("compiler", "native_lanes")
