"""Running tests on workers. A task's result depends on the plan and on its own name alone."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from importlib import import_module
from typing import Any, Self

import joblib
import numpy as np
import threadpoolctl

from theory_check.evidence.budget import SHARE
from theory_check.evidence.model import Cost, Outcome, Plan, Trial, Verdict
from theory_check.evidence.words import verbatim

_WORTH_SPLITTING_SECONDS = 10


@dataclass(frozen=True)
class Task:
    name: str
    test: Callable[..., Outcome]
    trial: Trial
    changes: Mapping[str, Any] = field(default_factory=dict)
    cost: Cost = field(default_factory=Cost)
    local: bool = False
    """Whether it runs in this process, as a user's code does, which may not pickle."""

    @classmethod
    def planned(
        cls,
        name: str,
        test: Callable[..., Outcome],
        plan: Plan,
        setting: Any,
        false_alarm: float = SHARE,
    ) -> Self:
        root = Trial(np.random.SeedSequence(plan.seed), false_alarm, plan.profile, setting)
        return cls(name, test, root.branch(name))

    def run(self, jobs: int = 1) -> tuple[str, Outcome]:
        try:
            with _blas().limit(limits=1):  # threads change how BLAS rounds
                outcome = self.test(replace(self.trial, jobs=jobs), **self.changes)
            if not isinstance(outcome, Outcome):
                raise TypeError(f"it returned a {type(outcome).__name__}, and not an Outcome")
        except (Exception, SystemExit) as error:  # one broken check must not cost the rest
            summary = f"The test crashed with {verbatim(f'{type(error).__name__}: {error}')}"
            outcome = Outcome(Verdict.INCONCLUSIVE, summary)
        return self.name, outcome


@cache
def _blas() -> Any:
    import_module("scipy.linalg")  # the controller knows only libraries that are already loaded
    return threadpoolctl.ThreadpoolController()


def run_tasks(tasks: Sequence[Task], jobs: int) -> Iterator[tuple[str, Outcome]]:
    """Yield each task's name and outcome as it ends. The longest start first.

    A task that would keep one worker busy after the others had finished gets all the workers.
    """
    yield from (task.run() for task in tasks if task.local)
    queue = sorted((task for task in tasks if not task.local), key=lambda task: -task.cost.seconds)
    while queue and _is_straggler(queue[0].cost, total_cost(queue, jobs)):
        yield queue.pop(0).run(jobs)
    if queue:
        workers = joblib.Parallel(jobs, return_as="generator_unordered", batch_size=1)
        yield from workers(joblib.delayed(task.run)() for task in queue)


def _is_straggler(cost: Cost, total: Cost) -> bool:
    return cost.divisible and cost.seconds > max(_WORTH_SPLITTING_SECONDS, total.seconds)


def total_cost(tasks: Sequence[Task], jobs: int) -> Cost:
    """The time on `jobs` workers, and the memory if each runs the largest task."""
    seconds = sum(task.cost.seconds for task in tasks) / jobs
    return Cost(seconds, jobs * max(task.cost.memory for task in tasks))
