"""All that a report is written from."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from theory_check.checker.model import Plan, Verdict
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
    arms: str = ""
    """How the user's file of arms was read."""
    claim_files: Sequence[Path] = ()
    reused: Reuse = Reuse()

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
