"""Tests for a lemma of your own. Each returns the outcome that a `Check`'s test must return."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from hypothesis.strategies import SearchStrategy
from numpy.typing import ArrayLike

from theory_check.checker.model import Outcome, Trial
from theory_check.checker.provers.smt import prove
from theory_check.checker.search import properties
from theory_check.checker.statistics.rates import Tally, at_most

__all__ = ["probability_at_most", "prove", "search"]


def probability_at_most(trial: Trial, flags: ArrayLike, limit: float, event: str) -> Outcome:
    """Test P(event) ≤ limit exactly, from one truth value for each independent run."""
    flags = np.asarray(flags)
    if flags.dtype != bool or flags.ndim != 1 or flags.size == 0:
        raise ValueError(f"flags must be one bool for each run, not {flags.dtype} {flags.shape}")
    if not trial.false_alarm:
        raise ValueError('only a check of the kind "monte-carlo" has a share of the error budget')
    if not limit > 0:
        raise ValueError(
            f"limit must be above 0, not {limit}; for an event that is impossible, search"
        )
    return at_most(Tally.of(flags), limit, trial.false_alarm, event)


@dataclass(frozen=True)
class _Example:
    value: Any

    def describe(self) -> Mapping[str, Any]:
        return {"example": self.value}


def search(
    trial: Trial,
    strategy: SearchStrategy[Any],
    sides: Callable[[Any], tuple[float, float]],
    examples: int = 1000,
) -> Outcome:
    """Look for an example whose `sides`, (left, right), break left ≤ right."""
    if examples < 1:
        raise ValueError(f"examples must be at least 1, not {examples}")
    return properties.search(
        trial, strategy.map(_Example), lambda case: sides(case.value), int(examples)
    )
