"""Python log posteriors with known normalising constants."""

import math
from types import SimpleNamespace

import numpy as np
import pandas as pd
import polars as pl
import pytest
import xarray
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special, stats

import bayescheck
from bayescheck import InputError, bridge_sampler
from bayescheck.bridge.diagnostics import BridgeWarning

pytestmark = pytest.mark.filterwarnings("error::bayescheck.bridge.diagnostics.BridgeWarning")

METHODS = ["auto", "normal", "warp3"]
LOG_ROOT_2PI = math.log(2 * math.pi) / 2


def normal(x):
    return -(x**2).sum(axis=-1) / 2


def gamma_and_normal(x):
    return 2 * np.log(x[..., 0]) - x[..., 0] - x[..., 1] ** 2 / 2


@pytest.fixture
def table(rng):
    return pd.DataFrame({"rate": rng.gamma(3, size=2000), "mean": rng.normal(size=2000)})


@pytest.mark.parametrize("method", METHODS)
def test_every_kind_of_bound(method, rng, assert_near):
    gamma = rng.gamma(3, size=(2, 4000))
    draws = np.column_stack(
        [rng.normal(size=4000), 5 + gamma[0], -2 - gamma[1], 10 * rng.beta(2, 5, 4000) - 3]
    )

    def log_posterior(x):
        above, below, share = x[1] - 5, -2 - x[2], (x[3] + 3) / 10
        gammas = 2 * math.log(above * below) - above - below
        return -(x[0] ** 2) / 2 + gammas + math.log(share * (1 - share) ** 4)

    result = bridge_sampler(
        draws, log_posterior, lb=[None, 5, -np.inf, -3], ub=[np.inf, None, -2, 7], method=method
    )
    assert_near(result, LOG_ROOT_2PI + math.log(4 * 10 / 30))


@pytest.mark.parametrize("method", METHODS)
def test_two_simplexes_of_which_one_has_two_weights(method, rng, assert_near):
    alpha = np.array([2, 5, 0.5, 3, 4])
    draws = np.hstack([rng.dirichlet(alpha[:2], 4000), rng.dirichlet(alpha[2:], 4000)])
    result = bridge_sampler(
        np.char.mod("%.6g", draws).astype(float),
        lambda w: np.log(w) @ (alpha - 1),
        param_types="simplex",
        vectorized=True,
        method=method,
    )
    assert_near(result, special.gammaln(alpha).sum() - special.gammaln([7, 7.5]).sum())


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("mean", "start"), [(np.pi, -np.pi), (0.0, 0.0)])
def test_angles_that_straddle_the_cut(mean, start, method, rng, assert_near):
    def log_posterior(x):
        inside = (start <= x) & (x <= start + 2 * np.pi)
        return np.where(inside, 2 * np.cos(x - mean), np.nan)

    draws = start + (rng.vonmises(mean, 2, 4000) - start) % (2 * np.pi)
    result = bridge_sampler(
        draws, log_posterior, param_types=["circular"], vectorized=True, method=method
    )
    assert_near(result, math.log(2 * np.pi * special.i0(2)))


def test_forms_of_draws_agree(table):
    chains = table.to_numpy().reshape(2, 1000, 2)
    labelled = table.assign(chain=np.repeat([1, 2], 1000), draw=np.tile(range(1000), 2), lp__=0.5)
    dataset = xarray.Dataset({k: (("chain", "draw"), chains[..., i]) for i, k in enumerate(table)})
    named = [labelled, pl.DataFrame(labelled.to_dict("list")), [table[:1000], table[1000:]]]
    named += [labelled.set_index(["chain", "draw"]), dataset, SimpleNamespace(posterior=dataset)]
    named += [xarray.DataTree.from_dict({"posterior": dataset})]
    options = {"log_posterior": gamma_and_normal, "vectorized": True, "method": "normal"}
    results = [bridge_sampler(draws, lb={"rate": 0}, **options) for draws in named]
    bare = [chains, list(chains), chains.swapaxes(0, 1)]
    results += [bridge_sampler(draws, lb=[0, None], **options) for draws in bare]
    assert {result.chains for result in results} == {2}
    assert np.ptp([result.logml for result in results]) < 1e-12
    assert results[0].logml == pytest.approx(math.log(2) + LOG_ROOT_2PI, abs=0.02)


