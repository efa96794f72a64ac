"""Practical normality: the evidence that the population's shape is close enough to normal."""

import functools
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from bayescheck.core.errors import InputError
from bayescheck.core.evidence import format_bf, posterior_probability
from bayescheck.core.types import Floats
from bayescheck.engine.posterior import Posterior
from bayescheck.engine.sampler import SCRAMBLES, Batch, adapt, estimate_evidence, improved
from bayescheck.engine.settings import Sampling
from bayescheck.normality.evidence import Run, prior_run
from bayescheck.normality.hypotheses import NULL, Hypothesis, prior_probabilities

_DECISIVE = math.log(150)
# The log Bayes factor's wanted error: a multiple of the sampler's target, until it is decisive.
_ERROR_MULTIPLE, _DECISIVE_ERROR = 3.5, 0.1
_FEWEST_DRAWS = 8


@dataclass(frozen=True)
class Limits:
    """A practically normal population has one mode, and moments no further from 0 than these."""

    skewness: float = 0.5
    excess_kurtosis: float = 1.0

    def __post_init__(self) -> None:
        for name, limit in vars(self).items():
            if not 0 < limit < math.inf:
                raise InputError(f"The limit on {name} must be a positive number, not {limit}.")

    def contain(self, posterior: Posterior, points: Floats) -> np.ndarray:
        """Say for each point whether the model is practically normal there."""
        shape = posterior.variables(points)
        return (
            (shape["modes"] == 1)
            & (np.abs(shape["skewness"]) <= self.skewness)
            & (np.abs(shape["excess_kurtosis"]) <= self.excess_kurtosis)
        )

    def __str__(self) -> str:
        skewness, kurtosis = self.skewness, self.excess_kurtosis
        return f"one mode, |skewness| ≤ {skewness:g}, |excess kurtosis| ≤ {kurtosis:g}"


@dataclass(frozen=True, kw_only=True)
class Practical:
    """``log_bf`` is posterior over prior odds in favour of practical normality.

    Where the draws cannot resolve the smaller probability, ``bound`` says whether ``log_bf`` and
    ``probability`` are lower or upper bounds, and there is no ``mcse``.
    """

    log_bf: float
    mcse: float | None
    bound: Literal["lower", "upper"] | None
    probability: float
    prior_probability: float

    @property
    def written_bf(self) -> str:
        """The Bayes factor for practical normality, as ``"5.70"`` or ``"< 0.001"``."""
        return {"lower": "> ", "upper": "< ", None: ""}[self.bound] + self._digits(self.log_bf)

    @property
    def favoured_bf(self) -> str:
        """The Bayes factor for the favoured side, as ``"= 5.70"`` or ``"> 1,000"``."""
        return f"{'>' if self.bound else '='} {self._digits(abs(self.log_bf))}"

    def _digits(self, log_bf: float) -> str:
        written = format_bf(log_bf)
        return re.sub(r"\.00$|(?<=^0\.00\d)0$", "", written) if self.bound else written


@dataclass(frozen=True)
class _Share:
    """One model's posterior probability of a region, and how many draws fell in it."""

    probability: float
    error: float
    draws: int


