"""Bayes factors for linear regression."""

import math
from collections.abc import Sequence
from typing import Any, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike

import bayescheck
from bayescheck.core.errors import InputError
from bayescheck.core.types import DEFAULT_SEED, Floats
from bayescheck.effects import subsets
from bayescheck.effects.batch import BayesFactors, bayes_factors
from bayescheck.effects.descriptives import describe, points
from bayescheck.effects.formula import MAX_PREDICTORS, Design, design, outcome_and_terms
from bayescheck.effects.options import (
    MAX_SCALE,
    MIN_SCALE,
    OddsKeywords,
    Scalar,
    any_array,
    between,
    checked_options,
    count,
    require,
    single,
)
from bayescheck.effects.regression_model import RegressionModel
from bayescheck.effects.regression_result import (
    DEFAULT_SCALE,
    RegressionResult,
    Rival,
    Slope,
    compared,
)
from bayescheck.effects.sequential import SequentialPath, innovations, looks


def regression(
    formula: str,
    data: Any,
    *,
    against: str | None = None,
    all_subsets: bool = False,
    scale: float = DEFAULT_SCALE,
    rope: Sequence[float] | None = None,
    prior_odds: float = 1.0,
    credible_mass: float = 0.95,
    sequential: bool = False,
    check_normality: bool = False,
    seed: int = DEFAULT_SEED,
) -> RegressionResult:
    """Test a linear model against the intercept alone, or ``against`` another formula.

    Both models are fitted to the rows that are complete for both. ``all_subsets`` also compares
    every subset of up to 20 terms. ``rope`` is a range of ρ² from 0. The other options are as for
    ``ttest``; the formula and the reference are those of ``regression_from_stats``.

    >>> data = {"y": [1.1, 1.9, 3.2, 3.8, 5.3, 5.9], "x": [1, 2, 3, 4, 5, 6]}
    >>> round(regression("y ~ x", data).r2, 2)
    0.99
    """
    options = checked_options("two-sided", None, rope, prior_odds, credible_mass, 0.0, (0, 1))
    scale = single(scale, "The prior's scale", MIN_SCALE, MAX_SCALE, "[]")
    outcome, terms = outcome_and_terms(formula, data)
    if not terms:
        raise InputError(f"The formula {formula!r} has no predictors.")
    other_outcome, other_terms = outcome_and_terms(against, data) if against else (outcome, 0)
    if other_outcome != outcome:
        raise InputError(f"The models' outcomes differ: {outcome} and {other_outcome}.")
    if other_terms and rope is not None:
        raise InputError("A ROPE on ρ² needs the intercept-only null: leave out against.")
    fitted, other, rival = design(formula, data, against), None, None
    if against and other_terms:
        other = design(against, data, formula)
        columns = len(other.names) - 1
        nested = fitted.spans(other) != other.spans(fitted)
        rival = Rival(odds=_odds(other), p=columns, formula=against, nested=nested)
    n, p, odds = fitted.source.rows_used, len(fitted.names) - 1, _odds(fitted)
    model = RegressionModel(odds, float(n), float(p), scale)
    log_bf, error = compared(model, (rival.odds, rival.p) if rival else None)
    residuals, normality = fitted.residuals, None
    if check_normality:
        from bayescheck.normality.selection import residuals_of

        # The rival may have dropped rows, so the formula alone would not give these residuals.
        normality = bayescheck.check_normality(residuals_of(fitted, formula), seed=seed)
    return RegressionResult(
        log_bf10=log_bf,
        error=error,
        r2=odds / (1 + odds),
        odds=odds,
        n=n,
        p=p,
        scale=scale,
        against=rival,
        formula=formula,
        slopes=_slopes(fitted),
        subsets=subsets.all_subsets(fitted, scale) if all_subsets else None,
        descriptives=tuple(describe(fitted.values[:, i], fitted.names[i]) for i in range(-1, p)),
        pairs=points(fitted.values[:, -1] - residuals, residuals),
        source=fitted.source,
        sequential=_path(fitted, other, scale) if sequential else None,
        normality=normality,
        **options,
    )


