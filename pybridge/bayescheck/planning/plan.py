"""The evidence to expect at a fixed n, the n for a wanted probability, and optional stopping."""

from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from bayescheck.core.errors import InputError
from bayescheck.core.result import BULKY, Result, Table
from bayescheck.core.types import DEFAULT_SEED, Alternative, Floats
from bayescheck.effects.options import count as whole
from bayescheck.effects.options import single
from bayescheck.effects.result import written_call
from bayescheck.planning.design import Design


@dataclass(frozen=True, kw_only=True, repr=False)
class Plan(Result):
    """``curve`` has rows n, P(evidence for H0) and P(evidence for H1), at or by that n.

    ``stopping_n`` holds each simulated study's final n, under optional stopping.
    """

    kind: ClassVar[str] = "plan"

    design: Design
    n: int
    compelling: float
    inconclusive: float
    misleading: float
    settings: dict[str, int | float]
    curve: Floats = field(metadata=BULKY)
    stopping_n: Floats | None = field(default=None, metadata=BULKY)
    median_n: float | None = None

    def call(self) -> str:
        """Return the Python call that reproduces this result."""
        return written_call("plan", **vars(self.design), **self.settings)

    def records(self) -> list[dict[str, Any]]:
        names = ("n", "compelling", "inconclusive", "misleading", "median_n")
        return [{name: getattr(self, name) for name in names if getattr(self, name) is not None}]

    def blocks(self) -> list[str | Table]:
        (row,) = self.records()
        cells = [f"{v:,.0f}" if name.endswith("n") else f"{v:.3f}" for name, v in row.items()]
        return [f"Design analysis (n counts one group)\n{self.call()}", Table(list(row), [cells])]


def plan(
    test: str,
    effect: float,
    *,
    n: int | None = None,
    probability: float | None = None,
    max_n: int | None = None,
    min_n: int = 10,
    threshold: float = 10.0,
    alternative: Alternative = "two-sided",
    scale: float | None = None,
    replications: int = 10_000,
    seed: int = DEFAULT_SEED,
) -> Plan:
    """Find how often a Bayes factor will pass ``threshold``, for the true hypothesis or the other.

    Give ``n`` for a fixed sample, ``probability`` for the smallest n that reaches it, or ``max_n``
    to simulate testing after every observation from ``min_n`` on.

    References:
        Schönbrodt and Wagenmakers (2018), Psychonomic Bulletin & Review, 25, 128-142.
    """
    design = Design(test, effect, threshold, alternative, scale)
    if [n, probability, max_n].count(None) != 2:
        raise InputError("Give exactly one of n, probability and max_n.")
    stopping_n, settings = None, dict[str, int | float]()
    if max_n is not None:
        settings.update(min_n=min_n, max_n=max_n, replications=replications, seed=seed)
        first = int(whole(min_n, "min_n", 3))
        n = int(single(whole(max_n, "max_n", first), "max_n", 0, 10_000, "(]"))
        runs = int(single(whole(replications, "replications", 1), "replications", 0, 1e6, "(]"))
        stopping_n, curve = _stopping(design, first, n, runs, int(whole(seed, "seed", 0)))
    else:
        if probability is not None:
            settings["probability"] = single(probability, "The probability", 0, 1)
            n = _smallest_n(design, probability)
        else:
            settings["n"] = n = int(whole(n, "n", 3))
        sizes = np.unique(np.linspace(3, n, 25).round())
        curve = np.vstack([sizes, design.evidence(sizes)])
    wrong, right = curve[1:, -1] if design.h1_is_true else curve[:0:-1, -1]
    return Plan(
        design=design,
        n=n,
        compelling=float(right),
        inconclusive=float(max(1 - right - wrong, 0)),
        misleading=float(wrong),
        settings=settings,
        curve=curve,
        stopping_n=stopping_n,
        median_n=None if stopping_n is None else float(np.median(stopping_n)),
    )


def _smallest_n(design: Design, probability: float) -> int:
    sizes = np.geomspace(3, 1e8, 16).round()
    while True:
        enough = design.evidence(sizes)[int(design.h1_is_true)] >= probability
        if not enough.any():
            raise InputError(f"No n up to 100,000,000 gives a probability of {probability}.")
        first = int(enough.argmax())
        if first == 0 or sizes[first] - sizes[first - 1] == 1:
            return int(sizes[first])
        sizes = np.unique(np.linspace(sizes[first - 1], sizes[first], 12).round())


def _stopping(design: Design, first: int, last: int, runs: int, seed: int) -> tuple[Floats, Floats]:
    sizes, rng = np.arange(first, last + 1.0), np.random.default_rng(seed)
    lower, upper = design.critical_values(sizes)
    stopping_n, stops = np.full(runs, float(last)), np.zeros((2, sizes.size))
    for run in range(runs):
        t = design.simulated_t(rng, last)[first - 3 :]
        for look in np.flatnonzero((t < lower) | (t > upper))[:1]:
            stopping_n[run] = sizes[look]
            stops[int(t[look] > upper[look]), look] += 1
    return stopping_n, np.vstack([sizes, stops.cumsum(axis=1) / runs])
