"""Markdown that reads the same on GitHub and in an editor's preview."""

import re
from collections.abc import Iterable, Sequence

from theory_check.checker.model import Verdict

SCRIPT = re.compile(r"([_^])(?:\{((?:[^{}]|\{[^{}]*\})*)\}|([A-Za-z0-9])(?![a-z]))")
"""A subscript or superscript in a sentence: V_t, T^K, ‖x‖_{V_{t−1}}."""

_VERBATIM = re.compile(r"(\$\$.*?\$\$|`[^`]*`)", re.DOTALL)
_SIGNS = {
    Verdict.PROVED: "✅",
    Verdict.SUPPORTED: "🟢",
    Verdict.REFUTED: "❌",
    Verdict.INCONCLUSIVE: "🟠",
}


def typeset(text: str) -> str:
    """Our notation as Markdown. Code spans and display maths pass; the rest is only text."""
    pieces = _VERBATIM.split(text)
    pieces[::2] = map(_typeset_prose, pieces[::2])
    return "".join(pieces)


def _typeset_prose(text: str) -> str:
    def script(match: re.Match[str]) -> str:
        tag = "sub" if match[1] == "_" else "sup"
        return f"<{tag}>{SCRIPT.sub(script, match[2] or match[3])}</{tag}>"

    escaped = re.sub(r"([\\*<\[\]$~])", r"\\\1", text)
    return SCRIPT.sub(script, escaped).replace("_", r"\_")


def badge(verdict: Verdict) -> str:
    return f"{_SIGNS.get(verdict, '⚪')}&nbsp;{verdict}"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(cells: Sequence[str]) -> str:
        return (
            "| " + " | ".join(" ".join(cell.split()).replace("|", r"\|") for cell in cells) + " |"
        )

    return "\n".join([line(header), "|" + "---|" * len(header), *map(line, rows)])


def bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def document(blocks: Iterable[str]) -> str:
    return "\n\n".join(block.strip() for block in blocks if block) + "\n"
