import json
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, stats

import bayescheck as bc
from bayescheck.effects.correlation_model import CorrelationModel
from bayescheck.effects.posterior import quantile_function


def test_reference_cases(cases):
    for case in json.loads((cases / "default-tests.json").read_text()):
        result = getattr(bc, case["call"])(**case["args"])
        assert result.log_bf10 == pytest.approx(case["log_bf10"], abs=1e-5), case["why"]


@pytest.mark.parametrize("n", [2, 3, 10, 1000, 10**8])
@pytest.mark.parametrize("scale", [1e-6, 0.7, 1e4])
def test_two_integrals_agree(n, scale):
    for t in (0, 2, -7, 100, -1e4):
        for side in ("two-sided", "greater"):
            result = bc.ttest_from_stats(t, n, scale=scale, alternative=side)
            other, error = result.model.log_evidence(result.model.regions(side, None))
            assert abs(result.log_bf10 - other) < min(result.error + error, 1e-6)
    for r2 in (0, 0.3, 0.999999):
        for p in (1, 30):
            result = bc.regression_from_stats(r2, n + p, p, scale=scale)
            other, _ = result.model.log_evidence([result.model.support])
            assert result.log_bf10 == pytest.approx(other, abs=1e-5)


@given(st.floats(-0.999999, 0.999999), st.sampled_from([3, 4, 20, 350, 10**5, 10**8]))
def test_one_sided_average_to_two_sided(r, n):
    for test in (
        lambda **side: bc.correlation_from_stats(r, n, **side),
        lambda **side: bc.ttest_from_stats(1e4 * r**5, n, n, **side),
        lambda **side: bc.binomial(round(abs(r) * n), n, **side),
    ):
        sides = [test(alternative=side).log_bf10 for side in ("greater", "less")]
        assert np.logaddexp(*sides) - math.log(2) == pytest.approx(test().log_bf10, abs=1e-5)


def test_informed_prior_and_posterior_match_brute_force():
    def mass(upper):
        def joint(d):
            return stats.nct.pdf(2.1, 24, 5 * d) * stats.norm.pdf(d, 0.3, 0.15)

        return integrate.quad(joint, -0.6, upper)[0] / stats.t.pdf(2.1, 24)

    result = bc.ttest_from_stats(2.1, 25, prior="normal(0.3, 0.15)")
    assert result.bf10 == pytest.approx(mass(1.5))
    assert mass(result.posterior.median) == pytest.approx(result.bf10 / 2)


@pytest.mark.parametrize(("unit", "shift"), [(1e300, 0), (1e-300, 0), (1, 1e9)])
def test_units_do_not_matter(unit, shift):
    x, y = np.random.default_rng(1).normal(size=(2, 30))
    for test in (bc.ttest, bc.correlation, lambda x, y: bc.regression("y ~ x", {"x": x, "y": y})):
        moved = test(x * unit + shift, y * unit + shift)
        assert moved.log_bf10 == pytest.approx(test(x, y).log_bf10, abs=1e-5)


def test_paths_match_refits_and_survive_saving(tmp_path):
    x, y = np.random.default_rng(2).normal(size=(2, 30))
    for test in (
        lambda x, y, **o: bc.ttest(x, y, paired=True, **o),
        bc.correlation,
        lambda x, y, **o: bc.correlation(x, y, alternative="less", null_interval=(-0.1, 0), **o),
        lambda x, y, **o: bc.ttest(x, prior="normal(0.4, 0.2)", alternative="greater", **o),
        lambda x, y, **o: bc.binomial(x > y, alternative="less", **o),
        lambda x, y, **o: bc.regression("y ~ x", {"x": x, "y": y}, **o),
    ):
        path = bc.load(bc.save(test(x, y, sequential=True), tmp_path / "r.json")).sequential
        assert path.log_bf10[path.n == 12][0] == pytest.approx(test(x[:12], y[:12]).log_bf10)


@pytest.mark.parametrize(
    ("formula", "cause"),
    [("y ~ x + I(2 * x)", "Collinear"), ("y ~ print(x)", "not a column"), ("y ~ t", "as text")],
)
def test_bad_models_name_the_cause(formula, cause):
    data = {"y": [1, 3, 2, 6, 4], "x": [1, 2, 3, 4, 5], "t": list("1212x")}
    with pytest.raises(bc.InputError, match=cause):
        bc.regression(formula, data)


def test_spike_holds_the_null_s_probability():
    result = bc.ttest_from_stats(3.41, 26, scale=0.79, prior_odds=2, rope=(-0.1, 0.1))
    rope = result.rope_analysis
    assert (round(result.bf10, 1), round(rope.probability_h1, 2)) == (16.8, 0.97)
    assert 1 - rope.averaged.inside == pytest.approx(rope.probability_h1 * (1 - rope.slab.inside))
    assert rope.decision == "reject"
    assert np.trapezoid(result.densities.posterior, result.densities.effect) == pytest.approx(
        1, 1e-3
    )


@given(st.floats(-0.8, 0.8), st.integers(3, 3000), st.floats(0.01, 20))
def test_the_one_sided_correlation_series_is_within_its_error_of_quadrature(r, n, kappa):
    model = CorrelationModel(r, float(n), kappa)
    found, error = model.log_bf("greater")
    expected, quadrature_error = model.log_evidence([(0.0, 1.0)])
    assert abs(found - expected) <= error + quadrature_error + 1e-9


@pytest.mark.parametrize(("k", "n"), [(0, 5), (3, 10), (999, 1000), (40_000_000, 10**8)])
def test_quantiles_match_a_beta_posteriors(k, n):
    probabilities, exact = np.array([1e-4, 0.005, 0.3, 0.5, 0.975]), stats.beta(k + 1, n - k + 1)
    found = quantile_function(bc.binomial(k, n).model)(probabilities)
    assert found == pytest.approx(exact.ppf(probabilities), abs=1e-6 * exact.std())
