import datetime
import hashlib
import struct
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_array_equal

from bayescheck import InputError
from bayescheck.core.sample import as_numbers, name_of, observed

DAY = datetime.date(2024, 1, 2)

ONE_MISSING_ZERO = {
    "list": [1, None, 0.0],
    "tuple of exact numbers": (Decimal(1), Decimal("NaN"), Fraction(0)),
    "list with pandas' NA": [True, pd.NA, np.False_],
    "dictionary values": {"a": 1, "b": None, "c": 0}.values(),
    "float32": np.array([1, np.nan, 0], np.float32),
    "masked integers": np.ma.masked_equal([1, -99, 0], -99),
    "masked infinity": np.ma.masked_invalid([1, np.inf, 0]),
    "masked text": np.ma.array([1, "R", 0], mask=[0, 1, 0], dtype=object),
    **{
        f"pandas {dtype}": pd.Series([1, None, 0], dtype=dtype)
        for dtype in ("Int64", "UInt8", "Float32", "boolean", "category", "int64[pyarrow]", object)
    },
    "pandas sparse": pd.Series([1, np.nan, 0], dtype="Sparse[float]"),
    "pandas index": pd.Index([1, None, 0], dtype="Int64"),
    **{
        f"Polars {dtype}": pl.Series([1, None, 0]).cast(dtype)
        for dtype in (pl.Int8, pl.Float32, pl.Boolean, pl.Decimal(5, 2))
    },
}


@pytest.mark.parametrize("values", ONE_MISSING_ZERO.values(), ids=ONE_MISSING_ZERO)
def test_columns_of_every_library(values):
    numbers = as_numbers(values, "x")
    assert numbers.dtype == np.float64
    assert_array_equal(numbers, [1, np.nan, 0])


def test_a_generator():
    assert as_numbers((n / 2 for n in range(3)), "x").tolist() == [0, 0.5, 1]


def test_categories_give_their_values_and_never_their_codes():
    assert as_numbers(pd.Series([20, 5, 20], dtype="category"), "x").tolist() == [20, 5, 20]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ([1, "2"], "text .'2' in row 2"),
        (pd.Series(["5", "R", None, "R"]), "'R' 2 times, first in row 2"),
        (np.array(["1", "2"]), "text"),
        (pd.Series(["a"], dtype="category"), "text"),
        (pl.Series(["a"], dtype=pl.Categorical), "text"),
        (pl.Series(["a"], dtype=pl.Enum(["a"])), "text"),
        ([DAY], "a date"),
        ([np.timedelta64(1, "s")], "timedelta64"),
        (pl.Series([DAY]), "datetime64"),
        (pl.Series([datetime.timedelta(1)]), "timedelta64"),
        (pl.Series([datetime.time(1)]), "time"),
        (pd.Series(pd.to_datetime([DAY], utc=True)), "Timestamp|datetime64"),
        (np.ma.array(np.array([DAY], "datetime64[ns]")), "datetime64"),
        (np.array([1j]), "complex"),
        ([1, -np.inf], "infinite.*row 2"),
        ([1, 10**400], "infinite.*row 2"),
        ([[1, 2], [3]], "a list"),
        (np.ones((3, 2)), "one-dimensional"),
        (pd.DataFrame({"name": [1, 2]}), "one-dimensional"),
        (pl.DataFrame({"x": [1, 2]}), "one-dimensional"),
        ("123", "one-dimensional"),
        ({1, 2}, "one-dimensional"),
        (None, "one-dimensional"),
    ],
)
def test_what_is_not_numbers_is_refused(values, message):
    with pytest.raises(InputError, match=message):
        observed(values, "x")


def test_the_source_records_what_was_used():
    column = pd.Series([1.5, None, 2], name="score")
    column.attrs["file"] = "a.csv"
    values, source = observed(column, "x")
    assert values.tolist() == [1.5, 2]
    assert source.checksum == hashlib.sha256(struct.pack("<2d", 1.5, 2)).hexdigest()
    assert str(source) == "score in a.csv: 2 rows used, 1 dropped as missing"


def test_names():
    columns = (pd.Series(name=0), pl.Series("rt", []), pl.Series([]), [1])
    assert [name_of(column, "x") for column in columns] == ["0", "rt", "x", "x"]
