"""The files of a report."""

from collections.abc import Sequence

import joblib

from theory_check.checker.model import Claim
from theory_check.checker.paper import Paper
from theory_check.checker.report.argument_map import MAP, Node, draw_map
from theory_check.checker.report.claim_page import claim_page
from theory_check.checker.report.errata_page import errata_page
from theory_check.checker.report.figures import draw, plots
from theory_check.checker.report.findings import Findings
from theory_check.checker.report.record import results_json
from theory_check.checker.report.summary_page import summary_page


def page_names(paper: Paper, claims: Sequence[Claim]) -> list[str]:
    pages = ["README.md", "results.json", "errata.md", *(f"{claim.id}.md" for claim in claims)]
    is_formal = any(check.kind == "kernel" for claim in claims for check in claim.checks)
    return pages + list(paper.trusted_files) * is_formal


def render(findings: Findings, jobs: int) -> dict[str, bytes]:
    """Each file's contents, by its path in the folder."""
    pages = {f"{each.claim.id}.md": claim_page(each, findings) for each in findings.results}
    pages |= {"README.md": summary_page(findings), "results.json": results_json(findings)}
    if findings.has_errata_page:
        pages["errata.md"] = errata_page(findings)
    if (proofs := findings.paper.proofs) and any(each.kernel_checks for each in findings.claims):
        for name in findings.paper.trusted_files:
            pages[name] = (proofs.folder / name).read_text(encoding="utf-8")
    drawings = {
        name: joblib.delayed(draw)(plot)
        for check in findings.checks
        for name, plot in plots(check).items()
    }
    if findings.claims:
        nodes = [Node.of(each) for each in findings.claims]
        drawings = {MAP: joblib.delayed(draw_map)(nodes), **drawings}
    images = dict(zip(drawings, joblib.Parallel(jobs)(drawings.values()), strict=True))
    return images | {name: text.encode() for name, text in pages.items()}
