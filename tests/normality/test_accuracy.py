"""The Bayes factors against references that were computed without bayescheck."""

import itertools
import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, special, stats

from bayescheck import check_normality
from bayescheck.normality.evidence import fit_models, prior_run
from bayescheck.normality.hypotheses import HYPOTHESES, REGION_MASSES, choose

CASES = Path(__file__).parents[1] / "cases/normality"
EXPECTED = json.loads((CASES / "expected.json").read_text())
ALTERNATIVES = list(HYPOTHESES)[1:]


def case(name):
    return np.loadtxt(CASES / f"{name}.csv", skiprows=1)


@pytest.mark.parametrize("name", EXPECTED)
def test_reference_cases(name):
    expected, result = EXPECTED[name], check_normality(case(name), hypotheses=ALTERNATIVES)
    assert result.log_ml["null"] == pytest.approx(expected["log_ml_null"], abs=0.015)
    for hypothesis, log_bf in expected["log_bf10"].items():
        assert abs(result.log_bf10[hypothesis] - log_bf) <= 0.03 + 3 * expected["se"][hypothesis]


@pytest.mark.parametrize(
    "name", [name for name in EXPECTED if "practical_log_bf" in EXPECTED[name]]
)
def test_practical_normality(name):
    expected, practical = EXPECTED[name]["practical_log_bf"], check_normality(case(name)).practical
    assert practical.prior_probability == pytest.approx(0.742, abs=0.002)
    if practical.bound:
        assert practical.bound == "lower"
        assert np.log(100) < practical.log_bf <= expected
    else:
        assert practical.log_bf == pytest.approx(
            expected, abs=0.1 if expected < np.log(100) else 0.5
        )


@pytest.mark.parametrize("name", ["nhtemp", "skew_200"])
def test_errors_are_small_and_reported_truly(name):
    runs = [fit_models(case(name), hypotheses=ALTERNATIVES, seed=seed) for seed in range(60)]
    for hypothesis in ALTERNATIVES:
        log_bfs = np.array([run[hypothesis].logml - run["null"].logml for run in runs])
        reported = np.mean(
            [np.hypot(run[hypothesis].mcse_logml, run["null"].mcse_logml) for run in runs]
        )
        assert np.sqrt(np.mean((log_bfs - EXPECTED[name]["log_bf10"][hypothesis]) ** 2)) <= 0.01
        assert 0.7 <= reported / log_bfs.std(ddof=1) <= 1.5


def null_evidence(z):
    """With mu integrated out in closed form, one dimension is left."""
    n, squares = z.size, ((z - z.mean()) ** 2).sum()

    def integrand(sigma):
        mean_part = stats.norm.pdf(z.mean(), 0, np.sqrt(1 + sigma**2 / n)) / np.sqrt(n)
        spread_part = (2 * np.pi * sigma**2) ** ((1 - n) / 2) * np.exp(-squares / (2 * sigma**2))
        return mean_part * spread_part * stats.gamma.pdf(sigma, 2)

    return np.log(integrate.quad(integrand, 0, 100, points=[z.std(), 25], epsabs=0)[0])


@pytest.mark.parametrize("n", [3, 8, 60])
def test_the_null_against_quadrature_without_standardising(n):
    x = np.random.default_rng(n).normal(1.5, 2, n)
    result = check_normality(x, hypotheses=["skewed"], standardize=False, target_error=0.001)
    assert result.log_ml["null"] == pytest.approx(null_evidence(x), abs=0.004)


@pytest.mark.parametrize(
    "priors",
    [
        {},
        {"lambda1": "gamma(0.1, 1)", "alpha": "beta(0.1, 1)", "inverse_nu": "beta(0.2, 0.3)"},
        {
            "lambda": "cauchy(0, 2)",
            "theta": "beta(2, 5)",
            "sigma": "student_t(3, 0, 1)",
            "mu": "uniform(-1, 2)",
        },
        {"lambda1": "gamma(2, 3)", "alpha": "student_t(2, 1, 3)", "inverse_nu": "beta(0.7, 3)"},
    ],
)
def test_with_no_data_the_evidence_is_one(priors):
    for name, hypothesis in choose(ALTERNATIVES, priors).items():
        if name != "bimodal":
            assert prior_run(hypothesis, 0.007)[1].logml == pytest.approx(0, abs=0.007)


