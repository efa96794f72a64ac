"""From the user's arguments to the samples that an assumption of normality is about."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from bayescheck.core.errors import InputError
from bayescheck.core.sample import Source, as_numbers, checksum, file_of, name_of, without_missing
from bayescheck.core.types import Floats
from bayescheck.effects.columns import column_of, keys_of, labels_of
from bayescheck.effects.descriptives import paired_columns
from bayescheck.normality.result import Subject
from bayescheck.normality.single import Sample

if TYPE_CHECKING:
    from bayescheck.effects.formula import Design

MOST_CHECKS = 20_000


@dataclass(frozen=True)
class Unchecked:
    """A column or group that could not be checked, and why."""

    subject: Subject
    reason: str


@dataclass(frozen=True, kw_only=True)
class Selection:
    """Several samples, and the columns that were refused before they were split into groups."""

    samples: list[Sample]
    refused: list[Unchecked]
    columns: tuple[str, ...]
    by: tuple[str, ...]
    paired_with: str | None
    rows_without_group: int
    file: str | None


@dataclass(frozen=True)
class _Column:
    """What is to be checked, row by row, with NaN for what is missing."""

    subject: Subject
    values: Floats
    names: tuple[str, ...]
    file: str | None

    def sample(self, rows: Any = slice(None), group: dict[str, str] | None = None) -> Sample:
        values = self.values[rows]
        (kept,) = without_missing(values)
        source = Source(
            columns=self.names,
            rows_used=kept.size,
            rows_dropped=values.size - kept.size,
            checksum=checksum(kept),
            file=self.file,
        )
        return Sample(replace(self.subject, group=group or {}), kept, source)


def select(x: Any, by: Any, paired_with: Any, data: Any) -> Sample | Selection:
    """Return one sample, or one for each column and group."""
    if isinstance(x, Sample):
        return x
    if _is_fitted_model(x) or _is_formula(x, data):
        if by is not None or paired_with is not None:
            raise InputError("Residuals are checked as one sample. Put the grouping in the model.")
        return _residuals(x, data)

    frame = x if _is_frame(x) else data
    groupings = _groupings(by, frame)
    refused: list[Unchecked] = []
    if _is_frame(x):
        if paired_with is not None:
            raise InputError("paired_with needs one column, and x is a whole data frame.")
        columns = list(_frame_columns(x, set(groupings), refused))
        first = x
    else:
        first = column_of(x, frame)
        columns = [_column(first, column_of(paired_with, frame))]
        if not groupings:
            return columns[0].sample()

    rows = len(first) if hasattr(first, "shape") else max(c.values.size for c in columns)
    groups = _groups(groupings, first, rows)
    if len(groups) * len(columns) > MOST_CHECKS:
        raise InputError(
            f"That is {len(groups) * len(columns):,} checks, and the limit is {MOST_CHECKS:,}. "
            "Is a grouping column an identifier?"
        )
    return Selection(
        samples=[column.sample(*group) for column in columns for group in groups],
        refused=refused,
        columns=(*(column.names[0] for column in columns), *(row.subject.name for row in refused)),
        by=tuple(groupings),
        paired_with=None if paired_with is None else columns[0].names[1],
        rows_without_group=rows - sum(len(members) for members, _ in groups),
        file=file_of(first),
    )


def _is_frame(x: Any) -> bool:
    return hasattr(x, "columns") and not hasattr(x, "dtype")


def _is_fitted_model(x: Any) -> bool:
    return hasattr(x, "model") and hasattr(x, "params") and not hasattr(x, "shape")


def _is_formula(x: Any, data: Any) -> bool:
    return isinstance(x, str) and "~" in x and (data is None or x not in keys_of(data))


def _column(x: Any, paired_with: Any) -> _Column:
    if paired_with is None:
        name = name_of(x, "x")
        return _Column(Subject(name=name), as_numbers(x, name), (name,), file_of(x))
    first, second, names = paired_columns(x, paired_with)
    subject = Subject(checked="differences", name=" − ".join(names))
    with np.errstate(over="ignore"):
        differences = first - second
    # The digits of a difference end where those of the larger measurement do.
    noise = 4 * np.spacing(np.nanmax(np.abs([first, second]), initial=0))
    return _Column(
        subject, _without_noise(as_numbers(differences, subject.name), noise), names, file_of(x)
    )


def _without_noise(values: Floats, noise: float) -> Floats:
    """Make values equal that differ by no more than floating-point noise, as ties should be."""
    order = np.argsort(values)
    is_new = ~(np.diff(values[order], prepend=-np.inf) <= noise)
    tied = np.empty_like(values)
    tied[order] = values[order][is_new][np.cumsum(is_new) - 1]
    return tied


def _frame_columns(frame: Any, skipped: set[str], refused: list[Unchecked]) -> Iterator[_Column]:
    names = [str(name) for name in frame.columns]
    if not set(names) - skipped:
        raise InputError("The data frame has no column to check.")
    for name, key in keys_of(frame).items():
        if name in skipped:
            continue
        try:
            if names.count(name) > 1:
                raise InputError(f"{names.count(name)} columns are called {name!r}.")
            yield _column(frame[key], None)
        except InputError as error:
            refused.append(Unchecked(Subject(name=name), str(error)))


def _groupings(by: Any, frame: Any) -> dict[str, Any]:
    """Return the columns of labels by name."""
    if by is None:
        return {}
    several = isinstance(by, list | tuple) and (
        all(hasattr(item, "__array__") and np.ndim(item) == 1 for item in by)
        or (frame is not None and len(by) <= len(keys_of(frame)) and len(set(by)) == len(by))
    )
    columns = [column_of(item, frame) for item in (by if several else [by])]
    numbers = range(1, len(columns) + 1) if len(columns) > 1 else [""]
    return {name_of(c, f"group{number}"): c for c, number in zip(columns, numbers, strict=True)}


def _groups(groupings: dict[str, Any], x: Any, rows: int) -> list[tuple[Any, dict[str, str]]]:
    """Return each group's row numbers and labels. A row with a missing label is in no group."""
    if not groupings:
        return [(np.arange(rows), {})]
    codes, levels = [], []
    for name, column in groupings.items():
        if np.ndim(column) != 1 or len(column) != rows:
            raise InputError(f"{name} must hold one label for each of the {rows:,} rows.")
        if hasattr(column, "iloc") and hasattr(x, "iloc") and not column.index.equals(x.index):
            raise InputError(f"{name} has another index than the data. Align them first.")
        column_codes, column_levels = labels_of(column, name)
        codes.append(column_codes)
        levels.append(column_levels)
    labelled = np.flatnonzero(np.min(codes, axis=0) >= 0)
    if not labelled.size:
        raise InputError(f"No row has a level of {', '.join(groupings)}.")
    ordered = labelled[np.lexsort([code[labelled] for code in reversed(codes)])]
    ends = np.flatnonzero(np.any([np.diff(code[ordered]) for code in codes], axis=0)) + 1
    keys = list(zip(groupings, levels, codes, strict=True))
    return [
        (members, {name: labels[code[members[0]]] for name, labels, code in keys})
        for members in np.split(ordered, ends)
    ]


