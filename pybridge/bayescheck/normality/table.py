"""Many normality checks at once: one row for each column and group."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from bayescheck.core.errors import InputError
from bayescheck.core.parallel import map_with_progress
from bayescheck.core.result import Result, Table
from bayescheck.normality.options import Options
from bayescheck.normality.result import NormalityResult, Subject
from bayescheck.normality.selection import Selection, Unchecked
from bayescheck.normality.single import Sample, check_sample

# Below this many checks, starting worker processes takes longer than they save.
_WORTH_WORKERS = 80
# A report shows the robustness of at most this many checks.
_MOST_IN_DETAIL = 6
# Large tables share this many draws of each model, to bound their memory.
_ALL_DRAWS, _FEWEST_DRAWS = 400_000, 100


@dataclass(frozen=True, kw_only=True, repr=False)
class NormalityTable(Result):
    """Checks of several columns or groups.

    Iterate over it for the checks, or index it by column, by level, or by a tuple of them.
    """

    kind: ClassVar[str] = "normality_table"

    checks: tuple[NormalityResult, ...]
    unchecked: tuple[Unchecked, ...]
    columns: tuple[str, ...]
    by: tuple[str, ...]
    paired_with: str | None
    rows_without_group: int
    file: str | None
    options: Options

    def __iter__(self) -> Iterator[NormalityResult]:
        return iter(self.checks)

    def __len__(self) -> int:
        return len(self.checks)

    def __getitem__(self, key: object) -> NormalityResult:
        wanted = [str(part) for part in (key if isinstance(key, tuple) else (key,))]
        rows: list[NormalityResult | Unchecked] = [*self.checks, *self.unchecked]
        for row in rows:
            levels = list(row.subject.group.values())
            if wanted == [row.subject.name, *levels] or (
                len(self.columns) == 1 and wanted == levels
            ):
                if isinstance(row, Unchecked):
                    raise KeyError(row.reason)
                return row
        raise KeyError(f"No check of {key!r}. Give the column, then a level of each grouping.")

    def with_robustness(self) -> Self:
        """Return the table with every check's robustness curves worked out."""
        workers = 1 if len(self) <= _MOST_IN_DETAIL else None
        checks = map_with_progress(
            NormalityResult.completed, self.checks, "Robustness", workers=workers
        )
        return replace(self, checks=tuple(checks))

    def completed(self) -> Self:
        return self.with_robustness() if len(self) <= _MOST_IN_DETAIL else self

    def call(self) -> str:
        """Return the Python call that reproduces this result from a frame called ``data``."""
        by = f", by={list(self.by)!r}" if self.by else ""
        if self.paired_with:
            return self.options.call(
                f"{self.columns[0]!r}, paired_with={self.paired_with!r}, data=data{by}"
            )
        return self.options.call(f"data[{[*self.columns, *self.by]!r}]{by}")

    def records(self) -> list[dict[str, Any]]:
        def labels(subject: Subject) -> dict[str, str]:
            # A grouping called "n" must not overwrite the count.
            taken = {"column", "reason", *(_numbers(self.checks[0]) if self.checks else ())}
            group = {f"{by}_level" if by in taken else by: v for by, v in subject.group.items()}
            return {"column": subject.name, **group}

        return [
            *(
                {**labels(check.subject), **_numbers(check), "reason": None}
                for check in self.checks
            ),
            *({**labels(row.subject), "reason": row.reason} for row in self.unchecked),
        ]

    def blocks(self) -> list[str | Table]:
        title = f"Normality check of each {'group' if self.by else 'column'}"
        title += f" in {self.file}" if self.file else ""
        if self.rows_without_group:
            title += f"\n{self.rows_without_group:,} rows dropped for having no group"
        header = [
            "Column",
            *self.by,
            "n",
            "Dropped",
            "Verdict",
            "BF normal",
            "Skewness",
            "Ex. kurtosis",
        ]
        rows = [_cells(check) for check in self.checks]
        if all(check.stored_robustness for check in self.checks):
            header.append("BF normal, other priors")
            for row, check in zip(rows, self.checks, strict=True):
                row.append(check.written_range())
        note = f"BF normal is the Bayes factor for practical normality: {self.options.limits}."
        if any(map(_is_flagged, self.checks)):
            note += "\n* The models miss something, so the verdict follows the data's own shape."
        reasons = "\n".join(f"Not checked: {row.reason}" for row in self.unchecked)
        table: list[str | Table] = [Table(header, rows), note] if rows else []
        return [title, *table, *([reasons] if reasons else [])]


def check_table(
    selection: Selection, options: Options, workers: int | None, progress: bool
) -> NormalityTable:
    """Check each sample with the same seed, so that each result is the one it would get alone."""
    if workers is None and len(selection.samples) < _WORTH_WORKERS:
        workers = 1
    draws = max(_ALL_DRAWS // max(len(selection.samples), 1), _FEWEST_DRAWS)
    check = functools.partial(_check_or_explain, options=options, draws=draws)
    rows = map_with_progress(
        check,
        selection.samples,
        "Checking",
        workers=workers,
        progress=progress and len(selection.samples) > 4,
    )
    return NormalityTable(
        checks=tuple(row for row in rows if isinstance(row, NormalityResult)),
        unchecked=(*(row for row in rows if isinstance(row, Unchecked)), *selection.refused),
        columns=selection.columns,
        by=selection.by,
        paired_with=selection.paired_with,
        rows_without_group=selection.rows_without_group,
        file=selection.file,
        options=options,
    )


def _check_or_explain(sample: Sample, options: Options, draws: int) -> NormalityResult | Unchecked:
    try:
        check = check_sample(sample, options)
    except InputError as error:
        return Unchecked(sample.subject, str(error))
    return replace(check, fits={name: fit.thinned(draws) for name, fit in check.fits.items()})


def _numbers(check: NormalityResult) -> dict[str, Any]:
    practical = check.practical
    return {
        "n": check.source.rows_used,
        "dropped": check.source.rows_dropped,
        "distinct": check.descriptives.distinct,
        "conclusion": check.verdict.conclusion,
        "departure": check.verdict.departure,
        "practical_log_bf": practical and practical.log_bf,
        "practical_bound": practical and practical.bound,
        "practical_probability": practical and practical.probability,
        "log_bf10_any": check.log_bf10_any,
        **{f"log_bf10_{name}": log_bf for name, log_bf in check.log_bf10.items()},
        "skewness": check.shape.skewness.median,
        "excess_kurtosis": check.shape.excess_kurtosis.median,
        "misfit": check.fit_check and check.fit_check.misfit,
        "shapiro_wilk_p": check.classical["shapiro_wilk"].p_value,
    }


def _is_flagged(check: NormalityResult) -> bool:
    return bool(check.verdict.overruled_by or (check.fit_check and check.fit_check.misfit))


def _cells(check: NormalityResult) -> list[str]:
    practical, verdict = check.practical, check.verdict
    return [
        check.subject.name,
        *check.subject.group.values(),
        f"{check.source.rows_used:,}",
        f"{check.source.rows_dropped:,}",
        (verdict.departure or verdict.conclusion) + "*" * _is_flagged(check),
        practical.written_bf if practical else "",
        f"{check.shape.skewness.median:z.2f}",
        f"{check.shape.excess_kurtosis.median:z.2f}",
    ]
