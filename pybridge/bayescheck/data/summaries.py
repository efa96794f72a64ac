"""Means and totals under the data, which would pass for further observations."""

import math
import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bayescheck.core.errors import InputError
from bayescheck.core.types import Floats
from bayescheck.data.cells import is_number
from bayescheck.data.table import Row, RowNumbers

_MOST_ROWS = 12
_WORDS = (
    r"(mean|average|median|total|sum|variance|deviation)s?|std?\.? ?dev\.?|subtotal"
    r"|mittelwert|durchschnitt|summe|gesamt|moyenne|promedio|gemiddelde|totaal"
)
_SUMMARY = re.compile(rf"(\w+ )?({_WORDS})\b")
# These are also names, states and sexes, so they count only in a column that is otherwise numeric.
_SHORT_SUMMARY = re.compile(r"m|n|sd|se|sem|avg|std|min|max|count|minimum|maximum")
# These also occur in titles and answers, so they count only where an identifier should be.
_IN_PHRASE = re.compile(rf"(?i)\b({_WORDS}|avg|sd|sem|overall|all|standard error)\b")

# How rarely an observation must look so like a summary, given what else marks its row out.
_WITHOUT_ID, _SET_APART, _UNMARKED = 0.03, 1e-3, 3e-6


def refuse_marked_rows(tail: list[Row], positions: list[int]) -> None:
    """Refuse last rows whose label or place shows them to be summaries, whatever their values."""
    numbers = [number for number, _ in tail]
    columns = list(zip(*(row for _, row in tail), strict=True))
    nameless = _first_nameless(tail)
    for place, column in enumerate(columns):
        for index, cell in enumerate(column[1:], 1):
            if not (cell[:1].isalpha() and _is_label(columns, place, index, numbers)):
                continue
            if any(is_number(tail[index][1][position]) for position in positions):
                start = min(index, nameless or index)
                raise _refusal(numbers, start, f" ({cell!r} is in row {numbers[index]})")
    apart = nameless and _follows_first_gap(numbers, nameless)
    if nameless and apart and any(is_number(r[p]) for _, r in tail[nameless:] for p in positions):
        raise _refusal(numbers, nameless)


def refuse_subtotals(rows: RowNumbers, batch: pa.RecordBatch, positions: list[int]) -> None:
    """Refuse a group's mean or total between numbered rows, where no range can leave it out."""
    ids = batch[0]
    if not (rows.size and is_number(ids[0].as_py() or "")):
        return
    # Letters sort after digits.
    for index in pc.indices_nonzero(pc.greater_equal(ids, "A"))[:100].to_pylist():
        if _SUMMARY.match((cell := ids[index].as_py()).casefold()):
            following = ids[index : index + _MOST_ROWS].drop_null().to_pylist()
            values = (batch[position][index].as_py() or "" for position in positions)
            if any(map(is_number, following)) and any(map(is_number, values)):
                raise InputError(
                    f"Row {rows[index]} is labelled {cell!r}, so it looks like a summary among "
                    f"the observations. Delete such rows, or pass --rows :{rows[index - 1]} to "
                    "read only those above it."
                )


def refuse_computed_rows(tail: list[Row], rows: RowNumbers, columns: list[Floats]) -> None:
    """Refuse last rows that hold the sum, mean or standard deviation of the rows above them."""
    tail = [(number, row) for number, row in tail if number <= rows[-1]]
    numbers = [number for number, _ in tail]
    nameless = _first_nameless(tail)
    # For each row at which summaries may start: how many rows to judge, and how strictly.
    starts = {}
    for start in range(max(3, len(tail) - _MOST_ROWS), len(tail)):
        rest = len(tail) - start
        if start == nameless and _are_ids([row[0] for _, row in tail[:start]]):
            starts[rest] = rest, _WITHOUT_ID
        elif start == nameless or _follows_first_gap(numbers, start):
            starts[rest] = rest, _SET_APART
        else:
            starts[rest] = 1, _UNMARKED
    if not starts:
        return
    counts = {rest: count for rest, (count, _) in starts.items()}
    found = [
        rest
        for values in columns
        for rest, chance in _chances(values, counts)
        if chance * len(columns) * counts[rest] < starts[rest][1]
    ]
    if found:
        raise _refusal(numbers, len(tail) - max(found))


def _refusal(numbers: list[int], start: int, evidence: str = "") -> InputError:
    return InputError(
        f"Row {numbers[start]} looks like a mean or total of the rows above it{evidence}. Say "
        f"where the data end: --rows :{numbers[start - 1]} leaves it out, --rows :{numbers[-1]} "
        "keeps every row."
    )