def _residuals(model: Any, data: Any) -> Sample:
    if isinstance(model, str):
        from bayescheck.effects.formula import design

        if data is None:
            raise InputError(f"The formula {model!r} needs data=, the frame that it refers to.")
        return residuals_of(design(model, data), model)
    if not hasattr(model, "resid") or hasattr(model, "prsquared"):
        raise InputError(
            f"A {type(model.model).__name__} model does not assume normal residuals. "
            "Pass a fitted linear model."
        )
    outcome = str(model.model.endog_names)
    name = getattr(model.model, "formula", None) or f"the model of {outcome}"
    # Weighted and generalised least squares assume that the whitened residuals are normal.
    values = as_numbers(getattr(model, "wresid", model.resid), "the residuals")
    weights = getattr(model.model, "weights", 1.0)
    # A row of weight 0 took no part in the fit, and its whitened residual is 0 whatever it holds.
    values = np.where(np.asarray(weights) == 0, np.nan, values)
    subject = Subject(checked="residuals", name=str(name))
    sample = _Column(subject, values, (outcome,), None).sample()
    dropped = sample.source.rows_dropped + len(getattr(model.model.data, "missing_row_idx", ()))
    return replace(
        sample,
        source=replace(sample.source, rows_dropped=dropped),
        outcome=getattr(model.model, "wendog", model.model.endog),
    )


def residuals_of(fitted: "Design", formula: str) -> Sample:
    """Return the residuals of a linear model, on its complete rows."""
    subject = Subject(checked="residuals", name=formula)
    return Sample(subject, fitted.residuals, fitted.source, outcome=fitted.values[:, -1])
