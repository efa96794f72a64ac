"""What the user's codes for missing values stand for in a stored column."""

import re

import numpy as np
import pandas as pd

from bayescheck.core.errors import InputError
from bayescheck.data.cells import is_number
from bayescheck.data.names import loose
from bayescheck.data.table import Column, Options


def numeric_codes(column: Column, missing: tuple[str, ...]) -> list[float]:
    """Return the numbers that these codes spell or label, as this column stores them."""
    if not missing:
        return []
    labels = set(map(loose, missing))
    labelled = [str(code) for code, text in column.value_labels.items() if loose(text) in labels]
    codes = [code for code in map(value_of, (*missing, *labelled)) if code is not None]
    if isinstance(column.values, pd.Series) and column.values.dtype.kind == "f":
        # In single precision, which is Stata's default, 99.9 is 99.90000153.
        values = column.values.to_numpy(dtype=float, na_value=np.nan)
        with np.errstate(all="ignore"):
            if np.array_equal(values, values.astype(np.float32), equal_nan=True):
                codes += np.array(codes, np.float32).tolist()
    return codes


def value_of(text: str) -> float | None:
    """Return the number that a code or label spells, if any."""
    try:
        return float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None


def refuse_lists(columns: list[Column], options: Options) -> None:
    """Refuse a code such as ``4,5`` that no cell holds as it is typed, while some hold a part."""
    for code in options.missing:
        words = re.split(r"[,;\s]+", code)
        parts = words if all(map(is_number, words)) else re.split(r"\s*[,;]\s*", code)
        if len(parts) == 1 or (options.decimal == "," and value_of(code) is not None):
            continue
        held = set().union(*map(_distinct_cells, columns))
        values = set(map(value_of, held)) - {None}
        if code not in held and any(part in held or value_of(part) in values for part in parts):
            several = " ".join(f"--missing {part}" for part in parts)
            one = f" For one number, write {code.replace(',', '.')}." if value_of(code) else ""
            raise InputError(
                f"--missing takes one value, and no cell holds {code!r}. For several, repeat the "
                f"option: {several}{'.' if one else ''}{one}"
            )


def _distinct_cells(column: Column) -> set[str]:
    cells = (*column.values.unique().tolist(), *column.value_labels.values())
    return {str(cell).strip() for cell in cells}
