"""Mixtures of Student-t distributions that learn their tail weight from draws."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import gammaincinv, gammaln, ndtri

from bayescheck.bridge.covariance import cleaned_root
from bayescheck.core.types import Floats

_DEGREES_OF_FREEDOM = np.array([1, 1.5, 2, 3, 4, 5, 7, 10, 14, 20, 30, 50, 100, 300, 1000, 10_000])


@dataclass(frozen=True)
class Component:
    """A weighted Student-t whose scale matrix is ``root.T @ root``."""

    weight: float
    centre: Floats
    root: Floats
    df: float

    def distances(self, points: Floats) -> Floats:
        """Return squared Mahalanobis distances."""
        white = (points - self.centre) @ np.linalg.inv(self.root)
        return np.einsum("ij,ij->i", white, white)

    def log_density(self, distances: Floats) -> Floats:
        """Return the log of weight times density at these squared distances."""
        constant = np.log(self.weight) - np.linalg.slogdet(self.root)[1]
        return constant + _log_student(distances, self.df, self.centre.size)


@dataclass(frozen=True)
class Mixture:
    """A normalised density that can be evaluated and sampled."""

    components: list[Component]

    @classmethod
    def fit(cls, points: Floats, shares: Floats) -> Self:
        """Run EM from each component's (row's) share in each point (Peel and McLachlan, 2000)."""
        size, dimension = points.shape
        pulls, previous = shares.copy(), -np.inf
        for _ in range(30):
            enough = shares.sum(axis=1) >= min(2 * dimension + 10, shares.sum(axis=1).max())
            shares, pulls = shares[enough], pulls[enough]
            total = shares.sum()
            components, log_parts = [], []
            for share, pull in zip(shares, pulls, strict=True):
                centre, deviations = _deviations(points, pull)
                scatter = deviations.T @ deviations / size
                root = np.linalg.cholesky(scatter + np.diag(1e-12 * scatter.diagonal() + 1e-20)).T
                component = Component(share.sum() / total, centre, root, np.inf)
                distances = component.distances(points)
                fits = _log_student(distances, _DEGREES_OF_FREEDOM[:, None], dimension) @ share
                component = replace(component, df=_DEGREES_OF_FREEDOM[fits.argmax()])
                components.append(component)
                log_parts.append(component.log_density(distances))
                pull[:] = (component.df + dimension) / (component.df + distances)
            log_density = np.logaddexp.reduce(log_parts)
            shares = np.exp(log_parts - log_density)
            pulls *= shares
            if abs(log_density.mean() - previous) < 3e-4:
                break
            previous = log_density.mean()
        return cls([_cleaned(c, points, pull) for c, pull in zip(components, pulls, strict=True)])

    def split(self, points: Floats) -> Self:
        """Refit with each component cut in two across its most two-humped direction."""
        log_parts = self._log_parts(points)
        halves = []
        for component, share in zip(
            self.components, np.exp(log_parts - np.logaddexp.reduce(log_parts)), strict=True
        ):
            scale = np.linalg.norm(component.root, axis=0)
            standard = (points - component.centre) / scale
            views = np.hstack([standard, standard @ np.linalg.svd(component.root / scale)[2].T])
            weights = share / share.sum()
            views -= weights @ views
            squares = views**2
            variance = weights @ squares
            # Kurtosis minus squared skewness is at least 1, and is 1 for two points.
            humps = weights @ squares**2 / variance**2
            humps -= (weights @ (squares * views)) ** 2 / variance**3
            above = views[:, humps.argmin()] > 0
            halves += [share * above, share * ~above]
        return self.fit(points, np.array(halves))

    def log_density(self, points: Floats) -> Floats:
        """Return the log density at each row."""
        return np.logaddexp.reduce(self._log_parts(points))

    def from_uniforms(self, uniforms: Floats) -> Floats:
        """Map rows of d + 2 uniforms to draws: one picks the component, one its radius."""
        edges = np.cumsum([component.weight for component in self.components])[:-1]
        chosen = np.searchsorted(edges, uniforms[:, 0])
        points = ndtri(uniforms[:, 2:])
        for index, component in enumerate(self.components):
            rows, half_df = chosen == index, component.df / 2
            radius = np.sqrt(half_df / gammaincinv(half_df, uniforms[rows, 1:2]))
            points[rows] = component.centre + radius * points[rows] @ component.root
        return points

    def _log_parts(self, points: Floats) -> Floats:
        return np.array([c.log_density(c.distances(points)) for c in self.components])


def _log_student(distances: Floats, df: Floats | float, dimension: int) -> Floats:
    constant = gammaln((df + dimension) / 2) - gammaln(df / 2) - dimension / 2 * np.log(np.pi * df)
    return constant - (df + dimension) / 2 * np.log1p(distances / df)


def _deviations(points: Floats, pull: Floats) -> tuple[Floats, Floats]:
    """Return the weighted mean, and rows whose mean outer product is the weighted scatter."""
    centre = pull @ points / pull.sum()
    return centre, (points - centre) * np.sqrt(pull / pull.mean())[:, None]


def _cleaned(component: Component, points: Floats, pull: Floats) -> Component:
    # Without the other components' points, every fold holds some of this one's.
    own = pull > 1e-6 * pull.max()
    centre, deviations = _deviations(points[own], pull[own])
    if not deviations.any(axis=0).all():  # a stuck chain's repeats of one point
        return component
    return replace(component, centre=centre, root=cleaned_root(deviations))
