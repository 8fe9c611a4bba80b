"""Filling a Markdown template. Every value is escaped, unless a filter here made it Markdown."""

import json
import math
import re
import shlex
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from theory_check.checker import error_rates, words
from theory_check.checker.machine.fingerprint import versions
from theory_check.checker.outcome import Margin, Verdict
from theory_check.checker.plots import Table
from theory_check.checker.report import conclusions, evidence, markup
from theory_check.checker.report.record import plain_data
from theory_check.checker.results import Results

TEMPLATES = Path(__file__).with_name("templates")
_PACKAGE = Path(__file__).parents[2]
_SIGNS = {"proved": "✅", "supported": "🔵", "refuted": "❌", "inconclusive": "🟠"}


def fill(template: str, **values: Any) -> str:
    """`template` is a name in templates/, or a path from the top of the package."""
    page = _ENVIRONMENT.get_template(template).render(values)
    pieces = re.split(r"(?ms)(^(`{3,}).*?^\2$)", page)  # text, a fenced block, its fence, text, …
    pieces[::3] = (re.sub(r"\n{3,}", "\n\n", re.sub(r"(?m) +$", "", text)) for text in pieces[::3])
    del pieces[2::3]
    return "".join(pieces).strip() + "\n"


def badge(verdict: Verdict) -> str:
    return f"{_SIGNS.get(verdict, '⚪')}&nbsp;{verdict}"


def _escaped(value: object) -> Markup:
    return value if isinstance(value, Markup) else Markup(markup.typeset(str(value)))


def _link(label: object, page: str, anchor: str = "") -> str:
    return (
        f"[{_escaped(label)}]({page}.md#{anchor})" if anchor else f"[{_escaped(label)}]({page}.md)"
    )


def _fold(body: Markup, label: str) -> str:
    """A block that opens on a click, or nothing if it is empty."""
    if not body.strip():
        return ""
    return f"\n<details><summary>{Markup.escape(label)}</summary>\n\n{body}\n\n</details>\n\n"


def _table(body: Markup) -> str:
    """A header and its rows, a line each. A column with nothing in it is left out."""
    lines = [re.split(r"(?<!\\)\|", line)[1:-1] for line in str(body).split("\n") if line.strip()]
    columns = [each for each in zip(*lines, strict=True) if "".join(each[1:]).strip()]
    if not columns:
        return ""
    header, *rows = zip(*columns, strict=True)
    return f"\n{markup.table(header, rows)}\n\n"


def _assignments(witness: Mapping[str, Any]) -> str:
    return "\n".join(
        f"{markup.one_line(name)} = {json.dumps(value, ensure_ascii=False)}"
        for name, value in plain_data(witness).items()
    )


def _amount(margin: Margin, value: float) -> str:
    if margin.is_share:
        return words.chance(value)
    values = {margin.found, margin.least, margin.most}  # enough digits to tell them apart
    telling = (n for n in range(3, 18) if len({words.number(v, n) for v in values}) == len(values))
    return words.number(value, next(telling, 3) if margin.used > 1 else 3)


def _allowed(margin: Margin) -> str:
    if margin.least == -math.inf:
        return f"≤&nbsp;{_amount(margin, margin.most)}"
    if margin.most == math.inf:
        return f"≥&nbsp;{_amount(margin, margin.least)}"
    return f"{_amount(margin, margin.least)} to {_amount(margin, margin.most)}"


def _replay_command(results: Results, name: str) -> str:
    paper, record = results.paper, shlex.quote((results.folder / "results.json").as_posix())
    options = [("--paper", paper.file), *(("--claims", file) for file in paper.claim_files)]
    own = "".join(f" {flag} {shlex.quote(Path(file).as_posix())}" for flag, file in options if file)
    return f"python -m theory_check replay {record} {name}{own}"


def _as_markdown(write: Callable[..., str]) -> Callable[..., Markup]:
    return lambda *arguments, **options: Markup(write(*arguments, **options))


_MARKDOWN_FILTERS: dict[str, Callable[..., str]] = {
    "address": lambda target: quote(target, safe=":/?#@=%&+"),
    "allowed": _allowed,
    "badge": badge,
    "fenced": markup.fenced,
    "fold": _fold,
    "join": lambda items, between: between.join(map(_escaped, items)),
    "link": _link,
    "literal": markup.literal,
    "paragraphs": markup.paragraphs,
    "table": _table,
}
_TEXT_FILTERS: dict[str, Callable[..., str]] = {
    "assignments": _assignments,
    "counted": words.counted,
    "lines": "\n".join,
    "number": words.number,
    "percent": words.percent,
    "verbatim": words.verbatim,
}
_ENVIRONMENT = Environment(
    loader=FileSystemLoader([TEMPLATES, _PACKAGE]),
    autoescape=True,  # so that a macro's output is Markup, and is not escaped twice
    finalize=_escaped,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_ENVIRONMENT.filters |= {name: _as_markdown(each) for name, each in _MARKDOWN_FILTERS.items()}
_ENVIRONMENT.filters |= _TEXT_FILTERS
_ENVIRONMENT.tests["table"] = lambda exhibit: isinstance(exhibit, Table)
_ENVIRONMENT.globals.update(
    amount=_amount,
    conclusions=conclusions,
    error_rates=error_rates,
    evidence=evidence,
    replay_command=_replay_command,
    versions=versions,
)
