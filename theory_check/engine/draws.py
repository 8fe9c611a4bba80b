"""Compiled draws from the laws of `bandits.laws`, which are numbered by their place in NOISES."""

import numpy as np

from theory_check.bandits.laws import NOISES
from theory_check.engine.jit import kernel

GAUSSIAN, RADEMACHER, UNIFORM, STUDENT, CAUCHY = map(
    NOISES.index, ("gaussian", "rademacher", "uniform", "student", "cauchy")
)

_RANDOM_BITS = 53  # Generator.random() is a uniform integer of this many bits, over 2⁵³


@kernel
def draw_heads(rng: np.random.Generator, tosses: int) -> int:
    """Binomial(tosses, ½), by counting random bits."""
    heads = 0
    while tosses > 0:
        bits = int(rng.random() * (1 << min(tosses, _RANDOM_BITS)))
        while bits:
            bits &= bits - 1
            heads += 1
        tosses -= _RANDOM_BITS
    return heads


@kernel
def draw_sum(law: int, rng: np.random.Generator, terms: int) -> float:
    """The sum of `terms` independent draws."""
    if law == GAUSSIAN:
        return float(np.sqrt(terms) * rng.standard_normal())
    if law == UNIFORM:
        total = 0.0
        for _ in range(terms):
            total += 2 * rng.random() - 1
        return float(np.sqrt(3.0) * total)
    if law == RADEMACHER:
        return 2.0 * draw_heads(rng, terms) - terms
    return draw_heads(rng, 4 * terms) - 2.0 * terms


@kernel
def draw_noise(law: int, rng: np.random.Generator) -> float:
    if law != STUDENT and law != CAUCHY:
        return draw_sum(law, rng, 1)
    squares = 0.0
    for _ in range(3 if law == STUDENT else 1):
        squares += rng.standard_normal() ** 2
    return float(rng.standard_normal() / np.sqrt(squares))


@kernel
def draw_index(rng: np.random.Generator, count: int) -> int:
    """Exactly uniform on 0 … count − 1, for count ≤ 2⁵³. Generator.integers would allocate."""
    span = 1 << _RANDOM_BITS
    while True:
        quotient = int(rng.random() * span) // (span // count)
        if quotient < count:
            return quotient
