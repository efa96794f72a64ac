"""The normality check as users call it."""

from collections.abc import Sequence
from typing import Any

from bayescheck.core.priors import Prior
from bayescheck.core.types import DEFAULT_SEED
from bayescheck.engine.settings import DEFAULT_TARGET_ERROR, Sampler, Sampling
from bayescheck.normality.hypotheses import DEFAULT_HYPOTHESES, PriorChoices
from bayescheck.normality.options import Options
from bayescheck.normality.practical import Limits
from bayescheck.normality.selection import select
from bayescheck.normality.single import Sample, check_sample
from bayescheck.normality.table import check_table


def check_normality(
    x: Any,
    *,
    by: Any = None,
    paired_with: Any = None,
    data: Any = None,
    hypotheses: Sequence[str] = DEFAULT_HYPOTHESES,
    priors: PriorChoices | None = None,
    max_skewness: float = Limits.skewness,
    max_excess_kurtosis: float = Limits.excess_kurtosis,
    standardize: bool = True,
    sampler: Sampler = "adaptive",
    target_error: float = DEFAULT_TARGET_ERROR,
    seed: int = DEFAULT_SEED,
    workers: int | None = None,
    progress: bool = True,
) -> Any:
    """Weigh the evidence that data are normal, or normal enough, against named departures.

    Each Bayes factor is BF10 = ∫ p(x | θ, H1) p(θ | H1) dθ ÷ ∫ p(x | μ, σ) p(μ, σ) dμ dσ, on the
    standardised data (Derks, *Extending the Bayesian arsenal: An assumption check for normality*).

    Parameters
    ----------
    x
        A column; a data frame, to check every column; a fitted statsmodels model, to check its
        residuals; or, with ``data``, a column's name or a formula such as ``"y ~ group"``.
        Missing values are dropped and counted.
    by
        Check each group on its own: a column of labels, or the names of such columns.
    paired_with
        Check the differences ``x - paired_with``.
    data
        The pandas or Polars frame that names refer to.
    hypotheses
        Any of ``mixture``, ``bimodal``, ``skewed``, ``heavy_tailed`` and ``thesis_bimodal``.
    priors
        Priors by parameter, such as ``{"alpha": "cauchy(0, 1)", "mixture.theta": "beta(2, 2)"}``.
    max_skewness, max_excess_kurtosis
        The limits of practical normality.
    standardize
        Turn off only for data on the priors' own scale.
    sampler, target_error, seed
        ``"nuts"`` needs CmdStan. The default sampler draws until the Monte Carlo error of each log
        marginal likelihood is below ``target_error``.
    workers, progress
        For many checks: the number of processes (default: every core) and a progress bar.

    Returns
    -------
    A ``NormalityResult``; for a frame or with ``by``, a ``NormalityTable`` of them.

    Examples
    --------
    >>> import bayescheck
    >>> result = bayescheck.check_normality(bayescheck.example("old_faithful")["eruptions"])
    >>> result.verdict.departure, round(result.log_bf10["bimodal"])
    ('bimodal', 128)
    """
    options = Options(
        hypotheses=(hypotheses,)
        if isinstance(hypotheses, str)
        else tuple(dict.fromkeys(hypotheses)),
        priors={key: Prior.parse(prior) for key, prior in (priors or {}).items()},
        limits=Limits(float(max_skewness), float(max_excess_kurtosis)),
        standardize=bool(standardize),
        sampling=Sampling(sampler, target_error, seed),
    )
    selected = select(x, by, paired_with, data)
    if isinstance(selected, Sample):
        return check_sample(selected, options)
    return check_table(selected, options, workers, progress)
