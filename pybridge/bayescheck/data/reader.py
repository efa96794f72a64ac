"""The one reader behind every command."""

import os
import sys
from collections.abc import Sequence
from typing import Any

import pandas as pd

from bayescheck.data.examples import PREFIX, example_path
from bayescheck.data.names import find_name


def read_data(
    file: str | os.PathLike[str],
    columns: Sequence[str] | None = None,
    *,
    labels: Sequence[str] = (),
    missing: Sequence[str] = (),
    **options: Any,
) -> pd.DataFrame:
    """Read a plain CSV file: ``columns`` as numbers, then ``labels``; or else every column."""
    name = os.fspath(file)
    path = example_path(name.removeprefix(PREFIX)) if name.startswith(PREFIX) else name
    frame = pd.read_csv(sys.stdin if name == "-" else path, na_values=list(missing))
    if columns is not None:
        frame = frame[[find_name(n, list(frame.columns), "column") for n in (*columns, *labels)]]
    frame.attrs["file"] = name
    return frame


def column_names(file: str | os.PathLike[str], **options: Any) -> list[str]:
    """Return the names of a file's columns."""
    return list(read_data(file, **options).columns)
