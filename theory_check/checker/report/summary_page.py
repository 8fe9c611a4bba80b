"""The report's README.md. Its first screen is the table of verdicts."""

from collections import Counter
from collections.abc import Iterator, Sequence

from theory_check.bandits.problem import OwnSetting
from theory_check.checker.budget import REPORT_FALSE_ALARM
from theory_check.checker.model import Verdict
from theory_check.checker.report.argument_map import map_section
from theory_check.checker.report.claim_page import caught
from theory_check.checker.report.errata_page import VERSION
from theory_check.checker.report.figures import figure_name
from theory_check.checker.report.findings import Findings
from theory_check.checker.report.markup import badge, bullets, document, table, typeset
from theory_check.checker.results import ClaimResult
from theory_check.checker.running.fingerprint import versions
from theory_check.checker.words import counted, number, verbatim

PAPER = (
    "The claims are those of Harin Lee and Min-hwan Oh, *Improved Regret of Linear Ensemble "
    "Sampling*, NeurIPS 2024 (arXiv 2411.03932), except any marked as derived here or as yours."
)

SLACK_FIGURE = "slack.where-it-goes"

MEANINGS = {
    Verdict.PROVED: "A prover accepted that statement in this run, and no check refutes it.",
    Verdict.SUPPORTED: "Tested and not refuted, by tests that caught their controls.",
    Verdict.REFUTED: "Comes with a witness, and a command that replays it.",
    Verdict.INCONCLUSIVE: "Too few samples, a solver gave up, a crash, or a control got through.",
    Verdict.VACUOUS: "Could not have failed at these settings. No evidence.",
    Verdict.ILLUSTRATION: "Shown for its picture. No evidence.",
    Verdict.OUTSIDE_HYPOTHESES: "The claim does not cover these settings. No evidence.",
    Verdict.NOT_RUN: "It needs Coq, which this run did not have. No evidence, and no failure.",
}

NOTATION = (
    "There are K arms x in ℝ^d with ‖x‖ ≤ 1, and T rounds. Pulling X_t yields Y_t = X_tᵀθ* + η_t, "
    "with ‖θ*‖ ≤ S for some S > 0, and σ-sub-Gaussian η_t. "
    "x* is a best arm, and J(θ) = max_x xᵀθ. "
    "V_t = λI + Σ X_iX_iᵀ, and θ̂ is the ridge estimate. Member j of m holds θ̂ + θ̃ʲ, where "
    "θ̃ʲ = V⁻¹(Wʲ + Σ X_iZ_iʲ); at scale s, W has covariance λs²I and Z has variance s². "
    "L_t = d·log(1 + t/(dλ)), β_t = σ√(L_t + 2·log(1/δ)) + √λ·S, and p_N = P(N(0, 1) ≥ 1)."
)


def headline(findings: Findings) -> str:
    studies = "1 study" if len(findings.studies) == 1 else f"{len(findings.studies)} studies"
    groups = {counted(len(findings.claims), "claim"): findings.claims, studies: findings.studies}
    tallies = [f"{name}: {_tally(results)}." for name, results in groups.items() if results]
    controls = [control for each in findings.results for control in each.controls]
    return " ".join([*tallies, f"Controls caught: {caught(controls)}."])


def _tally(results: Sequence[ClaimResult]) -> str:
    tally = Counter(each.verdict for each in results)
    return ", ".join(f"{tally[verdict]} {verdict}" for verdict in Verdict if tally[verdict])


def caveats(findings: Findings) -> Iterator[str]:
    if findings.omitted:
        yield f"This report is partial: it leaves out {counted(len(findings.omitted), 'claim')}."
    if skipped := [check for check in findings.checks if check.verdict is Verdict.NOT_RUN]:
        yield (
            f"Not run: {counted(len(skipped), 'check')} by Coq. {skipped[0].summary} "
            f"`make proofs` installs Coq and its libraries, or names the versions."
        )
    if findings.plan.setting:
        verdicts = Counter(
            check.verdict for check in findings.checks if check.setting == findings.plan.setting
        )
        tally = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.items()) or "none"
        yield (
            f"Checks at your problem ({findings.plan.setting}): {tally}. The other checks, and all "
            "the controls, use their own sizes."
        )
        if verdicts[Verdict.OUTSIDE_HYPOTHESES]:
            yield (
                "Your settings are outside the paper's hypotheses. "
                "The verdicts rest on the other checks."
            )
    if (reused := findings.reused).tests or reused.runs:
        yield (
            "Reused from the cache, with the same code and settings: "
            f"{counted(len(reused.tests), 'finished test')}, and "
            f"{counted(reused.runs, 'long run')} of the others. `--no-cache` recomputes them."
        )
    for erratum in findings.errata:
        if not erratum.confirmed:
            yield f"This run did not confirm {erratum.id}."


