"""The one reader behind every command."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from bayescheck.core.errors import InputError
from bayescheck.data.columns import ColumnReader
from bayescheck.data.formats import STANDARD_INPUT, opened
from bayescheck.data.missing import refuse_lists
from bayescheck.data.names import position_of
from bayescheck.data.summaries import refuse_computed_rows
from bayescheck.data.table import Options, Table, row_range

Names = str | Iterable[str]


def read_data(
    file: str | os.PathLike[str],
    columns: Names | None = None,
    *,
    labels: Names = (),
    sheet: str | int | None = None,
    missing: str | float | Iterable[str | float] = (),
    decimal: str | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
    header: int | None = None,
    rows: str | None = None,
) -> pd.DataFrame:
    """Read a CSV, TSV, Excel, SPSS, Stata, R or Parquet file, or a plain list of numbers.

    What can be read in two ways raises ``InputError``, which names the option that settles it.

    Args:
        file: A path, ``"-"`` for standard input, or ``"example:NAME"``.
        columns: Columns that must hold numbers. Names match whatever their case and spacing.
        labels: Columns to read as text, such as groups. With neither, every column is read: as
            numbers where each cell is one, and otherwise as text.
        sheet: A workbook's sheet or an ``.RData`` file's object, by name or counting from 1.
        missing: Values that mean missing, besides empty cells, ``NA`` and their like.
        decimal: The decimal mark, ``"."`` or ``","``.
        delimiter: One character, ``"tab"`` or ``"space"``.
        encoding: Needed only for text that is not UTF-8, UTF-16 or Windows-1252.
        header: The row that names the columns, counting from 1; 0 for none.
        rows: The rows that hold data, as ``"FIRST:LAST"`` in the file's own numbers.

    Returns:
        A frame with the columns in the order asked. ``attrs["file"]`` lets results name the file.

    >>> read_data("example:tooth_growth", "length", labels="supplement").head(2)
       length supplement
    0     4.2         VC
    1    11.5         VC
    """
    numeric, labels = _strings(columns), _strings(labels)
    options = _options(
        numeric + labels,
        sheet=sheet,
        missing=missing,
        decimal=decimal,
        delimiter=delimiter,
        encoding=encoding,
        header=header,
        rows=rows,
    )
    file = os.fspath(file)
    with opened(file, options) as table:
        positions = _positions(table, options.wanted)
        loaded = table.load(positions)
    numbers, stored = loaded.rows, loaded.columns
    nothing = f"There are no observations in {'those rows of ' if rows else ''}{file}."
    if not numbers.size:
        raise InputError(nothing)

    refuse_lists(stored, options)
    names = table.names if options.wanted else _distinct(table.names)
    content, refusals = {}, {}
    for order, position in enumerate(positions):
        name = names[position]
        reader = ColumnReader(name, stored.pop(0), numbers, options, table.decimal_hint)
        if options.wanted:
            content[name] = reader.numbers() if order < len(numeric) else reader.labels()
            continue
        values, refusal = reader.whatever_it_holds()
        if refusal:
            refusals[name] = (refusal.value, str(refusal))
        if not (_is_unnamed(name) and values.isna().all()):
            content[name] = values
    if not content:
        raise InputError(nothing)
    if loaded.tail:
        measured = [np.asarray(v, float) for v in content.values() if v.dtype in (float, np.int64)]
        refuse_computed_rows(loaded.tail, numbers, measured)
    frame = pd.DataFrame(content)
    # Arrow keeps the memory that it frees, and the analysis that follows needs it.
    pa.default_memory_pool().release_unused()
    origin = "standard input" if file == STANDARD_INPUT else file
    details = "; ".join(filter(None, (table.part, options.written())))
    frame.attrs["file"] = f"{origin} ({details})" if details else origin
    if refusals:
        # `as_numbers` raises these, with the file's own row, should the column be analysed.
        frame.attrs["refusals"] = refusals
    return frame


def column_names(file: str | os.PathLike[str], **options: Any) -> list[str]:
    """Return the names of a file's columns. The options are those of ``read_data``."""
    with opened(os.fspath(file), _options((), **options)) as table:
        return table.names


def _options(
    wanted: tuple[str, ...], missing: Any = (), rows: str | None = None, **others: Any
) -> Options:
    return Options(
        wanted=wanted,
        missing=tuple(code.strip() for code in _strings(missing)),
        rows=None if rows is None else row_range(rows),
        **others,
    )


def _strings(given: Any) -> tuple[str, ...]:
    if given is None:
        return ()
    several = isinstance(given, Iterable) and not isinstance(given, str)
    return tuple(map(str, given if several else [given]))


def _positions(table: Table, wanted: tuple[str, ...]) -> list[int]:
    if not wanted:
        return list(range(len(table.names)))
    try:
        positions = [position_of(name, table.names, "column") for name in wanted]
    except InputError as error:
        if table.header_row == 0:
            error.args = (
                f"{error} The file seems to have no header; if it has, pass --header ROW.",
            )
        raise
    if repeated := [p for p, count in Counter(positions).items() if count > 1]:
        raise InputError(f"Column {table.names[repeated[0]]!r} is asked for twice.")
    return positions


def _distinct(names: list[str]) -> list[str]:
    counts = Counter(names)
    return [n if counts[n] == 1 else f"{n} (column {i})" for i, n in enumerate(names, 1)]


def _is_unnamed(name: str) -> bool:
    return bool(re.fullmatch(r"column\d+", name))
