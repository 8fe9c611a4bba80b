"""Drawing a check's plot, and the style that all the package's figures share."""

import io
import re
import textwrap
from dataclasses import replace
from functools import cache
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np

from theory_check.checker.plots import Plot, Series
from theory_check.checker.report.markup import MATHS, SCRIPT, one_line, without_tex
from theory_check.checker.words import number

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Okabe and Ito's palette: cool colours for the claim, warm ones for its controls.
MEASURED = ("#0072B2", "#009E73", "#56B4E9", "#555555")
CONTROLS = ("#D55E00", "#E69F00", "#CC79A7")
SPARE = (*CONTROLS, "#8C564B", "#7B3FBF", "#BCBD22")  # for a study's many policies
DASHES = ("--", ":", "-.")

_MOST_MARKERS = 20
_WIDTH, _PLOT_HEIGHT, _LEGEND_LINE = 6.4, 2.6, 0.19  # inches


def _png(figure: "Figure") -> bytes:
    """With a palette, which makes the file a third of the size and is quicker to write."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from PIL import Image

    canvas: Any = FigureCanvasAgg(figure)
    canvas.draw()
    file = io.BytesIO()
    picture = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
    picture = picture.quantize(method=Image.Quantize.FASTOCTREE)
    palette = np.reshape(picture.getpalette() or (), (-1, 3)).astype(np.uint8)
    palette[np.asarray(picture)[0, 0]] = 255  # the background, which the averaging made grey
    picture.putpalette(palette.tobytes())
    picture.save(file, "png")
    return file.getvalue()


@cache
def lettering(text: str) -> str:
    """A label for Matplotlib. Maths that it cannot read becomes plain text."""
    pieces = re.split(f"({MATHS})", text)
    pieces[::2] = (SCRIPT.sub(_script, each.replace("$", r"\$")) for each in pieces[::2])
    pieces[1::2] = (f"${each.strip('$')}$" for each in pieces[1::2])
    label = "".join(pieces)
    return label if _is_readable(label) else without_tex(text).replace("$", r"\$")


def _script(match: re.Match[str]) -> str:
    return f"${match[1]}{{{match[2] or match[3]}}}$"


def _is_readable(label: str) -> bool:
    from matplotlib.mathtext import MathTextParser

    try:
        for line in label.splitlines() if "$" in label else ():
            MathTextParser("path").parse(line)
    except (ValueError, RecursionError):
        return False
    return True


def _wrapped(text: str, width: int, lines: int = 3) -> str:
    tied = re.sub(MATHS, lambda maths: maths[0].replace(" ", "\0"), one_line(text))
    filled = textwrap.fill(tied, width, max_lines=lines, placeholder="…", break_long_words=False)
    return lettering(filled.replace("\0", " "))


def _framed(title: str, left: float, plot: float, below: float = 0.0) -> tuple["Figure", "Axes"]:
    """Axes under a title, with room in inches to their left, for themselves and below."""
    from matplotlib.figure import Figure  # slow to import, and a cached run draws nothing

    heading = _wrapped(title, 62)
    above, below = 0.22 * heading.count("\n") + 0.45, below + 0.6
    height = above + plot + below
    figure = Figure(figsize=(_WIDTH, height), dpi=130)
    figure.text(0.012, 1 - 0.1 / height, heading, va="top", size=11, weight="bold", color="#1F2933")
    axes = figure.add_axes((left / _WIDTH, below / height, 0.965 - left / _WIDTH, plot / height))
    return figure, axes


def style_axes(axes: "Axes", font: float = 9.5) -> None:
    """Call this last, since a change of scale undoes some of it."""
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[["left", "bottom"]].set_color("#9AA5B1")
    axes.minorticks_off()
    axes.tick_params(bottom=False, left=False, pad=1, labelsize=font)
    axes.set_axisbelow(True)
    axes.grid(alpha=0.25)


def tick(value: float, position: float) -> str:
    """A tick's label. Matplotlib's own powers of ten are typeset, which is slow."""
    return number(value) if abs(value) < 1e6 else re.sub(r"\+0?", "", f"{value:.3g}")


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
    """The plot as a PNG. One that cannot be drawn says why, and does not cost the report."""
    from matplotlib import style

    # The user's own style may need LaTeX. Hinting is slow, and adds nothing at this resolution.
    with style.context(["default", {"text.hinting": "no_hinting"}]):
        try:
            return _png(_draw_bars(plot) if plot.series[0].style == "bars" else _draw_curves(plot))
        except Exception as error:  # Matplotlib's errors have no common class
            reason = f"This figure could not be drawn: {error}".replace("$", "")
            figure, axes = _framed(reason, 1, 0.01)
            axes.remove()
            return _png(figure)


def _draw_curves(plot: Plot) -> "Figure":
    lines = [_label(series).count("\n") + 1.35 for series in plot.series if series.label]
    half = (len(lines) + 1) // 2
    legend = _LEGEND_LINE * max(sum(lines[:half]), sum(lines[half:]))
    named = np.asarray(plot.series[0].x).dtype.kind == "U"
    figure, axes = _framed(plot.title, 1.0, _PLOT_HEIGHT, legend + (0.8 if named else 0))
    colours, warnings, dashes = cycle(MEASURED + SPARE), cycle(CONTROLS), cycle(DASHES)
    dash = DASHES[0]
    for series in _staggered(plot):
        if series.style == "limit":
            dash = next(dashes) if series.label else dash
            marker = "_" if np.size(series.x) == 1 else None
            axes.plot(series.x, series.y, "k", ls=dash, lw=1.2, marker=marker, label=_label(series))
        else:
            _draw_series(axes, series, next(warnings if series.style == "control" else colours))
    axes.set(xlabel=_wrapped(plot.x_label, 70, 1), ylabel=_wrapped(plot.y_label, 36, 2))
    _set_scales(axes, plot)
    style_axes(axes)
    if lines:
        figure.legend(loc="lower center", ncols=2, frameon=False, fontsize=9.5, borderaxespad=0.1)
    return figure


def _draw_bars(plot: Plot) -> "Figure":
    """Named bars on a logarithmic axis, each marked with its ratio to the one before."""
    bars, *limits = plot.series
    names, values = [_wrapped(str(name), 32) for name in np.asarray(bars.x)], np.asarray(bars.y)
    figure, axes = _framed(plot.title, 2.5, 0.46 * len(names))
    drawn = axes.barh(names, values, color=MEASURED[0], height=0.6, log=True)
    steps = ["", *(f"  (÷ {number(ratio, 2)})" for ratio in values[:-1] / values[1:])]
    labels = [number(value) + step for value, step in zip(values, steps, strict=True)]
    axes.bar_label(drawn, labels, padding=4, size=9, bbox={"fc": "w", "ec": "none", "pad": 2.5})
    for limit in limits:
        axes.axvline(np.max(limit.y), color="k", ls="--", lw=1.2, label=_label(limit), zorder=1)
    axes.set(xlabel=lettering(plot.y_label), xlim=(values.min() / 3, values.max() * 40))
    axes.xaxis.set_major_formatter(tick)
    axes.invert_yaxis()
    style_axes(axes, 9)
    if limits:
        axes.legend(loc="lower right", frameon=False, fontsize=9)
    return figure


def _label(series: Series) -> str:
    return _wrapped(series.label + series.note, 38)


def _draw_series(axes: "Axes", series: Series, colour: str) -> None:
    x, y, label = np.asarray(series.x), np.asarray(series.y), _label(series)
    joined = "none" if x.dtype.kind == "U" else "-"
    is_curve = series.style == "line" or (series.style == "control" and x.size > _MOST_MARKERS)
    if is_curve:
        axes.plot(x, y, color=colour, marker="o" if x.size == 1 else None, label=label)
    elif series.style == "rings":
        axes.plot(x, y, "o", color=colour, mfc="none", ms=9, label=label)
    else:
        marker = "o" if series.style == "points" else "x"
        axes.plot(x, y, color=colour, ls=joined, lw=1, marker=marker, ms=4, label=label)
    if series.low is not None and series.high is not None:
        if is_curve:
            axes.fill_between(x, series.low, series.high, color=colour, alpha=0.25, lw=0)
        else:
            axes.vlines(x, series.low, series.high, color=colour)


def _set_scales(axes: "Axes", plot: Plot) -> None:
    from matplotlib.ticker import LogLocator, MaxNLocator

    xs = np.unique(np.concatenate([np.asarray(series.x) for series in plot.series]))
    if plot.log_x:
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter(tick)
    if xs.dtype.kind == "U":
        names = list(dict.fromkeys(x for each in plot.series for x in np.asarray(each.x)))
        axes.set_xticks(names, [_wrapped(name, 24, 2) for name in names], rotation=45, ha="right")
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
        axes.yaxis.set_major_formatter(tick)
    else:
        axes.locator_params("y", nbins=6)
