"""Users' columns as numbers, and the record of where they came from."""

import contextlib
import functools
import hashlib
import numbers
import re
import sys
from collections.abc import Hashable, Iterator, ValuesView
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np

from bayescheck.core.errors import InputError
from bayescheck.core.types import Floats

_NUMBER = numbers.Real | Decimal | np.bool_


@dataclass(frozen=True, kw_only=True)
class Source:
    """Which data a result describes. Dropped rows are those with a missing value."""

    columns: tuple[str, ...]
    rows_used: int
    rows_dropped: int
    checksum: str
    file: str | None = None

    def __str__(self) -> str:
        origin = f" in {self.file}" if self.file else ""
        return (
            f"{', '.join(self.columns)}{origin}: "
            f"{self.rows_used:,} rows used, {self.rows_dropped:,} dropped as missing"
        )


def checksum(*arrays: Floats) -> str:
    """Return the SHA-256 of the analysed numbers, as little-endian doubles."""
    digest = hashlib.sha256()
    for array in arrays:
        digest.update(np.ascontiguousarray(array, dtype="<f8").data)
    return digest.hexdigest()


def name_of(values: Any, default: str) -> str:
    """Return a pandas or Polars column's name, or ``default`` where there is none."""
    name = getattr(values, "name", None)
    return str(name) if isinstance(name, Hashable) and name not in (None, "") else default


def file_of(values: Any) -> str | None:
    """Return the file that ``read_data`` took this column or frame from, if it did."""
    return getattr(values, "attrs", {}).get("file")


def as_numbers(values: Any, name: str) -> Floats:
    """Return one column as doubles, with NaN for each missing value.

    Text, dates, infinities and anything but one dimension raise ``InputError``.
    """
    if isinstance(values, np.ma.MaskedArray) and values.dtype.kind in "biufOUST":
        filler: Any = np.nan if values.dtype.kind in "biuf" else None
        values = np.where(np.ma.getmaskarray(values), filler, values.data)
    # Left to itself NumPy turns a list of numbers with one string in it into strings.
    array = np.asarray(values) if hasattr(values, "dtype") else _from_sequence(values)
    if array.ndim != 1:
        found = f"has {array.ndim} dimensions, shape {array.shape}" if array.ndim else "is not"
        raise InputError(f"{name} must be one-dimensional (one column of numbers), but {found}.")
    if array.dtype.kind in "OUST":
        array = array.astype(object)
        _repeat_refusal(values, array)
        array = _from_objects(array, name)
    elif array.dtype.kind not in "biuf":
        raise InputError(f"{name} holds {array.dtype} values, not real numbers.")
    array = array.astype(np.float64, copy=False)
    infinite = np.flatnonzero(np.isinf(array))
    if infinite.size:
        raise InputError(
            f"{name} holds {infinite.size:,} infinite value(s), the first in row {infinite[0] + 1}."
        )
    return array


def without_missing(*columns: Floats) -> tuple[Floats, ...]:
    """Drop the rows in which any column is missing. With none, these are the arrays themselves."""
    missing = functools.reduce(np.logical_or, map(np.isnan, columns))
    return tuple(column[~missing] for column in columns) if missing.any() else columns


def observed(values: Any, default_name: str) -> tuple[Floats, Source]:
    """Return a column without its missing values, and the record of that."""
    name = name_of(values, default_name)
    column = as_numbers(values, name)
    (kept,) = without_missing(column)
    return kept, Source(
        columns=(name,),
        rows_used=kept.size,
        rows_dropped=column.size - kept.size,
        checksum=checksum(kept),
        file=file_of(values),
    )


def _from_sequence(values: Any) -> np.ndarray:
    items = list(values) if isinstance(values, Iterator | ValuesView) else values
    array = np.asarray(items, dtype=object)
    if array.ndim == 1 and set(map(type, array)) <= {float, int, np.float64}:
        with contextlib.suppress(OverflowError):
            return array.astype(np.float64)
    return array


def _repeat_refusal(values: Any, array: np.ndarray) -> None:
    """Say why ``read_data`` left this column as text, if the cell at fault is still there."""
    refusals = getattr(values, "attrs", {}).get("refusals", {})
    cell, message = refusals.get(name_of(values, ""), (None, ""))
    if message and any(isinstance(value, str) and value == cell for value in array):
        raise InputError(message)


def _from_objects(array: np.ndarray, name: str) -> Floats:
    pandas_missing = getattr(sys.modules.get("pandas"), "NA", None)
    result = np.full(array.size, np.nan)
    for row, value in enumerate(array):
        if isinstance(value, str | bytes):
            raise _text_refusal(array, name)
        if value is None or value is pandas_missing or value is np.ma.masked:
            continue
        # NumPy counts its durations among the integers.
        if isinstance(value, np.timedelta64) or not isinstance(value, _NUMBER):
            kind = type(value).__name__
            raise InputError(f"{name} holds a {kind} ({value!r} in row {row + 1}), not numbers.")
        try:
            result[row] = value
        except OverflowError:
            result[row] = np.inf
    return result


def _text_refusal(array: np.ndarray, name: str) -> InputError:
    """Name the word among the digits, since that is what made a reader keep them all as text."""
    texts = {row: value for row, value in enumerate(array) if isinstance(value, str | bytes)}
    words = (row for row, text in texts.items() if not re.fullmatch(r"[-+\d.eE ]+", str(text)))
    row = next(words, min(texts))
    count = list(texts.values()).count(texts[row])
    times = "in" if count == 1 else f"{count:,} times, first in"
    return InputError(
        f"{name} holds text ({str(texts[row])!r} {times} row {row + 1}), not numbers."
    )
