"""What the figures share: colors, literal labels, and the axis of Bayes factors."""

import math
import textwrap
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal

import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import offset_copy

from bayescheck.core.errors import InputError
from bayescheck_reports import fonts
from bayescheck_reports.document import printable
from bayescheck_reports.writers.inline import words

# Okabe and Ito's colors. Each has its own dashes, so that lines stay apart in gray.
COLORS = ("#000000", "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
DASHES = (
    "-",
    (0, (5, 2)),
    (0, (1, 1.2)),
    (0, (5, 1.5, 1, 1.5)),
    (0, (2.5, 1.5)),
    (0, (8, 2)),
    (0, (4, 1, 1, 1, 1, 1)),
)
INK, ACCENT = COLORS[:2]
FILL, PALE, RULE = "#C8C8C8", "#EBEBEB", "#777777"
BF10 = "BF₁₀"

_LOG_10 = math.log(10)
_THREE = math.log10(3)


def line(index: int) -> dict[str, Any]:
    """Return the look of a figure's line number ``index``."""
    place = index % len(COLORS)
    return {"color": COLORS[place], "linestyle": DASHES[place], "linewidth": 1.4}


def prepared(ax: Axes | None) -> Axes:
    """Return the axes to draw on: new ones, which a notebook shows, if none were given."""
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.subplots(figsize=(6.5, 3.5), layout="constrained")[1]
    ax.spines[["top", "right"]].set_visible(False)
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    return ax


def require(result: Any, attribute: str, what: str) -> Any:
    """Return what a figure is drawn from, or say which result would have it."""
    value = getattr(result, attribute, None)
    if value is None or (isinstance(value, tuple) and not value):
        raise InputError(f"This figure needs {what}, which this {type(result).__name__} is not.")
    return value


def literal(text: Text) -> Text:
    """Make a text appear as typed: never as mathematics, and never as empty boxes."""
    content = printable(text.get_text())
    text.set(
        text=content, parse_math=False, usetex=False, fontfamily=fonts.figure_families(content)
    )
    return text


def wrapped(name: str, width: int) -> str:
    """Wrap a long name so that it leaves room for the plot."""
    return textwrap.fill(printable(name), width, max_lines=3, placeholder="…", tabsize=1)


def name_axes(ax: Axes, x: str = "", y: str = "") -> Axes:
    """Label the axes."""
    literal(ax.set_xlabel(wrapped(x, 44)))
    literal(ax.set_ylabel(wrapped(y, 32)))
    return ax


def name_ticks(axis: Any, names: Sequence[str], width: int = 20) -> None:
    """Put a name at each of 0, 1, 2 and so on."""
    axis.set_ticks(range(len(names)), [wrapped(name, width) for name in names])
    for tick in axis.get_major_ticks():
        literal(tick.label1)
        literal(tick.label2)


def legend(
    ax: Axes, entries: Iterable[tuple[Any, str]], where: str = "below", columns: int = 3
) -> None:
    """Add a legend ``below`` or to the ``right`` of the plot, where it hides nothing."""
    handles, names = zip(*entries, strict=True)
    below = offset_copy(ax.transAxes, ax.figure, y=-30, units="points")  # type: ignore[arg-type]
    places: dict[str, dict[str, Any]] = {
        "below": {
            "loc": "upper center",
            "bbox_to_anchor": (0.5, 0),
            "ncols": columns,
            "bbox_transform": below,
        },
        "right": {"loc": "center left", "bbox_to_anchor": (1, 0.5)},
    }
    shown = [wrapped(name, 36) for name in names]
    box = ax.legend(
        handles,
        shown,
        frameon=False,
        handlelength=2,
        columnspacing=0.9,
        handletextpad=0.5,
        **places[where],
    )
    for text in box.get_texts():
        literal(text)


def probability_axis(axis: Any) -> None:
    """Mark an axis from 0 to 1, without leading zeros."""
    axis.set_ticks([0, 0.25, 0.5, 0.75, 1], ["0", ".25", ".50", ".75", "1"])


def count_axis(axis: Any) -> None:
    """Mark an axis in whole numbers, with thousands commas."""
    axis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    axis.set_major_formatter("{x:,.0f}")


def decades(log_bf: Any) -> Any:
    """Convert natural logs to the powers of ten that an evidence axis counts in."""
    return np.asarray(log_bf, dtype=float) / _LOG_10


def dwarfs(log_bfs: Any, marked: float) -> bool:
    """Say whether, on an even axis of these Bayes factors, the marked one would seem to be 1."""
    return bool(np.abs(log_bfs).max() > 8 * max(abs(marked), _LOG_10))


def evidence_axis(ax: Axes, which: Literal["x", "y"], log_bfs: Any, compress: bool = False) -> None:
    """Mark an axis of ``decades`` in Bayes factors, and shade the inconclusive ones.

    With ``compress`` it grows ever denser away from 1, so that 2 and 10⁷⁷⁸ can share it.
    """
    values = decades(log_bfs)
    values = values[np.isfinite(values)]
    ends = np.array([values.min(initial=-0.6), values.max(initial=0.6)])
    forward, back = (np.arcsinh, np.sinh) if compress else (np.positive, np.positive)
    extent = float(np.ptp(forward(ends)))
    low, high = back(forward(ends) + 0.05 * extent * np.array([-1, 1]))
    if compress:
        ax.set(**{f"{which}scale": "asinh"})
        rounds = [step * 10**power for power in range(12) for step in (1, 2, 5)]
        candidates = [sign * size for size in (1, _THREE, *rounds[1:]) for sign in (1, -1)]
    elif extent < 4:
        candidates = [
            sign * (n + part) for part in (0, _THREE) for n in range(5) for sign in (1, -1)
        ]
    else:
        candidates = list(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]).tick_values(low, high))
    ticks = spaced([0.0, *candidates], low, high, forward, 0.16 if which == "x" else 0.075)
    axis = ax.xaxis if which == "x" else ax.yaxis
    axis.set_ticks(ticks, [_tick(tick) for tick in ticks])
    axis.set_ticks([], minor=True)
    ax.set(**{f"{which}lim": (low, high)})
    shade, rule = (ax.axvspan, ax.axvline) if which == "x" else (ax.axhspan, ax.axhline)
    shade(-_THREE, _THREE, color=PALE, linewidth=0, zorder=0)
    rule(0, color=RULE, linewidth=0.6, zorder=1)


def spaced(
    candidates: Iterable[float], low: float, high: float, scale: Callable[[Any], Any], share: float
) -> list[float]:
    """Choose ticks, the earlier candidates first, that lie ``share`` of the axis apart."""
    ticks: list[float] = []
    gap = share * (scale(high) - scale(low))
    for tick in candidates:
        if low <= tick <= high and all(abs(scale(tick) - scale(other)) >= gap for other in ticks):
            ticks.append(tick)
    return sorted(ticks)


def _tick(power: float) -> str:
    if abs(power) > 3.9:
        return words(Markup("10<sup>{}</sup>").format(f"{power:.0f}".replace("-", "−")))
    return f"{'1/' if power < 0 else ''}{10 ** abs(power):,.0f}"
