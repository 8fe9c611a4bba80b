"""What the fork server of `head_start` loads, so that each worker is born with it."""

import gc
import os
from importlib import import_module

# Each worker has one core. joblib says so only to the workers that it starts by itself.
os.environ |= dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")

gc.disable()
for module in (
    "theory_check.papers.lee_oh_2024",
    "theory_check.checker.report.figures",
    "scipy.stats",
    "matplotlib.backends.backend_agg",
    "matplotlib.figure",
):
    import_module(module)
import_module("theory_check.bandits.warm_up").load_compiler()
gc.freeze()  # or the collector would make each worker copy the memory that they share
gc.set_threshold(50_000)
gc.enable()
