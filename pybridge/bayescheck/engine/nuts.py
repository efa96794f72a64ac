"""The built-in models through CmdStan's NUTS and the general bridge sampler.

A chain does not weight separated modes by their mass. So one starts in each mode, the space is
divided among the modes, and the regions' marginal likelihoods are added up.
"""

import math

import numpy as np
from scipy.sparse.csgraph import connected_components

from bayescheck.bridge.estimator import Settings, estimate_logml
from bayescheck.bridge.result import BridgeResult
from bayescheck.core.types import Floats
from bayescheck.engine.posterior import Posterior
from bayescheck.engine.proposal import Proposal
from bayescheck.engine.sampler import SCRAMBLES, Batch, Evidence
from bayescheck_stan import nuts
from bayescheck_stan.errors import StanError
from bayescheck_stan.model import built_in_program, constrain, unconstrain

_FEWEST_CHAINS = 4
_DRAWS_PER_CHAIN = 3000
# Two modes are one region if chains cross between them this often, or one has too few draws.
_FREE_CROSSINGS = 100
_FEWEST_DRAWS = 400
_POINTS_ERROR = 0.005


def evidence_by_nuts(posterior: Posterior, rng: np.random.Generator) -> Evidence:
    """Sample from every mode, and bridge each region on its own."""
    nuts.require_cmdstan()
    with np.errstate(all="ignore"):
        proposal = posterior.evidence(_POINTS_ERROR, rng).proposal  # also settles the points
        modes = posterior.modes(rng)
        homes = np.resize(np.arange(modes.weights.size), max(modes.weights.size, _FEWEST_CHAINS))
        chains = _sample(posterior, modes.center_points().T[homes], rng)
        draws = chains.reshape(-1, chains.shape[2])
        visited = modes.likeliest_component(draws.T)
        region_of = _regions(visited.reshape(len(homes), -1), homes)
        estimates, points, log_weights = [], [], []
        for region in np.unique(region_of[visited]):
            inside = draws[(region_of[visited] == region) & np.isfinite(draws).all(axis=1)]
            # Stretches of consecutive draws stand in for chains, and later for scrambles.
            blocks = inside[: len(inside) // SCRAMBLES * SCRAMBLES].reshape(
                SCRAMBLES, -1, draws.shape[1]
            )
            estimates.append(_bridge(posterior, modes, region_of == region, blocks, rng))
            points.append(blocks.transpose(2, 1, 0).reshape(draws.shape[1], -1))
            size = points[-1].shape[1]
            log_weights.append(np.full(size, estimates[-1].logml - math.log(size)))

    logml = float(np.logaddexp.reduce([estimate.logml for estimate in estimates]))
    shares = [(math.exp(estimate.logml - logml), estimate) for estimate in estimates]
    log_ratios = np.concatenate(log_weights)
    return Evidence(
        logml=logml,
        mcse=math.hypot(*(share * estimate.mcse_logml for share, estimate in shares)),
        niter=max(estimate.niter for estimate in estimates),
        effective_size=1 / sum(share**2 / estimate.diagnostics.ess for share, estimate in shares),
        batch=Batch(np.hstack(points), np.zeros(log_ratios.size), log_ratios),
        proposal=proposal,
    )


def _sample(posterior: Posterior, starts: Floats, rng: np.random.Generator) -> Floats:
    """Return unconstrained draws by chain, draw and parameter."""
    model = posterior.model()
    names = model.param_names()
    inits: list[dict] = [{} for _ in starts]
    for init, values in zip(inits, constrain(model, starts), strict=True):
        for name, value in zip(names, values, strict=True):
            variable, _, index = name.partition(".")
            init[variable] = [*init.get(variable, []), value] if index else value
    fit = nuts.sample(
        built_in_program(posterior.problem.program),
        posterior.stan_data(posterior.level),
        seed=int(rng.integers(2**31)),
        chains=len(starts),
        inits=inits,
        iter_sampling=_DRAWS_PER_CHAIN,
        adapt_delta=0.95,
        step_size=0.01,  # a long first step could throw a chain out of its mode
    )
    first = len(fit.metadata.method_vars)
    values = fit.draws()[:, :, first : first + len(names)].transpose(1, 0, 2)
    return unconstrain(model, values.reshape(-1, len(names))).reshape(len(starts), -1, len(names))


def _regions(visited: np.ndarray, homes: np.ndarray) -> np.ndarray:
    """Return each mode's region, given the mode that each chain was nearest at each step."""
    count = homes.max() + 1
    crossings = np.zeros((count, count))
    np.add.at(crossings, (visited[:, :-1], visited[:, 1:]), 1)
    linked = crossings + crossings.T >= _FREE_CROSSINGS
    for mode in np.flatnonzero(np.bincount(visited.ravel(), minlength=count) < _FEWEST_DRAWS):
        linked[mode, np.bincount(visited[homes == mode].ravel()).argmax()] = True
    return connected_components(linked, directed=False)[1]


def _bridge(
    posterior: Posterior,
    modes: Proposal,
    members: np.ndarray,
    blocks: Floats,
    rng: np.random.Generator,
) -> BridgeResult:
    def log_density(rows: Floats) -> Floats:
        inside = members[modes.likeliest_component(rows.T)]
        return np.where(inside, posterior.log_density(rows.T), -np.inf)

    chains = blocks.reshape(_FEWEST_CHAINS, -1, blocks.shape[2])
    estimate = estimate_logml(chains, log_density, Settings(seed=int(rng.integers(2**31))))
    if not estimate.diagnostics.converged:
        raise StanError(
            f"Bridging {posterior.problem.program} did not converge. Use the default sampler."
        )
    return estimate
