"""Probing a policy. What comes back is in coordinates where the right law is standard normal."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import scipy

from theory_check.auditing.scenarios import (
    HORIZON,
    History,
    Scenario,
    frozen_histories,
    long_history,
)
from theory_check.auditing.subject import Handle, Subject
from theory_check.bandits.laws import Array
from theory_check.bandits.plain import Ridge
from theory_check.evidence.words import counted

DRAWS = 3000
MEMBERS_SEEN = 1500
_UPDATES_A_PROBE = 4000
_MEMBER_ROUNDS = 4000
DRIFT_ALLOWED = 0.05
"""In standard deviations of W. It is far above the rounding of float32."""


@dataclass(frozen=True)
class Probe:
    """Where something was seen. `history` is set if it was one frozen history."""

    where: str
    scenario: Scenario | None
    updates: int
    history: History | None = None

    @classmethod
    def frozen(cls, history: History) -> "Probe":
        return cls(str(history), history.scenario, len(history.pulls), history)


@dataclass(frozen=True)
class Draws:
    """`values` has shape (groups, members, d), and should be independent standard normals.

    A group is one policy or one round. If `ordered`, the groups came one after another.
    """

    probe: Probe
    values: Array
    ordered: bool = False

    @property
    def flat(self) -> Array:
        return self.values.reshape(-1, self.values.shape[-1])


@dataclass(frozen=True)
class Selections:
    """Successive draws at a frozen history, each as the number of the member that it is."""

    probe: Probe
    members: int
    chosen: Array

    @property
    def found(self) -> int:
        return int(self.chosen.max()) + 1


@dataclass(frozen=True)
class Tracking:
    """The largest change in a member's Vθ, orthogonal to the arm, in units of √λ·s."""

    probe: Probe
    drift: float
    rounds: int


@dataclass
class Observations:
    draws: list[Draws] = field(default_factory=list)
    selections: list[Selections] = field(default_factory=list)
    trackings: list[Tracking] = field(default_factory=list)


def replay(subject: Subject, history: History, rng: np.random.Generator) -> Handle:
    policy = subject.start(history.scenario, rng)
    for arm, reward in zip(history.arms, history.rewards, strict=True):
        if not history.back_to_back:
            policy.sample()
        policy.update(arm, reward)
    return policy


def label(thetas: Array) -> Array:
    """Equal rows get equal numbers. The last bits of a float64 may differ between equal calls."""
    return np.unique(thetas.astype(np.float32), axis=0, return_inverse=True)[1].ravel()


def observe_thompson(
    subject: Subject, scenarios: Sequence[Scenario], rng: np.random.Generator
) -> Observations:
    seen = Observations()
    for scenario in scenarios:
        for history in frozen_histories(scenario, rng):
            thetas, probe = replay(subject, history, rng).samples(DRAWS), Probe.frozen(history)
            seen.selections.append(Selections(probe, DRAWS, label(thetas)))
            seen.draws.append(Draws(probe, history.whiten(thetas)[:, None], ordered=True))
        seen.draws.append(_one_draw_a_round(subject, long_history(scenario, HORIZON, rng), rng))
    return seen


def _one_draw_a_round(subject: Subject, history: History, rng: np.random.Generator) -> Draws:
    scenario = history.scenario
    policy, ridge, values = subject.start(scenario, rng), Ridge(scenario.dim, scenario.lam), []
    for arm, reward in zip(history.arms, history.rewards, strict=True):
        values.append((policy.sample() - ridge.estimate()) @ np.linalg.cholesky(ridge.gram))
        policy.update(arm, reward)
        ridge.update(arm, reward)
    probe = Probe(f"over {counted(len(values), 'round')} of one draw each", scenario, len(values))
    return Draws(probe, np.array(values)[:, None] / scenario.scale, ordered=True)


def _draws_to_see_all(members: int, miss: float) -> int:
    return math.ceil(members * math.log(members / miss))


