"""Newton's method from many starts at once, ending in a Laplace approximation of each mode."""

import functools
import itertools
from collections.abc import Callable, Sequence

import numpy as np

from bayescheck.core.types import Floats
from bayescheck.engine.charts import Chart, best_chart
from bayescheck.engine.proposal import Proposal

LogDensity = Callable[[Floats], Floats]

# Derivatives are differences over this share of each start's current standard deviations. One
# array of densities costs less than the gradients would, and needs no chain rule through charts.
_STENCIL_STEP = 0.02
_FIRST_SCALE = 0.02
_WIDEST_SCALE = 1.5
_LONGEST_STEP = 1.5
_STEP_LENGTHS = np.array([4, 2, 1, 0.5, 0.2, 0.05, 0.01, 0.0])
_SETTLED_GAIN = 0.05
_NEGLIGIBLE_LOG_MASS = 12.0
# A start is given up if this many more steps like its last would leave it negligible.
_PATIENCE = 30
_MOST_ITERATIONS = 100


def find_modes(log_density: LogDensity, charts: Sequence[Chart], starts: Floats) -> Proposal:
    """Climb from each column of ``starts``; return a component for each mode that has mass."""
    search = _Search(log_density, charts, starts)
    for _ in range(_MOST_ITERATIONS):
        search.step()
        search.prune()
        if not search.climbing.any():
            break
    log_mass = search.log_mass
    weights = np.exp(log_mass - log_mass.max())
    found = Proposal(charts, search.chart, weights / weights.sum(), search.z, search.basis)
    return found.select(np.flatnonzero(log_mass > log_mass.max() - _NEGLIGIBLE_LOG_MASS))


class _Search:
    """Each start's chart, position and log density, and a basis that whitens its surroundings."""

    def __init__(self, log_density: LogDensity, charts: Sequence[Chart], starts: Floats) -> None:
        dimension, count = starts.shape
        self.log_density, self.charts = log_density, charts
        self.chart = np.empty(count, dtype=int)
        self.z = np.empty((count, dimension))
        self.basis, self.inverse = np.empty((2, count, dimension, dimension))
        self.value, self.gain, self.log_mass = np.zeros((3, count))
        self.climbing = np.ones(count, dtype=bool)
        self.may_move_chart = np.full(count, len(charts) > 1)
        self._place(np.arange(count), best_chart(charts, starts), starts)

    def step(self) -> None:
        """Take one Newton step, with a line search, from each start that is still climbing."""
        active = np.flatnonzero(self.climbing)
        z, basis, chart = self.z[active], self.basis[active], self.chart[active]
        dimension = z.shape[1]
        offsets, differences = _stencil(dimension)
        values, _ = self._evaluate(chart, z[:, :, None] + basis @ offsets)
        # Beside a wall the differences are meaningless: come closer and try again.
        blocked = values.min(axis=1) == -np.inf
        derivatives = np.where(blocked[:, None], 0, values - values[:, :1]) @ differences
        slope = derivatives[:, :dimension]
        hessian = derivatives[:, dimension:].reshape(-1, dimension, dimension)
        curvature, axes = np.linalg.eigh(-hessian)
        turned = basis @ axes
        curvature = np.abs(curvature) + (turned**2).sum(axis=1) / _WIDEST_SCALE**2
        curvature[blocked] = 100.0
        direction = turned @ (slope[:, None] @ axes / curvature[:, None]).transpose(0, 2, 1)
        direction /= np.maximum(np.abs(direction).max(axis=1, keepdims=True) / _LONGEST_STEP, 1)

        trials = z[:, :, None] + direction * _STEP_LENGTHS
        trial_values, trial_points = self._evaluate(chart, trials)
        rows, best = np.arange(active.size), trial_values.argmax(axis=1)
        self.z[active], self.value[active] = trials[rows, :, best], trial_values[rows, best]
        root = np.sqrt(curvature)
        self.basis[active] = turned / root[:, None]
        self.inverse[active] = (axes * root[:, None]).transpose(0, 2, 1) @ self.inverse[active]
        self.gain[active] = gain = self.value[active] - values[:, 0]
        self.log_mass[active] = self.value[active] + np.linalg.slogdet(self.basis[active])[1]
        # Differences taken over far more than the true width say little about the slope.
        self.climbing[active] = (gain > _SETTLED_GAIN) | (curvature.max(axis=1) > 50)

        if self.may_move_chart[active].any():
            points = trial_points[rows, :, best].T
            wanted = best_chart(self.charts, points)
            moving = (wanted != chart) & self.may_move_chart[active]
            if moving.any():
                self._place(active[moving], wanted[moving], points[:, moving])
                self.may_move_chart[active[moving]] = False

    def prune(self) -> None:
        """Drop starts that have met a higher one, or that climb too slowly ever to matter."""
        apart = self.inverse @ (self.z.T - self.z[:, :, None])
        order = np.argsort(np.argsort(self.value))
        met = ((apart**2).sum(axis=1) < 0.5) & (self.chart == self.chart[:, None])
        shadowed = (met & (order[:, None] > order)).any(axis=0)
        hopeless = (
            self.log_mass + _PATIENCE * self.gain < self.log_mass.max() - 2 * _NEGLIGIBLE_LOG_MASS
        )
        # A start that crawls along a wall ends with a width below floating-point precision.
        collapsed = np.abs(self.inverse).max(axis=(1, 2)) > 1e16
        keep = ~(shadowed | hopeless | collapsed) & np.isfinite(self.value)
        keep[np.nanargmax(self.log_mass)] = True
        if not keep.all():
            for name, value in vars(self).items():
                if isinstance(value, np.ndarray):
                    setattr(self, name, value[keep])

    def _place(self, starts: np.ndarray, chart_index: np.ndarray, points: Floats) -> None:
        self.chart[starts], self.climbing[starts] = chart_index, True
        self.basis[starts] = _FIRST_SCALE * np.eye(len(points))
        self.inverse[starts] = np.eye(len(points)) / _FIRST_SCALE
        for index in set(chart_index.tolist()):
            here = chart_index == index
            self.z[starts[here]] = self.charts[index].from_stan(points[:, here])[0].T

    def _evaluate(self, chart_index: np.ndarray, z: Floats) -> tuple[Floats, Floats]:
        """Return the log density in each chart at ``z[start, :, point]``, and Stan's points."""
        count, dimension, each = z.shape
        points, values = np.empty((dimension, count, each)), np.empty((count, each))
        for index in set(chart_index.tolist()):
            here = chart_index == index
            u, jacobian = self.charts[index].to_stan(z[here].transpose(1, 0, 2))
            points[:, here], values[here] = u, np.log(jacobian)
        values += self.log_density(points.reshape(dimension, -1)).reshape(count, each)
        return np.where(values < np.inf, values, -np.inf), points.transpose(1, 0, 2)


@functools.cache
def _stencil(dimension: int) -> tuple[Floats, Floats]:
    """Return offsets, and the matrix that turns values there into the gradient and the Hessian."""
    axes = np.eye(dimension)
    pairs = [axes[i] + axes[j] for i, j in itertools.combinations(range(dimension), 2)]
    forward = np.array([*axes, *pairs])
    offsets = _STENCIL_STEP * np.concatenate([np.zeros((1, dimension)), forward, -forward])
    squares = (offsets[:, :, None] * offsets[:, None]).reshape(len(offsets), -1)
    # Each cross term appears twice. The default cut-off is too fine to see that in every LAPACK.
    return offsets.T, np.linalg.pinv(np.hstack([offsets, squares / 2]), rtol=1e-8).T
