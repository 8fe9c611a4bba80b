"""A claim's page: what is claimed, the verdict, the pictures, the margins, the controls."""

import json
import shlex
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from theory_check.checker.model import Verdict
from theory_check.checker.plots import Table
from theory_check.checker.report.figures import figure_name
from theory_check.checker.report.findings import Findings
from theory_check.checker.report.markup import badge, bullets, document, table, typeset
from theory_check.checker.report.record import plain_data
from theory_check.checker.results import CheckResult, ClaimResult, ControlResult
from theory_check.papers.formal import TRUSTED_FILES


def claim_page(result: ClaimResult, findings: Findings) -> str:
    claim, finding = result.claim, typeset(result.evidence)
    is_study = any(result is study for study in findings.studies)
    return document(
        [
            f"# {typeset(claim.title)}",
            f"**{finding}**" if is_study else "",
            f"`{claim.id}` · {typeset(claim.source)} · [summary](README.md)",
            typeset(claim.statement),
            _premises(result),
            f"## Verdict: {badge(result.verdict)}",
            "" if is_study else finding,
            checks_table(result),
            *(
                f"> **Erratum:** [{typeset(each.erratum.title)}](errata.md). "
                "The claim is checked as corrected."
                for each in result.errata
            ),
            *_formal_statement(result),
            *measurements(result),
            *_argument(result),
            "## Run it again",
            replay_commands(findings, [check.id for check in result.checks]),
        ]
    )


def checks_table(result: ClaimResult) -> str:
    return table(["check", "kind", "statement", "verdict", "controls caught"], _rows(result))


def measurements(result: ClaimResult) -> Iterator[str]:
    yield from _pictures(result)
    yield "## How close it came"
    yield from (block for check in result.checks for block in _margins(check))
    yield "## What would have been caught"
    yield "A control runs once, at the setting that it names or else at its check's own sizes."
    yield from _controls(result)


def replay_commands(findings: Findings, names: list[str]) -> str:
    results = shlex.quote((findings.folder / "results.json").as_posix())
    own = "".join(f" {shlex.quote(word)}" for word in findings.replay_options)
    lines = (f"python -m theory_check replay {results} {name}{own}" for name in names)
    reminder = "Run these where theory_check is installed. `make report` installs it in `.venv`."
    return reminder + "\n\n```sh\n" + "\n".join(lines) + "\n```"


def witness_block(witness: Mapping[str, Any]) -> str:
    lines = (
        f"{key} = {json.dumps(value, ensure_ascii=False)}"
        for key, value in plain_data(witness).items()
    )
    return "```text\n" + "\n".join(lines) + "\n```"


def caught(controls: Sequence[ControlResult]) -> str:
    return f"{sum(each.caught for each in controls)} of {len(controls)}" if controls else "–"


def _short(check: CheckResult) -> str:
    return f"`{check.id.partition('.')[2]}`"


def _premises(result: ClaimResult) -> str:
    names = [
        f"[{name}]({name}.md)" if name in result.premises else f"{name} (not in this report)"
        for name in result.claim.rests_on
    ]
    return f"It rests on {', '.join(names)}." if names else ""


def _rows(result: ClaimResult) -> Iterator[list[str]]:
    for check in result.checks:
        statement = typeset(check.check.statement)
        yield [
            _short(check),
            check.check.kind,
            statement,
            badge(check.verdict),
            caught([] if check.verdict is Verdict.NOT_RUN else check.controls),
        ]


def _pictures(result: ClaimResult) -> Iterator[str]:
    shown = [check for check in result.checks if check.outcome.plot or check.outcome.exhibits]
    if shown:
        yield "## What was measured"
    for check in shown:
        for place, each in enumerate([check.outcome.plot, *check.outcome.exhibits]):
            if isinstance(each, Table):
                yield typeset(each.caption)
                yield table([*map(typeset, each.header)], ([*map(typeset, r)] for r in each.rows))
            elif each:
                yield f"![{typeset(each.title)}]({figure_name(check, place)})"
        if _setting(check):
            yield f"{_short(check)}: {typeset(_setting(check))}."


def _setting(check: CheckResult) -> str:
    return check.outcome.setting or str(check.setting or "")


def _margins(check: CheckResult) -> Iterator[str]:
    outcome = check.outcome
    yield f"**{_short(check)}**, {check.verdict}. {typeset(check.summary)}"
    label = "Domain" if check.check.kind in ("symbolic", "smt", "interval", "kernel") else "Setting"
    facts = [f"{label}: {typeset(_setting(check))}."] if _setting(check) else []
    if outcome.samples:
        facts.append(f"Samples: {outcome.samples:,}.")
    yield bullets(facts)
    if outcome.formal and check.check.kind != "kernel":
        statement = "\n".join(outcome.formal)
        yield (
            "<details><summary>As the prover had "
            f"it</summary>\n\n```text\n{statement}\n```\n\n</details>"
        )
    if len(outcome.parts) > 1:
        rows = (
            [typeset(name), part.verdict, typeset(part.summary)]
            for name, part in outcome.parts.items()
        )
        yield table(["case", "verdict", "what was seen"], rows)
    if outcome.witness:
        yield witness_block(outcome.witness)


def _controls(result: ClaimResult) -> Iterator[str]:
    for check_id in dict.fromkeys(check.check.id for check in result.checks):
        group = [check for check in result.checks if check.check.id == check_id]
        if not group[0].controls or group[0].verdict is Verdict.NOT_RUN:
            continue
        sentences = [
            f"{_short(check)} detects {typeset(check.outcome.detects)}."
            for check in group
            if check.outcome.detects and check.verdict.counts
        ]
        if group[0].outcome.blind_spot:
            sentences.append(f"It could not see: {typeset(group[0].outcome.blind_spot)}")
        yield " ".join([f"**`{check_id}`**.", *sentences, "Its controls:"])
        controls = group[0].controls
        yield (
            _fault_table(controls)
            if group[0].check.tabulated
            else bullets(map(_control_line, controls))
        )


def _fault_table(controls: Sequence[ControlResult]) -> str:
    names = list(dict.fromkeys(name for each in controls for name in each.outcome.parts))

    def cell(result: ControlResult, name: str) -> str:
        part = result.outcome.parts.get(name)
        return "–" if part is None else "**caught**" if part.rejects else "missed"

    rows = (
        [typeset(each.control.description), *(cell(each, name) for name in names)]
        for each in controls
    )
    return table(["fault", *(name.replace(".", "<br>") for name in names)], rows)


def _control_line(result: ControlResult) -> str:
    control, outcome = result.control, result.outcome
    where = f" (at {control.setting})" if control.setting else ""
    line = f"{'Caught' if result.caught else '**Got through**'}: "
    line += typeset(f"{control.description}{where}. {outcome.summary}")
    if outcome.witness and outcome.samples and "left" in outcome.witness:
        line += "\n\n" + textwrap.indent(witness_block(outcome.witness), "  ")
    return line


def _formal_statement(result: ClaimResult) -> Iterator[str]:
    if not result.kernel_checks:
        return
    yield "## The formal statement"
    files = " and ".join(f"[{name}]({name})" for name in TRUSTED_FILES)
    yield f"To compare it with the paper, read {files}."
    for check in result.kernel_checks:
        if check.outcome.formal:
            yield "```coq\n" + "\n".join(check.outcome.formal) + "\n```"
    yield bullets(map(typeset, result.claim.departures))


def _argument(result: ClaimResult) -> Iterator[str]:
    if result.claim.steps:
        yield "## The argument, in words"
        yield "\n".join(f"{place}. {step}" for place, step in enumerate(result.claim.steps, 1))
