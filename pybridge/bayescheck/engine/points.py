"""Replacing a sample by a few weighted points that give the same log likelihood."""

from dataclasses import dataclass

import numpy as np

from bayescheck.core.types import Floats

_NODES = 5  # per panel: exact for polynomials up to degree 9
_FIRST_PANELS = 4
# Large samples pass through this level once. Panels nest, so coarser rules lose nothing by it.
_STAGING_LEVEL = 7


@dataclass(frozen=True)
class Points:
    """Increasing values, and how many observations each stands for."""

    x: Floats
    weight: Floats

    @property
    def size(self) -> float:
        """The number of observations."""
        return float(self.weight.sum())

    def quantile(self, probability: float | Floats) -> Floats:
        """Return the points at which the cumulative weight reaches these shares."""
        cumulative = np.cumsum(self.weight)
        return self.x[np.searchsorted(cumulative[:-1], np.multiply(probability, cumulative[-1]))]


class Rules:
    """Gauss rules of one empirical distribution. Each level has twice the panels of the last."""

    def __init__(self, exact: Points) -> None:
        self.exact = exact
        self._rules: dict[int, tuple[Points, Floats]] = {}
        self._positions = _panel_positions(exact)

    @property
    def first_level(self) -> int:
        """The coarsest level that is likely to do: errors add up over observations."""
        return int(np.searchsorted([300, 20_000], self.exact.size))

    def is_exact(self, level: int) -> bool:
        """Whether this level would save too little, and is the sample itself."""
        return self.exact.x.size <= 2 * _NODES * (_FIRST_PANELS << level)

    def at(self, level: int) -> Points:
        """Return the rule of this level."""
        return self.exact if self.is_exact(level) else self._rule(level)[0]

    def _rule(self, level: int) -> tuple[Points, Floats]:
        if level not in self._rules:
            staged = level < _STAGING_LEVEL and not self.is_exact(_STAGING_LEVEL + 2)
            source = self._rule(_STAGING_LEVEL) if staged else (self.exact, self._positions)
            self._rules[level] = _compress(*source, _FIRST_PANELS << level)
        return self._rules[level]


def _panel_positions(points: Points) -> Floats:
    """Place each point on (0, 1), which equal panels divide.

    A third of the scale follows the values, so that gaps fall between panels; a third the ranks,
    for peaks; and a third the ranks' log odds, for sharp edges. The extremes stand alone.
    """
    if points.x.size < 3:
        return np.zeros(points.x.size)
    rank = np.arange(0.5, points.x.size) / points.x.size
    log_odds = np.log(rank / (1 - rank))
    positions = (points.x - points.x[0]) / (points.x[-1] - points.x[0])
    positions += rank + 0.5 + log_odds / (2 * log_odds[-1])
    positions /= 3
    positions[[0, -1]] = -1, 2
    return positions


def _compress(points: Points, positions: Floats, panel_count: int) -> tuple[Points, Floats]:
    panel = np.floor(positions * panel_count)
    starts = np.flatnonzero(np.diff(panel, prepend=-np.inf))
    lengths = np.diff(starts, append=panel.size)
    is_long = lengths > _NODES
    crowded = np.repeat(is_long, lengths)
    nodes, weights = _gauss_rules(points.x[crowded], points.weight[crowded], lengths[is_long])
    x = np.concatenate([points.x[~crowded], nodes.ravel()])
    weight = np.concatenate([points.weight[~crowded], weights.ravel()])
    position = np.concatenate([positions[~crowded], np.repeat(positions[starts[is_long]], _NODES)])
    order = np.lexsort((x, position))
    order = order[weight[order] > 1e-12]
    return Points(x[order], weight[order]), position[order]


def _gauss_rules(x: Floats, weight: Floats, lengths: np.ndarray) -> tuple[Floats, Floats]:
    """Return each panel's nodes and weights: Stieltjes's recurrence, then Golub and Welsch."""
    starts = np.cumsum(lengths) - lengths
    low, width = x[starts], x[starts + lengths - 1] - x[starts]
    scaled = (x - np.repeat(low, lengths)) / np.repeat(width, lengths)
    mass = np.add.reduceat(weight, starts)
    jacobi = np.zeros((starts.size, _NODES, _NODES))
    # Orthonormal polynomials at the points, times the root of each point's share of its panel.
    current, carried = np.sqrt(weight / np.repeat(mass, lengths)), 0.0
    for degree in range(_NODES):
        following = scaled * current - carried
        jacobi[:, degree, degree] = center = np.add.reduceat(following * current, starts)
        if degree + 1 < _NODES:
            following -= np.repeat(center, lengths) * current
            jacobi[:, degree + 1, degree] = norm = np.sqrt(np.add.reduceat(following**2, starts))
            norms = np.repeat(np.maximum(norm, 1e-100), lengths)
            current, carried = following / norms, norms * current
    nodes, vectors = np.linalg.eigh(jacobi)
    return low[:, None] + width[:, None] * nodes, mass[:, None] * vectors[:, 0] ** 2
