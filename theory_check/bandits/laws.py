"""Symmetric laws with variance 1, each 1-sub-Gaussian, for reward noise and perturbations."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

LAWS = ("gaussian", "rademacher", "uniform", "binomial")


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
    raise ValueError(f"unknown law {law!r}")
