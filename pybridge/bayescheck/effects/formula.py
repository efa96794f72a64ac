"""From a model formula and a table to a checked design matrix.

Formulaic evaluates parts of a formula as Python. So column names are first replaced by plain
stand-ins, and what remains may hold only operators, numbers and a few named functions.
"""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from bayescheck.core.errors import InputError, suggestion
from bayescheck.core.sample import Source, as_numbers, checksum, file_of
from bayescheck.core.types import Floats
from bayescheck.data.names import loose, position_of
from bayescheck.effects.columns import keys_of, labels_of
from bayescheck.effects.descriptives import centred, require_variance

MAX_LEVELS = 500
MAX_PREDICTORS = 10_000
_FUNCTIONS = {"log": np.log, "log10": np.log10, "exp": np.exp, "sqrt": np.sqrt, "abs": np.abs}
_CALL = rf"(?P<call>(?:{'|'.join(_FUNCTIONS)}|I|C)\s*\()"
# A power is one small number, so that no formula asks Python for 9**9**9.
_SYNTAX = r"(?:\*\*|\^)\s*\d(?:\.\d+)?(?![\d.]|\s*(?:\*\*|\^))|\*(?!\*)|\d+\.?\d*|[\s~+\-/:()]"
# Column 3 stands as v3_, and as c3_ where the formula wraps it in C().
_STAND_IN = re.compile(r"\b([vc])(\d+)_\b")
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


class Variables(NamedTuple):
    """The columns that a formula uses as they are, the outcome first, and those inside ``C()``."""

    plain: list[str]
    wrapped: list[str]


def residuals(formula: str, data: Any) -> tuple[Floats, Source]:
    """Return the residuals of a linear model on the complete rows, and the record of those."""
    fitted = design(formula, data)
    return fitted.residuals, fitted.source


def variables(formula: str, columns: list[str]) -> Variables:
    """Return the columns that a formula uses."""
    _parsed(formula, columns)
    found = dict.fromkeys(_STAND_IN.findall(_disguised(formula, columns)))
    return Variables(*([columns[int(i)] for mark, i in found if mark == kind] for kind in "vc"))


def looks_numeric(labels: Iterable[object]) -> bool:
    """Say whether any label starts like a number, so that categories may not be what is meant."""
    return any(re.match(r"[\W_]*\d", str(label)) for label in labels)


def outcome_and_terms(formula: str, data: Any) -> tuple[str, int]:
    """Return a formula's outcome and its number of terms."""
    columns = list(keys_of(data))
    parsed = _parsed(formula, columns)
    return _named(parsed.lhs[0], columns), len(parsed.rhs) - 1


def design(formula: str, data: Any, beside: str | None = None) -> Design:
    """Evaluate ``formula`` on the rows that are complete for it and for the one ``beside`` it."""
    from formulaic.errors import FormulaicError

    columns = list(keys_of(data))
    parsed = _parsed(formula, columns)
    text = " ".join(_disguised(each, columns) for each in (formula, beside) if each)
    stand_ins = {match[0]: columns[int(match[2])] for match in _STAND_IN.finditer(text)}
    frame = _frame(data, stand_ins)
    complete = frame.dropna().reset_index(drop=True)
    if len(complete) < 3:
        raise InputError(
            f"Too few observations: {len(complete)} complete row(s), and 3 are needed."
        )
    levels = {}
    for name in complete.select_dtypes("category"):
        complete[name] = complete[name].cat.remove_unused_categories()
        levels[name] = complete[name].nunique()
        if not 2 <= levels[name] <= MAX_LEVELS:
            limits = f"a categorical predictor needs 2 to {MAX_LEVELS}"
            raise InputError(
                f"{_named(name, columns)} has {levels[name]:,} level(s), and {limits}."
            )
        if name.startswith("v") and levels[name] > max(20, len(complete) / 2):
            raise InputError(
                f"{stand_ins[name]} holds {levels[name]:,} different labels in {len(complete):,} "
                f"rows, as names or dates do. For categories, write C({stand_ins[name]})."
            )
    least = sum(math.prod(levels.get(str(f), 2) - 1 for f in t.factors) for t in parsed.rhs) - 1
    if least > MAX_PREDICTORS:
        raise InputError(f"The model has {least:,} predictors; the limit is {MAX_PREDICTORS:,}.")
    try:
        with np.errstate(all="ignore"):
            outcome, matrix = parsed.get_model_matrix(
                complete, context=_FUNCTIONS, na_action="ignore"
            )
    except FormulaicError as error:
        raise InputError(f"Cannot evaluate {formula!r}: {_named(error, columns)}") from error
    if str(parsed.lhs[0]) in levels or outcome.shape[1] != 1:
        raise InputError(f"The outcome {_named(parsed.lhs[0], columns)} holds text, not numbers.")
    names = tuple(_named(name, columns) for name in (*matrix.columns[1:], *outcome.columns))
    values = np.column_stack([matrix.to_numpy(float)[:, 1:], outcome.to_numpy(float)])
    standard, lengths, triangle = _standardised(values, names)
    terms = {t: rows for t, rows in matrix.model_spec.term_indices.items() if t.degree}
    source = Source(
        columns=tuple(dict.fromkeys(stand_ins.values())),
        rows_used=len(complete),
        rows_dropped=len(frame) - len(complete),
        checksum=checksum(values),
        file=file_of(data),
    )
    indices = {_named(t, columns): [i - 1 for i in rows] for t, rows in terms.items()}
    factors = {_named(t, columns): _factors(t, columns) for t in terms}
    categorical = frozenset(stand_ins[name] for name in levels)
    return Design(names, values, standard, lengths, triangle, indices, factors, categorical, source)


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


