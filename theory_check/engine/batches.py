"""Spreading runs over workers, with results that do not depend on how many there are.

Runs are grouped into blocks whose size depends on the horizon alone. Each block has two random
streams, keyed by its number: one for the policy and one for the reward noise. So policies that
are given the same seed meet the same noise, and asking for more runs keeps the earlier ones.
"""

from collections.abc import Callable
from itertools import pairwise

import joblib
import numpy as np

from theory_check.bandits.laws import Array
from theory_check.engine.experiment import Experiment
from theory_check.engine.trace import Trace

BLOCK_ROUNDS = 2048  # enough rounds to hide the cost of seeding and of a call from Python


def summarise_runs(
    experiment: Experiment,
    summary: Callable[[Trace], Array],
    runs: int,
    seed: np.random.SeedSequence,
    jobs: int = 1,
) -> Array:
    """Play independent runs, and keep `summary` of each. Its first axis must be the runs."""
    blocks = -(-runs // _block_size(experiment))
    shares = min(jobs, blocks)
    edges = [blocks * share // shares for share in range(shares + 1)]
    parts = joblib.Parallel(n_jobs=shares)(
        joblib.delayed(_play_blocks)(experiment, summary, runs, seed, range(first, last))
        for first, last in pairwise(edges)
    )
    return np.concatenate(parts)


def _block_size(experiment: Experiment) -> int:
    return max(1, BLOCK_ROUNDS // experiment.horizon)


def _stream(seed: np.random.SeedSequence, *key: int) -> np.random.Generator:
    child = np.random.SeedSequence(seed.entropy, spawn_key=(*seed.spawn_key, *key))
    return np.random.Generator(np.random.SFC64(child))


def _play_blocks(
    experiment: Experiment,
    summary: Callable[[Trace], Array],
    runs: int,
    seed: np.random.SeedSequence,
    blocks: range,
) -> Array:
    from theory_check.engine.game import new_game
    from theory_check.engine.loop import block_player
    from theory_check.engine.policies import compile_policy

    game = new_game(experiment.problem, experiment.policy.lam, experiment.bayesian)
    policy = compile_policy(experiment)
    kind: type = type(policy)
    play_block = block_player(kind)
    checkpoints = np.array(experiment.checkpoints, dtype=np.int64)
    size = _block_size(experiment)
    summaries = []
    for block in blocks:
        shape = (len(Trace._fields), min(size, runs - block * size), len(checkpoints))
        trace = Trace(*np.empty(shape))
        play_block(
            policy, game, checkpoints, trace, _stream(seed, block, 0), _stream(seed, block, 1)
        )
        summaries.append(np.array(summary(trace)))  # a copy, so that the trace can be freed
    return np.concatenate(summaries)
