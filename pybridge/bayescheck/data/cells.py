"""What one cell of text looks like: missing, a number in some notation, a date or a word."""

import re
from collections.abc import Iterable

# A group can be called "null" or "none"; a number cannot.
MISSING_LABELS = ("", ".", "NA", "N/A", "n/a", "NaN", "nan", "<NA>", "#N/A", "#NULL!")
MISSING_NUMBERS = (*MISSING_LABELS, "na", "NAN", "NULL", "null", "None")

UNITS = "%$€£¥"
MINUS_SIGNS = "−–‒‐‑－"
GROUPING_SPACES = " \u00a0\u202f\u2009'’"


def number_pattern(mark: str) -> str:
    """Return the pattern of numbers with this decimal mark, with or without thousands grouped."""
    groups = f"[{',' if mark == '.' else '.'}{GROUPING_SPACES}]"
    whole = f"[0-9]+|[1-9][0-9]{{0,2}}(?:{groups}[0-9]{{3}})+"
    return f"[-+]?(?:(?:{whole})(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][-+]?[0-9]+)?"


_NUMBERS = {mark: re.compile(number_pattern(mark)) for mark in ".,"}
_DECORATION = str.maketrans(MINUS_SIGNS, "-" * len(MINUS_SIGNS), UNITS)
_DATE_OR_TIME = re.compile(r"\d{1,4}([-/.]\d{1,2}[-/.]\d{1,4}|:\d\d)[-+\d:.TZ APM]*")


def decimal_marks(cell: str) -> set[str]:
    """Return each decimal mark under which the cell is a number."""
    bare = cell.translate(_DECORATION).strip()
    return {mark for mark, pattern in _NUMBERS.items() if pattern.fullmatch(bare)}


def is_number(cell: str) -> bool:
    """Say whether the cell is a number in any notation."""
    return bool(_NUMBERS["."].fullmatch(cell) or decimal_marks(cell))


def is_value(cell: str) -> bool:
    """Say whether the cell looks like data, and so unlike a column's name."""
    if cell in MISSING_LABELS:
        return cell != ""
    return is_number(cell) or bool(_DATE_OR_TIME.fullmatch(cell))


def is_note(cell: str) -> bool:
    """Say whether the cell starts as a note under a table does."""
    return bool(re.match(r"(?i)(notes?|sources?)[.:] |\*+ ?[a-z]|#+ ?[a-z]+ ", cell))


def evident_mark(cells: Iterable[str]) -> str | None:
    """Return the decimal mark that these cells prove, if they agree on one."""
    proved = {marks.pop() for cell in cells if len(marks := decimal_marks(cell)) == 1}
    return proved.pop() if len(proved) == 1 else None
