"""Posteriors with exact draws and known log normalising constants.

``known.R`` holds the same log densities, by the same names.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from scipy import stats
from scipy.special import betaln, gammaln, logsumexp

LOG_2PI = np.log(2 * np.pi)


@dataclass(frozen=True)
class Known:
    """``draw(rng, size)`` gives independent rows; ``log_density`` takes rows too."""

    title: str
    draw: Callable
    log_density: Callable
    logml: float
    lb: object = -np.inf
    ub: object = np.inf
    data: dict = field(default_factory=dict)


def binomial():
    return Known(
        "Binomial",
        lambda rng, size: rng.beta(3, 9, (size, 1)),
        lambda x: np.log(45) + 2 * np.log(x[:, 0]) + 8 * np.log1p(-x[:, 0]),
        np.log(45) + betaln(3, 9),
        lb=0,
        ub=1,
    )


def schools():
    """Rubin's (1981) eight schools: mu ~ N(0, 5), tau ~ half-Cauchy(5), non-centred."""
    y, se = np.array([28.0, 8, -3, 7, -1, 1, 18, 12]), np.array([15.0, 10, 16, 11, 9, 11, 10, 18])
    edges = np.linspace(-14, 8, 20_001)
    step, taus = edges[1] - edges[0], np.exp((edges[1:] + edges[:-1]) / 2)

    def given(tau):
        variances = se**2 + tau[:, None] ** 2
        precision = 1 / 25 + (1 / variances).sum(axis=1)
        mean = (y / variances).sum(axis=1) / precision
        twice = (np.log(variances) + LOG_2PI + y**2 / variances).sum(axis=1)
        return mean, precision, -(twice - mean**2 * precision + np.log(25 * precision)) / 2

    log_cells = given(taus)[2] + stats.halfcauchy.logpdf(taus, scale=5) + np.log(taus * step)

    def draw(rng, size):
        cells = rng.choice(taus, size, p=np.exp(log_cells - logsumexp(log_cells)))
        tau = cells * np.exp(step * rng.uniform(-0.5, 0.5, size))
        mean, precision, _ = given(tau)
        mu = rng.normal(mean, precision**-0.5)
        z_precision = 1 + (tau[:, None] / se) ** 2
        z_mean = tau[:, None] * (y - mu[:, None]) / se**2 / z_precision
        return np.column_stack([mu, tau, rng.normal(z_mean, z_precision**-0.5)])

    def log_density(x):
        mu, tau, z = x[:, :1], x[:, 1:2], x[:, 2:]
        likelihood = stats.norm.logpdf(y, mu + tau * z, se) + stats.norm.logpdf(z)
        prior = stats.norm.logpdf(mu, 0, 5) + stats.halfcauchy.logpdf(tau, scale=5)
        return likelihood.sum(axis=1) + prior[:, 0]

    lb = [-np.inf, 0, *[-np.inf] * 8]
    data = {"y": y.tolist(), "se": se.tolist()}
    return Known("Eight schools", draw, log_density, logsumexp(log_cells), lb=lb, data=data)


def regression(slopes=20, rows=50):
    """Variance ~ inverse gamma(2, 2); slopes ~ N(0, variance); correlated predictors."""
    rng = np.random.default_rng(0)
    design = rng.normal(size=(rows, slopes)) + rng.normal(size=(rows, 1))
    y = design @ rng.normal(size=slopes) + rng.normal(size=rows)
    covariance = np.linalg.inv(design.T @ design + np.eye(slopes))
    mean = covariance @ design.T @ y
    shape, rate = 2 + rows / 2, 2 + (y @ y - y @ design @ mean) / 2

    def draw(rng, size):
        variance = rate / rng.gamma(shape, size=(size, 1))
        noise = rng.multivariate_normal(np.zeros(slopes), covariance, size)
        return np.hstack([mean + np.sqrt(variance) * noise, variance])

    def log_density(x):
        beta, variance = x[:, :-1], x[:, -1]
        squares = ((y - beta @ design.T) ** 2).sum(axis=1) + (beta**2).sum(axis=1)
        normal = -squares / variance / 2 - (rows + slopes) / 2 * (LOG_2PI + np.log(variance))
        return normal + stats.invgamma.logpdf(variance, 2, scale=2)

    logml = stats.multivariate_t.logpdf(y, shape=np.eye(rows) + design @ design.T, df=4)
    lb, data = [*[-np.inf] * slopes, 0], {"design": design.tolist(), "y": y.tolist()}
    return Known("Linear regression", draw, log_density, logml, lb=lb, data=data)


def funnel(groups=9):
    def draw(rng, size):
        log_variance = rng.normal(0, 3, (size, 1))
        return np.hstack([rng.normal(0, np.exp(log_variance / 2), (size, groups)), log_variance])

    def log_density(x):
        effects = stats.norm.logpdf(x[:, :-1], 0, np.exp(x[:, -1:] / 2))
        return effects.sum(axis=1) + stats.norm.logpdf(x[:, -1], 0, 3)

    return Known("Neal's funnel", draw, log_density, 0.0)


