"""`audit`: is a policy the algorithm that its author meant?"""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from numpy.typing import ArrayLike

from theory_check.auditing.claim import audit_claim
from theory_check.auditing.guarantee import problems
from theory_check.auditing.interface import Subject
from theory_check.auditing.scenarios import Pins
from theory_check.bandits.policies import Factory
from theory_check.bandits.problem import Problem
from theory_check.checker.check import Plan
from theory_check.checker.outcome import Verdict
from theory_check.checker.paper import Paper
from theory_check.checker.report.evidence import all_plots
from theory_check.checker.report.figures import draw
from theory_check.checker.report.folder import lock_folder
from theory_check.checker.report.pages import fill
from theory_check.checker.report.record import results_json
from theory_check.checker.report.web_page import WEB_PAGE, web_page
from theory_check.checker.results import CheckResult, ClaimResult, Results
from theory_check.checker.running.run import run
from theory_check.checker.validation import (
    InputError,
    require_choice,
    require_magnitude,
    require_seed,
)
from theory_check.checker.words import html_table, listed

_REPORT_FILES = ("README.md", WEB_PAGE, "results.json")


@dataclass(frozen=True)
class Audit:
    verdict: str
    """One of supported, refuted and inconclusive."""
    findings: Sequence[str]
    """For each fault: what was expected, what was seen, where, and the likely cause."""
    measured: Sequence[Mapping[str, float]]
    """For each problem played: dim, num_arms, regret, lints_regret and, given θ, radius, optimism
    and bound.
    """

    @property
    def ok(self) -> bool:
        return self.verdict == Verdict.SUPPORTED

    def _repr_html_(self) -> str:
        rows = [[each] for each in self.findings or ["none"]]
        return html_table(f"The audit's verdict is {self.verdict}.", ["finding"], rows)


@dataclass(frozen=True)
class Finding:
    """A check that did not pass, and the others that the same fault may have failed."""

    result: CheckResult
    others: Sequence[str] = ()

    @property
    def advice(self) -> str:
        sentences = []
        if causes := _causes(self.result):
            sentences.append(f"Likely cause: {', or '.join(causes[:2])}.")
        if self.others:
            sentences.append(
                f"These checks also fail, perhaps for the same reason: {listed(self.others)}."
            )
        return " ".join(sentences)

    def __str__(self) -> str:
        check, label = self.result.check, "Seen" if self.result.outcome.rejects else "Inconclusive"
        text = f"{check.id}: Expected: {check.statement}. {label}: {self.result.summary}"
        return f"{text} {self.advice}".strip()


def _causes(result: CheckResult) -> Sequence[str]:
    return list(result.outcome.measured.get("causes", ()))


def findings_of(result: ClaimResult) -> list[Finding]:
    """One fault may fail several checks. A check gets its own finding if it has its own cause."""
    failed = [each for each in result.checks if each.verdict is Verdict.REFUTED]
    leading, named = [], set[str]()
    for each in failed:
        causes, explains_itself = _causes(each), "causes" not in each.outcome.measured
        if explains_itself or (causes and named.isdisjoint(causes)):
            leading.append(each)
        named.update(causes)
    leading = leading or failed[:1]
    others = [each.check.id for each in failed if not any(each is one for one in leading)]
    undecided = [each for each in result.checks if each.verdict is Verdict.INCONCLUSIVE]
    found = [Finding(each, others if each is leading[-1] else ()) for each in leading]
    return found + [Finding(each) for each in undecided]


def audit(
    factory: Factory,
    law: str | None = None,
    seed: int = 0,
    *,
    arms: ArrayLike | str | None = None,
    lam: float | None = None,
    scale: float | None = None,
    members: int | None = None,
    perturbation: str = "gaussian",
    batch: int = 1,
    theta: ArrayLike | None = None,
    timeout: float = 10.0,
    out: str | PathLike[str] | None = None,
) -> Audit:
    """Test the policies that `factory(setup)` makes against `law`: "thompson", "ensemble" or None.

    A policy has `update(x, y)`, and either `sample()`, which returns θ, or `choose(arms)`, which
    returns an index. The setup varies. `arms` (an array, or "orthonormal"), `lam`, `scale` and
    `members` pin what the policy cannot vary. `perturbation` is the law of an ensemble's W and Z.
    `batch` says that it learns after every so many updates. `theta` is θ* where the policy is
    played. A call that takes more than `timeout` seconds makes the audit inconclusive. With `out`,
    a report is written to that folder.

    Raises ValueError for bad arguments, among them a policy that lacks those methods, and never
    for what a call of the policy does.
    """
    pins = Pins.checked(arms, lam, scale, members, perturbation, batch)
    return run_audit(factory, law, seed, pins, theta, timeout, None if out is None else Path(out))


def run_audit(
    factory: Factory,
    law: str | None,
    seed: int,
    pins: Pins,
    theta: ArrayLike | None,
    timeout: float,
    out: Path | None,
    facts: Sequence[str] = (),
) -> Audit:
    """`facts` are plain text for the report, such as the command that repeats it."""
    if not callable(factory):
        raise InputError(
            f"factory must make a policy from a setup, and {factory!r} is not callable"
        )
    if law is not None:
        require_choice("law", law, ("thompson", "ensemble"))
    if pins.perturbation != "gaussian" and law != "ensemble":
        raise InputError(
            "perturbation names the law of an ensemble's W and Z, so law must be ensemble"
        )
    require_seed(seed)
    timeout = require_magnitude("timeout", timeout, least=0.01)
    played = problems(pins, None if theta is None else Problem.unit_ball(theta).theta)
    plan = Plan(seed=int(seed))
    with lock_folder(out, _REPORT_FILES) if out else nullcontext() as folder:
        claims = [audit_claim(Subject(factory, timeout), law, pins, played, plan.seed)]
        results = run(Paper("audit", claims[0].title, claims), plan, claims=claims)
        (result,) = results
        if folder:
            folder.replace_report(_report(results, facts))
    measured = [
        each for check in result.checks for each in check.outcome.measured.get("problems", [])
    ]
    return Audit(str(result.verdict), [str(each) for each in findings_of(result)], measured)


def _report(results: Results, facts: Sequence[str]) -> dict[str, bytes]:
    (result,) = results.claims
    values = {"results": results, "result": result, "findings": findings_of(result), "facts": facts}
    pages = {"README.md": fill("auditing/page.md.jinja", **values)}
    images = {path: draw(plot) for path, plot in all_plots(result).items()}
    whole = web_page(result.claim.title, pages, lambda: images)
    texts = pages | {WEB_PAGE: whole, "results.json": results_json(results)}
    return images | {name: text.encode() for name, text in texts.items()}
