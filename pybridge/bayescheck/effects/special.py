"""Logs of special functions, in ranges where SciPy's own overflow or underflow."""

import numpy as np
from scipy import special

from bayescheck.core.types import Floats
from bayescheck.effects.options import Numbers

_LAGUERRE_NODES, _LAGUERRE_WEIGHTS = np.polynomial.laguerre.laggauss(6)
_FAR_TAIL = 40.0

# A trapezoid rule in standard deviations, stretched to the left, where the tail is exponential.
_STEPS = np.arange(-8, 7.6, 0.4)
_STRETCH = np.exp(-(_STEPS + 3) / 1.2)
_CHI_NODES, _CHI_WEIGHTS = _STEPS - _STRETCH, 1 + _STRETCH / 1.2


def log_sum_exp(terms: Floats) -> Floats:
    """Sum finite terms along the last axis, in logs. SciPy's function is slow on small arrays."""
    peak = terms.max(axis=-1)
    return peak + np.log(np.exp(terms - peak[..., None]).sum(axis=-1))


def log_scaled_t_cdf(df: Numbers, odds: Floats, sign: Numbers) -> Floats:
    """Return log[(1 + odds)^(df/2) T(sign √(df odds))], with T the Student-t distribution function.

    Far in the lower tail the two factors cancel, so their product is integrated instead.
    """
    df, odds, sign = np.broadcast_arrays(df, odds, sign)
    result = df / 2 * np.log1p(odds)
    near = result < _FAR_TAIL
    result[near] += np.log(special.stdtr(df[near], sign[near] * np.sqrt(df[near] * odds[near])))
    far = ~near & (sign < 0)
    if far.any():
        k, x = df[far, None], odds[far, None]
        mean = np.sqrt((1 + x) / (x - np.expm1(-2 * _LAGUERRE_NODES / k))) @ _LAGUERRE_WEIGHTS
        result[far] = np.log(mean / df[far]) - special.betaln(df[far] / 2, 0.5)
    return result


def log_scaled_chi_mgf(df: Floats, z: Floats) -> Floats:
    """Return log E[exp(zX - z²/2)] for X ~ χ(df), df ≥ 2, by a rule centred on the tilted mode."""
    shift = np.arcsinh(z / (2 * np.sqrt(df)))
    widths = _tilted_chi_width(df, df * np.exp(2 * shift)) / _tilted_chi_width(df, df)
    return df * (shift - np.expm1(-2 * shift) / 2) + np.log(widths)


def _tilted_chi_width(df: Floats, squared_mode: Floats) -> Floats:
    sd = 1 / np.sqrt(df + squared_mode)
    log_ratio = sd[..., None] * _CHI_NODES
    excess = np.expm1(log_ratio)
    exponent = df[..., None] * (log_ratio - excess) - squared_mode[..., None] / 2 * excess**2
    return sd * (np.exp(exponent) @ _CHI_WEIGHTS)


def log_scaled_kummer(a: Floats, b: Floats, x: Floats) -> Floats:
    """Return log[exp(-x) ₁F₁(a; b; x)] for a > b > 0 and x > 0.

    The series' terms are positive and log-concave, so those near the largest are summed, and
    where they vary slowly only every so many.
    """
    a, b, x = a[..., None], b[..., None], np.maximum(x, 1e-280)[..., None]
    largest = (x - b + np.sqrt((x - b) ** 2 + 4 * a * x)) / 2
    spread = np.sqrt(largest + 1)
    stride = np.maximum(np.floor(spread / 3), 1)
    j = np.maximum(np.floor(largest - 8 * spread), 0) + stride * np.arange(112)
    m = j + 1
    log_ratio = np.where(m < x / 2, np.log(m / x), np.log1p(np.maximum((m - x) / x, -0.5)))
    log_poisson = m - x - m * log_ratio - np.log(x) + np.log(m) / 2 - _stirling_remainder(m)
    terms = log_poisson + _log_gamma_ratio(b + j, a - b) - _log_gamma_ratio(b, a - b)
    return log_sum_exp(terms + np.log(stride))


def _log_gamma_ratio(y: Floats, gap: Floats) -> Floats:
    """Return log Γ(y + gap) - log Γ(y) without forming either."""
    leading = (y - 0.5) * np.log1p(gap / y) + gap * (np.log(y + gap) - 1)
    return leading + _stirling_remainder(y + gap) - _stirling_remainder(y)


def _stirling_remainder(y: Floats) -> Floats:
    series = np.log(2 * np.pi) / 2 + (1 - 1 / (30 * y * y)) / (12 * y)
    return np.where(y > 100, series, special.gammaln(y) - (y - 0.5) * np.log(y) + y)
