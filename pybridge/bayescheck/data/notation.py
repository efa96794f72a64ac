"""Reading cells of text as numbers, in whichever one notation fits them all."""

import re
import shlex
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bayescheck.core.errors import InputError
from bayescheck.core.types import Floats
from bayescheck.data import cells
from bayescheck.data.table import DecimalHint, RowNumbers

# 1,234 and 1.234: a decimal to some, a thousand and more to others.
_EITHER = r"^[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}$"
_HUNDREDS = "^[-+]?[1-9][0-9]{2}"
_INFINITY = "[-+]?(?i:inf|infinity)"
_BOOLEANS = pa.array(["FALSE", "TRUE", "False", "True", "false", "true"])


class NotNumbers(InputError):
    """A column cannot be read as numbers. ``value`` is the cell that the message names."""

    def __init__(self, message: str, value: str) -> None:
        super().__init__(message)
        self.value = value


@dataclass(frozen=True)
class NumberParser:
    """Parses one column. ``decimal`` is the user's mark, and ``hint`` the one its file suggests."""

    name: str
    rows: RowNumbers
    decimal: str | None
    hint: DecimalHint
    codes: list[float]

    def parse(self, text: pa.ChunkedArray) -> Floats:
        """Return the numbers that these cells spell, with NaN for null."""
        with suppress(pa.ArrowInvalid):
            return self.parse_plain(text)
        if all_boolean(text):
            return pc.equal(pc.ascii_lower(text), "true").cast(pa.float64()).to_numpy()
        bare = _without_unit(pc.replace_substring_regex(text, f"[{cells.MINUS_SIGNS}]", "-"))
        mark = self._decimal_mark(text, bare)
        grouping = f"[{',' if mark == '.' else '.'}{cells.GROUPING_SPACES}]"
        plain = pc.replace_substring(pc.replace_substring_regex(bare, grouping, ""), ",", ".")
        values = plain.cast(pa.float64()).to_numpy()
        if mark == ".":
            self._check_point_is_decimal(bare, values)
        return values

    def parse_plain(self, text: pa.ChunkedArray) -> Floats:
        """Take the quick way, which fails on anything but bare numbers with one decimal mark."""
        first = text[:100].drop_null().to_pylist()
        if (self.decimal or ("," in "".join(first) and cells.evident_mark(first))) != ",":
            values = text.cast(pa.float64()).to_numpy()
            self._check_point_is_decimal(text, values)
            return values
        return pa.chunked_array([_swap_marks(c).cast(pa.float64()) for c in text.chunks]).to_numpy()

    def _decimal_mark(self, text: pa.ChunkedArray, bare: pa.ChunkedArray) -> str:
        """Find the one mark under which every cell is a number, or refuse the column."""
        present = pc.is_valid(bare).to_numpy()
        strays = {
            mark: present & ~matches(bare, f"^(?:{cells.number_pattern(mark)}|{_INFINITY})$")
            for mark in self.decimal or ".,"
        }
        mark = min(strays, key=lambda mark: strays[mark].sum())
        if strays[mark].any():
            raise self._text_refusal(text, strays[mark])
        if self.decimal:
            return mark
        either = matches(bare, _EITHER)
        commas = either & matches(bare, ",")
        if not any(stray.any() for stray in strays.values()):
            if commas.any() and (self.hint() not in (".", ",") or (either & ~commas).any()):
                raise self._ambiguity(text, commas)
            return str(self.hint()) if commas.any() else "."
        # 1,234 among 0.52 and 3.1 is more likely a slip of the finger than a thousand.
        other = "," if mark == "." else "."
        grouped = matches(bare, f"[{other}]")
        if grouped.any() and either[grouped].all() and not matches(bare, _HUNDREDS).any():
            raise self._ambiguity(text, grouped)
        return mark

    def _check_point_is_decimal(self, text: pa.ChunkedArray, values: Floats) -> None:
        """Refuse a column such as 987, 1.204, 1.150, in which the point may group thousands."""
        if self.decimal:
            return
        # Most columns settle this in their first cells.
        for part in (text[:1000], text):
            either = matches(part, _EITHER)
            if (matches(part, "[.]") & ~either).any():
                return
        if not either.any():
            return
        whole = np.abs(values[~either & np.isfinite(values) & ~np.isin(values, self.codes)])
        far_larger = whole.size and np.median(whole) > 20 * np.median(np.abs(values[either]))
        if far_larger or self.hint() in (",", "?"):
            raise self._ambiguity(text, either)

    def _ambiguity(self, text: pa.ChunkedArray, among: np.ndarray) -> NotNumbers:
        first = int(among.argmax())
        value = text[first].as_py()
        return NotNumbers(
            f"Column {self.name!r} holds {value!r} in row {self.rows[first]}, which can mean "
            f"{value.replace(',', '.')} or {value.replace(',', '').replace('.', '')}. "
            "Name the decimal mark: --decimal . or --decimal ,",
            value,
        )

    def _text_refusal(self, text: pa.ChunkedArray, strays: np.ndarray) -> NotNumbers:
        first = int(strays.argmax())
        value = text[first].as_py()
        count = pc.sum(pc.equal(text, value)).as_py()
        shown = value if len(value) <= 60 else f"{value[:57]}..."
        message = (
            f"Column {self.name!r} holds {shown!r} ({times_in(count)} row {self.rows[first]}), "
        )
        if cells.is_number(value):
            message += "which is not written like the other numbers. Use one notation throughout."
        elif strays.sum() == len(text) - text.null_count:
            message += "and no numbers. Choose a numeric column."
        else:
            if others := strays.sum() - count:
                message += f"and {others:,} other cell(s) that are not numbers. "
            else:
                message += "which is not a number. "
            mend = "Write it as a plain number or, if" if re.search(r"\d", value) else "If"
            message += f"{mend} it marks a missing value, pass --missing {shlex.quote(shown)}"
            if strays.sum() == 1 and first == 0:
                message += f"; if the row is part of the header, --rows {self.rows[0] + 1}:"
        return NotNumbers(message, value)


def times_in(count: int) -> str:
    """Return the words that come before "row 7" in a message."""
    return "once, in" if count == 1 else f"{count:,} times, first in"


def matches(text: pa.ChunkedArray, pattern: str) -> np.ndarray:
    """Say of each cell whether it holds the pattern."""
    return pc.match_substring_regex(text, pattern).fill_null(False).to_numpy()


def all_boolean(text: pa.ChunkedArray) -> bool:
    """Say whether every cell is TRUE or FALSE."""
    known = pc.sum(pc.is_in(text, _BOOLEANS.cast(text.type))).as_py()
    return bool(known) and known == len(text) - text.null_count


def _swap_marks(text: pa.Array) -> pa.Array:
    """Swap commas and points in the bytes, which is many times faster than cell by cell."""
    *frame, content = text.buffers()
    swapped = pa.py_buffer(content.to_pybytes().translate(bytes.maketrans(b",.", b".,")))
    return pa.Array.from_buffers(text.type, len(text), [*frame, swapped], offset=text.offset)


def _without_unit(text: pa.ChunkedArray) -> pa.ChunkedArray:
    """Drop a percent or currency sign, but only one that every cell has: 5% is not 5 among 0.04."""
    for unit in cells.UNITS:
        if pc.all(pc.match_substring(text, unit)).as_py():
            gap = "[ \u00a0\u202f]*"
            pattern = f"^([-+]?)[{unit}]{gap}|{gap}[{unit}]$"
            return pc.replace_substring_regex(text, pattern, r"\1")
    return text
