"""TeX as MathML that fits a narrow screen. MathML never wraps, so a formula is cut into pieces."""

import html
import re
from collections.abc import Iterator
from functools import lru_cache
from xml.etree.ElementTree import Element, ParseError, fromstring, tostring

from math_core import LatexError, LatexToMathML

_CONVERTER = LatexToMathML(
    macros={"mbox": r"\text{#1}", "mathds": r"\mathbb{#1}"},
    allow_unreliable_rendering=True,  # \widetilde
)
_BREAKS = set("=<>≤≥≈∼⪯⪰⇒⟹⇔⟺+−")
_OPENING, _CLOSING = set("([{⟨⌈⌊"), set(")]}⟩⌉⌋")
_STACKED = ("mfrac", "munder", "mover", "munderover", "mtable")
_LETTER, _NARROWEST_PIECE, _WIDEST_PIECE = 0.68, 2, 18  # in ems


@lru_cache(4096)
def mathml(tex: str, display: bool) -> str:
    """The formula typeset, or nothing if it cannot be read."""
    source = " ".join(tex.split("\n"))  # so that a backslash at the end of a line is a space
    if "\\\\" in source and r"\begin" not in source:
        source = rf"\begin{{gathered}}{source}\end{{gathered}}"
    try:
        text = _CONVERTER.convert_with_local_state(source, displaystyle=display)
        formula = fromstring(re.sub(r"&[A-Z]\w+;", lambda name: html.unescape(name[0]), text))
    except (LatexError, ParseError):
        return ""
    pieces = list(_pieces(formula))
    for piece in pieces:  # the style sheet shrinks a piece that is still too wide
        piece.attrib = {"displaystyle": str(display).lower(), "style": f"--ems:{_ems(piece):.0f}"}
    return "".join(tostring(piece, encoding="unicode", method="html") for piece in pieces)


def _pieces(formula: Element) -> Iterator[Element]:
    """Cut after a gap, before a relation or a sum outside brackets, and where a piece is full."""
    piece, depth = Element("math"), 0
    for each in formula:
        is_break = each.tag == "mo" and each.text in _BREAKS and not each.attrib and not depth
        is_full = _ems(piece) + _ems(each) > _WIDEST_PIECE and each.text not in {*_CLOSING, *",."}
        follows_gap = len(piece) and piece[-1].tag == "mspace" and _ems(piece[-1]) >= 1
        if follows_gap or (_ems(piece) > _NARROWEST_PIECE and (is_break or is_full)):
            yield piece
            piece = Element("math")
            if each.text in _BREAKS:
                each.set("form", "infix")
        piece.append(each)
        depth += (each.text in _OPENING) - (each.text in _CLOSING)
    yield piece


def _ems(element: Element) -> float:
    """A generous guess at its width."""
    widths = [_ems(each) for each in element]
    if element.tag in _STACKED:
        return max(widths, default=0) + 0.3
    if element.tag in ("msub", "msup", "msubsup"):
        return widths[0] + 0.75 * max(widths[1:])
    if element.tag == "mspace":
        return float(re.sub(r"[^\d.]", "", element.get("width", "")) or 0)
    is_roomy = element.tag in ("msqrt", "mroot", "mtd") or element.text in {*_BREAKS, *"∑∏∫"}
    return sum(widths) + _LETTER * len(element.text or "") + (0.9 if is_roomy else 0)
