"""Bayesian t-tests, from raw data and from published statistics."""

import math
from collections.abc import Sequence
from typing import Any, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike

from bayescheck.core.errors import InputError
from bayescheck.core.priors import Prior
from bayescheck.core.types import DEFAULT_SEED, Alternative
from bayescheck.effects.batch import BayesFactors, bayes_factors
from bayescheck.effects.columns import samples_named
from bayescheck.effects.options import (
    Scalar,
    SignedKeywords,
    any_array,
    between,
    checked_options,
    count,
    require,
    single,
    statistic_or_f,
)
from bayescheck.effects.result import assembled
from bayescheck.effects.sequential import SequentialPath
from bayescheck.effects.ttest_data import MAX_T, samples_of
from bayescheck.effects.ttest_model import checked_prior, t_model
from bayescheck.effects.ttest_result import TTestResult


class _Keywords(SignedKeywords, total=False):
    paired: bool
    prior: Prior | str | None


def ttest(
    x: ArrayLike | str,
    y: ArrayLike | str | None = None,
    *,
    by: ArrayLike | str | None = None,
    groups: Sequence[object] | None = None,
    data: Any = None,
    paired: bool = False,
    mu: float = 0.0,
    alternative: Alternative = "two-sided",
    scale: float | None = None,
    prior: Prior | str | None = None,
    null_interval: Sequence[float] | None = None,
    rope: Sequence[float] | None = None,
    prior_odds: float = 1.0,
    credible_mass: float = 0.95,
    sequential: bool = False,
    check_normality: bool = False,
    seed: int = DEFAULT_SEED,
) -> TTestResult:
    """Test whether the mean of ``x``, or of ``x`` minus ``y``, differs from ``mu``.

    With δ that difference in standard deviations and f the noncentral t density,
    BF10 = ∫ f(t | ν, δ√N) π(δ) dδ / f(t | ν, 0). Two samples are taken to share one variance.
    Missing values are dropped and counted, for paired data a pair at a time.

    Args:
        by: Labels that split ``x`` into two groups, in order of appearance.
        groups: The two levels of ``by`` to compare; the second is subtracted from the first.
        data: The pandas or Polars frame, or dictionary, in which names are looked up.
        alternative: ``"greater"`` says that ``x`` exceeds ``y``.
        scale: The scale of the Cauchy(0, scale) prior on δ, √2/2 by default.
        prior: An informed prior instead, such as ``"student_t(3, 0.35, 0.1)"``.
        null_interval: Limits on δ that replace the point null.
        rope: Limits on δ for the spike-and-slab analysis, ``result.rope_analysis``.
        prior_odds: Odds of H1 to H0 before the data.
        sequential: Also find the Bayes factor after each observation.
        check_normality: Also check each group, or the paired differences, using ``seed``.

    References:
        Rouder, Speckman, Sun, Morey and Iverson (2009), Psychonomic Bulletin & Review, 16, 225-237.
        Morey and Rouder (2011), Psychological Methods, 16, 406-419.
        Gronau, Ly and Wagenmakers (2020), The American Statistician, 74, 137-143.

    >>> result = ttest([1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4])
    >>> round(result.bf10, 2)
    17.26
    """
    options = checked_options(alternative, null_interval, rope, prior_odds, credible_mass)
    prior, scale = checked_prior(prior, scale)
    single(scale, "The prior's scale", 0, math.inf)
    mu = single(mu, "mu", -math.inf, math.inf)
    if by is not None and paired:
        raise InputError("by splits x into independent groups: leave out y and paired.")
    x, y = samples_named(x, y, by, groups, data)
    samples = samples_of(x, y, paired, mu)
    t, n1, n2 = samples.statistic()
    hypotheses = alternative, options["null_interval"]
    log_bf, error = t_model(t, n1, n2, prior).log_bf(*hypotheses)
    path = None
    if sequential:
        n, statistics, order = samples.running(x, y)
        running = t_model(*statistics, prior).log_bf(*hypotheses)[0]
        path = SequentialPath(n=n, log_bf10=running, order=order)
    return TTestResult(
        log_bf10=float(log_bf),
        error=float(error),
        design=samples.design,
        t=t,
        n1=int(n1),
        n2=None if n2 is None else int(n2),
        prior=prior,
        mu=mu,
        groups=samples.groups,
        outcome=samples.outcome,
        by=samples.by,
        rows_in_other_groups=samples.other_rows,
        descriptives=samples.descriptives,
        pairs=samples.pairs,
        source=samples.source,
        sequential=path,
        normality=samples.check_normality(x, y, seed) if check_normality else None,
        **options,
    )


