"""Fitting a run into the minutes that a user will wait.

Estimates choose the sizes, so a run repeats. The clock only stops one that is far slower than that.
"""

import signal
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from theory_check.checker.model import COQ_KINDS, PROFILES, Outcome, Plan, Verdict
from theory_check.checker.paper import Paper
from theory_check.checker.programme import Programme
from theory_check.checker.provers.coq_build import needs_building
from theory_check.checker.results import TOO_DEAR
from theory_check.checker.tasks import Task
from theory_check.checker.validation import require_magnitude

_LEAST_MINUTES, _MOST_MINUTES = 0.5, 2 * 24 * 60
_OVERRUN = 1.5
_STARTING_SECONDS, _WRITING_SECONDS = 4, 14
_PACES = 16.0, 4.0, 1.0, 1 / 4, 1 / 16

_UNBUILT = Outcome(Verdict.NOT_RUN, "A budget does not pay for building the proofs.")
OUT_OF_TIME = Outcome(
    Verdict.INCONCLUSIVE,
    "The run was slower than estimated, and the budget ended before this test.",
)


def fitted(paper: Paper, plan: Plan, only: Collection[str], minutes: float, jobs: int) -> Programme:
    """Drop the checks that cannot fit at any size, and give the rest the largest sizes that do."""
    require_magnitude("--budget", minutes, least=_LEAST_MINUTES, most=_MOST_MINUTES)
    seconds = 60 * minutes - _STARTING_SECONDS - _WRITING_SECONDS
    paces = _PACES if plan.setting else [each for each in _PACES if each <= 1]
    profiles = PROFILES[PROFILES.index(plan.profile) :: -1]

    def sized(profile: str, pace: float) -> Programme:
        return Programme.of(paper, replace(plan, profile=profile, pace=pace), only)

    leanest = sized(PROFILES[0], paces[-1])
    vital = {
        f"{claim.id}.{check.id}"
        for claim in paper.claims
        for check in claim.checks
        if check.kind == "kernel" or (claim.id, check.id) == (paper.main, claim.headline)
    }
    dropped = dict.fromkeys(_dearest(leanest.tasks, seconds, jobs, vital), TOO_DEAR)
    larger = (sized(profile, pace) for profile in profiles for pace in paces)
    chosen = next(
        (each for each in larger if _seconds(replace(each, unpaid=dropped).tasks, jobs) <= seconds),
        leanest,
    )
    if paper.proofs and needs_building(paper.proofs):
        dropped |= {
            f"{claim.id}.{check.id}": _UNBUILT
            for claim in paper.everything
            for check in claim.checks
            if check.kind in COQ_KINDS
        }
    return replace(chosen, minutes=minutes, unpaid=dropped)


def _seconds(tasks: Sequence[Task], jobs: int) -> float:
    """Local tasks take turns, and the others end no sooner than the longest that is whole."""
    shared = [task.cost for task in tasks if not task.local]
    whole = max((cost.seconds for cost in shared if not cost.divisible), default=0)
    spread = max(sum(cost.seconds for cost in shared) / jobs, whole)
    return spread + sum(task.cost.seconds for task in tasks if task.local)


def _dearest(
    tasks: Sequence[Task], seconds: float, jobs: int, vital: Collection[str]
) -> Iterator[str]:
    """The checks to drop, each with its controls, until the rest fit. Errata always run."""
    checks = defaultdict(list)
    for task in tasks:
        if task.check:
            checks[task.check].append(task)
    for name in sorted(checks, key=lambda each: (each in vital, -_seconds(checks[each], jobs))):
        if _seconds(tasks, jobs) <= seconds:
            return
        tasks = [task for task in tasks if task.check != name]
        yield name


class _TimeIsUp(BaseException):
    """Not an Exception, which would pass for the crash of one test."""


@contextmanager
def stopping_in_time(minutes: float | None, spent: float) -> Iterator[None]:
    """Leave the block early enough to write the report. `spent` is the seconds gone already."""
    if minutes is None or not hasattr(signal, "setitimer"):  # Windows has no such timer
        yield
        return

    def stop(*_: object) -> None:
        raise _TimeIsUp

    earlier = signal.signal(signal.SIGALRM, stop)
    try:
        with suppress(_TimeIsUp):
            left = _OVERRUN * 60 * minutes - _WRITING_SECONDS - spent
            signal.setitimer(signal.ITIMER_REAL, max(left, 0.01))
            try:
                yield
            finally:
                signal.setitimer(signal.ITIMER_REAL, 0)
    finally:
        signal.signal(signal.SIGALRM, earlier)
