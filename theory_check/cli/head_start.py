"""Loading the libraries for the workers while the main process loads its own.

That saves a quick report about a sixth of its time. It changes how the whole process starts its
workers, so only `python -m theory_check` does it, and not a program that calls `main`.
"""

import gc
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing import forkserver


def head_start(arguments: Sequence[str]) -> None:
    gc.set_threshold(100_000)  # imports make many objects and no garbage
    if sys.platform != "linux" or arguments[:1] != ["report"] or {"-h", "--help"} & {*arguments}:
        return
    forkserver.set_forkserver_preload(["theory_check.cli.preload"])
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)  # inherited: Ctrl-C is ours to handle
    with suppress(OSError):  # the temporary folder's path may be too long for a socket
        try:
            forkserver.ensure_running()
        finally:
            signal.signal(signal.SIGINT, handler)
        from joblib.externals.loky.backend.context import set_start_method

        set_start_method("forkserver")
