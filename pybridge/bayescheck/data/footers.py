"""What people put under their data: notes and further tables."""

import numpy as np
import pyarrow as pa

from bayescheck.core.errors import InputError
from bayescheck.data.cells import is_note, is_number, is_value
from bayescheck.data.table import Row, RowNumbers

TAIL_ROWS = 30


def as_rows(rows: RowNumbers, batch: pa.RecordBatch) -> list[Row]:
    """Return a few rows as their numbers and cells."""
    columns = [[(cell or "").strip() for cell in column.to_pylist()] for column in batch.columns]
    return list(zip(rows.tolist(), map(list, zip(*columns, strict=True)), strict=True))


def find_interruption(rows: RowNumbers, batch: pa.RecordBatch) -> int | None:
    """Find the first row of words alone that stands apart from the rows of values above it."""
    if batch.num_columns == 1 or rows.size < 2:
        return None
    after_gap = np.flatnonzero(np.diff(rows) > 1) + 1
    last = np.arange(max(1, rows.size - 5), rows.size)
    places = np.union1d(np.r_[after_gap[:TAIL_ROWS], after_gap[-TAIL_ROWS:]], last)
    above, here = (as_rows(rows[at], batch.take(at)) for at in (places - 1, places))
    for (previous, earlier), (number, row) in zip(above, here, strict=True):
        apart = number - previous > 1 or is_note(row[0])
        if apart and any(map(is_number, earlier)) and not any(map(is_value, row)):
            return number
    return None


def rows_before(interruption: int | None, rows: RowNumbers, asked: pa.Table) -> int:
    """Count the rows of data, given that what follows them is notes or misses the asked columns."""
    if interruption is None:
        return rows.size
    end = int(np.searchsorted(rows, interruption))
    for name, column in zip(asked.column_names, asked[end:].columns, strict=True):
        cells = {cell.strip() for cell in column.drop_null().unique().to_pylist()} - {""}
        if any(name != "0" or " " not in cell or is_value(cell) for cell in cells):
            raise InputError(
                f"Row {interruption} seems to start a note or another table. Say where the data "
                f"end: --rows :{rows[end - 1]} stops before it, --rows :{rows[-1]} keeps every row."
            )
    return end
