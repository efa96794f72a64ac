"""The thesis's simulations as grids, each run into a frame with its factors as columns."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from bayescheck.core.errors import InputError
from bayescheck.core.priors import Prior
from bayescheck.core.types import Floats
from bayescheck.studies.analyses import normality_factors, ttest_factors
from bayescheck.studies.populations import mixture, normal, skew_normal

Generator = Callable[[np.random.Generator, int], Floats]


class Population(NamedTuple):
    """A generator with its standard deviation."""

    draw: Generator
    sd: float


POPULATIONS = {
    "normal": Population(normal, 1.0),
    "skew-normal": Population(partial(skew_normal, alpha=10), float(stats.skewnorm.std(10))),
    "mixture": Population(partial(mixture, location=3), float(np.hypot(3, 1))),
}


class PriorStudy(NamedTuple):
    """A parameter whose prior is varied, with the priors' centre and the data that it detects."""

    parameter: str
    symbol: str
    center: float
    hypothesis: str
    population: str


PRIOR_STUDIES = {
    7: PriorStudy("theta", "θ", 0.5, "mixture", "mixture"),
    8: PriorStudy("lambda", "λ", 0.0, "mixture", "mixture"),
    9: PriorStudy("alpha", "α", 0.0, "skewed", "skew-normal"),
}
_SCALES = (0.1, 0.2, 0.5, 1.0, 2.0, 5.0)
_BOTH = ("mixture", "skewed")


class Level(NamedTuple):
    """A generator or a prior, with the factors that describe it."""

    value: Any
    factors: dict[str, str | float]

    @property
    def name(self) -> str:
        """The factors in words, which also set the level's seeds."""
        return ", ".join(f"{key} = {value}" for key, value in self.factors.items())


class Grid(NamedTuple):
    """The simulation behind one figure."""

    generators: Sequence[Level]
    analysis: Callable[..., Mapping[str, float]]
    sizes: Sequence[int]
    priors: Sequence[Level] = ()

    def run(self, run_study: Callable[..., pd.DataFrame]) -> pd.DataFrame:
        """Return the runner's frame, with a column for each factor."""
        frame = run_study(
            {level.name: level.value for level in self.generators},
            {"log Bayes factors": self.analysis},
            sizes=self.sizes,
            priors={level.name: level.value for level in self.priors} or None,
        )
        if frame["failure"].notna().all():
            raise InputError(f"Every cell failed. The first said: {frame['failure'][0]}")
        for column, levels in (("generator", self.generators), ("prior", self.priors)):
            factors = pd.DataFrame([level.factors for level in levels], [x.name for x in levels])
            frame = frame.join(factors, on=column) if levels else frame
        return frame.drop(columns=["generator", "prior", "analysis"])


def grids() -> dict[int, Grid]:
    """Return each simulated figure's grid, by the figure's number."""
    both = partial(normality_factors, hypotheses=_BOTH)
    restricted = partial(normality_factors, hypotheses=("mixture", "thesis_bimodal"))
    shapes = [*_mixtures((0, 0.5, 1, 1.5, 2, 3)), *_skew_normals((0, 1, 2, 3, 5, 10))]
    return {
        **{number: _prior_grid(study) for number, study in PRIOR_STUDIES.items()},
        11: Grid(shapes, both, (25, 50, 100, 200, 500, 1000)),
        12: Grid(_mixtures((0, 1, 2), (0.1, 0.25, 0.4, 0.5, 0.6, 0.75, 0.9)), both, [100]),
        13: Grid(_skew_normals((0, 1, 2, 3, 5, 10), (-1, 0, 1)), both, [100]),
        14: Grid(_mixtures((0, 0.5, 1, 1.25, 1.5, 1.75, 2, 2.5, 3)), restricted, [1000]),
        18: Grid(_pairs((0, 0.1, 0.2, 0.4, 0.6, 0.8)), ttest_factors, [100]),
    }


def _prior_grid(study: PriorStudy) -> Grid:
    families = {
        "Cauchy": partial(Prior.cauchy, study.center),
        "beta": partial(Prior.beta, b=1),
        "normal": partial(Prior.normal, study.center),
    }
    return Grid(
        [Level(POPULATIONS[name].draw, {"data": name}) for name in ("normal", study.population)],
        partial(normality_factors, hypotheses=[study.hypothesis]),
        [200],
        [
            Level({study.parameter: make(value)}, {"prior_family": family, "prior_value": value})
            for family, make in families.items()
            for value in _SCALES
        ],
    )


def _mixtures(locations: Sequence[float], weights: Sequence[float] = (0.5,)) -> list[Level]:
    return [
        Level(
            partial(mixture, location=location, theta=theta),
            {"data": "mixture", "lambda": location, "theta": theta},
        )
        for location, theta in itertools.product(locations, weights)
    ]


def _skew_normals(alphas: Sequence[float], locations: Sequence[float] = (0,)) -> list[Level]:
    return [
        Level(
            partial(skew_normal, alpha=alpha, location=mu),
            {"data": "skew-normal", "mu": mu, "alpha": alpha},
        )
        for mu, alpha in itertools.product(locations, alphas)
    ]


def _pairs(differences: Sequence[float]) -> list[Level]:
    return [
        Level(partial(_two_groups, population, delta), {"data": name, "delta": delta})
        for (name, population), delta in itertools.product(POPULATIONS.items(), differences)
    ]


def _two_groups(
    population: Population, delta: float, rng: np.random.Generator, n: int
) -> tuple[Floats, Floats]:
    return population.draw(rng, n) + delta * population.sd, population.draw(rng, n)
