"""A user's own Stan program, in our bridge sampler and in rstan with bridgesampling."""

import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

import bayescheck
from bayescheck.bridge.draws import read_draws
from bayescheck.bridge.stan_draws import parameter_draws
from bayescheck.core.errors import InputError
from bayescheck_r.validation.oracle import Oracle, joint_tolerance
from bayescheck_r.validation.result import Check, compare
from bayescheck_stan.model import load_model

StanData = Mapping[str, Any] | str | os.PathLike[str] | None

CHAINS = 4
_PROBES = np.arange(0, 10_000, 500)
_DENSITY_TOLERANCE = 1e-8


def model_checks(oracle: Oracle, program: Path, data: StanData) -> Iterator[Check]:
    """Compare the log density, and then the marginal likelihood from the draws of rstan."""
    import pandas as pd

    values = _read(data)
    model = load_model(program, values)
    if not model.param_unc_num():
        raise InputError(f"{program.name} has no parameters, so R has nothing to bridge.")
    case = f"Stan program: {program.name}"
    answer = oracle.ask(
        case,
        "user_model_evidence",
        {"program": program},
        data=_as_arrays(values),
        parameters=sorted({name.partition(".")[0] for name in model.param_names()}),
        chains=CHAINS,
        probes=_PROBES + 1,
    )
    draws = pd.DataFrame(answer["draws"])
    draws["chain__"] = np.arange(len(draws)) * CHAINS // len(draws)

    rows = parameter_draws(read_draws(draws), model).reshape(len(draws), -1)[_PROBES]
    points = [model.param_unconstrain(np.ascontiguousarray(row)) for row in rows]
    whole, kernel = (
        np.array([model.log_density(point, propto=propto, jacobian=False) for point in points])
        for propto in (False, True)
    )
    theirs = np.array(answer["densities"], dtype=float)
    worst = np.argmax(np.abs(kernel - theirs))
    tolerance = _DENSITY_TOLERANCE * max(1, abs(whole[worst]))
    quantity = f"log density, worst of {len(points)} draws"
    yield compare(case, quantity, kernel[worst], theirs[worst], tolerance)

    # rstan drops the constants of ~ statements, so its marginal likelihood lacks their sum.
    dropped = float(np.median(whole - kernel))
    restored = f" (R's + {dropped:.7g} dropped by ~)" if abs(dropped) > tolerance else ""
    r = None if answer["logml"] is None else answer["logml"] + dropped
    normal, auto = (
        bayescheck.bridge_sampler(draws, model=model, method=method, seed=oracle.seed)
        for method in ("normal", "auto")
    )
    for ours in (normal, auto):
        # R ran the normal method on these draws, so it has our normal method's error.
        allowed = joint_tolerance(ours.mcse_logml, normal.mcse_logml)
        yield compare(case, f"logml, {ours.method}{restored}", ours.logml, r, allowed)


def _read(data: StanData) -> Mapping[str, Any]:
    if data is None or isinstance(data, Mapping):
        return data or {}
    try:
        values = json.loads(Path(data).read_bytes())
    except (OSError, TypeError, ValueError) as error:
        raise InputError(f"Cannot read Stan's data from {data!r:.80}: {error}") from error
    if not isinstance(values, dict):
        raise InputError(f"{data} must hold one JSON object, with a key for each variable.")
    return values


def _as_arrays(values: Mapping[str, Any]) -> dict[str, Any]:
    try:
        return {name: np.asarray(value, dtype=float) for name, value in values.items()}
    except (TypeError, ValueError) as error:
        raise InputError(f"rstan takes only numbers and arrays of them: {error}") from error
