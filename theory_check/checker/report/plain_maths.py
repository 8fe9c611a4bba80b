"""Typesetting the formulas of a sentence that is written in Unicode.

Only the look may change. So a word counts as a formula only if it cannot be English, and a root
gets its bar only where the text leaves no doubt of how far it reaches.
"""

import html
import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache
from unicodedata import normalize

from theory_check.checker.report.maths import mathml

SUB, SUP, END = "\x01", "\x02", "\x03"
"""They mark a subscript or superscript. No page has them, since they cannot be printed."""

_FUNCTION = r"(?<![A-Za-z])(?:log|ln|exp|min|max|det|sign|sin|cos|sup|inf|tr|Pr|Var)(?![a-z])"
_RAISED, _LOWERED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵀᵈʲⁱⁿᵏᵐᵗˢˣʸ", "₀₁₂₃₄₅₆₇₈₉"
_FULL_SIZE = str.maketrans({c: normalize("NFKC", c) for c in _RAISED + _LOWERED} | {"ᵀ": "⊤"})
_ACCENTS = {"\u0302": r"\hat", "\u0303": r"\tilde", "\u0304": r"\bar"}
_SIGN = rf"[Α-ωℱ′ℓℝℕ‖√∞⌈⌉⌊⌋⟨⟩∫{_RAISED}{_LOWERED}{''.join(_ACCENTS)}{SUB}{SUP}]"
_OPERATORS = set("=≠≤≥<>+−±≈∝∼∈×→…·/⪯⪰")
_NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?(?:e-?\d+)?%?"
_PIECE = rf"{_SIGN}|{_FUNCTION}|{_NUMBER}|[A-Za-z(),*|\[\]½ {END}{''.join(_OPERATORS)}]"
_ENGLISH = re.compile(
    r"[A-Za-z]{3}|(?<![\dA-Za-z])(?!\de)[A-Za-z]+\d"
    r"|\b(?i:a[nst]|b[ey]|do|i[fnst]|no|o[fnr]|so|to|up|we)\b"
)
_LABELS = {"Appendix", "Assumption", "Case", "Figure", "Lemma", "Part", "Section", "Table"}
_OPENING, _CLOSING = "([⌈⌊⟨", ")]⌉⌋⟩"
_SCRIPTS = rf"(?:[{SUB}{SUP}][^{END}]*{END})*"
_SPELLINGS = {SUB: "_{", SUP: "^{", END: "}", "‖": r"\|", "·": r"\cdot ", "½": r"\tfrac12 "}


class _Word(Enum):
    PROSE = auto()
    OPERATOR = auto()
    OPERAND = auto()
    """Such as 2, I or mp: part of a formula only if it is joined to one."""
    FORMULA = auto()


@lru_cache(4096)
def typeset_sentence(text: str) -> str:
    """As HTML. A formula stays on one line with the comma or full stop that follows it."""
    marked = "".join(
        (is_formula and mathml(_tex(piece), display=False)) or _as_prose(piece)
        for piece, is_formula in _formulas(text)
    )
    last_piece = r"<math(?:(?!<math).)*?</math>[.,;:)]+"
    return re.sub(last_piece, r'<span class="tied">\g<0></span>', marked)


def _as_prose(text: str) -> str:
    def tagged(script: re.Match[str]) -> str:
        tag = "sub" if script[1] == SUB else "sup"
        return f"<{tag}>{script[2]}</{tag}>"

    text, count = html.escape(text, quote=False), 1
    while count:
        text, count = re.subn(f"([{SUB}{SUP}])([^{SUB}{SUP}{END}]*){END}", tagged, text)
    return text


def _formulas(text: str) -> Iterator[tuple[str, bool]]:
    """The text in pieces, each with whether it is a formula."""
    words, place = _words(text.replace("Õ(", "O\u0303(")), 0
    kinds = [_kind(word, before) for before, word in zip(["", *words], words, strict=False)]
    while place < len(words):
        end = _end_of_run(words, kinds, place)
        before, run, after = _peeled("".join(words[place:end]))
        yield from ((before, False), (run, _Word.FORMULA in kinds[place:end]), (after, False))
        place = end


def _words(text: str) -> list[str]:
    """Each with the space that follows it. A script is never cut."""
    words, depth = [""], 0
    for piece in re.findall(r"[^ ]+ *| +", text):
        words[-1] += piece
        depth += piece.count(SUB) + piece.count(SUP) - piece.count(END)
        if not depth:
            words.append("")
    return list(filter(None, words))


