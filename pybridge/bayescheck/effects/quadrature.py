"""Adaptive Clenshaw-Curtis quadrature in logs, for many integrals at once."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.polynomial import chebyshev
from numpy.typing import NDArray

from bayescheck.core.types import Floats

Rows = NDArray[np.intp]
# Takes a matrix of points, and the integral that each of its rows belongs to.
LogIntegrand = Callable[[Floats, Rows], Floats]

ROUNDING = 4 * float(np.finfo(float).eps)
_TOLERANCE = 1e-7
_NEGLIGIBLE = 100.0
_MAX_ROUNDS = 60
_QUARTERS = np.linspace(0, 1, 5)


def _antiderivative(nodes: Floats) -> Floats:
    """Return the matrix from values at the nodes to the Chebyshev series of their integral."""
    return chebyshev.chebint(np.linalg.inv(chebyshev.chebvander(nodes, nodes.size - 1)), lbnd=-1)


# The rule includes both ends of a panel, so a peak beside an edge is seen from either side of it.
_NODES = chebyshev.chebpts2(17)
_TO_SERIES = _antiderivative(_NODES)
_WEIGHTS = _TO_SERIES.sum(axis=0)
_COARSE_WEIGHTS = _antiderivative(_NODES[::2]).sum(axis=0)

_CELLS = 128
_AT_CELL_EDGES = chebyshev.chebvander(np.linspace(-1, 1, _CELLS + 1), _NODES.size)
_TO_CELL_MASSES = np.diff(_AT_CELL_EDGES @ _TO_SERIES, axis=0).T
_TO_CELL_EDGES = (_AT_CELL_EDGES[:, :-1] @ chebyshev.chebder(_TO_SERIES)).T * (2 / _CELLS)


class Integral(NamedTuple):
    """Logs of integrals, their relative errors, and the panels they were summed from."""

    log_value: Floats
    error: Floats
    left: Floats
    right: Floats
    log_heights: Floats

    def quantile_function(self) -> Callable[[Floats], Floats]:
        """Return the inverse of the normalised running integral. This is for a single integral.

        It is the cubic Hermite interpolant through a fine table of each panel's polynomial.
        """
        order = np.argsort(self.left)
        left, width = self.left[order], (self.right - self.left)[order]
        heights = np.exp(self.log_heights[order] - self.log_value) * width[:, None] / 2
        densities = heights @ _TO_CELL_EDGES
        # Where a panel has next to no mass, its polynomial may dip below zero.
        masses = np.maximum(heights @ _TO_CELL_MASSES, 1e-300)
        running = np.cumsum(masses)

        def quantile(probability: Floats) -> Floats:
            target = probability * running[-1]
            index = np.searchsorted(running[:-1], target)
            panel, cell = np.divmod(index, _CELLS)
            mass = masses[panel, cell]
            t = np.maximum(1 - (running[index] - target) / mass, 0)
            # A slope of at most 3 keeps the cubic monotone.
            first, last = mass / np.maximum(densities[panel, [cell, cell + 1]], mass / 3) - 1
            within = t + t * (1 - t) * (first * (1 - t) - last * t)
            return left[panel] + width[panel] * ((cell + within) / _CELLS)

        return quantile


def integrate(log_integrand: LogIntegrand, edges: Floats) -> Integral:
    """Integrate between the ends of each sorted row of ``edges``.

    The edges must bracket every peak. Panels are quartered until the 9-point and 17-point rules
    agree, and the error reported is their difference, which overstates that of the finer rule.
    """
    count = len(edges)
    at_edges = log_integrand(edges, np.arange(count))
    widths = np.diff(edges)
    log_widths = np.log(widths, out=np.full(widths.shape, -np.inf), where=widths > 0)
    bounds = np.maximum(at_edges[:, 1:], at_edges[:, :-1]) + log_widths
    owner, column = np.nonzero(bounds >= bounds.max(axis=1, keepdims=True) - _NEGLIGIBLE)
    left, right = edges[owner, column], edges[owner, column + 1]
    log_heights = log_integrand(_between(left, right, (_NODES + 1) / 2), owner)

    for _ in range(_MAX_ROUNDS):
        peak = np.full(count, -np.inf)
        np.maximum.at(peak, owner, log_heights.max(axis=1))
        heights = np.exp(log_heights - peak[owner, None]) * (right - left)[:, None] / 2
        masses = heights @ _WEIGHTS
        total = np.bincount(owner, masses, count)
        errors = np.abs(masses - heights[:, ::2] @ _COARSE_WEIGHTS) / total[owner]
        noise = ROUNDING * np.abs(peak)
        error = np.bincount(owner, errors, count) + noise
        divisible = right - left > 256 * ROUNDING * np.abs(left)
        rough = (errors > _TOLERANCE + noise[owner]) & divisible
        if not rough.any():
            break
        cuts = _between(left[rough], right[rough], _QUARTERS)
        starts, ends, owners = cuts[:, :-1].ravel(), cuts[:, 1:].ravel(), owner[rough].repeat(4)
        fresh = log_integrand(_between(starts, ends, (_NODES + 1) / 2), owners)
        left, right = np.append(left[~rough], starts), np.append(right[~rough], ends)
        owner, log_heights = (
            np.append(owner[~rough], owners),
            np.vstack([log_heights[~rough], fresh]),
        )
    return Integral(peak + np.log(total), error, left, right, log_heights)


def _between(left: Floats, right: Floats, fractions: Floats) -> Floats:
    return left[:, None] * (1 - fractions) + right[:, None] * fractions
