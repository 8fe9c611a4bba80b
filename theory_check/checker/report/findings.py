"""All that a report is written from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from theory_check.checker.model import Plan, Verdict
from theory_check.checker.paper import Paper
from theory_check.checker.results import CheckResult, ClaimResult, ErratumResult


@dataclass(frozen=True)
class Reuse:
    """What came from the cache: whole tests by name, and single runs of unfinished ones."""

    tests: Sequence[str] = ()
    runs: int = 0


@dataclass(frozen=True)
class Findings:
    plan: Plan
    claims: Sequence[ClaimResult]
    omitted: Sequence[str]
    """The claims that `--only` left out."""
    folder: Path
    """As the user named it, for the commands that repeat a check."""
    studies: Sequence[ClaimResult] = ()
    problem_facts: str = ""
    """How the user's own problem was read."""
    claim_files: Sequence[Path] = ()
    reused: Reuse = Reuse()
    paper: Paper = field(default_factory=lambda: Paper("untitled", "Your claims"))
    minutes: float | None = None
    """The user's budget."""

    @property
    def replay_options(self) -> list[str]:
        """What `replay` needs, besides the record and the check, to find a user's code."""
        claims = [word for path in self.claim_files for word in ("--claims", path.as_posix())]
        return ["--paper", Path(self.paper.file).as_posix()] * bool(self.paper.file) + claims

    @property
    def results(self) -> list[ClaimResult]:
        return [*self.claims, *self.studies]

    @property
    def checks(self) -> list[CheckResult]:
        return [check for claim in self.results for check in claim.checks]

    @property
    def verdicts(self) -> list[Verdict]:
        return [claim.verdict for claim in self.results]

    @property
    def errata(self) -> list[ErratumResult]:
        return [erratum for claim in self.claims for erratum in claim.errata]

    @property
    def has_errata_page(self) -> bool:
        return any(each.claim.errata or each.claim.remarks for each in self.claims)
