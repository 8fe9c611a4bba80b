"""The picture of a claim that has no plot: a check and its controls against what is allowed."""

import math
from typing import NamedTuple

import numpy as np

from theory_check.checker.report.figures import BAR_LABEL, CONTROLS, MEASURED, framed, png, wrapped
from theory_check.checker.results import CheckResult
from theory_check.checker.words import number

CAPTION = (
    "Blue is the claim, which must stay left of the dashed line. Any orange bar is a control, an "
    "error planted on purpose, which should cross it."
)
_MOST_BARS = 5  # of each colour
_END = 2.0  # longer bars are cut, so that those near the limit can be told apart


class Bar(NamedTuple):
    label: str
    used: float
    is_control: bool


class Gauge(NamedTuple):
    title: str
    bars: list[Bar]


def gauge(check: CheckResult) -> Gauge | None:
    cases = check.outcome.parts or {"the claim as stated": check.outcome}
    own = [Bar(name, each.margin.used, False) for name, each in cases.items() if each.margin]
    controls = [
        Bar(each.control.description, each.outcome.margin.used, True)
        for each in check.controls
        if each.outcome.margin
    ]
    own, controls = ([bar for bar in bars if not math.isnan(bar.used)] for bars in (own, controls))
    nearest = sorted(own, key=lambda bar: -bar.used)[:_MOST_BARS]
    statement = check.check.statement
    # A formula cannot be set once it has been wrapped, and the page shows it anyway.
    title = "How near the claim came to its limit" if "$" in statement else statement
    return Gauge(title, nearest + controls[:_MOST_BARS]) if own else None


def draw_gauge(shown: Gauge) -> bytes:
    bars = shown.bars
    figure, axes = framed(shown.title, 3.0, 0.48 * len(bars) + 0.1)
    drawn = axes.barh(
        range(len(bars)),
        np.clip([bar.used for bar in bars], 0, _END),
        color=[CONTROLS[0] if bar.is_control else MEASURED[0] for bar in bars],
        height=0.55,
    )
    axes.bar_label(drawn, [_amount(bar.used) for bar in bars], **BAR_LABEL)
    axes.axvline(1, color="k", ls="--", lw=1.2, zorder=1)
    axes.set_yticks(
        range(len(bars)), [wrapped(bar.label.replace("`", ""), 40) for bar in bars], size=9
    )
    axes.set_xticks([0, 0.5, 1, _END], ["0", "half", "the limit", "twice or more"])
    axes.set(xlim=(0, 1.45 * _END), ylim=(len(bars) - 0.4, -0.6))
    axes.set_xlabel("share of the allowance that was used")
    return png(figure)


def _amount(used: float) -> str:
    if used == math.inf:
        return "far over"
    return f"{number(used, 3 if 0.9 < used < 1.1 else 2)} × limit"
