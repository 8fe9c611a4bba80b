"""The rules of the interface: every draw is made afresh, from `setup.rng`."""

from collections.abc import Sequence
from copy import deepcopy

import numpy as np

from theory_check.auditing.observations import label, replay
from theory_check.auditing.scenarios import Scenario, history
from theory_check.auditing.subject import PolicyError, Subject

_DRAWS = 60  # two members or more give this many equal draws once in 2⁵⁹ tries


def require_rules(
    subject: Subject, scenarios: Sequence[Scenario], rng: np.random.Generator
) -> None:
    for scenario in scenarios:
        past = history(scenario, np.arange(3) % len(scenario.arms), rng)
        twin = deepcopy(rng)
        first, again, other = (
            replay(subject, past, each).samples(_DRAWS) for each in (twin, rng, rng)
        )
        varies = len(set(label(first))) > 1
        size = np.abs(first - first.mean(axis=0)).max() if varies else np.abs(first).max()
        is_repeated, is_seeded = (
            np.abs(first - each).max() <= 1e-3 * size for each in (again, other)
        )
        if not is_repeated:
            raise PolicyError(
                "Two policies that were given equal generators drew differently. Take every random "
                "number from `setup.rng`, and not from `numpy.random`, `random` or a generator of "
                "your own. Have the factory return a new policy that shares no state."
            )
        if varies and is_seeded:
            raise PolicyError(
                "Two policies that were given different generators drew the same. The policy has "
                "its own fixed seed. Draw from `setup.rng`, or seed from "
                "`setup.rng.integers(2**31)`."
            )
        if not varies and not is_seeded and scenario.members > 1:
            raise PolicyError(
                f"With no update between them, {_DRAWS} calls of sample() gave one θ, although the "
                "policy is random. It draws or selects in update(), by the round, or only once, or "
                "its members are all equal. Draw or select afresh in sample()."
            )
