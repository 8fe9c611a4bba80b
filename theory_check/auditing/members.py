"""Probing an ensemble: listing its members, and following them through updates."""

import math
from collections.abc import Sequence

import numpy as np
import scipy

from theory_check.auditing.observations import (
    DRAWS,
    DRIFT_ALLOWED,
    Draws,
    Observations,
    Probe,
    Selections,
    Tracking,
    Turns,
    label,
    replay,
)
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

MEMBERS_SEEN = 1500
_UPDATES_A_PROBE = 4000
_MEMBER_ROUNDS = 4000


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
    members, last, firsts, kept = _list_members(policy), -1, [], 0
    for arm, reward in zip(history.arms, history.rewards, strict=True):
        before = None if members is None else members @ ridge.gram
        policy.update(arm, reward)
        ridge.update(arm, reward)
        members = _list_members(policy)
        if before is None or members is None or arm @ arm < 1e-4:
            last = -1
            continue
        after, across = members @ ridge.gram, np.eye(len(arm)) - np.outer(arm, arm) / (arm @ arm)
        moves = scipy.spatial.distance.cdist(before @ across, after @ across) / unit
        rows, matches = scipy.optimize.linear_sum_assignment(moves)
        members, worst = members[matches], max(worst, moves[rows, matches].max())
        if worst > DRIFT_ALLOWED:
            break
        # They were listed in order of appearance, and listing stops at the last to appear.
        order = np.argsort(matches)
        if last >= 0:
            firsts.append(order[0])
            kept += order[0] == last
        last = order[-1]
        # Members that are too near to tell apart would swap their Z. This does not look at Z.
        if np.count_nonzero(moves < 2 * DRIFT_ALLOWED) == len(members):
            recovered.append((after[matches] - before) @ arm / (arm @ arm) - reward)
    probe = Probe(f"by update {ridge.rounds}", scenario, ridge.rounds)
    seen.trackings.append(Tracking(probe, worst, ridge.rounds))
    if firsts:
        where = f"in the first draw after each of {counted(len(firsts), 'update')}"
        first = Selections(Probe(where, scenario, ridge.rounds), scenario.members, np.array(firsts))
        seen.turns.append(Turns(first, int(kept)))
    if len(recovered) >= 20:
        where = f"in the Z recovered from {counted(len(recovered), 'round')}"
        values = np.array(recovered)[:, :, None] / scenario.scale
        seen.draws.append(Draws(Probe(where, scenario, ridge.rounds), values, ordered=True))
