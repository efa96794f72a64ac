"""SPSS, Stata and Parquet files, which store their columns' names and types."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from bayescheck.data.table import Column, Options, Table, check_size, typed_table


def open_spss(path: Path, options: Options) -> Table:
    """Open a ``.sav`` file. Its user-missing codes are missing."""
    import pyreadstat

    return _open_labelled(partial(pyreadstat.read_sav, path), options)


def open_stata(path: Path, options: Options) -> Table:
    """Open a ``.dta`` file. The codes ``.a`` to ``.z`` are missing."""
    import pyreadstat

    return _open_labelled(partial(pyreadstat.read_dta, path), options)


def open_parquet(path: Path, options: Options) -> Table:
    """Open a Parquet file."""
    import pyarrow.parquet

    options.refuse("sheet", "encoding", kind="a Parquet file")
    file = pyarrow.parquet.ParquetFile(path)
    names = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]

    def load(positions: list[int]) -> list[Column]:
        check_size(file.metadata.num_rows, len(positions))
        table = file.read([names[position] for position in positions])
        return [Column(table[names[position]].to_pandas()) for position in positions]

    return typed_table(names, load, options)


def _open_labelled(read: Callable[..., Any], options: Options) -> Table:
    options.refuse("sheet", kind="an SPSS or Stata file")
    _, about = read(metadataonly=True, encoding=options.encoding)

    def load(positions: list[int]) -> list[Column]:
        check_size(about.number_rows or 0, len(positions))
        names = [about.column_names[position] for position in positions]
        frame, loaded = read(usecols=names, encoding=options.encoding)
        return [Column(frame[name], loaded.variable_value_labels.get(name, {})) for name in names]

    return typed_table(about.column_names, load, options)
