"""Raw data: which rows are used, what results call them, and what is refused."""

import doctest
import importlib

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bayescheck as bc


@pytest.fixture
def teeth():
    return bc.read_data("example:tooth_growth")


@given(st.integers(0, 1000), st.booleans())
def test_swapping_groups_swaps_the_direction(seed, paired):
    x, y = np.random.default_rng(seed).normal(size=(2, 9))
    first = bc.ttest(x, y, paired=paired, alternative="greater", prior="normal(0.3, 0.5)")
    second = bc.ttest(y, x, paired=paired, alternative="less", prior="normal(-0.3, 0.5)")
    assert first.log_bf10 == pytest.approx(second.log_bf10)
    assert first.log_bf_direction == pytest.approx(-second.log_bf_direction)
    assert first.posterior.median == pytest.approx(-second.posterior.median)


@pytest.mark.parametrize("test", [lambda x, y: bc.ttest(x, y, paired=True), bc.correlation])
def test_incomplete_pairs_are_dropped_everywhere(test):
    result = test([1, 100, 4, None, 2, 7], [2, np.nan, 3, 500, 5, 4])
    complete = test([1, 4, 2, 7], [2, 3, 5, 4])
    assert result.log_bf10 == complete.log_bf10
    assert (result.source.rows_used, result.source.rows_dropped) == (4, 2)
    assert [(d.n, d.mean, d.maximum) for d in result.descriptives[:2]] == [(4, 3.5, 7), (4, 3.5, 5)]
    assert result.pairs.total == 4


def test_groups_by_name_state_file_outcome_levels_and_rows(teeth):
    teeth.loc[0, "length"] = teeth.loc[59, "dose"] = np.nan
    result = bc.ttest("Length", by="dose", groups=[2.0, 0.5], data=teeth)
    high, low = (teeth.length[teeth.dose == dose].to_numpy() for dose in (2, 0.5))
    assert result.t == bc.ttest(high, low).t
    assert (result.outcome, result.by, result.difference) == ("length", "dose", "2 − 0.5")
    assert str(result.source) == (
        "length (dose = 2), length (dose = 0.5) in example:tooth_growth: "
        "38 rows used, 2 dropped as missing"
    )
    assert result.rows_in_other_groups == 20
    assert eval(result.call(), {"bayescheck": bc, "data": teeth}).t == result.t


def test_every_way_to_give_groups_agrees(teeth):
    lists = teeth.to_dict("list")
    masked = np.ma.masked_equal([*lists["supplement"], "?"], "?")
    for result in (
        bc.ttest(teeth.length, by=teeth.supplement),
        bc.ttest([*lists["length"], 99], by=masked),
        bc.ttest("length", by="supplement", data=lists),
        bc.ttest("length", by="supplement", data=pl.DataFrame(lists)),
    ):
        assert (result.difference, round(result.t, 4)) == ("VC − OJ", -1.9153)


def test_slices_of_one_column_are_named_after_it(teeth):
    result = bc.ttest(*(teeth.length[teeth.supplement == level] for level in ("OJ", "VC")))
    assert (result.outcome, result.difference) == ("length", "Group 1 − Group 2")
    assert result.source.columns == ("length (Group 1)", "length (Group 2)")


def test_a_sequential_test_of_groups_follows_the_rows(teeth):
    shuffled = teeth.sample(frac=1, random_state=1)
    path = bc.ttest("length", by="supplement", data=shuffled, sequential=True).sequential
    early = bc.ttest("length", by="supplement", data=shuffled[:17])
    assert path.log_bf10[path.n == 17] == pytest.approx([early.log_bf10])


def test_the_attached_check_is_labelled_and_reproduced(teeth):
    result = bc.ttest("length", by="supplement", data=teeth, check_normality=True, seed=5)
    first = result.normality.checks[0]
    assert (str(first.subject), first.source.file) == (
        "length (supplement = VC)",
        teeth.attrs["file"],
    )
    assert first.log_bf10 == bc.check_normality(teeth.length[:30], seed=5).log_bf10
    assert "seed=5" in result.call()


