"""One policy on one problem: what is to be simulated, and what it will cost."""

import math
import os
from dataclasses import dataclass

from theory_check.bandits.descriptions import (
    AnyEnsemble,
    BernoulliLinPHE,
    Description,
    Ensemble,
    GradientEnsemble,
    LinUCB,
)
from theory_check.bandits.engine.state import Observer
from theory_check.bandits.engine.trace import Trace
from theory_check.bandits.laws import Array
from theory_check.bandits.own_policy import Policy
from theory_check.bandits.problem import Problem
from theory_check.checker.errors import InputError
from theory_check.checker.running.memory import usable_memory
from theory_check.checker.validation import require_count

LONGEST_SECONDS = 2 * 24 * 3600
MOST_MEMBERS = 2**53
LONGEST_STRETCH = 2**20
_STRETCH_SECONDS = 0.2


@dataclass(frozen=True)
class Census:
    """A member is optimistic if x*ᵀθ̃ ≥ lift·s‖x*‖_{V⁻¹}, and counts if also ‖θ̃‖_V ≤ cap."""

    lift: float = 1.0
    cap: float = math.inf


def backlog_rounds(members: int) -> int:
    """The rounds that a census lets wait. More spare the cache, but slow the selected member."""
    return 4 if members < 2000 else 16


@dataclass(frozen=True)
class Experiment:
    """`checkpoints` are the rounds to record, ascending from 1. The last is the horizon.

    In a `bayesian` experiment each run draws its θ* from N(0, I), and ignores the problem's.
    """

    problem: Problem
    policy: Description
    checkpoints: Array
    census: Census | None = None
    bayesian: bool = False
    observe: Observer | None = None

    def __post_init__(self) -> None:
        if isinstance(self.policy, AnyEnsemble):
            require_count("members", self.policy.members, most=MOST_MEMBERS)
        if isinstance(self.policy, Ensemble):
            lazy_on_ball = self.problem.arms is None and not self.census
            if lazy_on_ball and self.policy.perturbation != "gaussian":
                raise InputError("on the unit ball, perturbations must be Gaussian or census=True")
        elif self.census and not isinstance(self.policy, AnyEnsemble):
            kind = type(self.policy).__name__
            raise InputError(f"census=True needs a built-in ensemble such as Ensemble, not {kind}")

    @property
    def horizon(self) -> int:
        return int(self.checkpoints[-1])

    @property
    def workload(self) -> "Workload":
        problem, census = self.problem, self.census is not None
        recorded, observed = len(self.checkpoints), self.observe is not None
        return Workload(
            self.policy, problem.dim, problem.num_arms, self.horizon, recorded, census, observed
        )

    @property
    def stretch(self) -> int:
        """The rounds between returns to Python, which alone sees Ctrl-C. It is a power of two."""
        rounds = _STRETCH_SECONDS * self.horizon / self.workload.seconds(1)
        return min(1 << int(rounds).bit_length(), LONGEST_STRETCH)


@dataclass(frozen=True)
class Workload:
    """The size of a simulation. It prices one before any array is made; K = 0 is the unit ball.

    The constants are rough timings of one 2.5 GHz core, good to a factor of about two.
    """

    policy: Description
    dim: int
    num_arms: int
    horizon: int
    recorded: int
    census: bool = False
    observed: bool = False

    def seconds(self, runs: float) -> float:
        dim, arms = float(self.dim), float(self.num_arms)
        nanoseconds = 100 + 8 * dim + 0.5 * dim**2 + arms * (1 + 0.2 * dim)
        nanoseconds += (200 + 0.5 * dim**2 + 1e5 * self.observed) * self.recorded / self.horizon
        if isinstance(self.policy, Policy):
            nanoseconds += 10_000  # a guess, for a few calls of NumPy
        elif isinstance(self.policy, LinUCB):
            nanoseconds += arms * (10 + dim**2 / 8) if arms else 8000 + 60 * dim**2 + 2 * dim**3
        elif isinstance(self.policy, BernoulliLinPHE):
            groups = min(arms, self.horizon) or self.horizon / 2
            nanoseconds += groups * (10 + dim) + self.policy.pseudo_rewards * self.horizon / 10
        elif isinstance(self.policy, GradientEnsemble):
            nanoseconds += self.policy.members * (
                3 + (self.policy.steps + 4) * dim * (1 + dim / 4) / 5
            )
        elif isinstance(self.policy, AnyEnsemble):
            if self.census:
                nanoseconds += self.policy.members * (2 + 0.15 * dim)
            elif isinstance(self.policy, Ensemble) and self.policy.perturbation != "gaussian":
                nanoseconds += 3 * min(self.policy.members, self.horizon)
            elif not arms:
                nanoseconds += 40 * dim + dim**3 / 8
        return 1e-9 * nanoseconds * self.horizon * runs

    def worker_bytes(self) -> float:
        dim, arms = (8.0 * -(-size // 8) for size in (self.dim, self.num_arms))  # as padded
        floats = dim * (5 * dim + 4 * arms) + 3 * len(Trace._fields) * self.recorded
        if isinstance(self.policy, LinUCB):
            floats += 4 * min(self.horizon, LONGEST_STRETCH)
        elif isinstance(self.policy, BernoulliLinPHE):
            floats += 0 if arms else self.horizon * dim
        elif isinstance(self.policy, GradientEnsemble):
            floats += 3 * self.policy.members * dim
        elif isinstance(self.policy, AnyEnsemble):
            if self.census:
                floats += self.policy.members * (self.dim + 3 + backlog_rounds(self.policy.members))
            else:
                floats += min(self.policy.members, self.horizon) * (dim + (arms or self.dim * dim))
        return 8 * floats


def require_feasible(seconds: float, memory: float) -> None:
    """Refuse work that would take days or more than half of the memory, or could not start."""
    if os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0"):
        raise InputError("the engine runs only when compiled, so unset NUMBA_DISABLE_JIT")
    allowed = usable_memory() / 2
    if memory > allowed:
        raise InputError(
            f"this size needs about {memory / 1e9:.3g} GB of memory, and the limit is half of "
            f"what this machine or container has, {allowed / 1e9:.3g} GB"
        )
    if seconds > LONGEST_SECONDS:
        raise InputError(
            f"this size would take about {seconds / 86400:.3g} days, and the limit is "
            f"{LONGEST_SECONDS // 86400} days"
        )
