"""Collecting the asked columns from a sheet or text file, batch by batch."""

from collections.abc import Callable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bayescheck.data.footers import TAIL_ROWS, as_rows, find_interruption, rows_before
from bayescheck.data.layout import Layout
from bayescheck.data.summaries import refuse_marked_rows, refuse_subtotals
from bayescheck.data.table import (
    LAST_ROW,
    Column,
    DecimalHint,
    Loaded,
    Options,
    Row,
    RowNumbers,
    Table,
    check_size,
)

Batch = tuple[RowNumbers, pa.RecordBatch]


def grid_table(
    layout: Layout,
    width: int,
    batches: Callable[[list[int]], Iterator[Batch]],
    options: Options,
    decimal_hint: DecimalHint = lambda: None,
) -> Table:
    """Describe a grid of text cells. A column without a name is called ``column1`` and so on."""
    header = layout.header + [""] * width
    names = [" ".join(header[i].split()) or f"column{i + 1}" for i in range(width)]

    def load(positions: list[int]) -> Loaded:
        numbers, kept, count = [], [], 0
        tail: list[Row] = []
        interruption = None
        for rows, batch in batches(positions):
            start, stop = np.searchsorted(rows, [layout.rows.start, layout.rows.stop])
            rows, batch = _without_empty_rows(rows[start:stop], batch[start:stop])
            check_size(count := count + rows.size, len(positions))
            refuse_subtotals(rows, batch, positions)
            numbers.append(rows)
            kept.append(batch.select(positions))
            tail = [*tail, *as_rows(rows[-TAIL_ROWS:], batch[-TAIL_ROWS:])][-TAIL_ROWS:]
            interruption = interruption or find_interruption(rows, batch)
        if not count:
            return Loaded(np.empty(0, np.int64), [])
        rows, table = np.concatenate(numbers), pa.Table.from_batches(kept)
        if options.rows and options.rows.stop <= LAST_ROW:
            return Loaded(rows, list(map(Column, table.columns)))
        refuse_marked_rows(tail, positions)
        end = rows_before(interruption, rows, table)
        return Loaded(rows[:end], list(map(Column, table[:end].columns)), tail)

    return Table(names, load, decimal_hint, layout.header_row)


def _without_empty_rows(rows: RowNumbers, batch: pa.RecordBatch) -> Batch:
    """An empty row is spacing, not an observation with missing values."""
    if batch.num_columns == 1:
        # pandas writes a lone column's missing value as "", which spacing never is.
        empty = np.flatnonzero(pc.utf8_is_space(batch[0]).fill_null(True))
    else:
        empty = np.arange(rows.size)
        for column in batch.columns:
            candidates = column if empty.size == rows.size else column.take(empty)
            filled = pc.not_equal(pc.utf8_trim_whitespace(candidates), "").fill_null(False)
            empty = empty[~filled.to_numpy(zero_copy_only=False)]
            if not empty.size:
                break
    if not empty.size:
        return rows, batch
    kept = np.delete(np.arange(rows.size), empty)
    return rows[kept], batch.take(kept)
