"""Playing a range of runs in this process.

Each run has two streams, keyed by its number: one for the policy and one for the reward noise. So
a run does not depend on which others are played, and policies with one seed meet the same noise.
"""

import math

import numpy as np

from theory_check.bandits.laws import Array
from theory_check.engine.experiment import LONGEST_STRETCH, Experiment
from theory_check.engine.game import new_game, refactorise
from theory_check.engine.loop import player
from theory_check.engine.policies import compile_policy, prepare
from theory_check.engine.streams import SEED_SHAPE, new_stream
from theory_check.engine.trace import Trace


def play(experiment: Experiment, seed: np.random.SeedSequence, runs: range) -> Trace:
    game = new_game(experiment.problem, experiment.policy.lam, experiment.bayesian)
    policy, streams = compile_policy(experiment), (new_stream(), new_stream())
    kind: type = type(policy)
    checkpoints, seeds = np.array(experiment.checkpoints, np.int64), _seeds(seed, runs)
    columns = np.empty((len(Trace._fields), len(runs), len(checkpoints)))
    horizon, stretch = experiment.horizon, experiment.stretch
    together = len(runs) if horizon <= stretch else 1
    for first in range(0, len(runs), together):
        rows = slice(first, first + together)
        trace = Trace(*columns[:, rows])
        for start in range(0, horizon, stretch):
            stop = min(start + stretch, horizon)
            if start and start % LONGEST_STRETCH == 0:
                refactorise(game)
            prepare(policy, experiment, start, stop)
            place = (start, stop, int(np.searchsorted(checkpoints, start, side="right")))
            player(kind)(policy, game, checkpoints, trace, seeds[rows], *streams, place)
    return Trace(*columns)


def _seeds(seed: np.random.SeedSequence, runs: range) -> Array:
    shape = (2, *SEED_SHAPE)
    child = np.random.SeedSequence(seed.entropy, spawn_key=(*seed.spawn_key, 0))
    source = np.random.PCG64DXSM(child).advance(runs.start * math.prod(shape))
    return source.random_raw((len(runs), *shape))
