"""Numbers as they appear in sentences."""

import re
from collections.abc import Iterable, Sequence
from decimal import ROUND_CEILING, Context
from html import escape


def number(value: float, digits: int = 3) -> str:
    if 10**digits - 0.5 <= abs(value) < 1e8:
        return f"{value:,.0f}"
    mantissa, _, exponent = f"{value:.{digits}g}".partition("e")
    return f"{mantissa}e{int(exponent)}" if exponent else mantissa


def outward(value: float, rounding: str = ROUND_CEILING, digits: int = 3) -> float:
    """Round in the direction that keeps a statement true."""
    return float(Context(digits, rounding).create_decimal(f"{value:.12g}"))


def percent(share: float, digits: int = 2) -> str:
    return f"{number(100 * share, digits if abs(share) < 0.995 else max(digits, 3))}%"


def chance(share: float) -> str:
    """A probability as a percentage, unless that would hide how near to 0 or 1 it is."""
    if 0 < share < 1e-5:
        return number(share)
    if 0 < 1 - share < 1e-5:
        return f"1 − {number(1 - share)}"
    if 0 < 1 - share < 1e-3:
        return f"{100 * share:.6g}%"
    return percent(share, 3)


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def verbatim(text: str) -> str:
    """A user's text as a code span, which Markdown shows as it is."""
    printable = "".join(each if each.isprintable() else " " for each in text.replace("`", "'"))
    return f"`{' '.join(printable.split()) or ' '}`"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def hyphenated(fault: type) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "-", fault.__name__).lower()


def html_table(caption: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A table of plain text, for a notebook. The classes stop Jupyter from looking for maths."""

    def line(tag: str, cells: Sequence[str]) -> str:
        texts = (f'<{tag} style="text-align: left">{escape(cell)}</{tag}>' for cell in cells)
        return f"<tr>{''.join(texts)}</tr>"

    body = "".join([line("th", header), *(line("td", row) for row in rows)])
    opening = '<table class="tex2jax_ignore mathjax_ignore">'
    return f"{opening}<caption>{escape(caption)}</caption>{body}</table>"
