"""What follows from all the models together."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from bayescheck.engine.settings import Sampling
from bayescheck.normality.evidence import Run
from bayescheck.normality.hypotheses import NULL, Hypothesis, prior_probabilities
from bayescheck.normality.practical import Limits, Practical, practical_normality


@dataclass(frozen=True)
class Average:
    """Posterior model probabilities, the log of the mean Bayes factor, and practical normality."""

    probabilities: dict[str, float]
    log_bf10: float
    mcse: float
    practical: Practical | None


def average(
    models: Mapping[str, Hypothesis], runs: Mapping[str, Run], limits: Limits, sampling: Sampling
) -> Average | None:
    """Average over the models, unless one of them has infinite evidence."""
    if runs.keys() != models.keys():
        return None
    probabilities, _ = _weigh(runs, prior_probabilities(models))
    shares, logml = _weigh(runs, {name: 1 / (len(runs) - 1) for name in runs if name != NULL})
    errors = [share * runs[name].evidence.mcse for name, share in shares.items()]
    null = runs[NULL].evidence
    practical = practical_normality(models, runs, probabilities, limits, sampling)
    return Average(probabilities, logml - null.logml, math.hypot(null.mcse, *errors), practical)


def _weigh(runs: Mapping[str, Run], priors: dict[str, float]) -> tuple[dict[str, float], float]:
    """Return the posterior probabilities of the models in ``priors``, and their joint evidence."""
    joint = np.array([runs[name].evidence.logml + math.log(p) for name, p in priors.items()])
    total = float(np.logaddexp.reduce(joint))
    return dict(zip(priors, np.exp(joint - total).tolist(), strict=True)), total
