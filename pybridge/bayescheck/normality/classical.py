"""The classical tests that the thesis sets beside its Bayes factors."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from bayescheck.core.types import Floats

# Quantiles of Stephens's D (√n − 0.01 + 0.85 / √n) under normality, from 400,000 simulated
# samples of 10 to 100. They serve above p = .10, where Dallal and Wilkinson's formula does not.
_STEPHENS_QUANTILES = (
    0.28,
    0.360,
    0.414,
    0.448,
    0.495,
    0.532,
    0.568,
    0.603,
    0.641,
    0.686,
    0.740,
    0.776,
    0.822,
)
_STEPHENS_TAILS = (1.0, 0.99, 0.95, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.15, 0.1)


@dataclass(frozen=True, kw_only=True)
class NormalityTest:
    """One classical test. Where it does not apply, ``note`` says why and the numbers are None."""

    name: str
    symbol: str
    statistic: float | None = None
    p_value: float | None = None
    note: str | None = None


def classical_tests(z: Floats) -> dict[str, NormalityTest]:
    """Run each test that applies to this sorted, standardised sample."""
    import diptest
    from scipy import stats

    tests: dict[str, tuple[str, str, int, float, Callable[[Floats], tuple[float, float]]]] = {
        "shapiro_wilk": ("Shapiro–Wilk", "W", 3, 5000, stats.shapiro),
        "dip": ("Hartigan's dip", "D", 4, 72_000, lambda z: diptest.diptest(z, sort_x=False)),
        "skewness": ("D'Agostino's skewness", "z", 8, math.inf, _skewness_test),
        "kurtosis": ("Anscombe–Glynn's kurtosis", "z", 20, math.inf, stats.kurtosistest),
        "lilliefors": ("Lilliefors", "D", 5, math.inf, _lilliefors),
    }
    results = {}
    for key, (name, symbol, fewest, most, test) in tests.items():
        if fewest <= z.size <= most:
            statistic, p_value = map(float, test(z))
            results[key] = NormalityTest(
                name=name, symbol=symbol, statistic=statistic, p_value=p_value
            )
        else:
            needed = f"n ≥ {fewest}" if z.size < fewest else f"n ≤ {most:,}"
            results[key] = NormalityTest(name=name, symbol=symbol, note=f"needs {needed}")
    kurtosis = results["kurtosis"]
    # Below about −1.3 the test's cube root changes sign, and flat data would pass for peaked ones.
    if (kurtosis.statistic or 0) > 5 and np.mean((z * z) ** 2) < 2:
        note = "kurtosis too low for it"
        results["kurtosis"] = replace(kurtosis, statistic=None, p_value=None, note=note)
    return results


def _skewness_test(z: Floats) -> tuple[float, float]:
    """SciPy takes a skewness of exactly 0, which symmetric ratings have, for one standard error."""
    from scipy.stats import skewtest

    return (0.0, 1.0) if abs(z @ (z * z)) < 1e-13 * z.size else skewtest(z)


def _lilliefors(z: Floats) -> tuple[float, float]:
    """Return D and its p-value by Dallal and Wilkinson (1986).

    statsmodels has this test, but importing it would double the time of a whole command.
    """
    n = z.size
    distance = float(np.abs(special.ndtr(z) - np.arange(0.5, n) / n).max()) + 0.5 / n
    d, m = (distance, n) if n <= 100 else (distance * (n / 100) ** 0.49, 100)
    log_p = -7.01256 * d**2 * (m + 2.78019) + 2.99587 * d * math.sqrt(m + 2.78019)
    p_value = math.exp(log_p - 0.122119 + 0.974598 / math.sqrt(m) + 1.67997 / m)
    if p_value > 0.1:
        modified = d * (math.sqrt(m) - 0.01 + 0.85 / math.sqrt(m))
        p_value = float(np.interp(modified, _STEPHENS_QUANTILES, _STEPHENS_TAILS))
    return distance, p_value
