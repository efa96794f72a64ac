"""The Bayes factors and posteriors against arithmetic that shares nothing with them."""

import itertools
import json
import math

import numpy as np
import pytest
from scipy import integrate, optimize, special, stats

import bayescheck as bc
from effects import exact

SIDES = ("two-sided", "greater", "less")


@pytest.mark.parametrize("n", [2, 20, 10**8])
@pytest.mark.parametrize("t", [0, -2, 40, 1e4])
@pytest.mark.parametrize("prior", [(0.3, 1e-6), (-2, 0.01), (0, 100)])
def test_normal_priors_match_their_closed_form(t, n, prior):
    result = bc.ttest_from_stats(t, n, prior=bc.Prior.normal(*prior))
    wanted = exact.normal_prior_log_bf(t, n, *prior)
    assert result.log_bf10 == pytest.approx(wanted, abs=1e-6, rel=1e-13)


@pytest.mark.parametrize("n", [3, 101, 10**8])
@pytest.mark.parametrize(("r", "rho"), [(0.3, -0.5), (-0.9, 0.95), (0.999999, 0.9999)])
def test_correlation_likelihood_is_fishers(r, n, rho):
    found = bc.correlation_from_stats(r, n).model.log_likelihood(np.arctanh(rho))
    assert found == pytest.approx(exact.correlation_log_ratio(r, n, rho), abs=1e-7, rel=1e-13)


@pytest.mark.parametrize("spare", [2, 20, 10**8])
@pytest.mark.parametrize("p", [1, 10, 5000])
def test_regression_matches_a_plain_sum(spare, p):
    for r2, scale in itertools.product((0, 1e-6, 0.3, 0.999999), (1e-6, 0.35, 1e4)):
        found = bc.regression_from_stats(r2, p + spare, p, scale=scale).log_bf10
        wanted = exact.regression_log_bf(r2, p + spare, p, scale)
        assert found == pytest.approx(wanted, abs=1e-6, rel=1e-13)


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize(
    ("test", "statistics", "options"),
    [
        (bc.ttest_from_stats, (-1e4, 2), {}),
        (bc.ttest_from_stats, (-300, 10**8), {"scale": 1e-5}),
        (bc.ttest_from_stats, (40, 1000), {"null_interval": (-1e-6, 1e-6)}),
        (bc.ttest_from_stats, (2, 10**5), {"null_interval": (5, 6)}),
        (bc.ttest_from_stats, (-7, 20, 30), {"prior": "cauchy(0.5, 0.001)"}),
        (bc.ttest_from_stats, (40, 1000), {"prior": "student_t(200, -2, 0.01)"}),
        (bc.correlation_from_stats, (0.999999, 3), {"kappa": 2}),
        (bc.correlation_from_stats, (-0.94, 350), {}),
        (bc.correlation_from_stats, (0.999999, 10**8), {"kappa": 1e-4}),
        (bc.correlation_from_stats, (0.3, 1000), {"null_interval": (0.8, 0.9)}),
        (bc.binomial, (0, 10**8), {}),
        (bc.binomial, (1, 10**5, 1e-9), {"a": 0.01, "b": 1e5}),
        (bc.binomial, (1000, 1000), {"null_interval": (0.49, 0.51)}),
    ],
)
def test_hard_regions_match_a_dense_grid(test, statistics, options, side):
    result = test(*statistics, alternative=side, **options)
    model = result.model
    centres = [float(centre) for centre, _ in model.landmarks()]

    def joint(u):
        return model.log_prior(u) + model.log_likelihood(u)

    def log_mean(regions):
        with np.errstate(all="ignore"):
            limits = model.unbounded(np.array(regions, dtype=float))
            after, before = (
                special.logsumexp([exact.grid_log_mass(f, *pair, centres) for pair in limits])
                for f in (joint, model.log_prior)
            )
        return after - before

    wanted = log_mean(model.regions(side, result.null_interval))
    wanted -= log_mean([result.null_interval]) if result.null_interval else 0
    assert result.log_bf10 == pytest.approx(wanted, abs=2e-6, rel=1e-13)


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize("n", [3, 101, 10**8])
def test_evidence_rises_smoothly_over_the_whole_range(n, side):
    sign, t = -1 if side == "less" else 1, np.geomspace(1e-2, 1e4, 120)
    r = np.tanh(np.geomspace(1e-4, np.arctanh(0.999999), 120))
    for curve in (
        bc.ttest_from_stats(sign * t, n, alternative=side),
        bc.correlation_from_stats(sign * r, n, alternative=side),
        bc.regression_from_stats(r**2, n, 1),
    ):
        steps = np.diff(curve.log_bf10)
        assert np.isfinite(steps).all()
        assert (steps > 0).all()
        assert np.abs(np.diff(np.log(steps))).max() < 1.5
        assert curve[77].log_bf10 == pytest.approx(curve.log_bf10[77], abs=1e-6, rel=1e-13)


def t_joint(delta):
    return stats.nct.pdf(1.7, 7, delta * 8**0.5) * stats.t.pdf(delta, 3, 0.2, 0.4)


def correlation_joint(rho):
    fisher = integrate.quad(lambda w: (math.cosh(w) - 0.6 * rho) ** -9, 0, 20)[0]
    return (1 - rho**2) ** (9 / 2 + 1) * fisher


