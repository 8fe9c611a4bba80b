"""From the outcomes of checks and controls to verdicts."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from theory_check.checker.check import Check, Control, Erratum, Plan
from theory_check.checker.model import BaseClaim, BasePaper
from theory_check.checker.outcome import Outcome, Verdict, weakest
from theory_check.checker.well_formed import find
from theory_check.checker.words import html_table, listed, verbatim

OVER_BUDGET = Outcome(
    Verdict.NOT_RUN, "The budget is too small for this check.", reason="over-budget"
)
BUILT_IN = "built-in-"
"""Marks a problem of the paper's in a report on the user's. It is played for its controls."""


@dataclass(frozen=True, repr=False)
class ControlResult:
    control: Control
    outcome: Outcome

    def __repr__(self) -> str:
        fate = "caught" if self.caught else "got through"
        return f"<Control {self.control.id} {fate}: {self.outcome.summary}>"

    @property
    def caught(self) -> bool:
        return self.outcome.rejects


@dataclass(frozen=True, repr=False)
class CheckResult:
    """One check at one setting. `id` is unique in a report."""

    id: str
    check: Check
    setting: Hashable
    outcome: Outcome
    controls: Sequence[ControlResult]

    def __repr__(self) -> str:
        return f"<{self.id} {self.verdict}: {self.summary}>"

    @property
    def doubt(self) -> str:
        """Why a test that passed is still no support, if it is not."""
        if not self.outcome.verdict.is_support:
            return ""
        if not self.controls:
            return "This check has no control, so nothing shows that it can fail."
        return " ".join(
            f"The control {each.control.id} was not caught. {each.outcome.summary.rstrip('.')}."
            if each.outcome.verdict is Verdict.INCONCLUSIVE
            else f"A control got through: {each.control.id}."
            for each in self.controls
            if not each.caught
        )

    @property
    def verdict(self) -> Verdict:
        return Verdict.INCONCLUSIVE if self.doubt else self.outcome.verdict

    @property
    def summary(self) -> str:
        return f"{self.doubt} {self.outcome.summary}".strip()


@dataclass(frozen=True)
class ErratumResult:
    erratum: Erratum
    outcome: Outcome

    @property
    def id(self) -> str:
        return self.erratum.name

    @property
    def confirmed(self) -> bool:
        """Whether every witness refuted the reading, as it should."""
        outcomes = self.outcome.parts.values() or [self.outcome]
        return all(outcome.verdict is Verdict.REFUTED for outcome in outcomes)


@dataclass(frozen=True, repr=False)
class ClaimResult:
    claim: BaseClaim
    checks: Sequence[CheckResult]
    premises: Mapping[str, "ClaimResult"]
    """The claims that it rests on, so far as they were run."""
    errata: Sequence[ErratumResult] = ()

    def __repr__(self) -> str:
        return f"<{self.claim.id} {self.verdict}: {self.evidence}>"

    def _repr_html_(self) -> str:
        rows = [(each.id, each.verdict, each.summary) for each in self.checks]
        return html_table(f"{self.claim.id}: {self.verdict}", ("check", "verdict", "found"), rows)

    def __getitem__(self, name: str) -> CheckResult:
        """A check's result, by its id within the claim."""
        return find(name, {each.id.partition(".")[2]: each for each in self.checks})

    @property
    def kernel_checks(self) -> list[CheckResult]:
        return [result for result in self.checks if result.check.kind == "kernel"]

    @cached_property
    def foundations(self) -> dict[str, "ClaimResult"]:
        """All that it rests on, directly or not."""
        found = dict(self.premises)
        for premise in self.premises.values():
            found |= premise.foundations
        return found

    @property
    def refuted_premises(self) -> list[str]:
        return [name for name, each in self.foundations.items() if each.verdict is Verdict.REFUTED]

    @cached_property
    def verdict(self) -> Verdict:
        own = weakest(result.verdict for result in self.checks)
        if own is not Verdict.REFUTED and self.refuted_premises:
            return Verdict.INCONCLUSIVE
        if not own.is_support:
            return own
        if self.kernel_checks:  # they prove the claim whole, with all that it rests on
            accepted = all(result.verdict is Verdict.PROVED for result in self.kernel_checks)
            return Verdict.PROVED if accepted else Verdict.SUPPORTED
        grounded = all(
            name in self.premises and self.premises[name].verdict is Verdict.PROVED
            for name in self.claim.rests_on
        )
        whole = all(result.verdict is not Verdict.NOT_RUN for result in self.checks)
        return Verdict.PROVED if own is Verdict.PROVED and grounded and whole else Verdict.SUPPORTED

    @property
    def evidence(self) -> str:
        """What best explains the verdict."""
        verdict = self.verdict
        if verdict in (Verdict.REFUTED, Verdict.INCONCLUSIVE):
            failed = [f"{r.check.id}: {r.summary}" for r in self.checks if r.verdict is verdict]
            return failed[0] if failed else f"It rests on {', '.join(self.refuted_premises)}."
        ranked = sorted(
            self.checks, key=lambda r: (not r.verdict.counts, r.check.id != self.claim.headline)
        )
        sentence = ranked[0].outcome.gist or ranked[0].summary
        if not verdict.is_support:
            return ranked[0].summary
        if verdict is Verdict.SUPPORTED and all(r.verdict is Verdict.PROVED for r in self.checks):
            return f"{sentence} Not all that it rests on is proved here."
        if verdict is Verdict.PROVED and self.kernel_checks:
            tested = ranked[0].check.id == self.claim.headline and ranked[0].verdict.counts
            accepted = "Coq's kernel accepted the proof."
            return f"{accepted} {sentence}" if tested else accepted
        if self.claim.headline not in ("", ranked[0].check.id):
            return f"The main check is no evidence at these settings. Another found: {sentence}"
        return sentence

    @property
    def controls(self) -> list[ControlResult]:
        """Those of the checks that count, each once although it serves all a check's settings."""
        by_check: dict[str, Sequence[ControlResult]] = {}
        for result in self.checks:
            if result.verdict.counts:
                by_check.setdefault(result.check.id, result.controls)
        return [control for controls in by_check.values() for control in controls]


