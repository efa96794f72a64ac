import json
import math
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bayescheck
from bayescheck import InputError, bf, bridge_sampler, error_measures, post_prob
from bayescheck.bridge.comparison import logml
from bayescheck.bridge.diagnostics import BridgeWarning


def estimate(log_mass, **options):
    draws = np.random.default_rng(2).normal(size=1000)

    def log_posterior(x):
        return log_mass - (x**2 + math.log(2 * math.pi)) / 2

    return bridge_sampler(draws, log_posterior, vectorized=True, method="normal", **options)


def test_bayes_factor():
    first, second = estimate(-3, name="effect"), estimate(-5, seed=2)
    result = bf(first, second)
    assert result.bf == pytest.approx(math.exp(2), rel=0.01)
    assert bf(first, second, log=True).bf == result.log_bf == first.logml - second.logml
    assert result.mcse == math.hypot(first.mcse_logml, second.mcse_logml)
    assert "evidence for effect is moderate" in str(result)
    assert result.to_dict()["models"][1]["estimate"]["diagnostics"]["rhat"] < 1.01


def test_huge_bayes_factor_prints_from_its_log():
    result = bf(0.0, -2000.0)
    assert "3.88e+868" in str(result)
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["log_bf"] == 2000


def test_repetitions_are_recycled():
    first, second = estimate(0, repetitions=4), estimate(0, repetitions=2, seed=2)
    a, b = ([run.logml for run in x.runs] for x in (first, second))
    differences = np.subtract(a, b + b)
    np.testing.assert_allclose(bf(first, second, log=True).bf_repetitions, differences)
    rows = np.array(post_prob(first, second).by_repetition)
    np.testing.assert_allclose(np.log(rows[:, 0] / rows[:, 1]), differences, atol=1e-12)
    measures = error_measures(first)
    assert (measures.min, measures["max"], logml(first, max)) == (min(a), max(a), max(a))
    assert pytest.approx(np.subtract(*np.percentile(a, [75, 25]))) == measures.IQR


@given(st.lists(st.floats(-30, 30), min_size=2, max_size=6), st.floats(-1e6, 1e6))
def test_probabilities_follow_bayes_rule(logmls, shift):
    prior = np.arange(len(logmls)) / sum(range(len(logmls)))
    joint = prior * np.exp(logmls)
    result = post_prob(*(value + shift for value in logmls), prior_prob=prior)
    np.testing.assert_allclose(result, joint / joint.sum(), rtol=1e-7)


def test_probabilities_have_names_and_errors(tmp_path):
    first, second = estimate(0), estimate(math.log(3), seed=2)
    result = post_prob(first, second, model_names=["a", "b"])
    assert result["b"] == result[1] == pytest.approx(0.75, abs=0.005)
    assert result.mcse[0] == pytest.approx(result[0] * result[1] * bf(first, second).mcse)
    assert list(result.to_frame().model) == ["a", "b"]
    for saved in (result, bf(first, -900.0), error_measures(first)):
        bayescheck.save(saved, tmp_path / "saved.json")
        assert bayescheck.load(tmp_path / "saved.json").to_dict() == saved.to_dict()


def test_unconverged_estimate_is_never_used_silently():
    with pytest.warns(BridgeWarning, match="did not converge"):
        doubtful = estimate(0, maxiter=1)
    assert not doubtful.converged
    for use in (lambda **o: bf(doubtful, 0.0, **o), lambda **o: post_prob(0.0, doubtful, **o)):
        with pytest.raises(InputError, match="did not converge"):
            use()
        with pytest.warns(BridgeWarning, match=r"model \d: The bridge iteration did not"):
            assert "Warning: model" in str(use(allow_unconverged=True))
    with pytest.raises(InputError, match="did not converge"):
        logml(doubtful)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: bf(0.0, math.nan), "finite log marginal likelihood"),
        (lambda: bf("a", 0.0), "not str"),
        (lambda: post_prob(0.0), "at least two"),
        (lambda: post_prob(0.0, 1.0, prior_prob=[0.5, 0.6]), "sum to 1"),
        (lambda: post_prob(0.0, 1.0, prior_prob=[-1, 2]), "must be probabilities"),
        (lambda: post_prob(0.0, 1.0, prior_prob=[1]), "1 entries for 2"),
        (lambda: post_prob(0.0, 1.0, model_names=["a", "a"]), "different names"),
        (lambda: error_measures(1.0), "result of bridge_sampler"),
    ],
)
def test_bad_input(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


def test_error_measures_like_r():
    frozen = json.loads(Path(__file__).with_name("bridgesampling-1.2-1.json").read_text())
    ours = estimate(0)
    values = {name: np.array(frozen[name]) for name in ("q11", "q12", "q21", "q22")}
    measures = error_measures(replace(ours, logml=frozen["logml"], **values), like_r=True)
    assert measures.re2 == pytest.approx(frozen["re2"], rel=1e-8)
    assert measures.percentage == frozen["percentage"]
    assert error_measures(ours).cv == pytest.approx(ours.mcse_logml)


def test_every_caution_has_a_glossary_entry():
    root = Path(__file__).parents[2]
    source = "".join(
        path.read_text() for path in (root / "pybridge/bayescheck/bridge").glob("*.py")
    )
    pattern = r'Caution\("([^"]+)"|TOPIC = "([^"]+)"|^ {12}"([A-Z][^"]+)": \($'
    topics = {"".join(groups) for groups in re.findall(pattern, source, re.MULTILINE)}
    headings = re.findall(r"^### (.+)", (root / "docs/stan-models.md").read_text(), re.MULTILINE)
    assert len(topics) >= 11
    assert topics <= set(headings)
