"""Telling whether two processes run the same code."""

import hashlib
import platform
from functools import cache
from importlib.metadata import version
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
_LIBRARIES = ("numpy", "scipy", "numba", "sympy", "hypothesis", "z3-solver", "python-flint")


@cache
def versions() -> dict[str, str]:
    names = ("theory-check", *_LIBRARIES)
    return {"python": platform.python_version(), **{name: version(name) for name in names}}


def fingerprint(*folders: str) -> str:
    """A digest of the versions, and of the source now on disk: in `folders`, or else all of it."""
    digest = hashlib.sha256(repr(versions()).encode())
    paths = [path for name in folders or ["."] for path in (_PACKAGE / name).rglob("*.py")]
    for name, path in sorted((path.relative_to(_PACKAGE).as_posix(), path) for path in paths):
        digest.update(name.encode() + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()
