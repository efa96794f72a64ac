"""One cell of a study: a data set drawn from its own seed, and one analysis of it."""

import hashlib
import inspect
import json
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from bayescheck.core.result import Result

Value = str | int | float | None
Row = dict[str, Value]

_TEST_FIELDS = ("statistic", "pvalue", "df")


class Place(NamedTuple):
    """Where a cell lies in the grid."""

    generator: str
    n: int
    prior: str
    analysis: str
    replication: int

    def seeds(self, study_seed: int) -> tuple[int, int]:
        """Return the seeds of the data, which priors and analyses share, and of the analysis."""
        data = digest(study_seed, self.generator, self.n, self.replication)
        # 48 bits, which a spreadsheet keeps exactly.
        return int(data[:12], 16), int(digest(study_seed, *self)[:12], 16)


class Cell(NamedTuple):
    """All that a worker needs."""

    place: Place
    generator: Any
    prior: Any
    analysis: Callable[..., Any]
    study_seed: int


class Outcome(NamedTuple):
    """A cell's rows, or else the reason that it failed."""

    place: Place
    rows: list[Row]
    failure: str | None = None


def digest(*parts: Value) -> str:
    """Hash plain values to 32 hexadecimal digits."""
    return hashlib.blake2b(json.dumps(parts).encode(), digest_size=16).hexdigest()


def run_cell(cell: Cell) -> Outcome:
    """Draw and analyse. Whatever goes wrong is this cell's outcome, not the study's."""
    data_seed, seed = cell.place.seeds(cell.study_seed)
    try:
        rng, n = np.random.default_rng(data_seed), cell.place.n
        is_distribution = hasattr(cell.generator, "rvs")
        data = (
            cell.generator.rvs(size=n, random_state=rng)
            if is_distribution
            else cell.generator(rng, n)
        )
        accepted = _keywords(cell.analysis)
        options = {"seed": seed} if "seed" in accepted else {}
        if cell.prior is not None:
            options["priors" if "priors" in accepted else "prior"] = cell.prior
        found = cell.analysis(*(data if isinstance(data, tuple) else [data]), **options)
        return Outcome(cell.place, _rows(found))
    except Exception as error:
        return Outcome(cell.place, [{}], f"{type(error).__name__}: {error}")


def _keywords(analysis: Callable[..., Any]) -> Mapping[str, Any]:
    try:
        return inspect.signature(analysis).parameters
    except ValueError:  # some compiled functions have no signature
        return {}


def _rows(found: Any) -> list[Row]:
    if isinstance(found, Result):
        records = found.records()
    elif hasattr(found, "statistic"):  # a test of scipy.stats, whose other fields vary
        records = [{name: getattr(found, name) for name in _TEST_FIELDS if hasattr(found, name)}]
    elif hasattr(found, "_asdict"):
        records = [{key: item for key, item in found._asdict().items() if key[0] != "_"}]
    else:
        records = [dict(found) if isinstance(found, Mapping) else {"value": found}]
    return [{str(key): _value(key, item) for key, item in row.items()} for row in records] or [{}]


def _value(key: object, item: Any) -> Value:
    if isinstance(item, np.generic | np.ndarray) and item.ndim == 0:
        item = item.item()
    if item is None or isinstance(item, str | int | float):
        return item
    raise TypeError(f"the analysis gave a {type(item).__name__} as {key!r}, not a number or text")
