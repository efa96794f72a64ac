"""Stray quotation marks, which swallow the following rows into one cell without any error."""

import pyarrow as pa
import pyarrow.compute as pc

from bayescheck.core.errors import InputError
from bayescheck.data.cells import MISSING_NUMBERS, is_number, is_value
from bayescheck.data.table import RowNumbers


def refuse_open_quotes(
    rows: RowNumbers, batch: pa.RecordBatch, delimiter: str, data_rows: range
) -> None:
    """Refuse a cell of several lines that are rows of the table, and not an answer's lines."""
    for place, column in enumerate(batch.columns):
        content = column.buffers()[2].to_pybytes()
        if b"\n" not in content and b"\r" not in content:
            continue
        # A swallowed line end brings a row's worth of delimiters with it.
        wide = pc.greater_equal(pc.count_substring(column, delimiter), batch.num_columns - 1)
        suspects = pc.indices_nonzero(pc.and_(wide, pc.match_substring_regex(column, "[\r\n]")))
        for index in suspects.to_pylist():
            record = [cells[index].as_py() or "" for cells in batch.columns]
            if int(rows[index]) in data_rows and _holds_rows(record, place, delimiter):
                raise InputError(
                    f"A quotation mark in row {rows[index]} is not closed, and takes in the "
                    "rows after it. Remove or close it."
                )


def _holds_rows(record: list[str], place: int, delimiter: str) -> bool:
    width = len(record)
    # The lines as they would be cut if the quotation marks were ordinary characters.
    text = delimiter * place + record[place] + delimiter * (width - 1 - place)
    lines = [line.split(delimiter) for line in text.splitlines()]
    inner = sum(len(line) == width and any(map(is_number, line)) for line in lines[1:-1])
    lines = [line for line in lines if line != [""]]
    if any(len(line) != width for line in lines) or width == 1:
        return 2 * inner >= len(lines) or (width == 1 and all(is_number(c) for (c,) in lines))
    # Prose can have the right number of commas, but it has spaces and words after them.
    if len(lines) == 1 or (delimiter != "\t" and f"{delimiter} " in record[place]):
        return False
    alike = [
        is_value(cell) == is_value(usual)
        for line in lines
        for position, (cell, usual) in enumerate(zip(line, record, strict=True))
        if position != place and cell not in MISSING_NUMBERS and usual not in MISSING_NUMBERS
    ]
    return 2 * sum(alike) > len(alike)
