"""Random generators of the thesis's populations, as ``run_study`` calls them."""

import math

import numpy as np

from bayescheck.core.types import Floats


def normal(rng: np.random.Generator, n: int) -> Floats:
    """Draw from Normal(0, 1)."""
    return rng.standard_normal(n)


def mixture(rng: np.random.Generator, n: int, *, location: float, theta: float = 0.5) -> Floats:
    """Draw from θ Normal(location, 1) + (1 − θ) Normal(−location, 1)."""
    return rng.normal(np.where(rng.random(n) < theta, location, -location))


def skew_normal(rng: np.random.Generator, n: int, *, alpha: float, location: float = 0) -> Floats:
    """Draw from SkewNormal(location, 1, α)."""
    folded, free = rng.standard_normal((2, n))
    return location + (alpha * np.abs(folded) + free) / math.hypot(1, alpha)
