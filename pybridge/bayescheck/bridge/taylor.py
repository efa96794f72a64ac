"""A normal proposal from the log posterior's own curvature.

With many correlated parameters, draws pin their covariance down poorly. If the posterior is nearly
normal, d (d + 3) / 2 evaluations of its density do much better.
"""

from collections.abc import Callable

import numpy as np

from bayescheck.bridge.mixture import Component
from bayescheck.core.types import Floats

LogDensity = Callable[[Floats], Floats]
TRIAL_DRAWS = 40


def expansion_cost(dimension: int) -> int:
    """Return how many evaluations ``expanded`` takes."""
    return dimension * (dimension + 3) // 2 + 1


def expansion_misfit(
    start: Component, log_density: LogDensity, draws: Floats, values: Floats
) -> float:
    """Predict the variance of what the expansion leaves over, at two evaluations a draw."""
    step = 1 / np.sqrt(start.centre.size)
    offsets = step * (draws - start.centre)
    middle = log_density(start.centre[None])
    ahead, behind = log_density(start.centre + offsets), log_density(start.centre - offsets)
    quadratic = (ahead - behind) / (2 * step) + (ahead + behind - 2 * middle) / (2 * step**2)
    return float(np.var(values - quadratic))


def expanded(start: Component, log_density: LogDensity) -> Component:
    """Return the normal that matches the slope and curvature at the centre of ``start``.

    ``start`` itself is returned if the log density is not concave there.
    """
    centre, axes = start.centre, start.root
    middle = log_density(centre[None])
    ahead, behind = log_density(centre + axes), log_density(centre - axes)
    precision = np.diag(2 * middle - ahead - behind)
    i, j = np.triu_indices(centre.size, 1)
    corners = log_density(centre + axes[i] + axes[j])
    precision[i, j] = precision[j, i] = ahead[i] + ahead[j] - corners - middle
    if not np.isfinite(precision).all() or np.linalg.eigvalsh(precision)[0] <= 0:
        return start
    shift = np.linalg.solve(precision, (ahead - behind) / 2)
    root = np.linalg.solve(np.linalg.cholesky(precision), axes)
    return Component(1.0, centre + shift @ axes, root, df=10_000)
