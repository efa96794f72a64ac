"""Adapting the proposal, and bridging from it to the posterior until the error target is met."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from bayescheck.bridge.iteration import iterate_bridge
from bayescheck.core.types import Floats
from bayescheck.engine.modes import LogDensity
from bayescheck.engine.proposal import Proposal
from bayescheck.engine.sobol import MOST_POINTS

# Half of the scrambles are the bridge's posterior draws, and half its proposal draws.
SCRAMBLES = 16
_FIRST_COUNT = 128
# Adaptation stops at a good efficiency, or one refit after a fair one.
_GOOD_EFFICIENCY, _FAIR_EFFICIENCY = 0.75, 0.45
_MOST_ROUNDS = 12
_MOST_COMPONENTS = 40
# A weight this many times the mean shows a region that the proposal neglects.
_ALARMING_WEIGHT = 8.0
_MOST_ALARMS = 6
_SAFETY_WIDTH = 1.15
# The variance is itself estimated, so the error is Student's t: this is that distribution's SD.
_ERROR_ALLOWANCE = float(np.sqrt((SCRAMBLES - 2) / (SCRAMBLES - 4)))


@dataclass(frozen=True)
class Batch:
    """Points (columns) from a proposal, with the log of target over proposal at each."""

    points: Floats
    log_proposal: Floats
    log_ratios: Floats

    @classmethod
    def drawn(
        cls,
        log_density: LogDensity,
        proposal: Proposal,
        count: int,
        scrambles: int,
        rng: np.random.Generator,
    ) -> Self:
        """Draw ``count`` points for each scramble, and evaluate the target."""
        points, log_proposal = proposal.draw(count, scrambles, rng)
        log_ratios = log_density(points) - log_proposal
        return cls(points, log_proposal, np.where(log_ratios < np.inf, log_ratios, -np.inf))

    @classmethod
    def pooled(cls, batches: Sequence[Self]) -> Self:
        """Put batches end to end."""
        parts = zip(*((b.points, b.log_proposal, b.log_ratios) for b in batches), strict=True)
        return cls(*(np.concatenate(part, axis=-1) for part in parts))

    @functools.cached_property
    def weights(self) -> Floats:
        """Importance weights with mean 1."""
        weights = np.exp(self.log_ratios - self.log_ratios.max())
        return weights / weights.mean()

    @property
    def efficiency(self) -> float:
        """The effective sample size over the actual one."""
        return float(1 / np.mean(self.weights**2))


@dataclass(frozen=True)
class Evidence:
    """A log marginal likelihood, with the proposal and the weighted draws that gave it."""

    logml: float
    mcse: float
    niter: int
    effective_size: float
    batch: Batch
    proposal: Proposal


def adapt(
    log_density: LogDensity, proposal: Proposal, rng: np.random.Generator
) -> tuple[Proposal, Batch]:
    """Refit and split components until the weights are even, or stop getting more so."""
    dimension = proposal.centers.shape[1]
    best = 0.0
    for round_number in range(_MOST_ROUNDS):
        # Enough points for every entry of every component's covariance.
        count = int(np.clip(8 * proposal.weights.size * dimension**2, 512, 4096))
        batch = Batch.drawn(log_density, proposal, _power_of_two(count), 1, rng)
        efficiency = batch.efficiency
        if efficiency > _GOOD_EFFICIENCY:
            break
        proposal = improved(proposal, batch)
        if efficiency > _FAIR_EFFICIENCY or (round_number > 3 and 0.1 < efficiency < 1.1 * best):
            break
        best = max(best, efficiency)
    return proposal, batch


def estimate_evidence(
    log_density: LogDensity, proposal: Proposal, target_error: float, rng: np.random.Generator
) -> Evidence:
    """Draw fresh batches until the scrambles agree to ``target_error``."""
    batches: list[Batch] = []
    count, alarms = _FIRST_COUNT, 0
    while True:
        batches.append(Batch.drawn(log_density, proposal, count, SCRAMBLES, rng))
        batch = Batch.pooled(batches)
        evidence = _bridge(batch, proposal)
        drawn = batch.log_ratios.size // SCRAMBLES
        # No single point may move the estimate by a large part of the error that we claim.
        heaviest = max(_ALARMING_WEIGHT, target_error * batch.log_ratios.size / 3)
        is_poor = batch.weights.max() > heaviest or evidence.mcse > (2.5 + alarms) * target_error
        if is_poor and alarms < _MOST_ALARMS:
            proposal, alarms = improved(proposal, batch), alarms + 1
            batches, count = [], _FIRST_COUNT << max(alarms - 2, 0)
        elif evidence.mcse <= target_error or drawn >= 2 * MOST_POINTS:
            return evidence
        else:
            growth = 1 if evidence.mcse < 1.6 * target_error else 2
            count = _power_of_two(min(growth * drawn, MOST_POINTS))


def _power_of_two(count: int) -> int:
    """Round down to a size at which Sobol points are balanced."""
    return 1 << (count.bit_length() - 1)


def _bridge(batch: Batch, proposal: Proposal) -> Evidence:
    half = SCRAMBLES // 2
    log_ratios = batch.log_ratios.reshape(-1, SCRAMBLES)
    weights = batch.weights.reshape(-1, SCRAMBLES)[:, :half]
    # The posterior draws keep their importance weights: resampling would only add noise.
    estimate = iterate_bridge(
        log_ratios[:, :half].ravel(),
        log_ratios[:, half:].ravel(),
        posterior_weights=weights.ravel() + 1e-300,
        start=float(log_ratios.max() - np.log(batch.weights.max())),
        tolerance=1e-5,
    )
    posterior_terms = weights / weights.mean() * (estimate.posterior_terms.reshape(-1, half) - 1)
    variance = sum(
        terms.mean(axis=0).var(ddof=1) / half
        for terms in (posterior_terms, estimate.proposal_terms.reshape(-1, half))
    )
    mcse = _ERROR_ALLOWANCE * float(np.sqrt(variance))
    size = batch.efficiency * batch.log_ratios.size
    return Evidence(estimate.logml, mcse, estimate.niter, size, batch, proposal)


def improved(proposal: Proposal, batch: Batch) -> Proposal:
    """Split the heavier components, and fit them all to the batch's weighted points."""
    # Once the bulk is covered, a higher power draws the fit to where the variance comes from.
    weights = batch.weights ** (1.5 if batch.efficiency > 0.3 else 1)
    weights /= weights.mean()
    # Capped, so that a few lucky points cannot collapse the fit onto themselves.
    weights = np.minimum(weights, max(np.partition(weights, -10)[-10], weights.size / 50))
    used = np.flatnonzero(weights > 1e-6)
    points, weights = batch.points[:, used], weights[used]
    heavy = np.argsort(-proposal.weights)[: max(_MOST_COMPONENTS - proposal.weights.size, 0)]
    heavy = heavy[proposal.weights[heavy] > 0.3 * proposal.weights.max()]
    fitted = proposal.split(heavy).refitted(points, weights, steps=3)
    return replace(fitted, weights=fitted.weights + 0.02 / fitted.weights.size).widened(
        _SAFETY_WIDTH
    )
