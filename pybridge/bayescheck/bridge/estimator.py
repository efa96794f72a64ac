"""Bridge sampling from unconstrained chains and a batched log density."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Literal, get_args

import numpy as np
from scipy.special import expit

from bayescheck.bridge.diagnostics import Diagnostics, effective_size, mixing
from bayescheck.bridge.proposals import NormalProposal, WarpedProposal
from bayescheck.bridge.result import BridgeResult
from bayescheck.bridge.run import run_bridge
from bayescheck.bridge.taylor import LogDensity
from bayescheck.core.errors import InputError
from bayescheck.core.parallel import one_blas_thread
from bayescheck.core.sample import checksum
from bayescheck.core.types import DEFAULT_SEED, Floats

Method = Literal["auto", "normal", "warp3"]

MOST_PARAMETERS = 5000
LEAST_DRAWS_PER_CHAIN = 20


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The options of ``bridge_sampler`` that the estimator itself uses."""

    method: Method = "auto"
    repetitions: int = 1
    use_neff: bool = True
    maxiter: int = 1000
    seed: int = DEFAULT_SEED

    def __post_init__(self) -> None:
        if self.method not in get_args(Method):
            raise InputError(f"method must be one of {get_args(Method)}, not {self.method!r}.")
        for name, least in (("repetitions", 1), ("maxiter", 1), ("seed", 0)):
            object.__setattr__(self, name, whole_number(name, getattr(self, name), least))


def whole_number(name: str, value: object, least: int = 1) -> int:
    """Return an option that must be a whole number of at least ``least``."""
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    return int(value)


def estimate_logml(
    chains: Floats,
    log_density: LogDensity,
    settings: Settings = Settings(),
    names: Sequence[str] | None = None,
) -> BridgeResult:
    """Estimate the log of the integral of exp(``log_density``) over all of real space.

    ``chains`` is indexed by chain, draw and parameter. ``log_density`` maps rows to values, and
    whatever is not finite at a proposal draw counts as zero density. The start of each chain fits
    the proposal and the rest enters the iteration. No Python warning is issued here.
    """
    count, length, dimension = chains.shape
    automatic = settings.method == "auto"
    cut = length * 3 // 4 if automatic else length // 2
    fitting, held_out = (part.reshape(-1, dimension) for part in np.split(chains, [cut], axis=1))
    _check_draws(chains, fitting, names or [f"parameter {i + 1}" for i in range(dimension)])
    rhats, sizes = mixing(chains)
    efficiency = float(np.median(sizes)) / (count * length)

    evaluations = 0

    def evaluate(points: Floats) -> Floats:
        nonlocal evaluations
        evaluations += len(points)
        values = log_density(points) if len(points) else np.empty(0)
        return np.where(np.isfinite(values), values, -np.inf)

    proposal: NormalProposal | WarpedProposal
    q11 = _at_posterior_draws(evaluate, held_out)
    if automatic:
        budget = 2 * count * length  # twice what the normal method takes
        effective = min(efficiency, 1) * len(fitting)
        with np.errstate(all="ignore"):  # a candidate that overflows is never chosen
            with one_blas_thread():
                proposal = WarpedProposal.fit(fitting, effective, held_out, q11)
            proposal = proposal.or_expansion(fitting, held_out, q11, evaluate, budget - evaluations)
        proposal, proposal_size = proposal.with_guarded_tails(), budget - evaluations
    else:
        proposal, proposal_size = NormalProposal.fit(fitting), len(held_out)

    def symmetrised(points: Floats, values: Floats) -> Floats:
        # Warp-III is the normal bridge to the posterior averaged with its own reflection.
        if settings.method != "warp3":
            return values
        assert isinstance(proposal, NormalProposal)
        mirrored = evaluate(2 * proposal.centre - points)
        return np.logaddexp(values, mirrored) - np.log(2)

    q11, q12 = symmetrised(held_out, q11), proposal.log_density(held_out)
    neff = efficiency * q11.size if settings.use_neff else q11.size
    if automatic and settings.use_neff:
        # Chains that weight modes wrongly differ in this ratio, and then count for little.
        neff = min(neff, effective_size((q11 - q12).reshape(count, -1)))

    rng = np.random.default_rng(settings.seed)
    runs = []
    for repetition in range(settings.repetitions):
        points, batches = proposal.sample(proposal_size, rng)
        values = symmetrised(points, evaluate(points))
        densities = proposal.log_density(points)
        ratios = (q11 - q12).reshape(count, -1), (values - densities).reshape(batches, -1)
        if repetition == 0:
            q21, q22 = values, densities
            if automatic and settings.use_neff:
                neff /= _sobol_gain(ratios[1] - np.median(ratios[0]))
        runs.append(run_bridge(*ratios, neff, settings.maxiter))

    # Repetitions share their posterior draws, so only the proposal's part of the error shrinks.
    median_gain = (np.pi / 2 if len(runs) > 2 else 1) / len(runs)
    mcse = np.sqrt(
        np.mean([r.posterior_variance + median_gain * r.proposal_variance for r in runs])
    )
    niter = max(run.summary.niter for run in runs)
    diagnostics = Diagnostics(
        converged=all(run.converged for run in runs),
        restarted=niter > settings.maxiter,
        rhat=float(rhats.max()),
        ess=float(sizes.min()),
        pareto_k=max((run.pareto_k for run in runs if run.pareto_k is not None), default=None),
        mismatch=float(np.median([run.mismatch for run in runs])),
        zero_density_share=float(np.isinf(q21).mean()),
    )
    return BridgeResult(
        logml=float(np.median([run.summary.logml for run in runs])),
        mcse_logml=float(mcse),
        niter=niter,
        method=settings.method,
        repetitions=settings.repetitions,
        runs=tuple(run.summary for run in runs),
        diagnostics=diagnostics,
        warnings=diagnostics.cautions(mcse),
        chains=count,
        draws=count * length,
        dimension=dimension,
        neff=float(neff),
        evaluations=evaluations,
        seed=settings.seed,
        checksum=checksum(chains),
        q11=q11,
        q12=q12,
        q21=q21,
        q22=q22,
    )


