"""SPSS, Stata and Parquet files, which store their columns' names and types."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from bayescheck.data.table import Column, Options, Table, check_size, typed_table


def open_spss(path: Path, options: Options) -> Table:
    """Open a ``.sav`` file. Its user-missing codes are missing."""
    import pyreadstat

    read = partial(pyreadstat.read_sav, path, encoding=options.encoding)
    about: Any = read(metadataonly=True)[1]
    return _labelled_table(about, lambda names: read(usecols=names)[0], options)


def open_stata(path: Path, options: Options) -> Table:
    """Open a ``.dta`` file. The codes ``.a`` to ``.z`` are missing."""
    import pyreadstat

    read = partial(pyreadstat.read_dta, path, encoding=options.encoding)
    with path.open("rb") as stream:
        is_unicode = re.match(rb"<stata_dta><header><release>11[89]", stream.read(40))
    about: Any = read(metadataonly=True)[1]

    def frame(names: list[str]) -> Any:
        # pandas is far faster on a long file, but reads old encodings and dates otherwise.
        dated = any(re.match("%-?[td]", about.original_variable_types[name]) for name in names)
        if is_unicode and not (options.encoding or dated) and about.number_rows > 1000:
            return pd.read_stata(path, columns=names, convert_categoricals=False)
        return read(usecols=names)[0]

    return _labelled_table(about, frame, options)


def open_parquet(path: Path, options: Options) -> Table:
    """Open a Parquet file."""
    import pyarrow.parquet as pq

    options.refuse("sheet", "encoding", kind="a Parquet file")
    file = pq.ParquetFile(path)
    names = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]

    def load(positions: list[int]) -> list[Column]:
        check_size(file.metadata.num_rows, len(positions))
        asked = [names[position] for position in positions]
        # Labels are stored as codes, and are read fastest so. Unasked, they would become factors.
        texts = (pa.string(), pa.large_string())
        coded = [n for n in asked if options.wanted and file.schema_arrow.field(n).type in texts]
        table = pq.ParquetFile(path, metadata=file.metadata, read_dictionary=coded).read(asked)
        return [Column(table[name].to_pandas()) for name in asked]

    return typed_table(names, load, options)


def _labelled_table(about: Any, read: Callable[[list[str]], Any], options: Options) -> Table:
    options.refuse("sheet", kind="an SPSS or Stata file")

    def load(positions: list[int]) -> list[Column]:
        check_size(about.number_rows or 0, len(positions))
        names = [about.column_names[position] for position in positions]
        frame = read(names)
        return [Column(frame[name], about.variable_value_labels.get(name, {})) for name in names]

    return typed_table(about.column_names, load, options)
