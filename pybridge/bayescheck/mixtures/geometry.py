"""Where the mixture t-test's modes may lie, and the charts that straighten its ridges.

Stan's coordinates are theta[1], theta[2], d[1], d[2], sigma[1], sigma[2], m and, under H1, delta.
"""

import itertools
from dataclasses import dataclass

import numpy as np

from bayescheck.core.types import Floats
from bayescheck.engine.charts import AboveBound, BetweenBounds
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
class GroupsChart:
    """For each group, the coordinates that its data fix.

    While its components overlap, those are its log SD and d / sigma, in place of sigma and d. Once
    they are apart, they are the two components' means, in place of theta and d.
    """

    overlapping: tuple[bool, bool]
    _THETA, _GAP = BetweenBounds(), AboveBound()

    def to_stan(self, z: Floats) -> tuple[Floats, Floats | float]:
        u, slopes = z.copy(), []
        for g, overlapping in enumerate(self.overlapping):
            if overlapping:
                u[g], log_gap = self._THETA.to_stan(z[g]), self._GAP.to_stan(z[2 + g])
                u[4 + g] -= _log_sd_over_sigma(u[g], log_gap)
                u[2 + g] = log_gap + u[4 + g]
            else:
                mean = _group_mean(z, g)
                u[g], u[2 + g] = np.log((mean - z[g]) / (z[2 + g] - mean)), np.log(z[2 + g] - z[g])
            slopes.append(self._slope(z, g))
        return u, slopes[0] * slopes[1]

    def from_stan(self, u: Floats) -> tuple[Floats, Floats | float]:
        z = u.copy()
        for g, overlapping in enumerate(self.overlapping):
            if overlapping:
                log_gap = u[2 + g] - u[4 + g]
                z[g], z[2 + g] = self._THETA.from_stan(u[g]), self._GAP.from_stan(log_gap)
                z[4 + g] += _log_sd_over_sigma(u[g], log_gap)
            else:
                distance = np.exp(u[2 + g])
                z[g] = _group_mean(u, g) - distance / (1 + np.exp(-u[g]))
                z[2 + g] = z[g] + distance
        return z, self._slope(z, 0) * self._slope(z, 1)

    def suits(self, u: Floats) -> np.ndarray:
        return (self.overlapping == (u[2:4] - u[4:6] < np.log(_OVERLAP)).T).all(axis=1)

    def _slope(self, z: Floats, g: int) -> Floats:
        if self.overlapping[g]:
            return self._THETA.slope(z[g]) * self._GAP.slope(z[2 + g])
        mean = _group_mean(z, g)
        return 1 / ((mean - z[g]) * (z[2 + g] - mean))


CHARTS = tuple(GroupsChart((first, second)) for first in (True, False) for second in (True, False))


def _group_mean(points: Floats, g: int) -> Floats:
    return points[6] + (0.5 - g) * points[7:].sum(axis=0)


def _log_sd_over_sigma(logit_theta: Floats, log_gap: Floats) -> Floats:
    return 0.5 * np.log(1 + np.exp(2 * log_gap) / (2 + 2 * np.cosh(logit_theta)))
