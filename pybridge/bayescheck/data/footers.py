"""What people put under their data: notes, means and totals, and further tables."""

import math
import re

import numpy as np
import pyarrow as pa

from bayescheck.core.errors import InputError
from bayescheck.data.cells import is_note, is_number, is_value
from bayescheck.data.table import RowNumbers

Row = tuple[int, list[str]]

TAIL_ROWS = 30
_SUMMARY = re.compile(
    r"(\w+ )?(mean|average|median|total|sum|variance|deviation)s?|std?\.? ?dev\.?|subtotal"
    r"|mittelwert|durchschnitt|summe|gesamt|moyenne|promedio|gemiddelde|totaal"
)
# These are also names, states and sexes, so they count only in a column that is otherwise numeric.
_SHORT_SUMMARY = re.compile(r"m|n|sd|se|sem|avg|std|min|max|count|minimum|maximum")


def as_rows(rows: RowNumbers, batch: pa.RecordBatch) -> list[Row]:
    """Return a few rows as their numbers and cells."""
    columns = [[(cell or "").strip() for cell in column.to_pylist()] for column in batch.columns]
    return list(zip(rows.tolist(), map(list, zip(*columns, strict=True)), strict=True))


def refuse_summary_rows(tail: list[Row], positions: list[int]) -> None:
    """Refuse a mean or total under the data, which would pass for one more observation."""
    columns = list(zip(*(row for _, row in tail), strict=True))
    for index, (number, row) in enumerate(tail[1:], 1):
        if not any(is_number(row[position]) for position in positions):
            continue
        for cell, column in zip(row, columns, strict=True):
            word = cell.casefold().rstrip(": =")
            strong = _SUMMARY.fullmatch(word)
            if not (strong or _SHORT_SUMMARY.fullmatch(word)):
                continue
            among_numbers = all(not above or is_number(above) for above in column[:index])
            at_end = index >= len(tail) - 6 and column.count(cell) == 1
            set_apart = number - tail[index - 1][0] > 1
            numbered = any(column[:index])
            if (among_numbers and (numbered or at_end)) or (at_end and (strong or set_apart)):
                raise InputError(
                    f"Row {number} is labelled {cell!r}, so it looks like a summary of the rows "
                    f"above it. Say where the data end: --rows :{tail[index - 1][0]} leaves it "
                    f"out, --rows :{tail[-1][0]} keeps every row."
                )
    _refuse_bare_summary(tail, positions)


def _refuse_bare_summary(tail: list[Row], positions: list[int]) -> None:
    """Refuse a last row that lacks what identifies every other row, and stands apart or sums up."""
    *above, (number, last) = tail
    if len(above) < 3 or last[0] or not all(row[0] for _, row in above):
        return
    filled = [position for position in positions if is_number(last[position])]
    sums_up = any(_sums_up(last[p], [row[p] for _, row in above]) for p in filled)
    if filled and (sums_up or (number - above[-1][0] > 1 and above[-1][0] - above[-2][0] == 1)):
        raise InputError(
            f"Row {number} looks like a mean or total of the rows above it. Say where the data "
            f"end: --rows :{above[-1][0]} leaves it out, --rows :{number} keeps it."
        )


def _sums_up(cell: str, cells: list[str]) -> bool:
    try:
        value, *values = (float(c.replace(",", ".")) for c in (cell, *filter(is_number, cells)))
    except ValueError:
        return False
    total = sum(values)
    return bool(values) and any(
        math.isclose(value, summary, rel_tol=5e-3) for summary in (total, total / len(values))
    )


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
