"""The check's conclusion in plain words."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from bayescheck.core.evidence import INCONCLUSIVE, strength
from bayescheck.engine.fit import ModelFit
from bayescheck.normality.departure import Findings, departures, is_one_hump
from bayescheck.normality.hypotheses import HYPOTHESES, NULL
from bayescheck.normality.practical import Limits, Practical
from bayescheck.normality.predictive import FitCheck
from bayescheck.normality.sample import Descriptives
from bayescheck.normality.shape import Shape

Conclusion = Literal["practically normal", "not normal", "inconclusive", "not continuous"]

_FEW_VALUES = 10
# With fewer observations the bootstrap sees too little of the tails to vouch for them.
_ENOUGH_TO_VOUCH = 200

_LOOK = "Look at the histogram and the Q–Q plot before choosing a model."
_ORDINAL = "Use an ordinal or count model, or a rank-based test."
_ALSO_ORDINAL = "An ordinal or count model would respect the scale."
_NEXT_STEPS = {
    "right-skewed": "Consider a log transformation, a skewed model (lognormal, gamma or "
    "ex-Gaussian), or a rank-based test.",
    "left-skewed": "Consider a skewed model, reflecting and transforming, or a rank-based test.",
    "heavy-tailed": "Check the extreme values, and consider a Student-t model or a rank test.",
    "bimodal": "Look for a grouping that explains the two modes, and check each group.",
    "multimodal": "Look for a grouping that explains the modes, and check each group.",
    "flat-topped or bimodal": "Look for a hidden grouping. Light tails seldom harm a t-test.",
    "piled at the floor": "Consider a censored or two-part model, or a rank-based test.",
    "piled at the ceiling": "Consider a censored or two-part model, or a rank-based test.",
}


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """``departure`` describes the data, and is given only where they are not normal.

    ``overruled_by`` says what, if anything, set aside the Bayes factor for practical normality.
    """

    conclusion: Conclusion
    departure: str | None
    overruled_by: Literal["fit", "shape"] | None = None
    summary: str
    next_step: str

    def __str__(self) -> str:
        return f"{self.summary} {self.next_step}"


def not_continuous(data: Descriptives) -> Verdict:
    """Return the verdict on a sample whose ties make a model's evidence infinite."""
    return Verdict(
        conclusion="not continuous",
        departure=None,
        summary=f"Not continuous, so not normal: {data.commonest_count:,} of {data.n:,} values "
        f"equal {data.commonest_value:.10g} ({data.distinct:,} distinct values in all).",
        next_step="Use an ordinal, count or zero-inflated model, or a rank-based test.",
    )


