"""The map of the argument: what rests on what."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

from theory_check.checker.model import Verdict
from theory_check.checker.report.figures import new_figure, png
from theory_check.checker.report.findings import Findings
from theory_check.checker.report.layout import layout
from theory_check.checker.results import ClaimResult

MAP = "figures/map.png"
MAIN_THEOREM = "ensemble-regret"

_FILLS = {
    Verdict.PROVED: "#5BBF8A",
    Verdict.SUPPORTED: "#DDF1D9",
    Verdict.REFUTED: "#F4A582",
    Verdict.INCONCLUSIVE: "#FEE08B",
}
_NO_EVIDENCE = "#E0E0E0"


def map_section(findings: Findings) -> Iterator[str]:
    if not findings.claims:
        return
    yield "## The map of the argument"
    yield f"![What rests on what, coloured by verdict]({MAP})"


class Node(NamedTuple):
    """What the map shows of a claim. It goes to a worker, where a user's own code cannot."""

    id: str
    source: str
    verdict: Verdict
    premises: list[str]

    @classmethod
    def of(cls, result: ClaimResult) -> Self:
        claim = result.claim
        return cls(claim.id, claim.source, result.verdict, list(result.premises))


def draw_map(claims: Sequence[Node]) -> bytes:
    from matplotlib.patches import Patch

    places = layout({each.id: each.premises for each in claims})
    heights = [height for _, height in places.values()]
    figure = new_figure(13, 6.5 if len(claims) > 4 else 2.5)
    axes = figure.add_axes((0, 0.08, 1, 0.92))
    axes.set(
        xlim=(-0.5, max(x for x, _ in places.values()) + 0.5),
        ylim=(max(heights) + 0.06, min(heights) - 0.06),
    )
    axes.axis("off")
    boxes = {}
    for each in claims:
        box: dict[str, object] = {
            "boxstyle": "round,pad=0.3",
            "fc": _FILLS.get(each.verdict, _NO_EVIDENCE),
            "ec": "#444",
        }
        box["lw"] = 2.5 if each.id == MAIN_THEOREM else 1
        label = f"{each.id}\n{textwrap.shorten(each.source, 30)}".replace("$", r"\$")
        boxes[each.id] = axes.text(
            *places[each.id], label, ha="center", va="center", size=9.5, bbox=box, zorder=3
        )
    arrow = {"arrowstyle": "-|>", "color": "#666", "lw": 0.9, "shrinkA": 5, "shrinkB": 5}
    for each in claims:
        for name in each.premises:
            axes.annotate(
                "",
                (0, 0.5),
                (1, 0.5),
                boxes[each.id],
                boxes[name],
                arrowprops=arrow,
                zorder=4,
            )
    shown = [verdict for verdict in Verdict if any(each.verdict is verdict for each in claims)]
    handles = [Patch(fc=_FILLS.get(each, _NO_EVIDENCE), ec="#444", label=each) for each in shown]
    figure.legend(handles=handles, loc="lower center", ncols=len(handles), frameon=False)
    return png(figure)
