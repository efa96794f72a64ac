"""Posteriors under the Zellner-Siow prior: the variance explained, and each coefficient."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy import special

from bayescheck.core.types import Alternative, Floats
from bayescheck.effects.g_prior import GPrior
from bayescheck.effects.model import EffectModel
from bayescheck.effects.options import Interval, Numbers
from bayescheck.effects.posterior import Posterior, summarise
from bayescheck.effects.quadrature import Rows, integrate
from bayescheck.effects.special import log_scaled_kummer, log_sum_exp


@dataclass(frozen=True)
class RegressionModel(EffectModel):
    """``odds`` is R²/(1 - R²). ``u`` is log f², and the effect is ρ² = f²/(1 + f²).

    The prior on the coefficients makes f²/scale² beta-prime(p/2, 1/2), and R² depends on them
    only through the noncentrality n f².
    """

    support: ClassVar[Interval] = (0.0, 1.0)

    odds: Numbers
    n: Numbers
    p: Numbers
    scale: Numbers

    @property
    def fit(self) -> GPrior:
        """The same model as a mixture over g."""
        return GPrior(self.odds, self.n - 1, self.p, self.n * self.scale**2)

    def log_likelihood(self, u: Floats) -> Floats:
        half = self.n * np.exp(np.minimum(u, 100)) / 2 / (1 + self.odds)
        a, b = np.asarray((self.n - 1) / 2), np.asarray(self.p / 2)
        return log_scaled_kummer(a, b, half * self.odds) - half

    def log_prior(self, u: Floats) -> Floats:
        v = u - 2 * np.log(self.scale)
        kernel = self.p * special.log_expit(v) + special.log_expit(-v)
        return kernel / 2 - special.betaln(self.p / 2, 0.5)

    def landmarks(self) -> Sequence[tuple[Numbers, Numbers]]:
        excess = np.maximum(self.odds * (self.n - self.p - 1) - self.p, 1)
        width = np.sqrt(4 / excess + 2 / (self.n - self.p))
        return (np.log(self.p * self.scale**2), 1.0), (np.log(excess / self.n), width)

    def effect(self, u: Numbers) -> Numbers:
        return special.expit(u)

    def unbounded(self, effect: Numbers) -> Numbers:
        return special.logit(effect)

    def log_slope(self, u: Floats) -> Numbers:
        return special.log_expit(u) + special.log_expit(-u)

    def point_null_log_bf(self, alternative: Alternative) -> tuple[Numbers, Numbers]:
        fit = self.fit
        return fit.log_bf() if all(type(value) is float for value in fit) else fit.log_bfs()

    def slope_posterior(self, name: str, slope: float, se: float, mass: float) -> Posterior:
        """Summarise a coefficient, given its least-squares estimate and standard error.

        Given g it is a Student-t with n - 1 degrees of freedom, shrunk by g/(1 + g).
        """
        g, log_weights = self.fit.posterior_of_g()
        df, centres = self.n - 1, -slope / se / (1 + g)
        variances = g / (1 + g) * (1 + self.odds / (1 + g)) * (df - self.p) / df

        def log_density(x: Floats, _: Rows) -> Floats:
            kernel = np.log1p((x[..., None] - centres) ** 2 / (df * variances))
            return log_sum_exp(log_weights - np.log(variances) / 2 - (df + 1) / 2 * kernel)

        mode = np.argmax(log_weights)
        edges = centres[mode] + np.sqrt(variances[mode]) * np.sinh(np.arange(-25.0, 26))
        quantile = integrate(log_density, edges[None]).quantile_function()
        return summarise(name, lambda probability: slope + se * quantile(probability), mass)
