"""A mixture of Student-t components, each living in one chart, and its weighted EM update."""

import functools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from bayescheck.core.types import Floats
from bayescheck.engine.charts import Chart
from bayescheck.engine.sobol import DEGREES_OF_FREEDOM, student_t_points

_NEGLIGIBLE_WEIGHT = 2e-5
# Points are taken in blocks whose whitened coordinates stay in the processor's cache.
_BLOCK_CELLS = 50_000

# For each chart in use, the points in it above a row of ones, and |dz/du|.
Coordinates = list[tuple[Floats, Floats]]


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
        shares = np.diff(edges) / edges[-1]
        blocks = self._blocks(self.coordinates(points))
        return points, np.log(np.concatenate([shares @ densities for _, densities, *_ in blocks]))

    def center_points(self) -> Floats:
        """Return the components' centres, as columns in Stan's coordinates."""
        return np.hstack([chart.to_stan(self.centers[span].T)[0] for chart, span in self._groups])

    def likeliest_component(self, points: Floats) -> np.ndarray:
        """Return the number of the component that is densest at each point."""
        weights, blocks = self.weights[:, None], self._blocks(self.coordinates(points))
        return np.concatenate([(weights * densities).argmax(axis=0) for _, densities, *_ in blocks])

    def coordinates(self, points: Floats) -> Coordinates:
        """Return the points in each chart that is in use."""
        ones = np.ones_like(points[0])
        mapped = (chart.from_stan(points) for chart, _ in self._groups)
        return [(np.concatenate([z, ones[None]]), ones / jacobian) for z, jacobian in mapped]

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

    def _blocks(self, coordinates: Coordinates) -> Iterator[tuple[slice, Floats, Floats, Floats]]:
        """Yield columns, and by component their density, whitening and 1 / (1 + distance² / df)."""
        count, dimension = self.centers.shape
        inverses = np.linalg.inv(self.factors)
        whitening = np.concatenate([inverses, -inverses @ self.centers[:, :, None]], axis=2)
        peaks = (_peak_density(dimension) * np.abs(np.linalg.det(inverses)))[:, None]
        total, size = coordinates[0][1].size, max(_BLOCK_CELLS // self.centers.size, 128)
        for start in range(0, total, size):
            columns = slice(start, min(start + size, total))
            whitened = np.empty((count, dimension, columns.stop - start))
            densities = np.empty((count, columns.stop - start))
            for (_, members), (z, jacobian) in zip(self._groups, coordinates, strict=True):
                rows = whitened[members].reshape(-1, whitened.shape[2])
                np.matmul(whitening[members].reshape(-1, dimension + 1), z[:, columns], out=rows)
                np.multiply(peaks[members], jacobian[columns], out=densities[members])
            closeness = np.einsum("kin,kin->kn", whitened, whitened)
            closeness += DEGREES_OF_FREEDOM
            np.divide(DEGREES_OF_FREEDOM, closeness, out=closeness)
            # Multiplying is many times quicker than a power.
            whole, half = divmod(DEGREES_OF_FREEDOM + dimension, 2)
            for factor in [closeness] * whole + ([np.sqrt(closeness)] if half else []):
                densities *= factor
            # A point too far out for one chart's arithmetic has no density there.
            yield columns, np.fmax(densities, 0, out=densities), whitened, closeness

    def _em_step(self, coordinates: Coordinates, weights: Floats) -> Self:
        count, dimension = self.centers.shape
        mass, squares, pull = np.full((3, count), 1e-300)
        first, scatter = np.zeros((count, dimension)), np.zeros((count, dimension, dimension))
        for columns, shares, whitened, closeness in self._blocks(coordinates):
            shares *= self.weights[:, None]
            shares *= weights[columns] / (shares.sum(axis=0) + 1e-300)
            mass += shares.sum(axis=1)
            squares += np.einsum("kn,kn->k", shares, shares)
            shares *= closeness * (1 + dimension / DEGREES_OF_FREEDOM)
            pull += shares.sum(axis=1)
            first += (whitened @ shares[:, :, None])[:, :, 0]
            scatter += (whitened * shares[:, None]) @ whitened.transpose(0, 2, 1)
        effective_size, shift = mass**2 / squares, first / pull[:, None]
        first, scatter = first / mass[:, None], scatter / mass[:, None, None]
        # A component that few points speak for stays near what it was.
        trust = (effective_size / (effective_size + dimension + 1))[:, None]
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