@pytest.mark.parametrize(
    ("priors", "distance", "theta"),
    [
        ({}, stats.norm(0, np.sqrt(2)), stats.truncnorm(-5, 5, 0.5, 0.1)),
        ({"lambda": "cauchy(0, 1)", "theta": "beta(2, 5)"}, stats.cauchy(0, 2), stats.beta(2, 5)),
    ],
)
def test_the_bimodal_regions_mass(priors, distance, theta):
    separation = 1 + np.geomspace(1e-9, 30, 4000)
    limit = 2 * (separation * np.sqrt(separation**2 - 1) - np.arccosh(separation))
    middles = np.arange(0.5, 1500) / 1500
    needed = np.interp(np.abs(special.logit(theta.ppf(middles))), limit, separation)
    mass = np.mean(2 * distance.sf(2 * needed[:, None] * stats.gamma(2).ppf(middles)))
    found = prior_run(choose(["bimodal"], priors)["bimodal"], 0.007)[1].logml
    assert found == pytest.approx(np.log(mass), abs=0.004)


def test_unstandardised_data_far_from_the_priors_find_the_wide_mode():
    x = np.random.default_rng(0).normal(50, 0.01, 18)
    fits = check_normality(x, hypotheses=["skewed"], standardize=False).fits
    assert fits["null"].logml == pytest.approx(null_evidence(x), abs=0.02)
    assert fits["null"].summary["sigma"].median > 10


def test_a_prior_with_a_spike_at_no_skew_is_nearly_the_null():
    result = check_normality(case("normal_100"), priors={"alpha": "beta(0.1, 1)"})
    assert result.log_bf10["skewed"] == pytest.approx(0, abs=0.03)


@pytest.mark.parametrize(
    "x", [[2.540194, -2.339322, 2.561913, -2.34898], [1, 2, 3], [0, 0.1, 0.15, 5, 9]]
)
def test_a_tiny_mixture_against_the_sum_over_every_assignment(x):
    """Given which component each value is from, both means integrate out in closed form."""
    z, log_sigma = stats.zscore(x, ddof=1), np.linspace(-18, 4, 4000)
    sigma, theta = np.exp(log_sigma), stats.truncnorm(-5, 5, 0.5, 0.1)

    def component(values):
        n = values.size
        if n == 0:
            return 1
        spread = (2 * np.pi * sigma**2) ** ((1 - n) / 2) * np.exp(
            -n * values.var() / (2 * sigma**2)
        )
        return spread * stats.norm.pdf(values.mean(), 0, np.sqrt(1 + sigma**2 / n)) / np.sqrt(n)

    total = 0
    for first in map(np.array, itertools.product([True, False], repeat=z.size)):
        count = first.sum()
        weight = theta.expect(lambda t, k=count: t**k * (1 - t) ** (z.size - k))
        integrand = component(z[first]) * component(z[~first]) * stats.gamma.pdf(sigma, 2) * sigma
        total += weight * np.trapezoid(integrand, log_sigma)
    assert check_normality(x).log_ml["mixture"] == pytest.approx(np.log(total), abs=0.02)


def test_an_asymmetric_prior_weights_the_mirror_modes_unequally():
    """With the modes far apart, each mirror image's mass is scaled by its mean prior ratio."""
    x, even = case("uneven_modes_300"), stats.truncnorm(-5, 5, 0.5, 0.1)
    plain = check_normality(x, hypotheses=["mixture"])
    tilted = check_normality(x, hypotheses=["mixture"], priors={"theta": "beta(6, 12)"})
    share = plain.fits["mixture"].draws["upper_share"]
    low, high = (np.mean(stats.beta(6, 12).pdf(s) / even.pdf(s)) / 2 for s in (share, 1 - share))
    gain = tilted.log_bf10["mixture"] - plain.log_bf10["mixture"]
    assert gain == pytest.approx(np.log(low + high), abs=0.05)
    assert np.mean(plain.fits["mixture"].draws["theta"] < 0.5) == pytest.approx(0.5, abs=0.03)
    assert np.mean(tilted.fits["mixture"].draws["theta"] < 0.5) == pytest.approx(
        low / (low + high), abs=0.02
    )


