"""Loading the workers' libraries once, while the main process loads its own.

This changes how the whole process starts workers. So `python -m theory_check` does it, and a
program that imports the package does not.
"""

import signal
import sys
from multiprocessing import forkserver


def head_start(module: str) -> None:
    """Have workers forked from a server that starts to import `module` now."""
    if sys.platform != "linux":  # elsewhere, forking is missing or unsafe
        return
    forkserver.set_forkserver_preload([module])
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)  # inherited, so Ctrl-C is ours alone
    try:
        forkserver.ensure_running()
    except OSError:  # the temporary folder's path is too long for a socket
        return
    finally:
        signal.signal(signal.SIGINT, handler)
    from joblib.externals.loky.backend.context import set_start_method

    set_start_method("forkserver")
