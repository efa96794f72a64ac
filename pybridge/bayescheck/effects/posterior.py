"""What follows from an effect's posterior: intervals, density curves and the mass in a ROPE."""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from bayescheck.core.types import Floats
from bayescheck.effects.model import EffectModel
from bayescheck.effects.options import Interval

# Each round of the search for the shortest interval narrows it a hundredfold.
_SEARCH = np.linspace(0, 1, 201)


@dataclass(frozen=True, kw_only=True)
class Posterior:
    """An effect's median and credible intervals. ``hdi`` is the shortest interval of that mass."""

    parameter: str
    median: float
    mass: float
    equal_tailed: Interval
    hdi: Interval


@dataclass(frozen=True, kw_only=True)
class Densities:
    """The two-sided prior and posterior densities at increasing values of the effect."""

    effect: Floats
    prior: Floats
    posterior: Floats


@dataclass(frozen=True, kw_only=True)
class Masses:
    """Posterior probabilities that the effect is below, inside and above a ROPE."""

    below: float
    inside: float
    above: float


@dataclass(frozen=True, kw_only=True)
class SpikeAndSlab:
    """A region of practical equivalence (ROPE), judged by mass and by Kruschke's rule.

    ``averaged`` mixes H0 and H1 by their posterior probabilities. ``slab``, ``hdi`` and
    ``decision`` use the continuous two-sided prior alone.
    """

    rope: Interval
    prior_odds: float
    probability_h1: float
    averaged: Masses
    slab: Masses
    hdi: Interval
    decision: Literal["accept", "reject", "undecided"]


def quantile_function(model: EffectModel, with_data: bool = True) -> Callable[[Floats], Floats]:
    """Return the quantile function of the two-sided posterior, or of the prior."""
    ((_, integral),) = model.integrals([model.support], with_data)
    unbounded, (lowest, highest) = integral.quantile_function(), model.support

    def quantile(probability: Floats) -> Floats:
        inner = np.where(probability < 1, model.effect(unbounded(probability)), highest)
        return np.where(probability > 0, inner, lowest)

    return quantile


def summarise(parameter: str, quantile: Callable[[Floats], Floats], mass: float) -> Posterior:
    """Return the median, the equal-tailed interval and the shortest interval."""
    lower, median, upper = quantile(np.array([1 - mass, 1, 1 + mass]) / 2).tolist()
    start, stop = 0.0, 1 - mass
    for _ in range(3):
        tails = start * (1 - _SEARCH) + stop * _SEARCH
        limits = quantile(np.array([tails, 1 - (1 - mass - tails)]))
        best = int(np.argmin(limits[1] - limits[0]))
        start, stop = tails[max(best - 1, 0)], tails[min(best + 1, tails.size - 1)]
    hdi = float(limits[0, best]), float(limits[1, best])
    return Posterior(
        parameter=parameter, median=median, mass=mass, equal_tailed=(lower, upper), hdi=hdi
    )


def densities(model: EffectModel, points: int = 200) -> Densities:
    """Return curves that cover the posterior, the null value and the prior's bulk."""
    posterior = quantile_function(model)(np.array([1e-4, 1 - 1e-4]))
    prior = quantile_function(model, with_data=False)(np.array([0.12, 0.88]))
    span = np.concatenate([posterior, prior, [model.null_value]])
    ranges = [posterior, prior, (span.min(), span.max())]
    if np.isfinite(model.support).all():
        ranges.append(model.support)
    grids = [np.linspace(start, stop, points) for start, stop in np.array(ranges)]
    effect = np.unique(np.concatenate([*grids, [model.null_value]]))
    effect = effect[(model.support[0] + 1e-300 < effect) & (effect < model.support[1])]
    u = model.unbounded(effect)
    log_prior = model.log_prior(u) - model.log_slope(u)
    log_posterior = log_prior + model.log_likelihood(u) - model.log_evidence([model.support])[0]
    return Densities(effect=effect, prior=np.exp(log_prior), posterior=np.exp(log_posterior))


def masses(model: EffectModel, regions: Sequence[Interval], rope: Interval) -> Floats:
    """Return the mass below, inside and above the ROPE, of the posterior cut to ``regions``."""
    limits: list[float] = [-math.inf, rope[0], rope[1], math.inf]
    overlaps = [
        (part, (max(start, lower), min(stop, upper)))
        for part, (start, stop) in enumerate(itertools.pairwise(limits))
        for lower, upper in regions
        if max(start, lower) < min(stop, upper)
    ]
    parts, pieces = zip(*overlaps, strict=True)
    logs = model.log_masses(pieces)[0]
    weights = np.bincount(parts, np.exp(logs - logs.max()), 3)
    return weights / weights.sum()
