"""Marginal likelihoods by brute force, sharing no code with bayescheck.

Particles are tempered from the prior to the posterior, so no mode is looked for. A mixture fitted
to clusters of them then serves for plain importance sampling on the full data.
"""

import numpy as np
from scipy import optimize, special, stats
from scipy.cluster.vq import kmeans2

BIMODAL_PRIOR_MASS = 0.10206
_PARTICLES = 4000
_MOVES = 12
_CLUSTERS = 24
_IMPORTANCE_DRAWS = 4000

_LOCATION, _SCALE = stats.norm(), stats.gamma(2)
_WEIGHT = stats.truncnorm(-5, 5, 0.5, 0.1)
_ABOVE_ONE = stats.truncnorm(1, np.inf)


def _normal(x, mean, sd):
    return -0.5 * ((x - mean) / sd) ** 2 - np.log(sd * np.sqrt(2 * np.pi))


def _mixture(x, first, second, sd, theta):
    return np.logaddexp(
        np.log(theta) + _normal(x, first, sd), np.log1p(-theta) + _normal(x, -second, sd)
    )


def _skewed(x, xi, omega, alpha):
    return np.log(2) + _normal(x, xi, omega) + special.log_ndtr(alpha * (x - xi) / omega)


def _student(x, mean, sd, inverse_nu):
    nu = 1 / inverse_nu
    kernel = -(nu + 1) / 2 * np.log1p(((x - mean) / sd) ** 2 / nu)
    return kernel - np.log(sd * np.sqrt(nu)) - special.betaln(0.5, nu / 2)


def _has_two_modes(first, second, sd, theta):
    half_gap = np.maximum(np.abs(first + second) / (2 * sd), 1)
    limit = 2 * (half_gap * np.sqrt(half_gap**2 - 1) - np.arccosh(half_gap))
    return np.abs(special.logit(theta)) < limit


MODELS = {
    "null": (_normal, [_LOCATION, _SCALE]),
    "mixture": (_mixture, [_LOCATION, _LOCATION, _SCALE, _WEIGHT]),
    "bimodal": (_mixture, [_LOCATION, _LOCATION, _SCALE, _WEIGHT]),
    "thesis_bimodal": (_mixture, [_ABOVE_ONE, _ABOVE_ONE, _SCALE, _WEIGHT]),
    "skewed": (_skewed, [_LOCATION, _SCALE, stats.cauchy(0, 0.2)]),
    "heavy_tailed": (_student, [_LOCATION, _SCALE, stats.uniform()]),
}


def normality_evidence(data, model, rng):
    """Return the log marginal likelihood of the standardised data, and its standard error."""
    x, counts = np.unique((data - data.mean()) / data.std(ddof=1), return_counts=True)
    density, priors = MODELS[model]

    def log_likelihood(*parameters):
        values = density(x, *(column[:, None] for column in parameters)) @ counts
        if model != "bimodal":
            return values
        return np.where(_has_two_modes(*parameters), values - np.log(BIMODAL_PRIOR_MASS), -np.inf)

    return evidence(log_likelihood, priors, rng, mirrored=model in ("mixture", "bimodal"))


def mixture_ttest_evidence(first, second, has_effect, rng):
    """Return the same for one model of the mixture t-test."""
    squares = sum(((group - group.mean()) ** 2).sum() for group in (first, second))
    pooled = np.sqrt(squares / (first.size + second.size - 2))
    groups = [(group - np.append(first, second).mean()) / pooled for group in (first, second)]

    def group(x, mean, theta, d, sd):
        parameters = (mean + (1 - theta) * d, theta * d - mean, sd, theta)
        return _mixture(x, *(column[:, None] for column in parameters)).sum(axis=1)

    def log_likelihood(*p):
        half = p[7] / 2 if has_effect else 0
        return group(groups[0], p[6] + half, *p[:3]) + group(groups[1], p[6] - half, *p[3:6])

    priors = [*2 * [_WEIGHT, stats.halfnorm(0, np.sqrt(2)), _SCALE], _LOCATION]
    return evidence(log_likelihood, priors + has_effect * [stats.cauchy(0, np.sqrt(0.5))], rng)


