"""Pricing and running a command's tasks."""

from argparse import Namespace
from collections.abc import Iterable, Sequence

import joblib
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from theory_check.engine.experiment import require_feasible
from theory_check.engine.warm_up import compile_engine, is_compiled
from theory_check.evidence.combining import weakest
from theory_check.evidence.model import Outcome, Verdict
from theory_check.evidence.tasks import Task, run_tasks, total_cost
from theory_check.evidence.words import counted
from theory_check.theory.validation import require_count

HOUR = 3600


def approve(tasks: Sequence[Task], options: Namespace) -> int:
    """Refuse work that is too large, and return the number of workers to use."""
    require_count("jobs", options.jobs)
    jobs: int = min(options.jobs, joblib.cpu_count())
    cost = total_cost(tasks, jobs)
    require_feasible(cost.seconds, cost.memory)
    if cost.seconds > HOUR and not options.allow_long:
        longest = max(tasks, key=lambda task: task.cost.seconds)
        raise ValueError(
            f"this would take about {cost.seconds / HOUR:.1f} hours on {counted(jobs, 'worker')}, "
            f"{longest.cost.seconds / jobs / HOUR:.1f} of them for {longest.name}; "
            "pass --allow-long to go ahead"
        )
    return jobs


def run_with_progress(tasks: Sequence[Task], jobs: int) -> dict[str, Outcome]:
    console = Console(stderr=True, highlight=False)
    if not is_compiled() and not all(task.local for task in tasks):
        console.print("Compiling the engine, once. This takes about half a minute.")
        compile_engine(jobs)
    minutes = max(1, round(total_cost(tasks, jobs).seconds / 60))
    console.print(
        f"Running {counted(len(tasks), 'test')} on {counted(jobs, 'worker')}, in roughly "
        f"{counted(minutes, 'minute')}.",
        soft_wrap=True,
    )
    outcomes = {}
    with Progress(BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), console=console) as bar:
        for name, outcome in bar.track(run_tasks(tasks, jobs), total=len(tasks)):
            outcomes[name] = outcome
    return outcomes


def exit_status(verdicts: Iterable[Verdict]) -> int:
    return {Verdict.REFUTED: 1, Verdict.INCONCLUSIVE: 3}.get(weakest(verdicts), 0)
