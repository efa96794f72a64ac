"""What every result can do: print itself, and turn into a dictionary or a data frame."""

import dataclasses
import html
import math
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

if TYPE_CHECKING:
    import pandas as pd

# Field metadata for draws, curves and the like: saved, but left out of `to_dict()`.
BULKY = {"bulky": True}


@dataclasses.dataclass(frozen=True)
class Table:
    """Formatted cells for the terminal and the notebook."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]

    def text(self) -> str:
        """Lay the table out with words to the left and numbers to the right."""
        columns: list[list[str]] = []
        for title, *cells in zip(self.header, *self.rows, strict=True):
            width = max(map(len, (title, *cells)))
            numeric = columns and any(cell.lstrip("<>≤≥[-−+. ")[:1].isdigit() for cell in cells)
            pad = str.rjust if numeric else str.ljust
            columns.append([pad(cell, width) for cell in (title, "-" * width, *cells)])
        return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))

    def html(self) -> str:
        """Lay the table out as escaped HTML."""
        lines = [("th", self.header), *(("td", row) for row in self.rows)]
        rows = ("".join(f"<{tag}>{html.escape(c)}</{tag}>" for c in row) for tag, row in lines)
        return "<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"


class Result(ABC):
    """Base of every result. Subclasses are ``@dataclass(frozen=True, kw_only=True, repr=False)``.

    Fields hold only numbers, strings, ``None``, tuples, dictionaries keyed by strings, NumPy arrays
    and frozen dataclasses of those, so that any result can be saved.
    """

    kind: ClassVar[str]
    # Set by `load`: the versions that computed the result, by program.
    saved_with: Mapping[str, str] | None = None

    @abstractmethod
    def blocks(self) -> Sequence[str | Table]:
        """Return the paragraphs and tables that are printed, the title first."""

    @abstractmethod
    def records(self) -> list[dict[str, Any]]:
        """Return the rows of ``to_frame()``."""

    def completed(self) -> Self:
        """Return this result with the costly extras that a report shows worked out."""
        return self

    def to_dict(self) -> dict[str, Any]:
        """Return the result as plain data that is valid strict JSON."""
        return {"kind": self.kind, **_plain_fields(self)}

    def to_frame(self) -> "pd.DataFrame":
        """Return the main numbers as a pandas data frame."""
        import pandas as pd

        return pd.DataFrame(self.records())

    def __repr__(self) -> str:
        return "\n\n".join(
            block.text() if isinstance(block, Table) else _wrapped(block) for block in self.blocks()
        )

    def _repr_html_(self) -> str:
        return "".join(
            block.html()
            if isinstance(block, Table)
            else f"<p>{html.escape(block)}</p>".replace("\n", "<br>")
            for block in self.blocks()
        )


def plain(value: Any) -> Any:
    """Convert to what strict JSON can hold. NaN and infinities become ``None``."""
    if isinstance(value, Result):
        return value.to_dict()
    if dataclasses.is_dataclass(value):
        return _plain_fields(value)
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist())
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _plain_fields(instance: Any) -> dict[str, Any]:
    fields = (field for field in dataclasses.fields(instance) if not field.metadata.get("bulky"))
    return {field.name: plain(getattr(instance, field.name)) for field in fields}


def _wrapped(paragraph: str) -> str:
    return "\n".join(
        textwrap.fill(line, 96, break_long_words=False, break_on_hyphens=False)
        for line in paragraph.splitlines()
    )
