"""A planned normality check: a population, and how often its samples give compelling evidence."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import ClassVar, NamedTuple

import numpy as np
from scipy import stats

import bayescheck
from bayescheck.core.errors import InputError, suggestion
from bayescheck.core.parallel import map_with_progress
from bayescheck.core.types import Floats
from bayescheck.effects.options import single
from bayescheck.normality.practical import Limits
from bayescheck.studies import populations

# Beyond this the check may give only a bound that falls short of the threshold.
MAX_THRESHOLD = 100
# Far below the spread of a log Bayes factor from one sample to the next.
_TARGET_ERROR = 0.02


class _Population(NamedTuple):
    """``effect`` says what the shape parameter is; ``moments`` gives skewness and kurtosis."""

    effect: str
    limits: tuple[float, float]
    draw: Callable[[np.random.Generator, int, float], Floats]
    moments: Callable[[float], tuple[float, float]]


POPULATIONS = {
    "normal": _Population(
        "", (0, 0), lambda rng, n, _: populations.normal(rng, n), lambda _: (0, 0)
    ),
    "mixture": _Population(
        "the distance between the components, in their SDs",
        (0, 100),
        lambda rng, n, distance: populations.mixture(rng, n, location=distance / 2),
        lambda distance: (0, -2 * (distance**2 / (4 + distance**2)) ** 2),
    ),
    "skewed": _Population(
        "the skew-normal's α",
        (-1000, 1000),
        lambda rng, n, alpha: populations.skew_normal(rng, n, alpha=alpha),
        lambda alpha: stats.skewnorm.stats(alpha, moments="sk"),
    ),
    "heavy_tailed": _Population(
        "the Student-t's degrees of freedom",
        (1, 1e6),
        lambda rng, n, df: rng.standard_t(df, n),
        lambda df: (0, 6 / (df - 4) if df > 4 else math.inf),
    ),
    "lognormal": _Population(
        "the SD of the logs",
        (1e-3, 2),
        lambda rng, n, sd: rng.lognormal(0, sd, n),
        lambda sd: stats.lognorm.stats(sd, moments="sk"),
    ),
}


@dataclass(frozen=True)
class NormalityDesign:
    """H0 is that the population is practically normal. ``effect`` sets the population's shape."""

    test: ClassVar[str] = "normality"

    population: str
    effect: float | None = None
    threshold: float = 10.0
    max_skewness: float = Limits.skewness
    max_excess_kurtosis: float = Limits.excess_kurtosis

    def __post_init__(self) -> None:
        if self.population not in POPULATIONS:
            advice = suggestion(str(self.population), list(POPULATIONS))
            raise InputError(f"There is no population called {self.population!r}. {advice}")
        meaning, limits, *_ = POPULATIONS[self.population]
        if meaning:
            effect = single(self.effect, f"The effect ({meaning})", *limits, "[]")
            object.__setattr__(self, "effect", effect)
        elif self.effect is not None:
            raise InputError(
                "A normal population has no effect. For a departure, name a population."
            )
        threshold = single(self.threshold, "The threshold", 1, MAX_THRESHOLD, "(]")
        object.__setattr__(self, "threshold", threshold)
        Limits(self.max_skewness, self.max_excess_kurtosis)

    @property
    def moments(self) -> tuple[float, float]:
        """The population's skewness and excess kurtosis."""
        skewness, kurtosis = POPULATIONS[self.population].moments(self.effect or 0.0)
        return float(skewness), float(kurtosis)

    @property
    def h1_is_true(self) -> bool:
        """Whether the population lies outside the limits of practical normality."""
        skewness, kurtosis = map(abs, self.moments)
        two_modes = self.population == "mixture" and (self.effect or 0) > 2
        return two_modes or skewness > self.max_skewness or kurtosis > self.max_excess_kurtosis

    @property
    def description(self) -> str:
        """The population and what is true of it, in words."""
        meaning = POPULATIONS[self.population].effect
        shape = f", with {meaning} at {self.effect:g}" if meaning else ""
        moments = "skewness {:.3g}, excess kurtosis {:.3g}".format(*self.moments)
        truth = "not practically normal" if self.h1_is_true else "practically normal"
        limits = Limits(self.max_skewness, self.max_excess_kurtosis)
        return (
            f"H0: practically normal ({limits}), H1: not so\n"
            f"Population: {self.population}{shape} ({moments}), which is {truth}"
        )

    def evidence(
        self, sizes: Floats, replications: int, seed: int, workers: int | None, progress: bool
    ) -> Floats:
        """Return the simulated probabilities of compelling evidence for H0 and for H1."""
        jobs = [(int(n), run) for n in sizes for run in range(replications)]
        work = partial(self._side, seed)
        sides = map_with_progress(work, jobs, "Simulating", workers=workers, progress=progress)
        table = np.reshape(sides, (sizes.size, replications))
        return np.array([(table > 0).mean(axis=1), (table < 0).mean(axis=1)])

    def _side(self, seed: int, job: tuple[int, int]) -> int:
        """Return 1 for compelling evidence of practical normality, -1 against it, or else 0."""
        rng = np.random.default_rng([seed, *job])
        check = bayescheck.check_normality(
            POPULATIONS[self.population].draw(rng, job[0], self.effect or 0.0),
            max_skewness=self.max_skewness,
            max_excess_kurtosis=self.max_excess_kurtosis,
            target_error=_TARGET_ERROR,
            seed=int(rng.integers(2**31)),
        )
        practical = None if check.verdict.overruled_by else check.practical
        if practical is None or abs(practical.log_bf) < math.log(self.threshold):
            return 0
        # A bound settles only the side that it bounds away from 1.
        if practical.log_bf > 0:
            return int(practical.bound != "upper")
        return -int(practical.bound != "lower")
