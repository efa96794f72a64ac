"""Invertible maps, fitted to draws, that bring a posterior closer to a normal distribution."""

from dataclasses import dataclass
from typing import Literal, Protocol, Self

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import ndtr

from bayescheck.bridge.covariance import cleaned_root
from bayescheck.core.types import Floats

Shape = Literal["funnel", "bend"]

# Polynomials are held level beyond this many standard deviations, where no draws inform them.
_REACH = 4.0
# A term is kept if it adds this much to twice the log likelihood of independent draws.
_TERM_PENALTY = 11.0
# Or this much for half of the coordinates, if there are more than a few.
_SHARED_PENALTY, _FEW_COORDINATES = 3.0, 6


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
        white = np.linalg.inv(self.root).T @ (points - self.centre).T
        return white.T, -np.linalg.slogdet(self.root)[1]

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
        scores = np.linspace(-4, 4, 41)
        weights = np.exp(-(scores**2) / 2)
        weights /= weights.sum()
        centre, spread = _robust_moments(points)
        nodes = (_quantiles(points, scores) - centre) / spread

        def losses(parameters: Floats) -> tuple[Floats, Floats]:
            location, log_scale, skew, log_tail = parameters.reshape(4, -1)
            scale, tail = np.exp(log_scale), np.exp(log_tail)
            u = (nodes - location) / scale
            angle, root = _arcsinh(u)
            stretched = tail * angle
            sinh, cosh = _sinh_and_cosh(np.clip(stretched - skew, -30, 30))
            loss = sinh**2 / 2 + np.log(root / cosh) + log_scale - log_tail
            by_angle = sinh * cosh - sinh / cosh
            by_u = (by_angle * tail + u / root) / root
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
        options = {"maxiter": 100, "ftol": 1e-5 / mean.size}
        best = minimize(total, start, jac=True, bounds=limits, options=options).x
        gain = 2 * effective_size * (losses(normal)[0] - losses(best)[0])
        location, log_scale, skew, log_tail = np.where(
            gain > _TERM_PENALTY, best.reshape(4, -1), normal
        )
        return cls(centre + spread * location, spread * np.exp(log_scale), skew, np.exp(log_tail))

    def forward(self, points: Floats) -> tuple[Floats, Floats]:
        angle, root = _arcsinh((points - self.location) / self.scale)
        warped, cosh = _sinh_and_cosh(self.tail * angle - self.skew)
        return warped, np.log(cosh / root).sum(axis=1) + np.log(self.tail / self.scale).sum()

    def inverse(self, warped: Floats) -> Floats:
        angle = (_arcsinh(warped)[0] + self.skew) / self.tail
        return self.location + self.scale * _sinh_and_cosh(angle)[0]


# NumPy vectorises exp and log on every processor, and the hyperbolic functions on few.
def _arcsinh(u: Floats) -> tuple[Floats, Floats]:
    """Return asinh u, and its cosh."""
    root = np.sqrt(1 + u * u)
    return np.copysign(np.log(np.abs(u) + root), u), root


def _sinh_and_cosh(angle: Floats) -> tuple[Floats, Floats]:
    rising = np.exp(angle) / 2
    falling = 0.25 / rising
    return rising - falling, rising + falling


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
    def fit(cls, points: Floats, effective_size: float, shape: Shape) -> Self:
        centre, spread = _robust_moments(points)
        standard = (points - centre) / spread
        drivers = _drivers(standard, shape)
        terms, last_driver = _polynomial(standard[:, drivers])
        place = np.full(points.shape[1], len(drivers))
        place[drivers] = range(len(drivers))
        usable = last_driver[:, None] < place
        regression = _SparseRegression(terms, effective_size)
        mean = regression.fit(np.clip(standard.T, -_REACH, _REACH), usable)
        residuals = np.abs(standard.T - mean.T @ terms)
        scale = regression.fit(np.log(residuals + 1e-12), usable)
        scale[0] += 0.635  # −E log |z| for a standard normal z
        for step in range(3):  # Fisher scoring; the means cost more, and skip a step
            log_scale = np.clip(scale.T @ terms, -15, 15)
            weights = np.exp(-log_scale)
            for column in np.flatnonzero(scale[1:].any(axis=0)) if step != 1 else ():
                weighted = _SparseRegression(terms * weights[column], effective_size)
                response = standard[:, column] * weights[column]
                mean[:, [column]] = weighted.fit(response[None], usable[:, [column]])
            squares = np.minimum(((standard.T - mean.T @ terms) * weights) ** 2, _REACH**2)
            scale = regression.fit(log_scale + (squares - 1) / 2, usable)
        return cls(centre, spread, drivers, mean, scale)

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
        log_scale = np.clip(self.scale_coefficients[:, of].T @ terms, -15, 15)
        return (self.mean_coefficients[:, of].T @ terms).T, log_scale.T


