"""The estimate is right, its error bar is true, and its diagnostics fire when they should."""

import runpy
from pathlib import Path

import numpy as np
import pytest
from scipy import signal, special, stats

from bayescheck import bridge_sampler
from bayescheck.bridge.diagnostics import BridgeWarning, mixing
from bayescheck.bridge.result import with_error
from bayescheck.bridge.run import run_bridge
from bayescheck.bridge.warps import Conditioning, SinhArcsinh, Whitening

KNOWN = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/bridge_models/known.py"))


def estimate(model, chains, **options):
    options |= {"lb": model.lb, "ub": model.ub, "vectorized": True}
    return bridge_sampler(chains, model.log_density, **options)


def normal(x):
    return stats.norm.logpdf(x).sum(axis=1)


def autoregressive(rng, slope, shape):
    noise = rng.normal(size=shape)
    noise[:, 1:] *= np.sqrt(1 - slope**2)
    return signal.lfilter([1], [1, -slope], noise, axis=1)


@pytest.mark.filterwarnings("ignore::bayescheck.bridge.diagnostics.BridgeWarning")
@pytest.mark.parametrize("make", KNOWN["MODELS"])
def test_auto_halves_the_error_within_twice_the_evaluations(make, rng, assert_near):
    model = make()
    chains = KNOWN["sticky_chains"](model, rng, 0)
    automatic, plain = estimate(model, chains), estimate(model, chains, method="normal")
    assert_near(automatic, model.logml)
    assert automatic.warnings == ()
    assert automatic.mcse_logml < plain.mcse_logml / 2
    assert automatic.evaluations <= 2 * plain.evaluations


@pytest.mark.filterwarnings("ignore::bayescheck.bridge.diagnostics.BridgeWarning")
@pytest.mark.parametrize("slope", [0, 0.9])
@pytest.mark.parametrize(
    "options",
    [
        {"method": "normal"},
        {"method": "warp3", "use_neff": False},
        pytest.param({"method": "normal", "repetitions": 10}, marks=pytest.mark.slow),
        pytest.param({"method": "auto"}, marks=pytest.mark.slow),
    ],
    ids=str,
)
def test_intervals_cover_the_truth(options, slope, rng):
    scores = []
    for seed in range(150):
        chains = -special.log_ndtr(autoregressive(rng, slope, (4, 500, 3)))
        result = bridge_sampler(
            chains, lambda x: -x.sum(axis=1), lb=0, vectorized=True, seed=seed, **options
        )
        scores.append(result.logml / result.mcse_logml)
    assert np.mean(np.abs(scores) < 1.96) > 0.89
    assert 0.8 < np.sqrt(np.mean(np.square(scores))) < 1.25


@pytest.mark.parametrize(
    "fit",
    [
        Whitening.fit,
        lambda points: SinhArcsinh.fit(points, len(points)),
        lambda points: Conditioning.fit(points, len(points), "funnel"),
        lambda points: Conditioning.fit(points, len(points), "bend"),
    ],
)
def test_warps_invert_and_know_their_jacobian(fit, rng):
    points = KNOWN["schools"]().draw(rng, 2000)
    warp, some = fit(points), 2 * points[:5]
    warped, log_jacobian = warp.forward(some)
    np.testing.assert_allclose(warp.inverse(warped), some, atol=1e-8)
    steps = 1e-6 * np.eye(10)
    slopes = [(warp.forward(x + steps)[0] - warp.forward(x - steps)[0]) / 2e-6 for x in some]
    np.testing.assert_allclose(np.linalg.slogdet(slopes)[1], log_jacobian, atol=1e-5)


def test_error_allows_for_a_tail_that_no_draw_reached():
    # Both samples see a constant ratio, though a far mode holds 0.01% of the mass.
    run = run_bridge(*np.full((2, 4, 1000), np.log(0.9999)), 4000, 100)
    assert abs(run.summary.logml) < run.summary.mcse_logml < 2e-4


