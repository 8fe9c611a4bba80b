"""Placing the nodes of a small acyclic graph so that no arrow runs through a node."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import product

_HALF_WIDTH, _CLEARANCE = 0.36, 0.8  # of a node, in columns and in rows


def layout(premises: Mapping[str, Sequence[str]]) -> dict[str, tuple[int, float]]:
    """Each node's column, one beyond its premises', and its height between 0 and 1."""

    @cache
    def column(node: str) -> int:
        return max((1 + column(premise) for premise in premises[node]), default=0)

    columns = defaultdict(list)
    for node in premises:
        columns[column(node)].append(node)
    height = 2 * max(map(len, columns.values())) - 1
    rows = {node: 2 * row for nodes in columns.values() for row, node in enumerate(nodes)}
    arrows = [(premise, node) for node in premises for premise in premises[node]]
    passed = [
        (a, b, node) for a, b in arrows for node in premises if column(a) < column(node) < column(b)
    ]

    def runs_through(start: str, end: str, node: str) -> bool:
        left, right = column(start) + _HALF_WIDTH, column(end) - _HALF_WIDTH
        slope = (rows[end] - rows[start]) / (right - left)
        gap = rows[start] + slope * (column(node) - left) - rows[node]
        return abs(gap) < _CLEARANCE + _HALF_WIDTH * abs(slope)

    def clutter() -> float:
        lengths = sum((rows[a] - rows[b]) ** 2 / (column(b) - column(a)) for a, b in arrows)
        return lengths + 1000 * sum(runs_through(*each) for each in passed)

    least, improved = clutter(), True
    while improved:  # move or swap one node at a time, for as long as that helps
        improved = False
        for node, row in product(premises, range(height)):
            before = dict(rows)
            rows.update(
                {other: rows[node] for other in columns[column(node)] if rows[other] == row}
            )
            rows[node] = row
            if (score := clutter()) < least:
                least, improved = score, True
            else:
                rows.update(before)
    return {node: (column(node), (rows[node] + 0.5) / height) for node in premises}
