"""Drawing a check's plot."""

import io
import textwrap
from dataclasses import replace
from itertools import cycle
from typing import TYPE_CHECKING

import numpy as np

from theory_check.checker.plots import Plot, Series
from theory_check.checker.report.markup import SCRIPT
from theory_check.checker.results import CheckResult
from theory_check.checker.words import number

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Okabe and Ito's palette: cool colours for the claim, warm ones for its controls.
MEASURED = ("#0072B2", "#009E73", "#56B4E9", "#555555")
CONTROLS = ("#D55E00", "#E69F00", "#CC79A7")
SPARE = (*CONTROLS, "#8C564B", "#7B3FBF", "#BCBD22")  # for a study's many policies
DASHES = ("--", ":", "-.")


def figure_name(result: CheckResult, place: int = 0) -> str:
    return f"figures/{result.id.replace('@', '.')}{f'.{place}' if place else ''}.png"


def plots(result: CheckResult) -> dict[str, Plot]:
    """A check's plots, by the path of each one's file."""
    outcome = result.outcome
    main = outcome.plot and _with_controls(outcome.plot, result)
    return {
        figure_name(result, place): each
        for place, each in enumerate([main, *outcome.exhibits])
        if isinstance(each, Plot)
    }


def _with_controls(plot: Plot, result: CheckResult) -> Plot:
    overlays = [
        _as_control(each.outcome.plot.series[0], each.control.id)
        for each in result.controls
        if each.control.drawn and each.outcome.plot
    ]
    return replace(plot, series=[*plot.series, *overlays])


def _as_control(series: Series, name: str) -> Series:
    return replace(series, label=f"control: {name}", style="control")


def new_figure(width: float, height: float) -> "Figure":
    from matplotlib.figure import Figure  # slow to import, and only the last stage needs it

    return Figure(figsize=(width, height), dpi=100)


def png(figure: "Figure") -> bytes:
    image = io.BytesIO()
    figure.savefig(image, format="png", metadata={"Software": None})
    return image.getvalue()


def lettering(text: str) -> str:
    return SCRIPT.sub(lambda match: f"${match[1]}{{{match[2] or match[3]}}}$", text)


def _staggered(plot: Plot) -> list[Series]:
    """Many estimates at the same x are moved a little sideways, so that none hides another."""
    count = len(plot.series)
    if count < 5 or not plot.log_x or any(each.style != "points" for each in plot.series):
        return list(plot.series)
    span = np.max(plot.series[0].x) / np.min(plot.series[0].x)
    return [
        replace(each, x=np.asarray(each.x) * span ** ((place - (count - 1) / 2) / 100))
        for place, each in enumerate(plot.series)
    ]


def draw(plot: Plot) -> bytes:
    if plot.series[0].style == "bars":
        return _draw_bars(plot)
    figure = new_figure(9, 3.8)
    axes = figure.add_axes((0.11, 0.16, 0.56, 0.74))
    colours, warnings, dashes = cycle(MEASURED + SPARE), cycle(CONTROLS), cycle(DASHES)
    dash = DASHES[0]
    for series in _staggered(plot):
        if series.style == "limit":
            dash = next(dashes) if series.label else dash
            marker = "_" if np.size(series.x) == 1 else None
            axes.plot(series.x, series.y, "k", ls=dash, lw=1.2, marker=marker, label=_label(series))
        else:
            _draw_series(axes, series, next(warnings if series.style == "control" else colours))
    axes.set(
        title=lettering(plot.title), xlabel=lettering(plot.x_label), ylabel=lettering(plot.y_label)
    )
    _set_scales(axes, plot)
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="center left", bbox_to_anchor=(1.01, 0.5), frameon=False, fontsize=9)
    return png(figure)


def _draw_bars(plot: Plot) -> bytes:
    """Named bars on a logarithmic axis, each marked with its ratio to the one before."""
    bars, *limits = plot.series
    names, values = [lettering(str(name)) for name in np.asarray(bars.x)], np.asarray(bars.y)
    figure = new_figure(9, 3.8)
    axes = figure.add_axes((0.43, 0.14, 0.55, 0.76))
    drawn = axes.barh(names, values, color=MEASURED[0], height=0.6, log=True)
    steps = ["", *(f"  (÷ {number(ratio, 2)})" for ratio in values[:-1] / values[1:])]
    labels = [number(value) + step for value, step in zip(values, steps, strict=True)]
    axes.bar_label(drawn, labels, padding=4, size=9, bbox={"fc": "white", "ec": "none", "pad": 0.5})
    for limit in limits:
        axes.axvline(np.max(limit.y), color=CONTROLS[0], ls="--", label=limit.label, zorder=1)
    axes.set(title=plot.title, xlabel=plot.y_label, xlim=(values.min() / 3, values.max() * 8))
    axes.invert_yaxis()
    axes.tick_params(axis="y", labelsize=9)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="lower right", frameon=False, fontsize=9)
    return png(figure)


def _label(series: Series) -> str:
    return lettering(textwrap.fill(series.label + series.note, 34))


def _draw_series(axes: "Axes", series: Series, colour: str) -> None:
    x, y, label = np.asarray(series.x), np.asarray(series.y), _label(series)
    joined = "none" if x.dtype.kind == "U" else "-"
    if series.style == "line":
        axes.plot(x, y, color=colour, marker="o" if x.size == 1 else None, label=label)
    elif series.style == "rings":
        axes.plot(x, y, "o", color=colour, mfc="none", ms=9, label=label)
    else:
        marker = "o" if series.style == "points" else "x"
        axes.plot(x, y, color=colour, ls=joined, lw=1, marker=marker, ms=4, label=label)
    if series.low is not None and series.high is not None:
        if series.style == "line":
            axes.fill_between(x, series.low, series.high, color=colour, alpha=0.25, lw=0)
        else:
            axes.vlines(x, series.low, series.high, color=colour)


def _set_scales(axes: "Axes", plot: Plot) -> None:
    from matplotlib.ticker import LogLocator, MaxNLocator

    xs = np.unique(np.concatenate([np.asarray(series.x) for series in plot.series]))
    if plot.log_x:
        axes.set_xscale("log")
    if xs.dtype.kind == "U":
        axes.tick_params(axis="x", labelsize=8, labelrotation=45)
    elif len(xs) <= 12:
        labelled = xs[::-2] if len(xs) > 10 else xs
        axes.set_xticks(labelled, [number(x) for x in labelled])
    elif xs.dtype.kind == "i" and not plot.log_x:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=(1, 2, 5, 10)))
    if plot.log_y:
        axes.set_yscale("log")
        low, high = axes.get_ylim()
        if high / low < 300:
            axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        if high < 1e6 or high / low < 300:  # or written out they would crowd the label off
            axes.yaxis.set_major_formatter(lambda value, position: number(value))
    axes.minorticks_off()
