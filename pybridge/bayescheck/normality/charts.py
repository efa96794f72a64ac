"""Charts that straighten the ridges and funnels of the normality models' posteriors."""

from dataclasses import dataclass

import numpy as np

from bayescheck.core.types import Floats
from bayescheck.engine.charts import BetweenBounds, Chart, Stretched
from bayescheck.engine.cuts import mean_and_sd
from bayescheck.engine.points import Points


class OverlapChart:
    """The mixture's mean, log SD, asinh of its separation, and logit theta.

    While the components overlap, the data fix the first two whatever the others are.
    """

    def to_stan(self, z: Floats) -> tuple[Floats, Floats]:
        mean, log_sd, stretch, logit_theta = z
        gap = 2 * np.sinh(stretch)
        lambda1, lambda2, sigma = _from_moments(mean, log_sd, gap, _logistic(logit_theta))
        return np.array([lambda1, lambda2, np.log(sigma), logit_theta]), sigma * np.sqrt(4 + gap**2)

    def from_stan(self, u: Floats) -> tuple[Floats, Floats]:
        lambda1, lambda2, log_sigma, logit_theta = u
        sigma = np.exp(log_sigma)
        mean, log_sd, gap = _to_moments(lambda1, lambda2, sigma, _logistic(logit_theta))
        z = np.array([mean, log_sd, np.arcsinh(gap / 2), logit_theta])
        return z, sigma * np.sqrt(4 + gap**2)

    def suits(self, u: Floats) -> np.ndarray:
        return np.abs(u[0] + u[1]) < 3.5 * np.exp(u[2])


class BarelyBimodalChart:
    """Like ``OverlapChart``, with cube roots of the distances from the bimodal region's edges.

    Stan's third coordinate is −log(separation − 1), and its fourth places theta within its limits.
    """

    _PLACE = BetweenBounds()

    def to_stan(self, z: Floats) -> tuple[Floats, Floats]:
        mean, log_sd, root, place = z
        excess, logit_place = np.abs(root * root * root), self._PLACE.to_stan(place)
        gap, theta = np.copysign(2 + 2 * excess, root), self._theta(1 + excess, logit_place)
        lambda1, lambda2, sigma = _from_moments(mean, log_sd, gap, theta)
        u = np.array([lambda1, lambda2, -np.log(excess), logit_place])
        return u, np.abs(3 * gap * sigma / root) * self._PLACE.slope(place)

    def from_stan(self, u: Floats) -> tuple[Floats, Floats]:
        lambda1, lambda2, minus_log_excess, logit_place = u
        excess, distance = np.exp(-minus_log_excess), lambda1 + lambda2
        sigma, theta = np.abs(distance) / (2 + 2 * excess), self._theta(1 + excess, logit_place)
        mean, log_sd, _ = _to_moments(lambda1, lambda2, sigma, theta)
        root, place = np.copysign(np.cbrt(excess), distance), self._PLACE.from_stan(logit_place)
        return np.array([mean, log_sd, root, place]), 3 * distance / root * self._PLACE.slope(place)

    def suits(self, u: Floats) -> np.ndarray:
        return u[2] > 0.3

    @staticmethod
    def _theta(separation: Floats, logit_place: Floats) -> Floats:
        half_limit = separation * np.sqrt(separation**2 - 1) - np.arccosh(separation)
        return 0.5 + 0.5 * np.tanh(half_limit) * np.tanh(logit_place / 2)


class MildSkewChart:
    """The skew-normal's mean, log SD, and stretched alpha."""

    _ALPHA = Stretched(0, 0.4)

    def to_stan(self, z: Floats) -> tuple[Floats, Floats]:
        mean, log_sd, stretch = z
        alpha = self._ALPHA.to_stan(stretch)
        shift = skew_normal_mean(alpha)
        log_omega = log_sd - 0.5 * np.log(1 - shift**2)
        u = np.array([mean - np.exp(log_omega) * shift, log_omega, alpha])
        return u, self._ALPHA.slope(stretch)

    def from_stan(self, u: Floats) -> tuple[Floats, Floats]:
        xi, log_omega, alpha = u
        shift, stretch = skew_normal_mean(alpha), self._ALPHA.from_stan(alpha)
        log_sd = log_omega + 0.5 * np.log(1 - shift**2)
        z = np.array([xi + np.exp(log_omega) * shift, log_sd, stretch])
        return z, self._ALPHA.slope(stretch)

    def suits(self, u: Floats) -> np.ndarray:
        return np.abs(u[2]) < 5