def practical_normality(
    hypotheses: Mapping[str, Hypothesis],
    runs: Mapping[str, Run],
    model_probabilities: Mapping[str, float],
    limits: Limits,
    sampling: Sampling,
) -> Practical | None:
    """Average the probability of the practically normal region over the models.

    There is nothing to weigh if the models never leave that region.
    """
    alternatives = [name for name in runs if name != NULL]
    priors, rng = prior_probabilities(hypotheses), sampling.generator("practical")
    prior = priors[NULL] + sum(
        priors[name] * _prior_share(hypotheses[name], limits, sampling.target_error)
        for name in alternatives
        if hypotheses[name].can_be_normal
    )
    if prior > 1 - 1e-3:
        return None
    prior_log_odds = math.log(prior / (1 - prior))

    batches = {name: runs[name].evidence.batch for name in alternatives}
    inside = {n: limits.contain(runs[n].posterior, batches[n].points) for n in alternatives}
    weights = {name: model_probabilities[name] for name in alternatives}
    mostly_inside = (
        model_probabilities[NULL]
        + sum(
            weights[name] * np.mean(batches[name].weights * inside[name]) for name in alternatives
        )
        > 0.5
    )
    # Work with the smaller probability, where relative error matters.
    sign, certain = (1, 0.0) if mostly_inside else (-1, model_probabilities[NULL])
    in_rare = {name: inside[name] != mostly_inside for name in alternatives}
    shares = {name: _share(batches[name], in_rare[name]) for name in alternatives}

    def total() -> tuple[float, float]:
        rare = certain + sum(weights[name] * shares[name].probability for name in shares)
        return rare, math.hypot(*(weights[name] * shares[name].error for name in shares))

    def log_bf(rare: float) -> float:
        return sign * math.log((1 - rare) / max(rare, 1e-300)) - prior_log_odds

    for name in sorted(shares, key=lambda name: -weights[name] * shares[name].error):
        rare, error = total()
        wanted = _ERROR_MULTIPLE * sampling.target_error
        if abs(log_bf(rare + 2 * error)) > _DECISIVE:
            wanted = max(wanted, _DECISIVE_ERROR)
        if error > wanted * rare * (1 - rare) and shares[name].draws >= _FEWEST_DRAWS:
            shares[name] = _share_by_own_run(
                runs[name], limits, in_rare[name], mostly_inside, wanted / 2, rng
            )

    rare, error = total()
    # By the rule of three, a region that few draws reached may still hold this much.
    unseen = sum(
        3 * weights[name] / runs[name].fit.effective_size
        for name in shares
        if shares[name].draws < _FEWEST_DRAWS
    )
    is_bound = abs(log_bf(rare)) > _DECISIVE and unseen + 3 * error > 0.35 * rare
    value = log_bf(rare)
    if is_bound:
        value = sign * _rounded_down(sign * log_bf(rare + unseen + 3 * error))
    return Practical(
        log_bf=value,
        mcse=None if is_bound else error / (rare * (1 - rare)),
        bound=("lower" if mostly_inside else "upper") if is_bound else None,
        probability=posterior_probability(value + prior_log_odds),
        prior_probability=prior,
    )


def extremes(found: Sequence[Practical]) -> tuple[Practical, Practical]:
    """Return the least and the most support for practical normality, where some are bounds.

    A bound's true value may lie beyond every other, so it leaves that end open. If the other end is
    such a bound too, it alone says all that is known.
    """
    least, most = (end(found, key=lambda practical: practical.log_bf) for end in (min, max))
    if least.bound == "lower":
        return least, least
    if most.bound == "upper":
        return most, most
    bounds = {practical.bound for practical in found}
    if "upper" in bounds and not least.bound:
        least = replace(least, log_bf=-_rounded_down(-least.log_bf), bound="upper", mcse=None)
    if "lower" in bounds and not most.bound:
        most = replace(most, log_bf=_rounded_down(most.log_bf), bound="lower", mcse=None)
    return least, most


def _rounded_down(log_bf: float) -> float:
    """Keep one digit of a bound, which is all that it means. The hair more survives exp(log)."""
    power, fraction = divmod(log_bf / math.log(10), 1)
    return power * math.log(10) + math.log(math.floor(10**fraction)) + 1e-9


@functools.lru_cache(maxsize=256)
def _prior_share(hypothesis: Hypothesis, limits: Limits, target_error: float) -> float:
    posterior, evidence = prior_run(hypothesis, target_error)
    return float(np.mean(evidence.batch.weights * limits.contain(posterior, evidence.batch.points)))


def _share(batch: Batch, in_region: np.ndarray) -> _Share:
    probability = float(np.mean(batch.weights * in_region))
    residuals = (batch.weights * (in_region - probability)).reshape(-1, SCRAMBLES).mean(axis=0)
    draws = np.count_nonzero(in_region & (batch.weights > 0))
    return _Share(probability, float(residuals.std(ddof=1)) / math.sqrt(SCRAMBLES), int(draws))


def _share_by_own_run(
    run: Run,
    limits: Limits,
    in_region: np.ndarray,
    outside: bool,
    target_error: float,
    rng: np.random.Generator,
) -> _Share:
    """Estimate the region's evidence with a proposal of its own."""

    def log_density(points: Floats) -> Floats:
        kept = limits.contain(run.posterior, points) != outside
        return np.where(kept, run.posterior.log_density(points), -np.inf)

    batch = run.evidence.batch
    batch = replace(batch, log_ratios=np.where(in_region, batch.log_ratios, -np.inf))
    with np.errstate(all="ignore"):
        proposal, _ = adapt(log_density, improved(run.evidence.proposal, batch), rng)
        region = estimate_evidence(log_density, proposal, target_error, rng)
    probability = min(math.exp(region.logml - run.evidence.logml), 1.0)
    error = probability * math.hypot(region.mcse, run.evidence.mcse)
    return _Share(probability, error, region.batch.log_ratios.size)
