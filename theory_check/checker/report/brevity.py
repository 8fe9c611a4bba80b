"""Keeping a page within a number of words, by folding away what matters least."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from theory_check.checker.report.markup import document, folded

_FOLD = re.compile(r"^<details>(.*)$|^</details>$", re.MULTILINE)


@dataclass(frozen=True)
class Part:
    """Items under a heading. Those that do not fit fold away under `label`, from the last.

    A part of lower `rank` gives way first, down to `keep` items. Only when every part has done so
    do those go too.
    """

    heading: str
    items: Sequence[Any]
    rank: int
    keep: int = 1
    label: str = "More"
    join: Callable[[Sequence[Any]], str] = document

    def text(self, shown: int) -> str:
        if not self.items:
            return ""
        head, rest = self.items[:shown], self.items[shown:]
        return document(
            [
                self.heading,
                self.join(head) if head else "",
                folded(self.label, [self.join(rest)]) if rest else "",
            ]
        )


def visible_words(page: str) -> int:
    """The words, numbers and signs that show while every fold is closed, its label included."""
    shown, depth, start = [], 0, 0
    for fold in _FOLD.finditer(page):
        if not depth:
            shown += [page[start : fold.start()], fold[1] or ""]
        depth, start = max(depth + (-1 if fold[1] is None else 1), 0), fold.end()
    return len(re.findall(r"[^\s|]+", " ".join([*shown, page[start:]])))


def within(limit: int, blocks: Sequence[str | Part]) -> str:
    """The page, with as much unfolded as `limit` allows. A plain block always shows."""
    parts = {place: each for place, each in enumerate(blocks) if isinstance(each, Part)}
    shown = {place: min(len(part.items), limit) for place, part in parts.items()}

    def text(place: int) -> str:
        return parts[place].text(shown[place]) if place in parts else str(blocks[place])

    words = [visible_words(text(place)) for place in range(len(blocks))]
    for last_resort in (False, True):
        for place in sorted(parts, key=lambda place: parts[place].rank):
            while sum(words) > limit and shown[place] > (0 if last_resort else parts[place].keep):
                shown[place] -= 1
                words[place] = visible_words(text(place))
    return document(map(text, range(len(blocks))))


def clipped(text: str, words: int) -> str:
    """For a text that cannot fold, such as a heading."""
    pieces = list(re.finditer(r"[^\s|]+", text))
    return text if len(pieces) <= words else text[: pieces[words - 1].end()] + "…"
