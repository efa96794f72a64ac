"""R's ``.rds`` and ``.RData`` files."""

import warnings
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import rdata

from bayescheck.core.errors import InputError
from bayescheck.data.sheets import choose
from bayescheck.data.table import Column, Options, Table, typed_table

Attributes = Mapping[str, Any]

_Type = rdata.parser.RObjectType
_VECTORS = (_Type.LGL, _Type.INT, _Type.REAL, _Type.STR, _Type.VEC)


def open_r(path: Path, options: Options) -> Table:
    """Open a data frame, matrix or vector; ``options.sheet`` picks one from an ``.RData`` file."""
    try:
        parsed = rdata.parser.parse_file(path, extension=path.suffix.lower())
    except (ValueError, NotImplementedError) as error:
        raise InputError(
            f"Cannot read {path} as R data ({error}). If it holds functions or models, "
            "save the data frame alone with saveRDS()."
        ) from error
    encoding = options.encoding or parsed.extra.encoding or "utf-8"
    part = None
    if parsed.object.info.type == _Type.LIST:
        objects = dict(_workspace(parsed.object, encoding))
        name = choose(list(objects), options, "object", lambda name: set(objects[name]))
        columns, part = objects[name], f"object {name}" if len(objects) > 1 else None
    else:
        options.refuse("sheet", kind="an .rds file")
        is_vector = parsed.object.info.type in _VECTORS
        columns = _columns(_converted(parsed.object, encoding), path.stem) if is_vector else {}
    if not columns:
        raise InputError("The R object is not a data frame, matrix or vector.")
    stored = list(columns.values())
    table = typed_table(list(columns), lambda positions: [stored[p] for p in positions], options)
    return replace(table, part=part)


def _workspace(pair: Any, encoding: str) -> Iterator[tuple[str, dict[str, Column]]]:
    """Convert a workspace's objects one by one, since rdata fails on some functions and models."""
    while pair.info.type == _Type.LIST:
        name = str(_converted(pair.tag, encoding))
        value, pair = pair.value
        if value.info.type in _VECTORS and not name.startswith("."):
            try:
                yield name, _columns(_converted(value, encoding), name)
            except (AssertionError, NotImplementedError, TypeError, ValueError):
                warnings.warn(f"The R object {name!r} cannot be read as data.", stacklevel=2)


def _converted(value: Any, encoding: str) -> Any:
    constructors = {
        **rdata.conversion.DEFAULT_CLASS_MAP,
        "data.frame": _data_frame,
        "ts": lambda values, _: values,
        "haven_labelled": _labelled,
        "integer64": _integer64,
        # Underneath these are numbers, which must not pass for measurements.
        "Date": lambda days, _: _moments(days, "D"),
        "POSIXct": lambda seconds, _: _moments(seconds, "s"),
    }
    with warnings.catch_warnings():
        # rdata warns of each subclass, such as a tibble, that it reads as its parent class.
        warnings.simplefilter("ignore", UserWarning)
        return rdata.conversion.convert(
            value, constructor_dict=constructors, default_encoding=encoding
        )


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


def _moments(values: Any, unit: str) -> pd.Series:
    since_1970 = _series(values).astype(float)
    return pd.to_datetime(since_1970.where(np.isfinite(since_1970)), unit=unit)


def _integer64(values: np.ndarray, _: Attributes) -> pd.Series:
    """bit64, which data.table reads large whole numbers into, keeps them in the bits of doubles."""
    whole = np.ascontiguousarray(values, dtype=np.float64).view(np.int64)
    return pd.Series(whole, dtype="Int64").mask(whole == np.iinfo(np.int64).min)
