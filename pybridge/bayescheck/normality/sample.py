"""The sample as the models see it: standardised, sorted, with ties collapsed."""

import math
from dataclasses import dataclass

import numpy as np

from bayescheck.core.errors import InputError
from bayescheck.core.types import Floats
from bayescheck.engine.points import Points

MOST_OBSERVATIONS = 50_000_000
# Values closer than this many SDs differ by rounding in the computer, as 0.1 + 0.2 and 0.3 do.
_TIE_WIDTH = 1e-12
_NARROWEST_MIDDLE = 1e-10
_LARGEST_UNSTANDARDISED = 1e4


@dataclass(frozen=True)
class Scaled:
    """Sorted values as ``center + scale * z``."""

    z: Floats
    center: float
    scale: float

    def in_units(self, z: float) -> float:
        """Undo the standardisation, and round away the noise that doing so leaves."""
        noise = max(abs(self.center), self.scale * max(abs(z), 1))
        return (
            round(
                2 * (self.center / 2 + self.scale / 2 * float(z)), 14 - math.ceil(math.log10(noise))
            )
            + 0.0
        )


@dataclass(frozen=True, kw_only=True)
class Descriptives:
    """The sample in its own units."""

    n: int
    mean: float
    sd: float
    median: float
    minimum: float
    maximum: float
    distinct: int
    commonest_value: float
    commonest_count: int


def standardised(values: Floats, name: str) -> Scaled:
    """Sort, and scale to mean 0 and SD 1, with no overflow and no loss of small differences."""
    if values.size > MOST_OBSERVATIONS:
        raise InputError(f"{name} has {values.size:,} values; the limit is {MOST_OBSERVATIONS:,}.")
    z = np.sort(values)
    if not z.size or z[0] == z[-1]:
        raise _too_few_values(name, z[:1].tolist(), z.size)
    exponent = int(np.frexp(max(-z[0], z[-1]))[1])
    np.ldexp(z, -exponent, out=z)
    median = z[z.size // 2]
    z -= median
    middle_half = z[3 * z.size // 4] - z[z.size // 4]
    mean = z.mean()
    z -= mean
    sd = np.sqrt(z @ z / (z.size - 1))
    if 1e-13 * abs(median) < middle_half < _NARROWEST_MIDDLE * sd:
        extreme = values[np.abs(values).argmax()]
        raise InputError(
            f"Beside the value {extreme:g}, most of {name} varies by less than a ten-billionth of "
            "its SD, which is too little to compute with. If that value is a code for missing "
            "data, remove it. If the rest differ only by rounding error, round them."
        )
    z /= sd
    with np.errstate(over="ignore"):
        return Scaled(z, float(np.ldexp(median + mean, exponent)), float(np.ldexp(sd, exponent)))


def collapsed(sample: Scaled, name: str, standardize: bool = True) -> Points:
    """Return the distinct values with their counts; there must be at least three."""
    firsts = np.flatnonzero(np.diff(sample.z, prepend=-np.inf) > _TIE_WIDTH)
    x = sample.z[firsts]
    if x.size < 3:
        raise _too_few_values(name, [sample.in_units(z) for z in x], sample.z.size)
    if not standardize:
        x = sample.center + sample.scale * x
        if max(-x[0], x[-1], 1 / sample.scale) > _LARGEST_UNSTANDARDISED:
            raise InputError(
                f"{name} is on a scale that the priors, made for standardised data, do not reach "
                f"(mean {sample.center:.3g}, SD {sample.scale:.3g}). Leave standardize=True."
            )
    return Points(x, np.diff(firsts, append=sample.z.size).astype(np.float64))


def describe(sample: Scaled, points: Points) -> Descriptives:
    """Return the descriptives of a sample and its collapsed points."""
    z, commonest = sample.z, int(points.weight.argmax())
    return Descriptives(
        n=z.size,
        mean=sample.center,
        sd=sample.scale,
        median=sample.in_units((z[(z.size - 1) // 2] + z[z.size // 2]) / 2),
        minimum=sample.in_units(z[0]),
        maximum=sample.in_units(z[-1]),
        distinct=points.x.size,
        commonest_value=sample.in_units(z[int(points.weight[:commonest].sum())]),
        commonest_count=int(points.weight[commonest]),
    )


def _too_few_values(name: str, values: list[float], size: int) -> InputError:
    if size == 0:
        return InputError(f"{name} has no observations. At least 3 distinct values are needed.")
    found = f"{len(values)} distinct value{'s' * (len(values) > 1)}"
    verdict = ": it is not continuous, so not normal" if size > 2 else ""
    return InputError(
        f"{name} has only {found} ({' and '.join(f'{v:.10g}' for v in values)}) among {size:,} "
        f"observation{'s' * (size > 1)}{verdict}. At least 3 distinct values are needed."
    )
