"""The Zellner-Siow Bayes factor, which the default t-test and regression share.

BF10 = ∫ (1 + g)^((n - 1 - p)/2) (1 + g(1 - R²))^(-(n - 1)/2) π(g) dg, with g ~ InvGamma(1/2, s/2)
and s the sample size times the squared prior scale. The integrand is analytic in log g, so the
trapezoid rule converges geometrically. Its grid is cached, and shared by a block of problems.
"""

import functools
import math
from typing import NamedTuple

import numpy as np

from bayescheck.core.types import Floats
from bayescheck.effects.options import Numbers
from bayescheck.effects.quadrature import ROUNDING
from bayescheck.effects.special import log_scaled_t_cdf

# The rule's error, which the tests hold against adaptive quadrature.
_RULE_ERROR = 1e-8
_BLOCK_CELLS = 32_768


class _Grid(NamedTuple):
    """``log_weight`` includes the first predictor's ``log_shrinkage``."""

    g: Floats
    inverse: Floats
    log_shrinkage: Floats
    log_weight: Floats


class GPrior(NamedTuple):
    """A linear model's fit and prior. Fields are all floats, or floats and arrays that broadcast.

    ``odds`` is R²/(1 - R²), which keeps its precision at both ends of the range.
    """

    odds: Numbers
    total_df: Numbers
    predictors: Numbers
    spread: Numbers

    def log_bf(self, sign: float | None = None) -> tuple[float, float]:
        """Return one log BF10 and its error; ``sign`` is +1 for H1 in the effect's direction."""
        terms = self._log_terms(self._grid(self, self), sign)
        # On a few dozen terms each NumPy call is mostly overhead, so this makes as few as it can.
        log_bf = float(np.logaddexp.reduce(terms)) + math.log(self.spread) / 2
        return log_bf, _RULE_ERROR + ROUNDING * abs(log_bf)

    def log_bfs(self, sign: Numbers = None) -> tuple[Floats, Floats]:
        """Return arrays of log BF10 and errors, worked out in blocks that stay in the cache."""
        shape = np.broadcast_shapes(*map(np.shape, (*self, sign)))
        log_bf = np.empty(shape)
        if log_bf.size:
            flat = [np.broadcast_to(v, shape).ravel() if np.ndim(v) else v for v in (*self, sign)]
            least, most = GPrior(*map(np.min, self)), GPrior(*map(np.max, self))
            grid = _Grid(*(column[:, None] for column in self._grid(least, most)))
            size = max(_BLOCK_CELLS // grid.g.size, 1)
            for start in range(0, log_bf.size, size):
                rows = slice(start, start + size)
                *fields, signs = (v[rows] if np.ndim(v) else v for v in flat)
                terms = GPrior(*fields)._log_terms(grid, signs)
                peak = terms.max(axis=0)
                terms -= peak
                log_bf.reshape(-1)[rows] = peak + np.log(np.exp(terms, out=terms).sum(axis=0))
            log_bf += np.log(self.spread) / 2
        return log_bf, _RULE_ERROR + ROUNDING * np.abs(log_bf)

    def posterior_of_g(self) -> tuple[Floats, Floats]:
        """Return the values of g that matter, and the logs of their posterior probabilities."""
        grid = self._grid(self, self)
        terms = self._log_terms(grid, None)
        terms -= terms.max()
        kept = terms > -40
        return grid.g[kept], terms[kept] - np.log(np.exp(terms).sum())

    def _log_terms(self, grid: _Grid, sign: Numbers) -> Floats:
        odds, total_df, predictors, spread = self
        shrunk_odds = odds * grid.g / (1 + odds + grid.g)
        if sign is None:
            fit = total_df / 2 * np.log1p(shrunk_odds)
        else:
            fit = log_scaled_t_cdf(total_df, shrunk_odds, sign) + math.log(2)
        log_weight = grid.log_weight
        if type(predictors) is not float or predictors != 1:
            log_weight = log_weight + (predictors - 1) * grid.log_shrinkage
        return fit + (log_weight - spread * grid.inverse)

    @staticmethod
    def _grid(least: "GPrior", most: "GPrior") -> _Grid:
        start = math.log(least.spread / (most.predictors + 1)) - 3.2
        last_peak = math.log(1 + most.spread + most.odds * most.total_df)
        return _grid(math.floor(start), math.ceil(last_peak), math.ceil(most.predictors**0.5))


@functools.lru_cache(maxsize=512)
def _grid(start: int, last_peak: int, fineness: int) -> _Grid:
    step = 0.33 / fineness
    steps = np.arange(start, last_peak + 4.6, step)
    # Past the last peak the tail falls only as 1/g, so the nodes spread out there.
    stretch = np.exp(steps - last_peak - 1.5)
    log_g = steps + stretch
    g = np.exp(log_g)
    log_weight = np.log(step * (1 + stretch) / math.sqrt(2 * math.pi)) - log_g / 2
    log_shrinkage = -np.log1p(g) / 2
    return _Grid(g, 0.5 / g, log_shrinkage, log_weight + log_shrinkage)
