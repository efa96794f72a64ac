"""From the columns of a t-test to its statistic, at the end and after each observation."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

import bayescheck
from bayescheck.core.errors import InputError
from bayescheck.core.sample import (
    Source,
    as_numbers,
    checksum,
    file_of,
    name_of,
    observed,
    without_missing,
)
from bayescheck.core.types import Floats
from bayescheck.effects import descriptives as summaries
from bayescheck.effects.descriptives import EPSILON, Descriptives, Points, describe, unit_of
from bayescheck.effects.options import between
from bayescheck.effects.sequential import innovations, looks, running_mean
from bayescheck.effects.ttest_result import Design

MAX_T = 1e20


@dataclass(frozen=True)
class Samples:
    """One or two scaled samples, each as its distances from its first value.

    ``gap`` is the difference under test between those first values.
    """

    design: Design
    shifted: tuple[Floats, ...]
    gap: float
    source: Source
    descriptives: tuple[Descriptives, ...]
    pairs: Points | None = None
    outcome: str | None = None
    by: str | None = None
    other_rows: int = 0

    @property
    def groups(self) -> tuple[str, ...]:
        """The samples' short names, which are levels where a grouping column split them."""
        return tuple(sample.name for sample in self.descriptives[:2])

    def statistic(self) -> tuple[float, float, float | None]:
        """Return t, n1 and n2."""
        sizes = [float(sample.size) for sample in self.shifted]
        means = [float(sample.sum()) / sample.size for sample in self.shifted]
        deviations = [sample - mean for sample, mean in zip(self.shifted, means, strict=True)]
        squares = sum(float(values @ values) for values in deviations)
        name = "each group" if len(sizes) == 2 else self.descriptives[-1].name
        summaries.require_variance(squares, int(sum(sizes)), name)
        t = between(float(self._t(sizes, means, squares)), "t", -MAX_T, MAX_T, "[]")
        return t, sizes[0], sizes[1] if len(sizes) == 2 else None

    def running(self, x: Any, y: Any) -> tuple[Any, tuple[Any, Any, Any], str]:
        """Return the total n at each look, the t, n1 and n2 there, and the order of arrival."""
        total = np.arange(1, self.source.rows_used + 1)
        counts, order = [total], "in the order of the rows"
        if len(self.shifted) == 2:
            times = _row_numbers(x, y)
            if times is None:
                times = [(np.arange(s.size) + 0.5) / s.size for s in self.shifted]
                order = "taking from the two groups in turn"
            from_first = np.argsort(np.concatenate(times), kind="stable") < times[0].size
            counts = [np.cumsum(from_first), np.cumsum(~from_first)]
        seen = list(zip(self.shifted, counts, strict=True))
        squares = sum(np.cumsum(innovations(sample) ** 2)[n - 1] for sample, n in seen)
        rows = looks((np.min(counts, axis=0) > 0) & (squares > total * EPSILON**2))
        sizes = [n[rows].astype(float) for n in counts]
        means = [running_mean(sample)[n[rows] - 1] for sample, n in seen]
        t = self._t(sizes, means, np.asarray(squares)[rows])
        return total[rows], (t, sizes[0], sizes[1] if len(sizes) == 2 else None), order

    def check_normality(self, x: Any, y: Any, seed: int) -> Any:
        """Check what the test takes to be normal: the sample, the differences or each group."""
        if self.design != "two-sample":
            return bayescheck.check_normality(x, paired_with=y, seed=seed)
        import pandas as pd

        columns = [as_numbers(x, "x"), as_numbers(y, "y")]
        values = pd.Series(np.concatenate(columns), name=self.outcome)
        values.attrs["file"] = self.source.file
        labels = pd.Series(np.repeat(self.groups, [c.size for c in columns]), name=self.by)
        return bayescheck.check_normality(values, by=labels, seed=seed, workers=1, progress=False)

    def _t(self, sizes: list[Any], means: list[Any], squares: Any) -> Any:
        variance = squares / (sum(sizes) - len(sizes)) * sum(1 / n for n in sizes)
        return (self.gap + (means[0] - sum(means[1:]))) / variance**0.5


