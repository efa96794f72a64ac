"""Each built-in program's density against SciPy's arithmetic."""

import numpy as np
import pytest
from scipy import integrate, special, stats

from bayescheck import Prior
from bayescheck.engine.points import Points, Rules
from bayescheck.mixtures.model import posterior_of
from bayescheck.normality.evidence import NO_DATA, sample_data
from bayescheck.normality.hypotheses import choose
from bayescheck_stan.model import constrain, load_built_in

POINTS = Points(np.array([-2.5, -0.4, 0.1, 0.9, 3.0]), np.array([1, 2.5, 1, 4, 0.5]))
NORMAL, GAMMA, THETA = stats.norm(), stats.gamma(2), stats.truncnorm(-5, 5, 0.5, 0.1)


def two_normals(x, first, second, sigma, theta):
    return theta * stats.norm.pdf(x, first, sigma) + (1 - theta) * stats.norm.pdf(x, -second, sigma)


MODELS = {
    "null": (stats.norm.pdf, [NORMAL, GAMMA], [0.3, 1.2]),
    "mixture": (two_normals, [NORMAL, NORMAL, GAMMA, THETA], [0.9, 0.4, 0.8, 0.3]),
    "bimodal": (two_normals, [NORMAL, NORMAL, GAMMA, THETA], [1.5, 0.9, 0.5, 0.3]),
    "thesis_bimodal": (
        two_normals,
        [*2 * [stats.truncnorm(1, np.inf)], GAMMA, THETA],
        [1.5, 1.1, 0.9, 0.6],
    ),
    "skewed": (
        lambda x, xi, omega, alpha: stats.skewnorm.pdf(x, alpha, xi, omega),
        [NORMAL, GAMMA, stats.cauchy(0, 0.2)],
        [-0.5, 1.4, 2.0],
    ),
    "heavy_tailed": (
        lambda x, mu, sigma, inverse_nu: stats.t.pdf(x, 1 / inverse_nu, mu, sigma),
        [NORMAL, GAMMA, stats.uniform()],
        [0.2, 0.7, 0.08],
    ),
}


def loaded(name, points, priors=None, grid=NO_DATA.x):
    hypothesis = choose(list(MODELS)[1:] if name != "null" else ["mixture"], priors)[name]
    data = sample_data(points, grid)
    for parameter in hypothesis.parameters:
        data |= parameter.stan_data
    return load_built_in(hypothesis.program, data)


def density_at(model, values):
    point = model.param_unconstrain(np.array(values, dtype=float))
    return model.log_density(point, propto=False, jacobian=False)


@pytest.mark.parametrize("name", MODELS)
def test_log_density(name):
    pdf, priors, values = MODELS[name]
    expected = POINTS.weight @ np.log(pdf(POINTS.x, *values))
    expected += sum(prior.logpdf(value) for prior, value in zip(priors, values, strict=True))
    assert density_at(loaded(name, POINTS), values) == pytest.approx(expected, abs=1e-10)


@pytest.mark.parametrize("name", MODELS)
def test_generated_shape_and_distribution_function(name):
    pdf, _, values = MODELS[name]
    model = loaded(name, NO_DATA, grid=POINTS.x)
    point = model.param_unconstrain(np.array(values))[None]
    names = model.param_names(include_gq=True)
    found = dict(zip(names, constrain(model, point, include_gq=True)[0], strict=True))

    def expectation(function, upper=np.inf):
        return integrate.quad(lambda x: function(x) * pdf(x, *values), -np.inf, upper)[0]

    mean = expectation(lambda x: x)
    m2, m3, m4 = (expectation(lambda x, k=k: (x - mean) ** k) for k in (2, 3, 4))
    heights = pdf(np.linspace(-5, 5, 2001), *values)
    assert found["skewness"] == pytest.approx(m3 / m2**1.5, abs=1e-6)
    assert found["excess_kurtosis"] == pytest.approx(m4 / m2**2 - 3, abs=1e-6)
    assert found["modes"] == np.sum((heights[1:-1] > heights[:-2]) & (heights[1:-1] > heights[2:]))
    for number, x in enumerate(POINTS.x, 1):
        assert found[f"cdf.{number}"] == pytest.approx(expectation(lambda _: 1, x), abs=1e-7)


def test_skew_normal_keeps_its_precision_far_beyond_the_edge():
    points, values = Points(np.array([-40.0]), np.ones(1)), [0.0, 1.0, 50.0]
    expected = np.log(2) + NORMAL.logpdf(-40) + special.log_ndtr(-2000)
    prior = density_at(loaded("skewed", NO_DATA), values)
    assert density_at(loaded("skewed", points), values) - prior == pytest.approx(
        expected, rel=1e-12
    )


@pytest.mark.parametrize(
    ("prior", "reference"),
    [
        (Prior.normal(0, 0.1), stats.norm(0, 0.1)),  # cut ten SDs into its tail
        (Prior.normal(3, 1), stats.norm(3, 1)),
        (Prior.cauchy(0.5, 2), stats.cauchy(0.5, 2)),
        (Prior.student_t(3, -1, 2), stats.t(3, -1, 2)),
        (Prior.gamma(3, 2), stats.gamma(3, scale=0.5)),
        (Prior.uniform(0, 4), stats.uniform(0, 4)),
    ],
)
def test_priors_are_renormalised_above_a_bound(prior, reference):
    model = loaded("thesis_bimodal", NO_DATA, {"thesis_bimodal.lambda1": prior})
    _, others, values = MODELS["thesis_bimodal"]
    expected = reference.logpdf(values[0]) - reference.logsf(1)
    expected += sum(p.logpdf(v) for p, v in zip(others[1:], values[1:], strict=True))
    assert density_at(model, values) == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize(
    "prior", ["beta(2, 5)", "gamma(2, 1)", "cauchy(0.5, 0.3)", "uniform(-1, 0.7)"]
)
def test_priors_integrate_to_one_between_bounds(prior):
    model = loaded("mixture", NO_DATA, {"theta": prior})
    rest = NORMAL.logpdf(0) * 2 + GAMMA.logpdf(1)
    upper = min(Prior.parse(prior).support[1], 1)
    mass = integrate.quad(
        lambda theta: np.exp(density_at(model, [0, 0, 1, theta]) - rest), 0, upper
    )
    assert mass[0] == pytest.approx(1, abs=1e-8)


def test_mixture_ttest_density():
    second = Points(POINTS.x[:3] + 0.3, np.ones(3))
    model = posterior_of([Rules(POINTS), Rules(second)], 0.5).model()
    theta, d, sigma, m, delta = [0.3, 0.6], [1.5, 0.4], [0.7, 1.1], 0.2, -0.6
    expected = NORMAL.logpdf(m) + stats.cauchy(0, 0.5).logpdf(delta)
    for g, (points, mean) in enumerate([(POINTS, m + delta / 2), (second, m - delta / 2)]):
        upper, lower = mean + (1 - theta[g]) * d[g], mean - theta[g] * d[g]
        expected += points.weight @ np.log(two_normals(points.x, upper, -lower, sigma[g], theta[g]))
        expected += THETA.logpdf(theta[g]) + GAMMA.logpdf(sigma[g])
        expected += stats.halfnorm(0, np.sqrt(2)).logpdf(d[g])
    assert density_at(model, [*theta, *d, *sigma, m, delta]) == pytest.approx(expected, abs=1e-10)