def _verdict_table(results: Sequence[ClaimResult], heading: str) -> str:
    rows = [
        [
            (
                f"[{each.claim.id}]({each.claim.id}.md) ({typeset(each.claim.source)}): "
                f"{typeset(each.claim.title)}"
            ),
            badge(each.verdict),
            typeset(each.evidence),
            caught(each.controls),
        ]
        for each in results
    ]
    return table([heading, "verdict", "evidence", "controls caught"], rows) if rows else ""


def _studies(findings: Findings) -> Iterator[str]:
    if findings.studies:
        yield "## Studies"
        yield _verdict_table(findings.studies, "study")
    for study in findings.studies:
        for check in study.checks:
            if check.id == SLACK_FIGURE and check.outcome.plot:
                yield f"![{check.outcome.plot.title}]({figure_name(check)})"
                yield typeset(check.summary)


def summary_page(findings: Findings) -> str:
    is_ours = findings.paper.settings is not None
    return document(
        [
            "# Linear ensemble sampling: do the claims hold?"
            if is_ours
            else "# Do your claims hold?",
            f"**{headline(findings)}**",
            *(f"> {caveat}" for caveat in caveats(findings)),
            f"Your arms: {verbatim(findings.arms)}" * bool(findings.arms),
            _verdict_table(findings.claims, "claim"),
            PAPER * is_ours,
            *_errata(findings),
            *map_section(findings),
            *_studies(findings),
            *_set_aside(findings),
            "## How to read this report",
            "A *control* is a nearby false statement or wrong algorithm, put through the same "
            "test. It shows that the test can fail. The chance that this report refutes a true "
            f"claim is at most {number(REPORT_FALSE_ALARM)}. Where a test is said to *detect* a "
            "departure, it does so with probability 99% or more. A 99% limit is one-sided, so "
            "the span of a ± is a 98% interval.",
            table(["verdict", "meaning"], ([badge(v), text] for v, text in MEANINGS.items())),
            typeset(NOTATION) * is_ours,
            "## This run",
            bullets(_run_facts(findings)),
        ]
    )


def _errata(findings: Findings) -> Iterator[str]:
    if findings.has_errata_page:
        yield "## Errata"
        yield bullets(
            typeset(f"{each.erratum.title}. {each.erratum.consequence}") for each in findings.errata
        )
        yield (
            f"The [errata page](errata.md) has each witness and repair, and some remarks. {VERSION}"
        )


def _set_aside(findings: Findings) -> Iterator[str]:
    rows: dict[tuple[str, str], list[str]] = {}  # each check at its first problem
    for each in findings.claims:
        for check in each.checks:
            if check.verdict in (Verdict.VACUOUS, Verdict.OUTSIDE_HYPOTHESES):
                row = [
                    f"[{check.id}]({each.claim.id}.md)",
                    badge(check.verdict),
                    typeset(check.summary),
                ]
                rows.setdefault((each.claim.id, check.check.id), row)
    if rows:
        yield "## Checks that are no evidence"
        yield table(["check", "verdict", "why, and what was measured"], rows.values())


def _run_facts(findings: Findings) -> Iterator[str]:
    yield f"Profile `{findings.plan.profile}`, seed {findings.plan.seed}."
    for setting in dict.fromkeys(check.setting for check in findings.checks if check.setting):
        yield f"Problem: {setting}."
    arms = "yours" if findings.arms else "the spiral x_k ∝ (cos k, sin k, cos 2k, sin 2k, …)"
    theta = "has length S along the first"
    if isinstance(findings.plan.setting, OwnSetting):
        theta = f"is ({', '.join(map(number, findings.plan.setting.problem.theta))})"
    yield typeset(
        f"A problem's arms are {arms}, and θ* {theta}. A check that needs its own sizes gives them "
        "on its page."
    )
    if findings.omitted:
        yield f"Left out: {', '.join(findings.omitted)}."
    yield ", ".join(f"{name} {version}" for name, version in versions().items()) + "."
    yield "The measured numbers are also in [results.json](results.json)."
