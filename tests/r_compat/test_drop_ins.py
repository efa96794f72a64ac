import inspect
import json
import math
import pickle

import numpy as np
import pandas as pd
import pytest

import bayescheck
from bayescheck_r import bayesian_normality, bayesian_ttest_mixtures

SMALL = [4.1, 5.2, 4.8, 6.0, 5.5, 3.2]


def printed_values(capsys):
    lines = [line for line in capsys.readouterr().out.splitlines() if " equals " in line]
    return {label[4:]: float(value) for label, value in (x.split(" equals ") for x in lines)}


def test_signatures_are_the_thesiss():
    def positional(function):
        parameters = inspect.signature(function).parameters.values()
        return [(p.name, p.default) for p in parameters if p.kind != p.KEYWORD_ONLY]

    required = inspect.Parameter.empty
    assert positional(bayesian_normality) == [("data", required), ("bf10", True), ("Log", False)]
    assert positional(bayesian_ttest_mixtures) == [
        *(("group1Data", required), ("group2Data", required)),
        *(("bf10", True), ("log", False)),
    ]


def test_normality_prints_the_reference_and_entries_follow_the_labels(cases, capsys):
    expected = json.loads((cases / "normality" / "expected.json").read_text())["faithful_eruptions"]
    entries = bayesian_normality(bayescheck.example("old_faithful")["eruptions"], Log=True)
    printed = printed_values(capsys)
    assert list(entries) == [f"H{k}.{kind}" for kind in ("fit", "bridge") for k in range(4)]
    for k, name in enumerate(("mixture", "thesis_bimodal", "skewed"), 1):
        assert printed[f"Log BF{k}0"] == pytest.approx(expected["log_bf10"][name], abs=0.04)
        log_bf = bayescheck.bf(entries[f"H{k}.bridge"], entries["H0.bridge"]).log_bf
        assert round(log_bf, 3) == printed[f"Log BF{k}0"]
    assert entries["H2.fit"].draws["lambda2"].min() > 1
    assert "alpha" in entries["H3.fit"].draws
    bridge = pickle.loads(pickle.dumps(entries))["H1.bridge"]
    assert (bridge.logml, bridge.mcse_logml) == (bridge, entries["H1.fit"].mcse_logml)


def test_the_direction_and_the_log_are_only_presentation(capsys):
    bayesian_normality(SMALL, True, True)
    logs = printed_values(capsys)
    bayesian_normality(SMALL, bf10=False)
    for k, bf01 in enumerate(printed_values(capsys).values(), 1):
        assert bf01 == pytest.approx(math.exp(-logs[f"Log BF{k}0"]), rel=1e-3)


def test_standardising_can_be_turned_off():
    def mu(**options):
        return bayesian_normality(np.tile(SMALL, 30), **options)["H0.fit"].draws["mu"].mean()

    assert mu() == pytest.approx(0, abs=0.02)
    assert mu(standardize=False) == pytest.approx(np.mean(SMALL), abs=0.05)


def test_ttest_prints_the_reference_and_the_raw_means(cases, capsys):
    case = json.loads((cases / "mixture-ttest.json").read_text())[0]
    with pytest.warns(UserWarning, match="1 missing value.* in group2Data"):
        entries = bayesian_ttest_mixtures(case["x"], [*case["y"], None], bf10=False, log=True)
    lines = capsys.readouterr().out.splitlines()
    assert lines[4] == f"### Mean group 2:  {round(np.mean(case['y']), 3)} "
    assert lines[-1].startswith("### Log BF01 equals ")
    assert float(lines[-1].split()[-1]) == pytest.approx(-case["log_bf10"], abs=0.03)
    assert list(entries) == ["H0.fit", "H1.fit", "H0.bridge", "H1.bridge"]
    assert entries["H1.bridge"] - entries["H0.bridge"] == pytest.approx(case["log_bf10"], abs=0.03)


def test_text_is_never_turned_into_codes(capsys):
    with pytest.raises(bayescheck.InputError, match="text"):
        bayesian_normality(pd.Series(["R", "1", "10", "2"], dtype="category"))
    with pytest.raises(bayescheck.InputError, match="group2Data"):
        bayesian_ttest_mixtures(SMALL, [1, 1, 2])
    assert capsys.readouterr().out == ""
