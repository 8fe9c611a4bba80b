"""Symmetric laws, for reward noise and perturbations."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

LAWS = ("gaussian", "rademacher", "uniform", "binomial")
"""Each has variance 1, and is 1-sub-Gaussian."""

NOISES = (*LAWS, "student", "cauchy")
"""Two heavy tails as well: Student's with 3 degrees of freedom and variance 1, and Cauchy's."""


def draw(law: str, rng: np.random.Generator, shape: int | tuple[int, ...]) -> Array:
    match law:
        case "gaussian":
            return rng.standard_normal(shape)
        case "rademacher":
            return 2.0 * rng.integers(2, size=shape) - 1
        case "uniform":
            return rng.uniform(-np.sqrt(3), np.sqrt(3), shape)
        case "binomial":
            return rng.binomial(4, 0.5, shape) - 2.0
        case "student":
            return np.asarray(rng.standard_t(3, shape) / np.sqrt(3))
        case "cauchy":
            return rng.standard_cauchy(shape)
    raise ValueError(f"unknown law {law!r}")
