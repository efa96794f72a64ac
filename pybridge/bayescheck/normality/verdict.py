"""The check's conclusion in plain words."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from bayescheck.core.evidence import INCONCLUSIVE, strength
from bayescheck.engine.fit import ModelFit
from bayescheck.engine.points import Points
from bayescheck.normality.hypotheses import HYPOTHESES, NULL
from bayescheck.normality.practical import Limits, Practical
from bayescheck.normality.predictive import FitCheck
from bayescheck.normality.sample import Descriptives
from bayescheck.normality.shape import Shape, has_dip, piled_end

Conclusion = Literal["practically normal", "not normal", "inconclusive", "not continuous"]

# Two normals fitted to flat data lie about 3.4 SDs apart, so that alone shows no second mode.
_CLEAR_SEPARATION = 3.7
_FEW_VALUES = 10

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


@dataclass(frozen=True, kw_only=True)
class Findings:
    """What the verdict rests on."""

    descriptives: Descriptives
    limits: Limits
    practical: Practical | None
    shape: Shape
    fit_check: FitCheck | None
    fits: Mapping[str, ModelFit]
    points: Points


def reach_verdict(findings: Findings) -> Verdict:
    """Lead with practical normality, name the departure, and suggest a next step."""
    data, practical, check = findings.descriptives, findings.practical, findings.fit_check
    if check is None:
        return Verdict(
            conclusion="not continuous",
            departure=None,
            summary=f"Not continuous, so not normal: {data.commonest_count:,} of {data.n:,} values "
            f"equal {data.commonest_value:.10g} ({data.distinct:,} distinct values in all).",
            next_step="Use an ordinal, count or zero-inflated model, or a rank-based test.",
        )

    log_bf, bf = (practical.log_bf, practical.favoured_bf) if practical else (0.0, "")
    weight, side = strength(log_bf), "for" if log_bf > 0 else "against"
    evidence = f"{weight} evidence {side} practical normality (BF {bf})"
    conclusion: Conclusion
    overruled_by: Literal["fit", "shape"] | None = None
    departure, beyond = None, _moment_beyond_limit(findings)
    is_against = weight != INCONCLUSIVE and log_bf < 0
    # A Bayes factor between models that all miss something cannot vouch for the normal one.
    if is_against or check.misfit or beyond == "clearly":
        conclusion, departure = "not normal", _departure(findings, check)
        lead = f"Not normal: {evidence}."
        if not is_against:
            overruled_by = "fit" if check.misfit else "shape"
            lead = "Not normal, by the sample's own shape, which the models miss."
        sentences = [lead, _description(departure, findings.shape)]
        next_step = _NEXT_STEPS.get(departure or "", _LOOK)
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
    if data.distinct <= _FEW_VALUES and data.n >= 2 * data.distinct:
        sentences.append(f"There are only {data.distinct} distinct values.")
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


def _departure(findings: Findings, check: FitCheck) -> str | None:
    """Name the shape from the data, and let a model's name stand only where it fits."""
    shape, limits = findings.shape, findings.limits
    if check.misfit and (end := piled_end(findings.points)):
        return f"piled at the {end}"
    if _shows_several_modes(findings, check):
        return "multimodal" if check.misfit else "bimodal"

    skewness, tail = shape.skewness, shape.right_tail_share
    # Where a symmetric Student-t wins, the tails themselves must be lopsided.
    symmetric_wins = check.model == "heavy_tailed"
    least = 0 if check.model == "skewed" and not check.misfit else limits.skewness
    if skewness.lower > 0 and skewness.median > least and (tail.lower > 0.55 or not symmetric_wins):
        return "right-skewed"
    if (
        skewness.upper < 0
        and skewness.median < -least
        and (tail.upper < 0.45 or not symmetric_wins)
    ):
        return "left-skewed"
    if shape.excess_kurtosis.lower > limits.excess_kurtosis:
        return "heavy-tailed"
    if check.misfit:
        return None
    if symmetric_wins:
        return "heavy-tailed"
    return "flat-topped or bimodal" if shape.excess_kurtosis.median < 0 else None


def _shows_several_modes(findings: Findings, check: FitCheck) -> bool:
    summary = findings.fits[check.model].summary
    if summary["modes"].mean < 1.9:
        return False
    if has_dip(findings.points):
        return True
    distance = summary["upper_mean"].median - summary["lower_mean"].median
    return not check.misfit and distance > _CLEAR_SEPARATION * summary["sigma"].median


def _description(departure: str | None, shape: Shape) -> str:
    return f"The data are {departure} ({_moments(shape)})." if departure else ""


def _moments(shape: Shape) -> str:
    skewness, kurtosis = shape.skewness.median, shape.excess_kurtosis.median
    return f"skewness {skewness:,.2f}, excess kurtosis {kurtosis:,.2f}"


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
