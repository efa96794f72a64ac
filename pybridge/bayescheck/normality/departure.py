"""Naming how a sample departs from normality: from the data, and from a model only if it fits."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from bayescheck.engine.fit import ModelFit
from bayescheck.engine.points import Points
from bayescheck.normality.practical import Limits
from bayescheck.normality.predictive import FitCheck
from bayescheck.normality.sample import Descriptives
from bayescheck.normality.shape import Shape, has_dip, piled_end

# Two normals fitted to flat data lie about 3.4 SDs apart, so that alone shows no second mode.
_CLEAR_SEPARATION = 3.7
# Nearer than this they are what any rounded top gives: the trough is a quarter deep at most.
_SHALLOW_SEPARATION = 2.8
# The skew-normal's prior costs it about this much on clearly skewed data.
_CLEAR_LEAD = math.log(50)


@dataclass(frozen=True, kw_only=True)
class Findings:
    """What the verdict rests on. ``points`` is the sample as the check of fit saw it."""

    descriptives: Descriptives
    limits: Limits
    shape: Shape
    fit_check: FitCheck
    fits: Mapping[str, ModelFit]
    points: Points


def departures(findings: Findings) -> tuple[str, ...]:
    """Return the departure's name, or two names if the sample is too small to choose."""
    shape, check = findings.shape, findings.fit_check
    if check.misfit and (end := piled_end(findings.points)):
        return (f"piled at the {end}",)
    skew = _skew(findings)
    if separation := _separation(findings):
        if has_dip(findings.points):
            return ("multimodal" if check.misfit else "bimodal",)
        if not check.misfit and separation > _CLEAR_SEPARATION:
            # A few values in a long tail pass for a second mode.
            return (skew, "bimodal") if skew and _lead(findings) < _CLEAR_LEAD else ("bimodal",)

    # Where a symmetric Student-t wins, the tails themselves must be lopsided.
    symmetric_wins, tail = check.model == "heavy_tailed", shape.right_tail_share
    if skew:
        is_right = skew == "right-skewed"
        surely, likely = (
            (tail.lower, tail.median) if is_right else (1 - tail.upper, 1 - tail.median)
        )
        if surely > 0.55 or not symmetric_wins:
            return (skew,)
        if likely > 0.8:
            return (skew, "heavy-tailed")
    if shape.excess_kurtosis.lower > findings.limits.excess_kurtosis:
        return ("heavy-tailed",)
    if check.misfit:
        return ()
    if symmetric_wins:
        return ("heavy-tailed",)
    if end := piled_end(findings.points, share=0.25, lead=1.1):
        return (f"piled at the {end}",)
    return ("flat-topped or bimodal",) if shape.excess_kurtosis.median < 0 else ()


def is_one_hump(findings: Findings) -> bool:
    """Say whether the sample shows no clear second mode, and no pile at either end."""
    points = findings.points
    return _separation(findings) < _SHALLOW_SEPARATION and not (
        piled_end(points) or has_dip(points)
    )


def _skew(findings: Findings) -> str | None:
    skewness, check = findings.shape.skewness, findings.fit_check
    least = 0 if check.model == "skewed" and not check.misfit else findings.limits.skewness
    if skewness.lower > 0 and skewness.median > least:
        return "right-skewed"
    return "left-skewed" if skewness.upper < 0 and skewness.median < -least else None


def _separation(findings: Findings) -> float:
    """Return how many SDs apart the winner's two modes' components lie, or 0 if it has one mode."""
    summary = findings.fits[findings.fit_check.model].summary
    if summary["modes"].mean < 1.9:
        return 0.0
    return (summary["upper_mean"].median - summary["lower_mean"].median) / summary["sigma"].median


def _lead(findings: Findings) -> float:
    """Return the winner's log Bayes factor over the best model with one mode."""
    rivals = (fit.logml for fit in findings.fits.values() if fit.summary["modes"].mean < 1.5)
    return findings.fits[findings.fit_check.model].logml - max(rivals)
