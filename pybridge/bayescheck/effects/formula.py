"""From a model formula and a table to a checked design matrix.

Formulaic evaluates parts of a formula as Python. So column names are first replaced by plain
stand-ins, and what remains may hold only operators, numbers and a few named functions.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from bayescheck.core.errors import InputError
from bayescheck.core.sample import Source, as_numbers, checksum, file_of
from bayescheck.core.types import Floats
from bayescheck.effects.descriptives import centred, require_variance

MAX_LEVELS = 500
_FUNCTIONS = {"log": np.log, "log10": np.log10, "exp": np.exp, "sqrt": np.sqrt, "abs": np.abs}
_CALL = rf"(?P<call>(?:{'|'.join(_FUNCTIONS)}|I|C)\s*\()"
# A power is one small number, so that no formula asks Python for 9**9**9.
_SYNTAX = r"(?:\*\*|\^)\s*\d(?:\.\d+)?(?![\d.]|\s*(?:\*\*|\^))|\*(?!\*)|\d+\.?\d*|[\s~+\-/:()]"
_STAND_IN = re.compile(r"\bv(\d+)_\b")
_COLLINEAR = 1e-9


@dataclass(frozen=True)
class Design:
    """Complete rows of the predictors and, last, the outcome.

    ``standard`` is ``values`` centred and divided by ``lengths``; ``triangle`` is its R factor.
    ``terms`` gives each term's columns, and ``factors`` the variables that it multiplies.
    """

    names: tuple[str, ...]
    values: Floats
    standard: Floats
    lengths: Floats
    triangle: Floats
    terms: dict[str, list[int]]
    factors: dict[str, frozenset[str]]
    source: Source

    @property
    def slopes(self) -> Floats:
        """The standardised least-squares coefficients."""
        return np.linalg.solve(self.triangle[:-1, :-1], self.triangle[:-1, -1]).astype(float)

    @property
    def residuals(self) -> Floats:
        """The least-squares residuals, in the outcome's units."""
        return (self.standard[:, -1] - self.standard[:, :-1] @ self.slopes) * self.lengths[-1]


def residuals(formula: str, data: Any) -> tuple[Floats, Source]:
    """Return the residuals of a linear model on the complete rows, and the record of those."""
    fitted = design(formula, data)
    return fitted.residuals, fitted.source


def variables(formula: str, columns: list[str]) -> tuple[list[str], list[str]]:
    """Return the columns that a formula uses, and those of them that it wraps in ``C()``."""
    text = _disguised(formula, columns)
    used, wrapped = _STAND_IN.findall(text), re.findall(r"C\(\s*v(\d+)_\s*\)", text)
    return [columns[int(i)] for i in dict.fromkeys(used)], [columns[int(i)] for i in wrapped]


def term_factors(formula: str, data: Any) -> tuple[str, set[frozenset[str]]]:
    """Return a formula's outcome and its terms, each as the set of variables it multiplies."""
    columns = list(_columns(data))
    parsed = _parsed(formula, columns)
    return _named(parsed.lhs[0], columns), {_factors(t, columns) for t in parsed.rhs if t.degree}


def design(formula: str, data: Any, beside: str | None = None) -> Design:
    """Evaluate ``formula`` on the rows that are complete for it and for the one ``beside`` it."""
    from formulaic.errors import FormulaicError

    table = _columns(data)
    columns = list(table)
    parsed = _parsed(formula, columns)
    used, wrapped = variables(f"{formula} {beside or ''}", columns)
    frame = _frame(table, used, wrapped)
    complete = frame.dropna().reset_index(drop=True)
    if len(complete) < 3:
        raise InputError(
            f"Too few observations: {len(complete)} complete row(s), and 3 are needed."
        )
    for name in complete.select_dtypes("category"):
        complete[name] = complete[name].cat.remove_unused_categories()
        if not 2 <= (levels := complete[name].nunique()) <= MAX_LEVELS:
            limits = f"a categorical predictor needs 2 to {MAX_LEVELS}"
            raise InputError(f"{_named(name, columns)} has {levels:,} level(s), and {limits}.")
    try:
        with np.errstate(all="ignore"):
            outcome, matrix = parsed.get_model_matrix(
                complete, context=_FUNCTIONS, na_action="ignore"
            )
    except FormulaicError as error:
        raise InputError(f"Cannot evaluate {formula!r}: {_named(error, columns)}") from error
    if list(outcome.columns) != [str(parsed.lhs[0])]:
        raise InputError(f"The outcome {_named(parsed.lhs[0], columns)} holds text, not numbers.")
    names = tuple(_named(name, columns) for name in (*matrix.columns[1:], *outcome.columns))
    values = np.column_stack([matrix.to_numpy(float)[:, 1:], outcome.to_numpy(float)])
    standard, lengths, triangle = _standardised(values, names)
    terms = {t: rows for t, rows in matrix.model_spec.term_indices.items() if t.degree}
    source = Source(
        columns=tuple(used),
        rows_used=len(complete),
        rows_dropped=len(frame) - len(complete),
        checksum=checksum(values),
        file=file_of(data),
    )
    indices = {_named(t, columns): [i - 1 for i in rows] for t, rows in terms.items()}
    factors = {_named(t, columns): _factors(t, columns) for t in terms}
    return Design(names, values, standard, lengths, triangle, indices, factors, source)


