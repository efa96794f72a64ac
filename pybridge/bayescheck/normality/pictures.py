"""The numbers behind the normality figures, in the data's own units and of bounded size."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy import special

from bayescheck.core.types import Floats
from bayescheck.engine.fit import ModelFit
from bayescheck.engine.points import Points
from bayescheck.normality.hypotheses import NULL
from bayescheck.normality.predictive import order_statistic_band, predictive_cdf

_MOST_BINS = 60
_MOST_QUANTILES = 300
_CURVE_STEPS = 240
_CURVE_DRAWS = 100


@dataclass(frozen=True, kw_only=True)
class Digest:
    """What is kept of the sample, on the models' scale: ``center + scale * x`` is the data's own.

    ``points`` stand in for it in later fits. The histogram leaves out ``off_scale`` far outliers.
    """

    center: float
    scale: float
    points: Points
    bin_edges: Floats
    bin_counts: Floats
    off_scale: int
    ranks: Floats
    order_statistics: Floats


@dataclass(frozen=True, kw_only=True)
class Picture:
    """A histogram with each model's posterior predictive density, and a Q–Q plot with its band."""

    bin_edges: Floats
    bin_densities: Floats
    off_scale: int
    grid: Floats
    densities: dict[str, Floats]
    normal_quantiles: Floats
    sample_quantiles: Floats
    normal_line: Floats
    band_lower: Floats
    band_upper: Floats


def digest(exact: Points, kept: Points, center: float, scale: float) -> Digest:
    """Reduce a sample to its histogram, a few hundred order statistics, and ``kept``."""
    n = exact.size
    cumulative = np.concatenate([[0], np.cumsum(exact.weight)])
    edges = _bin_edges(exact)
    counts = np.diff(cumulative[np.searchsorted(exact.x, edges)])
    ranks = np.arange(1.0, min(n, _MOST_QUANTILES) + 1)
    if (
        n > _MOST_QUANTILES
    ):  # evenly spaced on the normal scale, so that the tails keep their detail
        scores = np.linspace(-1, 1, _MOST_QUANTILES) * special.ndtri(1 - 0.5 / n)
        ranks = np.unique(np.rint(special.ndtr(scores) * n + 0.5).clip(1, n))
    return Digest(
        center=center,
        scale=scale,
        points=kept,
        bin_edges=edges,
        bin_counts=counts,
        off_scale=round(n - counts.sum()),
        ranks=ranks,
        order_statistics=exact.x[np.searchsorted(cumulative, ranks) - 1],
    )


def picture(
    sample: Digest, fits: Mapping[str, ModelFit], size: int, rng: np.random.Generator
) -> Picture:
    """Work out the curves, and return everything in the data's units."""

    def in_units(x: Floats) -> Floats:
        return sample.center + sample.scale * x

    low, high = sample.bin_edges[[0, -1]]
    steps = np.linspace(low - 0.05 * (high - low), high + 0.05 * (high - low), _CURVE_STEPS + 1)
    normal_quantiles = special.ndtri((sample.ranks - 0.375) / (size + 0.25))
    null = fits[NULL]
    band_lower, band_upper = in_units(order_statistic_band(null, sample.ranks, size, rng))
    return Picture(
        bin_edges=in_units(sample.bin_edges),
        bin_densities=sample.bin_counts / size / np.diff(sample.bin_edges) / sample.scale,
        off_scale=sample.off_scale,
        grid=in_units((steps[1:] + steps[:-1]) / 2),
        densities={
            name: np.diff(predictive_cdf(name, fit, steps, _CURVE_DRAWS))
            / np.diff(steps)
            / sample.scale
            for name, fit in fits.items()
        },
        normal_quantiles=normal_quantiles,
        sample_quantiles=in_units(sample.order_statistics),
        normal_line=in_units(
            null.summary["mu"].mean + null.summary["sigma"].mean * normal_quantiles
        ),
        band_lower=band_lower,
        band_upper=band_upper,
    )


def _bin_edges(points: Points) -> Floats:
    """Return equal bins that leave out far outliers, and do not alias with rounded values."""
    low, high = points.quantile(np.array([0.025, 0.975]))
    reach = 1.5 * (high - low) or np.inf
    x = points.x[
        np.searchsorted(points.x, low - reach) : np.searchsorted(points.x, high + reach, "right")
    ]
    span = x[-1] - x[0]
    width = span / np.clip(3 * points.size ** (1 / 3), 5, _MOST_BINS)
    step = max(np.diff(x).min(), 1e-6 * width)
    width = step * max(round(width / step), 1)
    return x[0] - step / 2 + width * np.arange(np.floor((span + step / 2) / width) + 2)
