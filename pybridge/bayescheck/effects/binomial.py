"""The Bayesian binomial test."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from bayescheck.core.errors import InputError
from bayescheck.core.priors import Prior
from bayescheck.core.result import Table
from bayescheck.core.sample import Source, file_of, name_of, observed
from bayescheck.core.types import Alternative, Floats
from bayescheck.data.names import loose
from bayescheck.effects.batch import BayesFactors, bayes_factors
from bayescheck.effects.classical import ClassicalTest
from bayescheck.effects.columns import label, labels_of
from bayescheck.effects.model import EffectModel
from bayescheck.effects.options import (
    Interval,
    Numbers,
    Scalar,
    SignedKeywords,
    any_array,
    between,
    checked_options,
    count,
    require,
)
from bayescheck.effects.quadrature import ROUNDING
from bayescheck.effects.result import EffectResult
from bayescheck.effects.robustness import Robustness, robustness_curve
from bayescheck.effects.sequential import SequentialPath, looks


@dataclass(frozen=True)
class BinomialModel(EffectModel):
    """``u`` is the log odds of a success."""

    support: ClassVar[Interval] = (0.0, 1.0)

    k: Numbers
    n: Numbers
    p0: Numbers
    a: Numbers
    b: Numbers

    @property
    def null_value(self) -> Numbers:
        return self.p0

    def log_likelihood(self, u: Floats) -> Floats:
        return _log_kernel(u, self.k, self.n - self.k) - self._log_null()

    def log_prior(self, u: Floats) -> Floats:
        return _log_kernel(u, self.a, self.b) - special.betaln(self.a, self.b)

    def landmarks(self) -> Sequence[tuple[Numbers, Numbers]]:
        shapes = (self.a, self.b), (self.a + self.k, self.b + (self.n - self.k))
        return [(np.log(a / b), np.sqrt(np.minimum(1 / a + 1 / b, 1))) for a, b in shapes]

    def effect(self, u: Numbers) -> Numbers:
        return special.expit(u)

    def unbounded(self, effect: Numbers) -> Numbers:
        return special.logit(effect)

    def log_slope(self, u: Floats) -> Numbers:
        return _log_kernel(u, 1, 1)

    def point_null_log_bf(self, alternative: Alternative) -> tuple[Numbers, Numbers]:
        a, b, null = self.a + self.k, self.b + (self.n - self.k), self._log_null()
        marginal = special.betaln(a, b)
        log_bf = marginal - special.betaln(self.a, self.b) - null
        error = ROUNDING * (1 + abs(special.gammaln(a + b)) - null)
        if alternative == "two-sided":
            return log_bf, error
        tail = special.betainc if alternative == "less" else special.betaincc
        after, before = tail(a, b, self.p0), tail(self.a, self.b, self.p0)
        if np.all(np.minimum(after, before) > 1e-200):
            return log_bf + np.log(after / before), error
        log_bf, quadrature_error = super().point_null_log_bf(alternative)
        return log_bf, error + quadrature_error

    def _log_null(self) -> Numbers:
        return self.k * np.log(self.p0) + (self.n - self.k) * np.log1p(-self.p0)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class BinomialResult(EffectResult):
    """A test of θ from ``k`` successes in ``n``. ``success`` is the label that was counted."""

    kind: ClassVar[str] = "binomial"
    parameter: ClassVar[str] = "θ"

    k: int
    n: int
    p0: float
    a: float
    b: float
    success: str | None = None

    @property
    def prior(self) -> Prior:
        """The two-sided prior on θ."""
        return Prior.beta(self.a, self.b)

    @property
    def model(self) -> BinomialModel:
        return BinomialModel(float(self.k), float(self.n), self.p0, self.a, self.b)

    @property
    def title(self) -> str:
        return "Bayesian binomial test"

    @property
    def prior_description(self) -> str:
        return f"θ ~ {self.prior}"

    @property
    def classical(self) -> ClassicalTest:
        from scipy.stats import binomtest

        return ClassicalTest(
            name="Exact binomial test",
            symbol="k",
            statistic=float(self.k),
            df=(),
            p_value=float(binomtest(self.k, self.n, self.p0, self.alternative).pvalue),
            alternative=self.alternative,
        )

    def statistics(self) -> dict[str, Any]:
        return {"k": self.k, "n": self.n, "p0": self.p0, "a": self.a, "b": self.b}

    def call(self) -> str:
        if self.source is None:
            return self._call("binomial", **self.statistics())
        return self._call("binomial", "x", success=self.success, p0=self.p0, a=self.a, b=self.b)

    def _robustness(self) -> Robustness:
        used = 2 / (self.a + self.b)

        def log_bf(width: Floats) -> Floats:
            model = replace(self.model, a=self.a * used / width, b=self.b * used / width)
            return model.log_bf(self.alternative, self.null_interval)[0]

        return robustness_curve("width 2/(a + b)", log_bf, used, max(2.0, used))

    def _data_blocks(self) -> list[str | Table]:
        counted = "successes" if self.success is None else repr(self.success)
        return [f"{self.k:,} {counted} in {self.n:,} trials, a proportion of {self.k / self.n:.4g}"]


@overload
def binomial(
    k: ArrayLike,
    n: None = ...,
    p0: Scalar = ...,
    *,
    a: Scalar = ...,
    b: Scalar = ...,
    success: object = ...,
    sequential: bool = ...,
    **options: Unpack[SignedKeywords],
) -> BinomialResult: ...
@overload
def binomial(  # type: ignore[overload-overlap]
    k: Scalar,
    n: Scalar,
    p0: Scalar = ...,
    *,
    a: Scalar = ...,
    b: Scalar = ...,
    **options: Unpack[SignedKeywords],
) -> BinomialResult: ...
@overload
def binomial(
    k: ArrayLike,
    n: ArrayLike,
    p0: ArrayLike = ...,
    *,
    a: ArrayLike = ...,
    b: ArrayLike = ...,
    **options: Unpack[SignedKeywords],
) -> BayesFactors: ...
def binomial(
    k: ArrayLike,
    n: ArrayLike | None = None,
    p0: ArrayLike = 0.5,
    *,
    a: ArrayLike = 1.0,
    b: ArrayLike = 1.0,
    alternative: Alternative = "two-sided",
    success: object = None,
    null_interval: Sequence[float] | None = None,
    rope: Sequence[float] | None = None,
    prior_odds: float = 1.0,
    credible_mass: float = 0.95,
    sequential: bool = False,
) -> BinomialResult | BayesFactors:
    """Test ``k`` successes in ``n`` trials, θ ~ Beta(a, b), against θ = ``p0``.

    BF10 = B(a + k, b + n - k) / (B(a, b) p0^k (1 - p0)^(n - k)). Without ``n``, ``k`` is the
    outcomes themselves: zeros and ones, or two labels of which ``success`` is counted. The other
    options are as for ``ttest``. Arrays of counts broadcast and give ``BayesFactors``.

    References:
        Jeffreys (1961), Theory of Probability, 3rd edition, chapter 5.

    >>> round(binomial(115, 200, a=5, b=5).bf10, 3)
    1.849
    """
    null = between(p0, "p0", 0, 1)
    options = checked_options(
        alternative, null_interval, rope, prior_odds, credible_mass, null, BinomialModel.support
    )
    outcomes, source, counted = None, None, None
    if n is None:
        outcomes, source, counted = _outcomes(k, success)
        k, n = int(outcomes.sum()), outcomes.size
    elif sequential or success is not None:
        raise InputError("sequential and success need the outcomes themselves, without n.")
    hits, trials = count(k, "k", 0), count(n, "n", 1)
    shapes = between(a, "a", 1e-6, 1e8, "[]"), between(b, "b", 1e-6, 1e8, "[]")
    model = BinomialModel(hits, trials, null, *shapes)
    many = any_array(**vars(model))
    require(hits <= trials, "Impossible counts: k must be at most n", hits)
    values = model.log_bf(alternative, options["null_interval"])
    if many:
        if source:
            raise InputError("With outcomes, give one value each of p0, a and b.")
        return bayes_factors("binomial", values, options, **vars(model))
    path = None
    if sequential and outcomes is not None:
        rows = looks(np.ones(outcomes.size, dtype=bool))
        running = replace(model, k=np.cumsum(outcomes)[rows], n=rows + 1.0)
        log_bf, _ = running.log_bf(alternative, options["null_interval"])
        path = SequentialPath(n=rows + 1, log_bf10=log_bf)
    return BinomialResult(
        log_bf10=float(values[0]),
        error=float(values[1]),
        k=int(hits),
        n=int(trials),
        p0=null,
        a=model.a,
        b=model.b,
        success=counted,
        source=source,
        sequential=path,
        **options,
    )


def _outcomes(values: Any, success: object) -> tuple[Floats, Source, str | None]:
    if np.ndim(values) != 1:
        raise InputError("Give k and n, or one column of outcomes.")
    name = name_of(values, "x")
    if success is None:
        outcomes, source = observed(values, name)
        rule = f"Without n or success, {name} must hold only 0 and 1"
        require((outcomes == 0) | (outcomes == 1), rule, outcomes)
        return outcomes, source, None
    codes, levels = labels_of(values, name)
    counted = label(success)
    if counted not in levels:
        counted = next((level for level in levels if loose(level) == loose(counted)), counted)
    if len(levels) > 2 or counted not in levels:
        raise InputError(
            f"{name} must hold {counted!r} and at most one other value, but holds {levels[:8]}. "
            "For other cases, such as no successes, give the counts instead."
        )
    hits = np.where(codes < 0, math.nan, codes == levels.index(counted))
    outcomes, source = observed(hits, name)
    return outcomes, replace(source, file=file_of(values)), counted


def _log_kernel(u: Floats, successes: Numbers, failures: Numbers) -> Floats:
    return successes * special.log_expit(u) + failures * special.log_expit(-u)
