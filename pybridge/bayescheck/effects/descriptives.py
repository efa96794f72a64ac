"""Raw columns: complete rows, moments in any units, and summaries of bounded size."""

import functools
import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from bayescheck.core.errors import InputError
from bayescheck.core.result import BULKY, Table
from bayescheck.core.sample import Source, as_numbers, checksum, file_of, name_of, without_missing
from bayescheck.core.types import DEFAULT_SEED, Floats

MAX_PLOTTED = 1001
EPSILON = float(np.finfo(float).eps)


@dataclass(frozen=True, kw_only=True)
class Descriptives:
    """One column or group, after missing values were dropped.

    ``quantiles`` is the sorted data, thinned evenly to 1,001 values if there are more.
    """

    name: str
    n: int
    mean: float
    sd: float | None
    median: float
    minimum: float
    maximum: float
    quantiles: Floats = field(metadata=BULKY)


@dataclass(frozen=True, kw_only=True)
class Points:
    """Pairs for a scatter plot: all of them, or a fixed random 1,001 of ``total``."""

    x: Floats
    y: Floats
    total: int


class Centred(NamedTuple):
    """A column as ``unit * (mean + deviations)``, so that squares stay in range."""

    unit: float
    mean: float
    deviations: Floats

    @property
    def squares(self) -> float:
        """The sum of the squared deviations."""
        return float(self.deviations @ self.deviations)


def unit_of(*columns: Floats) -> float:
    """Return a power of two near the largest magnitude. Dividing by it rounds nothing."""
    return math.ldexp(0.5, math.frexp(max(max(c.max(), -c.min()) for c in columns))[1])


def centred(column: Floats, out: Floats | None = None) -> Centred:
    """Centre a column. Subtracting one of its values first keeps the digits of 1e9 + noise."""
    unit = unit_of(column)
    # In place, since on long columns fresh memory costs more than the arithmetic.
    scaled = np.divide(column, unit, out=out)
    scaled -= (first := scaled[0])
    scaled -= (offset := scaled.sum() / column.size)
    return Centred(unit, float(first + offset), scaled)


def require_variance(squares: float, n: int, name: str) -> None:
    """Refuse scaled data that differ by no more than rounding."""
    if squares <= n * EPSILON**2:
        raise InputError(f"Zero variance: {name} does not vary, so there is nothing to test.")


def describe(column: Floats, name: str) -> Descriptives:
    """Summarise a column that has no missing values."""
    n, ordered = column.size, np.sort(column)
    median = float(ordered[(n - 1) // 2] / 2 + ordered[n // 2] / 2)
    quantiles = ordered[_thinned(n)]
    parts = centred(ordered, out=ordered)
    return Descriptives(
        name=name,
        n=n,
        mean=parts.mean * parts.unit,
        sd=math.sqrt(parts.squares / (n - 1)) * parts.unit if n > 1 else None,
        median=median,
        minimum=float(quantiles[0]),
        maximum=float(quantiles[-1]),
        quantiles=quantiles,
    )


@functools.lru_cache(maxsize=8)
def _thinned(n: int) -> np.ndarray:
    return np.linspace(0, n - 1, min(n, MAX_PLOTTED)).round().astype(int)


def points(x: Floats, y: Floats) -> Points:
    """Return the pairs to plot."""
    if x.size <= MAX_PLOTTED:
        return Points(x=x.copy(), y=y.copy(), total=x.size)
    rows = np.random.default_rng(DEFAULT_SEED).choice(x.size, MAX_PLOTTED, replace=False)
    return Points(x=x[rows], y=y[rows], total=x.size)


def names_of(x: Any, y: Any) -> tuple[str, str]:
    """Return two columns' names, told apart if they are the same."""
    first, second = name_of(x, "x"), name_of(y, "y")
    return (first, second) if first != second else (f"{first} (x)", f"{second} (y)")


def paired_columns(x: Any, y: Any) -> tuple[Floats, Floats, tuple[str, str]]:
    """Return two columns that pair up by position, missing values included, and their names."""
    names = names_of(x, y)
    first, second = as_numbers(x, names[0]), as_numbers(y, names[1])
    if first.size != second.size:
        raise InputError(
            f"Paired data need equal lengths, but {names[0]} has {first.size:,} values "
            f"and {names[1]} has {second.size:,}."
        )
    labelled = hasattr(x, "iloc") and hasattr(y, "iloc")
    if labelled and not x.index.equals(y.index) and x.index.isin(y.index).any():
        raise InputError(
            f"{names[0]} and {names[1]} share index labels but not row by row, so the pairs are "
            "ambiguous. Align them, or pass .to_numpy() to pair by position."
        )
    return first, second, names


def complete_pairs(x: Any, y: Any, least: int) -> tuple[Floats, Floats, Source]:
    """Pair two columns by position and drop the pairs with a missing value."""
    first, second, names = paired_columns(x, y)
    rows = first.size
    first, second = without_missing(first, second)
    if first.size < least:
        raise InputError(
            f"Too few observations: {first.size} complete pair(s), and the test needs {least}."
        )
    source = Source(
        columns=names,
        rows_used=first.size,
        rows_dropped=rows - first.size,
        checksum=checksum(first, second),
        file=file_of(x),
    )
    return first, second, source


def descriptives_table(columns: tuple[Descriptives, ...]) -> Table:
    """Return the printed table, with enough digits to show the spread around a large mean."""
    rows = []
    for column in columns:
        sd = column.sd or 0.0
        digits = 4 + (int(math.log10(max(abs(column.mean) / sd, 1))) if sd else 0)
        mean, median = f"{column.mean:.{digits}g}", f"{column.median:.{digits}g}"
        spread = "" if column.sd is None else f"{sd:.4g}"
        rows.append((column.name, f"{column.n:,}", mean, spread, median))
    return Table(("", "n", "Mean", "SD", "Median"), rows)
