"""Rounds per second of `simulate` against NumPy batched over runs, in one run on one core."""

import os

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import time
from functools import partial

import numpy as np

import theory_check as tc

DIM, NUM_ARMS, HORIZON, RUNS, MEMBERS, SCALE = 10, 50, 1000, 256, 100, 1.0
REPEATS = 7


def batched_numpy(problem, by_arm):
    """Every member of every run is updated each round, in whole-array operations.

    A member's Σ X_iZ_i is kept as a vector, as the paper has it, or as one sum of Z for each arm,
    which saves a factor d in the update.
    """
    rng = np.random.Generator(np.random.SFC64(0))
    arms, means, run = problem.arms, problem.arms @ problem.theta, np.arange(RUNS)
    inverse = np.tile(np.eye(DIM), (RUNS, 1, 1))
    sums = SCALE * rng.standard_normal((RUNS, DIM, MEMBERS))
    arm_sums = np.zeros((RUNS, NUM_ARMS, MEMBERS))
    regret = np.zeros(RUNS)
    for _ in range(HORIZON):
        member = rng.integers(MEMBERS, size=RUNS)
        total = sums[run, :, member]
        if by_arm:
            total += arm_sums[run, :, member] @ arms
        pulled = np.argmax(np.einsum("rij,rj->ri", inverse, total) @ arms.T, axis=1)
        arm = arms[pulled]
        reward = means[pulled] + rng.standard_normal(RUNS)
        perturbed = reward[:, None] + SCALE * rng.standard_normal((RUNS, MEMBERS))
        if by_arm:
            arm_sums[run, pulled] += perturbed
        else:
            sums += arm[:, :, None] * perturbed[:, None, :]
        gain = np.einsum("rij,rj->ri", inverse, arm)
        inverse -= np.einsum("ri,rj->rij", gain / (1 + np.sum(arm * gain, 1))[:, None], gain)
        regret += means.max() - means[pulled]
    return regret


def engine(problem, members):
    return tc.simulate(problem, tc.Ensemble(members, SCALE), HORIZON, RUNS).regret


def main():
    directions = np.random.default_rng(0).standard_normal((NUM_ARMS + 1, DIM))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    problem = tc.Problem(directions[1:], directions[0])
    contenders = {
        "NumPy, vector sums, m = 100": partial(batched_numpy, problem, by_arm=False),
        "NumPy, sums by arm, m = 100": partial(batched_numpy, problem, by_arm=True),
        "simulate, m = 100": partial(engine, problem, MEMBERS),
        "simulate, m = 3,000,000": partial(engine, problem, 3_000_000),
    }
    regrets = {name: contender() for name, contender in contenders.items()}  # compiles, too
    seconds = dict.fromkeys(contenders, np.inf)
    for _ in range(REPEATS):  # interleaved, so that a busy spell slows every contender
        for name, contender in contenders.items():
            start = time.perf_counter()
            contender()
            seconds[name] = min(seconds[name], time.perf_counter() - start)

    print(f"d = {DIM}, K = {NUM_ARMS}, T = {HORIZON}, {RUNS} runs, best of {REPEATS}")
    for name, regret in regrets.items():
        print(
            f"{name:30}{RUNS * HORIZON / seconds[name]:12,.0f} rounds/s"
            f"   mean regret {regret.mean():.1f} ± {regret.std() / np.sqrt(RUNS):.1f}"
        )
    vector, by_arm, small, large = seconds.values()
    print(f"simulate against NumPy with vector sums: {vector / small:.1f} times as fast")
    print(f"simulate against NumPy with sums by arm: {by_arm / small:.1f} times as fast")
    print(f"m = 3,000,000 against m = 100: {large / small:.2f} times the time")


if __name__ == "__main__":
    main()