def test_proposal_reaches_a_tail_that_the_draws_missed(rng):
    # Without a heavy-tailed share, the estimate is the log of the 99% of the mass that they cover.
    draws = stats.t.ppf(rng.uniform(0.005, 0.995, 2000), 5)
    result = bridge_sampler(draws, lambda x: stats.t.logpdf(x[:, 0], 5), vectorized=True)
    assert abs(result.logml) < 0.002


@pytest.mark.filterwarnings("ignore::bayescheck.bridge.diagnostics.BridgeWarning")
@pytest.mark.parametrize("name", ["funnel", "regression"])
def test_a_shared_scale_is_found_in_autocorrelated_draws(name, rng, assert_near):
    model = KNOWN[name]()
    assert_near(estimate(model, KNOWN["sticky_chains"](model, rng, 0.7)), model.logml, 0.006)


@pytest.mark.parametrize(
    "centres", [[(0, 0)] * 5 + [(1, 1), (-1, -1)], list(np.ndindex(3, 3))], ids=["row", "grid"]
)
def test_modes_that_one_split_cannot_separate(centres, rng, assert_near):
    centres = 9.0 * np.array(centres)

    def log_density(x):
        return np.logaddexp.reduce([normal(x - centre) for centre in centres])

    draws = rng.normal(rng.choice(centres, 4000))
    assert_near(bridge_sampler(draws, log_density, vectorized=True), np.log(len(centres)), 0.004)


def test_printed_error_keeps_two_digits():
    assert with_error(-2.397896, 0.00014) == "-2.39790 (MCSE 0.00014)"
    assert with_error(-2.397895, 0.25) == "-2.398 (MCSE 0.250)"


def test_mixing_matches_the_library(rng):
    from arviz_stats.base import array_stats

    chains = np.exp(autoregressive(rng, 0.8, (3, 400, 2)))
    rhat, ess = mixing(chains)
    np.testing.assert_allclose(rhat, array_stats.rhat(chains, 0, 1, method="z_scale"))
    np.testing.assert_allclose(ess, array_stats.ess(chains, 0, 1, method="bulk"))


def topics(draws, log_posterior=normal, **options):
    with pytest.warns(BridgeWarning) as caught:
        result = bridge_sampler(draws, log_posterior, vectorized=True, **options)
    assert len(caught) == len(result.warnings)
    assert caught[0].filename == __file__
    return result, {warning.topic for warning in result.warnings}


def test_chains_stuck_in_modes_are_flagged_and_still_weighted(rng):
    def two_modes(x):
        return np.logaddexp(np.log(0.9) + normal(x + 8), np.log(0.1) + normal(x - 8))

    chains = rng.normal(np.reshape([-8, 8, 8, 8], (4, 1, 1)), size=(4, 1000, 2))
    result, found = topics(chains, two_modes)
    assert {"R-hat", "Effective sample size"} <= found
    assert abs(result.logml) < 0.01


@pytest.mark.parametrize("method", ["auto", "normal", "warp3"])
def test_draws_of_another_posterior_are_flagged(method, rng):
    def logistic(x):
        return stats.logistic.logpdf(x).sum(axis=1)

    assert "Mismatch" in topics(rng.normal(size=(4000, 2)), logistic, method=method)[1]


def test_poor_overlap_is_flagged(rng):
    draws = rng.standard_cauchy((1000, 20))
    _, found = topics(draws, lambda x: stats.cauchy.logpdf(x).sum(axis=1), method="normal")
    assert {"Pareto k", "Standard error"} <= found


def test_restart_rescues_a_swinging_iteration(rng):
    # Without overlap each step jumps to the mirror image of the last.
    posterior, proposal = rng.normal(60, 1, (1, 500)), rng.normal(-60, 1, (500, 1))
    run = run_bridge(posterior, proposal, 500, 50)
    assert run.converged
    assert run.summary.niter > 50
    balance = (special.logsumexp(proposal) - special.logsumexp(-posterior)) / 2
    assert run.summary.logml == pytest.approx(balance, abs=1e-8)
