"""A report's figure: panels in a grid, drawn the same way whatever the user's Matplotlib style."""

import io
import math
import string
import textwrap
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import bayescheck_reports
from bayescheck_reports.names import Labels

if TYPE_CHECKING:
    from matplotlib.figure import Figure

WIDTH = 6.5

_DPI = 300
_LEGEND_CHARACTERS = 100
_STYLE = {
    "font.size": 9,
    "axes.titlesize": 9,
    "legend.fontsize": 8,
    "xtick.labelsize": 8,
    "ytick.labelsize": 8,
    "text.hinting": "none",
    "svg.hashsalt": "bayescheck",
}


@dataclass(frozen=True)
class Panel:
    """``name`` is a public figure function's, without ``plot_``."""

    name: str
    result: Any
    title: str
    options: dict[str, Any]

    @classmethod
    def of(cls, name: str, result: Any, title: str = "", **options: Any) -> Self:
        """Make a panel as templates do."""
        return cls(name, result, str(title), options)


@dataclass(frozen=True)
class Drawing:
    """``height`` is that of one row of panels, in inches. With ``legend`` they share one."""

    panels: tuple[Panel, ...]
    columns: int
    height: float
    legend: bool
    labels: Labels

    def figure(self) -> "Figure":
        """Draw the panels, lettered if there are several."""
        from matplotlib.figure import Figure
        from matplotlib.layout_engine import ConstrainedLayoutEngine

        from bayescheck_reports.figures.style import literal

        rows = math.ceil(len(self.panels) / self.columns)
        figure = Figure((WIDTH, rows * self.height))
        grid = figure.add_gridspec(rows, self.columns)
        for index, panel in enumerate(self.panels):
            ax = figure.add_subplot(grid[index])
            plot = getattr(bayescheck_reports, f"plot_{panel.name}")
            plot(panel.result, ax=ax, labels=self.labels, **panel.options)
            letter = f"{string.ascii_uppercase[index % 26]}  " if len(self.panels) > 1 else ""
            title = textwrap.fill(
                letter + (panel.title or ax.get_title()),
                76 // self.columns,
                max_lines=3,
                placeholder="…",
            )
            ax.set_title("")
            # A fixed height spares Matplotlib a costly search for what the title might cover.
            literal(
                ax.set_title(title.strip(), loc="left", y=1.0, pad=16 if _has_offset(ax) else 6)
            )
        shared = {
            name: handle
            for ax in figure.axes
            for handle, name in zip(*ax.get_legend_handles_labels(), strict=True)
        }
        if self.legend and shared:
            widths = [len(name) + 9 for name in shared]
            columns = (
                len(shared)
                if sum(widths) <= _LEGEND_CHARACTERS
                else max(_LEGEND_CHARACTERS // max(widths), 1)
            )
            box = figure.legend(
                shared.values(), shared, loc="outside lower center", ncols=columns, frameon=False
            )
            for text in box.get_texts():
                literal(text)
            figure.set_figheight(
                figure.get_figheight() + 0.1 + 0.17 * math.ceil(len(shared) / columns)
            )
        # Laid out once here; an engine left on the figure would draw it all twice when saving.
        ConstrainedLayoutEngine().execute(figure)
        return figure

    def svg(self) -> str:
        """Return an SVG file that holds no date, with its letters as outlines."""
        content = io.StringIO()
        with _own_style():
            self.figure().savefig(content, format="svg", dpi=_DPI, metadata={"Date": None})
        return content.getvalue()

    def png(self) -> bytes:
        """Return a 300-dpi PNG file."""
        content = io.BytesIO()
        with _own_style():
            quick = {"compress_level": 2}
            self.figure().savefig(content, format="png", dpi=_DPI, pil_kwargs=quick)
        return content.getvalue()


def _own_style() -> AbstractContextManager[None]:
    import matplotlib.style

    return matplotlib.style.context(["default", _STYLE])


def _has_offset(ax: Any) -> bool:
    """Say whether a factor such as 1e−6 stands above the vertical axis."""
    formatter = ax.yaxis.get_major_formatter()
    formatter.set_locs(ax.yaxis.get_majorticklocs())
    return bool(formatter.get_offset())