def _list_members(policy: Handle) -> Array | None:
    """All m members, shape (m, d), or None if they did not all come up."""
    members, found = policy.scenario.members, {}
    for _ in range(_draws_to_see_all(members, 1e-4)):
        theta = policy.sample()
        found[theta.astype(np.float32).tobytes()] = theta
        if len(found) == members:
            return np.array(list(found.values()))
    return None


def _selections(
    subject: Subject, history: History, count: int, rng: np.random.Generator
) -> Selections:
    """Two members may coincide in float32, so a wrong number must show in three fresh policies."""
    members = history.scenario.members
    for _ in range(3):
        thetas = replay(subject, history, rng).samples(max(count, _draws_to_see_all(members, 1e-4)))
        seen = Selections(Probe.frozen(history), members, label(thetas))
        if seen.found == members:
            break
    return seen


def observe_ensemble(
    subject: Subject, scenarios: Sequence[Scenario], rng: np.random.Generator
) -> Observations:
    seen = Observations()
    for scenario in scenarios:
        for place, history in enumerate(frozen_histories(scenario, rng)):
            selections = _selections(subject, history, DRAWS * (place in (0, 5)), rng)
            seen.selections.append(selections)
            if selections.found == scenario.members:
                seen.draws += _members_of_many(subject, history, rng)
        if selections.found == scenario.members and scenario.dim > 1:
            rounds = min(HORIZON, max(8, _MEMBER_ROUNDS // scenario.members))
            _track(subject, long_history(scenario, rounds, rng), rng, seen)
    return seen


def _members_of_many(subject: Subject, history: History, rng: np.random.Generator) -> list[Draws]:
    wanted = min(
        MEMBERS_SEEN / history.scenario.members, _UPDATES_A_PROBE / max(len(history.pulls), 1)
    )
    lists = [_list_members(replay(subject, history, rng)) for _ in range(max(2, math.ceil(wanted)))]
    whole = [history.whiten(each) for each in lists if each is not None]
    return [Draws(Probe.frozen(history), np.array(whole))] * (len(whole) > 1)


def _track(
    subject: Subject, history: History, rng: np.random.Generator, seen: Observations
) -> None:
    """Follow the members through a run. An update adds x(y + Zʲ) to Vθʲ, and nothing else."""
    scenario = history.scenario
    policy, ridge = subject.start(scenario, rng), Ridge(scenario.dim, scenario.lam)
    unit, worst, recovered = np.sqrt(scenario.lam) * scenario.scale, 0.0, []
    members = _list_members(policy)
    for arm, reward in zip(history.arms, history.rewards, strict=True):
        before = None if members is None else members @ ridge.gram
        policy.update(arm, reward)
        ridge.update(arm, reward)
        members = _list_members(policy)
        if before is None or members is None or arm @ arm < 1e-4:
            continue
        after, across = members @ ridge.gram, np.eye(len(arm)) - np.outer(arm, arm) / (arm @ arm)
        moves = scipy.spatial.distance.cdist(before @ across, after @ across) / unit
        rows, matches = scipy.optimize.linear_sum_assignment(moves)
        members, worst = members[matches], max(worst, moves[rows, matches].max())
        if worst > DRIFT_ALLOWED:
            break
        # Members that are too near to tell apart would swap their Z. This does not look at Z.
        if np.count_nonzero(moves < 2 * DRIFT_ALLOWED) == len(members):
            recovered.append((after[matches] - before) @ arm / (arm @ arm) - reward)
    probe = Probe(f"by update {ridge.rounds}", scenario, ridge.rounds)
    seen.trackings.append(Tracking(probe, worst, ridge.rounds))
    if len(recovered) >= 20:
        where = f"in the Z recovered from {counted(len(recovered), 'round')}"
        values = np.array(recovered)[:, :, None] / scenario.scale
        seen.draws.append(Draws(Probe(where, scenario, ridge.rounds), values, ordered=True))
