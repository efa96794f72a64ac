"""Mixtures of Student-t distributions that learn their tail weight from draws."""

import functools
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import gammaincinv, gammaln, ndtr, ndtri, stdtrit

from bayescheck.bridge.covariance import cleaned_root
from bayescheck.core.types import Floats

_DEGREES_OF_FREEDOM = np.array([1, 1.5, 2, 3, 4, 5, 7, 10, 14, 20, 30, 50, 100, 300, 1000, 10_000])
_EM_STEPS = 25
# Normal scores that cover every Sobol point.
_SCORES = np.linspace(-6.2, 6.2, 1601)
_GUARD_SHARE, _GUARD_WIDTH, _GUARD_DF = 1 / 16, 1.3, 4


@dataclass(frozen=True)
class Component:
    """A weighted Student-t whose scale matrix is ``root.T @ root``."""

    weight: float
    centre: Floats
    root: Floats
    df: float

    def distances(self, points: Floats) -> Floats:
        """Return squared Mahalanobis distances."""
        white = np.linalg.inv(self.root).T @ (points - self.centre).T
        return np.einsum("ij,ij->j", white, white)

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
        for _ in range(_EM_STEPS):
            enough = shares.sum(axis=1) >= min(2 * dimension + 10, shares.sum(axis=1).max())
            shares, pulls = shares[enough], pulls[enough]
            total = shares.sum()
            components, log_parts = [], np.empty_like(shares)
            for share, pull, log_part in zip(shares, pulls, log_parts, strict=True):
                centre, deviations = _deviations(points, pull)
                scatter = deviations.T @ deviations / size
                root = np.linalg.cholesky(scatter + np.diag(1e-12 * scatter.diagonal() + 1e-20)).T
                component = Component(share.sum() / total, centre, root, np.inf)
                distances = component.distances(points)
                fits = _log_student(distances, _DEGREES_OF_FREEDOM[:, None], dimension) @ share
                component = replace(component, df=_DEGREES_OF_FREEDOM[fits.argmax()])
                components.append(component)
                log_part[:] = component.log_density(distances)
                pull[:] = (component.df + dimension) / (component.df + distances)
            log_density, shares = _total_and_shares(log_parts)
            pulls *= shares
            fit = log_density.mean()
            if fit - previous < 5e-4:
                break
            previous = fit
        return cls([_cleaned(c, points, pull) for c, pull in zip(components, pulls, strict=True)])

    def halves(self, points: Floats) -> tuple[Floats, float]:
        """Cut each component across its most two-humped direction.

        Return each half's share in each point, and the least kurtosis minus squared skewness, which
        is 3 for a normal distribution and 1 for two points.
        """
        halves, least = [], np.inf
        for component, share in zip(
            self.components, _total_and_shares(self._log_parts(points))[1], strict=True
        ):
            scale = np.linalg.norm(component.root, axis=0)
            standard = (points - component.centre) / scale
            views = np.hstack([standard, standard @ np.linalg.svd(component.root / scale)[2].T])
            weights = share / share.sum()
            views -= weights @ views
            squares = views**2
            variance = weights @ squares
            humps = weights @ squares**2 / variance**2
            humps -= (weights @ (squares * views)) ** 2 / variance**3
            above = views[:, humps.argmin()] > 0
            halves += [share * above, share * ~above]
            least = min(least, humps.min())
        return np.array(halves), least

    def with_guarded_tails(self) -> "Mixture":
        """Give part of each component's weight to a wider, heavier twin.

        A tail that the proposal never visits lowers the estimate without raising its error.
        """
        components = []
        for c in self.components:
            twin = Component(
                c.weight * _GUARD_SHARE, c.centre, c.root * _GUARD_WIDTH, min(c.df, _GUARD_DF)
            )
            components += [replace(c, weight=c.weight - twin.weight), twin]
        return Mixture(components)

    def log_density(self, points: Floats) -> Floats:
        """Return the log density at each row."""
        return _total_and_shares(self._log_parts(points))[0]

    def from_uniforms(self, uniforms: Floats) -> Floats:
        """Map rows of d + 2 uniforms to draws: one picks the component, one its radius."""
        edges = np.cumsum([component.weight for component in self.components])[:-1]
        chosen = np.searchsorted(edges, uniforms[:, 0])
        scores, points = ndtri(uniforms[:, 1:2]), ndtri(uniforms[:, 2:])
        for index, component in enumerate(self.components):
            rows = chosen == index
            if points.shape[1] == 1:  # Sobol points cover two coordinates more evenly than three
                standard = stdtrit(component.df, uniforms[rows, 1:2])
            else:
                log_radii = np.interp(scores[rows], _SCORES, _log_radii(component.df))
                standard = np.exp(log_radii) * points[rows]
            points[rows] = component.centre + standard @ component.root
        return points

    def _log_parts(self, points: Floats) -> Floats:
        return np.array([c.log_density(c.distances(points)) for c in self.components])


@functools.cache
def _log_radii(df: float) -> Floats:
    """Tabulate what turns a normal draw into a Student-t one. Between nodes it is within 1e-5."""
    return -np.log(gammaincinv(df / 2, ndtr(_SCORES)) / (df / 2)) / 2


def _total_and_shares(log_parts: Floats) -> tuple[Floats, Floats]:
    """Return SciPy's ``logsumexp`` and ``softmax`` of each column, in a fraction of their time."""
    largest = log_parts.max(axis=0)
    parts = np.exp(log_parts - largest)
    total = parts.sum(axis=0)
    return largest + np.log(total), parts / total


def _log_student(distances: Floats, df: Floats | float, dimension: int) -> Floats:
    constant = gammaln((df + dimension) / 2) - gammaln(df / 2) - dimension / 2 * np.log(np.pi * df)
    return constant - (df + dimension) / 2 * np.log(1 + distances / df)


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
