"""The evidence to expect at a fixed n, the n for a wanted probability, and optional stopping."""

from typing import Any

import numpy as np

from bayescheck.core.errors import InputError, suggestion
from bayescheck.core.types import DEFAULT_SEED, Alternative, Floats
from bayescheck.effects.options import count as whole
from bayescheck.effects.options import single
from bayescheck.planning.design import TESTS, Design
from bayescheck.planning.normality import NormalityDesign
from bayescheck.planning.result import NormalityPlan, Plan


def plan(
    test: str,
    effect: float | None = None,
    *,
    n: int | None = None,
    probability: float | None = None,
    max_n: int | None = None,
    min_n: int | None = None,
    threshold: float = 10.0,
    alternative: Alternative = "two-sided",
    scale: float | None = None,
    population: str | None = None,
    max_skewness: float | None = None,
    max_excess_kurtosis: float | None = None,
    replications: int | None = None,
    seed: int = DEFAULT_SEED,
    workers: int | None = None,
    progress: bool = True,
) -> Plan:
    """Find how often a Bayes factor will pass ``threshold``, for the true hypothesis or the other.

    Evidence is compelling with probability P(BF for the truth ≥ threshold | effect, n). Give ``n``
    for a fixed sample, ``probability`` for the smallest n that reaches it, or ``max_n`` to simulate
    testing after every observation from ``min_n`` (10) on. n counts one group.

    Args:
        test: ``one-sample``, ``paired``, ``two-sample``, ``correlation`` or ``normality``.
        effect: The true δ or ρ, or the shape of ``population``.
        scale: The Cauchy prior's scale, or a correlation's κ.
        population: For ``normality``, which takes a fixed ``n``: ``normal`` (the default),
            ``mixture``, ``skewed``, ``heavy_tailed`` or ``lognormal``.
        max_skewness, max_excess_kurtosis: The limits of practical normality.
        replications: 10,000 studies with optional stopping, or 200 normality checks at each size.
        workers, progress: For normality checks: processes (every core), and a progress bar.

    References:
        Schönbrodt and Wagenmakers (2018), Psychonomic Bulletin & Review, 25, 128-142.

    >>> round(plan("two-sample", 0.5, n=100).compelling, 2)
    0.7
    """
    if test not in (tests := [*TESTS, "normality"]):
        raise InputError(f"There is no test called {test!r}. {suggestion(str(test), tests)}")
    shape: dict[str, Any] = _given(
        population=population, max_skewness=max_skewness, max_excess_kurtosis=max_excess_kurtosis
    )
    seed = _whole(seed, "seed", 0, 2**32)
    if test == "normality":
        sided = None if alternative == "two-sided" else alternative
        unused = _given(probability=probability, max_n=max_n, min_n=min_n, scale=scale)
        _refuse(unused | _given(alternative=sided), "the normality check, which takes a fixed n")
        check = NormalityDesign(shape.pop("population", "normal"), effect, threshold, **shape)
        n = _whole(n, "n", 5, 1_000_000)
        runs = _whole(200 if replications is None else replications, "replications", 1, 100_000)
        sizes = np.unique(np.maximum(np.round([n / 4, n / 2, n]), 5))
        curve = np.vstack([sizes, check.evidence(sizes, runs, seed, workers, progress)])
        return _plan(NormalityPlan, check, curve, {"n": n, "replications": runs, "seed": seed})

    _refuse(shape, f"a {test} test")
    design = Design(
        test, single(effect, "The effect", -np.inf, np.inf), threshold, alternative, scale
    )
    if len(_given(n=n, probability=probability, max_n=max_n)) != 1:
        raise InputError("Give exactly one of n, probability and max_n.")
    if max_n is not None:
        first = _whole(10 if min_n is None else min_n, "min_n", 3, 10_000)
        last = _whole(max_n, "max_n", first, 10_000)
        runs = _whole(10_000 if replications is None else replications, "replications", 1, 10**6)
        stopping_n, curve = _stopping(design, first, last, runs, seed)
        settings = {"min_n": first, "max_n": last, "replications": runs, "seed": seed}
        median = float(np.median(stopping_n))
        return _plan(Plan, design, curve, settings, stopping_n=stopping_n, median_n=median)

    _refuse(_given(min_n=min_n, replications=replications), "a fixed n, whose answer is exact")
    asked: dict[str, float]
    if probability is None:
        asked = {"n": (n := _whole(n, "n", 3, 10**8))}
    else:
        asked = {"probability": single(probability, "The probability", 0, 1)}
        n = _smallest_n(design, probability)
    sizes = np.unique(np.linspace(3, n, 25).round())
    return _plan(Plan, design, np.vstack([sizes, design.evidence(sizes)]), asked)


def _plan(
    cls: type[Plan], design: Design | NormalityDesign, curve: Floats, settings: Any, **others: Any
) -> Plan:
    wrong, right = curve[1:, -1] if design.h1_is_true else curve[:0:-1, -1]
    return cls(
        design=design,
        n=int(curve[0, -1]),
        compelling=float(right),
        inconclusive=float(max(1 - (right + wrong), 0)),
        misleading=float(wrong),
        settings=settings,
        curve=curve,
        **others,
    )


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _refuse(options: dict[str, Any], subject: str) -> None:
    if options:
        raise InputError(f"{next(iter(options))} does not apply to {subject}.")


def _whole(value: Any, name: str, least: int, most: int) -> int:
    return int(single(whole(value, name, least), name, least, most, "[]"))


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
