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
_SERIES_TERMS, _SERIES_TOLERANCE, _POCH_ERROR = 120, 1e-7, 1e-10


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
        r, n, kappa = np.broadcast_arrays(self.r, self.n, self.kappa)
        log_bf, error = np.empty(r.shape), np.empty(r.shape)
        if alternative == "two-sided":
            easy = has_closed_form(r, n, kappa)
            log_bf[easy], error[easy] = closed_form(r[easy], n[easy], kappa[easy])
        else:
            sign = 1 if alternative == "greater" else -1
            log_bf[...], error[...] = positive_series(sign * self.r, self.n, self.kappa)
            easy = error < _SERIES_TOLERANCE
        if not easy.all():
            rest = CorrelationModel(r[~easy], n[~easy], kappa[~easy])
            log_bf[~easy], error[~easy] = rest.log_evidence(self.regions(alternative, None))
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


def positive_series(r: Numbers, n: Numbers, kappa: Numbers) -> tuple[Numbers, Numbers]:
    """Return log BF for ρ > 0 and its error, which is large or NaN where the series will not do.

    With m = (n − 1)/2 + 1/κ, the Bayes factor is the sum over k of
    [Γ((n − 1 + k)/2) / Γ((n − 1)/2)]² (2r)^k / k! × B((k + 1)/2, m) / B(1/2, 1/κ).
    """
    m, square, sums, last = (n - 1) / 2 + 1 / kappa, r * r, [], 0.0
    with np.errstate(all="ignore"):
        for parity in (0, 1):
            total = term = 1.0
            for k in range(parity, _SERIES_TERMS, 2):
                term = term * (square * (n + (k - 1)) ** 2 / ((k + 2) * (2 * m + (k + 1))))
                total = total + term
            sums.append(total)
            last = last + term / total
        even = sums[0] / special.poch(m, 0.5)
        odd = sums[1] * 2 * r * special.poch((n - 1) / 2, 0.5) ** 2 / (m * math.sqrt(math.pi))
        # The odd terms cancel the even ones where r < 0, and what is left out may fall slowly.
        error = (_POCH_ERROR + 10 * last / (1 - square)) * abs(even / (even + odd))
        log_bf = np.log((even + odd) * special.poch(1 / kappa, 0.5))
        return log_bf, error + ROUNDING * abs(log_bf)


def _log_cosh(x: Numbers) -> Floats:
    size = np.abs(x)
    return np.log1p(2 * np.sinh(np.minimum(size, 20) / 2) ** 2) + np.maximum(size - 20, 0)
