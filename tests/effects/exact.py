"""Likelihood ratios in 40 digits, and a plain grid to integrate them, sharing no product code."""

import mpmath
import numpy as np
from scipy import special

mp = mpmath.mp.clone()
mp.dps = 40


def log_integral(log_f, centre, width, lower=-mp.inf, upper=mp.inf):
    """Integrate a function whose mass lies within some hundred widths of its peak."""
    centre = min(max(centre, lower), upper)
    steps = [centre + width * k for k in (-300, -40, -9, -2, 0, 2, 9, 40, 300)]
    points = sorted({min(max(step, lower), upper) for step in steps})
    top = log_f(centre)
    with mp.workdps(28):
        area = mp.quad(lambda x: mp.exp(log_f(x) - top), points, method="gauss-legendre")
    return top + mp.log(area)


def t_log_ratio(t, df, noncentrality):
    """The noncentral t density over the central one, from its definition as a mixture over χ."""
    t, df, shift = map(mp.mpf, (t, df, noncentrality))
    z = shift * t / mp.sqrt(df + t * t)
    mode = (z + mp.sqrt(z * z + 4 * df)) / 2
    width = 1 / mp.sqrt(1 + df / mode**2)
    tilted = log_integral(lambda x: df * mp.log(x) - x * x / 2 + z * x, mode, width, mp.mpf(0))
    return tilted - shift**2 / 2 - (df - 1) / 2 * mp.log(2) - mp.loggamma((df + 1) / 2)


def normal_prior_log_bf(t, n, location, scale):
    """Under a normal prior on δ, t is a stretched noncentral t."""
    t, df, stretch = mp.mpf(t), mp.mpf(n - 1), mp.sqrt(1 + n * mp.mpf(scale) ** 2)
    central = (df + 1) / 2 * mp.log((df + t * t) / (df + (t / stretch) ** 2)) - mp.log(stretch)
    return float(central + t_log_ratio(t / stretch, df, location * mp.sqrt(n) / stretch))


def correlation_log_ratio(r, n, rho):
    """Fisher's density of r, which is an integral of (cosh w - ρr)^(1 - n), over that at ρ = 0."""

    def log_fisher(product):
        width = mp.sqrt((1 - product) / n)
        return log_integral(lambda w: (1 - n) * mp.log(mp.cosh(w) - product), 0, 3 * width, 0)

    rho = mp.mpf(rho)
    return float((n - 1) * mp.log(1 - rho**2) / 2 + log_fisher(rho * r) - log_fisher(mp.mpf(0)))


def regression_log_bf(r2, n, p, scale):
    """Rouder and Morey's integral, summed over log g in long doubles."""
    log_g, step = np.linspace(-50, 120, 17_001, dtype=np.longdouble, retstep=True)
    g, half = np.exp(log_g), n * scale**2 / 2
    terms = (n - 1 - p) / 2 * np.log1p(g) - (n - 1) / 2 * np.log1p(g * (1 - np.longdouble(r2)))
    terms += np.log(half / np.pi) / 2 - log_g / 2 - half / g
    return float(terms.max() + np.log(np.exp(terms - terms.max()).sum() * step))


def grid_log_mass(log_f, lower, upper, centres):
    """Sum over a grid that is geometric on both sides of every centre and limit."""
    reach = np.geomspace(1e-13, 1e13, 900)
    marks = [mark for mark in (*centres, lower, upper) if np.isfinite(mark)]
    for _ in range(3):
        edges = np.unique(np.clip(np.add.outer(marks, [*-reach, 0, *reach]), lower, upper))
        marks = [*marks[: len(centres) + 2], edges[np.argmax(log_f(edges))]]
    nodes, weights = np.polynomial.legendre.leggauss(3)
    half = np.diff(edges)[:, None] / 2
    return special.logsumexp(log_f(edges[:-1, None] + half * (1 + nodes)) + np.log(half * weights))
