"""A planned test. Its Bayes factor rises with t, so each threshold is a critical value of t."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special, stats
from scipy.optimize import elementwise

from bayescheck.core.types import Alternative, Floats
from bayescheck.effects.correlation import correlation_from_stats
from bayescheck.effects.options import single
from bayescheck.effects.sequential import innovations, running_mean
from bayescheck.effects.ttest import ttest_from_stats
from bayescheck.effects.ttest_model import DEFAULT_SCALE

TESTS = ("one-sample", "paired", "two-sample", "correlation")


@dataclass(frozen=True)
class Design:
    """``effect`` is the true δ or ρ, ``scale`` the Cauchy scale or κ, and n counts one group."""

    test: str
    effect: float
    threshold: float = 10.0
    alternative: Alternative = "two-sided"
    scale: float | None = None

    def __post_init__(self) -> None:
        limit = 1 if self.test == "correlation" else 10
        single(self.effect, "The effect", -limit, limit)
        # Plain floats, so that the design can be written as a call and saved.
        object.__setattr__(self, "threshold", single(self.threshold, "The threshold", 1, 1e12))
        if self.scale is not None:
            object.__setattr__(self, "scale", single(self.scale, "The scale", 0, math.inf))

    @property
    def description(self) -> str:
        """The hypotheses, the prior and the true effect, in words."""
        is_correlation = self.test == "correlation"
        name, sign = "δρ"[is_correlation], {"two-sided": "≠", "greater": ">", "less": "<"}
        prior = f"Cauchy scale {self.scale or DEFAULT_SCALE:.4g}"
        if is_correlation:
            prior = f"κ = {self.scale or 1:.4g}"
        h1 = f"{name} {sign[self.alternative]} 0 ({prior})"
        return f"H0: {name} = 0, H1: {h1}; in truth, {name} = {self.effect:g}"

    @property
    def signed_effect(self) -> float:
        """The effect, counted in the direction of H1."""
        return -self.effect if self.alternative == "less" else self.effect

    @property
    def h1_is_true(self) -> bool:
        """Whether the effect is one that H1 allows."""
        return self.effect != 0 if self.alternative == "two-sided" else self.signed_effect > 0

    def critical_values(self, n: Floats) -> Floats:
        """Return the t below which H0 has compelling evidence, and the t above which H1 has."""
        target = math.log(self.threshold) * np.array([[-1.0], [1.0]])
        low = np.full((2, n.size), 0.0 if self.alternative == "two-sided" else -12.0)

        def excess(stretched: Floats, n: Floats, target: Floats) -> Floats:
            # On these scales the curve is nearly straight, so few steps are needed.
            return np.arcsinh(self._log_bf(np.sinh(stretched), n) - target)

        found = elementwise.find_root(
            excess, (low, 12), args=(n, target), tolerances={"xatol": 1e-8}
        )
        unreached = np.where(found.f_bracket[0] > 0, low, 12)
        return np.sinh(np.where(found.success, found.x, unreached))

    def evidence(self, n: Floats) -> Floats:
        """Return the exact probabilities of compelling evidence for H0 and for H1."""
        limits = self.critical_values(n)
        below = self._cdf(limits, n)
        if self.alternative == "two-sided":
            below -= self._cdf(-limits, n)
        return np.clip([below[0], 1 - below[1]], 0, 1)

    def simulated_t(self, rng: np.random.Generator, n: int) -> Floats:
        """Return one study's t after 3, 4, ... n observations, to set against critical values."""
        x, y = rng.standard_normal((2, n))
        sizes, effect = np.arange(3, n + 1), self.signed_effect
        if self.test == "correlation":
            a, b = innovations(x), innovations(effect * x + math.sqrt(1 - effect**2) * y)
            xy, xx, yy = np.cumsum([a * b, a * a, b * b], axis=1)[:, 2:]
            t = xy * np.sqrt((sizes - 2) / (xx * yy - xy**2))
        else:
            groups = [x + effect, -y] if self.test == "two-sample" else [x + effect]
            squares = np.cumsum([innovations(g) ** 2 for g in groups], axis=1).sum(axis=0)[2:]
            t = running_mean(np.sum(groups, axis=0))[2:] * np.sqrt(sizes * (sizes - 1) / squares)
        return np.abs(t) if self.alternative == "two-sided" else t

    def _log_bf(self, t: Floats, n: Floats) -> Floats:
        side: Alternative = "greater" if self.alternative == "less" else self.alternative
        if self.test == "correlation":
            r, kappa = t / np.sqrt(t * t + n - 2), 1.0 if self.scale is None else self.scale
            return correlation_from_stats(r, n, kappa=kappa, alternative=side).log_bf10
        n2 = n if self.test == "two-sample" else None
        return ttest_from_stats(t, n, n2, scale=self.scale, alternative=side).log_bf10

    def _cdf(self, t: Floats, n: Floats) -> Floats:
        effect = self.signed_effect
        if self.test != "correlation":
            groups = 2 if self.test == "two-sample" else 1
            return _noncentral_cdf(t, groups * (n - 1), effect * np.sqrt(n / groups))
        # Given x's sum of squares, which is chi-squared, the slope's t is noncentral.
        z, weights = special.roots_hermitenorm(48)
        spread = np.sqrt(special.chdtri(n[:, None] - 1, special.ndtr(z).clip(max=1 - 1e-16)))
        given = _noncentral_cdf(
            t[..., None], n[:, None] - 2, spread * effect / (1 - effect**2) ** 0.5
        )
        return given @ weights / weights.sum()


def _noncentral_cdf(t: Floats, df: Floats, noncentrality: Floats) -> Floats:
    # SciPy returns NaN far out in the tails, where the answer is 0 or 1.
    value = stats.nct.cdf(t, df, noncentrality)
    return np.where(np.isnan(value), t > noncentrality, value)