def regression_joint(share):
    f2 = share / (1 - share)
    return stats.ncf.pdf(9, 2, 27, 30 * f2) * stats.betaprime.pdf(f2 * 8, 1, 0.5) / (1 - share) ** 2


@pytest.mark.parametrize(
    ("result", "joint", "limits", "rope"),
    [
        (bc.ttest_from_stats(1.7, 8, prior="student_t(3,.2,.4)"), t_joint, (-2, 4), (-0.1, 0.2)),
        (bc.correlation_from_stats(0.6, 10, kappa=0.5), correlation_joint, (-1, 1), (-0.1, 0.2)),
        (bc.regression_from_stats(0.4, 30, 2), regression_joint, (0, 0.9), (0, 0.1)),
        (bc.binomial(2, 12, b=2), stats.beta(3, 12).pdf, (0, 1), (0.3, 0.6)),
    ],
    ids=["t", "correlation", "regression", "binomial"],
)
def test_posteriors_and_rope_masses(result, joint, limits, rope):
    def mass(upper):
        return integrate.fixed_quad(np.vectorize(joint), limits[0], upper, n=70)[0]

    total, posterior = mass(limits[1]), result.posterior
    cuts = [posterior.median, *posterior.equal_tailed]
    assert [mass(cut) / total for cut in cuts] == pytest.approx([0.5, 0.025, 0.975], abs=1e-6)
    lower, upper = posterior.hdi
    assert (mass(upper) - mass(lower)) / total == pytest.approx(0.95, abs=1e-6)
    assert joint(lower) == pytest.approx(joint(upper), rel=1e-3)

    slab = np.diff([0, mass(rope[0]) if rope[0] > limits[0] else 0, mass(rope[1]), total]) / total
    analysis = result.spike_and_slab(rope, prior_odds=3)
    h1 = 3 * result.bf10 / (1 + 3 * result.bf10)
    assert list(vars(analysis.slab).values()) == pytest.approx(slab, abs=1e-6)
    averaged = h1 * slab + [0, 1 - h1, 0]
    assert list(vars(analysis.averaged).values()) == pytest.approx(averaged, abs=1e-6)


def test_positive_against_negative():
    def side(lower, upper):
        prior = stats.t(3, 0.2, 0.4)
        return integrate.quad(t_joint, lower, upper)[0] / (prior.sf(0) if upper else prior.cdf(0))

    result = bc.ttest_from_stats(1.7, 8, prior="student_t(3, 0.2, 0.4)")
    assert math.exp(result.log_bf_direction) == pytest.approx(side(0, 4) / side(-2, 0), rel=1e-5)


@pytest.mark.parametrize(
    ("t", "n", "decision"), [(0, 5000, "accept"), (2, 50, "undecided"), (-6, 50, "reject")]
)
def test_kruschkes_decision(t, n, decision):
    assert bc.ttest_from_stats(t, n, rope=(-0.1, 0.1)).rope_analysis.decision == decision


def test_the_robustness_curve_finds_the_maximum():
    curve = bc.regression_from_stats(f=3.41**2, n=27, p=1).robustness
    best = optimize.minimize_scalar(
        lambda scale: -exact.regression_log_bf(3.41**2 / (3.41**2 + 25), 27, 1, scale), (0.1, 1)
    )
    assert (curve.best_scale, curve.max_log_bf10) == pytest.approx((best.x, -best.fun), abs=1e-4)


@pytest.mark.parametrize(
    "result",
    [
        bc.ttest_from_stats(1e4, 2, alternative="less", rope=(-0.1, 0.1)),
        bc.ttest_from_stats(-1e4, 10**8, scale=1e-8, null_interval=(-0.1, 0.1)),
        bc.correlation_from_stats(0.999999, 10**8, kappa=100, rope=(-0.1, 0.1)),
        bc.regression_from_stats(0.999999, 3, 1, rope=(0, 0.01)),
        bc.regression_from_stats(0, 10**8, 100),
        bc.binomial(10**8, 10**8, alternative="less", rope=(0.4, 0.6)),
    ],
    ids=range(6),
)
def test_extreme_results_are_whole(result):
    assert "BF10" in str(result)
    json.dumps(result.to_dict(), allow_nan=False)
    assert np.isfinite([*result.robustness.log_bf10, *result.densities.posterior]).all()
    assert result.posterior.equal_tailed[0] < result.posterior.median
    assert eval(result.call(), {"bayescheck": bc}).log_bf10 == result.log_bf10


def test_f_and_moments_stand_in_for_the_statistic():
    x, y = np.random.default_rng(3).normal(size=(2, 12))
    t, r = stats.ttest_ind(x, y[:9]).statistic, stats.pearsonr(x, y).statistic
    moments = {"means": [x.mean(), y[:9].mean()], "sds": [x.std(ddof=1), y[:9].std(ddof=1)]}
    for given in ({"t": t}, {"f": t * t}, moments):
        published = bc.ttest_from_stats(n1=12, n2=9, **given)
        assert published.log_bf10 == pytest.approx(bc.ttest(x, y[:9]).log_bf10)
    f = 10 * r * r / (1 - r * r)
    wanted = bc.correlation(x, y).log_bf10
    assert bc.correlation_from_stats(f=f, n=12).log_bf10 == pytest.approx(wanted)