def _sobol_gain(log_ratios: Floats) -> float:
    """Return how many independent draws each Sobol point is worth, with a scramble in each row."""
    terms = expit(log_ratios)
    between = terms.shape[1] * terms.mean(axis=1).var(ddof=1)
    # The cap leaves the posterior draws enough weight to guard the proposal's tails.
    return float(np.clip(terms.var() / between, 1, 3)) if between else 1.0


def _at_posterior_draws(log_density: LogDensity, points: Floats) -> Floats:
    values = log_density(points)
    if undefined := np.count_nonzero(~np.isfinite(values)):
        raise InputError(
            f"The log posterior fails or is not finite at {undefined:,} of {len(points):,} "
            "posterior draws, so these draws do not come from this model and data."
        )
    return values


def _check_draws(chains: Floats, fitting: Floats, names: Sequence[str]) -> None:
    count, length, dimension = chains.shape
    if not 0 < dimension <= MOST_PARAMETERS:
        raise InputError(f"The model has {dimension:,} parameters, not 1 to {MOST_PARAMETERS:,}.")
    needed = max(LEAST_DRAWS_PER_CHAIN, -(-(3 * dimension + 40) // count))
    if length < needed:
        raise InputError(
            f"Too few draws: {dimension:,} parameter(s) need at least {needed:,} in each of "
            f"{count} chain(s), not {length:,}. Draws go in rows and parameters in columns."
        )
    if (constant := np.ptp(fitting, axis=0) == 0).any():
        raise InputError(
            f"{names[constant.argmax()]} is constant in the draws. Leave it out if it is no "
            "parameter; if it is one, the sampler is stuck."
        )
    variances, axes = np.linalg.eigh(np.atleast_2d(np.corrcoef(fitting, rowvar=False)))
    if variances[0] < 1e-13 * variances[-1]:
        involved = [name for name, w in zip(names, axes[:, 0], strict=True) if abs(w) > 1e-3]
        raise InputError(
            f"{', '.join(involved[:10])} are linearly dependent in the draws. Leave out derived "
            'quantities, and mark weights that sum to one as "simplex" in param_types.'
        )
