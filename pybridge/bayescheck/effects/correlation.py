"""The Bayesian test of Pearson's correlation."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike

from bayescheck.core.errors import InputError
from bayescheck.core.result import BULKY, Table
from bayescheck.core.types import Alternative, Floats
from bayescheck.effects import descriptives as summaries
from bayescheck.effects.batch import BayesFactors, bayes_factors
from bayescheck.effects.classical import ClassicalTest, t_test
from bayescheck.effects.columns import column_of
from bayescheck.effects.correlation_model import CorrelationModel, closed_form, has_closed_form
from bayescheck.effects.descriptives import Descriptives, Points
from bayescheck.effects.options import (
    Scalar,
    SignedKeywords,
    any_array,
    between,
    checked_options,
    count,
    single,
    statistic_or_f,
)
from bayescheck.effects.result import EffectResult, assembled
from bayescheck.effects.robustness import Robustness, robustness_curve
from bayescheck.effects.sequential import SequentialPath, innovations, looks

# Nearer to 1 than this, a computed r is mostly rounding.
_PERFECT = 1 - 1e-14


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class CorrelationResult(EffectResult):
    """A test of ρ. ``f`` is set when the test was given F; r is then taken as positive."""

    kind: ClassVar[str] = "correlation"
    parameter: ClassVar[str] = "ρ"

    r: float
    n: int
    kappa: float
    f: float | None = None
    descriptives: tuple[Descriptives, ...] = ()
    pairs: Points | None = field(default=None, metadata=BULKY)

    @property
    def model(self) -> CorrelationModel:
        return CorrelationModel(self.r, float(self.n), self.kappa)

    @property
    def signed(self) -> bool:
        return self.f is None

    @property
    def title(self) -> str:
        return "Bayesian correlation test"

    @property
    def prior_description(self) -> str:
        return f"ρ ~ stretched beta of width κ = {self.kappa:.4g}"

    @property
    def classical(self) -> ClassicalTest:
        t = self.r * math.sqrt((self.n - 2) / ((1 - self.r) * (1 + self.r)))
        return t_test("Pearson's test", t, self.n - 2, self.alternative)

    def statistics(self) -> dict[str, Any]:
        return {"r": self.r, "n": self.n, "kappa": self.kappa}

    def call(self) -> str:
        if self.source:
            return self._call("correlation", "x", "y", kappa=self.kappa)
        r = self.r if self.signed else None
        return self._call("correlation_from_stats", r=r, f=self.f, n=self.n, kappa=self.kappa)

    def _robustness(self) -> Robustness:
        def log_bf(kappa: Floats) -> Floats:
            return replace(self.model, kappa=kappa).log_bf(self.alternative, self.null_interval)[0]

        return robustness_curve("κ", log_bf, self.kappa, max(2.0, self.kappa))

    def _data_blocks(self) -> list[str | Table]:
        sign = "" if self.signed else " (F has no sign, so it is taken as positive)"
        tables = [summaries.descriptives_table(self.descriptives)] if self.descriptives else []
        return [*tables, f"Pearson's r = {self.r:.6g}, n = {self.n:,}{sign}"]


def correlation(
    x: ArrayLike | str,
    y: ArrayLike | str,
    *,
    data: Any = None,
    kappa: float = 1.0,
    sequential: bool = False,
    **options: Unpack[SignedKeywords],
) -> CorrelationResult:
    """Test whether two columns are correlated. Incomplete pairs are dropped and counted.

    With ``data``, x and y may be names. ``sequential`` adds the Bayes factor after each pair. The
    other options, the formula and the reference are those of ``correlation_from_stats``.

    >>> round(correlation([1, 2, 3, 4, 5], [2, 1, 4, 3, 5]).r, 2)
    0.8
    """
    first, second, source = summaries.complete_pairs(
        column_of(x, data), column_of(y, data), least=3
    )
    a, b = summaries.centred(first), summaries.centred(second)
    for column, name in zip((a, b), source.columns, strict=True):
        summaries.require_variance(column.squares, first.size, name)
    r = float(a.deviations @ b.deviations) / math.sqrt(a.squares * b.squares)
    if abs(r) > _PERFECT:
        names = " and ".join(source.columns)
        raise InputError(
            f"{names} are perfectly correlated: one is a linear function of the other."
        )
    result = correlation_from_stats(
        r, first.size, kappa=single(kappa, "kappa", 0, math.inf), **options
    )
    return replace(
        result,
        source=source,
        descriptives=tuple(map(summaries.describe, (first, second), source.columns)),
        pairs=summaries.points(first, second),
        sequential=_path(a.deviations, b.deviations, result) if sequential else None,
    )


@overload
def correlation_from_stats(  # type: ignore[overload-overlap]
    r: Scalar | None = ...,
    n: Scalar | None = ...,
    *,
    f: Scalar | None = ...,
    kappa: Scalar = ...,
    **options: Unpack[SignedKeywords],
) -> CorrelationResult: ...
@overload
def correlation_from_stats(
    r: ArrayLike | None = ...,
    n: ArrayLike | None = ...,
    *,
    f: ArrayLike | None = ...,
    kappa: ArrayLike = ...,
    **options: Unpack[SignedKeywords],
) -> BayesFactors: ...
def correlation_from_stats(
    r: ArrayLike | None = None,
    n: ArrayLike | None = None,
    *,
    f: ArrayLike | None = None,
    kappa: ArrayLike = 1.0,
    alternative: Alternative = "two-sided",
    null_interval: Sequence[float] | None = None,
    rope: Sequence[float] | None = None,
    prior_odds: float = 1.0,
    credible_mass: float = 0.95,
) -> CorrelationResult | BayesFactors:
    """Test a published correlation of ``n`` pairs, or its F with one numerator df.

    BF10 = ∫ f(r | n, ρ) π(ρ) dρ / f(r | n, 0), where (1 + ρ)/2 ~ Beta(1/κ, 1/κ). The other options
    are as for ``ttest``. Numbers give a ``CorrelationResult``, and arrays give ``BayesFactors``.

    References:
        Ly, Verhagen and Wagenmakers (2016), Journal of Mathematical Psychology, 72, 19-32.

    >>> round(correlation_from_stats(0.92, 500, kappa=1 / 3).log_bf10, 3)
    458.641
    """
    options = checked_options(
        alternative, null_interval, rope, prior_odds, credible_mass, 0.0, CorrelationModel.support
    )
    size, width = count(n, "n", 3), between(kappa, "kappa", 1e-8, 100, "[]")
    statistic_or_f(r, f, "r", options)
    squared = None if f is None else between(f, "F", 0, math.inf, "[)")
    if squared is not None:
        any_array(f=squared, n=size)
        r = (squared / (squared + size - 2)) ** 0.5
    value = between(r, "The correlation r", -1, 1)
    many = any_array(r=value, n=size, kappa=width)
    plain = alternative == "two-sided" and null_interval is None
    if plain and not many and has_closed_form(value, size, width):
        values = closed_form(value, size, width)
    else:
        values = CorrelationModel(value, size, width).log_bf(alternative, options["null_interval"])
    if many:
        given = {"r": value if f is None else None, "f": squared, "n": size, "kappa": width}
        return bayes_factors("correlation_from_stats", values, options, **given)
    return assembled(
        CorrelationResult,
        log_bf10=float(values[0]),
        error=float(values[1]),
        r=value,
        n=int(size),
        kappa=width,
        f=squared,
        **options,
    )


def _path(x: Floats, y: Floats, result: CorrelationResult) -> SequentialPath:
    a, b = innovations(x), innovations(y)
    products, spread = np.cumsum(a * b), np.sqrt(np.cumsum(a * a) * np.cumsum(b * b))
    rows = looks((np.abs(products) < _PERFECT * spread) & (np.arange(x.size) >= 2))
    model = CorrelationModel(products[rows] / spread[rows], rows + 1.0, result.kappa)
    log_bf, _ = model.log_bf(result.alternative, result.null_interval)
    return SequentialPath(n=rows + 1, log_bf10=log_bf)
