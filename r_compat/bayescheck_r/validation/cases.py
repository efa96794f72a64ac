"""Which comparisons suit which data."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import bayescheck
from bayescheck.core.errors import InputError
from bayescheck.core.sample import Source, as_numbers, checksum, file_of, name_of, observed
from bayescheck.core.types import Floats
from bayescheck_r.validation import default_tests, thesis
from bayescheck_r.validation.bridge import bridge_checks
from bayescheck_r.validation.classical import classical_checks
from bayescheck_r.validation.oracle import Oracle
from bayescheck_r.validation.result import Check

# The part that a comparison belongs to, and what runs it.
Comparison = tuple[str, Callable[[Oracle], Iterable[Check]]]


def built_in_comparisons(original: Path | None = None) -> list[Comparison]:
    """Return the standard cases, on the shipped data."""

    def column(example: str, name: str) -> Floats:
        return bayescheck.example(example)[name].to_numpy(float)

    def groups(example: str, name: str, by: str) -> list[Floats]:
        return [part.to_numpy(float) for _, part in bayescheck.example(example).groupby(by)[name]]

    cars = bayescheck.example("mtcars")
    teeth = groups("tooth_growth", "length", "supplement")
    return [
        ("bridge", bridge_checks),
        *_of_sample("New Haven temperatures", column("new_haven", "temperature"), original),
        *_of_sample("Old Faithful eruptions", column("old_faithful", "eruptions"), original),
        *_of_groups("tooth growth by supplement", teeth[0], teeth[1], original),
        *_of_pairs("sleep under two drugs", column("sleep", "drug1"), column("sleep", "drug2")),
        *_of_regression(
            "mpg on wt and hp", column("mtcars", "mpg"), cars[["wt", "hp"]].to_numpy(float)
        ),
        ("default", partial(default_tests.binomial_checks, k=115, n=200)),
    ]


def _of_sample(name: str, x: Floats, original: Path | None) -> list[Comparison]:
    return [
        ("thesis", partial(thesis.normality_checks, name=name, x=x, original=original)),
        ("classical", partial(classical_checks, name=name, x=x)),
    ]


def _of_groups(name: str, x: Floats, y: Floats, original: Path | None) -> list[Comparison]:
    return [
        ("thesis", partial(thesis.ttest_checks, name=name, x=x, y=y, original=original)),
        ("default", partial(default_tests.ttest_checks, name=name, x=x, y=y)),
    ]


def _of_pairs(name: str, x: Floats, y: Floats) -> list[Comparison]:
    return [
        ("default", partial(default_tests.ttest_checks, name=name, x=x, y=y, paired=True)),
        ("default", partial(default_tests.correlation_checks, name=name, x=x, y=y)),
    ]


def _of_regression(name: str, y: Floats, predictors: Floats) -> list[Comparison]:
    return [
        ("default", partial(default_tests.regression_checks, name=name, y=y, predictors=predictors))
    ]


def own_comparisons(
    x: Any, y: Any, paired: bool, predictors: Any, original: Path | None
) -> tuple[tuple[Source, ...], list[Comparison]]:
    """Return the record of a user's data, and the comparisons that suit their design."""
    if x is None and (y is not None or predictors is not None):
        raise InputError("x is missing.")
    if paired and y is None:
        raise InputError("paired=True needs both x and y.")
    if x is None:
        return (), []
    if predictors is not None:
        if y is not None or not len(getattr(predictors, "columns", ())):
            raise InputError("A regression takes the outcome x, a frame of predictors, and no y.")
        rows, source = _complete_rows([x, *(predictors[name] for name in predictors.columns)])
        name = f"{source.columns[0]} on {', '.join(source.columns[1:])}"
        return (source,), _of_regression(name, rows[:, 0], rows[:, 1:])
    if paired:
        rows, source = _complete_rows([x, y])
        return (source,), _of_pairs(" and ".join(source.columns), rows[:, 0], rows[:, 1])
    first, source = observed(x, "x")
    if y is None:
        return (source,), _of_sample(source.columns[0], first, original)
    second, other = observed(y, "y")
    name = f"{source.columns[0]} and {other.columns[0]}"
    return (source, other), _of_groups(name, first, second, original)


def _complete_rows(columns: list[Any]) -> tuple[Floats, Source]:
    names = tuple(name_of(column, f"column {k}") for k, column in enumerate(columns, 1))
    values = list(map(as_numbers, columns, names))
    if len(sizes := {column.size for column in values}) > 1:
        raise InputError(f"{', '.join(names)} must be equally long, not {sorted(sizes)}.")
    rows = np.column_stack(values)
    kept = rows[~np.isnan(rows).any(axis=1)]
    return kept, Source(
        columns=names,
        rows_used=len(kept),
        rows_dropped=len(rows) - len(kept),
        checksum=checksum(*kept.T),
        file=file_of(columns[0]),
    )
