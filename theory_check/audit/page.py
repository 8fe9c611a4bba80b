"""The report of an audit."""

from collections.abc import Sequence

from theory_check.checker.budget import REPORT_FALSE_ALARM
from theory_check.checker.model import Verdict
from theory_check.checker.report.claim_page import checks_table, measurements
from theory_check.checker.report.figures import draw, plots
from theory_check.checker.report.findings import Findings
from theory_check.checker.report.markup import badge, bullets, document, typeset
from theory_check.checker.report.record import results_json
from theory_check.checker.results import ClaimResult
from theory_check.checker.words import number, verbatim

AUDIT_FILES = ("README.md", "results.json")


def finding_lines(result: ClaimResult) -> list[str]:
    return [
        f"{each.check.id}: Expected: {each.check.statement}. "
        f"{'Seen' if each.verdict is Verdict.REFUTED else 'Inconclusive'}: {each.summary}"
        for each in result.checks
        if each.verdict in (Verdict.REFUTED, Verdict.INCONCLUSIVE)
    ]


def render_audit(findings: Findings, facts: Sequence[str]) -> dict[str, bytes]:
    (result,) = findings.claims
    page = document(
        [
            f"# {result.claim.title}",
            typeset(result.claim.statement),
            f"## Verdict: {badge(result.verdict)}",
            bullets(map(typeset, finding_lines(result))) or "There is no finding.",
            checks_table(result),
            "This holds for the setups and histories tried, not for all. A finding names the "
            "smallest of them that fails. The chance of any finding in a right policy is at most "
            f"{number(REPORT_FALSE_ALARM)}.",
            *measurements(result),
            "## This run",
            bullets([f"Seed {findings.plan.seed}.", *map(verbatim, facts)]),
            "The measured numbers are also in [results.json](results.json).",
        ]
    )
    images = {name: draw(plot) for check in result.checks for name, plot in plots(check).items()}
    return images | {"README.md": page.encode(), "results.json": results_json(findings).encode()}
