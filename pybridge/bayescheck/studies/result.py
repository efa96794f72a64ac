"""A study as plain data: titled figures and tables with notes, ready to be drawn."""

from dataclasses import dataclass, field
from typing import Any, ClassVar

from bayescheck.core.result import BULKY, Result, Table
from bayescheck.core.types import Floats


@dataclass(frozen=True, kw_only=True)
class Line:
    """A curve, with a band from ``lower`` to ``upper`` if it has one. An empty label is unlisted.

    Within a figure, lines with one label share one colour and dash.
    """

    label: str
    x: Floats
    y: Floats
    lower: Floats | None = None
    upper: Floats | None = None


@dataclass(frozen=True, kw_only=True)
class Histogram:
    """Bars of the given density between successive edges."""

    edges: Floats
    density: Floats


@dataclass(frozen=True, kw_only=True)
class HeatMap:
    """Equal cells: ``values[i, j]`` belongs to ``y[i]`` (from the bottom up) and ``x[j]``.

    The values are signed, with zero as the neutral point, and can span orders of magnitude.
    """

    x: Floats
    y: Floats
    values: Floats
    label: str


@dataclass(frozen=True, kw_only=True)
class Panel:
    """One pair of axes: lines, over a histogram if there is one, or else a heat map.

    ``reference`` is the height of a horizontal rule. With ``symlog_y`` the axis is linear near
    zero and logarithmic beyond.
    """

    title: str = ""
    x_label: str
    y_label: str
    lines: tuple[Line, ...] = ()
    histogram: Histogram | None = None
    heat_map: HeatMap | None = None
    reference: float | None = None
    log_x: bool = False
    symlog_y: bool = False


@dataclass(frozen=True, kw_only=True)
class StudyFigure:
    """Panels that fill rows of ``columns``. ``label`` is such as ``"Figure 7"``."""

    label: str
    title: str
    note: str = ""
    columns: int = 1
    panels: tuple[Panel, ...] = field(metadata=BULKY)


@dataclass(frozen=True, kw_only=True)
class StudyTable:
    """Formatted cells. ``label`` is such as ``"Table 2"``."""

    label: str
    title: str
    note: str = ""
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


@dataclass(frozen=True, kw_only=True)
class Section:
    """A heading, its paragraphs, and then its figures and tables in order."""

    title: str
    paragraphs: tuple[str, ...] = ()
    exhibits: tuple[StudyFigure | StudyTable, ...] = ()


@dataclass(frozen=True, kw_only=True, repr=False)
class StudyResult(Result):
    """What a study found. All text is plain Unicode, and exhibits keep their own labels.

    ``notes`` are the opening paragraphs. ``missing`` names each exhibit, or part of one, that had
    no data, and why. ``columns`` is the tidy table of every replication, column by column.
    """

    kind: ClassVar[str] = "study"

    title: str
    notes: tuple[str, ...]
    missing: tuple[str, ...]
    sections: tuple[Section, ...]
    references: tuple[str, ...]
    seed: int
    python_call: str
    columns: dict[str, tuple[str | int | float | None, ...]] = field(metadata=BULKY)

    def call(self) -> str:
        """Return the Python call that reproduces the study."""
        return self.python_call

    def blocks(self) -> list[str | Table]:
        """Return the notes and the tables; figures need a report."""
        blocks: list[str | Table] = [self.title, *self.notes]
        for exhibit in (exhibit for section in self.sections for exhibit in section.exhibits):
            if isinstance(exhibit, StudyTable):
                blocks += [f"{exhibit.label}. {exhibit.title}", Table(exhibit.header, exhibit.rows)]
        if self.missing:
            blocks.append("\n".join(["No data for:", *(f"- {item}" for item in self.missing)]))
        return blocks

    def records(self) -> list[dict[str, Any]]:
        """Return a row for each replication of each cell."""
        rows = zip(*self.columns.values(), strict=True)
        return [dict(zip(self.columns, row, strict=True)) for row in rows]
