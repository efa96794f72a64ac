"""The result of a linear regression."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Self

from bayescheck.core.result import BULKY, Table, plain
from bayescheck.core.types import Floats
from bayescheck.effects.classical import ClassicalTest, f_test
from bayescheck.effects.descriptives import Descriptives, Points, descriptives_table
from bayescheck.effects.options import Numbers
from bayescheck.effects.posterior import Posterior
from bayescheck.effects.regression_model import RegressionModel
from bayescheck.effects.result import EffectResult, normality_arguments, posterior_table
from bayescheck.effects.robustness import Robustness, robustness_curve
from bayescheck.effects.subsets import Subsets
from bayescheck.normality.result import NormalityResult

DEFAULT_SCALE = math.sqrt(2) / 4


@dataclass(frozen=True, kw_only=True)
class Slope:
    """A least-squares coefficient and its standard error, in the data's units."""

    name: str
    estimate: float
    standard_error: float


@dataclass(frozen=True, kw_only=True)
class Rival:
    """The model that stands as H0 in place of the intercept alone. ``odds`` is R²/(1 - R²)."""

    odds: float
    p: int
    formula: str | None = None
    nested: bool = True

    @property
    def r2(self) -> float:
        """The proportion of variance that it explains."""
        return self.odds / (1 + self.odds)


def compared(model: RegressionModel, rival: tuple[Numbers, Numbers] | None) -> tuple[Any, Any]:
    """Return log BF10 and its error against the intercept, or against a rival's odds and p."""
    log_bf, error = model.log_bf("two-sided")
    if rival is None:
        return log_bf, error
    other, other_error = replace(model, odds=rival[0], p=1.0 * rival[1]).log_bf("two-sided")
    return log_bf - other, error + other_error


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class RegressionResult(EffectResult):
    """A linear model of ``p`` columns against the intercept alone, or against another model.

    The effect, ρ², is the population's share of variance that the model of H1 explains. ``odds``
    is R²/(1 - R²). ``pairs`` holds fitted values as x and residuals as y.
    """

    kind: ClassVar[str] = "regression"
    parameter: ClassVar[str] = "ρ²"

    r2: float
    odds: float
    n: int
    p: int
    scale: float
    against: Rival | None = None
    formula: str | None = None
    slopes: tuple[Slope, ...] = ()
    subsets: Subsets | None = None
    descriptives: tuple[Descriptives, ...] = ()
    pairs: Points | None = field(default=None, metadata=BULKY)
    normality: NormalityResult | None = None

    @property
    def model(self) -> RegressionModel:
        return RegressionModel(self.odds, float(self.n), float(self.p), self.scale)

    @property
    def signed(self) -> bool:
        return False

    @property
    def title(self) -> str:
        return "Bayesian linear regression"

    @property
    def prior_description(self) -> str:
        return f"Zellner–Siow, standardised slopes ~ Cauchy(0, {self.scale:.4g})"

    @property
    def hypotheses(self) -> tuple[str, str]:
        h0 = "intercept only"
        if self.against:
            h0 = self.against.formula or f"{self.against.p} predictor(s)"
        return h0, self.formula or f"{self.p} predictor(s)"

    @property
    def classical(self) -> ClassicalTest:
        rival = self.against
        if not (rival and rival.nested):
            df = self.n - self.p - 1
            return f_test("F-test against the intercept", self.odds * df / self.p, self.p, df)
        (p0, odds0), (p1, odds1) = sorted([(rival.p, rival.odds), (self.p, self.odds)])
        df = self.n - p1 - 1
        f = max(odds1 - odds0, 0) / (1 + odds0) * df / (p1 - p0)
        return f_test("F-test of the change in R²", f, p1 - p0, df)

    @cached_property
    def coefficients(self) -> tuple[Posterior, ...]:
        """Each slope's posterior under H1, in the data's units. It needs raw data."""
        summarise, mass = self.model.slope_posterior, self.credible_mass
        return tuple(summarise(s.name, s.estimate, s.standard_error, mass) for s in self.slopes)

    def statistics(self) -> dict[str, Any]:
        return {"r2": self.r2, "n": self.n, "p": self.p, "scale": self.scale}

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"coefficients": plain(self.coefficients)}

    def completed(self) -> Self:
        return replace(self, normality=self.normality and self.normality.completed())

    def call(self) -> str:
        rival = self.against
        if self.formula is None:
            against = (rival.r2, rival.p) if rival else None
            return self._call("regression_from_stats", **self.statistics(), against=against)
        return self._call(
            "regression",
            repr(self.formula),
            "data",
            against=rival and rival.formula,
            scale=self.scale,
            all_subsets=bool(self.subsets) or None,
            **normality_arguments(self.normality),
        )

    def blocks(self) -> list[str | Table]:
        return [
            *super().blocks(),
            *([posterior_table(self.coefficients)] if self.slopes else ()),
            *(self.subsets.tables() if self.subsets else ()),
            *(self.normality.blocks() if self.normality else ()),
        ]

    def _robustness(self) -> Robustness:
        def log_bf(scale: Floats) -> Floats:
            rival = (self.against.odds, self.against.p) if self.against else None
            return compared(replace(self.model, scale=scale), rival)[0]

        widest = max(1.5, 2 * self.scale, 2 * math.sqrt(self.odds / self.p))
        return robustness_curve("scale", log_bf, self.scale, widest)

    def _data_blocks(self) -> list[str | Table]:
        rival = f" (H0: {self.against.r2:.6g})" if self.against else ""
        tables = [descriptives_table(self.descriptives)] if self.descriptives else []
        return [*tables, f"R² = {self.r2:.6g}{rival}, n = {self.n:,}"]
