"""CSV, TSV and plain lists of numbers."""

import csv
import io
import re
import shutil
import statistics
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import TextIO

import numpy as np
import pyarrow as pa
import pyarrow.csv

from bayescheck.core.errors import InputError
from bayescheck.data import cells
from bayescheck.data.blocks import BLOCK_BYTES, BlockParser, Parsed
from bayescheck.data.dialect import NO_DELIMITER, SPACES, find_delimiter, split
from bayescheck.data.grid import Batch, grid_table
from bayescheck.data.layout import PREVIEW_ROWS, Layout, find_layout
from bayescheck.data.quotes import refuse_open_quotes
from bayescheck.data.table import Options, Table


def open_delimited(path: Path, options: Options, scratch: Callable[[], Path]) -> Table:
    """Open a text file. ``scratch`` makes a folder for any copy that Arrow needs."""
    options.refuse("sheet", kind="a text file")
    encoding = options.encoding or _encoding_of(path)
    try:
        if encoding != "utf_8":
            with _lines(path, encoding) as source, _writer(path := scratch() / "decoded") as copy:
                shutil.copyfileobj(source, copy)
        with _lines(path) as source:
            lines = list(islice(source, PREVIEW_ROWS + (options.header or 0))) or [""]
    except (UnicodeError, LookupError) as error:
        raise InputError(f"The file is not {encoding} text. Name its --encoding.") from error
    if any("\0" in line for line in lines):
        raise InputError("The file is not text, or is in an unusual --encoding.")
    if numbers := _list_on_one_line(lines, options):
        (path := scratch() / "list").write_text("\n".join(numbers), encoding="utf-8")
        lines, delimiter = numbers[:PREVIEW_ROWS], NO_DELIMITER
    else:
        delimiter = find_delimiter(lines, options)
    preview = split(lines, delimiter)
    if re.match('"?sep=', lines[0]):
        preview[0] = []
    layout = find_layout(preview, options)
    data = [row for n, row in enumerate(preview, 1) if n in layout.rows and "".join(row).strip()]
    width = statistics.mode(map(len, data)) if data else len(layout.header)
    layout = _fit_header(layout, data, width, delimiter, lines[-1])
    if delimiter == SPACES:
        with _lines(path) as source, _writer(path := scratch() / "aligned") as copy:
            while block := source.readlines(BLOCK_BYTES):
                csv.writer(copy, delimiter="\t").writerows(split(block, SPACES))
        delimiter = "\t"
    parser = BlockParser(path, delimiter, width)
    hint = cache(partial(_decimal_hint, data, delimiter))
    return grid_table(layout, width, lambda _: _batches(parser, layout.rows), options, hint)


def _decimal_hint(data: list[list[str]], delimiter: str) -> str | None:
    """Trust the other columns' mark only where the delimiter agrees: "1,2" may be two answers."""
    mark = cells.evident_mark(cell for row in data for cell in row[:50])
    doubtful = {(",", ","): "?", (";", None): "?", (";", "."): None}
    return doubtful.get((delimiter, mark), mark)


def _with_progress(parser: BlockParser) -> Iterable[Parsed]:
    """Show a bar, on a terminal only, once reading has taken two seconds."""
    blocks = parser.path.stat().st_size // BLOCK_BYTES + 1
    if blocks == 1:
        return parser
    from tqdm import tqdm

    return tqdm(parser, "Reading", blocks, unit="block", delay=2, disable=None, leave=False)


def _encoding_of(path: Path) -> str:
    with pa.input_stream(path) as stream:
        head = stream.read(16 * 2**20)
        if stream.read(1):
            head = head.rstrip(bytes(range(128, 256)))  # Not half a character.
    if head.isascii():
        return "utf_8"
    import charset_normalizer

    fits = charset_normalizer.from_bytes(
        head, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100, preemptive_behaviour=False
    )
    return min((fit.encoding for fit in fits), key="cp1252".__eq__, default="utf_8")


def _lines(path: Path, encoding: str = "utf-8-sig") -> TextIO:
    return io.TextIOWrapper(pa.input_stream(path), encoding=encoding, newline="")


def _writer(path: Path) -> TextIO:
    return path.open("w", encoding="utf-8", newline="")


def _list_on_one_line(lines: list[str], options: Options) -> list[str]:
    filled = [line.strip() for line in lines if line.strip()]
    if len(filled) != 1 or options.header:
        return []
    items = re.split(r",?\s+|\s*;\s*", filled[0].rstrip(",;"))
    if len(items) == 1 and options.decimal != ",":
        items = items[0].split(",")
    return items if len(items) > 2 and 2 * sum(map(cells.is_value, items)) > len(items) else []


def _fit_header(
    layout: Layout, data: list[list[str]], width: int, delimiter: str, last_line: str
) -> Layout:
    """Line the header up with the data, or refuse: a shift puts values under the wrong name."""
    header = layout.header
    if not layout.header_row or len(header) == width:
        return layout
    if not any("".join(row[min(width, len(header)) :]).strip() for row in (header, *data)):
        return layout
    if header[0] == "#" and len(header) == width + 1:  # As NumPy's savetxt writes it.
        return Layout(header[1:], layout.header_row, layout.rows)
    row_names = len({row[0] for row in data}) == len(data)
    as_r_writes = last_line.startswith('"') or (delimiter != "," and data[0][0] == "1")
    if len(header) == width - 1 and row_names and as_r_writes:
        return Layout(["", *header], layout.header_row, layout.rows)
    advice = "Check --delimiter and --header."
    if delimiter == "," and width > len(header):
        advice = "If numbers have decimal commas, save the file with semicolons between columns."
    raise InputError(
        f"The header in row {layout.header_row} has {len(header)} cell(s), but the rows under it "
        f"have {width}, so values cannot be matched to names. {advice}"
    )


def _batches(parser: BlockParser, data_rows: range) -> Iterator[Batch]:
    """Number each record, and refuse one whose cells cannot be matched to the columns."""
    count = 0
    try:
        for table, others in _with_progress(parser):
            for row in others:
                if count + row.number in data_rows:
                    _refuse_ragged(row, count + row.number, parser)
            rows = np.arange(count + 1, (count := count + len(table) + len(others)) + 1)
            rows = np.delete(rows, [row.number - 1 for row in others]) if others else rows
            for batch in table.combine_chunks().to_batches():
                refuse_open_quotes(rows, batch, parser.delimiter, data_rows)
                yield rows, batch
            if count >= data_rows.stop:
                return
    except pa.ArrowInvalid as error:
        raise InputError(
            "The file is not UTF-8 text throughout. Name its --encoding, such as cp1252."
        ) from error


def _refuse_ragged(row: pa.csv.InvalidRow, number: int, parser: BlockParser) -> None:
    spacing = not row.text.strip(f' \t\x1a"{parser.delimiter}')
    note = row.actual_columns == 1 and cells.is_note(row.text.lstrip('"'))
    if not (spacing or note or row.text.startswith("# ")):
        raise InputError(
            f"Row {number} ({row.text[:40]!r}) has {row.actual_columns} cell(s) where the "
            f"others have {parser.width}, so its values cannot be matched to columns. Mend it, "
            f"or pass --rows :{number - 1} if the data end there."
        )
