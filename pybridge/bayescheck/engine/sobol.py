"""Randomised Sobol points from a standard multivariate Student-t."""

import functools

import numpy as np
from scipy import special

from bayescheck.core.types import Floats

DEGREES_OF_FREEDOM = 4
_BITS = 14
MOST_POINTS = 1 << _BITS


def student_t_points(
    dimension: int, count: int, scrambles: int, rng: np.random.Generator
) -> Floats:
    """Return an array (dimension, count, scrambles); each scramble is an independent digital shift.

    The radius has a Sobol coordinate to itself, since importance weights vary most with it.
    """
    cells, radii, normals = _tables(dimension)
    shifts = rng.integers(MOST_POINTS, size=(dimension + 1, 1, scrambles))
    shifted = cells[:, :count, None] ^ shifts
    points = normals.take(shifted[1:])
    points *= radii.take(shifted[0]) / np.sqrt(np.einsum("ijk,ijk->jk", points, points))
    return points


@functools.cache
def _tables(dimension: int) -> tuple[np.ndarray, Floats, Floats]:
    """Return the Sobol sequence as cell numbers, and each cell's radius and normal quantile."""
    from scipy.stats import qmc

    sequence = qmc.Sobol(dimension + 1, bits=_BITS, rng=0).random_base2(_BITS)
    middles = np.arange(0.5, MOST_POINTS) / MOST_POINTS
    radii = np.sqrt(dimension * special.fdtri(dimension, DEGREES_OF_FREEDOM, middles))
    cells = np.ascontiguousarray(sequence.T * MOST_POINTS).astype(np.intp)
    return cells, radii, special.ndtri(middles)
