"""From the outcomes of checks and controls to verdicts."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from theory_check.checker.combining import weakest
from theory_check.checker.model import Check, Claim, Control, Erratum, Outcome, Verdict
from theory_check.checker.well_formed import find

TOO_DEAR = Outcome(Verdict.NOT_RUN, "The budget is too small for this check.")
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
            f"The control {each.control.id} gave no verdict. {each.outcome.summary.rstrip('.')}."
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
        return erratum_name(self.erratum)

    @property
    def confirmed(self) -> bool:
        """Whether every witness refuted the reading, as it should."""
        outcomes = self.outcome.parts.values() or [self.outcome]
        return all(outcome.verdict is Verdict.REFUTED for outcome in outcomes)


def erratum_name(erratum: Erratum) -> str:
    return f"erratum.{erratum.id}"


@dataclass(frozen=True, repr=False)
class ClaimResult:
    claim: Claim
    checks: Sequence[CheckResult]
    premises: Mapping[str, "ClaimResult"]
    """The claims that it rests on, so far as they were run."""
    errata: Sequence[ErratumResult] = ()

    def __repr__(self) -> str:
        return f"<{self.claim.id} {self.verdict}: {self.evidence}>"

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
            return "Coq's kernel accepted the proof." + f" {sentence}" * tested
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
