"""Running a grid of generators, sample sizes, priors and analyses."""

import itertools
import math
import numbers
import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from bayescheck.core.errors import InputError
from bayescheck.core.parallel import stream, with_progress
from bayescheck.core.types import DEFAULT_SEED
from bayescheck.studies.cells import Cell, Outcome, Place, digest, run_cell
from bayescheck.studies.checkpoint import opened
from bayescheck.studies.fingerprint import fingerprint

if TYPE_CHECKING:
    import pandas as pd

MOST_CELLS = 5_000_000
_OWN_COLUMNS = (*Place._fields, "data_seed", "seed", "failure")


def run_study(
    generators: Mapping[str, Any],
    analyses: Mapping[str, Callable[..., Any]],
    *,
    sizes: int | Iterable[int],
    priors: Mapping[str, Any] | None = None,
    replications: int = 100,
    seed: int = DEFAULT_SEED,
    checkpoint: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    cluster: Any = None,
    progress: bool | str = True,
) -> "pd.DataFrame":
    """Run every analysis, under every prior, on replicated samples of every size and generator.

    A cell's seeds follow from ``seed`` and its names alone, so neither the workers nor the rest of
    the grid move its result. Priors and analyses see the same samples: compare them in pairs. A
    share p of R replications has the Monte Carlo error √(p (1 − p) / R) (Morris, White and
    Crowther, 2019, Statistics in Medicine, 38, 2074-2102).

    Args:
        generators: By name, frozen SciPy distributions or functions ``(rng, n)``. A tuple that one
            returns is passed on as several arguments.
        analyses: By name, functions of the data that return a result of bayescheck, a dictionary
            or a number. One that has a parameter ``seed`` is given the cell's.
        priors: By name, what to pass as each analysis's ``priors``, or else as its ``prior``.
            ``None`` passes nothing.
        checkpoint: A file that keeps finished cells. A later run takes from it those whose
            generator, prior, analysis and seed are unchanged.
        workers: The number of local processes; every core by default.
        cluster: A Dask client, cluster or scheduler address to run on instead.
        progress: Whether to show a progress bar, or its label.

    Returns:
        A frame in the grid's order: ``generator``, ``n``, ``prior``, ``analysis``, ``replication``,
        ``data_seed``, ``seed``, ``failure`` (missing, or the reason), then the analyses' columns.

    >>> import bayescheck
    >>> frame = run_study({"d = 1": lambda rng, n: rng.normal(1, 1, n)}, {"t": bayescheck.ttest},
    ...                   sizes=[50], replications=20, workers=1)
    >>> len(frame), bool((frame["log_bf10"] > 0).all())
    (20, True)
    """
    design = _Design(
        generators=_named(generators, "generators", lambda g: callable(g) or hasattr(g, "rvs")),
        sizes=_sizes(sizes),
        priors=_named({"default": None} if priors is None else priors, "priors", lambda _: True),
        analyses=_named(analyses, "analyses", callable),
        replications=whole_number(replications, "replications", 1),
        seed=whole_number(seed, "seed", 0),
    )
    places = design.places()
    finished: dict[Place, Outcome] = {}
    with nullcontext() if checkpoint is None else opened(checkpoint) as store:
        for place in places if store else ():
            if store and (rows := store.get(design.key(place))):
                finished[place] = Outcome(place, rows)
        waiting = [place for place in places if place not in finished]
        cells = map(design.cell, waiting)
        outcomes = stream(run_cell, cells, ordered=False, workers=workers, cluster=cluster)
        label = progress if isinstance(progress, str) else "Study"
        for outcome in with_progress(
            outcomes, label, len(places), done=len(finished), shown=bool(progress)
        ):
            finished[outcome.place] = outcome
            # A failure may be the machine's, so the next run tries again.
            if store and outcome.failure is None:
                store.put(design.key(outcome.place), outcome.rows)
    return _frame([finished[place] for place in places], design.seed)


def whole_number(value: Any, name: str, least: int) -> int:
    """Return ``value`` as an int, or refuse it."""
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    return int(value)


@dataclass(frozen=True, kw_only=True)
class _Design:
    generators: Mapping[str, Any]
    sizes: list[int]
    priors: Mapping[str, Any]
    analyses: Mapping[str, Callable[..., Any]]
    replications: int
    seed: int

    def places(self) -> list[Place]:
        axes: list[Any] = [self.generators, self.sizes, self.priors, self.analyses]
        if (count := self.replications * math.prod(map(len, axes))) > MOST_CELLS:
            raise InputError(f"The study has {count:,} cells; the limit is {MOST_CELLS:,}.")
        numbered = range(1, self.replications + 1)
        return list(map(Place._make, itertools.product(*axes, numbered)))

    def cell(self, place: Place) -> Cell:
        generator, prior = self.generators[place.generator], self.priors[place.prior]
        return Cell(place, generator, prior, self.analyses[place.analysis], self.seed)

    def key(self, place: Place) -> str:
        """Name a cell by all that its result depends on."""
        software, (generators, priors, analyses) = self._fingerprints
        parts = generators[place.generator], priors[place.prior], analyses[place.analysis]
        return digest(*software, self.seed, *place, *parts)

    @cached_property
    def _fingerprints(self) -> tuple[list[str], list[dict[str, str]]]:
        axes = self.generators, self.priors, self.analyses
        return (
            [version(package) for package in ("bayescheck", "numpy", "scipy")],
            [{name: fingerprint(value, name) for name, value in axis.items()} for axis in axes],
        )


def _named(given: Any, what: str, is_usable: Callable[[Any], bool]) -> dict[str, Any]:
    if not (isinstance(given, Mapping) and given and all(isinstance(key, str) for key in given)):
        raise InputError(f"{what} must be a dictionary with at least one entry, keyed by names.")
    for name, value in given.items():
        if not is_usable(value):
            raise InputError(f"{what}[{name!r}] must be a function, not {value!r:.60}.")
    return dict(given)


def _sizes(given: Any) -> list[int]:
    listed = given if isinstance(given, Iterable) else [given]
    sizes = [whole_number(size, "A sample size", 1) for size in listed]
    if not sizes:
        raise InputError("sizes must list at least one sample size.")
    return list(dict.fromkeys(sizes))


def _frame(outcomes: list[Outcome], seed: int) -> "pd.DataFrame":
    import pandas as pd

    if failures := [outcome.failure for outcome in outcomes if outcome.failure]:
        warnings.warn(
            f"{len(failures):,} of {len(outcomes):,} cells failed; the column 'failure' says why. "
            f"The first: {failures[0]}",
            stacklevel=3,
        )
    own = [(*o.place, *o.place.seeds(seed), o.failure) for o in outcomes for _ in o.rows]
    found = pd.DataFrame([row for outcome in outcomes for row in outcome.rows])
    found = found.rename(columns={name: f"result_{name}" for name in _OWN_COLUMNS})
    return pd.concat([pd.DataFrame(own, columns=_OWN_COLUMNS), found], axis=1)
