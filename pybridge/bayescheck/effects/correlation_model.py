"""The exact likelihood of a correlation, under a beta prior stretched to (-1, 1)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from scipy import special
from scipy.special import cython_special

from bayescheck.core.types import Alternative, Floats
from bayescheck.effects.model import EffectModel
from bayescheck.effects.options import Interval, Numbers
from bayescheck.effects.quadrature import ROUNDING

# On one number these are several times quicker than NumPy's functions.
_FOR_NUMBERS: tuple[Any, ...] = (math.log, math.lgamma, cython_special.hyp2f1["double"])
_FOR_ARRAYS = (np.log, special.gammaln, special.hyp2f1)


@dataclass(frozen=True)
class CorrelationModel(EffectModel):
    """``u`` is Fisher's z of ρ."""

    support: ClassVar[Interval] = (-1.0, 1.0)

    r: Numbers
    n: Numbers
    kappa: Numbers

    def log_likelihood(self, u: Floats) -> Floats:
        # 1 - ρr = cosh(u - z) / (cosh u cosh z), in which nothing cancels as ρr nears 1.
        z, n = np.arctanh(self.r), self.n
        power = (n - 1.5) * (_log_cosh(z) - _log_cosh(u - z)) - _log_cosh(u) / 2
        argument = np.minimum((1 + self.r * np.tanh(u)) / 2, 1 - 1e-12)
        series = special.hyp2f1(0.5, 0.5, n - 0.5, argument)
        return power + np.log(series / special.hyp2f1(0.5, 0.5, n - 0.5, 0.5))

    def log_prior(self, u: Floats) -> Floats:
        return -2 / self.kappa * _log_cosh(u) - special.betaln(1 / self.kappa, 0.5)

    def landmarks(self) -> Sequence[tuple[Numbers, Numbers]]:
        return (0.0, np.sqrt(self.kappa / 2)), (np.arctanh(self.r), 1 / np.sqrt(self.n))

    def effect(self, u: Numbers) -> Numbers:
        return np.tanh(u)

    def unbounded(self, effect: Numbers) -> Numbers:
        return np.arctanh(effect)

    def log_slope(self, u: Floats) -> Numbers:
        return -2 * _log_cosh(u)

    def point_null_log_bf(self, alternative: Alternative) -> tuple[Numbers, Numbers]:
        if alternative != "two-sided":
            return super().point_null_log_bf(alternative)
        r, n, kappa = np.broadcast_arrays(self.r, self.n, self.kappa)
        easy = has_closed_form(r, n, kappa)
        log_bf, error = np.empty(r.shape), np.empty(r.shape)
        log_bf[easy], error[easy] = closed_form(r[easy], n[easy], kappa[easy])
        rest = CorrelationModel(r[~easy], n[~easy], kappa[~easy])
        log_bf[~easy], error[~easy] = rest.log_evidence([self.support])
        return log_bf, error


def has_closed_form(r: Numbers, n: Numbers, kappa: Numbers) -> Numbers:
    """Say where SciPy's ₂F₁ holds nine digits. Beyond, it can return NaN or infinity."""
    return (kappa >= 0.1) & (kappa <= 2) & ((r * r < 0.89) | ((n <= 100) & (r * r < 1 - 1e-10)))


def closed_form(r: Numbers, n: Numbers, kappa: Numbers) -> tuple[Numbers, Numbers]:
    """Return the two-sided log BF10 and its error, after Euler's transformation of ₂F₁."""
    log, log_gamma, hyp2f1 = _FOR_NUMBERS if type(r) is float else _FOR_ARRAYS
    a = 1 / kappa + 0.5
    c = a + (n - 1) / 2
    largest = log_gamma(c)
    ratio = log_gamma(c - 0.5) - largest + log_gamma(a) - log_gamma(a - 0.5)
    power = (2 * a - c) * log((1 - r) * (1 + r))
    log_bf = ratio + log(hyp2f1(a, a, c, r * r)) + power
    return log_bf, 1e-9 + ROUNDING * (largest + abs(power))


def _log_cosh(x: Numbers) -> Floats:
    size = np.abs(x)
    return np.log1p(2 * np.sinh(np.minimum(size, 20) / 2) ** 2) + np.maximum(size - 20, 0)
