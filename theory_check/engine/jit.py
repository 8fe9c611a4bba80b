"""How the engine's functions are compiled."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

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
    return cast(Function, numba.njit(**OPTIONS, cache=True)(function))


def source_digest() -> str:
    """A digest of all the source that compiled code may include.

    Numba notices changes only to an entry point's own file, and to the values it closes over.
    An entry point that calls into other files closes over this.
    """
    engine = Path(__file__).parent
    paths = sorted([*engine.rglob("*.py"), *(engine.parent / "bandits").glob("*.py")])
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()