def test_a_parameter_may_be_called_draw(table, assert_near):
    result = bridge_sampler(table.rename(columns={"mean": "draw"}), gamma_and_normal, lb=[0, None])
    assert_near(result, math.log(2) + LOG_ROOT_2PI)


def test_scalar_vectorised_and_parallel_agree(table):
    def log_posterior(x, data):
        return 2 * np.log(x[..., 0]) - x[..., 0] - x[..., 1] ** 2 / 2 + data["shift"]

    options = {"lb": pd.Series({"mean": -np.inf, "rate": 0}), "data": {"shift": -3}}
    variants = [{}, {"vectorized": True}, {"cores": 2}]
    logmls = [bridge_sampler(table, log_posterior, **options, **v).logml for v in variants]
    assert np.ptp(logmls) < 1e-9
    assert logmls[0] == pytest.approx(math.log(2) + LOG_ROOT_2PI - 3, abs=0.005)


@pytest.mark.parametrize("vectorized", [False, True])
@pytest.mark.parametrize("failure", [ZeroDivisionError, np.nan, -np.inf])
def test_density_that_fails_for_some_proposals(failure, vectorized, rng, assert_near):
    def log_posterior(x):
        if failure is ZeroDivisionError:
            if (x < 0).any():
                raise failure
            return normal(x)
        return np.where(x[..., 0] < 0, failure, normal(x))

    draws = abs(rng.normal(size=2000))
    with pytest.warns(BridgeWarning, match="zero density"):
        result = bridge_sampler(draws, log_posterior, vectorized=vectorized, method="normal")
    assert_near(result, LOG_ROOT_2PI - math.log(2), 0.03)


@pytest.mark.parametrize("method", METHODS)
def test_draw_on_a_bound(method, table, assert_near):
    table.loc[[5, 1900], "rate"] = 0
    result = bridge_sampler(table, gamma_and_normal, lb={"rate": 0}, method=method)
    assert_near(result, math.log(2) + LOG_ROOT_2PI)
    assert result.notes[0].topic == "Draws on a bound"


@pytest.mark.parametrize(
    ("change", "options", "cause"),
    [
        (lambda t: t.assign(sigma=1.5), {}, "sigma is constant"),
        (lambda t: t.assign(group=np.arange(2000) % 3), {}, "group is discrete"),
        (lambda t: t.assign(twice=2 * t["mean"]), {}, "mean, twice are linearly dependent"),
        (lambda t: t.assign(label="a"), {}, "label holds text"),
        (lambda t: t.assign(mean=t["mean"].shift()), {}, "mean hold missing"),
        (lambda t: t.assign(rate=t.rate.clip(2)), {"lb": [2, None]}, r"bound \(rate\)"),
        (lambda t: t[:15], {}, "Too few draws"),
        (lambda t: t[:0], {}, "no draws"),
        (lambda t: [t[:500], t[500:]], {}, "equally long"),
        (lambda t: t.to_numpy(), {"lb": {"rate": 0}}, "have no names"),
        (None, {"lb": 0}, "mean run from .* outside its bounds"),
        (None, {"lb": {"rat": 0}}, "lb names 'rat'"),
        (None, {"lb": [0]}, "1 entries for 2"),
        (None, {"lb": 1, "ub": 0}, "not below its upper"),
        (None, {"param_types": "angle"}, "param_types must be among"),
        (lambda t: t.abs() / 50, {"param_types": "simplex"}, "does not sum to one"),
        (None, {"method": "warp2"}, "method must be one of"),
        (None, {"repetitions": 0}, "repetitions must be"),
        (None, {"cores": 1.5}, "cores must be"),
        (None, {"prior_data": {}}, "prior_data is for Stan"),
        (None, {"log_posterior": None}, "which model"),
        (None, {"log_posterior": lambda x: x}, "must return one number"),
        (None, {"log_posterior": lambda x: None}, "must return one number"),
        (None, {"log_posterior": lambda x: x["rate"]}, "NumPy vector, raised IndexError"),
        (None, {"log_posterior": lambda x: x[0], "vectorized": True}, "each of 3 rows"),
        (None, {"log_posterior": lambda x: np.log(abs(x[1]) < 2)}, "not finite at"),
    ],
)
def test_bad_input_names_its_cause(change, options, cause, table):
    draws = change(table) if change else table
    with pytest.raises(InputError, match=cause):
        bridge_sampler(draws, **{"log_posterior": gamma_and_normal, **options})


