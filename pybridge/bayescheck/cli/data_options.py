"""The options that say how to read a data file, shared by every command that reads one."""

import argparse
import contextlib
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


def read_formula(args: argparse.Namespace, *formulas: str) -> "pd.DataFrame":
    """Read only the columns that these formulas use. A predictor of words is read as labels."""
    from bayescheck.data.notation import NotNumbers
    from bayescheck.effects.formula import looks_numeric
    from bayescheck.effects.formula_text import variables

    # R files load whole in any case, and only then does a factor of numbers stay a factor.
    if args.file.lower().endswith((".rds", ".rda", ".rdata")):
        return read_columns(args)
    names = column_names(args)
    found = [variables(formula, names) for formula in formulas]
    plain = list(dict.fromkeys(name for each in found for name in each.plain))
    wrapped = {name for each in found for name in each.wrapped} - set(plain)
    with contextlib.suppress(NotNumbers):
        return read_columns(args, plain, sorted(wrapped))
    for name in plain[1:]:
        try:
            read_columns(args, [name])
        except NotNumbers as refusal:
            if looks_numeric(read_columns(args, labels=[name])[name].dropna().unique()):
                raise InputError(f"{refusal}\nFor categories, write C({name}).") from refusal
            wrapped.add(name)
    return read_columns(args, [name for name in plain if name not in wrapped], sorted(wrapped))


def two_groups(
    frame: "pd.DataFrame", column: str, by: str, order: Sequence[str] | None = None
) -> "tuple[pd.Series, pd.Series]":
    """Split ``column`` by the two levels of ``by``; ``order`` names the two, first one first."""
    from bayescheck.effects import columns

    return columns.two_groups(columns.column_of(column, frame), columns.column_of(by, frame), order)


def _options(args: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(args, name) for name in _READER_OPTIONS}
