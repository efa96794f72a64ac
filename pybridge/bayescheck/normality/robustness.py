"""How each Bayes factor depends on the scale of each shape parameter's prior."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

from bayescheck.core.priors import Prior
from bayescheck.engine.fit import ModelFit, log_bayes_factor
from bayescheck.engine.parameters import Parameter
from bayescheck.engine.points import Points, Rules
from bayescheck.engine.settings import ROBUSTNESS_ERROR, SCALE_FACTORS, Sampling
from bayescheck.normality.averaging import average
from bayescheck.normality.evidence import run_models
from bayescheck.normality.hypotheses import NULL, Hypothesis
from bayescheck.normality.options import Options
from bayescheck.normality.practical import Practical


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


@dataclass(frozen=True, kw_only=True)
class OverallCurve:
    """The model-averaged Bayes factors, as one prior varies in every model that has it."""

    parameter: str
    scales: tuple[float, ...]
    log_bf10_any: tuple[float, ...]
    practical: tuple[Practical | None, ...]


@dataclass(frozen=True)
class Curves:
    """Every robustness curve of one check."""

    by_model: tuple[PriorCurve, ...]
    overall: tuple[OverallCurve, ...]


def vary_priors(
    points: Points,
    options: Options,
    fits: Mapping[str, ModelFit],
    chosen: tuple[float, Practical | None] | None,
) -> Curves:
    """Refit the models at each scale: reweighting draws would miss the modes that a prior wakes.

    ``fits``, and the overall Bayes factors in ``chosen``, stand for the chosen scale.
    """
    rules, models = Rules(points), options.models()
    sampling = Sampling(target_error=ROBUSTNESS_ERROR, seed=options.sampling.seed)
    unvaried = run_models(rules, models, sampling) if chosen else {}
    by_model, overall = [], []
    for shape in dict.fromkeys(shape for name in fits for shape in models[name].shape):
        varied = {
            name: next(p for p in models[name].parameters if p.stem == shape)
            for name in fits
            if shape in models[name].shape
        }
        first = next(iter(varied.values()))
        # A uniform prior is only narrowed: it may fill the parameter's whole range already.
        is_uniform = any(parameter.prior.family == "uniform" for parameter in varied.values())
        factors = SCALE_FACTORS / 4 if is_uniform else SCALE_FACTORS
        refits, averages = [], []
        for factor in factors:
            if math.isclose(factor, 1):
                refits.append(fits)
                averages.append(chosen)
                continue
            changed = {name: _with_rescaled(models[name], shape, factor) for name in varied}
            runs = run_models(rules, changed, sampling)
            refits.append({name: run.fit for name, run in runs.items()})
            mean = chosen and average(models | changed, unvaried | runs, options.limits, sampling)
            averages.append((mean.log_bf10, mean.practical) if mean else None)
        for name, parameter in varied.items():
            estimates = [log_bayes_factor(refit[name], fits[NULL]) for refit in refits]
            curve = PriorCurve(
                hypothesis=name,
                parameter=shape,
                chosen_scale=_scale(parameter),
                scales=tuple((_scale(parameter) * factors).tolist()),
                log_bf10=tuple(log_bf for log_bf, _ in estimates),
                mcse=tuple(error for _, error in estimates),
            )
            by_model.append(curve)
        if chosen:
            log_bfs, practicals = zip(*filter(None, averages), strict=True)
            scales = tuple((_scale(first) * factors).tolist())
            overall.append(
                OverallCurve(
                    parameter=shape, scales=scales, log_bf10_any=log_bfs, practical=practicals
                )
            )
    by_model.sort(key=lambda curve: list(fits).index(curve.hypothesis))
    return Curves(tuple(by_model), tuple(overall))


def _with_rescaled(model: Hypothesis, shape: str, factor: float) -> Hypothesis:
    parameters = (_rescaled(p, factor) if p.stem == shape else p for p in model.parameters)
    return replace(model, parameters=tuple(parameters))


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
