"""What the fitted models predict: the check of fit, and the curves that figures draw."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from bayescheck.core.types import Floats
from bayescheck.engine.fit import ModelFit
from bayescheck.engine.points import Points
from bayescheck.normality.evidence import NO_DATA, sample_data
from bayescheck.normality.hypotheses import HYPOTHESES
from bayescheck_stan.model import constrain, load_built_in, unconstrain

PRACTICAL_DISTANCE = 0.05
# Lilliefors's 1% point for the normal. The alternatives fit more parameters, and so come closer.
_NOISE_DISTANCE = 1.035
_CHECK_STEPS = 64
_CHECK_DRAWS = 24


@dataclass(frozen=True, kw_only=True)
class FitCheck:
    """The largest gap between the sample's and the posterior predictive distribution function.

    It is taken midway between distinct values, so that rounding is no misfit. The model misfits
    if the gap exceeds both what sampling noise gives and the practical limit. ``is_unrounded``
    says that residuals were first spread over their outcome's rounding step.
    """

    model: str
    distance: float
    noise_limit: float
    practical_limit: float
    misfit: bool
    is_unrounded: bool = False


def check_fit(name: str, fit: ModelFit, points: Points, is_unrounded: bool) -> FitCheck:
    """Compare the model's posterior predictive distribution with the sample."""
    cumulative = np.cumsum(points.weight) / points.size
    steps = np.searchsorted(cumulative, np.arange(0.5, _CHECK_STEPS) / _CHECK_STEPS)
    # Both sides of each step, since a tied value can be a large one.
    below = np.unique(np.concatenate([steps - 1, steps]).clip(0, points.x.size - 2))
    predicted = predictive_cdf(name, fit, (points.x[below] + points.x[below + 1]) / 2, _CHECK_DRAWS)
    distance = float(np.abs(predicted - cumulative[below]).max())
    noise = _NOISE_DISTANCE / math.sqrt(points.size)
    return FitCheck(
        model=name,
        distance=distance,
        noise_limit=noise,
        practical_limit=PRACTICAL_DISTANCE,
        misfit=distance > max(noise, PRACTICAL_DISTANCE),
        is_unrounded=is_unrounded,
    )


def predictive_cdf(name: str, fit: ModelFit, grid: Floats, draws: int) -> Floats:
    """Return the model's distribution function on ``grid``, averaged over posterior draws."""
    data = sample_data(NO_DATA, grid)
    for parameter in fit.parameters:
        data |= parameter.stan_data
    model = load_built_in(HYPOTHESES[name].program, data)
    values = np.column_stack([fit.draws[parameter.name][:draws] for parameter in fit.parameters])
    generated = constrain(model, unconstrain(model, values), include_gq=True)
    is_cdf = [variable.startswith("cdf.") for variable in model.param_names(include_gq=True)]
    return np.nanmean(generated[:, is_cdf], axis=0)


def order_statistic_band(
    null: ModelFit, ranks: Floats, size: float, rng: np.random.Generator
) -> Floats:
    """Return the normal model's pointwise 95% posterior predictive band for these ranks."""
    mu, sigma = null.draws["mu"][:1000, None], null.draws["sigma"][:1000, None]
    uniform = rng.beta(ranks, size + 1 - ranks, (mu.size, ranks.size))
    return np.quantile(mu + sigma * special.ndtri(uniform), [0.025, 0.975], axis=0)