@overload
def ttest_from_stats(  # type: ignore[overload-overlap]
    t: Scalar | None = ...,
    n1: Scalar | None = ...,
    n2: Scalar | None = ...,
    *,
    f: Scalar | None = ...,
    means: Sequence[Scalar] | None = ...,
    sds: Sequence[Scalar] | None = ...,
    scale: Scalar | None = ...,
    **options: Unpack[_Keywords],
) -> TTestResult: ...
@overload
def ttest_from_stats(
    t: ArrayLike | None = ...,
    n1: ArrayLike | None = ...,
    n2: ArrayLike | None = ...,
    *,
    f: ArrayLike | None = ...,
    means: Sequence[ArrayLike] | None = ...,
    sds: Sequence[ArrayLike] | None = ...,
    scale: ArrayLike | None = ...,
    **options: Unpack[_Keywords],
) -> BayesFactors: ...
def ttest_from_stats(
    t: ArrayLike | None = None,
    n1: ArrayLike | None = None,
    n2: ArrayLike | None = None,
    *,
    f: ArrayLike | None = None,
    means: Sequence[ArrayLike] | None = None,
    sds: Sequence[ArrayLike] | None = None,
    paired: bool = False,
    alternative: Alternative = "two-sided",
    scale: ArrayLike | None = None,
    prior: Prior | str | None = None,
    null_interval: Sequence[float] | None = None,
    rope: Sequence[float] | None = None,
    prior_odds: float = 1.0,
    credible_mass: float = 0.95,
) -> TTestResult | BayesFactors:
    """Run the test of ``ttest`` on a published t, an F with one numerator df, or means and SDs.

    Leave out ``n2`` for one sample or for pairs, whose number is ``n1``. ``means`` and ``sds`` hold
    one entry for each sample; a single mean is tested against zero. Numbers give a
    ``TTestResult``. Arrays of statistics, sizes or ``scale`` broadcast and give ``BayesFactors``.

    The example of Williams, Bååth and Philipp (2017), Research in Human Development, 14, 321-337:

    >>> result = ttest_from_stats(3.41, 26, scale=0.79, prior_odds=2)
    >>> round(result.bf10, 1), round(result.posterior_probability, 2)
    (16.8, 0.97)
    """
    options = checked_options(alternative, null_interval, rope, prior_odds, credible_mass)
    chosen, scales = checked_prior(prior, scale)
    size1 = count(n1, "n1", 2 if n2 is None else 1)
    size2 = None if n2 is None else count(n2, "n2", 1)
    if size2 is not None:
        if paired:
            raise InputError("A paired test has one size, the number of pairs: leave out n2.")
        any_array(n1=size1, n2=size2)
        require(size1 + size2 > 2, "Too few observations: n1 + n2 must be at least 3", 2)
    if means is not None or sds is not None:
        if t is not None or f is not None:
            raise InputError("Give only one of t, f, or means with sds.")
        t = _t_from_moments(means, sds, size1, size2)
    statistic_or_f(t, f, "t", options)
    squared = None if f is None else between(f, "F", 0, MAX_T**2, "[]")
    if squared is not None and chosen.arguments[-2] != 0:
        raise InputError("F has no sign, so a prior that is not centred on zero needs t itself.")
    value = between(t, "t", -MAX_T, MAX_T, "[]") if squared is None else squared**0.5
    many = any_array(t=value, n1=size1, n2=size2, scale=scales)
    model = t_model(value, size1, size2, chosen, scales)
    log_bf, error = model.log_bf(alternative, options["null_interval"])
    if many:
        written = None if prior is None else f"{chosen.family}{chosen.arguments}"
        return bayes_factors(
            "ttest_from_stats",
            (log_bf, error),
            {**options, "prior": written, "paired": paired or None},
            t=value if f is None else None,
            f=squared,
            n1=size1,
            n2=size2,
            scale=None if scale is None else scales,
        )
    return assembled(
        TTestResult,
        log_bf10=float(log_bf),
        error=float(error),
        design="paired" if paired else "one-sample" if size2 is None else "two-sample",
        t=value,
        n1=int(size1),
        n2=None if size2 is None else int(size2),
        prior=chosen,
        f=squared,
        **options,
    )


def _t_from_moments(means: Any, sds: Any, n1: Any, n2: Any) -> Any:
    samples = 1 if n2 is None else 2
    if not all(hasattr(given, "__len__") and len(given) == samples for given in (means, sds)):
        raise InputError(f"means and sds must each list {samples} value(s), one for each sample.")
    mean = [between(value, "A mean", -math.inf, math.inf) for value in means]
    sd = [between(value, "An SD", 0, math.inf) for value in sds]
    any_array(mean1=mean[0], mean2=mean[-1], sd1=sd[0], sd2=sd[-1], n1=n1, n2=n2)
    if n2 is None:
        return mean[0] / sd[0] * n1**0.5
    df = n1 + n2 - 2
    pooled = np.hypot(sd[0] * ((n1 - 1) / df) ** 0.5, sd[1] * ((n2 - 1) / df) ** 0.5)
    return (mean[0] - mean[1]) / pooled / (1 / n1 + 1 / n2) ** 0.5
