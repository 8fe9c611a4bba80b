"""Coq cannot read the words on a page. So its proof counts only for words compared with it."""

import hashlib
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any, TypeVar

from theory_check.checker.check import Trial
from theory_check.checker.model import BaseClaim
from theory_check.checker.outcome import Outcome, Verdict
from theory_check.checker.provers.coq_build import Development
from theory_check.checker.provers.kernel import Theorem, using_coq

Guarded = TypeVar("Guarded", bound=BaseClaim)

_STATEMENT = re.compile(r"^Definition \S+ :=.*?\.(?=\s)", re.DOTALL | re.MULTILINE)


def theorems(claim: BaseClaim) -> list[Theorem]:
    checks = [check for check in claim.checks if check.kind == "kernel"]
    return [control.changes["falsified"] for check in checks for control in check.controls]


@dataclass(frozen=True)
class Compared:
    """The digests of the definitions and of each claim, when they were last read side by side.

    When one changes, read the page's statement and its departures beside the Coq again. The page
    must say no more than Coq does. Only then record the new digest.
    """

    development: Development
    recorded: Mapping[str, str]

    def digests(self, claim: BaseClaim) -> dict[str, str]:
        formal = [self.development.definition("Statements", each.name) for each in theorems(claim)]
        # What Statements.v holds besides its statements can change their meaning too.
        terms = _STATEMENT.sub("", self.development.text("Statements"))
        return {
            "Definitions.v": _digest(self.development.text("Definitions"), terms),
            claim.id: _digest(claim.statement, *formal),
        }

    def guard(self, claim: Guarded) -> Guarded:
        """The claim, whose kernel checks are inconclusive once its words or Coq's change."""
        checks = [
            replace(check, test=partial(self._if_unchanged, claim, check.test))
            if check.kind == "kernel"
            else check
            for check in claim.checks
        ]
        return replace(claim, checks=checks)

    @using_coq
    def _if_unchanged(
        self, claim: BaseClaim, test: Callable[..., Outcome], trial: Trial, **changes: Any
    ) -> Outcome:
        for name, found in self.digests(claim).items():
            if found != self.recorded.get(name):
                summary = (
                    f"`{name}` has changed since this page was compared with its statements in "
                    f"Coq. Compare them again, and then record the digest {found} in `Compared`."
                )
                return Outcome(Verdict.INCONCLUSIVE, summary)
        return test(trial, **changes)


@cache
def _digest(*texts: str) -> str:
    return hashlib.sha256(" ".join(" ".join(texts).split()).encode()).hexdigest()[:8]
