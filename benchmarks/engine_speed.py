"""The engine's speed and memory, as ratios within one run. Needs Linux, to keep to one core.

    python benchmarks/engine_speed.py [workers] [peers] [scaling] [census] [memory]

runs those parts, or else all of them.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import multiprocessing
import runpy
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np

import theory_check as tc
from theory_check.bandits.engine.batches import summarise_runs
from theory_check.bandits.engine.experiment import Census, Experiment
from theory_check.bandits.theory.setting import Setting
from theory_check.checker.running.fingerprint import processor
from theory_check.papers.lee_oh_2024.formulas.ensemble_size import theorem_ensemble

DIM, NUM_ARMS, HORIZON, RUNS, MEMBERS = 10, 50, 1000, 256, 100
PAPER_MEMBERS = theorem_ensemble(Setting(DIM, NUM_ARMS, 10_000)).members
NORMALS = 10**8

_DIRECTIONS = np.random.default_rng(0).standard_normal((NUM_ARMS + 1, DIM))
_DIRECTIONS /= np.linalg.norm(_DIRECTIONS, axis=1, keepdims=True)
PROBLEM = tc.Problem(_DIRECTIONS[1:], _DIRECTIONS[0])


def engine(members=MEMBERS, horizon=HORIZON, runs=RUNS, **options):
    return tc.simulate(PROBLEM, tc.Ensemble(members), horizon, runs, **options).regret


def race(contenders, clock=time.process_time, repeats=7):
    """Each one's best time, and its result. They take turns, so a busy spell slows them all."""
    results = {name: contender() for name, contender in contenders.items()}  # compiles, too
    seconds = dict.fromkeys(contenders, np.inf)
    for _ in range(repeats):
        for name, contender in contenders.items():
            start = clock()
            contender()
            seconds[name] = min(seconds[name], clock() - start)
    return seconds, results


def against_peers():
    import peers  # once on one core, as JAX sizes its threads when it loads

    sizes = (PROBLEM, MEMBERS, HORIZON)
    seconds, regrets = race(
        {
            "simulate": engine,
            "NumPy, a loop": partial(peers.numpy_loop, *sizes, 16),
            "NumPy, batched, vector sums": partial(peers.numpy_batched, *sizes, RUNS, False),
            "NumPy, batched, sums by arm": partial(peers.numpy_batched, *sizes, RUNS, True),
            "JAX": peers.jax_scanned(*sizes, RUNS),
            "bayesianbandits": partial(peers.bayesianbandits, PROBLEM, HORIZON, 2),
            "mabwiser": partial(peers.mabwiser, PROBLEM, HORIZON, 2),
        }
    )
    speeds = {name: len(regret) * HORIZON / seconds[name] for name, regret in regrets.items()}
    for name, regret in regrets.items():
        print(
            f"{name:28}{speeds[name]:11,.0f} rounds/s; simulate is "
            f"{speeds['simulate'] / speeds[name]:6.1f} times that; mean regret "
            f"{regret.mean():.0f} ± {regret.std(ddof=1) / np.sqrt(len(regret)):.0f}"
        )


def scaling():
    usual, *others = race(
        {
            "usual": engine,
            "m = 1": partial(engine, members=1),
            "m = 3,000,000": partial(engine, members=3_000_000),
            "ten times the horizon": partial(engine, horizon=10 * HORIZON),
            "ten times the runs": partial(engine, runs=10 * RUNS),
        }
    )[0].items()
    for name, seconds in others:
        print(f"{name}: {seconds / usual[1]:.2f} times the time")
    for name, run in {
        "m = 100": partial(engine, runs=1),
        f"m = {PAPER_MEMBERS:,}": partial(engine, PAPER_MEMBERS, runs=1),
    }.items():
        _horizons(name, run, (10**4, 10**5, 10**6, 10**7))
    _horizons("a census, m = 4,000", partial(engine, 4000, runs=1, census=True), (1000, 10**4))


def _horizons(name, run, horizons):
    seconds = race({horizon: partial(run, horizon=horizon) for horizon in horizons}, repeats=3)[0]
    steps = (
        f"{seconds[far] / seconds[near]:.1f} to T = {far:.0e}" for near, far in pairwise(horizons)
    )
    print(f"ten times the horizon, {name}: {', '.join(steps)}")


