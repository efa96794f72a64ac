"""Turning a stored column into numbers or labels, without ever guessing at a value."""

import shlex
import warnings

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from bayescheck.core.errors import InputError
from bayescheck.core.types import Floats
from bayescheck.data import cells
from bayescheck.data.table import Column, Options, RowNumbers

# 1,234 and 1.234: a decimal to some, a thousand and more to others.
_EITHER = r"^[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}$"
_HUNDREDS = "^[-+]?[1-9][0-9]{2}"
_INFINITY = "[-+]?(?i:inf|infinity)"
_USUAL_CODES = {sign * code for sign in (-1, 1) for code in (99, 999, 9999, 99999)}
_BOOLEANS = pa.array(["FALSE", "TRUE", "False", "True", "false", "true"])


class NotNumbers(InputError):
    """A column cannot be read as numbers. ``value`` is the cell that the message names."""

    def __init__(self, message: str, value: str) -> None:
        super().__init__(message)
        self.value = value


class ColumnReader:
    """Reads one column; ``hint`` is the decimal mark that the rest of its file suggests."""

    def __init__(
        self, name: str, column: Column, rows: RowNumbers, options: Options, hint: str | None
    ) -> None:
        self.name, self.column, self.rows = name, column, rows
        self.options, self.hint = options, hint

    def numbers(self) -> Floats:
        """Return the column as finite doubles, with NaN where it is missing."""
        values = self._doubles()
        if (infinite := np.isinf(values)).any():
            first = int(infinite.argmax())
            raise InputError(
                f"Column {self.name!r} holds {infinite.sum():,} infinite value(s), the first in "
                f"row {self.rows[first]}. To drop them, pass --missing={values[first]}."
            )
        self._warn_of_codes(values)
        return values

    def labels(self) -> pd.Series:
        """Return the column as text, with SPSS's and Stata's codes replaced by their labels."""
        coded = self._text(cells.MISSING_LABELS).combine_chunks().dictionary_encode()
        named = {_label(str(code)): text for code, text in self.column.value_labels.items()}
        if len(set(named.values())) < len(named):
            named = {code: f"{text} ({code})" for code, text in named.items()}
        missing = {_label(code) for code in self.options.missing}
        levels = [_label(level) for level in coded.dictionary.to_pylist()]
        levels_shown = [
            None if {level, named.get(level)} & missing else named.get(level, level).strip()
            for level in levels
        ]
        return pa.array(levels_shown, pa.large_string()).take(coded.indices).to_pandas()

    def whatever_it_holds(self) -> tuple[pd.Series, NotNumbers | None]:
        """Return numbers where every cell is one; otherwise text, and why it is not numbers."""
        stored = self.column.values
        if isinstance(stored, pd.Series) and isinstance(stored.dtype, pd.CategoricalDtype):
            labels = self.labels()
            order = dict.fromkeys(_label(str(level).strip()) for level in stored.cat.categories)
            present = set(labels.unique())
            return pd.Series(pd.Categorical(labels, [o for o in order if o in present])), None
        try:
            values = self._doubles()
        except NotNumbers as refusal:
            has_numbers = _matches(self._text(()), "^[^a-zA-Z]*[0-9]").any()
            return self.labels(), refusal if has_numbers else None
        if self._is_boolean():
            return pd.Series(values).astype("boolean" if np.isnan(values).any() else bool), None
        self._warn_of_codes(values)
        whole = (values == values.round()).all() and (np.abs(values) < 2**53).all()
        return pd.Series(values.astype(np.int64) if whole else values), None

    def _doubles(self) -> Floats:
        if self._stores_numbers():
            values = self.column.values.to_numpy(dtype=float, na_value=np.nan)
        else:
            values = self._parse(self._text(cells.MISSING_NUMBERS))
        codes = self._numeric_codes()
        return np.where(np.isin(values, codes), np.nan, values) if codes else values

    def _warn_of_codes(self, values: Floats) -> None:
        """Point out a -99 or 999 that lies far from every other value."""
        for code in {np.fmin.reduce(values), np.fmax.reduce(values)} & _USUAL_CODES:
            others = values[np.isfinite(values) & (values != code)]
            if others.size > 2 and np.abs(others - code).min() > 3 * np.ptp(others):
                found = values == code
                warnings.warn(
                    f"Column {self.name!r} holds {code:g} ({_where(found.sum())} row "
                    f"{self.rows[found.argmax()]}), far from its other values. It is read as a "
                    f"number; if it marks a missing value, pass --missing {code:g}",
                    stacklevel=4,
                )

    def _stores_numbers(self) -> bool:
        stored = self.column.values
        return isinstance(stored, pd.Series) and stored.dtype.kind in "biuf"

    def _is_boolean(self) -> bool:
        if self._stores_numbers():
            return self.column.values.dtype.kind == "b"
        return _all_boolean(self._text(cells.MISSING_NUMBERS))

    def _text(self, missing: tuple[str, ...]) -> pa.ChunkedArray:
        text = self.column.values
        if isinstance(text, pd.Series):
            strings = text.astype(str).where(text.notna(), None)
            text = pa.chunked_array(pa.array(strings, pa.large_string(), from_pandas=True))
        codes = pa.array([*missing, *self.options.missing], text.type)
        chunks = (pc.utf8_trim_whitespace(chunk) for chunk in text.chunks)
        return pa.chunked_array(
            [pc.if_else(pc.is_in(c, codes), None, c) for c in chunks], text.type
        )

    def _numeric_codes(self) -> list[float]:
        codes = []
        for code in self.options.missing:
            try:
                codes.append(float(code.replace(",", ".").replace("−", "-")))
            except ValueError:
                continue
        return codes

    def _parse(self, text: pa.ChunkedArray) -> Floats:
        if self.options.decimal != ",":
            try:
                values = text.cast(pa.float64()).to_numpy()
            except pa.ArrowInvalid:
                pass
            else:
                self._check_point_is_decimal(text, values)
                return values
        if _all_boolean(text):
            return pc.equal(pc.ascii_lower(text), "true").cast(pa.float64()).to_numpy()
        bare = _without_unit(pc.replace_substring_regex(text, f"[{cells.MINUS_SIGNS}]", "-"))
        mark = self._decimal_mark(text, bare)
        grouping = f"[{',' if mark == '.' else '.'}{cells.GROUPING_SPACES}]"
        plain = pc.replace_substring(pc.replace_substring_regex(bare, grouping, ""), ",", ".")
        values = plain.cast(pa.float64()).to_numpy()
        if mark == ".":
            self._check_point_is_decimal(bare, values)
        return values

    def _decimal_mark(self, text: pa.ChunkedArray, bare: pa.ChunkedArray) -> str:
        """Find the one mark under which every cell is a number, or refuse the column."""
        present = pc.is_valid(bare).to_numpy()
        strays = {
            mark: present & ~_matches(bare, f"^(?:{cells.number_pattern(mark)}|{_INFINITY})$")
            for mark in self.options.decimal or ".,"
        }
        mark = min(strays, key=lambda mark: strays[mark].sum())
        if strays[mark].any():
            raise self._text_refusal(text, strays[mark])
        if self.options.decimal:
            return mark
        either = _matches(bare, _EITHER)
        commas = either & _matches(bare, ",")
        if not any(stray.any() for stray in strays.values()):
            if commas.any() and (self.hint not in (".", ",") or (either & ~commas).any()):
                raise self._ambiguity(text, commas)
            return str(self.hint) if commas.any() else "."
        # 1,234 among 0.52 and 3.1 is more likely a slip of the finger than a thousand.
        other = "," if mark == "." else "."
        grouped = _matches(bare, f"[{other}]")
        if grouped.any() and either[grouped].all() and not _matches(bare, _HUNDREDS).any():
            raise self._ambiguity(text, grouped)
        return mark

    def _check_point_is_decimal(self, text: pa.ChunkedArray, values: Floats) -> None:
        """Refuse a column such as 987, 1.204, 1.150, in which the point may group thousands."""
        if self.options.decimal:
            return
        # Most columns settle this in their first cells.
        for part in (text[:1000], text):
            either = _matches(part, _EITHER)
            if (_matches(part, "[.]") & ~either).any():
                return
        if not either.any():
            return
        whole = np.abs(
            values[~either & np.isfinite(values) & ~np.isin(values, self._numeric_codes())]
        )
        far_larger = whole.size and np.median(whole) > 20 * np.median(np.abs(values[either]))
        if far_larger or self.hint in (",", "?"):
            raise self._ambiguity(text, either)

    def _ambiguity(self, text: pa.ChunkedArray, among: np.ndarray) -> NotNumbers:
        first = int(among.argmax())
        value = text[first].as_py()
        return NotNumbers(
            f"Column {self.name!r} holds {value!r} in row {self.rows[first]}, which can mean "
            f"{value.replace(',', '.')} or {value.replace(',', '').replace('.', '')}. "
            "Name the decimal mark: --decimal . or --decimal ,",
            value,
        )

    def _text_refusal(self, text: pa.ChunkedArray, strays: np.ndarray) -> NotNumbers:
        first = int(strays.argmax())
        value = text[first].as_py()
        count = pc.sum(pc.equal(text, value)).as_py()
        shown = value if len(value) <= 60 else f"{value[:57]}..."
        message = f"Column {self.name!r} holds {shown!r} ({_where(count)} row {self.rows[first]}), "
        if cells.is_number(value):
            message += "which is not written like the other numbers. Use one notation throughout."
        elif strays.sum() == len(text) - text.null_count:
            message += "and no numbers. Choose a numeric column."
        else:
            if others := strays.sum() - count:
                message += f"and {others:,} other cell(s) that are not numbers. "
            else:
                message += "which is not a number. "
            message += f"If it marks a missing value, pass --missing {shlex.quote(shown)}"
            if strays.sum() == 1 and first == 0:
                message += f"; if the row is part of the header, --rows {self.rows[0] + 1}:"
        return NotNumbers(message, value)


def _where(count: int) -> str:
    return "once, in" if count == 1 else f"{count:,} times, first in"


def _matches(text: pa.ChunkedArray, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(text, pattern).fill_null(False).to_numpy()


def _all_boolean(text: pa.ChunkedArray) -> bool:
    known = pc.sum(pc.is_in(text, _BOOLEANS.cast(text.type))).as_py()
    return bool(known) and known == len(text) - text.null_count


def _without_unit(text: pa.ChunkedArray) -> pa.ChunkedArray:
    """Drop a percent or currency sign, but only one that every cell has: 5% is not 5 among 0.04."""
    for unit in cells.UNITS:
        if pc.all(pc.match_substring(text, unit)).as_py():
            gap = "[ \u00a0\u202f]*"
            pattern = f"^([-+]?)[{unit}]{gap}|{gap}[{unit}]$"
            return pc.replace_substring_regex(text, pattern, r"\1")
    return text


def _label(text: str) -> str:
    """Spell the level 1 one way, whether it was stored as 1, 1.0 or 1,00."""
    whole, _, zeros = text.replace(",", ".").partition(".")
    return whole if whole.lstrip("-").isdigit() and zeros in ("0", "00", "000000") else text
