"""Bayes factors, model probabilities and errors from marginal likelihoods."""

import math
from collections.abc import Callable, Sequence
from numbers import Real
from typing import Any

import numpy as np
from scipy.special import softmax

from bayescheck.bridge.comparison_results import (
    BayesFactor,
    ComparedModel,
    ModelProbabilities,
    exp_or_inf,
)
from bayescheck.bridge.diagnostics import Caution
from bayescheck.bridge.measures import ErrorMeasures, relative_error_like_r
from bayescheck.bridge.result import BridgeResult, announce
from bayescheck.core.errors import InputError
from bayescheck.core.sample import as_numbers
from bayescheck.core.types import Floats

Evidence = BridgeResult | float


def bf(
    x1: Evidence,
    x2: Evidence,
    log: bool = False,
    *,
    model_names: Sequence[str] | None = None,
    allow_unconverged: bool = False,
) -> BayesFactor:
    """Return the Bayes factor p(data | model 1) / p(data | model 2) (Kass and Raftery, 1995).

    Each model is a result of ``bridge_sampler`` or a log marginal likelihood. Its warnings are
    repeated, and one that did not converge is refused unless ``allow_unconverged`` is true.

    >>> round(bf(-2.0, -3.0).bf, 3)
    2.718
    """
    models = _named((x1, x2), model_names, allow_unconverged)
    log_bf, errors = models[0].logml - models[1].logml, _errors(models)
    scaled: Callable[[float], float] = float if log else exp_or_inf
    result = BayesFactor(
        **_shared_fields(models),
        log_bf=log_bf,
        mcse=None if errors is None else math.hypot(*errors),
        bf=scaled(log_bf),
        log=bool(log),
        bf_repetitions=tuple(scaled(first - second) for first, second in _repetitions(models)),
    )
    announce(result.warnings)
    return result


def post_prob(
    *models: Evidence,
    prior_prob: Sequence[float] | None = None,
    model_names: Sequence[str] | None = None,
    allow_unconverged: bool = False,
) -> ModelProbabilities:
    """Return p(model | data) ∝ p(model) p(data | model) (Kass and Raftery, 1995).

    Models are given as to ``bf``. ``prior_prob`` sums to one, and is equal by default.

    >>> [round(p, 3) for p in post_prob(-2.0, -3.0, prior_prob=[0.2, 0.8])]
    [0.405, 0.595]
    """
    if len(models) == 1 and isinstance(models[0], list | tuple):
        models = tuple(models[0])
    if len(models) < 2:
        raise InputError("post_prob needs at least two models.")
    named = _named(models, model_names, allow_unconverged)
    prior = prior_probabilities(prior_prob, len(models))
    with np.errstate(divide="ignore"):
        log_prior = np.log(prior)
    posterior = softmax([model.logml for model in named] + log_prior)
    errors = _errors(named)
    slopes = np.diag(posterior) - np.outer(posterior, posterior)
    result = ModelProbabilities(
        **_shared_fields(named),
        probabilities=tuple(posterior.tolist()),
        prior_prob=tuple(prior.tolist()),
        mcse=None if errors is None else tuple(np.linalg.norm(slopes * errors, axis=1).tolist()),
        by_repetition=tuple(map(tuple, softmax(_repetitions(named) + log_prior, axis=1).tolist())),
    )
    announce(result.warnings)
    return result


def error_measures(x: BridgeResult, *, like_r: bool = False) -> ErrorMeasures:
    """Return the relative error of a marginal likelihood (Frühwirth-Schnatter, 2004).

    ``re2`` is its relative mean-squared error, which is ``mcse_logml`` squared to first order, and
    ``cv`` the root of that. ``like_r=True`` gives the smaller figure that R's bridgesampling 1.2-1
    reports, which leaves out most of the posterior draws' part of the error.

    >>> from bayescheck import bridge_sampler
    >>> draws = np.random.default_rng(1).normal(size=2000)
    >>> error_measures(bridge_sampler(draws, lambda x: -x @ x / 2)).cv < 0.01
    True
    """
    announce(_checked(x).warnings)
    re2 = relative_error_like_r(x) if like_r else x.mcse_logml**2
    logmls = [run.logml for run in x.runs]
    least, lower, upper, most = np.quantile(logmls, [0, 0.25, 0.75, 1]).tolist()
    repeated = len(logmls) > 1
    return ErrorMeasures(
        re2=re2,
        cv=math.sqrt(re2),
        percentage=f"{math.sqrt(re2):.0%}" if like_r else f"{100 * math.sqrt(re2):.3g}%",
        min=least if repeated else None,
        max=most if repeated else None,
        IQR=upper - lower if repeated else None,
        arguments=x.call() + (", like_r=True" if like_r else ""),
    )


