"""The sampler's parts, on densities that need no Stan."""

import numpy as np
import pytest
from scipy import special, stats

from bayescheck.engine.charts import AboveBound, BetweenBounds, NaturalChart, Stretched
from bayescheck.engine.modes import find_modes
from bayescheck.engine.sampler import adapt, estimate_evidence
from bayescheck.mixtures import geometry
from bayescheck.normality import charts

CHARTS = [
    (NaturalChart({0: Stretched(1, 0.3), 1: AboveBound(), 2: BetweenBounds()}), 4),
    (charts.OverlapChart(), 4),
    (charts.BarelyBimodalChart(), 4),
    (charts.MildSkewChart(), 3),
    (charts.EdgeChart(-1.2, 1, 0.02), 3),
    (charts.SpikeChart(0.4), 3),
    *((chart, 8) for chart in geometry.CHARTS),
]


@pytest.mark.parametrize(("chart", "dimension"), CHARTS)
def test_charts_invert_and_know_their_jacobians(chart, dimension):
    u = np.random.default_rng(0).normal(size=(dimension, 20))
    z, jacobian = chart.from_stan(u)
    back, forward_jacobian = chart.to_stan(z)
    assert back == pytest.approx(u)
    assert forward_jacobian == pytest.approx(jacobian)
    steps = 1e-6 * np.eye(dimension)[:, :, None]
    slopes = np.array([chart.to_stan(z + h)[0] - chart.to_stan(z - h)[0] for h in steps]) / 2e-6
    assert np.abs(np.linalg.det(slopes.T)) == pytest.approx(jacobian, rel=1e-5)


@pytest.mark.parametrize("dimension", range(1, 9))
def test_a_normal_density_is_recovered_exactly(dimension):
    root = np.random.default_rng(dimension).normal(size=(dimension, dimension)) / 1e3
    normal = stats.multivariate_normal(np.ones(dimension), root @ root.T + 1e-7 * np.eye(dimension))
    mode = find_modes(lambda u: normal.logpdf(u.T), [NaturalChart({})], np.zeros((dimension, 1)))
    assert mode.centers[0] == pytest.approx(normal.mean, abs=1e-6)
    assert mode.factors[0] @ mode.factors[0].T == pytest.approx(normal.cov, abs=1e-9)


def three_modes(points):
    """Masses 5, 2 and 0.01, with widths from 1e-6 to 1; the second is a banana."""
    x, y = points
    parts = [
        np.log(5) + stats.norm.logpdf(x, 40, 1e-6) + stats.norm.logpdf(y, 0, 1),
        np.log(2) + stats.norm.logpdf(x) + stats.norm.logpdf(y, x**2 / 2, 0.3),
        np.log(0.01) + stats.norm.logpdf(x, -30, 0.1) + stats.norm.logpdf(y, -30, 0.1),
    ]
    return special.logsumexp(parts, axis=0)


class Unbent:
    """Straightens the banana, as each built-in model's charts do its ridges."""

    def to_stan(self, z):
        return np.array([z[0], z[1] + z[0] ** 2 / 2]), 1.0

    def from_stan(self, u):
        return np.array([u[0], u[1] - u[0] ** 2 / 2]), 1.0

    def suits(self, u):
        return np.abs(u[0]) < 10


def test_every_mode_counts_and_the_error_is_true():
    starts = np.array([[40 + 3e-6, 1, 0.5, -29.0], [1, 1, 0, -31.0]])
    modes = find_modes(three_modes, [NaturalChart({}), Unbent()], starts)
    assert sorted(modes.centers[:, 0]) == pytest.approx([-30, 0, 40], abs=0.5)
    runs = []
    for seed in range(200):
        rng = np.random.default_rng(seed)
        runs.append(estimate_evidence(three_modes, adapt(three_modes, modes, rng)[0], 0.005, rng))
    errors = np.array([run.logml for run in runs]) - np.log(7.01)
    actual = np.sqrt(np.mean(errors**2))
    assert actual < 0.005
    assert 0.7 < np.mean([run.mcse for run in runs]) / actual < 1.5