def _numpy_normals(rng, out):
    for _ in range(NORMALS // len(out)):
        rng.standard_normal(out=out)


def _capped_census(members, horizon):
    """As the optimism checks have it, which also follow each member's ‖θ̃‖_V."""
    rounds = np.arange(1, horizon + 1)
    experiment = Experiment(PROBLEM, tc.Ensemble(members), rounds, Census(cap=5.0))
    return summarise_runs(experiment, lambda trace: trace.radius, 1, np.random.SeedSequence(0))


def census():
    """Every round is surveyed. NumPy only draws, into a buffer that stays in the cache."""
    for members in (1000, 4000, 20_000, PAPER_MEMBERS, 10**6):
        horizon = max(NORMALS // members, 500)
        theirs, plain, capped = race(
            {
                "NumPy": partial(_numpy_normals, np.random.default_rng(0), np.empty(4000)),
                "plain": partial(engine, members, horizon, 1, census=True),
                "capped": partial(_capped_census, members, horizon),
            },
            repeats=3,
        )[0].values()
        theirs *= members * horizon / NORMALS
        print(
            f"census, m = {members:,}, T = {horizon:,}: {theirs / plain:.2f} times NumPy's normals "
            f"per second, or {theirs / capped:.2f} with a cap"
        )


class Guesser:
    """About as little as a policy can do, so that the loop around it is most of the time."""

    def __init__(self, setup):
        self.sample = partial(setup.rng.standard_normal, setup.dim)

    def update(self, arm, reward):
        pass


def _bare_loop(factory, runs):
    rng, arms = np.random.default_rng(0), PROBLEM.arms
    means = (arms @ PROBLEM.theta).tolist()
    for _ in range(runs):
        policy = factory(tc.Setup(arms, DIM, HORIZON, 1.0, 1.0, 8, rng))
        for noise in rng.standard_normal(HORIZON).tolist():
            pulled = (arms @ policy.sample()).argmax()
            policy.update(arms[pulled], means[pulled] + noise)


def own_policy():
    examples = Path(__file__).parents[1] / "examples"
    for factory in runpy.run_path(examples / "my_ensemble.py")["MyEnsemble"], Guesser:
        bare, ours = race(
            {
                "bare": partial(_bare_loop, factory, 32),
                "simulate": partial(tc.simulate, PROBLEM, factory, HORIZON, 32),
            }
        )[0].values()
        print(f"{factory.__name__} under simulate: {bare / ours:.0%} of a bare loop's speed")


def workers():
    contenders = {jobs: partial(engine, runs=80 * RUNS, jobs=jobs) for jobs in (1, 2)}
    one, two = race(contenders, time.perf_counter)[0].values()
    print(f"two workers: {one / two:.2f} times as fast as one")


def _peak_megabytes(policy, horizon):
    tc.simulate(PROBLEM, policy, horizon)
    status = dict(line.split(":") for line in Path("/proc/self/status").read_text().splitlines())
    return int(status["VmHWM"].split()[0]) * 1024 / 1e6


def memory():
    paper = theorem_ensemble(Setting(DIM, NUM_ARMS, 10**7))
    for horizon in (10**7, 10**8):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            peak = fresh.submit(_peak_megabytes, paper, horizon).result()
        print(f"T = {horizon:.0e}, m = {paper.members:,}: a peak of {peak:.0f} MB")


PARTS = {
    "workers": workers,
    "peers": against_peers,
    "scaling": scaling,
    "census": census,
    "own": own_policy,
    "memory": memory,
}

if __name__ == "__main__":
    chosen = set(sys.argv[1:] or PARTS)
    if chosen - PARTS.keys():
        sys.exit(f"the parts are {', '.join(PARTS)}")
    print(f"d = {DIM}, K = {NUM_ARMS}, T = {HORIZON}, m = {MEMBERS}, on {processor()[1]}")
    for name, part in PARTS.items():
        if name in chosen:
            part()
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])  # only the first part needs two
