"""Invertible maps, fitted to draws, that bring a posterior closer to a normal distribution."""

from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Literal, Protocol, Self

import numpy as np
from scipy.linalg import solve_triangular
from scipy.optimize import minimize
from scipy.special import ndtr

from bayescheck.bridge.covariance import cleaned_root
from bayescheck.core.types import Floats

# Polynomials are held level beyond this many standard deviations, where no draws inform them.
_REACH = 4.0
# A term is kept if it adds this much to twice the log likelihood of independent draws.
_TERM_PENALTY = 7.0


class Warp(Protocol):
    """A bijection of the parameter space, applied to rows."""

    def forward(self, points: Floats) -> tuple[Floats, Floats | float]:
        """Return the warped points and the log Jacobian determinant at each."""

    def inverse(self, warped: Floats) -> Floats:
        """Undo ``forward``."""


@dataclass(frozen=True)
class Whitening:
    """Removes location, scale and correlation."""

    centre: Floats
    root: Floats

    @classmethod
    def fit(cls, points: Floats) -> Self:
        centre = points.mean(axis=0)
        return cls(centre, cleaned_root(points - centre))

    def forward(self, points: Floats) -> tuple[Floats, float]:
        return (points - self.centre) @ np.linalg.inv(self.root), -np.linalg.slogdet(self.root)[1]

    def inverse(self, warped: Floats) -> Floats:
        return self.centre + warped @ self.root


@dataclass(frozen=True)
class SinhArcsinh:
    """Removes each coordinate's skew and tail weight: z = sinh(δ asinh((x − m) / s) − ε).

    Jones and Pewsey (2009), Biometrika 96, 761–780.
    """

    location: Floats
    scale: Floats
    skew: Floats
    tail: Floats

    @classmethod
    def fit(cls, points: Floats, effective_size: float) -> Self:
        # Quantiles at evenly spaced normal scores stand in for the draws, whatever their number.
        scores = np.linspace(-4, 4, 65)
        weights = np.exp(-(scores**2) / 2)
        weights /= weights.sum()
        centre, spread = _robust_moments(points)
        nodes = (np.quantile(points, ndtr(scores), axis=0) - centre) / spread

        def losses(parameters: Floats) -> tuple[Floats, Floats]:
            location, log_scale, skew, log_tail = parameters.reshape(4, -1)
            scale, tail = np.exp(log_scale), np.exp(log_tail)
            u = (nodes - location) / scale
            stretched = tail * np.arcsinh(u)
            angle = np.clip(stretched - skew, -30, 30)
            sinh, cosh = np.sinh(angle), np.cosh(angle)
            loss = sinh**2 / 2 - np.log(cosh) + np.log1p(u**2) / 2 + log_scale - log_tail
            by_angle = sinh * cosh - sinh / cosh
            by_u = by_angle * tail / np.hypot(1, u) + u / (1 + u**2)
            slopes = (-by_u / scale, 1 - by_u * u, -by_angle, by_angle * stretched - 1)
            return weights @ loss, np.concatenate([weights @ slope for slope in slopes])

        def total(parameters: Floats) -> tuple[float, Floats]:
            loss, gradient = losses(parameters)
            return loss.sum(), gradient

        mean = weights @ nodes
        zeros = np.zeros_like(mean)
        normal = np.array([mean, np.log(weights @ (nodes - mean) ** 2) / 2, zeros, zeros])
        limits = np.repeat([(-10, 10), (-5, 3), (-3, 3), (-2.5, 1)], mean.size, axis=0)
        start = np.concatenate([zeros, zeros, zeros, zeros - 0.5])
        best = minimize(total, start, jac=True, bounds=limits, options={"maxiter": 100}).x
        gain = 2 * effective_size * (losses(normal)[0] - losses(best)[0])
        location, log_scale, skew, log_tail = np.where(
            gain > 2 * _TERM_PENALTY, best.reshape(4, -1), normal
        )
        return cls(centre + spread * location, spread * np.exp(log_scale), skew, np.exp(log_tail))

    def forward(self, points: Floats) -> tuple[Floats, Floats]:
        u = (points - self.location) / self.scale
        angle = self.tail * np.arcsinh(u) - self.skew
        slope = np.cosh(angle) / np.hypot(1, u) * (self.tail / self.scale)
        return np.sinh(angle), np.log(slope).sum(axis=1)

    def inverse(self, warped: Floats) -> Floats:
        return self.location + self.scale * np.sinh((np.arcsinh(warped) + self.skew) / self.tail)


