"""Splitting a sample in two, as starting values for a mixture of two normals."""

from dataclasses import dataclass

import numpy as np

from bayescheck.core.types import Floats
from bayescheck.engine.points import Points

_EVEN_CUTS = 16
_MOST_GAPS = 100


@dataclass(frozen=True)
class Cuts:
    """For each cut, from the lowest: both parts' means, their pooled SD, and the upper share."""

    lower_mean: Floats
    upper_mean: Floats
    sd: Floats
    upper_share: Floats


def cut_sample(points: Points) -> Cuts:
    """Cut at even steps, at the widest gaps, and one, two and three values from either end."""
    x, weight, last = points.x, points.weight, points.x.size - 1
    # In a long tail each gap can hold a mode, and larger samples have more such gaps.
    gaps = np.argsort(np.diff(x))[-min(4 + int(np.sqrt(points.size) / 2), _MOST_GAPS) :] + 1
    even = np.arange(1, _EVEN_CUTS) * x.size // _EVEN_CUTS
    places = np.concatenate([gaps, even, [1, 2, 3, last - 2, last - 1, last]])
    is_upper = np.arange(x.size) >= np.unique(places.clip(1, last))[:, None]
    upper, lower = is_upper * weight, ~is_upper * weight
    upper_mean, lower_mean = upper @ x / upper.sum(axis=1), lower @ x / lower.sum(axis=1)
    deviations = x - np.where(is_upper, upper_mean[:, None], lower_mean[:, None])
    sd = np.sqrt(deviations**2 @ weight / points.size)
    return Cuts(lower_mean, upper_mean, sd, upper.sum(axis=1) / points.size)


def mean_and_sd(points: Points) -> tuple[float, float]:
    """Return the sample's mean and its SD with divisor n."""
    mean = float(points.weight @ points.x) / points.size
    return mean, float(np.sqrt(points.weight @ (points.x - mean) ** 2 / points.size))
