"""How the engine's functions are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from theory_check.engine.storage import compiled_folder

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered and fused, which lets them vectorise. Infinities and NaN keep their meaning.
OPTIONS = {"fastmath": {"reassoc", "contract"}, "error_model": "numpy"}

# Counting references to the arrays in a policy's state would cost more than a round does.
NO_ALLOCATION = {**OPTIONS, "_nrt": False}


def kernel(function: Function) -> Function:
    """Compile a function that allocates nothing."""
    return cast(Function, numba.njit(**NO_ALLOCATION, forceinline=True)(function))


def allocating(function: Function) -> Function:
    return cast(Function, numba.njit(**OPTIONS, _nrt=True)(function))


def entry_point(function: Function) -> Function:
    """Compile a function that Python calls, and keep its machine code on disk."""
    config = vars(numba.config)
    usual, config["CACHE_DIR"] = config["CACHE_DIR"], str(compiled_folder())
    try:  # Numba reads the folder here, and the user's own compiled code must not follow it
        return cast(Function, numba.njit(**OPTIONS, cache=True)(function))
    finally:
        config["CACHE_DIR"] = usual
