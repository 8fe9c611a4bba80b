"""Reading arms from delimited text, as programs and spreadsheets save it."""

import csv
import io
import re
from dataclasses import dataclass, field
from itertools import takewhile

import numpy as np

from theory_check.bandits.laws import Array
from theory_check.errors import InputError

MOST_ARMS, MOST_DIMENSIONS = 10_000, 100

_DELIMITERS = ("\t", ";", ",", " ")  # a tie goes to the earlier, so that 0,5;0,25 is two numbers
_NUMBER = re.compile(r"[-+−]?((\d+[.,]?\d*|[.,]\d+)(e[-+−]?\d+)?|nan|inf(inity)?)", re.IGNORECASE)
_SNIFFED_CHARACTERS = 50_000


@dataclass(frozen=True)
class ArmTable:
    arms: Array
    places: list[str]
    """Where each arm is in the file."""
    names: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """Everything in the file that was not read as an arm."""


@dataclass(frozen=True)
class _Row:
    line: int
    cells: list[str]

    @property
    def numbers(self) -> int:
        return sum(map(_is_number, self.cells))

    @property
    def is_comment(self) -> bool:
        return bool(re.match(r"#($|\s)", self.cells[0]))

    def __str__(self) -> str:
        text = " ".join(self.cells)
        return f"line {self.line} ({text[:40] + '…' * (len(text) > 40)!r})"


def _is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def require_size(num_arms: int, dim: int) -> None:
    if num_arms > MOST_ARMS:
        raise InputError(f"there are more than {MOST_ARMS:,} arms, which is the limit")
    if dim > MOST_DIMENSIONS:
        raise InputError(f"the arms have {dim:,} coordinates, and the limit is {MOST_DIMENSIONS}")


def _rows(text: str, delimiter: str, strict: bool = True) -> list[_Row]:
    """The rows that are not blank, without their blank cells at the end."""
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    rows: list[_Row] = []
    line = 1
    try:
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            while cells and not cells[-1]:
                cells.pop()
            rows += [_Row(line, cells)] * bool(cells)
            line = reader.line_num + 1
            require_size(len(rows) - 100, 0)  # early, with room for titles and comments
    except csv.Error as error:
        raise InputError(f"line {line} is not valid CSV: {error}") from error
    return rows


def _delimiter(text: str) -> str:
    start = "\n".join(text[:_SNIFFED_CHARACTERS].splitlines()[:200])
    return max(
        _DELIMITERS,
        key=lambda each: sum(
            row.numbers for row in _rows(start, each, False) if not row.is_comment
        ),
    )


def _counts_up(cells: list[str]) -> bool:
    """Whether these are 0, 1, 2, … or 1, 2, 3, …, as labels would be."""
    return any(cells == [str(first + place) for place in range(len(cells))] for first in (0, 1))


def _below_the_text(rows: list[_Row]) -> tuple[int, bool]:
    """Where the titles and any header of text end, and whether there is such a header."""
    width, named = len(rows[-1].cells), not _is_number(rows[-1].cells[0])

    def may_be_text(row: _Row) -> bool:
        """A title may hold a number, but it starts with text and does not fill the width."""
        return not row.numbers or (len(row.cells) < width and not _is_number(row.cells[0]))

    top = list(takewhile(may_be_text, rows[:-1]))
    headers = [place for place, row in enumerate(top) if len(row.cells) >= width]
    if headers:
        return headers[-1] + 1, True
    if named:  # then a short row with a number is more likely a damaged arm
        top = list(takewhile(lambda row: not row.numbers, top))
    return len(top), False


def _has_header(first: _Row, rest: list[_Row]) -> bool:
    """Whether the first row that holds a number is a header all the same."""
    named = not _is_number(first.cells[0])
    labels = first.cells[named:]
    if not _counts_up(labels) or labels == ["1"] or not rest:
        return False
    if first.cells[0] == "":  # as pandas writes it, over its index
        return True
    raise InputError(f"{first} could be a header or an arm; pass --header or --no-header")


def _has_names(heading: _Row | None, rows: list[_Row]) -> bool:
    column = [row.cells[0] for row in rows]
    if not any(map(_is_number, column)):
        return True
    if len(rows[0].cells) == 1:
        return False
    if heading and heading.cells[0] == "" and len(heading.cells) == len(rows[0].cells):
        return True
    has_fractions = not all(cell.lstrip("-").isdigit() for row in rows for cell in row.cells)
    is_index = len(rows) > 1 and _counts_up(column) and has_fractions
    if is_index or (all(cell.isdigit() for cell in column) and max(map(int, column)) > 1):
        raise InputError(
            f"the first column, from line {rows[0].line}, could be labels or coordinates; "
            "pass --names or --no-names"
        )
    return False


def _numbers(rows: list[_Row], named: bool) -> Array:
    width = len(rows[0].cells)
    marks: dict[str, int] = {}
    for row in rows:
        if len(row.cells) != width:
            raise InputError(f"{row} has a width of {len(row.cells)}, but {rows[0]} of {width}")
        for column, cell in list(enumerate(row.cells, 1))[named:]:
            if not _is_number(cell):
                remedy = "; if this column holds names, pass --names" * (column == 1)
                raise InputError(
                    f"line {row.line}, column {column}: {cell!r} is not a number{remedy}"
                )
            marks |= {mark: row.line for mark in ".," if mark in cell and mark not in marks}
    if len(marks) > 1:
        raise InputError(f"line {marks['.']} has a decimal point, but line {marks[',']} a comma")
    spelling = str.maketrans(",−", ".-")
    return np.array(
        [[float(cell.translate(spelling)) for cell in row.cells[named:]] for row in rows]
    )


def parse_table(text: str, header: bool | None = None, names: bool | None = None) -> ArmTable:
    """`header` and `names` settle whether the first row and column are labels. None infers it."""
    delimiter = _delimiter(text)
    every = _rows(text, delimiter)
    comments = [row for row in every if row.is_comment]
    rows = [row for row in every if not row.is_comment]
    if not any(row.numbers for row in rows):
        example = f", as in {rows[0]}" if rows else ""
        raise InputError(f"it holds no numbers that stand alone between separators{example}")
    start, has_text_header = _below_the_text(rows)
    if not has_text_header:
        start += _has_header(rows[start], rows[start + 1 :]) if header is None else header
    above, rows = rows[:start], rows[start:]
    if not rows:
        raise InputError("it holds a header and no arms")
    named = _has_names(above[-1] if above else None, rows) if names is None else names
    require_size(len(rows), len(rows[0].cells) - named)
    notes = [f"{row} is a title or header" for row in above]
    notes += [f"{row} is a comment" for row in comments]
    notes += ["the first column holds names"] * named
    labels = [row.cells[0] for row in rows] * named
    return ArmTable(_numbers(rows, named), list(map(str, rows)), labels, notes)
