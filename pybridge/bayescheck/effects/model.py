"""A likelihood and a prior for one effect, and the Bayes factors between regions of it."""

import dataclasses
import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import ClassVar, Self

import numpy as np

from bayescheck.core.types import Alternative, Floats
from bayescheck.effects.options import WHOLE_LINE, Interval, Numbers
from bayescheck.effects.quadrature import Integral, Rows, integrate

# Panel edges, in widths from a centre: close at first, then far enough for any tail.
_REACH = np.concatenate([[1.5], 3 * 2.0 ** np.arange(11), 16.0 ** np.arange(4, 26)])
_OFFSETS = np.concatenate([-_REACH[::-1], [0], _REACH])
_BLOCK_ROWS = 16


@dataclasses.dataclass(frozen=True)
class EffectModel(ABC):
    """Fields are numbers, or arrays that broadcast into many problems.

    Densities are of ``u``, the effect mapped onto the whole line, where they have no poles.
    """

    support: ClassVar[Interval] = WHOLE_LINE

    @abstractmethod
    def log_likelihood(self, u: Floats) -> Floats:
        """Return the log likelihood, less its value under the point null."""

    @abstractmethod
    def log_prior(self, u: Floats) -> Floats:
        """Return the log of the two-sided prior density."""

    @abstractmethod
    def landmarks(self) -> Sequence[tuple[Numbers, Numbers]]:
        """Return the rough centre and width of the prior, then of the likelihood."""

    @property
    def null_value(self) -> Numbers:
        """The effect under the point null."""
        return 0.0

    def effect(self, u: Numbers) -> Numbers:
        """Map the line onto the effect's range."""
        return u

    def unbounded(self, effect: Numbers) -> Numbers:
        """Map the effect's range onto the line."""
        return effect

    def log_slope(self, u: Floats) -> Numbers:
        """Return the log of the derivative of ``effect``."""
        return 0.0

    def point_null_log_bf(self, alternative: Alternative) -> tuple[Numbers, Numbers]:
        """Return log BF10 and its error. Models with a shorter way override this."""
        return self.log_evidence(self.regions(alternative, None))

    def log_bf(
        self, alternative: Alternative, null_interval: Interval | None = None
    ) -> tuple[Numbers, Numbers]:
        """Return log BF10 and its error, against the point null or an interval."""
        if null_interval is None:
            return self.point_null_log_bf(alternative)
        regions = [null_interval, *self.regions(alternative, null_interval)]
        joint, prior = (self.log_masses(regions, with_data) for with_data in (True, False))
        inside, inside_error = _ratio(_summed(joint[:, :1]), _summed(prior[:, :1]))
        outside, outside_error = _ratio(_summed(joint[:, 1:]), _summed(prior[:, 1:]))
        return outside - inside, outside_error + inside_error

    def regions(self, alternative: Alternative, null_interval: Interval | None) -> list[Interval]:
        """Return the ranges of the effect that make up H1."""
        if alternative == "two-sided" and null_interval is None:
            return [self.support]
        lower, upper = null_interval or (self.null_value, self.null_value)
        sides = {"less": (self.support[0], lower), "greater": (upper, self.support[1])}
        chosen = (sides[side] for side in sides if alternative in (side, "two-sided"))
        return [(start, end) for start, end in chosen if np.all(start < end)]

    def log_evidence(self, regions: Sequence[Interval]) -> tuple[Numbers, Numbers]:
        """Return the log of the likelihood's mean under the prior cut to ``regions``, and error."""
        joint = _summed(self.log_masses(regions))
        if regions[0] is self.support:
            return joint
        return _ratio(joint, _summed(self.log_masses(regions, with_data=False)))

    def log_masses(self, regions: Sequence[Interval], with_data: bool = True) -> Floats:
        """Integrate the prior, or the prior times the likelihood, over each of ``regions``.

        Returns the logs and their errors, as an array of shape (2, regions, *problems).
        """
        shape = np.broadcast_shapes(*map(np.shape, vars(self).values()))
        found = np.empty((2, len(regions) * math.prod(shape)))
        for rows, integral in self.integrals(regions, with_data):
            found[:, rows] = integral.log_value, integral.error
        return found.reshape(2, len(regions), *shape)

    def integrals(
        self, regions: Sequence[Interval], with_data: bool = True
    ) -> Iterator[tuple[slice, Integral]]:
        """Yield the integrals of each region and problem, flattened, a block at a time."""
        fields = vars(self).values()
        shape = np.broadcast_shapes(*map(np.shape, fields))
        table = np.empty((2 + len(fields), len(regions), *shape))
        for index, region in enumerate(regions):
            for row, value in enumerate((*region, *fields)):
                table[row, index] = value
        columns = table.reshape(len(table), -1, 1)
        with np.errstate(divide="ignore"):
            columns[:2] = self.unbounded(columns[:2])
        for start in range(0, columns.shape[1], _BLOCK_ROWS):
            rows = slice(start, start + _BLOCK_ROWS)
            lower, upper, *block = columns[:, rows]
            yield rows, type(self)(*block)._integrate(lower, upper, with_data)

    def _integrate(self, lower: Floats, upper: Floats, with_data: bool) -> Integral:
        marks = list(self.landmarks()[: None if with_data else 1])
        edges = np.hstack([centre + width * _OFFSETS for centre, width in marks])
        ends = [np.where(np.isfinite(limit), limit, edges[:, :1]) for limit in (lower, upper)]
        edges = np.sort(np.clip(np.hstack([edges, *ends]), lower, upper), axis=1)

        def log_integrand(u: Floats, rows: Rows) -> Floats:
            model = self._rows(rows)
            return model.log_prior(u) + (model.log_likelihood(u) if with_data else 0)

        return integrate(log_integrand, edges)

    def _rows(self, rows: Rows) -> Self:
        return type(self)(*(field[rows] for field in vars(self).values()))


def _summed(masses: Floats) -> tuple[Numbers, Numbers]:
    logs, errors = masses
    total = np.logaddexp.reduce(logs)
    return total, (errors * np.exp(logs - total)).sum(axis=0)


def _ratio(
    top: tuple[Numbers, Numbers], bottom: tuple[Numbers, Numbers]
) -> tuple[Numbers, Numbers]:
    return top[0] - bottom[0], top[1] + bottom[1]
