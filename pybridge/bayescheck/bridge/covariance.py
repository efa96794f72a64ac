"""A covariance estimate that stays accurate when there are few draws for each dimension."""

import numpy as np
from scipy.optimize import isotonic_regression

from bayescheck.core.types import Floats

_FOLDS = 5


def cleaned_root(deviations: Floats) -> Floats:
    """Return R such that RᵀR estimates the mean outer product of the rows.

    A sample correlation matrix spreads its eigenvalues too widely. Each is replaced by the variance
    that held-out rows have along the matching eigenvector of the other rows, made monotone (Abadir,
    Distaso and Žikeš, 2014). Folds are runs of rows, so autocorrelation is allowed for.
    """
    scale = np.sqrt((deviations**2).mean(axis=0))
    folds = [rows.T @ rows for rows in np.array_split(deviations / scale, _FOLDS)]
    total = np.sum(folds, axis=0)
    held_out = np.zeros(scale.size)
    for fold in folds:
        axes = np.linalg.eigh(total - fold)[1]
        held_out += (axes * (fold @ axes)).sum(axis=0)
    variances = np.maximum(isotonic_regression(held_out / len(deviations)).x, 1e-14)
    axes = np.linalg.eigh(total)[1]
    # The symmetric root keeps each whitened coordinate as close as can be to its original.
    return (axes * np.sqrt(variances)) @ axes.T * scale
