"""Coordinates in which a curved posterior is nearly normal.

A chart maps its own coordinates z one to one onto Stan's unconstrained space u, and any z outside
its domain to NaN. Points are columns.
Charts only shape the proposal, but a strongly curved ridge needs one: without it a run can miss
the ridge's ends, and then understates both the evidence and its error.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from bayescheck.core.types import Floats


class Chart(Protocol):
    """One system of coordinates."""

    def to_stan(self, z: Floats) -> tuple[Floats, Floats | float]:
        """Return u and |du/dz|."""

    def from_stan(self, u: Floats) -> tuple[Floats, Floats | float]:
        """Return z and |du/dz|."""

    def suits(self, u: Floats) -> np.ndarray:
        """Say for each point whether a mode there is best seen in this chart."""


class Axis(Protocol):
    """A map of one coordinate."""

    def to_stan(self, z: Floats) -> Floats:
        """Return u."""

    def from_stan(self, u: Floats) -> Floats:
        """Return z."""

    def slope(self, z: Floats) -> Floats:
        """Return du/dz."""


@dataclass(frozen=True)
class Stretched:
    """Linear near the location, then logarithmic, and far out like the cube root of 1 / u.

    A Cauchy tail, which the data need not cut off, so becomes nearly a normal one.
    """

    location: float
    scale: float

    def to_stan(self, z: Floats) -> Floats:
        return self.location + self.scale * np.sinh(6 * np.arctanh(z / 6))

    def from_stan(self, u: Floats) -> Floats:
        return 6 * np.tanh(np.arcsinh((u - self.location) / self.scale) / 6)

    def slope(self, z: Floats) -> Floats:
        return self.scale * np.cosh(6 * np.arctanh(z / 6)) / (1 - (z / 6) ** 2)


class AboveBound:
    """The cube root of the distance from a bound: nearly normal even when piled against it."""

    def to_stan(self, z: Floats) -> Floats:
        return 3 * np.log(z)

    def from_stan(self, u: Floats) -> Floats:
        return np.exp(u / 3)

    def slope(self, z: Floats) -> Floats:
        return 3 / z


class BetweenBounds:
    """Like ``AboveBound``, near either of two bounds."""

    def to_stan(self, z: Floats) -> Floats:
        return 3 * np.log(z / (1 - z))

    def from_stan(self, u: Floats) -> Floats:
        return 1 / (1 + np.exp(u / -3))

    def slope(self, z: Floats) -> Floats:
        return 3 / (z * (1 - z))


@dataclass(frozen=True)
class NaturalChart:
    """Stan's own coordinates, some of them (by row) mapped one at a time."""

    axes: Mapping[int, Axis]

    def to_stan(self, z: Floats) -> tuple[Floats, Floats | float]:
        u = z.copy()
        for row, axis in self.axes.items():
            u[row] = axis.to_stan(z[row])
        return u, self._jacobian(z)

    def from_stan(self, u: Floats) -> tuple[Floats, Floats | float]:
        z = u.copy()
        for row, axis in self.axes.items():
            z[row] = axis.from_stan(u[row])
        return z, self._jacobian(z)

    def suits(self, u: Floats) -> np.ndarray:
        return np.ones(u.shape[1], dtype=bool)

    def _jacobian(self, z: Floats) -> Floats | float:
        return math.prod(axis.slope(z[row]) for row, axis in self.axes.items())


def best_chart(charts: Sequence[Chart], u: Floats) -> np.ndarray:
    """Return the index of the last chart that suits each point."""
    index = np.zeros(u.shape[1], dtype=int)
    for number, chart in enumerate(charts[1:], 1):
        index[chart.suits(u)] = number
    return index
