"""Placing a small acyclic graph in columns, by Sugiyama's method.

An arrow that passes a column is given a lane there, so that none runs through a node.
"""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np
import scipy

_LANE = 0.2  # the height of a lane, in nodes
_EFFORT = 4000  # restarts, times slots


class _Slot(NamedTuple):
    """A node, or the lane that its arrows share in a later column."""

    node: str
    column: int


@dataclass(frozen=True)
class Layout:
    """Points are a column and a depth, in nodes from the top."""

    places: dict[str, tuple[int, float]]
    routes: dict[tuple[str, str], list[tuple[int, float]]]
    depth: float


def layout(premises: Mapping[str, Sequence[str]]) -> Layout:
    column = _columns(premises)
    routes = {
        (premise, node): [
            *(_Slot(premise, each) for each in range(column[premise], column[node])),
            _Slot(node, column[node]),
        ]
        for node in premises
        for premise in premises[node]
    }
    links = sorted({pair for route in routes.values() for pair in pairwise(route)})
    heights = {slot: _LANE for pair in links for slot in pair}
    heights |= {_Slot(node, column[node]): 1.0 for node in premises}
    neighbours: dict[_Slot, list[_Slot]] = {slot: [] for slot in heights}
    for left, right in links:
        neighbours[left].append(right)
        neighbours[right].append(left)
    stacks = [[s for s in heights if s.column == each] for each in sorted(set(column.values()))]
    depths = _depths(_untangled(stacks, links, neighbours), neighbours, heights)
    return Layout(
        {node: (column[node], depths[_Slot(node, column[node])]) for node in premises},
        {ends: [(slot.column, depths[slot]) for slot in route] for ends, route in routes.items()},
        max(depths[slot] + heights[slot] / 2 for slot in heights),
    )


def _columns(premises: Mapping[str, Sequence[str]]) -> dict[str, int]:
    """Each node is beyond its premises, and then as near to its first use as it can be."""
    order = list(TopologicalSorter(premises).static_order())
    column: dict[str, int] = {}
    for node in order:
        column[node] = max((column[premise] + 1 for premise in premises[node]), default=0)
    for node in reversed(order):
        uses = [column[user] for user in premises if node in premises[user]]
        column[node] = min(uses, default=column[node] + 1) - 1
    return column


def _untangled(
    stacks: list[list[_Slot]],
    links: Sequence[tuple[_Slot, _Slot]],
    neighbours: Mapping[_Slot, Sequence[_Slot]],
) -> list[list[_Slot]]:
    """Sort each column by where its neighbours are, from many starts, for the fewest crossings."""
    rng = random.Random(0)
    rivals = [(a, b) for a, b in combinations(links, 2) if a[0].column == b[0].column]

    def attempt() -> tuple[int, list[list[_Slot]]]:
        row = {slot: rng.random() for slot in neighbours}
        for stack in (stacks + stacks[::-1]) * 3:
            pulls = [sum(row[each] for each in neighbours[slot]) for slot in stack]
            means = {s: p / max(len(neighbours[s]), 1) for s, p in zip(stack, pulls, strict=True)}
            for place, slot in enumerate(sorted(stack, key=means.__getitem__)):
                row[slot] = (place + 0.5) / len(stack)
        crossings = sum((row[a] - row[c]) * (row[b] - row[d]) < 0 for (a, b), (c, d) in rivals)
        return crossings, [sorted(stack, key=row.__getitem__) for stack in stacks]

    return min(attempt() for _ in range(1 + _EFFORT // len(neighbours)))[1]


def _depths(
    stacks: Sequence[Sequence[_Slot]],
    neighbours: Mapping[_Slot, Sequence[_Slot]],
    heights: Mapping[_Slot, float],
) -> dict[_Slot, float]:
    """Bring each slot level with its neighbours, as far as the order of its column allows."""
    depths = dict.fromkeys(heights, 0.0)
    for stack in list(stacks) * 6:
        sizes = np.array([heights[slot] for slot in stack])
        packed = np.cumsum(sizes) - sizes / 2
        wanted = [np.mean([depths[each] for each in neighbours[s]] or [0.0]) for s in stack]
        shifts = scipy.optimize.isotonic_regression(wanted - packed).x
        depths |= dict(zip(stack, map(float, packed + shifts), strict=True))
    top = min(depths[slot] - heights[slot] / 2 for slot in depths)
    return {slot: depth - top for slot, depth in depths.items()}
