"""What the readers of every format share: the user's options, and a file's columns as stored."""

import re
import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from bayescheck.core.errors import InputError

RowNumbers = NDArray[np.int64]
Row = tuple[int, list[str]]
# Finds the decimal mark that a file as a whole suggests, or "?" where a point may group thousands.
DecimalHint = Callable[[], str | None]

LAST_ROW = 10**12  # The end of a range that has none.
MAX_ROWS = 50_000_000
MAX_CELLS = 500_000_000


@dataclass(frozen=True, kw_only=True)
class Options:
    """The options of ``read_data``. ``wanted`` names the columns asked for, if any."""

    wanted: tuple[str, ...] = ()
    sheet: str | int | None = None
    missing: tuple[str, ...] = ()
    decimal: str | None = None
    delimiter: str | None = None
    encoding: str | None = None
    header: int | None = None
    rows: range | None = None

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise InputError(f"The decimal mark must be '.' or ',', not {self.decimal!r}.")
        if self.header is not None and not (isinstance(self.header, int) and self.header >= 0):
            raise InputError(f"--header takes a row number, or 0 for none, not {self.header!r}.")

    def written(self) -> str:
        """Return the options that decide which numbers are read, so that results can state them."""
        given = [("missing", code) for code in self.missing]
        given += [(name, getattr(self, name)) for name in ("decimal", "header")]
        if self.rows:
            last = self.rows.stop - 1
            given.append(("rows", f"{self.rows.start}:{last if last < LAST_ROW else ''}"))
        flags = [
            f"--{name} {shlex.quote(str(value))}" for name, value in given if value is not None
        ]
        return f"read with {' '.join(flags)}" if flags else ""

    def refuse(self, *names: str, kind: str) -> None:
        """Refuse options that would have no effect on this kind of file."""
        for name in names:
            if getattr(self, name) is not None:
                raise InputError(f"--{name} does not apply to {kind}.")


@dataclass(frozen=True)
class Column:
    """One column as its file stores it: cells of text, or values of one type."""

    values: pa.ChunkedArray | pd.Series
    value_labels: Mapping[float, str] = field(default_factory=dict)
    # The rows that repeat the cell above, because a sheet merges them with it.
    merged_rows: Sequence[int] = ()


@dataclass(frozen=True)
class Loaded:
    """Some columns with their row numbers. ``tail`` has the last rows, if they may be summaries."""

    rows: RowNumbers
    columns: list[Column]
    tail: list[Row] = field(default_factory=list)


@dataclass(frozen=True)
class Table:
    """An opened file. ``load`` returns the columns at the given positions."""

    names: list[str]
    load: Callable[[list[int]], Loaded]
    decimal_hint: DecimalHint = lambda: None
    header_row: int | None = None
    # Which sheet or object this is, in a file that has several.
    part: str | None = None


def row_range(text: str) -> range:
    """Turn ``"FIRST:LAST"``, in which either end may be left out, into a range of row numbers."""
    match = re.fullmatch(r"\s*(\d{0,12})\s*[:-]\s*(\d{0,12})\s*", str(text))
    rows = range(max(int(match[1] or 1), 1), int(match[2] or LAST_ROW) + 1) if match else None
    if not rows:
        raise InputError(f"--rows takes FIRST:LAST, such as 2:61, 3: or :61, not {text!r}.")
    return rows


def check_size(rows: int, columns: int) -> None:
    """Refuse a table past the limits."""
    if rows > MAX_ROWS:
        raise InputError(f"The file has more than {MAX_ROWS:,} rows, which is the limit.")
    if rows * columns > MAX_CELLS:
        raise InputError(f"That is more than {MAX_CELLS:,} cells, the limit. Read fewer columns.")


def typed_table(
    names: list[str], load: Callable[[list[int]], list[Column]], options: Options
) -> Table:
    """Describe a file with named and typed columns, whose rows count from 1."""
    options.refuse("header", "delimiter", kind="a file that stores its columns' names and types")

    def load_rows(positions: list[int]) -> Loaded:
        columns = load(positions)
        kept = slice(options.rows.start - 1, options.rows.stop - 1) if options.rows else slice(None)
        rows = np.arange(1, len(columns[0].values) + 1)
        check_size(rows.size, len(columns))
        return Loaded(rows[kept], [Column(c.values.iloc[kept], c.value_labels) for c in columns])

    return Table([name.strip() for name in names], load_rows)
