"""Seeded samples of awkward shapes."""

from collections.abc import Callable

import numpy as np

Generator = np.random.Generator


def _clusters(rng: Generator, n: int) -> np.ndarray:
    count = rng.integers(2, 6)
    which = rng.choice(count, n, p=rng.dirichlet(np.ones(count)))
    widths = 10 ** rng.uniform(-3, 0) * 10 ** rng.uniform(-0.5, 0.5, count)
    return rng.normal(0, 3, count)[which] + widths[which] * rng.normal(size=n)


def _outliers(rng: Generator, n: int) -> np.ndarray:
    x, count = rng.normal(size=n), min(rng.integers(1, 4), n - 2)
    x[:count] = rng.choice([-1, 1], count) * 10 ** rng.uniform(0.5, 4, count)
    return x


def _two_normals(rng: Generator, n: int) -> np.ndarray:
    return rng.normal(size=n) + rng.uniform(0.5, 6) * (rng.random(n) < rng.uniform(0.01, 0.5))


SHAPES: dict[str, Callable[[Generator, int], np.ndarray]] = {
    "normal": lambda rng, n: rng.normal(size=n),
    "uniform": lambda rng, n: rng.random(n),
    "U-shaped": lambda rng, n: rng.beta(0.3, rng.uniform(0.2, 0.6), n),
    "gamma": lambda rng, n: rng.gamma(10 ** rng.uniform(-0.7, 2), size=n),
    "lognormal": lambda rng, n: -rng.lognormal(0, rng.uniform(0.1, 2.5), n),
    "half-normal": lambda rng, n: np.abs(rng.normal(size=n)),
    "Student-t": lambda rng, n: rng.standard_t(10 ** rng.uniform(-0.1, 1.5), n),
    "Laplace": lambda rng, n: rng.laplace(size=n),
    "ex-Gaussian": lambda rng, n: rng.normal(size=n) + rng.exponential(rng.uniform(0.3, 4), n),
    "two normals": _two_normals,
    "clusters": _clusters,
    "outliers": _outliers,
    "missing code": lambda rng, n: np.append(rng.normal(3, 1, n - 1).round(1), -9999),
    "Likert": lambda rng, n: rng.choice(7, n, p=rng.dirichlet(np.ones(7))).astype(float),
    "counts": lambda rng, n: rng.poisson(10 ** rng.uniform(-0.2, 1.3), n).astype(float),
    "zero-inflated": lambda rng, n: (
        rng.lognormal(size=n) * (rng.random(n) < rng.uniform(0.45, 0.8))
    ),
    "ceiling": lambda rng, n: np.minimum(rng.normal(size=n), rng.uniform(0, 1.5)),
    "rounded": lambda rng, n: (rng.normal(size=n) * 10 ** rng.uniform(-0.1, 1.5)).round(),
}


def awkward_sample(number: int, largest: int = 100_000) -> tuple[str, np.ndarray]:
    """Return sample ``number``: n is log-uniform from 3, and it has three distinct values."""
    rng, name = np.random.default_rng([2027, number]), list(SHAPES)[number % len(SHAPES)]
    while True:
        x = SHAPES[name](rng, round(np.exp(rng.uniform(np.log(3), np.log(largest)))))
        if np.unique(x).size >= 3:
            return name, x