@settings(max_examples=12)
@given(
    shift=st.floats(-1e7, 1e7),
    log_scales=st.lists(st.floats(-20, 20), min_size=1, max_size=3),
    method=st.sampled_from(METHODS),
)
def test_units_and_constants_carry_through(shift, log_scales, method):
    scales = np.exp(log_scales)
    draws = np.random.default_rng(3).normal(size=(2000, scales.size)) * scales
    result = bridge_sampler(
        draws, lambda x: normal(x / scales) + shift, vectorized=True, method=method
    )
    truth = shift + sum(log_scales) + scales.size * LOG_ROOT_2PI
    assert result.converged
    assert abs(result.logml - truth) < 4 * result.mcse_logml < 0.03


def test_q_values_reproduce_the_estimate(rng):
    draws = rng.standard_t(5, 1001)
    result = bridge_sampler(
        draws, lambda x: stats.t.logpdf(x, 5), vectorized=True, method="normal", use_neff=False
    )
    np.testing.assert_allclose(result.q11, stats.t.logpdf(draws[500:], 5))
    fitted = stats.norm(draws[:500].mean(), draws[:500].std(ddof=1))
    np.testing.assert_allclose(result.q12, fitted.logpdf(draws[500:]))
    at_posterior, at_proposal = np.exp([result.q11 - result.q12, result.q21 - result.q22])
    r = math.exp(result.logml)
    assert np.mean(at_proposal / (at_proposal + r)) == pytest.approx(
        np.mean(r / (at_posterior + r))
    )


def test_repetitions_and_call(rng, tmp_path):
    samples = rng.normal(size=(1000, 2))
    result = bridge_sampler(samples, normal, method="warp3", repetitions=5, ub=[9, 9.5], seed=4)
    logmls = [run.logml for run in result.runs]
    assert len(set(logmls)) == 5
    assert result.logml == np.median(logmls)
    names = {"bayescheck": bayescheck, "samples": samples, "log_posterior": normal}
    assert eval(result.call(), names).to_dict() == result.to_dict()
    bayescheck.save(result, tmp_path / "saved.json")
    assert str(bayescheck.load(tmp_path / "saved.json")) == str(result)


def test_one_nearly_normal_parameter_has_no_cross_terms_to_evaluate():
    draws = np.random.default_rng(1).normal(size=(400, 1))
    result = bridge_sampler(draws, log_posterior=lambda x: -(x[0] ** 2) / 2)
    assert result.logml == pytest.approx(np.log(2 * np.pi) / 2, abs=0.005)


def test_angles_in_degrees_need_their_period():
    def log_posterior(x):
        return 2 * np.cos(np.radians(x[:, 0]))

    degrees = np.degrees(np.random.default_rng(0).vonmises(0, 2, 4000)) % 360
    options = {"param_types": "circular", "vectorized": True}
    with pytest.raises(InputError, match="more than one turn"):
        bridge_sampler(degrees, log_posterior, **options)
    result = bridge_sampler(degrees, log_posterior, lb=0, ub=360, **options)
    assert result.logml == pytest.approx(math.log(360 * special.i0(2)), abs=0.005)
