"""A Stan parameter's prior and range, as the data that the programs take."""

import math
from dataclasses import dataclass

import numpy as np

from bayescheck.core.errors import InputError
from bayescheck.core.priors import FAMILIES, Prior
from bayescheck.core.types import Floats
from bayescheck.engine.charts import AboveBound, Axis, BetweenBounds, Stretched

REAL = (-math.inf, math.inf)
POSITIVE = (0.0, math.inf)
UNIT = (0.0, 1.0)


@dataclass(frozen=True)
class Parameter:
    """A parameter with its prior, which is cut to ``limits`` and renormalised."""

    name: str
    prior: Prior
    limits: tuple[float, float] = REAL
    is_scale: bool = False

    def __post_init__(self) -> None:
        first, second = self.prior.arguments[:2]
        if self.has_spike and (first < 0.05 or (self.prior.family == "beta" and second < 0.25)):
            raise InputError(
                f"The prior {self.prior} on {self.name} has mass closer to a bound than floating "
                "point can tell. A first shape must be at least 0.05, and a beta's second 0.25."
            )
        if self.bounds[0] >= self.bounds[1]:
            raise InputError(
                f"The prior {self.prior} gives no mass to {self.name}'s range, "
                f"{self.limits[0]:g} to {self.limits[1]:g}."
            )

    @property
    def stem(self) -> str:
        """The name without its number: ``lambda`` for ``lambda1``."""
        return self.name.rstrip("0123456789")

    @property
    def bounds(self) -> tuple[float, float]:
        """Where both the model and the prior allow the parameter to be."""
        low, high = self.prior.support
        return max(low, self.limits[0]), min(high, self.limits[1])

    @property
    def stan_data(self) -> dict[str, list[float]]:
        """The prior in the layout of ``priors.stanfunctions``."""
        family = list(FAMILIES).index(self.prior.family) + 1
        return {f"{self.name}_prior": [family, *(*self.prior.arguments, 0.0)[:3], *self.bounds]}

    @property
    def has_spike(self) -> bool:
        """Whether the prior is so steep at a bound that a cube root leaves it infinite there."""
        shapes = {"beta": self.prior.arguments, "gamma": self.prior.arguments[:1]}
        return min(shapes.get(self.prior.family, [1])) < 0.5

    @property
    def axis(self) -> Axis | None:
        """How to map Stan's coordinate so that its tails are light, if it needs it."""
        low, high = self.bounds
        if self.has_spike:  # Stan's log turns the spike into a long tail
            return Stretched(0, 3)
        is_heavy_tailed = self.prior.family in ("cauchy", "student_t")
        if math.isfinite(high):
            return BetweenBounds()
        if math.isfinite(low):
            # Stan's own log suits a scale, and tames a heavy tail better than a root does.
            return None if self.is_scale or is_heavy_tailed else AboveBound()
        return Stretched(*self.prior.arguments[-2:]) if is_heavy_tailed else None

    def moved_inside(self, values: Floats) -> Floats:
        """Move starting values that lie on or beyond a bound to just within it."""
        low, high = self.bounds
        margin = 0.02 * min(high - low, 1.0)
        return np.where(
            values <= low, low + margin, np.where(values >= high, high - margin, values)
        )

    def __str__(self) -> str:
        low, high = self.bounds
        is_cut = self.bounds != self.prior.support
        return f"{self.name} ~ {self.prior}" + (f" on ({low:g}, {high:g})" if is_cut else "")