def evidence(log_likelihood, priors, rng, mirrored=False):
    """Integrate a likelihood over independent priors, in the priors' normal scores."""
    knots = np.linspace(-40, 40, 160_001)
    with np.errstate(all="ignore"):
        tables = [
            np.where(knots < 0, p.ppf(special.ndtr(knots)), p.isf(special.ndtr(-knots)))
            for p in priors
        ]

        def likelihood(scores):
            columns = (
                column if prior is _LOCATION else np.interp(column, knots, table)
                for column, prior, table in zip(scores.T, priors, tables, strict=True)
            )
            values = log_likelihood(*columns)
            return np.where(values < np.inf, values, -np.inf)

        particles = _temper(likelihood, len(priors), rng)
        if mirrored:  # tempering can lose one of two very narrow mirror modes
            particles[::2] = particles[::2, [1, 0, 2, 3]] * [-1, -1, 1, -1]
        return _importance_sample(likelihood, particles, rng)


def _log_prior(scores):
    return _normal(scores, 0, 1).sum(axis=1)


def _temper(likelihood, dimension, rng):
    # A widened prior, so that modes which the data pull far into its tails have particles too.
    scores = 3 * rng.normal(size=(4 * _PARTICLES, dimension))

    def gain_of(scores):
        return likelihood(scores) + _log_prior(scores) - _log_prior(scores / 3)

    gain, power = gain_of(scores), 0.0
    while power < 1:
        scores, gain = scores[np.isfinite(gain)], gain[np.isfinite(gain)]

        def spare_efficiency(log_step, gain=gain):
            weights = np.exp(np.exp(log_step) * (gain - gain.max()))
            return weights.mean() ** 2 / np.mean(weights**2) - 0.6

        step = 1 - power
        if spare_efficiency(np.log(step)) < 0:
            step = np.exp(optimize.brentq(spare_efficiency, -700, np.log(step), xtol=0.01))
        power = power + step if step < 1 - power else 1
        chosen = rng.choice(len(scores), _PARTICLES, p=special.softmax(step * gain))
        scores, gain = scores[chosen], gain[chosen]
        for _ in range(_MOVES):  # differential evolution; its full-length steps hop between modes
            lengths = rng.choice([1, 0.6, 0.2, 0.05], (_PARTICLES, 1))
            moved = scores + lengths * (rng.permutation(scores) - rng.permutation(scores))
            moved_gain = gain_of(moved)
            log_odds = power * (moved_gain - gain) + _log_prior(moved / 3) - _log_prior(scores / 3)
            accepted = np.log(rng.random(_PARTICLES)) < log_odds
            scores[accepted], gain[accepted] = moved[accepted], moved_gain[accepted]
    return scores


def _importance_sample(likelihood, particles, rng):
    center, spread = particles.mean(axis=0), particles.std(axis=0)
    _, labels = kmeans2((particles - center) / spread, _CLUSTERS, minit="++", rng=rng)
    clusters = [particles[labels == label] for label in range(_CLUSTERS)]
    parts, draws = [], []
    for cluster in [particles, *(c for c in clusters if len(np.unique(c, axis=0)) > 30)]:
        root = np.linalg.cholesky(2 * np.cov(cluster.T))
        parts.append((cluster.mean(axis=0), root))
        standard = stats.multivariate_t(np.zeros(center.size), df=4)
        draws.append(parts[-1][0] + standard.rvs(_IMPORTANCE_DRAWS, rng) @ root.T)
    log_weights = []
    for points in draws:
        each = [
            standard.logpdf(np.linalg.solve(root, (points - mean).T).T)
            - np.log(root.diagonal()).sum()
            for mean, root in parts
        ]
        log_proposal = special.logsumexp(each, axis=0) - np.log(len(parts))
        log_weights.append(likelihood(points) + _log_prior(points) - log_proposal)
    top = np.max(log_weights)
    weights = np.exp(np.array(log_weights) - top)
    error = np.sqrt(weights.var(axis=1).mean() / weights.size) / weights.mean()
    return top + np.log(weights.mean()), error
