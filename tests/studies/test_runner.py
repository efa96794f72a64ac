import functools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import bayescheck
from bayescheck import InputError
from bayescheck.studies.runner import run_study

run = functools.partial(run_study, workers=1, progress=False)
GENERATORS = {"normal": lambda rng, n: rng.normal(size=n), "t": stats.t(3)}
ANALYSES = {"mean": np.mean, "noise": lambda x, seed: np.random.default_rng(seed).random()}


def test_a_row_can_be_reproduced_from_its_seeds():
    frame = run(GENERATORS, ANALYSES, sizes=[5, 9], replications=3)
    assert len(frame) == 2 * 2 * 2 * 3 and frame["failure"].isna().all()
    assert frame["seed"].nunique() == 24 and frame["data_seed"].nunique() == 12
    for row in frame.itertuples():
        rng = np.random.default_rng(row.data_seed)
        x = rng.normal(size=row.n) if row.generator == "normal" else rng.standard_t(3, row.n)
        noise = np.random.default_rng(row.seed).random()
        assert row.value == (x.mean() if row.analysis == "mean" else noise)


@given(st.permutations([3, 4, 5]), st.integers(1, 3), st.integers(1, 3), st.integers(0, 2**70))
def test_a_cell_does_not_depend_on_the_rest_of_the_grid(sizes, kept, replications, seed):
    whole = run(GENERATORS, ANALYSES, sizes=[3, 4, 5], replications=3, seed=seed)
    backwards = dict(reversed(GENERATORS.items()))
    part = run(backwards, ANALYSES, sizes=sizes[:kept], replications=replications, seed=seed)
    assert len(part.merge(whole)) == len(part) == 4 * kept * replications


def test_another_seed_gives_other_data():
    first, second = (run(GENERATORS, ANALYSES, sizes=4, replications=5, seed=s) for s in (1, 2))
    assert not set(first["value"]) & set(second["value"])


def test_workers_do_not_change_normality_checks():
    design = GENERATORS, {"check": bayescheck.check_normality}
    one, two = (run(*design, sizes=30, replications=2, workers=workers) for workers in (1, 2))
    pd.testing.assert_frame_equal(one, two, check_exact=True)
    assert list(one["model"][:5]) == ["null", "mixture", "bimodal", "skewed", "heavy_tailed"]


def test_priors_and_two_groups_reach_a_test_that_sees_the_same_samples():
    def groups(rng, n):
        return rng.normal(size=n), rng.normal(size=n)

    priors = {"default": None, "narrow": "normal(0, 0.1)"}
    frame = run({"g": groups}, {"t": bayescheck.ttest}, sizes=8, priors=priors, replications=2)
    for row in frame.itertuples():
        x, y = groups(np.random.default_rng(frame["data_seed"][row.replication - 1]), 8)
        assert row.log_bf10 == bayescheck.ttest(x, y, prior=priors[row.prior]).log_bf10


def test_an_analysis_may_return_a_scipy_result_or_reuse_our_column_names():
    analyses = {"shapiro": stats.shapiro, "own": lambda x: {"n": -1, "flag": np.True_}}
    frame = run({"t": stats.t(3)}, analyses, sizes=10, replications=1)
    assert 0 < frame["pvalue"][0] < 1
    assert list(frame["n"]) == [10, 10] and frame["result_n"][1] == -1 and frame["flag"][1] is True


def test_a_failed_cell_keeps_its_row_and_reason():
    analyses = {"check": bayescheck.check_normality, "whole": lambda x: x, "size": len}
    with pytest.warns(UserWarning, match="4 of 6 cells failed"):
        frame = run({"flat": lambda rng, n: np.ones(n)}, analyses, sizes=5, replications=2)
    assert "only 1 distinct value" in frame["failure"][0]
    assert "not a number or text" in frame["failure"][2]
    assert list(frame["value"][4:]) == [5, 5] and frame["failure"][4:].isna().all()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"generators": [np.mean]}, "generators must be a dictionary"),
        ({"analyses": {"a": 3}}, "must be a function"),
        ({"priors": {}}, "priors must be a dictionary"),
        ({"sizes": []}, "at least one sample size"),
        ({"sizes": [10, 2.5]}, "not 2.5"),
        ({"replications": 0}, "replications must be"),
        ({"replications": 10**9}, "the limit is 5,000,000"),
        ({"seed": -1}, "seed must be"),
        ({"workers": 0}, "at least 1"),
        ({"cluster": object()}, "not both"),
    ],
)
def test_a_bad_design_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        run(**{"generators": GENERATORS, "analyses": ANALYSES, "sizes": 5, **change})


@pytest.mark.parametrize("test", [stats.ttest_ind, stats.pearsonr, stats.cramervonmises_2samp])
def test_any_scipy_test_gives_its_statistic_and_p_value(test):
    def pair(rng, n):
        return tuple(rng.normal(size=(2, n)))

    (row,) = run_study({"g": pair}, {"t": test}, sizes=9, replications=1, workers=1).itertuples()
    expected = test(*pair(np.random.default_rng(row.data_seed), 9))
    assert (row.statistic, row.pvalue) == (expected.statistic, expected.pvalue)
