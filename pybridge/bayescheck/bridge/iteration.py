"""Meng and Wong's (1996) iteration for the optimal bridge, in logs."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from bayescheck.core.errors import InputError
from bayescheck.core.types import Floats


@dataclass(frozen=True)
class BridgeEstimate:
    """The iteration's end point, with the terms whose means it balanced.

    Each array of terms is scaled to a (weighted) mean of 1, so the error of ``logml`` is, to first
    order, the error of the proposal terms' mean minus that of the posterior terms' mean.
    """

    logml: float
    previous_logml: float
    niter: int
    converged: bool
    posterior_terms: Floats
    proposal_terms: Floats


def iterate_bridge(
    posterior_log_ratios: Floats,
    proposal_log_ratios: Floats,
    *,
    posterior_size: float | None = None,
    posterior_weights: Floats | None = None,
    start: float | None = None,
    tolerance: float = 1e-10,
    maxiter: int = 1000,
) -> BridgeEstimate:
    """Estimate a log normalising constant from log(target / proposal) at both sets of draws.

    With l the density ratio, and s1 and s2 the two samples' shares of all draws, each step is

        r ← mean over proposal draws of l / (s1 l + s2 r)
            ÷ mean over posterior draws of 1 / (s1 l + s2 r)

    (Meng and Wong, 1996, equation 4.1). ``posterior_size`` is the effective number of posterior
    draws, ``posterior_weights`` their importance weights, and ``start`` the first log r.
    """
    if not np.isfinite(proposal_log_ratios).any():
        raise InputError("The log posterior is not finite at any draw from the proposal.")
    size = posterior_log_ratios.size if posterior_size is None else posterior_size
    log_size_ratio = np.log(size / proposal_log_ratios.size)
    if posterior_weights is None:
        posterior_weights = np.ones(posterior_log_ratios.size)
    weights = posterior_weights / posterior_weights.sum()

    logml = previous = float(np.median(posterior_log_ratios)) if start is None else start
    niter, converged = 0, False
    while niter < maxiter and not converged:
        # Up to constants, both kinds of term are logistic in log(s1 l / s2 r).
        shift = log_size_ratio - logml
        proposal_terms, proposal_scale = _scaled_logistic(proposal_log_ratios + shift)
        posterior_terms, posterior_scale = _scaled_logistic(-posterior_log_ratios - shift)
        proposal_mean, posterior_mean = proposal_terms.mean(), weights @ posterior_terms
        step = np.log(proposal_mean / posterior_mean) + proposal_scale - posterior_scale
        previous, logml = logml, float(logml + step - log_size_ratio)
        niter, converged = niter + 1, abs(logml - previous) < tolerance
    return BridgeEstimate(
        logml=logml,
        previous_logml=previous,
        niter=niter,
        converged=converged,
        posterior_terms=posterior_terms / posterior_mean,
        proposal_terms=proposal_terms / proposal_mean,
    )


def _scaled_logistic(log_odds: Floats) -> tuple[Floats, float]:
    """Return logistic(x) / exp(scale) and that scale, chosen so that not every term underflows."""
    scale = min(float(log_odds.max()) + 40.0, 0.0)  # below −40 the logistic is the exponential
    return expit(log_odds - scale), scale