def poisson(groups=30):
    """Rates with gamma(1, 1) priors and counts of 0, 1 and 2: skewed on any scale."""
    counts = np.arange(groups) % 3
    return Known(
        "Sparse Poisson rates",
        lambda rng, size: rng.gamma(counts + 1, 1 / 2, (size, groups)),
        lambda x: (counts * np.log(x) - 2 * x - gammaln(counts + 1)).sum(axis=1),
        -np.log(2) * (counts + 1).sum(),
        lb=0,
        data={"counts": counts.tolist()},
    )


def student(dimension=10, df=3):
    target = stats.multivariate_t(shape=(np.eye(dimension) + 1) / 2, df=df)
    return Known(
        f"Student-t, {df} df",
        lambda rng, size: target.rvs(size, random_state=rng),
        lambda x: np.atleast_1d(target.logpdf(x)),
        0.0,
        data={"df": df},
    )


def cauchy(dimension=3):
    return Known(
        "Independent Cauchys",
        lambda rng, size: rng.standard_cauchy((size, dimension)),
        lambda x: -np.log1p(x**2).sum(axis=1),
        dimension * np.log(np.pi),
    )


def modes(dimension=5):
    weights, centres, scales = np.array([[0.6, 0.3, 0.1], [-3.0, 2, 8], [1, 0.5, 1.5]])

    def draw(rng, size):
        chosen = rng.choice(3, (size, 1), p=weights)
        return rng.normal(centres[chosen], scales[chosen], (size, dimension))

    def log_density(x):
        parts = stats.norm.logpdf(x[..., None], centres, scales).sum(axis=1)
        return logsumexp(parts, b=weights, axis=1)

    return Known("Three modes", draw, log_density, 0.0)


def banana():
    def draw(rng, size):
        first = rng.normal(size=size)
        return np.column_stack([first, rng.normal(first**2, 0.5)])

    def log_density(x):
        return stats.norm.logpdf(x[:, 0]) + stats.norm.logpdf(x[:, 1], x[:, 0] ** 2, 0.5)

    return Known("Banana", draw, log_density, 0.0)


def autoregression(dimension=100, slope=0.7):
    lags = np.abs(np.subtract.outer(*[np.arange(dimension)] * 2))
    root = np.linalg.cholesky(slope**lags).T

    def log_density(x):
        steps = stats.norm.logpdf(x[:, 1:], slope * x[:, :-1], np.sqrt(1 - slope**2))
        return stats.norm.logpdf(x[:, 0]) + steps.sum(axis=1)

    return Known(
        "Correlated normal",
        lambda rng, size: rng.normal(size=(size, dimension)) @ root,
        log_density,
        0.0,
        data={"slope": slope},
    )


def hierarchy(groups=98):
    """Centred group means with unit noise: mu ~ N(0, 5), log tau ~ N(0, 1)."""
    y = np.random.default_rng(0).normal(1, np.sqrt(1 + 1.5**2), groups)
    grid, step = np.linspace(-6, 3, 20_001, retstep=True)

    def given(log_tau):
        variance = 1 + np.exp(2 * log_tau)
        precision = 1 / 25 + groups / variance
        mean = y.sum() / variance / precision
        twice = groups * (np.log(variance) + LOG_2PI) + y @ y / variance
        return mean, precision, -(twice - mean**2 * precision + np.log(25 * precision)) / 2

    log_cells = given(grid)[2] + stats.norm.logpdf(grid) + np.log(step)

    def draw(rng, size):
        log_tau = rng.choice(grid, (size, 1), p=np.exp(log_cells - logsumexp(log_cells)))
        log_tau += step * rng.uniform(-0.5, 0.5, (size, 1))
        mean, precision, _ = given(log_tau)
        mu, weight = rng.normal(mean, precision**-0.5), 1 / (1 + np.exp(-2 * log_tau))
        return np.hstack([rng.normal(mu + weight * (y - mu), np.sqrt(weight)), mu, log_tau])

    def log_density(x):
        theta, mu, log_tau = x[:, :-2], x[:, -2:-1], x[:, -1:]
        levels = stats.norm.logpdf(y, theta) + stats.norm.logpdf(theta, mu, np.exp(log_tau))
        return levels.sum(axis=1) + (stats.norm.logpdf(mu, 0, 5) + stats.norm.logpdf(log_tau))[:, 0]

    data = {"y": y.tolist()}
    return Known("Hierarchical normal", draw, log_density, logsumexp(log_cells), data=data)


def sticky_chains(model, rng, stickiness, chains=4, length=1000):
    """Return exact Markov chains that stay put with this probability, as Metropolis chains do."""
    fresh = model.draw(rng, chains * length).reshape(chains, length, -1)
    moves = np.where(rng.random((chains, length)) < stickiness, 0, np.arange(length))
    return np.take_along_axis(fresh, np.maximum.accumulate(moves, axis=1)[..., None], axis=1)


MODELS = [
    *(binomial, banana, cauchy, modes, schools, funnel),
    *(student, regression, poisson, hierarchy, autoregression),
]
