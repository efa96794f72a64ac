"""One run of the iteration: its restart, its standard error and its checks."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from bayescheck.bridge.diagnostics import effective_size, tail_shape
from bayescheck.bridge.iteration import iterate_bridge
from bayescheck.bridge.result import Repetition
from bayescheck.core.types import Floats


@dataclass(frozen=True)
class Run:
    """An estimate, with the variance that each set of draws adds to it."""

    summary: Repetition
    converged: bool
    posterior_variance: float
    proposal_variance: float
    pareto_k: float | None
    mismatch: float


def run_bridge(posterior: Floats, proposal: Floats, neff: float, maxiter: int) -> Run:
    """Bridge log density ratios that have a chain, or an independent batch, in each row."""
    offset = float(np.median(posterior))  # keeps the tolerance above rounding error
    ratios = posterior.ravel() - offset, proposal.ravel() - offset
    estimate = iterate_bridge(*ratios, posterior_size=neff, maxiter=maxiter)
    niter = estimate.niter
    while not estimate.converged and niter < 2 * maxiter:
        # A failing iteration swings around the answer, so the restart keeps halving the swing.
        halfway = (estimate.logml + estimate.previous_logml) / 2
        steps = min(2, 2 * maxiter - niter)
        estimate = iterate_bridge(*ratios, posterior_size=neff, maxiter=steps, start=halfway)
        niter += estimate.niter
    terms = estimate.posterior_terms, estimate.proposal_terms

    def variances_of_means(at_posterior: Floats, at_proposal: Floats) -> tuple[float, float]:
        batch_means = at_proposal.reshape(proposal.shape).mean(axis=1)
        scale = at_posterior.std(ddof=1) or 1.0  # the library takes tiny values for a constant
        size = effective_size(at_posterior.reshape(posterior.shape) / scale)
        return at_posterior.var(ddof=1) / size, batch_means.var(ddof=1) / batch_means.size

    # Weighted by their terms, both samples follow the bridge density, so any function has the same
    # mean in both. If the draws are not from the posterior, the density ratio's mean differs.
    probes = [expit(ratio - estimate.logml) for ratio in ratios]
    centre = np.mean(terms[1] * probes[1])
    gaps = [term * (probe - centre) for term, probe in zip(terms, probes, strict=True)]
    # The floor ignores gaps too small to move the estimate.
    mismatch = abs(gaps[0].mean()) / np.sqrt(sum(variances_of_means(*gaps)) + 1e-7)

    from_posterior, from_proposal = variances_of_means(*terms)
    if proposal.shape[1] > 1:  # few batches: the error over its estimate follows Student's t
        from_proposal *= (len(proposal) - 1) / (len(proposal) - 3)
    # A tail that holds one draw's share of the mass often gets no draw, and so shows no variance.
    variances = from_posterior + (posterior.size + proposal.size) ** -2.0, from_proposal
    mcse = float(np.sqrt(sum(variances)))
    summary = Repetition(logml=estimate.logml + offset, mcse_logml=mcse, niter=niter)
    return Run(summary, bool(estimate.converged), *variances, tail_shape(*terms), float(mismatch))