def _standardised(values: Floats, names: tuple[str, ...]) -> tuple[Floats, Floats, Floats]:
    n, width = values.shape
    if n <= width:
        raise InputError(f"Too few observations: {width - 1} predictors need {width + 1}, not {n}.")
    standard, lengths = np.empty_like(values), np.empty(width)
    for index, name in enumerate(names):
        if not np.isfinite(values[:, index]).all():
            raise InputError(f"{name} is infinite or undefined in some rows.")
        column = centred(values[:, index])
        require_variance(column.squares, n, name)
        standard[:, index] = column.deviations / column.squares**0.5
        lengths[index] = column.unit * column.squares**0.5
    triangle = np.linalg.qr(standard, mode="r")
    # A column far from zero holds fewer digits of its spread, so its dependence is less exact.
    rounding = 16 * np.finfo(float).eps * n**0.5 * (np.abs(values).max(axis=0) / lengths)
    for index in np.flatnonzero(
        np.abs(np.diag(triangle)) < np.maximum(_COLLINEAR, rounding)
    ).tolist():
        what = "Collinear predictors" if index < width - 1 else "The fit is perfect"
        earlier = ", ".join(names[:index]) or "a constant"
        raise InputError(f"{what}: {names[index]} is a linear function of {earlier}.")
    return standard, lengths, np.asarray(triangle)


def _columns(data: Any) -> dict[str, Any]:
    if not (isinstance(data, Mapping) or hasattr(data, "columns")):
        raise InputError("A formula needs data: a data frame, or a dictionary of columns.")
    return {str(name): data[name] for name in getattr(data, "columns", data)}


def _frame(table: dict[str, Any], used: list[str], wrapped: list[str]) -> Any:
    import pandas as pd

    columns = {}
    for name in used:
        values = table[name]
        if np.ndim(values) != 1:
            raise InputError(f"{name} must name exactly one column.")
        categorical = name in wrapped or str(getattr(values, "dtype", "")).lower() == "category"
        if categorical or pd.api.types.infer_dtype(np.asarray(values, dtype=object)) == "string":
            column: Any = pd.Categorical(values)
            labels = column.categories
            if not categorical and pd.to_numeric(labels, errors="coerce").notna().any():
                raise InputError(
                    f"{name} holds numbers stored as text. Convert them, "
                    f"or write C({name}) to treat them as categories."
                )
        else:
            column = as_numbers(values, name)
        columns[f"v{list(table).index(name)}_"] = column
    if len(set(map(len, columns.values()))) > 1:
        raise InputError(f"The columns {', '.join(used)} have unequal lengths.")
    return pd.DataFrame(columns)


def _disguised(formula: str, columns: list[str]) -> str:
    if not isinstance(formula, str) or "~" not in formula:
        raise InputError(f"Write the formula like 'outcome ~ a + b', not {formula!r}.")
    bare = sorted((c for c in columns if re.search(r"[^\W\d]", c)), key=len, reverse=True)
    names = "|".join(map(re.escape, bare)) or "(?!)"
    token = re.compile(rf"`(?P<quoted>[^`]+)`|{_CALL}|(?P<bare>{names})(?!\w)|{_SYNTAX}")
    parts, position = [], 0
    while position < len(formula):
        match = token.match(formula, position)
        name = match and (match["quoted"] or match["bare"])
        if not match or (name and name not in columns):
            word = name or re.split(r"[~+*:]", formula[position:])[0].strip() or formula[position:]
            raise InputError(
                f"{word!r} in the formula is not a column, an operator or one of the functions "
                f"{', '.join(_FUNCTIONS)}, I and C. The columns are {', '.join(columns[:30])}."
            )
        parts.append(f" v{columns.index(name)}_ " if name else re.sub(r"\s+", " ", match[0]))
        position = match.end()
    return "".join(parts)


def _parsed(formula: str, columns: list[str]) -> Any:
    from formulaic import Formula
    from formulaic.errors import FormulaicError

    try:
        parsed: Any = Formula(_disguised(formula, columns))
    except (FormulaicError, SyntaxError) as error:
        reason = _named(error, columns).splitlines()[0]
        raise InputError(f"Cannot read the formula {formula!r}: {reason}") from error
    if len(getattr(parsed, "lhs", ())) != 1:
        raise InputError(f"The formula {formula!r} needs one outcome to the left of ~.")
    if all(term.degree for term in parsed.rhs):
        raise InputError("Every model here has an intercept: remove the 0 or -1 from the formula.")
    return parsed


def _factors(term: Any, columns: list[str]) -> frozenset[str]:
    return frozenset(_named(factor, columns) for factor in term.factors)


def _named(disguised: object, columns: list[str]) -> str:
    return _STAND_IN.sub(lambda match: columns[int(match[1])], str(disguised))