def reach_verdict(
    findings: Findings, practical: Practical | None, outcome_values: int | None = None
) -> Verdict:
    """Lead with practical normality, name the departure, and suggest a next step.

    ``outcome_values`` counts the distinct values of the outcome whose residuals were checked.
    """
    data, check = findings.descriptives, findings.fit_check
    log_bf, bf = (practical.log_bf, practical.favoured_bf) if practical else (0.0, "")
    weight, side = strength(log_bf), "for" if log_bf > 0 else "against"
    evidence = f"{weight} evidence {side} practical normality (BF {bf})"
    conclusion: Conclusion
    overruled_by: Literal["fit", "shape"] | None = None
    departure, beyond = None, _moment_beyond_limit(findings)
    is_against = weight != INCONCLUSIVE and log_bf < 0
    # The models stand in for shapes that they lack, so their evidence can be wrong either way.
    if (is_against or check.misfit) and _is_within_limits(findings):
        conclusion, overruled_by = "inconclusive", "shape" if is_against else "fit"
        doubt = f"the models give {evidence}" if is_against else "no model fits"
        sentences = [
            f"Inconclusive: {doubt}, but the sample's own shape is within the limits "
            f"({_moments(findings.shape)}) and shows no clear second mode."
        ]
        next_step = "Look at the histogram, and confirm the analysis with a robust method."
    elif is_against or check.misfit or beyond == "clearly":
        names = departures(findings)
        conclusion, departure = "not normal", " or ".join(names) or None
        lead = f"Not normal: {evidence}."
        if not is_against:
            overruled_by = "fit" if check.misfit else "shape"
            lead = "Not normal, by the sample's own shape, which the models miss."
        sentences = [lead, _description(departure, findings.shape)]
        next_step = " ".join(_NEXT_STEPS[name] for name in names) or _LOOK
    elif beyond and weight != INCONCLUSIVE:
        conclusion, overruled_by = "inconclusive", "shape"
        sentences = [
            f"Inconclusive: the models give {evidence}, but the sample's own shape is beyond the "
            f"limits ({_moments(findings.shape)})."
        ]
        next_step = "Check the extreme values, and confirm the analysis with a robust method."
    elif practical is None:
        conclusion = "inconclusive"
        sentences = [
            "Inconclusive: every chosen model lies within the limits of practical normality."
        ]
        next_step = "Choose other hypotheses, wider priors or tighter limits."
    elif weight == INCONCLUSIVE:
        conclusion = "inconclusive"
        sentences = [f"Inconclusive: the evidence {side} practical normality is weak (BF {bf})."]
        next_step = "Look at the Q–Q plot, and confirm the analysis with a robust method."
    else:
        conclusion, sentences = "practically normal", [f"Practically normal: {evidence}."]
        next_step = "Methods that assume normality are reasonable."

    sentences.append(_model_sentence(check, findings.fits, conclusion))
    distinct = outcome_values or data.distinct
    if distinct <= _FEW_VALUES and data.n >= 2 * distinct:
        subject = "The outcome has" if outcome_values else "There are"
        sentences.append(f"{subject} only {distinct} distinct values.")
        next_step = _ORDINAL if conclusion == "not normal" else f"{next_step} {_ALSO_ORDINAL}"
    return Verdict(
        conclusion=conclusion,
        departure=departure,
        overruled_by=overruled_by,
        summary=" ".join(filter(None, sentences)),
        next_step=next_step,
    )


def _moment_beyond_limit(findings: Findings) -> Literal["clearly", "probably"] | None:
    """Compare the bootstrap with the limits: no model has rare outliers around a normal body."""
    shape, limits, n = findings.shape, findings.limits, findings.descriptives.n
    # Three standard errors under normality, since a small sample's intervals are too narrow.
    moments = (
        (shape.skewness, limits.skewness, 3 * math.sqrt(6 / n)),
        (shape.excess_kurtosis, limits.excess_kurtosis, 3 * math.sqrt(24 / n)),
    )
    beyond = [(m, limit) for m, limit, noise in moments if abs(m.median) > max(limit, noise)]
    if any(moment.lower > limit or moment.upper < -limit for moment, limit in beyond):
        return "clearly"
    return "probably" if beyond else None


def _is_within_limits(findings: Findings) -> bool:
    """Say whether the sample itself is practically normal, by a bootstrap SD to spare."""

    def is_inside(limits: Limits) -> bool:
        skewness, kurtosis = findings.shape.skewness, findings.shape.excess_kurtosis
        moments = (skewness, limits.skewness), (kurtosis, limits.excess_kurtosis)
        return all(abs(moment.median) + moment.sd < limit for moment, limit in moments)

    # The models cover single humps within the default limits, so there a misfit means more.
    if findings.fit_check.misfit and is_inside(Limits()):
        return False
    is_large = findings.descriptives.n >= _ENOUGH_TO_VOUCH
    return is_large and is_inside(findings.limits) and is_one_hump(findings)


def _description(departure: str | None, shape: Shape) -> str:
    return f"The data are {departure} ({_moments(shape)})." if departure else ""


def _moments(shape: Shape) -> str:
    skewness, kurtosis = shape.skewness.median, shape.excess_kurtosis.median
    return f"skewness {skewness:z,.2f}, excess kurtosis {kurtosis:z,.2f}"


def _model_sentence(check: FitCheck, fits: Mapping[str, ModelFit], conclusion: Conclusion) -> str:
    if check.misfit:
        return (
            f"None of the models fits well: the best misses the sample's distribution function "
            f"by {check.distance:.2f}."
        )
    if conclusion == "practically normal":
        return ""
    best = max((name for name in fits if name != NULL), key=lambda name: fits[name].logml)
    return f"The best-fitting departure is the {HYPOTHESES[best].label} model."
