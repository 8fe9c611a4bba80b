"""Carrying on from what earlier runs finished."""

from collections.abc import Sequence

from theory_check.checker.model import Outcome, Verdict
from theory_check.checker.report.findings import Reuse
from theory_check.checker.running.fingerprint import is_edited
from theory_check.checker.running.store import Store, size_limit, trim
from theory_check.checker.running.workers import Workers
from theory_check.checker.tasks import Task
from theory_check.cli.work import run_with_progress


class Backlog:
    """Tasks, less those in the cache. A user's are never kept, as their code is not in its key."""

    def __init__(self, tasks: Sequence[Task], use_cache: bool) -> None:
        self.limit = size_limit()
        self.store = Store.of_source() if use_cache and self.limit and not is_edited() else None
        self.keys = {task.name: task.key for task in tasks if self.store and not task.local}
        found = {name: self.store.get(key) for name, key in self.keys.items() if self.store}
        self.outcomes: dict[str, Outcome] = {name: each for name, each in found.items() if each}
        self.reused = Reuse(list(self.outcomes))
        self.tasks = [task for task in tasks if task.name not in self.outcomes]

    def finish(self, workers: Workers) -> None:
        try:
            for name, outcome, reused_runs in run_with_progress(self.tasks, workers, self.store):
                self.outcomes[name] = outcome
                self.reused = Reuse(self.reused.tests, self.reused.runs + reused_runs)
                # A crash, or a solver out of time, may not happen again.
                if self.store and name in self.keys and outcome.verdict != Verdict.INCONCLUSIVE:
                    self.store.put(self.keys[name], outcome)
        finally:
            if self.limit:
                trim(self.limit)
