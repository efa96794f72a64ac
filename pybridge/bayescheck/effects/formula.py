"""From a model formula and a table to a checked design matrix."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from bayescheck.core.errors import InputError
from bayescheck.core.sample import Source, as_numbers, checksum, file_of
from bayescheck.core.types import Floats
from bayescheck.effects.columns import keys_of, labels_of
from bayescheck.effects.descriptives import centred, require_variance
from bayescheck.effects.formula_text import FUNCTIONS, STAND_IN, disguise, factors_of, named, parse

MAX_LEVELS = 500
MAX_PREDICTORS = 10_000
_COLLINEAR = 1e-9


@dataclass(frozen=True)
class Design:
    """Complete rows of the predictors and, last, the outcome.

    ``standard`` is ``values`` centred and divided by ``lengths``; ``triangle`` is its R factor.
    ``terms`` gives each term's columns, and ``factors`` the variables that it multiplies, of which
    those in ``categorical`` have levels.
    """

    names: tuple[str, ...]
    values: Floats
    standard: Floats
    lengths: Floats
    triangle: Floats
    terms: dict[str, list[int]]
    factors: dict[str, frozenset[str]]
    categorical: frozenset[str]
    source: Source

    @property
    def slopes(self) -> Floats:
        """The standardised least-squares coefficients."""
        return np.linalg.solve(self.triangle[:-1, :-1], self.triangle[:-1, -1]).astype(float)

    @property
    def residuals(self) -> Floats:
        """The least-squares residuals, in the outcome's units."""
        return (self.standard[:, -1] - self.standard[:, :-1] @ self.slopes) * self.lengths[-1]

    def spans(self, other: "Design") -> bool:
        """Say whether each predictor of ``other`` is a linear function of these predictors."""
        basis, columns = np.linalg.qr(self.standard[:, :-1])[0], other.standard[:, :-1]
        return bool(np.linalg.norm(columns - basis @ (basis.T @ columns), axis=0).max() < 1e-7)


def looks_numeric(labels: Iterable[object]) -> bool:
    """Say whether any label starts like a number, so that categories may not be what is meant."""
    return any(re.match(r"[\W_]*\d", str(label)) for label in labels)


def outcome_and_terms(formula: str, data: Any) -> tuple[str, int]:
    """Return a formula's outcome and its number of terms."""
    columns = list(keys_of(data))
    parsed = parse(formula, columns)
    return named(parsed.lhs[0], columns), len(parsed.rhs) - 1


def design(formula: str, data: Any, beside: str | None = None) -> Design:
    """Evaluate ``formula`` on the rows that are complete for it and for the one ``beside`` it."""
    columns = list(keys_of(data))
    parsed = parse(formula, columns)
    text = " ".join(disguise(each, columns) for each in (formula, beside) if each)
    stand_ins = {match[0]: columns[int(match[2])] for match in STAND_IN.finditer(text)}
    complete, rows, dropped = _complete_rows(data, stand_ins)
    levels = {}
    for name in [name for name in stand_ins if complete[name].dtype == "category"]:
        complete[name] = complete[name].remove_unused_categories()
        levels[name] = len(complete[name].categories)
        if not 2 <= levels[name] <= MAX_LEVELS:
            limits = f"a categorical predictor needs 2 to {MAX_LEVELS}"
            raise InputError(f"{named(name, columns)} has {levels[name]:,} level(s), and {limits}.")
        if name.startswith("v") and levels[name] > max(20, rows / 2):
            raise InputError(
                f"{stand_ins[name]} holds {levels[name]:,} different labels in {rows:,} "
                f"rows, as names or dates do. For categories, write C({stand_ins[name]})."
            )
    least = sum(math.prod(levels.get(str(f), 2) - 1 for f in t.factors) for t in parsed.rhs) - 1
    if least > MAX_PREDICTORS:
        raise InputError(f"The model has {least:,} predictors; the limit is {MAX_PREDICTORS:,}.")
    if str(parsed.lhs[0]) in levels:
        raise InputError(f"The outcome {named(parsed.lhs[0], columns)} holds text, not numbers.")
    headings, values, terms = _evaluated(parsed, complete, formula, columns)
    names = tuple(named(name, columns) for name in headings)
    standard, lengths, triangle = _standardised(values, names)
    source = Source(
        columns=tuple(dict.fromkeys(stand_ins.values())),
        rows_used=rows,
        rows_dropped=dropped,
        checksum=checksum(values.T),
        file=file_of(data),
    )
    indices = {named(t, columns): places for t, places in terms.items()}
    factors = {named(t, columns): factors_of(t, columns) for t in terms}
    categorical = frozenset(stand_ins[name] for name in levels)
    return Design(names, values, standard, lengths, triangle, indices, factors, categorical, source)