def _quantiles(points: Floats, scores: Floats) -> Floats:
    """Return each column's quantiles at these normal scores. Sorting beats ``np.quantile``."""
    ranks = np.rint(ndtr(scores) * (len(points) - 1)).astype(int)
    return np.sort(points, axis=0)[ranks]


def _robust_moments(points: Floats) -> tuple[Floats, Floats]:
    low, centre, high = _quantiles(points, np.array([-1, 0, 1]))
    return centre, np.where(high > low, (high - low) / 2, points.std(axis=0))


def likely_shapes(points: Floats) -> list[Shape]:
    """Tell one coordinate setting many others' size from one coordinate's size moving many."""
    centre, spread = _robust_moments(points)
    with_magnitude = _dependence((points - centre) / spread)[1]
    strengths: dict[Shape, float] = {
        "funnel": with_magnitude.sum(axis=1).max(),
        "bend": with_magnitude.sum(axis=0).max(),
    }
    return [shape for shape in strengths if not strengths[shape] < max(strengths.values()) / 2]


def _dependence(standard: Floats) -> tuple[Floats, Floats]:
    """Return each coordinate's squared correlation with the others, and with their magnitudes."""
    values = np.clip(standard, -_REACH, _REACH)
    size = values.shape[1]
    correlations = np.corrcoef(values, np.abs(values), rowvar=False)[:size] ** 2
    linear, with_magnitude = correlations[:, :size], correlations[:, size:]
    np.fill_diagonal(with_magnitude, 0)
    return linear, with_magnitude


def _drivers(standard: Floats, shape: Shape) -> list[int]:
    """Pick two coordinates that scale or bend the others, and two that move them."""
    linear, with_magnitude = _dependence(standard)
    first = np.argsort(-with_magnitude.sum(axis=1 if shape == "funnel" else 0))[:2].tolist()
    return list(dict.fromkeys(first + np.argsort(-linear.sum(axis=1)).tolist()))[:4]


def _polynomial(drivers: Floats) -> tuple[Floats, Floats]:
    """Return rows of terms up to products and cubes, ordered by the last driver in each."""
    values = np.clip(drivers.T, -_REACH, _REACH)
    terms, last_driver = [np.ones(len(drivers))], [-1]
    for index, value in enumerate(values):
        terms += [value, *(value * values[: index + 1]), value * value * value]
        last_driver += [index] * (index + 3)
    return np.array(terms), np.array(last_driver)


class _SparseRegression:
    """Least squares that keeps only the (orthogonalised) terms that stand out from noise."""

    def __init__(self, terms: Floats, effective_size: float) -> None:
        gram = terms @ terms.T
        root = np.linalg.cholesky(gram + np.diag(1e-9 * gram.diagonal() + 1e-12))
        # Exact zeros keep each orthogonalised term free of the terms after it.
        self._orthogonalise = np.tril(np.linalg.inv(root))
        self._basis = self._orthogonalise @ terms
        self._squares = self._basis**2
        self._inflation = terms.shape[1] / effective_size

    def fit(self, responses: Floats, usable: NDArray[np.bool_]) -> Floats:
        """Return a column of coefficients for each row of ``responses``."""
        effects = self._basis @ responses.T * usable
        residuals = (responses - effects.T @ self._basis) ** 2
        # A funnel's noise is largest just where the terms are.
        noise = np.maximum(self._squares @ residuals.T, residuals.mean(axis=1))
        signals = effects**2 / (self._inflation * noise)
        kept = signals > _TERM_PENALTY
        if len(responses) > _FEW_COORDINATES:
            # A hierarchical scale acts on most coordinates, if faintly on each.
            kept |= np.median(signals, axis=1, keepdims=True) > _SHARED_PENALTY
        effects[1:] *= kept[1:]
        return self._orthogonalise.T @ effects
