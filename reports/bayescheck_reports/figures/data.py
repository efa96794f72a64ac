"""The observations behind a test."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from bayescheck_reports import names
from bayescheck_reports.figures import style
from bayescheck_reports.names import Labels

_GOLDEN = (5**0.5 - 1) / 2


def plot_data(result: Any, *, ax: Axes | None = None, labels: Labels = None) -> Axes:
    """Draw each group or column of a t-test as dots, with its mean and standard deviation."""
    columns = style.require(result, "descriptives", "a test of raw data")
    ax = style.prepared(ax)
    for place, column in enumerate(columns):
        # Multiples of the golden ratio spread neighbors evenly, and need no seed.
        offsets = 0.4 * (np.arange(column.quantiles.size) * _GOLDEN % 1) - 0.35
        size = 4 if column.n <= 100 else 2
        ax.plot(
            column.quantiles, place + offsets, "o", color=style.ACCENT, ms=size, mew=0, alpha=0.6
        )
        ax.errorbar(column.mean, place + 0.22, xerr=column.sd, fmt="D", color=style.INK, ms=4, lw=1)
    style.name_ticks(ax.yaxis, [names.label(column.name, labels) for column in columns])
    ax.set_ylim(len(columns) - 0.5, -0.55)
    ax.tick_params(axis="y", length=0)
    return style.name_axes(ax, names.label(getattr(result, "outcome", None) or "Value", labels))
