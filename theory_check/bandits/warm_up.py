"""Compiling the engine ahead of a report.

The compiler keeps a few hundred megabytes for as long as its process lives. So it gets processes
of its own, and the workers only load what those leave on disk. A worker compiles for itself any
policy that it does not find there.
"""

import os
from functools import partial

import numpy as np
from joblib.externals.loky import ProcessPoolExecutor

from theory_check.bandits import policies as described
from theory_check.bandits.engine.batches import summarise_runs
from theory_check.bandits.engine.experiment import Census, Experiment
from theory_check.bandits.engine.simd.jit import MACHINE_CODE
from theory_check.bandits.problem import Problem, gap_problem
from theory_check.checker.machine.workers import run_for

_READY = "ready"


def is_compiled() -> bool:
    return bool(MACHINE_CODE.get(_READY))


def compile_engine(jobs: int) -> None:
    """Compile the policies that the claims play."""
    finite, rounds = gap_problem(2, 1), np.array([1])
    experiments = [
        Experiment(Problem.unit_ball([1, 0]), described.LinUCB(), rounds),
        Experiment(finite, described.Ensemble(1), rounds, Census()),
        Experiment(finite, described.Ensemble(1), rounds),
        Experiment(finite, described.LinUCB(), rounds),
        Experiment(finite, described.LinPHE(), rounds),
        Experiment(finite, described.LinTS(), rounds),
        Experiment(finite, described.Boundary(1, 1), rounds),
        Experiment(finite, described.ExploreThenCommit(1), rounds),
    ]
    # One job each: loky's shutdown fails on a job that is queued or cancelled.
    count = min(jobs, len(experiments))
    shares = [partial(_play_once, experiments[first::count]) for first in range(count)]
    compilers = ProcessPoolExecutor(count)
    try:
        for job in [compilers.submit(run_for, os.getpid(), share) for share in shares]:
            job.result()
    finally:
        compilers.shutdown(kill_workers=True)  # or Ctrl-C would wait for them
    MACHINE_CODE.put(_READY, True)


def _play_once(experiments: list[Experiment]) -> None:
    for experiment in experiments:
        summarise_runs(experiment, lambda trace: trace.regret, 1, np.random.SeedSequence(0))


def load_compiler() -> None:
    """Do now what a process otherwise does when it first plays a run."""
    from theory_check.bandits.engine.simd.compiler import load_registries

    load_registries()
