"""How the engine's functions are compiled."""

import pickle
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps
from numba.extending import intrinsic

from theory_check.bandits.engine.machine_code import MACHINE_CODE

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered and fused, which lets them vectorise. Infinities and NaN keep their meaning.
OPTIONS = {"fastmath": {"reassoc", "contract"}, "error_model": "numpy"}

# Counting references to the arrays in a policy's state would cost more than a round does.
NO_ALLOCATION = {**OPTIONS, "_nrt": False}

# Python never calls these functions, and wrappers for it would take most of the time to compile.
_INTERNAL = {**NO_ALLOCATION, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a function that allocates nothing."""
    return cast(Function, numba.njit(**_INTERNAL, forceinline=True)(function))


def pasted(function: Function) -> Function:
    """A kernel that wraps long ones. Numba would otherwise compile them all again for it."""
    return cast(Function, numba.njit(**_INTERNAL, inline="always")(function))


def out_of_line(function: Function) -> Function:
    """A kernel that is too rare to be worth copying into its callers. It calls `stay_apart`."""
    return cast(Function, numba.njit(**_INTERNAL, forceinline=False)(function))


def _forbid_inlining(typing: Any) -> Any:
    return numba.void(), lambda context, builder, *_: builder.function.attributes.add("noinline")


stay_apart = intrinsic(_forbid_inlining)


def allocating(function: Function) -> Function:
    return cast(Function, numba.njit(**OPTIONS, _nrt=True)(function))


def entry_point(function: Function, allocates: bool = True) -> Function:
    """Compile a function that Python calls, and keep its machine code on disk."""
    options = OPTIONS if allocates else NO_ALLOCATION
    compiled = numba.njit(**options, nogil=True)(function)  # so that Dask's heartbeat goes on
    compiled._cache = _MachineCode(function.__qualname__)
    return cast(Function, compiled)


class _MachineCode(NullCache):  # type: ignore[misc]
    """Numba's own cache has no checksum, and misses a change to a function that is only called."""

    def __init__(self, name: str) -> None:
        self.name = name

    def _key(self, signature: Any, context: Any) -> Any:
        return self.name, str(signature), context.codegen().magic_tuple()  # names the processor

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        stored = MACHINE_CODE.get(self._key(signature, context))
        return stored and CompileResult._rebuild(context, *pickle.loads(stored))

    def save_overload(self, signature: Any, result: Any) -> None:
        MACHINE_CODE.put(self._key(signature, result.target_context), dumps(result._reduce()))
