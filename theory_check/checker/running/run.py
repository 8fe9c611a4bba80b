"""The one runner. Every command and every `check` method gets its results from `run`."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import TypeAlias

from theory_check.checker.check import Plan
from theory_check.checker.machine.fingerprint import is_edited
from theory_check.checker.machine.store import Store, size_limit, trim
from theory_check.checker.machine.workers import Workers
from theory_check.checker.model import BaseClaim, BasePaper
from theory_check.checker.outcome import Outcome, Verdict
from theory_check.checker.results import Results
from theory_check.checker.running.judging import judge
from theory_check.checker.running.planning import chosen_claims, tasks_of
from theory_check.checker.running.tasks import Finished, Task, run_tasks

Supervisor: TypeAlias = Callable[[Sequence[Task], Iterator[Finished]], Iterable[Finished]]
"""Is given the tasks to do, and their outcomes to draw one by one. No task starts before that,
so it may refuse the work, show its progress, or stop early."""

_UNFINISHED = Outcome(
    Verdict.INCONCLUSIVE,
    "The run was slower than estimated, and the budget ended before this test.",
)


def run(
    paper: BasePaper,
    plan: Plan,
    only: Collection[str] = (),
    workers: Workers | None = None,
    *,
    claims: Sequence[BaseClaim] | None = None,
    skipped: Mapping[str, Outcome] | None = None,
    use_cache: bool = False,
    supervise: Supervisor = lambda tasks, finished: finished,
) -> Results:
    """Check the paper, or `only` some of its claims.

    `claims` takes the place of `only` where the checks already have their shares of the error.
    `skipped` gives, by name, the outcomes of tasks that are not to be run.
    """
    claims = chosen_claims(paper, plan, only) if claims is None else claims
    outcomes = dict(skipped or {})
    tasks = [task for task in tasks_of(paper, plan, claims) if task.name not in outcomes]
    limit = size_limit() if use_cache else 0
    store = Store.of_source() if limit and not is_edited() else None
    keys = {task.name: task.key for task in tasks if not task.local}
    cached = {name: kept for name, key in keys.items() if store and (kept := store.get(key))}
    tasks = [task for task in tasks if task.name not in cached]
    outcomes |= cached | {task.name: _UNFINISHED for task in tasks}
    reused_runs = 0
    try:
        for name, outcome, reused in supervise(
            tasks, run_tasks(tasks, workers or Workers(), store)
        ):
            outcomes[name] = outcome
            reused_runs += reused
            # A crash, or a solver out of time, may not happen again.
            is_settled = outcome.verdict is not Verdict.INCONCLUSIVE or outcome.rejects
            if store and name in keys and is_settled:
                store.put(keys[name], outcome)
    finally:
        if limit:
            trim(limit)
    judged, names = judge(paper, plan, claims, outcomes), {claim.id for claim in paper.claims}
    own = [each for each in judged if each.claim.id in names]
    studies = [each for each in judged if each.claim.id not in names]
    return Results(paper, plan, own, studies, list(cached), reused_runs)
