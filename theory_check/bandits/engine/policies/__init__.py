"""Compiled policies, which plug into `engine.loop`."""

from typing import Any

import numpy as np

from theory_check.bandits import descriptions as described
from theory_check.bandits.engine.experiment import Experiment
from theory_check.bandits.engine.policies.census import new_full_ensemble
from theory_check.bandits.engine.policies.descent import new_descending_ensemble
from theory_check.bandits.engine.policies.lazy import new_lazy_ensemble
from theory_check.bandits.engine.policies.memoryless import (
    BallUCB,
    FiniteUCB,
    PerturbedHistory,
    Thompson,
)
from theory_check.bandits.engine.policies.neighbours import (
    Adaptive,
    CountedAdaptive,
    CountedSymmetrised,
    Symmetrised,
    new_coin_history,
)
from theory_check.bandits.engine.policies.yardsticks import Boundary, Contrarian, ExploreThenCommit


def compile_policy(experiment: Experiment) -> Any:
    """The state of the compiled policy that plays `experiment`."""
    problem, policy = experiment.problem, experiment.policy
    match policy:
        case described.Ensemble() if experiment.census:
            return new_full_ensemble(policy, problem.dim, experiment.horizon, experiment.census)
        case described.Ensemble():
            return new_lazy_ensemble(policy, problem, experiment.horizon)
        case described.SymmetrisedEnsemble() | described.AdaptiveEnsemble():
            members = described.Ensemble(policy.members, policy.scale, policy.lam)
            if experiment.census:
                full = new_full_ensemble(
                    members, problem.dim, experiment.horizon, experiment.census
                )
                if isinstance(policy, described.AdaptiveEnsemble):
                    return CountedAdaptive(full, float(policy.delta), np.zeros(1))
                return CountedSymmetrised(full)
            lazy = new_lazy_ensemble(members, problem, experiment.horizon)
            if isinstance(policy, described.AdaptiveEnsemble):
                return Adaptive(lazy, float(policy.delta), np.zeros(1))
            return Symmetrised(lazy)
        case described.GradientEnsemble():
            return new_descending_ensemble(policy, problem.dim, experiment.census)
        case described.BernoulliLinPHE():
            return new_coin_history(policy, problem, experiment.horizon)
        case described.LinPHE() if problem.arms is not None:
            return PerturbedHistory(float(policy.scale))
        case described.LinPHE() | described.LinTS():
            return Thompson(float(policy.scale))
        case described.LinUCB():
            kind = BallUCB if problem.arms is None else FiniteUCB
            return kind(np.zeros(min(experiment.stretch, experiment.horizon)))
        case described.Boundary():
            return Boundary(float(policy.radius), float(policy.optimism), np.zeros(1, np.int64))
        case described.ExploreThenCommit():
            return ExploreThenCommit(policy.pulls)
        case described.Contrarian():
            return Contrarian()


def prepare(state: Any, experiment: Experiment, start: int, stop: int) -> None:
    """Give a policy what it needs for a stretch, so that nothing is kept for every round."""
    if isinstance(experiment.policy, described.LinUCB):
        state.radii[: stop - start] = experiment.policy.radii(experiment.problem, stop, start)
