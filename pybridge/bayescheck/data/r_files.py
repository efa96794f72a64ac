"""R's ``.rds`` and ``.RData`` files."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import rdata

from bayescheck.core.errors import InputError
from bayescheck.data.sheets import choose
from bayescheck.data.table import Column, Options, Table, typed_table

Attributes = Mapping[str, Any]


def open_r(path: Path, options: Options) -> Table:
    """Open a data frame, matrix or vector; ``options.sheet`` picks one from an ``.RData`` file."""
    constructors = {
        **rdata.conversion.DEFAULT_CLASS_MAP,
        "data.frame": _data_frame,
        "ts": lambda values, _: values,
        "haven_labelled": _labelled,
        "integer64": _integer64,
        # Underneath these are numbers, which must not pass for measurements.
        "Date": lambda days, _: pd.to_datetime(_series(days).astype(float), unit="D"),
        "POSIXct": lambda seconds, _: pd.to_datetime(_series(seconds).astype(float), unit="s"),
    }
    with warnings.catch_warnings():
        # rdata warns of each subclass, such as a tibble, that it reads as its parent class.
        warnings.simplefilter("ignore", UserWarning)
        content = rdata.read_rds(
            path, constructor_dict=constructors, default_encoding=options.encoding or "utf-8"
        )
    if path.suffix.lower() == ".rds":
        options.refuse("sheet", kind="an .rds file")
        columns = _columns(content, path.stem)
    else:
        objects = {str(name): _columns(value, str(name)) for name, value in content.items()}
        columns = objects[choose(list(objects), options, "object", lambda n: set(objects[n]))]
    if not columns:
        raise InputError("The R object is not a data frame, matrix or vector.")
    stored = list(columns.values())
    return typed_table(list(columns), lambda positions: [stored[p] for p in positions], options)


def _columns(value: Any, name: str) -> dict[str, Column]:
    """Flatten a data frame, or a list of equally long vectors, a matrix or a vector."""
    if isinstance(value, Column):
        return {name: value}
    if isinstance(value, dict):
        columns = {
            inner: column
            for key, item in value.items()
            if not isinstance(item, dict)
            for inner, column in _columns(item, str(key)).items()
        }
        return columns if len({len(column.values) for column in columns.values()}) == 1 else {}
    dimensions = getattr(value, "ndim", 0)
    if dimensions == 1:
        return {name: Column(_series(value))}
    if dimensions != 2:
        return {}
    count = value.shape[1]
    named = hasattr(value, "coords") and value.dims[1] in value.coords
    names = value[value.dims[1]].values if named else [f"{name}{i + 1}" for i in range(count)]
    # scale() returns a matrix with one column, and researchers store it in a data frame.
    names = [name] if count == 1 else names
    return {str(names[i]): Column(_series(value[:, i])) for i in range(count)}


def _series(values: Any) -> pd.Series:
    if isinstance(values, np.ma.MaskedArray) and values.dtype.kind == "b":
        return pd.Series(values.data, dtype="boolean").mask(np.ma.getmaskarray(values))
    return pd.Series(values.values if hasattr(values, "coords") else values)


def _data_frame(columns: dict[str, Any], attributes: Attributes) -> dict[str, Any]:
    names = list(attributes.get("names", ()))
    if len(columns) < len(names):
        repeated = next(name for name in names if names.count(name) > 1)
        raise InputError(f"Two columns are called {str(repeated)!r}. Rename one.")
    return columns


def _labelled(values: Any, attributes: Attributes) -> Column:
    codes = _series(values)
    codes = codes.mask(codes.isin(list(attributes.get("na_values", ()))))
    if "na_range" in attributes:
        codes = codes.mask(codes.between(*attributes["na_range"]))
    labels: Any = attributes.get("labels")
    if not hasattr(labels, "coords"):
        return Column(codes)
    texts = labels[labels.dims[0]].values.tolist()
    return Column(codes, dict(zip(labels.values.tolist(), texts, strict=True)))


def _integer64(values: np.ndarray, _: Attributes) -> pd.Series:
    """bit64, which data.table reads large whole numbers into, keeps them in the bits of doubles."""
    whole = np.ascontiguousarray(values, dtype=np.float64).view(np.int64)
    return pd.Series(whole, dtype="Int64").mask(whole == np.iinfo(np.int64).min)
