"""Our bridge sampler against R's bridgesampling."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import signal, special

import bayescheck
from bayescheck.bridge.estimator import Method
from bayescheck.bridge.iteration import iterate_bridge
from bayescheck.bridge.result import BridgeResult
from bayescheck.core.types import Floats
from bayescheck_r.validation.oracle import Oracle, joint_tolerance
from bayescheck_r.validation.result import Check, compare

EXACT = 1e-8
# The test posterior has a Beta(3, 9), a Gamma(4) and a Student-t(5) parameter: each kind of bound.
BOUNDS: dict[str, Any] = {"lb": [0, 0, -np.inf], "ub": [1, np.inf, np.inf]}
PRIOR_PROBABILITIES = [0.2, 0.8]


def bridge_checks(oracle: Oracle) -> Iterator[Check]:
    """Compare the arithmetic on identical inputs, and then whole runs."""
    rng = np.random.default_rng(oracle.seed)
    draws = _draws(rng, 20_000, autocorrelation=0)
    ours = {method: _our_run(draws, method, oracle.seed) for method in ("normal", "warp3", "auto")}
    yield from _identical_inputs(oracle, _draws(rng, 300, autocorrelation=0.6), ours["normal"])

    case = "Bridge sampler: whole runs on the same draws"
    runs = oracle.ask(case, "bridge_runs", draws=draws, **BOUNDS)
    for method, result in ours.items():
        r = runs.get(method, runs["normal"])
        label = f"logml, {method}" + ("" if method in runs else " against R's normal")
        # Versions before 1.2 give no standard error, but the same method has the same one.
        error = r.get("mcse_logml", ours.get(r["method"], result).mcse_logml)
        tolerance = joint_tolerance(result.mcse_logml, error)
        yield compare(case, label, result.logml, r["logml"], tolerance)


def _identical_inputs(oracle: Oracle, draws: Floats, template: BridgeResult) -> Iterator[Check]:
    case = "Bridge sampler: identical inputs"
    answer = oracle.ask(case, "bridge_internals", draws=draws, prior=PRIOR_PROBABILITIES, **BOUNDS)
    results = {}
    for name, run in answer["runs"].items():
        q11, q12, q21, q22 = (np.array(run[q], dtype=float) for q in ("q11", "q12", "q21", "q22"))
        if name == "warp3":
            q11, q21 = (q + _warp3_constant(draws) for q in (q11, q21))
        logml = iterate_bridge(q11 - q12, q21 - q22, posterior_size=run["neff"]).logml
        results[name] = replace(template, logml=logml, q11=q11, q12=q12, q21=q21, q22=q22)
        yield compare(case, f"iteration, {name}", logml, run["logml"], EXACT)

    pair = results["normal"], results["warp3"]
    errors = bayescheck.error_measures(pair[0], like_r=True)
    probabilities = bayescheck.post_prob(*pair, prior_prob=PRIOR_PROBABILITIES)
    derived = {
        "error_measures, re2": (errors.re2, answer["re2"]),
        "error_measures, cv": (errors.cv, answer["cv"]),
        "bf": (bayescheck.bf(*pair).bf, answer["bf"]),
        "post_prob": (probabilities[0], answer["post_prob"]),
    }
    for quantity, (ours, r) in derived.items():
        yield compare(case, quantity, ours, r, EXACT * ours)


def _warp3_constant(draws: Floats) -> float:
    """Return log(|R| / 2) of Gronau et al. (2020), which R's q11 and q21 lack."""
    share, size, shift = draws[: len(draws) // 2].T
    covariance = np.cov([special.ndtri(share), np.log(size), shift])
    return float(np.linalg.slogdet(covariance).logabsdet / 2 - np.log(2))


def _draws(rng: np.random.Generator, size: int, autocorrelation: float) -> Floats:
    noise = rng.normal(size=(size + 50, 3)) * np.sqrt(1 - autocorrelation**2)
    p = special.ndtr(signal.lfilter([1], [1, -autocorrelation], noise, axis=0)[50:]).T
    quantiles = (
        special.betaincinv(3, 9, p[0]),
        special.gammaincinv(4, p[1]),
        special.stdtrit(5, p[2]),
    )
    return np.column_stack(quantiles)


def _log_posterior(points: Floats) -> Floats:
    share, size, shift = points.T
    beta = 2 * np.log(share) + 8 * np.log1p(-share)
    return beta + 3 * np.log(size) - size - 3 * np.log1p(shift**2 / 5)


def _our_run(draws: Floats, method: Method, seed: int) -> BridgeResult:
    return bayescheck.bridge_sampler(
        draws, _log_posterior, vectorized=True, method=method, seed=seed, **BOUNDS
    )
