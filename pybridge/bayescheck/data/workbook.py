"""Excel and OpenDocument workbooks."""

import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import python_calamine as calamine

from bayescheck.core.errors import InputError
from bayescheck.data.grid import Batch, grid_table
from bayescheck.data.layout import PREVIEW_ROWS, find_layout
from bayescheck.data.sheets import choose
from bayescheck.data.table import Loaded, Options, Table, check_size

MAX_UNPACKED_BYTES = 2 * 10**9


def open_workbook(path: Path, options: Options) -> Table:
    """Open one sheet as a grid of text, so that it is judged as its CSV export would be."""
    options.refuse("delimiter", "encoding", kind="a workbook")
    is_open_document = False
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            is_open_document = "content.xml" in archive.namelist()
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError("The workbook unpacks to more than 2 GB. Save the sheet as CSV.")
    with path.open("rb") as stream:
        book = calamine.CalamineWorkbook.from_filelike(stream)
    sheets = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
    hidden = {s.name for s in sheets if s.visible != calamine.SheetVisibleEnum.Visible}
    sheet_named = cache(partial(book.get_sheet_by_name, load_merged_cells=not is_open_document))

    def words(name: str) -> set[str]:
        top = [] if name in hidden else sheet_named(name).to_python(nrows=PREVIEW_ROWS)
        return {_text(cell, options) for row in top for cell in row} - {""}

    names = [s.name for s in sheets]
    is_alone = len(names) == 1 and options.sheet is None and not hidden
    sheet = sheet_named(names[0] if is_alone else choose(names, options, "sheet", words))
    check_size(sheet.total_height, sheet.total_width)
    grid = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
    # A group's name is often typed once, in a cell merged down the group's rows.
    merged = defaultdict(list)
    for (top, left), (bottom, _) in [] if is_open_document else sheet.merged_cell_ranges:
        if top < len(grid) and left < len(grid[top]):
            for number, row in enumerate(grid[top + 1 : bottom + 1], top + 2):
                row[left] = grid[top][left]
                merged[left].append(number)
    margin = sheet.start[1] if sheet.start else 0
    grid = [row[margin:] for row in grid]
    preview = grid[: PREVIEW_ROWS + (options.header or 0)]
    layout = find_layout([[_text(cell, options) for cell in row] for row in preview], options)

    def batches(asked: list[int]) -> Iterator[Batch]:
        first = layout.rows.start
        if cells := list(zip(*grid[first - 1 :], strict=True)):
            columns = {str(p): _column(c, options, p in asked) for p, c in enumerate(cells)}
            yield np.arange(first, len(grid) + 1), pa.record_batch(columns)

    table = grid_table(layout, len(grid[0]), batches, options)

    def load(positions: list[int]) -> Loaded:
        loaded = table.load(positions)
        marked = zip(loaded.columns, positions, strict=False)
        return replace(
            loaded, columns=[replace(c, merged_rows=merged[margin + p]) for c, p in marked]
        )

    return replace(table, load=load, part=f"sheet {sheet.name}" if len(sheets) > 1 else None)


def _column(cells: tuple[Any, ...], options: Options, is_asked: bool) -> pa.Array:
    # Arrow is faster, but spells long numbers with exponents, which would spoil them as labels.
    if not is_asked and set(map(type, cells)) <= {float, type(None)}:
        return pa.array(cells, pa.float64()).cast(pa.string())
    return pa.array([_text(cell, options) or None for cell in cells], pa.string())


def _text(cell: Any, options: Options) -> str:
    if isinstance(cell, calamine.CellError):
        return cell.value
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", options.decimal or ".")
    return "" if cell is None else str(cell)
