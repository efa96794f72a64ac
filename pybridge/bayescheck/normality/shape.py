"""The sample's shape in its own terms, whatever the models say."""

import math
from dataclasses import dataclass

import numpy as np

from bayescheck.core.types import Floats
from bayescheck.engine.fit import Estimate
from bayescheck.engine.points import Points, Rules

_BOOTSTRAP_DRAWS = 1000
_OUTER_SHARE = 0.2
_MOST_DIP_POINTS = 5000


@dataclass(frozen=True, kw_only=True)
class Shape:
    """Skewness and tail weight (excess kurtosis) by Rubin's Bayesian bootstrap.

    ``right_tail_share`` is the share lying above the median among the fifth of the data that is
    furthest from it. Unlike skewness it stays near a half when only an outlier or two lie far out.
    """

    skewness: Estimate
    excess_kurtosis: Estimate
    right_tail_share: Estimate


def describe_shape(rules: Rules, rng: np.random.Generator) -> Shape:
    """Bootstrap the shape. A Gauss rule keeps the moments' means and covariances exactly."""
    points = rules.at(rules.first_level + 1)
    weights = rng.standard_gamma(points.weight, (_BOOTSTRAP_DRAWS, points.x.size))
    sums = weights @ np.vander(points.x - points.quantile(0.5), 5, increasing=True)
    m1, m2, m3, m4 = (sums[:, 1:] / sums[:, :1]).T
    variance = m2 - m1**2
    right, left = _outer_counts(rules.exact)
    draws = {
        "skewness": (m3 - 3 * m1 * m2 + 2 * m1**3) / variance**1.5,
        "excess_kurtosis": (m4 - 4 * m1 * m3 + 6 * m1**2 * m2 - 3 * m1**4) / variance**2 - 3,
        "right_tail_share": rng.beta(right + 0.5, left + 0.5, _BOOTSTRAP_DRAWS),
    }
    return Shape(**Estimate.of_each(draws))


def piled_end(points: Points, share: float = 0.1, lead: float = 2) -> str | None:
    """Name the end of the scale that has this share of the data, and this lead on other values."""
    runner_up, most = np.sort(points.weight)[-2:]
    if most < max(share * points.size, lead * runner_up, 3):
        return None
    return {0: "floor", points.x.size - 1: "ceiling"}.get(int(points.weight.argmax()))


def has_dip(points: Points) -> bool:
    """Say whether Hartigan's test finds a trough. It takes ties for modes, so they are spread."""
    import diptest

    if points.size < 4:
        return False
    ends = np.cumsum(points.weight)
    count = min(round(points.size), _MOST_DIP_POINTS)
    ranks = np.arange(0.5, count) * points.size / count
    value = np.searchsorted(ends, ranks)
    within = (ranks - ends[value]) / points.weight[value] + 0.5
    return bool(diptest.diptest(points.x[value] + within * np.median(np.diff(points.x)))[1] < 0.05)


def _outer_counts(points: Points) -> tuple[float, float]:
    offsets = points.x - points.quantile(0.5)
    # Two sorted runs, which a stable sort merges in one pass.
    order = np.argsort(np.abs(offsets), kind="stable")
    outer = Points(np.abs(offsets[order]), points.weight[order]).quantile(1 - _OUTER_SHARE)
    # Rounded scores lie equally far out on both sides, give or take floating-point error.
    radius = max(float(outer) * (1 - 1e-9), 1e-300)
    return points.weight[offsets >= radius].sum(), points.weight[offsets <= -radius].sum()


def unrounded(residuals: Floats, step: float) -> Floats:
    """Spread sorted residuals over the outcome's rounding step.

    A weak predictor turns each tied outcome into a tight cluster, which would pass for a mode.
    """
    # Multiples of the golden ratio fill an interval evenly, however few of them are taken.
    offsets = np.arange(residuals.size) * (math.sqrt(5) - 1) / 2 % 1 - 0.5
    return np.sort(residuals + step * offsets)