@dataclass(frozen=True)
class EdgeChart:
    """The skew-normal's distance from an extreme value, in units of its edge's own width.

    That width shrinks like 1 / alpha down to ``least_width``, over which a half-normal's
    likelihood falls by a factor e as it backs away from the data.
    """

    extreme: float
    sign: int
    least_width: float
    _ALPHA = Stretched(0, 1)

    def to_stan(self, z: Floats) -> tuple[Floats, Floats]:
        distance, log_omega, stretch = z
        alpha = self._ALPHA.to_stan(stretch)
        width = self._width(alpha)
        u = np.array([self.extreme + width * distance, log_omega, alpha])
        return u, width * self._ALPHA.slope(stretch)

    def from_stan(self, u: Floats) -> tuple[Floats, Floats]:
        stretch, width = self._ALPHA.from_stan(u[2]), self._width(u[2])
        z = np.array([(u[0] - self.extreme) / width, u[1], stretch])
        return z, width * self._ALPHA.slope(stretch)

    def _width(self, alpha: Floats) -> Floats:
        return 1 / np.sqrt(1 + alpha**2) + self.least_width

    def suits(self, u: Floats) -> np.ndarray:
        in_widths = self.from_stan(u)[0][0] * np.exp(-u[1])
        return (self.sign * u[2] > 5) & (np.abs(in_widths) < 3)


def skew_charts(points: Points) -> list[Chart]:
    """Return charts for a mild skew, and for a sharp edge at either end of the data."""
    found: list[Chart] = [MildSkewChart()]
    if points.x.size:
        mean, sd = mean_and_sd(points)
        for extreme, sign in zip(points.x[[0, -1]], (1, -1), strict=True):
            reach = abs(mean - extreme)
            found.append(EdgeChart(extreme, sign, (reach**2 + sd**2) / (points.size * reach)))
    return found


@dataclass(frozen=True)
class SpikeChart:
    """The Student-t's distance from a tied value in units of sigma, which opens out the funnel."""

    tied_value: float
    _TAIL = BetweenBounds()

    def to_stan(self, z: Floats) -> tuple[Floats, Floats]:
        distance, log_sigma, tail = z
        sigma = np.exp(log_sigma)
        u = np.array([self.tied_value + sigma * distance, log_sigma, self._TAIL.to_stan(tail)])
        return u, sigma * self._TAIL.slope(tail)

    def from_stan(self, u: Floats) -> tuple[Floats, Floats]:
        sigma, tail = np.exp(u[1]), self._TAIL.from_stan(u[2])
        return np.array([(u[0] - self.tied_value) / sigma, u[1], tail]), sigma * self._TAIL.slope(
            tail
        )

    def suits(self, u: Floats) -> np.ndarray:
        return np.abs(u[0] - self.tied_value) < np.exp(u[1])


def spike_charts(points: Points) -> list[SpikeChart]:
    """Return a chart for the commonest value, if it holds enough of the data to draw a spike."""
    if not points.x.size or points.weight.max() < 0.4 * points.size:
        return []
    return [SpikeChart(float(points.x[points.weight.argmax()]))]


def _from_moments(
    mean: Floats, log_sd: Floats, gap: Floats, theta: Floats
) -> tuple[Floats, Floats, Floats]:
    sigma = np.exp(log_sd) / np.sqrt(1 + theta * (1 - theta) * gap**2)
    distance = gap * sigma
    lambda2 = theta * distance - mean
    return distance - lambda2, lambda2, sigma


def _to_moments(
    lambda1: Floats, lambda2: Floats, sigma: Floats, theta: Floats
) -> tuple[Floats, Floats, Floats]:
    distance = lambda1 + lambda2
    log_sd = 0.5 * np.log(sigma**2 + theta * (1 - theta) * distance**2)
    return theta * distance - lambda2, log_sd, distance / sigma


def _logistic(x: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(x / 2)


def skew_normal_mean(alpha: Floats) -> Floats:
    """Return the mean of SkewNormal(0, 1, alpha)."""
    return np.sqrt(2 / np.pi) * alpha / np.sqrt(1 + alpha**2)