def _peeled(text: str) -> tuple[str, str, str]:
    """What comes before a formula, the formula, and what follows: (, σ and -sub-Gaussian)."""
    start = len(text) - len(text.lstrip("“"))
    ending = re.search(r"(?:'s|-[A-Za-z-]{2,})?[.,;:?” ]*$", text)
    end = max(start, ending.start() if ending else len(text))
    while _depth(text[start:end]) < 0 and text[end - 1] in ").":
        end -= 1
    if _depth(text[start:end]) > 0 and text[start] == "(":
        start += 1
    return text[:start], text[start:end], text[end:]


def _depth(text: str) -> int:
    return sum(map(text.count, _OPENING)) - sum(map(text.count, _CLOSING))


def _kind(word: str, before: str) -> _Word:
    core = _peeled(word)[1]
    if core in _OPERATORS:
        return _Word.OPERATOR
    letters = re.sub(_FUNCTION, " ", core)
    if re.sub(_PIECE, "", core) or not core or _ENGLISH.search(letters):
        return _Word.PROSE
    if before.strip(" (") in _LABELS:
        return _Word.PROSE
    is_symbolic = re.search(rf"{_SIGN}|^(?![aAI]$)[A-Za-z]($|[(*/·])|^\d+(/|/?[A-Z]{{1,2}}$)", core)
    return _Word.FORMULA if is_symbolic and re.search(r"[^\d/]", core) else _Word.OPERAND


def _end_of_run(words: Sequence[str], kinds: Sequence[_Word], start: int) -> int:
    """Where the longest formula that begins at `start` ends."""
    end = start + 1
    if kinds[start] in (_Word.PROSE, _Word.OPERATOR):
        return end
    for place in range(start + 1, len(words)):
        last, is_open = words[place - 1].rstrip(), _depth("".join(words[start:place])) > 0
        takes_argument = re.search(rf"(?:{_FUNCTION}|Σ){_SCRIPTS}$", last)
        is_joined = takes_argument or _Word.OPERATOR in kinds[place - 1 : place + 1]
        has_stopped = _peeled(last)[2].strip("," if is_open else "")
        if kinds[place] is _Word.PROSE or has_stopped or not (is_open or is_joined):
            break
        if kinds[place] is not _Word.OPERATOR:
            end = place + 1
    return end


def _tex(formula: str) -> str:
    text = re.sub(r"(?<![\d.])" + _NUMBER, _number, formula.replace("*", f"{SUP}∗{END}"))
    for small, mark in (_RAISED, SUP), (_LOWERED, SUB):
        text = re.sub(f"[{small}]+", rf"{mark}\g<0>{END}", text)
    text = text.translate(_FULL_SIZE)
    while (merged := re.sub(rf"({SUP}[^{SUB}{SUP}{END}]*){END}{SUP}", r"\1", text)) != text:
        text = merged
    text = re.sub(f"(.)([{''.join(_ACCENTS)}])", lambda m: f"{_ACCENTS[m[2]]}{{{m[1]}}}", text)
    text = re.sub(_FUNCTION, r"\\operatorname{\g<0>}", text)
    return _with_roots(text).translate(str.maketrans(_SPELLINGS)).replace("⊤", r"\top ")


def _number(match: re.Match[str]) -> str:
    """TeX would put a space after the comma of 1,000, and take 1e-6 for a difference."""
    return match[0] if match[0].isdecimal() else r"\text{" + match[0].replace("%", r"\%") + "}"


def _with_roots(text: str) -> str:
    before, root, rest = text.partition("√")
    if not root:
        return text
    if rest.startswith("("):
        ends = (end for end in range(2, len(rest) + 1) if not _depth(rest[:end]))
        if (end := next(ends, 0)) and not rest.startswith(SUP, end):
            return rf"{before}\sqrt{{{_with_roots(rest[1 : end - 1])}}}{_with_roots(rest[end:])}"
    elif one := re.match(rf"(?:\d+|[^\W\d])(?:{SUB}[^{SUB}{END}]*{END})?(?=$|[ ·/),{END}])", rest):
        return rf"{before}\sqrt{{{one[0]}}}{_with_roots(rest[one.end() :])}"
    return rf"{before}\text{{√}}{_with_roots(rest)}"
