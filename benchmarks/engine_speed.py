"""The engine's speed and memory, as ratios within one run. Needs Linux, to keep to one core."""

import os

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numba
import numpy as np

import theory_check as tc
from theory_check.bandits.descriptions import theorem_ensemble
from theory_check.engine.lanes import padded
from theory_check.engine.streams import SEED_SHAPE, fill_normal, new_stream, reseed
from theory_check.theory.setting import Setting

DIM, NUM_ARMS, HORIZON, RUNS, MEMBERS = 10, 50, 1000, 256, 100
REPEATS = 7

_DIRECTIONS = np.random.default_rng(0).standard_normal((NUM_ARMS + 1, DIM))
_DIRECTIONS /= np.linalg.norm(_DIRECTIONS, axis=1, keepdims=True)
PROBLEM = tc.Problem(_DIRECTIONS[1:], _DIRECTIONS[0])


def engine(members=MEMBERS, horizon=HORIZON, runs=RUNS, **options):
    return tc.simulate(PROBLEM, tc.Ensemble(members), horizon, runs, **options).regret


def race(contenders):
    """Each one's best time, and its result. They take turns, so a busy spell slows them all."""
    results = {name: contender() for name, contender in contenders.items()}  # compiles, too
    seconds = dict.fromkeys(contenders, np.inf)
    for _ in range(REPEATS):
        for name, contender in contenders.items():
            start = time.perf_counter()
            contender()
            seconds[name] = min(seconds[name], time.perf_counter() - start)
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


@numba.njit
def _our_normals(stream, seeds, out, horizon):
    reseed(stream, seeds)
    for _ in range(horizon):
        fill_normal(stream, out)


def _numpy_normals(rng, out, horizon):
    for _ in range(horizon):
        rng.standard_normal(out=out)


def census():
    """The normals alone, and a census at d = 1, show where the time goes."""
    draws, rng, stream = 2 * 10**7, np.random.default_rng(0), new_stream()
    seeds = rng.bit_generator.random_raw(SEED_SHAPE)
    line = tc.Problem([[1.0], [-1.0]], [1.0])
    for members in (1000, 4000, theorem_ensemble(Setting(DIM, NUM_ARMS, 10_000)).members):
        horizon = draws // members
        seconds = race(
            {
                "NumPy": partial(_numpy_normals, rng, np.empty(members), horizon),
                "normals": partial(_our_normals, stream, seeds, padded(members), horizon),
                "d = 1": partial(tc.simulate, line, tc.Ensemble(members), horizon, census=True),
                "census": partial(engine, members, horizon, 1, census=True),
            }
        )[0]
        theirs, normals, narrow, ours = seconds.values()
        print(
            f"census, m = {members:,}: {theirs / ours:.2f} times NumPy's normals per second. "
            f"Normals take {normals / ours:.0%} of its time, the rest of a census at d = 1 takes "
            f"{(narrow - normals) / ours:.0%}, and the other coordinates {1 - narrow / ours:.0%}"
        )


def workers():
    contenders = {jobs: partial(engine, runs=80 * RUNS, jobs=jobs) for jobs in (1, 2)}
    one, two = race(contenders)[0].values()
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


if __name__ == "__main__":
    print(f"d = {DIM}, K = {NUM_ARMS}, T = {HORIZON}, m = {MEMBERS}, best of {REPEATS}")
    workers()
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    against_peers()
    scaling()
    census()
    memory()
