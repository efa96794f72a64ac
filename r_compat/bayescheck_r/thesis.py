"""The two functions of the thesis's Appendices A and B."""

import math
import warnings
from dataclasses import dataclass
from typing import Any, Self

from numpy.typing import ArrayLike

import bayescheck
from bayescheck.core.sample import observed
from bayescheck.core.types import DEFAULT_SEED, Floats
from bayescheck.engine.fit import ModelFit
from bayescheck.normality.evidence import fit_models
from bayescheck.normality.hypotheses import THESIS_HYPOTHESES
from bayescheck_r import transcript
from bayescheck_r.transcript import Style


class Bridge(float):
    """A log marginal likelihood, which ``bayescheck.bf`` and ``post_prob`` accept."""

    logml: float
    mcse_logml: float
    niter: int

    @classmethod
    def of(cls, fit: ModelFit) -> Self:
        """Take the estimate out of a fit."""
        bridge = cls(fit.logml)
        bridge.logml, bridge.mcse_logml, bridge.niter = fit.logml, fit.mcse_logml, fit.niter
        return bridge


@dataclass(frozen=True)
class Outcome:
    """What one call prints and warns of, and its fits by name, in the order H0, H1, ..."""

    text: str
    warnings: list[str]
    fits: dict[str, ModelFit]


def bayesian_normality(
    data: ArrayLike,
    bf10: bool = True,
    Log: bool = False,
    *,
    standardize: bool = True,
    seed: int = DEFAULT_SEED,
) -> dict[str, Any]:
    """Print the Bayes factors of a mixture (H1), bimodality (H2) and skew (H3) against normality.

    BFk0 = p(data | Hk) / p(data | H0), as in Appendix A of Derks's thesis. ``bf10=False`` prints
    the reciprocals and ``Log=True`` the natural logs. Returns the posteriors ``"H0.fit"`` to
    ``"H3.fit"`` and the marginal likelihoods ``"H0.bridge"`` to ``"H3.bridge"``.

    >>> result = bayesian_normality(bayescheck.example("old_faithful")["eruptions"], Log=True)
    ... # doctest: +ELLIPSIS
    ### H0: The data distribution is normal...
    >>> round(result["H1.bridge"].logml - result["H0.bridge"].logml)
    126
    """
    return _delivered(normality_outcome(data, Style(bf10, Log), standardize, seed))


def bayesian_ttest_mixtures(
    group1Data: ArrayLike,
    group2Data: ArrayLike,
    bf10: bool = True,
    log: bool = False,
    *,
    seed: int = DEFAULT_SEED,
) -> dict[str, Any]:
    """Print the Bayes factor for a difference in means between two mixtures of normals.

    BF10 = p(data | δ ~ Cauchy(0, √2/2)) / p(data | δ = 0), as in Appendix B of Derks's thesis.
    Returns ``"H0.fit"``, ``"H1.fit"``, ``"H0.bridge"`` and ``"H1.bridge"``.

    >>> result = bayesian_ttest_mixtures([4.1, 5.2, 4.8, 6.0], [9.3, 8.1, 8.8, 9.9])
    ... # doctest: +ELLIPSIS
    ### H0: There is no difference in the two sample means...
    >>> result["H1.bridge"].logml > result["H0.bridge"].logml
    True
    """
    return _delivered(ttest_outcome(group1Data, group2Data, Style(bf10, log), seed))


def normality_outcome(data: ArrayLike, style: Style, standardize: bool, seed: int) -> Outcome:
    """Do the work of Appendix A, for Python and for R."""
    values, notes = _complete(data, "data")
    fits = fit_models(values, hypotheses=THESIS_HYPOTHESES, standardize=standardize, seed=seed)
    log_bf10 = [fits[name].logml - fits["null"].logml for name in THESIS_HYPOTHESES]
    ordered = {name: fits[name] for name in ("null", *THESIS_HYPOTHESES)}
    return Outcome(transcript.normality(log_bf10, style), notes, ordered)


def ttest_outcome(group1: ArrayLike, group2: ArrayLike, style: Style, seed: int) -> Outcome:
    """Do the work of Appendix B, for Python and for R."""
    from pandas import Series

    (x, x_notes), (y, y_notes) = _complete(group1, "group1Data"), _complete(group2, "group2Data")
    # Named, so that an error speaks of the caller's arguments.
    groups = Series(x, name="group1Data"), Series(y, name="group2Data")
    result = bayescheck.mixture_ttest(*groups, seed=seed)
    text = transcript.ttest(result.log_bf10, _mean(x), _mean(y), style)
    ordered = {name: result.fits[name] for name in ("null", "alternative")}
    return Outcome(text, x_notes + y_notes, ordered)


def _complete(column: ArrayLike, name: str) -> tuple[Floats, list[str]]:
    values, source = observed(column, name)
    dropped = source.rows_dropped
    return values, [f"{dropped:,} missing value(s) in {name} were dropped."] if dropped else []


def _mean(values: Floats) -> float:
    # R's mean is correctly rounded, which decides how a tie at the fourth decimal is printed.
    scale = 2.0**-64 if abs(values).max() > 1e280 else 1.0
    return math.fsum(values * scale) / values.size / scale


def _delivered(outcome: Outcome) -> dict[str, Any]:
    for message in outcome.warnings:
        warnings.warn(message, stacklevel=3)
    print(outcome.text, end="")
    fits = list(enumerate(outcome.fits.values()))
    entries: dict[str, Any] = {f"H{k}.fit": fit for k, fit in fits}
    return entries | {f"H{k}.bridge": Bridge.of(fit) for k, fit in fits}
