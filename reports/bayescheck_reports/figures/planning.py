"""Design analyses: the evidence that a planned study is likely to give."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from bayescheck_reports import apa
from bayescheck_reports.figures import style
from bayescheck_reports.names import Labels

_MOST_BINS = 40


def plot_plan(result: Any, *, ax: Axes | None = None, labels: Labels = None) -> Axes:
    """Draw the probabilities of compelling, inconclusive and misleading evidence against n."""
    n, for_h0, for_h1 = style.require(result, "curve", "a design analysis")
    right, wrong = (for_h1, for_h0) if result.design.h1_is_true else (for_h0, for_h1)
    curves = {"compelling": right, "inconclusive": 1 - right - wrong, "misleading": wrong}
    ax, entries = style.prepared(ax), []
    for index, (name, probabilities) in enumerate(curves.items()):
        look: dict[str, Any] = style.line(index) | {"marker": "o", "ms": 4, "markevery": [-1]}
        (drawn,) = ax.plot(n, probabilities, clip_on=False, **look)
        entries.append((drawn, f"{name.capitalize()}: {apa.probability(getattr(result, name))}"))
    style.legend(ax, entries, columns=3 if ax.get_position().width > 0.5 else 1)
    style.probability_axis(ax.yaxis)
    ax.set_ylim(0, 1)
    return _with_sizes(ax, result, "Probability")


def plot_stopping(result: Any, *, ax: Axes | None = None, labels: Labels = None) -> Axes:
    """Draw the distribution of the final n under optional stopping."""
    sizes = style.require(result, "stopping_n", "a design analysis with optional stopping")
    ax, first = style.prepared(ax), result.curve[0, 0]
    # Whole widths, counted down from the largest n, give each bar as many values of n as the next.
    width = np.ceil((result.n - first + 1) / _MOST_BINS)
    edges = np.arange(result.n + 0.5, first - width, -width)[::-1]
    ax.stairs(100 * np.histogram(sizes, edges)[0] / sizes.size, edges, fill=True, color=style.FILL)
    median = ax.axvline(result.median_n, **style.line(1))
    style.legend(ax, [(median, f"Median: {apa.brief(result.median_n, 6)}")])
    return _with_sizes(ax, result, "Studies (%)")


def _with_sizes(ax: Axes, result: Any, y_label: str) -> Axes:
    style.count_axis(ax.xaxis)
    unit = " per group" if result.design.test == "two-sample" else ""
    return style.name_axes(ax, f"Sample size{unit}", y_label)
