"""The panels of a simulation study."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import AsinhNorm
from matplotlib.ticker import FuncFormatter, LogLocator

from bayescheck_reports import apa
from bayescheck_reports.figures import style
from bayescheck_reports.names import Labels
from bayescheck_reports.writers.inline import words

_BRIEF = FuncFormatter(lambda value, _: words(apa.brief(value)))
_MOST_PRINTED_CELLS = 80


def plot_study_panel(
    panel: Any,
    *,
    ax: Axes | None = None,
    labels: Labels = None,
    order: Sequence[str] = (),
    legend: bool = True,
) -> Axes:
    """Draw one panel of a study's figure: lines and bands over a histogram, or a heat map.

    ``order`` lists the whole figure's line labels, so that each keeps its look in every panel.
    """
    ax = style.prepared(ax)
    if panel.heat_map:
        _heat_map(ax, panel.heat_map)
    if panel.histogram:
        ax.stairs(panel.histogram.density, panel.histogram.edges, fill=True, color=style.FILL)
    if panel.reference is not None:
        ax.axhline(panel.reference, color=style.RULE, linewidth=0.6)
    known = list(dict.fromkeys([*order, *(line.label for line in panel.lines)]))
    for line in panel.lines:
        look = style.line(known.index(line.label))
        ax.plot(line.x, line.y, label=line.label or None, **look)
        if line.lower is not None:
            ax.fill_between(line.x, line.lower, line.upper, color=look["color"], alpha=0.15, lw=0)
    if panel.log_x:
        ax.set_xscale("log")
        ax.xaxis.set_major_locator(LogLocator(numticks=6))
        ax.xaxis.set_major_formatter(_BRIEF)
        ax.set_xticks([], minor=True)
    if panel.symlog_y:
        ax.set_yscale("asinh")
        ax.autoscale_view()
        _mark_compressed(ax.yaxis, *ax.get_ylim())
    if legend and any(line.label for line in panel.lines):
        style.legend(ax, zip(*ax.get_legend_handles_labels(), strict=True), "below")
    style.literal(ax.set_title(panel.title))
    return style.name_axes(ax, panel.x_label, panel.y_label)


def _heat_map(ax: Axes, cells: Any) -> None:
    """Color alone would lose the sign in gray, so each cell also shows its value."""
    reach = float(np.abs(cells.values[np.isfinite(cells.values)]).max(initial=1))
    norm = AsinhNorm(vmin=-reach, vmax=reach)
    edges = (np.arange(axis.size + 1) - 0.5 for axis in (cells.x, cells.y))
    mesh = ax.pcolormesh(*edges, cells.values, cmap="RdBu", norm=norm)
    for axis, values in ((ax.xaxis, cells.x), (ax.yaxis, cells.y)):
        places = range(0, values.size, -(-values.size // 8))
        axis.set_ticks(places, [words(apa.brief(values[place])) for place in places], size=7)
    if cells.values.size > _MOST_PRINTED_CELLS:
        bar = ax.figure.colorbar(mesh, ax=ax)
        bar.solids.set_rasterized(False)  # type: ignore[union-attr]
        style.literal(bar.ax.set_ylabel(cells.label))
        _mark_compressed(bar.ax.yaxis, -reach, reach)
        return
    for (row, column), value in np.ndenumerate(cells.values):
        color = "white" if abs(norm(value) - 0.5) > 0.3 else "black"
        text = apa.number(value, 1 if abs(value) < 9.95 else 0)
        ax.text(column, row, text, color=color, size=6.5, ha="center", va="center", in_layout=False)


def _mark_compressed(axis: Any, low: float, high: float) -> None:
    rounds = [step * 10.0**power for step in (1, 3) for power in range(12)]
    candidates = [sign * size for size in (0, *rounds) for sign in (1, -1)]
    ticks = style.spaced(candidates, low, high, np.arcsinh, 0.11)
    axis.set_ticks(ticks, [words(apa.brief(tick)) for tick in ticks])
    axis.set_ticks([], minor=True)
