"""What goes in and what comes out."""

import json
import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.formula.api as smf

import bayescheck
from bayescheck import InputError, check_normality
from bayescheck.cli.main import main

X = np.random.default_rng(1).normal(size=40)


@pytest.fixture
def data():
    rng = np.random.default_rng(2)
    frame = pd.DataFrame({"group": np.repeat(["a", "b"], 60), "before": rng.normal(size=120)})
    frame["after"] = frame["before"] + rng.normal(size=120) + 8 * (frame["group"] == "b")
    frame.loc[3, "after"] = np.nan
    return frame


@pytest.mark.parametrize(
    ("x", "cause"),
    [
        ([1, 2, 3, np.inf], "infinite"),
        ([1, 2, "three", 4], "text"),
        ([1, 2, 1, 2, 2], r"only 2 distinct values \(1 and 2\).*not continuous, so not normal"),
        ([0.3, 0.1 + 0.2, 1, 1], "only 2 distinct"),
        ([*X, 1e15], r"Beside the value 1e\+15"),
        ([5, 5, 5], "only 1 distinct"),
        ([np.nan, None], "no observations"),
        (np.ones((5, 2)), "2 dimensions"),
        ("score", "data="),
    ],
)
def test_bad_data_name_their_cause(x, cause):
    with pytest.raises(InputError, match=cause):
        check_normality(x)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"hypotheses": ["skew"]}, "Unknown hypothesis 'skew'"),
        ({"hypotheses": []}, "at least one"),
        ({"priors": {"beta": "normal(0, 1)"}}, "parameter 'beta'"),
        ({"priors": {"sigma": "uniform(-2, -1)"}}, "no mass"),
        ({"priors": {"alpha": "cauchy(0, -1)"}}, "positive"),
        ({"priors": {"lambda": "uniform(0, 0.1)", "sigma": "uniform(1, 2)"}}, "no room"),
        ({"seed": -1}, "seed"),
        ({"sampler": "gibbs"}, "sampler"),
        ({"by": ["a", "b"]}, "one label for each"),
        ({"paired_with": X[:5]}, "equal lengths"),
    ],
)
def test_bad_options_name_their_cause(options, cause):
    with pytest.raises(InputError, match=cause):
        check_normality(X, **options)


def test_missing_values_are_dropped_and_counted():
    result = check_normality([None, *X, np.nan])
    assert (result.source.rows_used, result.source.rows_dropped) == (40, 2)
    assert result.log_bf10 == check_normality(X).log_bf10


def test_every_number_follows_from_the_log_marginal_likelihoods():
    result = check_normality(X)
    factors = np.exp(list(result.log_bf10.values()))
    assert result.log_bf10_any == pytest.approx(np.log(factors.mean()))
    odds = np.array([1, *factors / 4])
    assert list(result.posterior_probabilities.values()) == pytest.approx(odds / odds.sum())
    assert result.log_bf("skewed", "mixture") == pytest.approx(
        result.log_bf10["skewed"] + result.log_bf01["mixture"]
    )
    assert result.to_frame()["model"].tolist() == list(result.log_ml)
    assert result.fits["null"].summary["mu"].sd == pytest.approx(40**-0.5, rel=0.1)


def test_a_model_does_not_depend_on_which_others_ran():
    assert (
        check_normality(X, hypotheses=["skewed"]).log_bf10["skewed"]
        == check_normality(X).log_bf10["skewed"]
    )


def test_threads_and_processes_give_the_same_numbers():
    samples = [X**power for power in range(1, 7)]
    expected = [check_normality(x).to_dict() for x in samples]
    processes = ProcessPoolExecutor(2, multiprocessing.get_context("spawn"))
    for pool in (ThreadPoolExecutor(6), processes):
        with pool:
            assert [result.to_dict() for result in pool.map(check_normality, samples)] == expected


def test_groups_are_checked_apart(data):
    assert check_normality(data["after"]).verdict.departure == "bimodal"
    alone = check_normality(data["after"][:60])
    for table in (
        check_normality("after", by="group", data=data),
        check_normality(data["after"], by=data["group"]),
        check_normality(data["after"].to_numpy(), by=data["group"].tolist()),
        check_normality("after", by=["group"], data=pl.DataFrame(data.to_dict("list"))),
    ):
        assert table["a"].log_bf10 == alone.log_bf10
        assert table["a"].source.rows_dropped == 1
        assert "(group = b)" in str(table["b"].subject)


def test_paired_differences_and_residuals(data):
    paired = check_normality("after", paired_with="before", data=data)
    assert str(paired.subject) == "the paired differences after − before"
    assert paired.log_bf10 == check_normality(data["after"] - data["before"]).log_bf10
    fit = smf.ols("after ~ group + before", data).fit()
    for result in (check_normality(fit), check_normality("after ~ group + before", data=data)):
        assert result.subject.checked == "residuals"
        assert result.source.rows_dropped == 1
        assert result.log_bf10 == pytest.approx(check_normality(fit.resid).log_bf10, abs=0.03)
    with pytest.raises(InputError, match="normal residuals"):
        check_normality(smf.logit("I(1 * (before > 0)) ~ after", data).fit(disp=False))


def test_differences_that_are_equal_on_paper_are_ties():
    before = 1e5 + np.arange(30) * 0.37
    change = np.array([*20 * [0.1], *np.linspace(-0.4, 0.6, 10)])
    assert (
        check_normality(before + change, paired_with=before).verdict.conclusion == "not continuous"
    )


def test_a_whole_frame_explains_what_it_cannot_check(data):
    data = data.assign(name="x", constant=1.0)
    data.loc[0, "group"] = None
    table = check_normality(data, by="group", workers=2)
    frame = table.to_frame()
    assert (len(table), len(frame), table.rows_without_group) == (4, 7, 1)
    reasons = " ".join(frame["reason"].dropna())
    assert "name holds text" in reasons
    assert "constant (group = a) has only 1 distinct value" in reasons
    assert table["before", "b"].log_bf10 == check_normality(data["before"][60:]).log_bf10


def test_the_recorded_call_reproduces_the_result(data):
    table = check_normality("after", paired_with="before", by="group", data=data, seed=5)
    single = check_normality(data["before"], priors={"alpha": "normal(0, 2)"}, max_skewness=0.3)
    residuals = check_normality("after ~ group", data=data)
    for result in (table, table["b"], single, residuals):
        again = eval(result.call(), {"bayescheck": bayescheck, "data": data})
        assert again.to_frame().equals(result.to_frame())


def test_the_command(capsys):
    command = ["normality", "example:new_haven", "--column", "temperature", "--thesis", "--json"]
    assert main(command) == 0
    found = json.loads(capsys.readouterr().out)
    expected = {"mixture": -0.119, "thesis_bimodal": -10.666, "skewed": -0.091}
    assert found["log_bf10"] == pytest.approx(expected, abs=0.03)
    assert found["source"]["file"] == "example:new_haven"
    assert main(["normality", "example:iris", "--by", "species"]) == 0
    assert capsys.readouterr().out.count("virginica") == 4
    assert main(["normality", "example:mtcars", "--column", "am"]) == 2
    assert "only 2 distinct values" in capsys.readouterr().err
