"""The thesis's t-test for groups that need not be normal."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import numpy as np

from bayescheck.core.errors import InputError
from bayescheck.core.evidence import posterior_probability
from bayescheck.core.priors import Prior
from bayescheck.core.sample import observed
from bayescheck.core.types import DEFAULT_SEED
from bayescheck.effects.classical import t_test
from bayescheck.effects.columns import samples_named
from bayescheck.effects.descriptives import names_of
from bayescheck.effects.ttest_data import samples_of
from bayescheck.engine.fit import ModelFit, log_bayes_factor
from bayescheck.engine.points import Points, Rules
from bayescheck.engine.settings import DEFAULT_TARGET_ERROR, LEAST_TARGET_ERROR, Sampler, Sampling
from bayescheck.mixtures.model import DEFAULT_SCALE, posterior_of
from bayescheck.mixtures.result import MixtureTTestResult
from bayescheck.normality.sample import collapsed, standardised

# Further apart than this many pooled SDs, H0's posterior is beyond what the sampler resolves.
_LARGEST_DIFFERENCE = 1000
_SMALLEST_SD = 1e-6


def mixture_ttest(
    x: Any,
    y: Any = None,
    *,
    by: Any = None,
    groups: Sequence[object] | None = None,
    data: Any = None,
    scale: float = DEFAULT_SCALE,
    prior_odds: float = 1.0,
    sampler: Sampler = "adaptive",
    target_error: float = DEFAULT_TARGET_ERROR,
    seed: int = DEFAULT_SEED,
) -> MixtureTTestResult:
    """Test whether two independent groups' means differ, with each a mixture of two normals.

    Group g is θ N(m_g + (1 − θ) d, σ) + (1 − θ) N(m_g − θ d, σ), with its own θ, d and σ. In pooled
    SDs, the means differ by δ = m_x − m_y. H0: δ = 0; H1: δ ~ Cauchy(0, ``scale``). After Derks,
    *Extending the Bayesian arsenal*. Missing values are dropped and counted, and each group needs
    three distinct values. ``by``, ``groups`` and ``data`` split one column in two, as in ``ttest``.

    >>> import bayescheck
    >>> teeth = bayescheck.example("tooth_growth")
    >>> round(bayescheck.mixture_ttest("length", by="supplement", data=teeth).log_bf10)
    0
    """
    sampling, scale = Sampling(sampler, target_error, seed), Prior.cauchy(0, scale).arguments[1]
    posterior_probability(0.0, prior_odds)  # refuses impossible odds before the work
    x, y = samples_named(x, y, by, groups, data)
    if y is None:
        raise InputError("The mixture t-test compares two groups: give y, or by.")
    columns = dict(zip(names_of(x, y), (x, y), strict=True))
    scaled = [standardised(observed(values, name)[0], name) for name, values in columns.items()]
    own = [collapsed(group, name) for group, name in zip(scaled, columns, strict=True)]

    samples = samples_of(x, y, paired=False, mu=0.0)
    t, n1, n2 = samples.statistic()
    sizes = np.array([n1, n2])
    difference = t * math.sqrt((1 / sizes).sum())
    sds = np.array([group.scale for group in scaled]) / max(group.scale for group in scaled)
    sds /= math.sqrt((sizes - 1) @ sds**2 / (sizes.sum() - 2))
    if abs(difference) > _LARGEST_DIFFERENCE or sds.min() < _SMALLEST_SD:
        raise InputError(
            f"The groups are not on one scale: their means are {abs(difference):.3g} pooled SDs "
            f"apart (limit {_LARGEST_DIFFERENCE:,}), and the smaller SD is {sds.min():.3g} of the "
            f"pooled one (limit {_SMALLEST_SD:g})."
        )
    means = difference * sizes[::-1] / sizes.sum() * [1, -1]
    rules = [
        Rules(Points(m + sd * p.x, p.weight)) for p, m, sd in zip(own, means, sds, strict=True)
    ]

    # Unlike the normality check's null, both models here add to the Bayes factor's error.
    each = replace(sampling, target_error=max(target_error / math.sqrt(2), LEAST_TARGET_ERROR))
    posteriors = {"null": posterior_of(rules, None), "alternative": posterior_of(rules, scale)}

    def fit(name: str) -> ModelFit:
        rng = sampling.generator(name)
        return ModelFit.of(posteriors[name], each.evidence(posteriors[name], rng), rng)

    # Most of the time is spent in Stan and NumPy, outside the interpreter's lock.
    with ThreadPoolExecutor(2) as pool:
        fits = dict(zip(posteriors, pool.map(fit, posteriors), strict=True))
    level = max(posterior.level for posterior in posteriors.values())
    log_bf10, mcse = log_bayes_factor(fits["alternative"], fits["null"])
    return MixtureTTestResult(
        log_bf10=log_bf10,
        mcse=mcse,
        scale=scale,
        prior_odds=float(prior_odds),
        effect=fits["alternative"].summary["delta"],
        classical=t_test("Student's t-test", t, int(sizes.sum()) - 2, "two-sided"),
        outcome=samples.outcome,
        by=samples.by,
        source=samples.source,
        descriptives=samples.descriptives,
        fits=fits,
        sampling=sampling,
        points=tuple(group.at(level + 2) for group in rules),
    )