@pytest.mark.slow
def test_an_attached_table_of_checks_survives_saving(teeth, tmp_path):
    result = bc.ttest("length", by="supplement", data=teeth, check_normality=True).completed()
    assert bc.load(bc.save(result, tmp_path / "t.json")).to_dict() == result.to_dict()


def test_outcomes_of_any_kind_are_counted():
    for outcomes, success in (
        ([1, 0, None, 1], None),
        (pd.Series([True, False, None, True], dtype="boolean"), True),
        (pl.Series(["Yes", "no", None, "Yes"]), "yes"),
        (np.ma.masked_equal([2, 1, 9, 2], 9), 2),
    ):
        result = bc.binomial(outcomes, success=success)
        assert (result.k, result.n, result.source.rows_dropped) == (2, 3, 1)
        assert result.bf10 == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: bc.ttest([1.0, None]), "Too few observations"),
        (lambda: bc.ttest([1.0], [2.0]), "Too few observations"),
        (lambda: bc.correlation([1, 2, None], [1, 3, 2]), "Too few observations: 2 complete"),
        (lambda: bc.regression_from_stats(0.5, 4, 3), "Too few observations"),
        (lambda: bc.ttest_from_stats(2, 1), "Too few observations"),
        (lambda: bc.ttest([0.1] * 7), "Zero variance"),
        (lambda: bc.ttest([1, 1], [2, 2]), "Zero variance"),
        (lambda: bc.ttest([0.3, 1.1, 2.8], [0.2, 1.0, 2.7], paired=True), "Zero variance"),
        (lambda: bc.correlation([1, 2, 3], [5, 5, 5]), "Zero variance: y"),
        (lambda: bc.correlation([1, 2, 3], [2, 4, 6]), "perfectly correlated"),
        (lambda: bc.ttest([1, 2, 3], [1, 2], paired=True), "equal lengths"),
        (lambda: bc.correlation_from_stats(1.2, 10), r"r must be in \(-1, 1\)"),
        (lambda: bc.regression_from_stats(-0.1, 10, 1), "R² must be in"),
        (lambda: bc.regression_from_stats(0.1, 50, 3, against=(0.2, 1)), "cannot be below"),
        (lambda: bc.ttest_from_stats(f=-1, n1=10), "F must be in"),
        (lambda: bc.ttest_from_stats(f=4, n1=10, alternative="less"), "F has no sign"),
        (lambda: bc.ttest_from_stats([1, np.nan], 10), "at index 1"),
        (lambda: bc.ttest_from_stats(2, 10.5), "whole number"),
        (lambda: bc.binomial(11, 10), "Impossible counts"),
        (lambda: bc.binomial([1, 2, 1]), "only 0 and 1"),
        (lambda: bc.ttest([1, 2, 4], by=list("abc")), "has 3: 'a', 'b', 'c'. Choose two"),
        (lambda: bc.ttest([1, 2, 4], by=list("ab")), "has 3 rows, but group has 2"),
        (lambda: bc.ttest([1, 2, 4], [1, 2, 3], by=list("aab")), "leave out y"),
        (lambda: bc.ttest([1, 2, 4], groups="ab"), "needs by"),
        (lambda: bc.ttest("score", by="group"), "needs data"),
        (lambda: bc.ttest(pd.Series([1, 2, 4]), by=pd.Series(list("aab"))[::-1]), "indexes"),
    ],
)
def test_refusals_name_the_cause(call, cause):
    with pytest.raises(bc.InputError, match=cause):
        call()


@pytest.mark.parametrize("name", ["ttest", "correlation", "regression", "binomial"])
def test_docstring_examples(name):
    failed, attempted = doctest.testmod(importlib.import_module(f"bayescheck.effects.{name}"))
    assert attempted > failed == 0


def test_a_one_sided_result_says_when_the_data_point_the_other_way():
    opposed = bc.ttest_from_stats(4.66, 78, alternative="less", rope=(-0.1, 0.1))
    assert "opposite direction" in repr(opposed)
    assert "Spike and slab" not in repr(opposed)
    assert not bc.ttest_from_stats(4.66, 78, alternative="greater").is_opposed
    assert not bc.ttest_from_stats(-0.8, 10_000, alternative="greater").is_opposed
    assert not bc.ttest_from_stats(0.3, 78, alternative="less").is_opposed
