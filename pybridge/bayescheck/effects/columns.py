"""Columns by name, and one column split into two groups by another."""

import contextlib
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from bayescheck.core.errors import InputError
from bayescheck.core.sample import as_numbers, file_of, name_of
from bayescheck.data.names import find_name

if TYPE_CHECKING:
    import pandas as pd


def keys_of(data: Any) -> dict[str, Any]:
    """Return a table's column keys by their names as text."""
    if not (isinstance(data, Mapping) or hasattr(data, "columns")):
        raise InputError("A column's name needs data=: a data frame, or a dictionary of columns.")
    return {str(key): key for key in getattr(data, "columns", data)}


def column_of(column: Any, data: Any) -> Any:
    """Return the column of ``data`` that a name stands for; anything else is a column already."""
    if not isinstance(column, str):
        return column
    keys = keys_of(data)
    name = find_name(column, list(keys), "column")
    values = data[keys[name]]
    return values if name_of(values, "") == name else _series(values, name)


def labels_of(values: Any, name: str) -> tuple[Any, list[str]]:
    """Return each row's level as a number, -1 if missing, and the levels in order of appearance."""
    import pandas as pd

    codes, found = pd.factorize(_series(values, name))
    levels = [label(level) for level in found]
    if len(set(levels)) < len(levels):
        raise InputError(f"{name} holds the same label both as a number and as text.")
    return codes, levels


def label(level: object) -> str:
    """Write a level as text. Whole numbers become floats in a column with a missing value."""
    return f"{level:.0f}" if isinstance(level, float) and level.is_integer() else str(level)


def samples_named(
    x: Any, y: Any, by: Any, groups: Sequence[object] | None, data: Any
) -> tuple[Any, Any]:
    """Look a test's columns up in ``data``, and split ``x`` in two if there is a ``by``."""
    x, y = column_of(x, data), column_of(y, data)
    if by is None:
        if groups is not None:
            raise InputError("groups names two levels of by, so it needs by.")
        return x, y
    if y is not None:
        raise InputError("by splits x into independent groups: leave out y and paired.")
    return two_groups(x, column_of(by, data), groups)


def two_groups(
    values: Any, groups: Any, order: Sequence[object] | None = None
) -> "tuple[pd.Series, pd.Series]":
    """Split ``values`` by the two levels of ``groups``, or by the two that ``order`` names.

    Without it they come in order of appearance. Each is named by its level and indexed by its row
    numbers. Rows that have no level become missing values of the first, so that they are counted.
    """
    import pandas as pd

    outcome, by = name_of(values, "x"), name_of(groups, "group")
    if values is groups or name_of(values, "") == name_of(groups, "") != "":
        raise InputError(f"{outcome!r} cannot be both the outcome and the grouping column.")
    numbers, (codes, levels) = as_numbers(values, outcome), labels_of(groups, by)
    if codes.size != numbers.size:
        raise InputError(f"{outcome} has {numbers.size:,} rows, but {by} has {codes.size:,}.")
    if all(hasattr(c, "iloc") for c in (values, groups)) and not values.index.equals(groups.index):
        raise InputError(f"{outcome} and {by} have different indexes. Align them first.")
    names = _chosen(levels, order, by)
    first, second = (codes == levels.index(name) for name in names)
    column = pd.Series(np.where(codes < 0, np.nan, numbers))
    first |= codes < 0
    column.attrs = {
        "file": file_of(values),
        "column": outcome,
        "by": by,
        "other_rows": int((~(first | second)).sum()),
    }
    return column[first].rename(names[0]), column[second].rename(names[1])


def _level(typed: object, levels: list[str], by: str) -> str:
    name = label(typed)
    if name not in levels:
        with contextlib.suppress(ValueError):
            name = label(float(name))
    return find_name(name, levels, f"level of {by!r}")


def _chosen(levels: list[str], order: Sequence[object] | None, by: str) -> list[str]:
    if order is not None:
        typed = [order] if isinstance(order, str) else list(order)
        names = [_level(name, levels, by) for name in typed]
        if len(names) != 2 or names[0] == names[1]:
            raise InputError(f"Name two different levels of {by!r}, not {typed}.")
        return names
    if len(levels) != 2:
        shown = ", ".join(map(repr, levels[:8])) + (", ..." if len(levels) > 8 else "")
        advice = " Choose two with --groups, or groups= in Python." if len(levels) > 2 else ""
        raise InputError(
            f"The grouping column {by!r} must have two levels, "
            f"but has {len(levels):,}: {shown or 'it is empty'}.{advice}"
        )
    return levels


def _series(values: Any, name: str) -> "pd.Series":
    import pandas as pd

    if not hasattr(values, "iloc") and hasattr(values, "to_list"):
        values = values.to_list()
    if np.ndim(values) != 1:
        raise InputError(f"{name} must be exactly one column.")
    return pd.Series(values, name=name)
