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
        outside, outside_error = self.log_evidence(self.regions(alternative, null_interval))
        inside, inside_error = self.log_evidence([null_interval])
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
        joint, joint_error = self.log_mass(regions)
        if regions[0] is self.support:
            return joint, joint_error
        prior, prior_error = self.log_mass(regions, with_data=False)
        return joint - prior, joint_error + prior_error

    def log_mass(
        self, regions: Sequence[Interval], with_data: bool = True
    ) -> tuple[Numbers, Numbers]:
        """Integrate the prior, or the prior times the likelihood, over ``regions``."""
        shape = np.broadcast_shapes(*map(np.shape, vars(self).values()))
        log_mass, error = np.empty((2, len(regions), math.prod(shape)))
        for index, region in enumerate(regions):
            for rows, integral in self.integrals(region, with_data):
                log_mass[index, rows], error[index, rows] = integral.log_value, integral.error
        total = np.logaddexp.reduce(log_mass)
        total_error = (error * np.exp(log_mass - total)).sum(axis=0)
        return total.reshape(shape)[()], total_error.reshape(shape)[()]

    def integrals(
        self, region: Interval, with_data: bool = True
    ) -> Iterator[tuple[slice, Integral]]:
        """Yield the integrals over one region, a block of the flattened problems at a time."""
        with np.errstate(divide="ignore"):
            limits = [self.unbounded(np.asarray(limit, dtype=float)) for limit in region]
        columns = [c.reshape(-1, 1) for c in np.broadcast_arrays(*limits, *vars(self).values())]
        for start in range(0, len(columns[0]), _BLOCK_ROWS):
            rows = slice(start, start + _BLOCK_ROWS)
            lower, upper, *fields = (column[rows] for column in columns)
            yield rows, type(self)(*fields)._integrate(lower, upper, with_data)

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
