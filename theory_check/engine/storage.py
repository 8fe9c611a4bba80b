"""Where things are kept between runs."""

import atexit
import hashlib
import os
import shutil
import sys
import tempfile
from functools import cache
from importlib.metadata import version
from pathlib import Path

import platformdirs

VARIABLE = "THEORY_CHECK_CACHE"
PACKAGE = Path(__file__).parents[1]


def cache_folder() -> Path:
    """The user's cache folder or, if it cannot be written, one that lasts as long as this run."""
    folder = Path(os.environ.get(VARIABLE) or platformdirs.user_cache_path("theory-check"))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        folder = Path(tempfile.mkdtemp(prefix="theory-check-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        os.environ[VARIABLE] = str(folder)  # for the workers
    return folder


@cache
def compiled_folder() -> Path:
    """The folder for this very source's machine code.

    Numba notices a change to a cached function's own file, but not to the files that it calls.
    """
    paths = sorted([*(PACKAGE / "engine").rglob("*.py"), *(PACKAGE / "bandits").glob("*.py")])
    sources = [(path, path.stat().st_mtime, path.read_bytes()) for path in paths]
    digest = hashlib.sha256(repr([sys.version, version("numba"), sources]).encode())
    return cache_folder() / "compiled" / digest.hexdigest()[:16]
