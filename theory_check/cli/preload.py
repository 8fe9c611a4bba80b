"""What the fork server of `head_start` loads, so that each worker is born with it."""

import gc
import os
import signal
from importlib import import_module

_PARENT = os.getppid()
_MODULES = (
    "theory_check.checker.machine.fingerprint",  # first, since it notes the source that is loaded
    "theory_check.papers.lee_oh_2024",
    "theory_check.checker.report.figures",
    "scipy.stats",
    "matplotlib.backends.backend_agg",
    "matplotlib.figure",
)


def _stop_if_orphaned(*signalled: object) -> None:
    """Or after bad input, whoever reads the command's output would wait for these imports."""
    if os.getppid() != _PARENT:
        os._exit(0)


# Each worker has one core. joblib says so only to the workers that it starts by itself.
os.environ |= dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
signal.signal(signal.SIGALRM, _stop_if_orphaned)
signal.setitimer(signal.ITIMER_REAL, 0.02, 0.02)
gc.disable()

for _module in _MODULES:
    import_module(_module)
import_module("theory_check.bandits.warm_up").load_compiler()

signal.setitimer(signal.ITIMER_REAL, 0)
gc.freeze()  # or the collector would make each worker copy the memory that they share
gc.set_threshold(50_000)
gc.enable()
