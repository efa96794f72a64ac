"""The options that say how to read a data file, shared by every command that reads one."""

import argparse
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from bayescheck.core.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

_READER_OPTIONS = ("sheet", "missing", "decimal", "delimiter", "encoding", "header", "rows")


def add_file_arguments(parser: argparse.ArgumentParser, required: bool = True) -> None:
    """Add FILE and the options of ``read_data``."""
    parser.add_argument(
        "file",
        metavar="FILE",
        nargs=None if required else "?",
        help="CSV, TSV, Excel, SPSS, Stata, R or Parquet file; - for standard input; "
        "or shipped data such as example:old_faithful",
    )
    add = parser.add_argument_group("reading the file").add_argument
    add("--sheet", metavar="NAME", help="the sheet of a workbook, or the object in an .RData file")
    add(
        "--missing",
        metavar="CODE",
        action="append",
        default=[],
        help="a value that means missing, such as -99; repeat the option for several",
    )
    add("--decimal", metavar="MARK", choices=[".", ","], help="the decimal mark, . or ,")
    add("--delimiter", metavar="CHAR", help="what separates columns, such as ';', tab or space")
    add("--encoding", metavar="NAME", help="the text encoding, such as cp1251")
    add("--header", metavar="ROW", type=int, help="the row that names the columns; 0 for none")
    add("--rows", metavar="FIRST:LAST", help="the rows that hold data, as the file numbers them")


def read_columns(
    args: argparse.Namespace, numeric: Sequence[str] = (), labels: Sequence[str] = ()
) -> "pd.DataFrame":
    """Read these columns of FILE, the numeric ones first; with none named, every column."""
    from bayescheck.data.reader import read_data

    return read_data(args.file, list(numeric) or None, labels=labels, **_options(args))


def column_names(args: argparse.Namespace) -> list[str]:
    """Return the names of FILE's columns."""
    from bayescheck.data import reader

    return reader.column_names(args.file, **_options(args))


def two_groups(
    frame: "pd.DataFrame", column: str, by: str, order: Sequence[str] | None = None
) -> "tuple[pd.Series, pd.Series]":
    """Split ``column`` by the two levels of ``by``; ``order`` names the two, first one first.

    Without it they come in order of appearance. Rows that have no level are counted as missing
    values of the first group, so that the result's count of dropped rows includes them.
    """
    from bayescheck.data.names import find_name

    values, groups = (frame[find_name(n, list(frame.columns), "column")] for n in (column, by))
    if values.name == groups.name:
        raise InputError(f"{values.name!r} cannot be both the outcome and the grouping column.")
    levels = {str(level): level for level in groups.dropna().unique()}
    if order:
        names = [find_name(name, list(levels), f"level of {groups.name!r}") for name in order]
        if len(names) != 2 or names[0] == names[1]:
            raise InputError(f"Name two different levels of {groups.name!r}, not {list(order)}.")
    elif len(names := list(levels)) != 2:
        shown = ", ".join(map(repr, names[:8])) + (", ..." if len(names) > 8 else "")
        raise InputError(
            f"The grouping column {groups.name!r} must have two levels, "
            f"but has {len(names):,}: {shown or 'it is empty'}."
        )
    unlabelled = groups.isna()
    first = values.mask(unlabelled)[(groups == levels[names[0]]) | unlabelled].rename(names[0])
    second = values[groups == levels[names[1]]].rename(names[1])
    for group in (first, second):
        group.attrs = {**frame.attrs, "column": values.name, "by": groups.name}
    return first, second


def _options(args: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(args, name) for name in _READER_OPTIONS}