def samples_of(x: Any, y: Any, paired: bool, mu: float) -> Samples:
    """Check the columns of a t-test and drop their missing values."""
    if y is None:
        if paired:
            raise InputError("A paired test needs both x and y.")
        return _one_sample(x, mu)
    if isinstance(y, int | float):
        raise InputError(f"y must be a sample. To test the mean against {y}, pass mu={y}.")
    return _paired(x, y, mu) if paired else _two_samples(x, y, mu)


def _one_sample(x: Any, mu: float) -> Samples:
    values, source = observed(x, "x")
    name = source.columns[0]
    if values.size < 2:
        raise InputError(f"Too few observations: {name} has {values.size}, and the test needs 2.")
    unit = unit_of(values)
    scaled = values / unit
    gap = float(scaled[0]) - mu / unit
    return Samples("one-sample", (scaled - scaled[0],), gap, source, (describe(values, name),))


def _paired(x: Any, y: Any, mu: float) -> Samples:
    first, second, source = summaries.complete_pairs(x, y, least=2)
    unit = unit_of(first, second)
    scaled = first / unit - second / unit
    if math.isinf(float(np.abs(scaled).max()) * unit):
        raise InputError("The paired differences are too large to hold. Use larger units.")
    names = (*source.columns, " − ".join(source.columns))
    described = tuple(map(describe, (first, second, scaled * unit), names))
    gap, pairs = float(scaled[0]) - mu / unit, summaries.points(first, second)
    return Samples("paired", (scaled - scaled[0],), gap, source, described, pairs)


def _two_samples(x: Any, y: Any, mu: float) -> Samples:
    groups, names, origin = _labels(x, y)
    columns = as_numbers(x, names[0]), as_numbers(y, names[1])
    (first,), (second,) = map(without_missing, columns)
    used = first.size + second.size
    if used < 3 or not (first.size and second.size):
        raise InputError(
            f"Too few observations: {names[0]} has {first.size} and {names[1]} has {second.size}. "
            "The test needs one in each group and three in all."
        )
    source = Source(
        columns=names,
        rows_used=used,
        rows_dropped=columns[0].size + columns[1].size - used,
        checksum=checksum(first, second),
        file=file_of(x),
    )
    unit = unit_of(first, second)
    a, b = first / unit, second / unit
    described = tuple(map(describe, (first, second), groups))
    gap = float(a[0] - b[0]) - mu / unit
    a -= a[0]
    b -= b[0]
    return Samples("two-sample", (a, b), gap, source, described, **origin)


def _labels(x: Any, y: Any) -> tuple[tuple[str, ...], tuple[str, ...], dict[str, Any]]:
    """Return two samples' short names, their names with the outcome, and what they came from."""
    groups, attrs = summaries.names_of(x, y), getattr(x, "attrs", {})
    if "by" in attrs and attrs == getattr(y, "attrs", {}) and x.name != y.name:
        outcome, by = attrs["column"], attrs["by"]
        origin = {"outcome": outcome, "by": by, "other_rows": attrs["other_rows"]}
        return groups, tuple(f"{outcome} ({by} = {level})" for level in groups), origin
    if (outcome := name_of(x, "")) and outcome == name_of(y, ""):
        groups = ("Group 1", "Group 2")
        return groups, tuple(f"{outcome} ({group})" for group in groups), {"outcome": outcome}
    return groups, groups, {}


def _row_numbers(x: Any, y: Any) -> list[Any] | None:
    """Return the observed rows' labels, if x and y are distinct rows of one pandas table."""
    if not (hasattr(x, "iloc") and hasattr(y, "iloc")) or x.index.isin(y.index).any():
        return None
    if not all(s.index.dtype.kind in "iuM" and s.index.is_monotonic_increasing for s in (x, y)):
        return None
    return [series.dropna().index.to_numpy() for series in (x, y)]