def _frame(data: Any, stand_ins: dict[str, str]) -> Any:
    import pandas as pd

    keys, columns = keys_of(data), {}
    for stand_in, name in stand_ins.items():
        values = data[keys[name]]
        if np.ndim(values) != 1:
            raise InputError(f"{name} must name exactly one column.")
        columns[stand_in] = _variable(values, name, wrapped=stand_in.startswith("c"))
    if len(set(map(len, columns.values()))) > 1:
        raise InputError(f"The columns {', '.join(stand_ins.values())} have unequal lengths.")
    return pd.DataFrame(columns)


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


def _disguised(formula: str, columns: list[str]) -> str:
    if not isinstance(formula, str) or "~" not in formula:
        raise InputError(f"Write the formula like 'outcome ~ a + b', not {formula!r}.")
    spellings = {s for c in columns if re.search(r"[^\W\d]", c) for s in (c.strip(), loose(c))}
    longest_first = sorted(spellings, key=len, reverse=True)
    names = "|".join(r"\s+".join(map(re.escape, s.split())) for s in longest_first) or "(?!)"
    token = re.compile(rf"`(?P<quoted>[^`]+)`|{_CALL}|(?P<bare>(?i:{names}))(?!\w)|{_SYNTAX}")
    parts: list[str] = []
    position = 0
    while position < len(formula):
        if not (match := token.match(formula, position)):
            word = re.split(r"[~+*:)]", formula[position:])[0].strip() or formula[position:]
            raise InputError(
                f"{word!r} in the formula is not a column, an operator or one of the functions "
                f"{', '.join(_FUNCTIONS)}, I and C. {suggestion(word, columns)}"
            )
        if name := match["quoted"] or match["bare"]:
            parts.append(f" v{position_of(name, columns, 'column')}_ ")
        else:
            parts.append(re.sub(r"\s+", " ", match[0]).replace("^", "**"))
        position = match.end()
    _refuse_idle_powers(parts)
    text = re.sub(r"C\s*\(\s*v(\d+)_\s*\)", r" c\1_ ", "".join(parts))
    if "C" in text:
        raise InputError(f"In {formula!r}, C() must hold one column's name and nothing else.")
    return text


def _refuse_idle_powers(parts: list[str]) -> None:
    """Outside a function a power crosses terms, so that x^2 would silently be x."""
    in_function: list[bool] = []
    after_group = False
    for part in filter(str.strip, parts):
        if part.startswith("**") and not (after_group or any(in_function)):
            raise InputError("In a formula, write a power inside I(), as in 'y ~ x + I(x^2)'.")
        after_group = part == ")" and bool(in_function) and not in_function.pop()
        if part.endswith("("):
            in_function.append(part != "(")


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
    return frozenset(_named(re.sub(r"^c(?=\d)", "v", str(f)), columns) for f in term.factors)


def _named(disguised: object, columns: list[str]) -> str:
    forms = {"v": "{}", "c": "C({})"}
    return _STAND_IN.sub(lambda m: forms[m[1]].format(columns[int(m[2])]), str(disguised))
