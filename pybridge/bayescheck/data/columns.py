"""Turning a stored column into numbers or labels, without ever guessing at a value."""

import unicodedata
import warnings
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from bayescheck.core.errors import InputError
from bayescheck.core.types import Floats
from bayescheck.data import cells
from bayescheck.data.missing import numeric_codes, value_of
from bayescheck.data.names import loose
from bayescheck.data.notation import NotNumbers, NumberParser, all_boolean, times_in
from bayescheck.data.table import Column, DecimalHint, Options, RowNumbers

_USUAL_CODES = {sign * code for sign in (-1, 1) for code in (99, 999, 9999, 99999)}


class ColumnReader:
    """Reads one column; ``hint`` is the decimal mark that the rest of its file suggests."""

    def __init__(
        self, name: str, column: Column, rows: RowNumbers, options: Options, hint: DecimalHint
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
        indices, found = _levels(self.column.values)
        named = {_label(str(code)): text for code, text in self.column.value_labels.items()}
        if len(set(named.values())) < len(named):
            named = {code: f"{text} ({code})" for code, text in named.items()}
        missing = {_label(code) for code in self.options.missing}
        codes = numeric_codes(self.column, self.options.missing)
        levels = [_label(level) for level in found]
        shown = [
            None
            if level in cells.MISSING_LABELS
            or {level, named.get(level)} & missing
            or (codes and value_of(level) in codes)
            else _label(named.get(level, level))
            for level in levels
        ]
        if self.options.wanted:
            self._warn_of_near_twins({level for level in shown if level})
        return pa.array(shown, pa.large_string()).take(indices).to_pandas()

    def whatever_it_holds(self) -> tuple[pd.Series, NotNumbers | None]:
        """Return numbers where every cell is one; otherwise text, and why it is not numbers."""
        stored = self.column.values
        if isinstance(stored, pd.Series) and isinstance(stored.dtype, pd.CategoricalDtype):
            labels = self.labels()
            order = dict.fromkeys(_label(str(level)) for level in stored.cat.categories)
            present = set(labels.unique())
            return pd.Series(pd.Categorical(labels, [o for o in order if o in present])), None
        try:
            values = self._doubles()
        except NotNumbers as refusal:
            return self.labels(), refusal
        if ((values == 0) | (values == 1) | np.isnan(values)).all() and self._is_boolean():
            return pd.Series(values).astype("boolean" if np.isnan(values).any() else bool), None
        self._warn_of_codes(values)
        whole = (values == values.round()).all() and (np.abs(values) < 2**53).all()
        return pd.Series(values.astype(np.int64) if whole else values), None

    def _doubles(self) -> Floats:
        codes = numeric_codes(self.column, self.options.missing)
        if self._stores_numbers():
            values = self.column.values.to_numpy(dtype=float, na_value=np.nan)
            # R's NA is a signalling NaN, on which NumPy's arithmetic warns.
            values = np.where(np.isnan(values), np.nan, values)
        else:
            values = self._parsed(codes)
        if codes:
            values = np.where(np.isin(values, codes), np.nan, values)
        if self.column.merged_rows:
            self._refuse_merged(values)
        return values

    def _parsed(self, codes: list[float]) -> Floats:
        parser = NumberParser(self.name, self.rows, self.options.decimal, self.hint, codes)
        # Cleaning takes as long as parsing, and most columns need none.
        if isinstance(self.column.values, pa.ChunkedArray) and not self.options.missing:
            with suppress(pa.ArrowInvalid):
                return parser.parse_plain(self.column.values)
        return parser.parse(self._text())

    def _refuse_merged(self, values: Floats) -> None:
        if (repeated := np.isin(self.rows, self.column.merged_rows) & ~np.isnan(values)).any():
            first = int(repeated.argmax())
            cell = self.column.values[first].as_py()
            raise NotNumbers(
                f"Column {self.name!r} holds {cell} in a cell merged down into row "
                f"{self.rows[first]}, which can be one observation or one for each row. Unmerge "
                "the cells, and put the number in each row that it counts for.",
                _label(cell),
            )

    def _warn_of_codes(self, values: Floats) -> None:
        """Point out a -99 or 999 that lies far from every other value."""
        for code in {np.fmin.reduce(values), np.fmax.reduce(values)} & _USUAL_CODES:
            others = values[np.isfinite(values) & (values != code)]
            if others.size > 2 and np.abs(others - code).min() > 3 * np.ptp(others):
                found = values == code
                warnings.warn(
                    f"Column {self.name!r} holds {code:g} ({times_in(found.sum())} row "
                    f"{self.rows[found.argmax()]}), far from its other values. It is read as a "
                    f"number; if it marks a missing value, pass --missing {code:g}",
                    stacklevel=4,
                )

    def _warn_of_near_twins(self, levels: set[str]) -> None:
        spellings: dict[str, str] = {}
        for level in sorted(levels):
            if (twin := spellings.setdefault(loose(level).rstrip("."), level)) != level:
                message = f"Column {self.name!r} has both {twin!r} and {level!r}"
                warnings.warn(f"{message}, which are read as different groups.", stacklevel=4)
                return

    def _stores_numbers(self) -> bool:
        stored = self.column.values
        return isinstance(stored, pd.Series) and stored.dtype.kind in "biuf"

    def _is_boolean(self) -> bool:
        if self._stores_numbers():
            return self.column.values.dtype.kind == "b"
        return all_boolean(self._text())

    def _text(self) -> pa.ChunkedArray:
        text = self.column.values
        if isinstance(text, pd.Series):
            strings = text.astype(str).where(text.notna(), None)
            text = pa.chunked_array(pa.array(strings, pa.large_string(), from_pandas=True))
        codes = pa.array([*cells.MISSING_NUMBERS, *self.options.missing], text.type)
        return pa.chunked_array([_cleaned(chunk, codes) for chunk in text.chunks], text.type)


def _levels(values: pa.ChunkedArray | pd.Series) -> tuple[pa.Array, list[str]]:
    """Return each cell's place among the distinct cells, and those as text."""
    if isinstance(values, pa.ChunkedArray):
        coded = values.dictionary_encode().combine_chunks()
        return coded.indices, coded.dictionary.to_pylist()
    if values.dtype == object:  # Such cells may be lists, which cannot be hashed.
        values = values.astype(str).where(values.notna(), None)
    indices, levels = pd.factorize(values)
    return pa.array(indices, mask=indices < 0), levels.astype(str).tolist()


def _cleaned(chunk: pa.Array, codes: pa.Array) -> pa.Array:
    trimmed = pc.utf8_trim_whitespace(chunk)
    missing = pc.is_in(trimmed, codes)
    # Handing back the same array keeps one copy of a large clean column in memory, not two.
    if not missing.true_count:
        return chunk if trimmed.equals(chunk) else trimmed
    return pc.if_else(missing, None, trimmed)


def _label(text: str) -> str:
    """Spell one way what looks the same: 1 and 1.0, or é as one character and as two."""
    text = unicodedata.normalize("NFC", text.strip())
    whole, _, zeros = text.replace(",", ".").partition(".")
    return whole if whole.lstrip("-").isdigit() and zeros in ("0", "00", "000000") else text
