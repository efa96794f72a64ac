"""Working out what separates the columns of a text file."""

import csv
import re
from itertools import groupby

from bayescheck.core.errors import InputError
from bayescheck.data.cells import is_number, is_value
from bayescheck.data.names import loose
from bayescheck.data.table import Options

SPACES = " "
# A character that text files do not hold, for those with a single column.
NO_DELIMITER = "\x1f"

_NAMED = {"tab": "\t", "\\t": "\t", "space": SPACES, "comma": ",", "semicolon": ";"}

# Survey and jsPsych exports have cells past the default of 128 KB.
csv.field_size_limit(max(csv.field_size_limit(), 2**30))


def find_delimiter(lines: list[str], options: Options) -> str:
    """Return the delimiter of a file that starts with these lines."""
    if options.delimiter is not None:
        delimiter = _NAMED.get(options.delimiter, options.delimiter)
        if len(delimiter) != 1 or not delimiter.isascii() or delimiter in '"\r\n\0':
            raise InputError(f"--delimiter takes one character, tab or space, not {delimiter!r}.")
        return delimiter
    if declared := re.fullmatch(r'"?sep=([,;|\t])"?\s*', lines[0]):
        return declared[1]
    filled = [line for line in lines if line.strip() and not line.startswith("#")] or lines
    if _aligned_by_spaces(filled, options):
        return SPACES
    runs = {delimiter: _longest_run(filled, delimiter) for delimiter in "\t;|,"}
    delimiter = max(runs, key=lambda candidate: runs[candidate])
    if not runs[delimiter] or _is_one_column(filled, delimiter, options):
        return NO_DELIMITER
    return delimiter


def split(lines: list[str], delimiter: str) -> list[list[str]]:
    """Split lines into records of cells. Any run of spaces and tabs is one delimiter."""
    if delimiter == SPACES:
        lines = [line.replace("\t", " ").strip() for line in lines]
    return list(csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter == SPACES))


def _longest_run(lines: list[str], delimiter: str) -> int:
    """Count the most consecutive records that the delimiter cuts into as many cells."""
    if not any(delimiter in line for line in lines):
        return 0
    widths = groupby(map(len, split(lines, delimiter)))
    return max((len(list(run)) for width, run in widths if width > 1), default=0)


def _aligned_by_spaces(lines: list[str], options: Options) -> bool:
    records = split(lines, SPACES)
    data = [i for i, row in enumerate(records) if len(row) > 1 and any(map(is_number, row))]
    if 2 * len(data) < len(records) or any("\t" in lines[i].strip() for i in data):
        return False
    unquoted = (re.sub('"[^"]*"', "", lines[i]).split() for i in data)
    delimited = (cell for row in unquoted for cell in row if re.search("[,;|]", cell))
    if any(cell.endswith(",") or not is_number(cell) for cell in delimited):
        return False
    width = len(records[data[-1]])
    first = next(i for i in data if len(records[i]) == width)
    if first == 0:
        return True
    header = records[first - 1]
    if any(loose(name) == loose(lines[first - 1]) for name in options.wanted) and len(header) > 1:
        return False
    # R's write.table leaves the column of row names out of the header.
    named_rows = lines[first].startswith('"') or records[first][0] == "1"
    return len(header) == width or (len(header) == width - 1 and named_rows)


def _is_one_column(lines: list[str], delimiter: str, options: Options) -> bool:
    """Tell a column of decimal commas, or one whose title has a comma, from a table."""
    values = [is_value(line.strip().strip('"')) for line in lines]
    if not any(values):
        return False
    first = values.index(True)
    cut = [len(row) > 1 for row in split(lines[first:], delimiter)]
    if not any(cut):
        return True
    if delimiter != "," or 2 * sum(values[first:]) <= len(values[first:]):
        return False
    if options.decimal:
        return options.decimal == ","
    if first:
        header = lines[first - 1]
        named_whole = any(loose(name) == loose(header) for name in options.wanted)
        return named_whole or len(split([header], ",")[0]) == 1
    if any("." in line for line in lines):
        return False
    if not all(cut) or any(re.search(r",0\d", line) for line in lines):
        return True
    raise InputError(
        f"Lines such as {lines[0].strip()!r} can be one number with a decimal comma, or two "
        "columns. Pass --decimal , for the first or --delimiter , for the second."
    )