@dataclass(frozen=True, repr=False)
class Results:
    """All the outcomes and verdicts of a run. A report is written from this alone."""

    paper: BasePaper
    plan: Plan
    claims: Sequence[ClaimResult]
    studies: Sequence[ClaimResult] = ()
    reused_tests: Sequence[str] = ()
    """The tests that came whole from the cache."""
    reused_runs: int = 0
    """How many long runs of the other tests came from it."""
    folder: Path = Path()
    """The report's, as the user named it, for the commands that repeat a check."""
    problem_facts: str = ""
    """How the user's own problem was read."""

    def __iter__(self) -> Iterator[ClaimResult]:
        return iter([*self.claims, *self.studies])

    def __getitem__(self, name: str) -> ClaimResult:
        return find(name, {each.claim.id: each for each in self})

    def __repr__(self) -> str:
        width = max(len(each.claim.id) for each in self)
        lines = [f"  {each.claim.id:{width}}  {each.verdict:12}  {each.evidence}" for each in self]
        return "\n".join([f"{self.paper.title}: {self.verdict}", *lines, *self.not_checked])

    def _repr_html_(self) -> str:
        rows = [(each.claim.id, each.claim.source, each.verdict, each.evidence) for each in self]
        title = " ".join([f"{self.paper.title}: {self.verdict}.", *self.not_checked])
        return html_table(title, ("claim", "source", "verdict", "evidence"), rows)

    @property
    def verdict(self) -> Verdict:
        """The weakest on any claim or study. It is `proved` only if every one is."""
        verdicts = [each.verdict for each in self]
        verdicts += [Verdict.INCONCLUSIVE for each in self.errata if not each.confirmed]
        if (worst := weakest(verdicts)) is Verdict.PROVED and set(verdicts) != {worst}:
            return Verdict.SUPPORTED
        return worst

    @property
    def checks(self) -> list[CheckResult]:
        return [check for claim in self for check in claim.checks]

    @property
    def errata(self) -> list[ErratumResult]:
        return [erratum for claim in self.claims for erratum in claim.errata]

    @property
    def omitted(self) -> list[str]:
        """The claims that `--only` left out."""
        ran = {each.claim.id for each in self}
        return [claim.id for claim in self.paper.claims if claim.id not in ran]

    @property
    def not_checked(self) -> list[str]:
        """Sentences on what a reader might take to have been checked, and was not."""
        omitted, sentences = self.omitted, []
        used = {name for each in self for name in each.claim.rests_on}
        if given := [verbatim(name) for name in omitted if name in used]:
            sentences.append(f"Taken as given, and not checked in this run: {listed(given)}.")
        if strays := [verbatim(name) for name in self.paper.strays]:
            sentences.append(
                f"Defined in your file but never added to the paper, so not checked: "
                f"{listed(strays)}."
            )
        return sentences
