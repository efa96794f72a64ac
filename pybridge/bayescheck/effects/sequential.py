"""Running statistics, for the Bayes factor after each new observation."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bayescheck.core.types import Floats

MAX_LOOKS = 100_000


@dataclass(frozen=True, kw_only=True)
class SequentialPath:
    """Log BF10 after ``n`` observations in all, wherever the test is defined.

    ``order`` says in words how the observations were taken to arrive.
    """

    n: NDArray[np.int64]
    log_bf10: Floats
    order: str = "in the order of the rows"


def looks(defined: NDArray[np.bool_]) -> NDArray[np.int64]:
    """Return the rows at which to test: all that can be, thinned evenly past 100,000."""
    rows = np.flatnonzero(defined)
    if rows.size > MAX_LOOKS:
        return rows[np.linspace(0, rows.size - 1, MAX_LOOKS).round().astype(int)]
    return rows


def running_mean(values: Floats) -> Floats:
    """Return the mean of each leading run of rows."""
    return (np.cumsum(values, axis=0).T / np.arange(1, len(values) + 1)).T


def innovations(values: Floats) -> Floats:
    """Return Welford's increments: their running products sum to the centred cross-products."""
    shifted = values - values[0]
    seen = np.arange(1, len(values))
    steps = (shifted[1:] - running_mean(shifted)[:-1]).T * np.sqrt(seen / (seen + 1))
    return np.concatenate([shifted[:1], steps.T])
