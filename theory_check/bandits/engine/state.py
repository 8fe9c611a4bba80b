"""What an observer sees of a run."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from numpy.typing import ArrayLike

from theory_check.bandits.laws import Array
from theory_check.bandits.plain import Sampler


@dataclass(frozen=True)
class RunState:
    """Round t of a run, once its arm is chosen and before its reward is learnt.

    The arrays are the observer's to keep or alter.
    """

    run: int
    """Counted from 0."""
    round: int
    """t, counted from 1."""
    gram: Array
    """V_{t−1}, shape (d, d)."""
    estimate: Array
    """θ̂_{t−1}, the ridge estimate."""
    pulls: Array | None
    """How often each arm was pulled before t, shape (K,). None on the unit ball."""
    theta: Array
    """θ_t, which the policy chose."""
    arm: Array
    """X_t."""
    members: Array | None = None
    """In a census every θʲ_{t−1}, shape (m, d), before any sign or factor that scales its θ̃."""
    policy: Sampler | None = None
    """The object that the factory of a `Policy` made."""


Observer: TypeAlias = Callable[[RunState], ArrayLike]
