"""The errata, and the remarks that are kept apart from them."""

from collections.abc import Iterator

from theory_check.checker.model import Verdict
from theory_check.checker.report.claim_page import replay_commands
from theory_check.checker.report.findings import Findings
from theory_check.checker.report.markup import bullets, document, typeset
from theory_check.checker.results import ClaimResult, ErratumResult

VERSION = (
    "We read the NeurIPS 2024 version of the paper, in a machine-extracted copy. We did not read "
    "later versions on arXiv, which may already have these repairs."
)


def errata_page(findings: Findings) -> str:
    remarks = [
        f"[{each.claim.id}]({each.claim.id}.md): {typeset(remark())}"
        for each in findings.claims
        for remark in each.claim.remarks
    ]
    return document(
        [
            "# Errata",
            "[summary](README.md)",
            "Each erratum is a missing hypothesis with a short repair. Its witness is recomputed "
            "on every run, and the claim is checked in its corrected form.",
            VERSION,
            *(
                block
                for each in findings.claims
                for erratum in each.errata
                for block in _erratum(each, erratum, findings)
            ),
            *(["# Remarks", "These are not errata.", bullets(remarks)] if remarks else []),
        ]
    )


def _erratum(claim: ClaimResult, result: ErratumResult, findings: Findings) -> Iterator[str]:
    erratum = result.erratum
    status = "refuted as worded" if result.confirmed else "**this run did not confirm it**"
    yield f"## {typeset(erratum.title)}"
    yield f"[{claim.claim.id}]({claim.claim.id}.md) · NeurIPS 2024 version · {status}"
    yield f"**Stated.** {typeset(erratum.stated)}"
    yield f"**Witness.** {typeset(result.outcome.summary)}"
    for check in claim.kernel_checks:
        if check.check.id == erratum.proof and check.verdict is Verdict.PROVED:
            yield f"**Proof.** {typeset(check.summary)} See [{check.id}]({claim.claim.id}.md)."
    yield f"**Repair.** {typeset(erratum.repair)}"
    yield f"**Consequence.** {typeset(erratum.consequence)}"
    yield replay_commands(findings, [result.id])