@settings(max_examples=12)
@given(
    st.sampled_from(["nhtemp", "outlier_50", "likert_250", "far_modes_100"]),
    st.sampled_from([(0, -1), (1e9, 1), (-3, 0.01), (0, 1e300), (0, -1e-300), (1e-305, 1e-306)]),
    st.integers(0, 10**6),
)
def test_units_sign_and_order_do_not_matter(name, units, seed):
    x = units[0] + units[1] * np.random.default_rng(seed).permutation(case(name))
    result = check_normality(x, hypotheses=ALTERNATIVES, seed=seed)
    assert result.log_bf10 == pytest.approx(EXPECTED[name]["log_bf10"], abs=0.035)
    assert result.descriptives.sd == pytest.approx(abs(units[1]) * case(name).std(ddof=1), rel=1e-6)


def test_robustness_curves_match_separate_checks():
    x = case("outlier_50")
    result = check_normality(x)
    curves = {(curve.hypothesis, curve.parameter): curve for curve in result.robustness()}
    assert len(curves) == 6
    for (name, parameter), prior, end in [
        (("bimodal", "theta"), "normal(0.5, 0.4)", -1),
        (("mixture", "lambda"), "normal(0, 0.25)", 0),
        (("skewed", "alpha"), "cauchy(0, 0.8)", -1),
        (("heavy_tailed", "inverse_nu"), "uniform(0, 0.0625)", 0),
    ]:
        curve = curves[name, parameter]
        alone = check_normality(x, hypotheses=[name], priors={parameter: prior})
        assert curve.log_bf10[end] == pytest.approx(alone.log_bf10[name], abs=0.1)
        assert np.interp(curve.chosen_scale, curve.scales, curve.log_bf10) == pytest.approx(
            result.log_bf10[name]
        )


@pytest.mark.cmdstan
@pytest.mark.parametrize("name", ["nhtemp", "faithful_eruptions", "mixture_200", "outlier_50"])
def test_nuts_counts_every_mode(name):
    result = check_normality(case(name), hypotheses=ALTERNATIVES, sampler="nuts")
    for hypothesis, log_bf in EXPECTED[name]["log_bf10"].items():
        tolerance = 0.03 + 3 * EXPECTED[name]["se"][hypothesis]
        assert result.log_bf10[hypothesis] == pytest.approx(log_bf, abs=tolerance)


def test_the_practical_bayes_factors_robustness_matches_a_separate_check():
    x = case("normal_100")
    curve = next(c for c in check_normality(x).overall_robustness() if c.parameter == "theta")
    alone = check_normality(x, priors={"theta": "normal(0.5, 0.4)"})
    assert curve.practical[-1].log_bf == pytest.approx(alone.practical.log_bf, abs=0.25)
    assert curve.log_bf10_any[-1] == pytest.approx(alone.log_bf10_any, abs=0.08)


def test_the_default_mass_of_two_modes_matches_quadrature():
    theta = stats.truncnorm(-5, 5, 0.5, 0.1)

    def given_separation(separation):
        # λ1 + λ2 = 2 σ Δ is Normal(0, √2), so this is E[4σ φ(2σΔ)] over σ ~ Gamma(2, 1).
        def joint(sigma):
            return sigma**2 * np.exp(-sigma - (sigma * separation) ** 2) * 2 / np.sqrt(np.pi)

        limit = 2 * (separation * np.sqrt(separation**2 - 1) - np.arccosh(separation))
        share = 2 * theta.cdf(special.expit(limit)) - 1
        return share * integrate.quad(joint, 0, 10 / separation)[0]

    expected = integrate.quad(given_separation, 1, np.inf)[0]
    assert REGION_MASSES[HYPOTHESES["bimodal"]] == pytest.approx(expected, abs=5e-7)
