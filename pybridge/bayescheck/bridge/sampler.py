"""``bridge_sampler``: the marginal likelihood of a Stan or Python model."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from bayescheck.bridge.draws import is_path, read_draws
from bayescheck.bridge.estimator import Method, Settings, whole_number
from bayescheck.bridge.python_model import python_posterior
from bayescheck.bridge.result import BridgeResult, announce
from bayescheck.core.errors import InputError
from bayescheck.core.types import DEFAULT_SEED


def bridge_sampler(
    samples: Any,
    log_posterior: Callable[..., Any] | None = None,
    *,
    model: Any = None,
    data: Any = None,
    lb: Any = None,
    ub: Any = None,
    param_types: Any = None,
    vectorized: bool = False,
    prior_data: Any = None,
    include_paths: Sequence[str | os.PathLike[str]] = (),
    sampling: Mapping[str, Any] | None = None,
    method: Method = "auto",
    repetitions: int = 1,
    cores: int = 1,
    use_neff: bool = True,
    maxiter: int = 1000,
    seed: int = DEFAULT_SEED,
    name: str | None = None,
) -> BridgeResult:
    """Estimate a model's log marginal likelihood from its posterior draws.

    With p the unnormalised posterior, g a proposal fitted to it and h the optimal bridge function,

        p(data) = E_g[p(θ) h(θ)] / E_posterior[g(θ) h(θ)]

    (Meng and Wong, 1996, Statistica Sinica 6; Gronau, Singmann and Wagenmakers, 2020, Journal of
    Statistical Software 92).

    Args:
        samples: A ``CmdStanMCMC``, its CSV files, a ``.stan`` program to sample, or draws: an
            array, a data frame, a list of chains, a dictionary or an ArviZ posterior.
        log_posterior: Log likelihood plus log prior, every constant included, of one parameter
            vector in the draws' column order. It is also passed ``data``, if that is given.
        model: The Stan program behind the draws: a path, ``CmdStanModel`` or ``StanModel``.
        data: For a Stan program, a dictionary or a JSON file.
        lb, ub: Bounds for ``log_posterior``'s parameters: one for all, one each, or by name.
        param_types: Likewise ``"real"``, ``"simplex"`` or ``"circular"``.
        vectorized: Whether ``log_posterior`` takes a matrix with a parameter vector in each row.
        prior_data: Data that switch a Stan program's likelihood off. The prior's mass is then
            measured and divided out, which is valid only if its missing normaliser is a constant.
        include_paths: Folders for the program's ``#include`` lines, besides its own.
        sampling: Options for CmdStanPy's ``sample``, such as ``{"adapt_delta": 0.95}``.
        method: ``"normal"`` or ``"warp3"`` as in R, or ``"auto"``, which fits the posterior's
            shape and is more accurate.
        repetitions: How often to draw from the proposal. ``logml`` is the median.
        cores: Workers that evaluate the log posterior. The result does not depend on it.
        use_neff: Whether the bridge function weights posterior draws by their effective number.
            The standard error allows for autocorrelation either way.
        maxiter: Iterations before one restart, and again before giving up.
        seed: Seeds the proposal's draws, and NUTS.
        name: What to call the model in comparisons.

    Two successes in ten trials under a flat prior have marginal likelihood 1/11:

    >>> import numpy as np
    >>> draws = np.random.default_rng(1).beta(3, 9, size=4000)
    >>> def log_posterior(theta):
    ...     return np.log(45 * theta[0] ** 2 * (1 - theta[0]) ** 8)
    >>> round(bridge_sampler(draws, log_posterior, lb=0, ub=1).logml, 2)
    -2.4
    """
    settings = Settings(
        method=method, repetitions=repetitions, use_neff=use_neff, maxiter=maxiter, seed=seed
    )
    cores = whole_number("cores", cores)
    if model is None and log_posterior is not None and not callable(log_posterior):
        model, log_posterior = log_posterior, None
    for_python = _given(lb=lb, ub=ub, param_types=param_types, vectorized=vectorized or None)
    for_stan = _given(
        model=model, prior_data=prior_data, include_paths=include_paths or None, sampling=sampling
    )
    if log_posterior is None:
        from bayescheck.bridge.stan_model import bridge_stan

        if for_python:
            raise InputError(f"{next(iter(for_python))} goes with log_posterior, which is missing.")
        result = bridge_stan(samples, data=data, settings=settings, cores=cores, **for_stan)
    else:
        if for_stan:
            raise InputError(f"{next(iter(for_stan))} is for Stan programs, not for log_posterior.")
        draws = read_draws(samples)
        result = python_posterior(draws, log_posterior, data, cores, **for_python).estimate(
            settings
        )

    options = _given(log_posterior=log_posterior, data=data, **for_python, **for_stan)
    options |= {k: v for k, v in asdict(settings).items() if v != getattr(Settings, k)}
    options |= {"seed": settings.seed, **_given(name=name)}
    arguments = [
        _as_code("samples", samples),
        *(f"{k}={_as_code(k, v)}" for k, v in options.items()),
    ]
    label = result.name if name is None else str(name)
    announce(result.warnings)
    return replace(result, name=label, arguments=", ".join(arguments))


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _as_code(option: str, value: Any) -> str:
    """Write a short, plain value as it is, and let the option's name stand for anything else."""

    def literal(item: Any) -> Any:
        if is_path(item):
            return os.fspath(item)
        if isinstance(item, list | tuple) and len(item) <= 20:
            return [literal(part) for part in item]
        if isinstance(item, dict) and len(item) <= 20:
            return {literal(key): literal(part) for key, part in item.items()}
        if type(item) in (int, bool, type(None)) or (type(item) is float and item - item == 0):
            return item
        raise TypeError

    try:
        return repr(literal(value))
    except TypeError:
        return option