@overload
def regression_from_stats(  # type: ignore[overload-overlap]
    r2: Scalar | None = ...,
    n: Scalar | None = ...,
    p: Scalar | None = ...,
    *,
    f: Scalar | None = ...,
    against: Sequence[float] | None = ...,
    scale: Scalar = ...,
    **options: Unpack[OddsKeywords],
) -> RegressionResult: ...
@overload
def regression_from_stats(
    r2: ArrayLike | None = ...,
    n: ArrayLike | None = ...,
    p: ArrayLike | None = ...,
    *,
    f: ArrayLike | None = ...,
    against: Sequence[float] | None = ...,
    scale: ArrayLike = ...,
    **options: Unpack[OddsKeywords],
) -> BayesFactors: ...
def regression_from_stats(
    r2: ArrayLike | None = None,
    n: ArrayLike | None = None,
    p: ArrayLike | None = None,
    *,
    f: ArrayLike | None = None,
    against: Sequence[float] | None = None,
    scale: ArrayLike = DEFAULT_SCALE,
    rope: Sequence[float] | None = None,
    prior_odds: float = 1.0,
    credible_mass: float = 0.95,
) -> RegressionResult | BayesFactors:
    """Test a published R², or the model's F, for ``p`` predictors and ``n`` observations.

    BF10 = ∫ (1 + g)^((n - 1 - p)/2) (1 + g(1 - R²))^(-(n - 1)/2) π(g) dg, where
    g ~ InvGamma(1/2, n scale²/2). ``against`` is the R² and p of a smaller model nested in this
    one. Numbers give a ``RegressionResult``, and arrays give ``BayesFactors``.

    References:
        Rouder and Morey (2012), Multivariate Behavioral Research, 47, 877-903.

    >>> round(regression_from_stats(0.9338147, 850, 2).log_bf10, 3)
    1140.882
    """
    options = checked_options("two-sided", None, rope, prior_odds, credible_mass, 0.0, (0, 1))
    size, columns = count(n, "n", 3), count(p, "p", 1)
    scales = between(scale, "The prior's scale", MIN_SCALE, MAX_SCALE, "[]")
    if (r2 is None) == (f is None):
        raise InputError("Give either r2 or f.")
    value = between(r2, "R²", 0, 1, "[)") if f is None else between(f, "F", 0, 1e20, "[]")
    given = {"r2" if f is None else "f": value, "n": size, "p": columns, "scale": scales}
    many = any_array(**given)
    require(columns <= MAX_PREDICTORS, f"p can be at most {MAX_PREDICTORS:,}", columns)
    require(size > columns + 1, "Too few observations: n must be at least p + 2", size)
    odds = value / (1 - value) if f is None else value * columns / (size - columns - 1)
    rival = None
    if against is not None:
        if np.shape(against) != (2,) or rope is not None:
            raise InputError("against is the smaller model's (R², p), and cannot go with rope.")
        smaller = single(against[0], "The smaller model's R²", 0, 1, "[)")
        rival = Rival(odds=smaller / (1 - smaller), p=int(count(against[1], "Its p", 1)))
        require(columns > rival.p, "p must exceed the smaller model's", columns)
        require(odds >= rival.odds, "R² cannot be below the smaller model's", odds / (1 + odds))
    values = compared(
        RegressionModel(odds, size, columns, scales), (rival.odds, rival.p) if rival else None
    )
    if many:
        kept = {"rope": options["rope"], "prior_odds": prior_odds, "credible_mass": credible_mass}
        kept["against"] = (rival.r2, rival.p) if rival else None
        return bayes_factors("regression_from_stats", values, kept, **given)
    return RegressionResult(
        log_bf10=values[0],
        error=values[1],
        r2=value if f is None else odds / (1 + odds),
        odds=odds,
        n=int(size),
        p=int(columns),
        scale=scales,
        against=rival,
        **options,
    )


def _odds(fitted: Design) -> float:
    squares = fitted.triangle[:, -1] ** 2
    return float(squares[:-1].sum() / squares[-1])


def _slopes(fitted: Design) -> tuple[Slope, ...]:
    n, width = fitted.values.shape
    spread = np.linalg.norm(np.linalg.inv(fitted.triangle[:-1, :-1]), axis=1)
    errors = spread * abs(fitted.triangle[-1, -1]) / math.sqrt(n - width)
    with np.errstate(over="ignore"):
        units = fitted.lengths[-1] / fitted.lengths[:-1]
    if not np.all((units > 1e-305) & (units < 1e305)):
        raise InputError("The slopes are beyond floating point in these units. Rescale a column.")
    rows = zip(fitted.names, fitted.slopes * units, errors * units, strict=False)
    return tuple(
        Slope(name=name, estimate=float(b), standard_error=float(e)) for name, b, e in rows
    )


def _path(fitted: Design, other: Design | None, scale: float) -> SequentialPath:
    designs = [fitted, other] if other else [fitted]
    odds = [_running_odds(each) for each in designs]
    rows = looks(np.isfinite(np.sum(odds, axis=0)))
    model = RegressionModel(odds[0][rows], rows + 1.0, len(fitted.names) - 1.0, scale)
    rival = (odds[1][rows], len(other.names) - 1) if other else None
    return SequentialPath(n=rows + 1, log_bf10=compared(model, rival)[0])


def _running_odds(fitted: Design) -> Floats:
    """Return R²/(1 - R²) after each row, and NaN until the model can be fitted."""
    # In the whole sample's orthonormal basis the cross-products are well conditioned.
    steps = innovations(np.linalg.solve(fitted.triangle.T, fitted.standard.T).T.astype(float))
    n, width = steps.shape
    total = np.cumsum(innovations(fitted.standard[:, -1]) ** 2)
    odds, carried, block = np.full(n, np.nan), np.zeros((width, width)), 1 + 2**20 // width**2
    for start in range(0, n, block):
        part = steps[start : start + block]
        scatter = carried + np.cumsum(part[:, :, None] * part[:, None, :], axis=0)
        carried = scatter[-1]
        values, vectors = np.linalg.eigh(scatter)
        full = np.flatnonzero(values[:, 0] > 1e-11 * values[:, -1])
        precision = (vectors[full, -1] ** 2 / values[full]).sum(axis=1)
        ratio = total[start + full] * precision / fitted.triangle[-1, -1] ** 2
        odds[start + full] = np.maximum(ratio - 1, 0)
    return odds
