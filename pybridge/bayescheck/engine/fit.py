"""What users get of one fitted model: its evidence, priors, draws and their summaries."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from bayescheck.core.result import BULKY
from bayescheck.core.types import Floats
from bayescheck.engine.parameters import Parameter
from bayescheck.engine.posterior import Posterior
from bayescheck.engine.sampler import Evidence

DRAWS = 2000


@dataclass(frozen=True)
class Estimate:
    """A posterior's mean, SD, median and equal-tailed 95% interval."""

    mean: float
    sd: float
    median: float
    lower: float
    upper: float

    @classmethod
    def of_each(cls, draws: Mapping[str, Floats]) -> dict[str, Self]:
        """Summarise each of several equally long arrays of draws."""
        ordered = np.sort(list(draws.values()), axis=1)
        quantiles = ordered[:, (np.array([0.5, 0.025, 0.975]) * ordered.shape[1]).astype(int)]
        with np.errstate(invalid="ignore", over="ignore"):  # a Student-t's kurtosis can be infinite
            table = np.column_stack([ordered.mean(axis=1), ordered.std(axis=1, ddof=1), quantiles])
        return {name: cls(*row) for name, row in zip(draws, table.tolist(), strict=True)}

    def __str__(self) -> str:
        return f"{self.median:z.2f} [{self.lower:z.2f}, {self.upper:z.2f}]"


@dataclass(frozen=True, kw_only=True)
class ModelFit:
    """One model's log marginal likelihood and posterior, on the standardised scale."""

    logml: float
    mcse_logml: float
    niter: int
    effective_size: float
    parameters: tuple[Parameter, ...]
    summary: dict[str, Estimate]
    draws: dict[str, Floats] = field(metadata=BULKY, repr=False)

    @classmethod
    def of(cls, posterior: Posterior, evidence: Evidence, rng: np.random.Generator) -> Self:
        """Resample the weighted points into equally weighted draws, and summarise them."""
        batch = evidence.batch
        cumulative = np.cumsum(batch.weights)
        marks = (np.arange(DRAWS) + rng.random()) * (cumulative[-1] / DRAWS)
        chosen = rng.permutation(np.searchsorted(cumulative[:-1], marks, side="right"))
        draws = posterior.variables(batch.points[:, chosen])
        return cls(
            logml=evidence.logml,
            mcse_logml=evidence.mcse,
            niter=evidence.niter,
            effective_size=evidence.effective_size,
            parameters=tuple({p.name: p for p in posterior.problem.parameters}.values()),
            summary=Estimate.of_each(draws),
            draws=draws,
        )

    def thinned(self, count: int) -> Self:
        """Keep the first ``count`` draws, which are in random order. The summaries stand."""
        return replace(self, draws={name: all_[:count].copy() for name, all_ in self.draws.items()})


def log_bayes_factor(numerator: ModelFit, denominator: ModelFit) -> tuple[float, float]:
    """Return the log Bayes factor of two fits, and its Monte Carlo error."""
    error = math.hypot(numerator.mcse_logml, denominator.mcse_logml)
    return numerator.logml - denominator.logml, error