def logml(
    x: BridgeResult, fun: Callable[[Floats], Any] = np.median, *, allow_unconverged: bool = False
) -> float:
    """Return the log marginal likelihood: ``fun`` of the repetitions' estimates.

    >>> from bayescheck import bridge_sampler
    >>> draws = np.random.default_rng(1).normal(size=2000)
    >>> round(logml(bridge_sampler(draws, lambda x: -x @ x / 2)), 2)  # log √(2π)
    0.92
    """
    _named([_checked(x)], None, allow_unconverged)
    announce(x.warnings)
    return float(fun(np.array([run.logml for run in x.runs])))


def prior_probabilities(prior_prob: Sequence[float] | None, count: int) -> Floats:
    """Return checked prior model probabilities, equal ones if none are given."""
    prior = as_numbers([1 / count] * count if prior_prob is None else prior_prob, "prior_prob")
    if prior.size != count:
        raise InputError(f"prior_prob has {prior.size} entries for {count} models.")
    if not ((prior >= 0).all() and math.isclose(prior.sum(), 1, abs_tol=1e-6)):
        raise InputError(f"prior_prob must be probabilities that sum to 1, not {prior.tolist()}.")
    return prior


def _checked(x: object) -> BridgeResult:
    if not isinstance(x, BridgeResult):
        raise InputError(f"Expected a result of bridge_sampler, not {type(x).__name__}.")
    return x


def _named(
    given: Sequence[Evidence], names: Sequence[str] | None, allow_unconverged: bool
) -> tuple[ComparedModel, ...]:
    if names is None:
        own = [getattr(x, "name", None) for x in given]
        names = [
            name if name and own.count(name) == 1 else f"{name or 'model'} {number}"
            for number, name in enumerate(own, 1)
        ]
    if isinstance(names, str) or not len(names) == len(set(names)) == len(given):
        raise InputError(f"model_names must be {len(given)} different names, not {names!r}.")
    models = []
    for name, x in zip(map(str, names), given, strict=True):
        if isinstance(x, BridgeResult):
            if not (x.converged or allow_unconverged):
                raise InputError(
                    f"The estimate for {name} did not converge. Run bridge_sampler with a larger "
                    "maxiter or more draws, or pass allow_unconverged=True to use it regardless."
                )
            models.append(ComparedModel(name=name, logml=x.logml, estimate=x))
        elif isinstance(x, Real) and math.isfinite(x):
            models.append(ComparedModel(name=name, logml=float(x), estimate=None))
        else:
            found = x if isinstance(x, Real) else type(x).__name__
            raise InputError(
                f"{name} must be a result of bridge_sampler or a finite log marginal likelihood, "
                f"not {found}."
            )
    return tuple(models)


def _shared_fields(models: tuple[ComparedModel, ...]) -> dict[str, Any]:
    cautions = {
        kind: tuple(
            Caution(caution.topic, f"{model.name}: {caution.message}")
            for model in models
            for caution in getattr(model.estimate, kind, ())
        )
        for kind in ("warnings", "notes")
    }
    return {"models": models, **cautions}


def _errors(models: Sequence[ComparedModel]) -> list[float] | None:
    errors = [model.estimate.mcse_logml for model in models if model.estimate]
    return errors if len(errors) == len(models) else None


def _repetitions(models: Sequence[ComparedModel]) -> Floats:
    """Return a row of log marginal likelihoods for each repetition, recycling the shorter lists."""
    runs = [[r.logml for r in m.estimate.runs] if m.estimate else [m.logml] for m in models]
    return np.column_stack([np.resize(logmls, max(map(len, runs))) for logmls in runs])
