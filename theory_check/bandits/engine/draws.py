"""Compiled draws from the laws of `bandits.laws`, which are numbered by their place in NOISES."""

import numpy as np

from theory_check.bandits.engine.jit import kernel, out_of_line, stay_apart
from theory_check.bandits.engine.lanes import count_bits
from theory_check.bandits.engine.streams import (
    RANDOM_BITS,
    Stream,
    draw_bits,
    draw_normal,
    draw_uniform,
    fill_normal,
)
from theory_check.bandits.laws import NOISES, Array

GAUSSIAN, RADEMACHER, UNIFORM, STUDENT, CAUCHY = map(
    NOISES.index, ("gaussian", "rademacher", "uniform", "student", "cauchy")
)


@kernel
def draw_heads(rng: Stream, tosses: int) -> int:
    """Binomial(tosses, ½), by counting random bits."""
    heads = 0
    for left in range(tosses, 0, -RANDOM_BITS):
        heads += count_bits(draw_bits(rng, min(left, RANDOM_BITS)))
    return heads


@out_of_line
def _draw_other_sum(law: int, rng: Stream, terms: int) -> float:
    stay_apart()
    total = 0.0
    if law == RADEMACHER:
        total = 2.0 * draw_heads(rng, terms) - terms
    elif law == UNIFORM:
        for _ in range(terms):
            total += np.sqrt(3.0) * (2 * draw_uniform(rng) - 1)
    elif law in (STUDENT, CAUCHY):
        for _ in range(terms):
            squares = 0.0
            for _ in range(3 if law == STUDENT else 1):
                squares += draw_normal(rng) ** 2
            total += draw_normal(rng) / np.sqrt(squares)
    else:
        total = draw_heads(rng, 4 * terms) - 2.0 * terms
    return total


@kernel
def draw_sum(law: int, rng: Stream, terms: float) -> float:
    """The sum of `terms` independent draws."""
    if law == GAUSSIAN:
        return float(np.sqrt(terms) * draw_normal(rng))
    return _draw_other_sum(law, rng, int(terms))


@kernel
def fill(law: int, rng: Stream, out: Array) -> None:
    """A draw for each entry of a padded vector."""
    if law == GAUSSIAN:
        fill_normal(rng, out)
    else:
        for i in range(len(out)):
            out[i] = _draw_other_sum(law, rng, 1)


@kernel
def draw_index(rng: Stream, count: int) -> int:
    """Exactly uniform on 0 … count − 1, for count ≤ 2⁵³."""
    # Up to 2⁵³, rounding never carries a quotient past a whole number, and floats divide faster.
    span = np.floor((1 << RANDOM_BITS) / count)
    while True:
        quotient = np.int64(draw_bits(rng, RANDOM_BITS) / span)
        if quotient < count:
            return int(quotient)
