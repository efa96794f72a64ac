"""The normality check of one sample, from its numbers to its result."""

from dataclasses import dataclass, replace

import numpy as np

from bayescheck.core.sample import Source
from bayescheck.core.types import Floats
from bayescheck.engine.fit import log_bayes_factor
from bayescheck.engine.points import Points, Rules
from bayescheck.normality.averaging import average
from bayescheck.normality.classical import classical_tests
from bayescheck.normality.departure import Findings
from bayescheck.normality.evidence import run_models
from bayescheck.normality.hypotheses import NULL, prior_probabilities
from bayescheck.normality.options import Options
from bayescheck.normality.pictures import digest
from bayescheck.normality.predictive import check_fit
from bayescheck.normality.result import NormalityResult, Subject
from bayescheck.normality.sample import Scaled, collapsed, describe, standardised
from bayescheck.normality.shape import describe_shape, unrounded
from bayescheck.normality.verdict import not_continuous, reach_verdict

_WIDEST_STEP = 1.5  # in SDs


@dataclass(frozen=True)
class Sample:
    """Numbers that are ready to be checked: none is missing. Residuals have an ``outcome``."""

    subject: Subject
    values: Floats
    source: Source
    outcome: Floats | None = None


def check_sample(sample: Sample, options: Options) -> NormalityResult:
    """Check one sample."""
    scaled = standardised(sample.values, str(sample.subject))
    rules = Rules(collapsed(scaled, str(sample.subject), options.standardize))
    models, sampling = options.models(), options.sampling
    runs = run_models(rules, models, sampling)
    fits = {name: run.fit for name, run in runs.items()}
    alternatives = [name for name in models if name != NULL]
    factors = {
        name: log_bayes_factor(fits[name], fits[NULL]) for name in alternatives if name in fits
    }
    overall = average(models, runs, options.limits, sampling)
    descriptives = describe(scaled, rules.exact)
    shape = describe_shape(rules, sampling.generator("shape"))
    practical = fit_check = None
    if overall:
        winner = max(models, key=overall.probabilities.__getitem__)
        seen, outcome_values = _without_rounding(sample, scaled, rules.exact, options.standardize)
        fit_check = check_fit(winner, fits[winner], seen, is_unrounded=seen is not rules.exact)
        practical = overall.practical
        findings = Findings(
            descriptives=descriptives,
            limits=options.limits,
            shape=shape,
            fit_check=fit_check,
            fits=fits,
            points=seen,
        )
        verdict = reach_verdict(findings, practical, outcome_values)
    else:
        verdict = not_continuous(descriptives)
    # Two levels beyond the finest that was needed leave room for the robustness curves' priors.
    kept = rules.at(max(run.posterior.level for run in runs.values()) + 2)
    units = (scaled.center, scaled.scale) if options.standardize else (0.0, 1.0)
    return NormalityResult(
        subject=sample.subject,
        source=sample.source,
        verdict=verdict,
        practical=practical,
        log_bf10={name: factors[name][0] if name in fits else None for name in alternatives},
        mcse={name: factors[name][1] if name in fits else None for name in alternatives},
        log_bf10_any=overall.log_bf10 if overall else None,
        mcse_any=overall.mcse if overall else None,
        log_ml={name: fits[name].logml if name in fits else None for name in models},
        prior_probabilities=prior_probabilities(models),
        posterior_probabilities=overall.probabilities if overall else None,
        descriptives=descriptives,
        shape=shape,
        fit_check=fit_check,
        classical=classical_tests(scaled.z),
        fits=fits,
        options=options,
        sample=digest(rules.exact, kept, *units),
    )


def _without_rounding(
    sample: Sample, scaled: Scaled, points: Points, standardize: bool
) -> tuple[Points, int | None]:
    """Return the points to judge the fit by, and how many values a rounded outcome has."""
    levels = np.unique(() if sample.outcome is None else sample.outcome)
    if not 1 < levels.size <= sample.values.size / 2:
        return points, None
    step = float(np.median(np.diff(levels))) / scaled.scale
    if step > _WIDEST_STEP:  # clusters so far apart are no mere rounding
        return points, levels.size
    spread = replace(scaled, z=unrounded(scaled.z, step))
    return collapsed(spread, str(sample.subject), standardize), levels.size
