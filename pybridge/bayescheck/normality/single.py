"""The normality check of one sample, from its numbers to its result."""

import math
from dataclasses import dataclass

import numpy as np

from bayescheck.core.sample import Source
from bayescheck.core.types import Floats
from bayescheck.engine.fit import ModelFit, log_bayes_factor
from bayescheck.engine.points import Rules
from bayescheck.normality.classical import classical_tests
from bayescheck.normality.evidence import run_models
from bayescheck.normality.hypotheses import NULL
from bayescheck.normality.options import Options
from bayescheck.normality.pictures import digest
from bayescheck.normality.practical import practical_normality
from bayescheck.normality.predictive import check_fit
from bayescheck.normality.result import NormalityResult, Subject
from bayescheck.normality.sample import collapsed, describe, standardised
from bayescheck.normality.shape import describe_shape
from bayescheck.normality.verdict import Findings, reach_verdict


@dataclass(frozen=True)
class Sample:
    """Numbers that are ready to be checked: none is missing."""

    subject: Subject
    values: Floats
    source: Source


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
    priors = {name: 0.5 if name == NULL else 0.5 / len(alternatives) for name in models}

    probabilities = practical = fit_check = log_bf10_any = mcse_any = None
    if fits.keys() == models.keys():
        probabilities, _ = _model_average(fits, priors)
        log_bf10_any, mcse_any = _overall(fits)
        rng = sampling.generator("practical")
        practical = practical_normality(models, runs, probabilities, options.limits, rng)
        winner = max(probabilities, key=probabilities.__getitem__)
        fit_check = check_fit(winner, fits[winner], rules.exact)

    descriptives = describe(scaled, rules.exact)
    shape = describe_shape(rules, sampling.generator("shape"))
    findings = Findings(
        descriptives=descriptives,
        limits=options.limits,
        practical=practical,
        shape=shape,
        fit_check=fit_check,
        fits=fits,
        points=rules.exact,
    )
    # Two levels beyond the finest that was needed leave room for the robustness curves' priors.
    kept = rules.at(max(run.posterior.level for run in runs.values()) + 2)
    units = (scaled.center, scaled.scale) if options.standardize else (0.0, 1.0)
    return NormalityResult(
        subject=sample.subject,
        source=sample.source,
        verdict=reach_verdict(findings),
        practical=practical,
        log_bf10={name: factors[name][0] if name in fits else None for name in alternatives},
        mcse={name: factors[name][1] if name in fits else None for name in alternatives},
        log_bf10_any=log_bf10_any,
        mcse_any=mcse_any,
        log_ml={name: fits[name].logml if name in fits else None for name in models},
        prior_probabilities=priors,
        posterior_probabilities=probabilities,
        descriptives=descriptives,
        shape=shape,
        fit_check=fit_check,
        classical=classical_tests(scaled.z),
        fits=fits,
        options=options,
        sample=digest(rules.exact, kept, *units),
    )


def _model_average(
    fits: dict[str, ModelFit], priors: dict[str, float]
) -> tuple[dict[str, float], float]:
    """Return the posterior probabilities of the models in ``priors``, and their joint evidence."""
    joint = np.array([fits[name].logml + math.log(prior) for name, prior in priors.items()])
    total = float(np.logaddexp.reduce(joint))
    return dict(zip(priors, np.exp(joint - total).tolist(), strict=True)), total


def _overall(fits: dict[str, ModelFit]) -> tuple[float, float]:
    """Return the log of the alternatives' mean Bayes factor, and its error."""
    equal = {name: 1 / (len(fits) - 1) for name in fits if name != NULL}
    shares, logml = _model_average(fits, equal)
    errors = (share * fits[name].mcse_logml for name, share in shares.items())
    return logml - fits[NULL].logml, math.hypot(fits[NULL].mcse_logml, *errors)
