"""Finding the header and the first row of data among the top rows of a sheet or text file."""

import statistics
from dataclasses import dataclass
from itertools import takewhile

from bayescheck.core.errors import InputError
from bayescheck.data.cells import is_number, is_value
from bayescheck.data.names import loose
from bayescheck.data.surveys import refuse_second_header, survey_rows
from bayescheck.data.table import LAST_ROW, Options

PREVIEW_ROWS = 200

Rows = dict[int, list[str]]


@dataclass(frozen=True)
class Layout:
    """The header's cells and row (0 where there is none), and the rows that may hold data."""

    header: list[str]
    header_row: int
    rows: range


def find_layout(preview: list[list[str]], options: Options) -> Layout:
    """Work out the layout from the first rows, or refuse where it can be read in two ways."""
    rows = {n: list(map(str.strip, row)) for n, row in enumerate(preview, 1)}
    rows = {n: row for n, row in rows.items() if any(row) and not _is_comment(row)}
    if not rows:
        raise InputError("There are no observations: the file is empty.")
    if options.header is None:
        header_row, first = _guess(rows, options.wanted)
    elif options.header and options.header not in rows:
        raise InputError(f"--header {options.header}: that row is empty, or past the last.")
    else:
        header_row, first = options.header, options.header + 1
    header = rows.get(header_row, [])
    first += survey_rows(header, [rows.get(first, []), rows.get(first + 1, [])])
    if header_row and not (options.rows and options.rows.start > 1):
        refuse_second_header({n: row for n, row in rows.items() if n >= first}, options.missing)
    asked = options.rows or range(first, LAST_ROW)
    return Layout(header, header_row, range(max(first, asked.start), asked.stop))


def _guess(rows: Rows, wanted: tuple[str, ...]) -> tuple[int, int]:
    """Return the header's row, or 0, and the first row after it."""
    if named := _row_naming(rows, {loose(name) for name in wanted}):
        return named, named + 1

    typical = statistics.median_low(map(_breadth, rows.values()))
    start = next(n for n, row in rows.items() if 2 * _breadth(row) >= typical or is_number(row[0]))
    body = [n for n in rows if n >= start]
    wordy = list(takewhile(lambda n: not any(map(is_value, rows[n])), body))
    if len(wordy) == len(body):
        return start, start + 1
    if wordy := [n for n in wordy if not rows[n][0].startswith("#")] or wordy:
        best = wordy[0]
        for n in wordy[1:]:
            after_gap = n - 1 not in rows
            if _breadth(rows[n]) + after_gap > _breadth(rows[best]):
                best = n
        return best, best + 1

    top, below = rows[start], [rows[n] for n in body[1:]]
    words = [i for i, cell in enumerate(top) if cell and not is_value(cell)]
    if any(_mostly_numbers(below, i) for i in words):
        return start, start + 1
    if words or _counts_up(top, below):
        raise InputError(
            f"Cannot tell whether row {start} ({', '.join(top[:4])}) names the columns. "
            f"Pass --header {start} if it does, or --header 0 if it holds data."
        )
    return 0, start


def _row_naming(rows: Rows, names: set[str]) -> int | None:
    """Find the wanted names above numbers: elsewhere they may be cells of data."""
    if not names or all(map(is_value, names)):
        return None
    first = next((n for n, row in rows.items() if names <= set(map(loose, row))), None)
    if first is None:
        return None
    # A title can repeat a column's name, but the header is the fuller row.
    data = (n for n, row in rows.items() if n > first and any(map(is_value, row)))
    above = range(first, next(data, first + 1))
    named = (n for n in above if names <= set(map(loose, rows.get(n, []))))
    best = max(named, key=lambda n: _breadth(rows[n]))
    below = [row for n, row in rows.items() if n > best]
    places = (i for i, cell in enumerate(rows[best]) if loose(cell) in names)
    return best if any(_mostly_numbers(below, place) for place in places) else None


def _is_comment(row: list[str]) -> bool:
    return row[0].startswith("#") and not any(row[1:]) and row[0] not in ("#N/A", "#NULL!")


def _breadth(row: list[str]) -> int:
    """Count the filled cells, but not the first: a title fills it and a header may not."""
    return sum(map(bool, row[1:]))


def _mostly_numbers(rows: list[list[str]], position: int) -> bool:
    column = [row[position] for row in rows if position < len(row) and row[position]]
    return 2 * sum(map(is_value, column)) > len(column)


def _counts_up(top: list[str], below: list[list[str]]) -> bool:
    """Spot headers such as 2019, 2020, 2021, or the 0, 1, 2 that pandas writes for no names."""
    filled = top if top[0] else top[1:]
    if not (below and all(cell.isdecimal() for cell in filled)):
        return False
    numbers = [int(cell) for cell in filled]
    if numbers != sorted(set(numbers)) or (len(numbers) == 1 and numbers != [0]):
        return False
    fractions = any(is_number(c) and not c.lstrip("-").isdecimal() for row in below for c in row)
    years = numbers[0] >= 1900 and numbers[-1] <= 2100
    return years or not top[0] or (fractions and numbers[-1] - numbers[0] < len(numbers))