def _evaluated(
    parsed: Any, complete: dict[str, Any], formula: str, columns: list[str]
) -> tuple[list[str], Floats, dict[Any, list[int]]]:
    """Return the headings and values, a column contiguous in memory, and each term's columns."""
    predictors = [term for term in parsed.rhs if term.degree]
    headings = list(map(str, (*predictors, *parsed.lhs)))
    # A sum of numeric columns is its own matrix. Formulaic would take longer than all the rest.
    if all(isinstance(complete.get(name), np.ndarray) for name in headings):
        values = np.array([complete[name] for name in headings]).T
        return headings, values, {term: [place] for place, term in enumerate(predictors)}

    import pandas as pd
    from formulaic.errors import FormulaicError

    try:
        with np.errstate(all="ignore"):
            outcome, matrix = parsed.get_model_matrix(
                pd.DataFrame(complete), context=FUNCTIONS, na_action="ignore", output="numpy"
            )
    except FormulaicError as error:
        raise InputError(f"Cannot evaluate {formula!r}: {named(error, columns)}") from error
    if outcome.shape[1] != 1:
        raise InputError(f"The outcome {named(parsed.lhs[0], columns)} holds text, not numbers.")
    spec = matrix.model_spec
    return (
        [*spec.column_names[1:], *outcome.model_spec.column_names],
        np.array([*np.asarray(matrix).T[1:], *np.asarray(outcome).T], dtype=float).T,
        {
            term: [i - 1 for i in places]
            for term, places in spec.term_indices.items()
            if term.degree
        },
    )


def _standardised(values: Floats, names: tuple[str, ...]) -> tuple[Floats, Floats, Floats]:
    n, width = values.shape
    if n <= width:
        raise InputError(f"Too few observations: {width - 1} predictors need {width + 1}, not {n}.")
    standard, (units, lengths) = np.empty_like(values), np.empty((2, width))
    for index, name in enumerate(names):
        if not np.isfinite(values[:, index]).all():
            raise InputError(f"{name} is infinite or undefined in some rows.")
        column = centred(values[:, index], out=standard[:, index])
        require_variance(squares := column.squares, n, name)
        standard[:, index] /= squares**0.5
        units[index], lengths[index] = column.unit, column.unit * squares**0.5
    triangle = _r_factor(standard)
    # A column far from zero holds fewer digits of its spread, so its dependence is less exact.
    rounding = 32 * np.finfo(float).eps * n**0.5 * (units / lengths)
    for index in np.flatnonzero(
        np.abs(np.diag(triangle)) < np.maximum(_COLLINEAR, rounding)
    ).tolist():
        what = "Collinear predictors" if index < width - 1 else "The fit is perfect"
        earlier = ", ".join(names[:index]) or "a constant"
        raise InputError(f"{what}: {names[index]} is a linear function of {earlier}.")
    return standard, lengths, triangle


def _r_factor(standard: Floats) -> Floats:
    """Factor the correlations, which is far quicker, unless that would cost more than 3 digits."""
    correlations = standard.T @ standard
    if np.linalg.eigvalsh(correlations)[0] > 1e-3:
        return np.linalg.cholesky(correlations, upper=True).astype(float)
    return np.asarray(np.linalg.qr(standard, mode="r"))


def _complete_rows(data: Any, stand_ins: dict[str, str]) -> tuple[dict[str, Any], int, int]:
    """Return the columns by stand-in, and how many rows were kept and dropped."""
    import pandas as pd

    keys, columns = keys_of(data), {}
    for stand_in, name in stand_ins.items():
        values = data[keys[name]]
        if np.ndim(values) != 1:
            raise InputError(f"{name} must name exactly one column.")
        columns[stand_in] = _variable(values, name, wrapped=stand_in.startswith("c"))
    if len(set(map(len, columns.values()))) > 1:
        raise InputError(f"The columns {', '.join(stand_ins.values())} have unequal lengths.")
    absent = {stand_in: pd.isna(column) for stand_in, column in columns.items()}
    kept = ~np.any(list(absent.values()), axis=0)
    if (count := int(kept.sum())) < 3:
        worst = max(absent, key=lambda stand_in: absent[stand_in].sum())
        gaps = absent[worst].sum()
        cause = f" {stand_ins[worst]} is missing in {gaps:,} of {kept.size:,}." if gaps else ""
        raise InputError(f"Too few observations: {count} complete row(s), and 3 are needed.{cause}")
    if count < kept.size:
        columns = {name: column[kept] for name, column in columns.items()}
    return columns, count, kept.size - count


def _variable(values: Any, name: str, wrapped: bool) -> Any:
    """Return numbers, or categories whose first level is the reference for the others."""
    import pandas as pd

    dtype = getattr(values, "dtype", None)
    if isinstance(dtype, pd.CategoricalDtype):
        return pd.Categorical(values)
    declared = wrapped or str(dtype).startswith(("Categorical", "Enum"))
    is_text = getattr(dtype, "kind", "O") in "OUT" and (
        pd.api.types.infer_dtype(np.asarray(values, dtype=object)) == "string"
    )
    if not (declared or is_text):
        return as_numbers(values, name)
    codes, levels = labels_of(values, name)
    if not declared and looks_numeric(levels):
        try:
            as_numbers(values, name)
        except InputError as refusal:
            advice = f"Convert numbers stored as text, or write C({name}) for categories."
            raise InputError(f"{refusal} {advice}") from refusal
    numbers = pd.to_numeric(np.array(levels, dtype=object), errors="coerce")
    order = sorted(levels) if np.isnan(numbers).any() else [levels[i] for i in np.argsort(numbers)]
    return pd.Categorical.from_codes(codes, levels).reorder_categories(order)
