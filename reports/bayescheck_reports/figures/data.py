"""The observations behind a test."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from bayescheck.core.errors import InputError
from bayescheck_reports import names
from bayescheck_reports.figures import style
from bayescheck_reports.names import Labels

_GOLDEN = (5**0.5 - 1) / 2


def plot_data(result: Any, *, ax: Axes | None = None, labels: Labels = None) -> Axes:
    """Draw a t-test's groups, a correlation's scatter plot, or a regression's residuals."""
    columns = style.require(result, "descriptives", "a test of raw data")
    if not isinstance(columns, tuple):
        raise InputError("This figure needs a test. For a normality check, use plot_histogram.")
    ax = style.prepared(ax)
    if result.kind in ("correlation", "regression"):
        pairs = result.pairs
        ax.plot(pairs.x, pairs.y, "o", **_dots(pairs.total))
        if result.kind == "correlation":
            return style.name_axes(ax, *(names.label(column.name, labels) for column in columns))
        ax.axhline(0, color=style.RULE, linewidth=0.6)
        return style.name_axes(ax, "Fitted value", "Residual")
    for place, column in enumerate(columns):
        # Multiples of the golden ratio spread neighbors evenly, and need no seed.
        offsets = 0.4 * (np.arange(column.quantiles.size) * _GOLDEN % 1) - 0.35
        ax.plot(column.quantiles, place + offsets, "o", **_dots(column.n))
        ax.errorbar(column.mean, place + 0.22, xerr=column.sd, fmt="D", color=style.INK, ms=4, lw=1)
    style.name_ticks(ax.yaxis, [names.label(column.name, labels) for column in columns])
    ax.set_ylim(len(columns) - 0.5, -0.55)
    ax.tick_params(axis="y", length=0)
    return style.name_axes(ax, names.label(getattr(result, "outcome", None) or "Value", labels))


def _dots(n: int) -> dict[str, Any]:
    return {"color": style.ACCENT, "markersize": 4 if n <= 100 else 2.5, "mew": 0, "alpha": 0.65}