def _is_label(columns: list[tuple[str, ...]], place: int, index: int, numbers: list[int]) -> bool:
    column = columns[place]
    word = column[index].casefold().rstrip(":=. ")
    strong = _SUMMARY.fullmatch(word)
    plain = strong or _SHORT_SUMMARY.fullmatch(word)
    if not (plain or (place == 0 and _IN_PHRASE.search(word))):
        return False
    at_end = index >= len(column) - 6 and column.count(column[index]) == 1
    if all(not above or is_number(above) for above in column[:index]):
        return any(column[:index]) or bool(plain and at_end)
    # Beside a serial number, "average" is a condition.
    if place and _are_ids(ids := list(columns[0][: index + 1])) and ids[-1].isdecimal():
        return False
    return bool(at_end and (strong or (plain and numbers[index] - numbers[index - 1] > 1)))


def _first_nameless(tail: list[Row]) -> int | None:
    """Find where the first column stops identifying rows, if it does so for the last few only."""
    cells = [row[0] for _, row in tail]
    numbered = bool(cells) and is_number(cells[0])
    # A word that repeats names a condition, even if it is "total" or follows numbered ones.
    named = [
        is_number(cell) or (cell != "" and (cells.count(cell) > 1 or _is_name(cell, numbered)))
        for cell in cells
    ]
    start = named.index(False) if False in named else 0
    is_last = start >= max(3, len(tail) - _MOST_ROWS) and not any(named[start:])
    return start if is_last else None


def _is_name(cell: str, among_numbers: bool) -> bool:
    return not (among_numbers or _IN_PHRASE.search(cell))


def _are_ids(cells: list[str]) -> bool:
    """Tell names and serial numbers from measurements, whose column may just be the shorter."""
    if all(map(str.isdecimal, cells)):
        return cells == sorted(cells, key=float)
    return not any(map(is_number, cells))


def _follows_first_gap(numbers: list[int], start: int) -> bool:
    """Say whether an empty row comes before this one, and not as it does before every group."""
    return numbers[start] - numbers[start - 1] > 1 and numbers[start - 1] - numbers[0] == start - 1


def _chances(values: Floats, counts: dict[int, int]) -> Iterator[tuple[int, float]]:
    """Judge ``counts[rest]`` values from the ``rest``-th last on, against all values above them."""
    head, last = values[: -len(counts)], values[-len(counts) :].tolist()
    if (missing := np.isnan(head)).any():
        head = head[~missing]
    if head.size < 3:
        return
    with np.errstate(all="ignore"):
        above = _Above(head)
    for rest in range(len(last), 0, -1):
        for value in filter(math.isfinite, last[-rest:][: counts[rest]]):
            yield rest, above.chance_of(value)
        if math.isfinite(last[-rest]):
            above.add(last[-rest])


class _Above:
    """The observations above a row, summed as they grow so that a long column is passed once."""

    def __init__(self, values: Floats) -> None:
        self.size, self.mean = values.size, float(values.mean())
        self.squares = float(values.var()) * values.size
        self.recent = values[-60:].tolist()
        self.step = min(map(_step, self.recent))

    def add(self, value: float) -> None:
        self.size, change = self.size + 1, value - self.mean
        self.mean += change / self.size
        self.squares += change * (value - self.mean)
        self.recent.append(value)
        self.step = min(self.step, _step(value))

    def chance_of(self, value: float) -> float:
        """Estimate how often an observation has so many decimals, and so nears a summary."""
        sd, total = math.sqrt(self.squares / (self.size - 1)), self.mean * self.size
        if not 0 < sd < math.inf:
            return 1.0
        step = _step(value)
        chance = max(0.5**self.size, 2e-3) if step < self.step else 1.0
        window = min(step, self.step)
        if math.isclose(value, self.mean, rel_tol=1e-12):
            window /= self.size
        elif abs(total - self.mean) > 5 * sd and math.isclose(value, total, rel_tol=5e-3):
            # A sheet sums more decimals than it shows and saves.
            window = max(window, 2 * abs(value - total))
        elif min(abs(value - summary) for summary in (total, self.mean, sd)) > 0.6 * window:
            return chance
        # A Cauchy density allows for outliers, and the share of equal values for rating scales.
        distance = (value - self.mean) / sd
        near = window / (math.pi * sd * (1 + distance * distance))
        return chance * min(1, max(near, self.recent.count(value) / len(self.recent)))


def _step(value: float) -> float:
    """Return the unit of a number's last decimal: 0.01 for 2.25, and 1 for 300."""
    digits, _, exponent = f"{value:.12g}".partition("e")
    return 10.0 ** min(0, int(exponent or 0) - len(digits.partition(".")[2]))
