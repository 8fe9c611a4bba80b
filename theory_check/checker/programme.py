"""What one run of a paper does, and what it yields."""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from theory_check.checker.budget import REPORT_FALSE_ALARM, RESERVE
from theory_check.checker.checking import claim_results, claim_tasks, funded
from theory_check.checker.combining import weakest
from theory_check.checker.model import Claim, Outcome, Plan, Verdict
from theory_check.checker.paper import Paper
from theory_check.checker.report.contents import render
from theory_check.checker.report.findings import Findings
from theory_check.checker.report.folder import claim_folder
from theory_check.checker.results import ClaimResult
from theory_check.checker.running.workers import Workers
from theory_check.checker.tasks import Task, run_tasks
from theory_check.checker.validation import require_choice, require_count
from theory_check.checker.well_formed import find


@dataclass(frozen=True)
class Programme:
    """The claims and studies to run, each check with its share of the error budget."""

    paper: Paper
    plan: Plan
    claims: Sequence[Claim]
    studies: Sequence[Claim]
    minutes: float | None = None
    """The user's budget."""
    unpaid: Mapping[str, Outcome] = field(default_factory=dict)
    """Each `claim.check` that the budget leaves out, with the outcome that says why."""

    @classmethod
    def of(cls, paper: Paper, plan: Plan, only: Collection[str] = ()) -> Self:
        """Shares are counted over all that could run, so no choice of claims alters a result."""
        paper.require_complete()
        for name in only:
            require_choice("claim", name, [claim.id for claim in paper.everything])
        added = funded(paper.added, plan, REPORT_FALSE_ALARM * RESERVE)
        own = funded(paper.everything[len(added) :], plan, REPORT_FALSE_ALARM * (1 - RESERVE))
        claims, studies = added + own[: len(paper.claims)], own[len(paper.claims) :]
        chosen = only or [each.id for each in claims + paper.studies_in(plan.profile)]
        claims, studies = ([c for c in each if c.id in chosen] for each in (claims, studies))
        return cls(paper, plan, claims, studies)

    def is_users(self, claim: Claim) -> bool:
        """A user's code runs in this process and is never cached, as no digest covers it."""
        return bool(self.paper.file) or claim.id in [each.id for each in self.paper.added]

    @property
    def tasks(self) -> list[Task]:
        return [task for task in self._every_task() if task.check not in self.unpaid]

    def _every_task(self) -> list[Task]:
        return [
            replace(task, local=task.local or self.is_users(claim))
            for claim in (*self.claims, *self.studies)
            for task in claim_tasks([claim], self.plan)
        ]

    def findings(self, outcomes: Mapping[str, Outcome], folder: Path) -> Findings:
        paper, run = self.paper, [claim.id for claim in self.claims]
        unpaid = (task for task in self._every_task() if task.check in self.unpaid)
        outcomes = {**outcomes, **{task.name: self.unpaid[task.check] for task in unpaid}}
        return Findings(
            self.plan,
            claim_results(self.claims, self.plan, outcomes),
            [each.id for each in (*paper.claims, *paper.added) if each.id not in run],
            folder,
            claim_results(self.studies, self.plan, outcomes),
            paper=paper,
            minutes=self.minutes,
        )


@dataclass(frozen=True, repr=False)
class PaperResult:
    """What `Paper.check` found. Index it by a claim's id, or go through it in reading order."""

    findings: Findings

    @property
    def verdict(self) -> Verdict:
        """The weakest on any claim or study. It is `proved` only if every one is."""
        verdicts = self.findings.verdicts
        verdicts += [Verdict.INCONCLUSIVE for each in self.findings.errata if not each.confirmed]
        if (worst := weakest(verdicts)) is Verdict.PROVED and set(verdicts) != {worst}:
            return Verdict.SUPPORTED
        return worst

    def __getitem__(self, name: str) -> ClaimResult:
        return find(name, {each.claim.id: each for each in self})

    def __iter__(self) -> Iterator[ClaimResult]:
        return iter(self.findings.results)

    def __repr__(self) -> str:
        width = max(len(each.claim.id) for each in self)
        lines = [f"  {each.claim.id:{width}}  {each.verdict:12}  {each.evidence}" for each in self]
        return "\n".join([f"{self.findings.paper.title}: {self.verdict}", *lines])

    def write(self, folder: str | os.PathLike[str]) -> Path:
        """Write the report to a new or empty folder, or over an earlier one. Returns its README."""
        files = render(replace(self.findings, folder=Path(folder)), jobs=1)
        with claim_folder(Path(folder), files) as held:
            held.replace_report(files)
        return Path(folder) / "README.md"


def check_paper(
    paper: Paper, profile: str, seed: int, only: Collection[str], jobs: int
) -> PaperResult:
    chosen = [only] if isinstance(only, str) else only
    programme = Programme.of(paper, Plan.checked(profile, seed), chosen)
    finished = run_tasks(programme.tasks, Workers(require_count("jobs", jobs)))
    return PaperResult(programme.findings({each.task: each.outcome for each in finished}, Path()))
