"""Hypothesis strategies. They draw small integers, so a witness has short decimals.

Each is built once, since Hypothesis takes longer to validate a strategy than to draw from it.
"""

from functools import cache

import numpy as np
from hypothesis import strategies as st

from theory_check.bandits.laws import Array

seeds = st.integers(0, 99)
large_lams = st.sampled_from([1.0, 1.5, 2.0, 4.0, 10.0])
any_lams = st.sampled_from([1.0, 0.5, 2.0, 0.25, 0.1, 10.0, 0.01])


@cache
def tenths(low: int, high: int) -> st.SearchStrategy[float]:
    return st.integers(low, high).map(lambda numerator: numerator / 10)


@cache
def vectors(dim: int, largest: int = 10) -> st.SearchStrategy[Array]:
    """Coordinates in tenths, up to `largest` tenths."""
    return st.lists(tenths(-largest, largest), min_size=dim, max_size=dim).map(np.array)


@cache
def unit_ball_vectors(dim: int) -> st.SearchStrategy[Array]:
    """Vectors of length at most 1. The longer ones are scaled to it, so many have length 1."""
    return vectors(dim).map(lambda vector: vector / max(1.0, np.linalg.norm(vector)))


@cache
def arm_lists(dim: int, fewest: int, most: int) -> st.SearchStrategy[Array]:
    """Shape (n, d). Repeated, collinear and zero arms all occur."""
    rows = st.lists(unit_ball_vectors(dim), min_size=fewest, max_size=most)
    return rows.map(lambda arms: np.reshape(arms, (-1, dim)))
