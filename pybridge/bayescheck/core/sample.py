"""Users' columns as numbers, and the record of where they came from."""

import hashlib
import numbers
import sys
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np

from bayescheck.core.errors import InputError
from bayescheck.core.types import Floats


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
    return default if name is None or name == "" else str(name)


def file_of(values: Any) -> str | None:
    """Return the file that ``read_data`` took this column or frame from, if it did."""
    return getattr(values, "attrs", {}).get("file")


def as_numbers(values: Any, name: str) -> Floats:
    """Return one column as doubles, with NaN for each missing value.

    Text, dates, infinities and anything but one dimension raise ``InputError``.
    """
    if isinstance(values, np.ma.MaskedArray):
        masked = np.ma.getmaskarray(values)
        values = np.where(masked, np.nan if values.dtype.kind in "biuf" else None, values.data)
    # Left to itself NumPy turns a list of numbers with one string in it into strings.
    array = np.asarray(values) if hasattr(values, "dtype") else _from_sequence(values)
    if array.ndim != 1:
        found = f"has {array.ndim} dimensions, shape {array.shape}" if array.ndim else "is not"
        raise InputError(f"{name} must be one-dimensional (one column of numbers), but {found}.")
    if array.dtype.kind in "OUST":
        array = _from_objects(array.astype(object), name)
    elif array.dtype.kind not in "biuf":
        raise InputError(f"{name} holds {array.dtype} values, not real numbers.")
    array = array.astype(np.float64, copy=False)
    infinite = np.flatnonzero(np.isinf(array))
    if infinite.size:
        raise InputError(
            f"{name} holds {infinite.size:,} infinite value(s), the first in row {infinite[0] + 1}."
        )
    return array


def observed(values: Any, default_name: str) -> tuple[Floats, Source]:
    """Return a column without its missing values, and the record of that."""
    name = name_of(values, default_name)
    column = as_numbers(values, name)
    kept = column[~np.isnan(column)]
    return kept, Source(
        columns=(name,),
        rows_used=kept.size,
        rows_dropped=column.size - kept.size,
        checksum=checksum(kept),
        file=file_of(values),
    )


def _from_sequence(values: Any) -> np.ndarray:
    array = np.asarray(values, dtype=object)
    plain = array.ndim == 1 and set(map(type, array)) <= {float, int, np.float64}
    return array.astype(np.float64) if plain else array


def _from_objects(array: np.ndarray, name: str) -> Floats:
    pandas_missing = getattr(sys.modules.get("pandas"), "NA", None)
    result = np.full(array.size, np.nan)
    for row, value in enumerate(array):
        if isinstance(value, numbers.Real | Decimal | np.bool_):
            result[row] = value
        elif not (value is None or value is pandas_missing or value is np.ma.masked):
            kind = "text" if isinstance(value, str | bytes) else f"a {type(value).__name__}"
            raise InputError(f"{name} holds {kind} ({value!r} in row {row + 1}), not numbers.")
    return result
