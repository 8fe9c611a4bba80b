"""Numba's side of `jit`, and the only module that uses names which Numba keeps private.

They may change in any release, so pyproject.toml stops at the last one that the tests have passed.
"""

import inspect
import pickle
from collections.abc import Callable, Hashable
from pathlib import Path

import numba
from numba.core.base import BaseContext
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.dispatcher import Dispatcher
from numba.core.registry import cpu_target
from numba.core.serialize import dumps
from numba.extending import overload, typeof_impl

from theory_check.bandits.engine.simd import intrinsics
from theory_check.bandits.engine.simd.jit import MACHINE_CODE, Deferred, propose
from theory_check.bandits.engine.simd.vectors import LANES, WIDE

# Sums may be reordered and fused, which lets them vectorise. Infinities and NaN keep their meaning.
_OPTIONS = {"fastmath": {"reassoc", "contract"}, "error_model": "numpy"}

# Counting references to the arrays in a policy's state would cost more than a round does.
_NO_ALLOCATION = {**_OPTIONS, "_nrt": False}

# Python never calls these functions, and wrappers for it would take most of the time to compile.
_INTERNAL = {**_NO_ALLOCATION, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}

kernel = numba.njit(**_INTERNAL, forceinline=True)
inlined = numba.njit(**_INTERNAL, inline="always")
out_of_line = numba.njit(**_INTERNAL, forceinline=False)
allocating = numba.njit(**_OPTIONS, _nrt=True)

_AVX_512 = "+avx512f" in cpu_target.target_context.codegen().magic_tuple()[-1]
load_native = intrinsics.load_wide if _AVX_512 else intrinsics.load
native_lanes = kernel(lambda: WIDE if _AVX_512 else LANES)


def entry_point(function: Callable[..., object], allocates: bool) -> Dispatcher:
    options = _OPTIONS if allocates else _NO_ALLOCATION
    compiled = numba.njit(**options, nogil=True)(function)  # so that Dask's heartbeat goes on
    compiled._cache = _MachineCode(function)
    return compiled


typeof_impl.register(
    Deferred, lambda deferred, _: cpu_target.typing_context.resolve_value_type(deferred.target)
)
overload(propose, strict=False, jit_options=_NO_ALLOCATION, inline="always")(
    lambda policy, bandit, step, watched, rng: policy.instance_class.propose
)


class _MachineCode(NullCache):  # type: ignore[misc]
    """Numba's own cache has no checksum, and misses a change to a function that is only called."""

    def __init__(self, function: Callable[..., object]) -> None:
        # With its own file, since that may lie outside the folders which key MACHINE_CODE.
        self.name = function.__qualname__, Path(inspect.getfile(function)).read_bytes()

    def _key(self, signature: object, context: BaseContext) -> Hashable:
        return self.name, str(signature), context.codegen().magic_tuple()  # names the processor

    def load_overload(self, signature: object, context: BaseContext) -> CompileResult | None:
        context.refresh()
        stored = MACHINE_CODE.get(self._key(signature, context))
        return stored and CompileResult._rebuild(context, *pickle.loads(stored))

    def save_overload(self, signature: object, result: CompileResult) -> None:
        MACHINE_CODE.put(self._key(signature, result.target_context), dumps(result._reduce()))


def load_registries() -> None:
    cpu_target.target_context.refresh()