@dataclass(frozen=True)
class Conditioning:
    """Straightens funnels and bends: z = (x − mean(drivers)) / exp(log scale(drivers)).

    The drivers are the few coordinates that others depend on most, such as a hierarchical model's
    mean and scale. Each driver depends only on those before it, so the map is triangular.
    """

    centre: Floats
    spread: Floats
    drivers: list[int]
    mean_coefficients: Floats
    scale_coefficients: Floats

    @classmethod
    def fit(cls, points: Floats, effective_size: float, shape: Literal["funnel", "bend"]) -> Self:
        centre, spread = _robust_moments(points)
        standard = (points - centre) / spread
        drivers = _drivers(standard, shape)
        terms, last_driver = _polynomial(standard[:, drivers])
        coefficients = np.zeros((2, terms.shape[1], points.shape[1]))
        for column, values in enumerate(standard.T):
            usable = last_driver < (drivers.index(column) if column in drivers else len(drivers))
            coefficients[:, usable, column] = _mean_and_log_scale(
                terms[:, usable], values, effective_size
            )
        return cls(centre, spread, drivers, *coefficients)

    def forward(self, points: Floats) -> tuple[Floats, Floats]:
        standard = (points - self.centre) / self.spread
        mean, log_scale = self._moments(standard)
        log_jacobian = -log_scale.sum(axis=1) - np.log(self.spread).sum()
        return (standard - mean) * np.exp(-log_scale), log_jacobian

    def inverse(self, warped: Floats) -> Floats:
        standard = np.zeros_like(warped)
        for columns in (*(slice(i, i + 1) for i in self.drivers), slice(None)):
            mean, log_scale = self._moments(standard, columns)
            standard[:, columns] = mean + warped[:, columns] * np.exp(log_scale)
        return self.centre + self.spread * standard

    def _moments(self, standard: Floats, of: slice = slice(None)) -> tuple[Floats, Floats]:
        terms, _ = _polynomial(standard[:, self.drivers])
        log_scale = np.clip(terms @ self.scale_coefficients[:, of], -15, 15)
        return terms @ self.mean_coefficients[:, of], log_scale


def _robust_moments(points: Floats) -> tuple[Floats, Floats]:
    low, centre, high = np.quantile(points, ndtr([-1, 0, 1]), axis=0)
    return centre, np.where(high > low, (high - low) / 2, points.std(axis=0))


def _drivers(standard: Floats, shape: Literal["funnel", "bend"]) -> list[int]:
    """Pick two coordinates that scale or bend the others, and two that move them."""
    values = np.clip(standard, -_REACH, _REACH)
    size = values.shape[1]
    correlations = np.corrcoef(values, np.abs(values), rowvar=False)[:size] ** 2
    linear, with_magnitude = correlations[:, :size], correlations[:, size:]
    np.fill_diagonal(with_magnitude, 0)
    first = np.argsort(-with_magnitude.sum(axis=1 if shape == "funnel" else 0))[:2].tolist()
    return list(dict.fromkeys(first + np.argsort(-linear.sum(axis=1)).tolist()))[:4]


def _polynomial(drivers: Floats) -> tuple[Floats, Floats]:
    """Return terms up to squares, products and cubes, and the last driver that each involves."""
    values = np.clip(drivers, -_REACH, _REACH)
    each = range(drivers.shape[1])
    products = [
        *((i,) for i in each),
        *combinations_with_replacement(each, 2),
        *((i, i, i) for i in each),
    ]
    terms = [np.ones(len(values)), *(values[:, list(p)].prod(axis=1) for p in products)]
    return np.array(terms).T, np.array([-1, *map(max, products)])


def _mean_and_log_scale(terms: Floats, values: Floats, effective_size: float) -> Floats:
    """Fit a normal regression with a varying scale, by Fisher scoring."""
    mean = _sparse_regression(terms, values, effective_size)
    residuals = np.abs(values - terms @ mean)
    scale = _sparse_regression(terms, np.log(residuals + 1e-12), effective_size)
    scale[0] += 0.635  # −E log |z| for a standard normal z
    for _ in range(4 if scale[1:].any() else 0):
        log_scale = np.clip(terms @ scale, -15, 15)
        weights = np.exp(-log_scale)
        mean = _sparse_regression(terms * weights[:, None], values * weights, effective_size)
        squares = np.minimum(((values - terms @ mean) * weights) ** 2, _REACH**2)
        scale = _sparse_regression(terms, log_scale + (squares - 1) / 2, effective_size)
    return np.array([mean, scale])


def _sparse_regression(terms: Floats, response: Floats, effective_size: float) -> Floats:
    """Least squares that keeps only the (orthogonalised) terms that stand out from noise."""
    gram = terms.T @ terms
    root = np.linalg.cholesky(gram + np.diag(1e-9 * gram.diagonal() + 1e-12))
    effects = solve_triangular(root, response @ terms, lower=True, check_finite=False)
    noise = (response @ response - effects @ effects) / effective_size
    effects[1:] *= effects[1:] ** 2 > _TERM_PENALTY * noise
    return solve_triangular(root.T, effects, check_finite=False)
