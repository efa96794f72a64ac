"""Where each model's modes may lie: paths of parameter values to start the search from."""

import itertools

import numpy as np

from bayescheck.core.types import Floats
from bayescheck.engine.cuts import cut_sample, mean_and_sd
from bayescheck.engine.points import Points
from bayescheck.normality.charts import skew_normal_mean


def normal_starts(points: Points) -> list[Floats]:
    """Return (mu, sigma) at the sample's moments."""
    return [np.array([mean_and_sd(points)])]


def cut_starts(points: Points) -> list[Floats]:
    """Return (lambda1, lambda2, sigma, theta) for cuts of the sample, and their mirror images."""
    cuts = cut_sample(points)
    path = np.column_stack([cuts.upper_mean, -cuts.lower_mean, cuts.sd, cuts.upper_share])
    middle = np.abs(cuts.upper_share - 0.5).argmin()
    paths, (mean, sd) = [path, path[[middle]]], mean_and_sd(points)
    if abs(mean) > sd:  # unstandardised: one component may stay empty, where its prior is
        paths.append(np.array([[0, -mean, sd, 0.5 / points.size]]))
    return _with_mirror_images(paths)


def mixture_starts(points: Points) -> list[Floats]:
    """Return the cuts, and components that overlap so far as to look normal."""
    mean, sd = mean_and_sd(points)
    overlapping = np.array([[mean + 0.2 * sd, 0.2 * sd - mean, 0.98 * sd, 0.5]])
    return [*cut_starts(points), overlapping]


def bimodal_starts(points: Points) -> list[Floats]:
    """Return the cuts, narrowed until they have two modes, and a normal with a far, empty bump."""
    paths = cut_starts(points)
    for path in paths:
        lambda1, lambda2, sigma, theta = path.T
        np.minimum(sigma, np.abs(lambda1 + lambda2) / _gap_for_two_modes(theta), out=sigma)
    mean, sd = mean_and_sd(points)
    # Unstandardised data can lie far from the priors, which then pull the normal towards 0.
    is_far = abs(mean) > sd
    center = mean * (np.geomspace(1, 0.002, 24) if is_far else np.ones(1))
    sigma, bumps = np.hypot(sd, mean - center), []
    for side, share in itertools.product((-1, 1), [0.5 / points.size, *is_far * [0.3]]):
        theta = np.full(center.size, share)
        far = center + side * sigma * _gap_for_two_modes(theta)
        bumps.append(np.column_stack([far, -center, sigma, theta]))
    return [*paths, *_with_mirror_images(bumps)]


def restricted_starts(points: Points) -> list[Floats]:
    """Return the cuts with both lambdas above 1, and sigma widened to match."""
    cuts = cut_sample(points)
    floor = 1 + 1 / points.size
    lambda1, lambda2 = np.maximum(cuts.upper_mean, floor), np.maximum(-cuts.lower_mean, floor)
    theta = cuts.upper_share
    moved = (
        theta * (lambda1 - cuts.upper_mean) ** 2 + (1 - theta) * (lambda2 + cuts.lower_mean) ** 2
    )
    path = np.column_stack([lambda1, lambda2, np.sqrt(cuts.sd**2 + moved), theta])
    return [path, path[[np.abs(theta - 0.5).argmin()]]]


def skewed_starts(points: Points) -> list[Floats]:
    """Return (xi, omega, alpha): matched moments along alpha, and a half-normal on either end."""
    mean, sd = mean_and_sd(points)
    alpha = np.array([-12, -6, -3, -2, -1.2, -0.6, 0, 0.6, 1.2, 2, 3, 6, 12])
    shift = skew_normal_mean(alpha)
    omega = sd / np.sqrt(1 - shift**2)
    path = np.column_stack([mean - omega * shift, omega, alpha])
    paths = [path, path[alpha == 0]]  # a narrow prior has a peak of its own
    # The edge can cut off a few observations, and the larger the sample, the more ways it can.
    cut_off = np.array([0, 0.001, 0.003, 0.01, 0.03, 0.06, 0.1, 0.2])
    ways = max(int(np.log(points.size / 10)), 1)
    for sign, edges in ((1, points.quantile(cut_off)), (-1, points.quantile(1 - cut_off))):
        edges = np.unique(edges)
        omega = np.hypot(mean - edges, sd)
        for sharpness in np.geomspace(max(points.size / 2, 6), 6, ways):
            xi = edges - sign * omega / sharpness
            paths.append(np.column_stack([xi, omega, np.full(xi.size, sign * sharpness)]))
    return paths


def heavy_tailed_starts(points: Points) -> list[Floats]:
    """Return (mu, sigma, 1 / nu): nearly normal, and Cauchy-like on the densest stretches."""
    paths = [np.array([[*mean_and_sd(points), 0.5 / np.sqrt(points.size)]])]
    # Each stretch holds just over half of the data, as a Cauchy's peak must to stay narrow.
    low = np.linspace(0.001, 0.479, 7)
    left, center, right = (points.quantile(low + step) for step in (0, 0.26, 0.52))
    width = np.maximum((right - left) / 2, np.diff(points.x).min() / 2)
    return [*paths, np.column_stack([center, width, np.full(low.size, 0.7)])]


def _gap_for_two_modes(theta: Floats) -> Floats:
    """Return a distance between the means, in sigmas, that is just enough."""
    return 2.1 + 0.9 * np.abs(np.log(theta / (1 - theta))) ** (2 / 3)


def _with_mirror_images(paths: list[Floats]) -> list[Floats]:
    return [*paths, *(path[:, [1, 0, 2, 3]] * [-1, -1, 1, -1] + [0, 0, 0, 1] for path in paths)]
