"""Fitting the null and each alternative to one sample."""

import functools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from bayescheck.core.sample import observed
from bayescheck.core.types import DEFAULT_SEED, Floats
from bayescheck.engine.cuts import mean_and_sd
from bayescheck.engine.fit import ModelFit
from bayescheck.engine.points import Points, Rules
from bayescheck.engine.posterior import Posterior, Problem
from bayescheck.engine.sampler import Evidence
from bayescheck.engine.settings import Sampling
from bayescheck.normality.hypotheses import (
    HYPOTHESES,
    NULL,
    REGION_MASSES,
    THESIS_HYPOTHESES,
    Hypothesis,
    choose,
)
from bayescheck.normality.sample import collapsed, standardised

NO_DATA = Points(np.empty(0), np.empty(0))
# Runs without data are cached, so they can afford an error that is negligible beside the others'.
_PRIOR_ERROR_SHARE = 0.15


@dataclass(frozen=True)
class Run:
    """A model's posterior and evidence, for the analyses that need its weighted draws."""

    posterior: Posterior
    evidence: Evidence
    fit: ModelFit


def fit_models(
    x: Any,
    *,
    hypotheses: Sequence[str] = THESIS_HYPOTHESES,
    standardize: bool = True,
    seed: int = DEFAULT_SEED,
) -> dict[str, ModelFit]:
    """Return the fit of the null and of each hypothesis, with none of the check's other parts."""
    values, source = observed(x, "data")
    name = source.columns[0]
    rules = Rules(collapsed(standardised(values, name), name, standardize))
    runs = run_models(rules, choose(hypotheses), Sampling(seed=seed))
    return {name: run.fit for name, run in runs.items()}


def run_models(
    rules: Rules, hypotheses: Mapping[str, Hypothesis], sampling: Sampling
) -> dict[str, Run]:
    """Fit each model whose evidence is finite."""
    runs = {}
    for name, hypothesis in hypotheses.items():
        if not hypothesis.is_unbounded(hypothesis.parameters, rules.exact):
            # The normal likelihood is quadratic, so the coarsest rule is exact for it.
            sample = Rules(rules.at(0)) if name == NULL else rules
            rng = sampling.generator(name)
            posterior = posterior_of(hypothesis, sample, sampling.target_error)
            evidence = sampling.evidence(posterior, rng)
            runs[name] = Run(posterior, evidence, ModelFit.of(posterior, evidence, rng))
    return runs


def posterior_of(hypothesis: Hypothesis, rules: Rules, target_error: float) -> Posterior:
    """Return the model's posterior under its fully normalised prior."""
    log_mass = math.log(REGION_MASSES.get(hypothesis, 1))
    if hypothesis.cut_by_program and hypothesis not in REGION_MASSES:
        log_mass = prior_run(hypothesis, target_error)[1].logml
    return _posterior(hypothesis, rules, log_mass)


@functools.lru_cache(maxsize=64)
def prior_run(hypothesis: Hypothesis, target_error: float) -> tuple[Posterior, Evidence]:
    """Run the program with no data: its draws are the prior's, its evidence the prior's mass."""
    posterior = _posterior(hypothesis, Rules(NO_DATA), 0.0)
    error = target_error * _PRIOR_ERROR_SHARE if hypothesis.cut_by_program else target_error / 4
    return posterior, posterior.evidence(error, np.random.default_rng(DEFAULT_SEED))


def sample_data(points: Points, grid: Floats = NO_DATA.x, log_region_mass: float = 0.0) -> dict:
    """Return the data of ``include/sample.stan``."""
    sample = {"N": points.x.size, "x": points.x, "weight": points.weight}
    return {**sample, "G": grid.size, "grid": grid, "log_region_mass": log_region_mass}


def _blind_starts(hypothesis: Hypothesis, rules: Rules) -> int:
    """The models' own starts are made for standardised data and the default priors."""
    if rules.exact.x.size:
        mean, sd = mean_and_sd(rules.at(0))
        if abs(mean) > 0.5 or not 0.5 < sd < 2:  # priors and data then pull towards different modes
            return 64
    return 0 if hypothesis in HYPOTHESES.values() else 16


def _posterior(hypothesis: Hypothesis, rules: Rules, log_region_mass: float) -> Posterior:
    return Posterior(
        Problem(
            hypothesis.program,
            hypothesis.parameters,
            [rules],
            functools.partial(sample_data, log_region_mass=log_region_mass),
            hypothesis.starts,
            hypothesis.charts(rules.exact),
            blind_starts=_blind_starts(hypothesis, rules),
        )
    )
