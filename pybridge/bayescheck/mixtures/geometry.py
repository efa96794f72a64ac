"""Where the mixture t-test's modes may lie, and the charts that straighten its ridges.

Stan's coordinates are theta[1], theta[2], d[1], d[2], sigma[1], sigma[2], m and, under H1, delta.
"""

import itertools
from dataclasses import dataclass

import numpy as np

from bayescheck.core.types import Floats
from bayescheck.engine.charts import AboveBound, BetweenBounds, NaturalChart
from bayescheck.engine.cuts import cut_sample, mean_and_sd
from bayescheck.engine.points import Points

_BEST_CUTS = 2
_OVERLAP = 3.0  # in units of sigma


def starts(first: Points, second: Points, has_effect: bool) -> list[Floats]:
    """Combine each way of fitting one group with each way of fitting the other.

    Under H0 each combination is a path of common means, from one group's mean to the other's.
    """
    means = np.array([[mean_and_sd(first)[0]], [mean_and_sd(second)[0]]])
    if has_effect:
        centers, location = means, [means.mean(axis=0), means[0] - means[1]]
    else:
        centers = np.tile(np.linspace(means[0, 0], means[1, 0], 9), (2, 1))
        location = [centers[0]]
    ways = [_group_starts(*pair) for pair in zip((first, second), centers, strict=True)]
    return [
        np.column_stack([*np.stack(pair, axis=1).reshape(6, -1), *location])
        for pair in itertools.product(*ways)
    ]


def _group_starts(points: Points, centers: Floats) -> list[Floats]:
    """Return ways for a group to have these means, each as rows of theta, d and sigma."""
    n, (mean, sd), cuts = points.size, mean_and_sd(points), cut_sample(points)
    shift = centers - mean
    spread = np.hypot(sd, shift)
    ways: list[tuple[Floats | float, ...]] = [(0.5, 0.8 * spread, 0.92 * spread)]

    share = cuts.upper_share
    cost = np.log(cuts.sd) - share * np.log(share) - (1 - share) * np.log(1 - share)
    cost = n * cost + 50 * (share - 0.5) ** 2
    padded = np.pad(cost, 1, constant_values=np.inf)
    dips = np.flatnonzero((cost < padded[:-2]) & (cost <= padded[2:]))
    for cut in {*dips[np.argsort(cost[dips])[:_BEST_CUTS]], np.abs(share - 0.5).argmin()}:
        distance = cuts.upper_mean[cut] - cuts.lower_mean[cut]
        theta = ((centers - cuts.lower_mean[cut]) / distance).clip(0.5 / n, 1 - 0.5 / n)
        missed = centers - cuts.lower_mean[cut] - theta * distance
        ways.append((theta, distance, np.hypot(cuts.sd[cut], missed)))

    if np.abs(shift).max() > sd / np.sqrt(n):
        # A far component that holds no data can carry the mean away from where the data are.
        theta = np.cbrt(shift**2 / (2 * n)).clip(0.5 / n, 0.5)
        ways.append((np.where(shift > 0, theta, 1 - theta), np.abs(shift) / theta + 1e-3, sd))
    return [np.array(np.broadcast_arrays(*way, centers)[:3]) for way in ways]


@dataclass(frozen=True)
class OverlapChart:
    """For the groups whose components overlap: log SD and d / sigma, in place of sigma and d."""

    groups: tuple[int, ...]
    _ROOTS = NaturalChart(
        {0: BetweenBounds(), 1: BetweenBounds(), 2: AboveBound(), 3: AboveBound()}
    )

    def to_stan(self, z: Floats) -> tuple[Floats, Floats | float]:
        u, jacobian = self._ROOTS.to_stan(z)
        for g in self.groups:
            u[4 + g] -= _log_sd_over_sigma(u[g], u[2 + g])
            u[2 + g] += u[4 + g]
        return u, jacobian

    def from_stan(self, u: Floats) -> tuple[Floats, Floats | float]:
        sheared = u.copy()
        for g in self.groups:
            sheared[2 + g] -= u[4 + g]
            sheared[4 + g] += _log_sd_over_sigma(u[g], sheared[2 + g])
        return self._ROOTS.from_stan(sheared)

    def suits(self, u: Floats) -> np.ndarray:
        return np.all([u[2 + g] - u[4 + g] < np.log(_OVERLAP) for g in self.groups], axis=0)


CHARTS = (OverlapChart((0,)), OverlapChart((1,)), OverlapChart((0, 1)))


def _log_sd_over_sigma(logit_theta: Floats, log_gap: Floats) -> Floats:
    return 0.5 * np.log(1 + np.exp(2 * log_gap) / (2 + 2 * np.cosh(logit_theta)))
