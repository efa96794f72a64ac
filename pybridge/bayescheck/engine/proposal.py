"""A mixture of Student-t components, each living in one chart, and its weighted EM update."""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from bayescheck.core.types import Floats
from bayescheck.engine.charts import Chart
from bayescheck.engine.sobol import DEGREES_OF_FREEDOM, student_t_points

_NEGLIGIBLE_WEIGHT = 2e-5


@dataclass(frozen=True)
class Proposal:
    """Component k is ``centers[k] + factors[k] @ t`` in chart ``chart_index[k]`` (increasing)."""

    charts: Sequence[Chart]
    chart_index: np.ndarray
    weights: Floats
    centers: Floats
    factors: Floats

    def select(self, components: np.ndarray) -> Self:
        """Keep (or repeat) the numbered components."""
        components = components[np.argsort(self.chart_index[components], kind="stable")]
        return replace(
            self,
            chart_index=self.chart_index[components],
            weights=self.weights[components],
            centers=self.centers[components],
            factors=self.factors[components],
        )

    def joined(self, other: Self) -> Self:
        """Return the components of both."""
        both = replace(
            self,
            chart_index=np.concatenate([self.chart_index, other.chart_index]),
            weights=np.concatenate([self.weights, other.weights]),
            centers=np.concatenate([self.centers, other.centers]),
            factors=np.concatenate([self.factors, other.factors]),
        )
        return both.select(np.arange(both.weights.size))

    def draw(self, count: int, scrambles: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
        """Return ``count`` points for each scramble (which varies fastest), and their log density.

        Each component gets a fixed whole number of the points, and at least one.
        """
        dimension = self.centers.shape[1]
        spare = count - self.weights.size
        ends = np.rint(np.cumsum(1 + spare * self.weights / self.weights.sum())).astype(int)
        edges = [0, *(ends * scrambles)]
        points = student_t_points(dimension, count, scrambles, rng).reshape(dimension, -1)
        for k, (center, factor) in enumerate(zip(self.centers, self.factors, strict=True)):
            share = points[:, edges[k] : edges[k + 1]]
            share[:] = factor @ share + center[:, None]
        for chart, members in self._groups:
            share = points[:, edges[members.start] : edges[members.stop]]
            share[:] = chart.to_stan(share)[0]
        densities, _, _ = self._component_densities(self.coordinates(points))
        return points, np.log(np.diff(edges) / edges[-1] @ densities)

    def center_points(self) -> Floats:
        """Return the components' centres, as columns in Stan's coordinates."""
        return np.hstack([chart.to_stan(self.centers[span].T)[0] for chart, span in self._groups])

    def likeliest_component(self, points: Floats) -> np.ndarray:
        """Return the number of the component that is densest at each point."""
        densities, _, _ = self._component_densities(self.coordinates(points))
        return np.argmax(self.weights[:, None] * densities, axis=0)

    def coordinates(self, points: Floats) -> list[tuple[Floats, Floats | float]]:
        """Return the points in each chart that is in use, with |dz/du|."""
        mapped = (chart.from_stan(points) for chart, _ in self._groups)
        return [(z, 1 / jacobian) for z, jacobian in mapped]

    def refitted(self, points: Floats, weights: Floats, steps: int) -> Self:
        """Fit the mixture to weighted points by EM, and drop components left without weight."""
        coordinates, fitted = self.coordinates(points), self
        for _ in range(steps):
            fitted = fitted._em_step(coordinates, weights / weights.sum())
        return fitted.select(np.flatnonzero(fitted.weights > _NEGLIGIBLE_WEIGHT))

    def split(self, components: np.ndarray) -> Self:
        """Halve each numbered component along its longest axis."""
        axes, lengths, _ = np.linalg.svd(self.factors[components])
        offsets = 0.7 * axes[:, :, 0] * lengths[:, :1]
        lengths[:, 0] *= 0.75
        halves = replace(
            self,
            chart_index=np.tile(self.chart_index[components], 2),
            weights=np.tile(self.weights[components] / 2, 2),
            centers=np.concatenate([self.centers[components] + s * offsets for s in (-1, 1)]),
            factors=np.tile(axes * lengths[:, None], (2, 1, 1)),
        )
        return self.select(np.delete(np.arange(self.weights.size), components)).joined(halves)

    def widened(self, ratio: float) -> Self:
        """Scale every component."""
        return replace(self, factors=self.factors * ratio)

    @functools.cached_property
    def _groups(self) -> list[tuple[Chart, slice]]:
        ends = np.searchsorted(self.chart_index, np.arange(len(self.charts) + 1)).tolist()
        spans = map(slice, ends, ends[1:])
        return [(c, s) for c, s in zip(self.charts, spans, strict=True) if s.start < s.stop]

    def _component_densities(
        self, coordinates: list[tuple[Floats, Floats | float]]
    ) -> tuple[Floats, Floats, Floats]:
        """Return each component's density, the whitened points, and 1 / (1 + distance² / df)."""
        count, dimension = self.centers.shape
        inverses = np.linalg.inv(self.factors)
        whitened = np.empty((count, dimension, coordinates[0][0].shape[1]))
        for (_, members), (z, _) in zip(self._groups, coordinates, strict=True):
            np.matmul(inverses[members], z, out=whitened[members])
        whitened -= inverses @ self.centers[:, :, None]
        closeness = np.einsum("kin,kin->kn", whitened, whitened)
        closeness += DEGREES_OF_FREEDOM
        np.divide(DEGREES_OF_FREEDOM, closeness, out=closeness)
        densities = closeness ** ((DEGREES_OF_FREEDOM + dimension) / 2)
        densities *= (_peak_density(dimension) * np.abs(np.linalg.det(inverses)))[:, None]
        for (_, members), (_, jacobian) in zip(self._groups, coordinates, strict=True):
            densities[members] *= jacobian
        # A point too far out for one chart's arithmetic has no density there.
        return np.fmax(densities, 0, out=densities), whitened, closeness

    def _em_step(self, coordinates: list[tuple[Floats, Floats | float]], weights: Floats) -> Self:
        dimension = self.centers.shape[1]
        shares, whitened, closeness = self._component_densities(coordinates)
        shares *= self.weights[:, None]
        shares *= weights / (shares.sum(axis=0) + 1e-300)
        mass = shares.sum(axis=1) + 1e-300
        shares /= mass[:, None]
        effective_size = 1 / (np.einsum("kn,kn->k", shares, shares) + 1e-300)
        shares *= closeness * (1 + dimension / DEGREES_OF_FREEDOM)
        weighted = whitened * shares[:, None]
        first = weighted.sum(axis=2)
        # A component that few points speak for stays near what it was.
        trust = (effective_size / (effective_size + dimension + 1))[:, None]
        shift = first / (shares.sum(axis=1)[:, None] + 1e-300)
        scatter = weighted @ whitened.transpose(0, 2, 1)
        scatter -= ((1 - (1 - trust) ** 2) * first)[:, :, None] * shift[:, None]
        scatter = trust[:, None] * scatter + (1.001 - trust[:, None]) * np.eye(dimension)
        return replace(
            self,
            weights=mass,
            centers=self.centers + (self.factors @ (trust * shift)[:, :, None])[:, :, 0],
            factors=self.factors @ np.linalg.cholesky(scatter),
        )


def _peak_density(dimension: int) -> float:
    half = DEGREES_OF_FREEDOM / 2
    return (
        math.gamma(half + dimension / 2)
        / math.gamma(half)
        / (2 * math.pi * half) ** (dimension / 2)
    )
