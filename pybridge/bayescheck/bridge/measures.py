"""The error measures of R's bridgesampling."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from scipy.linalg import solve_toeplitz
from scipy.special import expit

from bayescheck.bridge.result import BridgeResult
from bayescheck.core.result import Result, Table
from bayescheck.core.types import Floats


@dataclass(frozen=True, kw_only=True, repr=False)
class ErrorMeasures(Result):
    """The relative error of a marginal likelihood, and the spread of its log over repetitions.

    ``min``, ``max`` and ``IQR`` are ``None`` for a single repetition.
    """

    kind: ClassVar[str] = "error_measures"

    re2: float
    cv: float
    percentage: str
    min: float | None
    max: float | None
    IQR: float | None
    arguments: str

    def __getitem__(self, name: str) -> Any:
        return self.records()[0][name]

    def call(self) -> str:
        """Return the Python call that reproduces this result."""
        return f"bayescheck.error_measures({self.arguments})"

    def blocks(self) -> Sequence[str | Table]:
        rows = [
            ("Relative mean-squared error", f"{self.re2:.3g}"),
            ("Coefficient of variation", f"{self.cv:.3g}"),
            ("Percentage error", self.percentage),
        ]
        if self.IQR is not None:
            spread = {"Smallest": self.min, "Largest": self.max, "Interquartile range of": self.IQR}
            rows += [(f"{label} logml", f"{value:.5f}") for label, value in spread.items()]
        return ["Error of the marginal likelihood", Table(("Measure", "Value"), rows)]

    def records(self) -> list[dict[str, Any]]:
        names = ("re2", "cv", "percentage", "min", "max", "IQR")
        return [{name: getattr(self, name) for name in names}]


def relative_error_like_r(x: BridgeResult) -> float:
    """Return the ``re2`` that bridgesampling 1.2-1 reports for the same ``q11`` to ``q22``.

    Frühwirth-Schnatter (2004) multiplies the posterior terms' variance by their *normalised*
    spectral density at zero. R's numbers are those of the density as it stands, which all but
    removes that part of the error.
    """
    logml = x.logml + (x.prior_mass.log_mass if x.prior_mass else 0)
    share = x.q11.size / (x.q11.size + x.q21.size)
    shift = np.log(share / (1 - share)) - logml
    proposal = expit(x.q21 - x.q22 + shift)
    posterior = expit(x.q12 - x.q11 - shift) / (1 - share)
    first, second = (t.var(ddof=1) / t.mean() ** 2 / t.size for t in (proposal, posterior))
    return float(first + _spectral_density_at_zero(posterior) * second)


def _spectral_density_at_zero(series: Floats) -> float:
    """Use the Yule-Walker autoregression whose order has the least AIC."""
    size, centred = series.size, series - series.mean()
    lags = range(min(size - 1, int(10 * np.log10(size))) + 1)
    covariances = np.array([centred[: size - lag] @ centred[lag:] for lag in lags]) / size
    fits = []
    for order in lags:
        ahead = covariances[1 : order + 1]
        slopes = solve_toeplitz(covariances[:order], ahead) if order else ahead
        noise = covariances[0] - slopes @ ahead
        density = noise * size / (size - order - 1) / (1 - slopes.sum()) ** 2
        fits.append((size * np.log(noise) + 2 * order, density))
    return min(fits)[1]
