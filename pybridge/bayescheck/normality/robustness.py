"""How each Bayes factor depends on the scale of each shape parameter's prior."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from bayescheck.core.priors import Prior
from bayescheck.engine.fit import ModelFit, log_bayes_factor
from bayescheck.engine.parameters import Parameter
from bayescheck.engine.points import Points, Rules
from bayescheck.engine.settings import ROBUSTNESS_ERROR, SCALE_FACTORS
from bayescheck.normality.evidence import posterior_of
from bayescheck.normality.hypotheses import HYPOTHESES, NULL


@dataclass(frozen=True, kw_only=True)
class PriorCurve:
    """log BF10 of one hypothesis at several scales of one prior, ``chosen_scale`` among them.

    The scale of a uniform prior is its width, of a gamma 1 / rate, and of a beta 1 / √(a + b).
    """

    hypothesis: str
    parameter: str
    chosen_scale: float
    scales: tuple[float, ...]
    log_bf10: tuple[float, ...]
    mcse: tuple[float, ...]


def prior_curves(
    points: Points, fits: Mapping[str, ModelFit], rng: np.random.Generator
) -> tuple[PriorCurve, ...]:
    """Refit each model at each scale: reweighting its draws would miss modes that a prior wakes."""
    rules = Rules(points)
    return tuple(
        _curve(name, shape, rules, fits, rng) for name in fits for shape in HYPOTHESES[name].shape
    )


def _curve(
    name: str, shape: str, rules: Rules, fits: Mapping[str, ModelFit], rng: np.random.Generator
) -> PriorCurve:
    fit, null = fits[name], fits[NULL]
    varied = [parameter for parameter in fit.parameters if parameter.stem == shape]
    # A uniform prior is only narrowed: it may fill the parameter's whole range already.
    factors = SCALE_FACTORS / 4 if varied[0].prior.family == "uniform" else SCALE_FACTORS
    estimates = []
    for factor in factors:
        if math.isclose(factor, 1):
            estimates.append(log_bayes_factor(fit, null))
            continue
        parameters = tuple(_rescaled(p, factor) if p in varied else p for p in fit.parameters)
        posterior = posterior_of(
            replace(HYPOTHESES[name], parameters=parameters), rules, ROBUSTNESS_ERROR
        )
        evidence = posterior.evidence(ROBUSTNESS_ERROR, rng)
        estimates.append((evidence.logml - null.logml, math.hypot(evidence.mcse, null.mcse_logml)))
    log_bf10, mcse = zip(*estimates, strict=True)
    scale = _scale(varied[0])
    return PriorCurve(
        hypothesis=name,
        parameter=shape,
        chosen_scale=scale,
        scales=tuple((scale * factors).tolist()),
        log_bf10=log_bf10,
        mcse=mcse,
    )


def _scale(parameter: Parameter) -> float:
    family, arguments = parameter.prior.family, parameter.prior.arguments
    if family == "uniform":
        return parameter.bounds[1] - parameter.bounds[0]
    if family == "beta":
        return 1 / math.sqrt(sum(arguments))
    return 1 / arguments[1] if family == "gamma" else arguments[-1]


def _rescaled(parameter: Parameter, factor: float) -> Parameter:
    family, (*leading, last) = parameter.prior.family, parameter.prior.arguments
    if family == "uniform":
        # 1 / nu is most nearly normal at its lower end; the others, in the middle.
        low, high = parameter.bounds
        anchor = low if parameter.name == "inverse_nu" else (low + high) / 2
        arguments = [anchor + factor * (bound - anchor) for bound in (low, high)]
    elif family == "beta":
        arguments = [leading[0] / factor**2, last / factor**2]
    else:
        arguments = [*leading, last / factor if family == "gamma" else last * factor]
    return replace(parameter, prior=Prior(family, tuple(arguments)))
