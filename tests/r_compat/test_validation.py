"""Validation against R's recorded answers, and its rules. None of this needs R."""

import copy
import json
import math
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bayescheck
from bayescheck.cli.main import main
from bayescheck.engine.parameters import Parameter
from bayescheck_r import session, validate
from bayescheck_r.validation import result as verdicts
from bayescheck_r.validation.oracle import Oracle, joint_tolerance
from bayescheck_r.validation.result import ValidationResult, compare

RECORDED = json.loads(Path(__file__).with_name("recorded.json").read_text())
FAITHFUL = "Normality check: Old Faithful eruptions"


@pytest.fixture
def answers(monkeypatch):
    """Replace R by its recorded answers, which a test may then tamper with."""
    recorded = copy.deepcopy(RECORDED["answers"])
    monkeypatch.setattr(Oracle, "ask", lambda self, case, *_, **__: recorded[case])
    monkeypatch.setattr(session, "versions", lambda packages: RECORDED["versions"])
    return recorded


def failures(result):
    return [check.quantity for check in result.checks if check.failed]


def test_everything_agrees_with_what_r_answered(answers):
    result = validate(seed=RECORDED["seed"])
    assert result.passed, result
    assert {check.case for check in result.checks} == set(answers)
    excused = [check.quantity for check in result.checks if check.verdict != verdicts.AGREES]
    assert len(excused) == 4
    assert set(excused) == {
        "log BF10, mixture, one chain",
        "Lilliefors, p",
        "log BF10, greater",
        "log BF10, less",
    }


def test_the_missed_mirror_mode_is_shown_and_not_hidden(answers):
    rows = {c.quantity: c for c in validate(only="thesis").checks if c.case == FAITHFUL}
    raw, whole = rows["log BF10, mixture, one chain"], rows["log BF10, mixture, all modes"]
    assert raw.verdict == verdicts.MISSES_MODE
    assert raw.ours - raw.r == pytest.approx(math.log(2), abs=0.03)
    assert whole.verdict == verdicts.AGREES
    assert whole.tolerance < 0.06


def test_a_planted_error_in_one_of_our_priors_constants_is_caught(answers, monkeypatch):
    honest = Parameter.stan_data.fget

    def with_wrong_scale_for_alpha(parameter):
        planted = replace(parameter, prior=bayescheck.Prior.cauchy(0, 0.25))
        return honest(planted if parameter.name == "alpha" else parameter)

    monkeypatch.setattr(Parameter, "stan_data", property(with_wrong_scale_for_alpha))
    assert set(failures(validate(only="thesis"))) == {
        "log BF10, skewed, one chain",
        "log BF10, skewed, all modes",
    }


def test_a_difference_is_put_down_to_a_mode_only_if_the_chain_missed_one(answers):
    answers[FAITHFUL]["mixture"]["one_chain"]["coverage"] = 1.0
    assert failures(validate(only="thesis")) == ["log BF10, mixture, one chain"]


def test_a_tolerance_too_wide_to_show_anything_is_no_agreement(answers):
    answers[FAITHFUL]["skewed"]["all_modes"]["error"] = 0.5
    checks = validate(only="thesis").checks
    noisy = [check.quantity for check in checks if check.verdict == verdicts.TOO_NOISY]
    assert noisy == ["log BF10, skewed, all modes"]


def test_na_from_r_fails_the_command(answers, capsys):
    answers["Binomial: 115 of 200"]["greater"].update(log_bf=None, approximated=True)
    assert main(["validate", "--only", "default", "--json"]) == 1
    printed = json.loads(capsys.readouterr().out)
    assert printed["passed"] is False
    assert [row["r"] for row in printed["checks"] if row["verdict"] == verdicts.NO_VALUE] == [None]


def test_the_command_prints_a_table_and_saves_a_result(answers, capsys, tmp_path):
    assert main(["validate", "--only", "bridge", "--save", str(tmp_path / "v.json")]) == 0
    loaded = bayescheck.load(tmp_path / "v.json")
    assert capsys.readouterr().out.strip() == repr(loaded)
    assert loaded.call() == "bayescheck_r.validate(only=['bridge'], seed=1)"
    assert list(loaded.to_frame()) == ["case", "quantity", "ours", "r", "tolerance", "verdict"]


@given(st.none() | st.floats(), st.none() | st.floats(), st.none() | st.floats(min_value=0))
def test_only_finite_close_numbers_agree(ours, r, tolerance):
    check = compare("case", "quantity", ours, r, tolerance)
    finite = all(x is not None and math.isfinite(x) for x in (ours, r, tolerance))
    assert check.failed == (not finite or abs(ours - r) > tolerance)
    assert len(check.cells()) == len(ValidationResult.HEADER)


def test_excused_rows_alone_are_no_pass():
    excused = compare("case", "quantity", 1, 2, 0.1, verdicts.APPROXIMATES)
    result = ValidationResult(checks=(excused,), versions={}, seed=1)
    assert not result.passed
    assert replace(result, checks=(excused, compare("case", "other", 1, 1, 0))).passed


def test_tolerances_are_four_joint_standard_errors():
    assert joint_tolerance(0.03, 0.04) == pytest.approx(0.2)
    assert joint_tolerance(0.03, 0.04, batches=10**7) == pytest.approx(0.2, rel=1e-4)
    assert joint_tolerance(0.03, 0.04, batches=12) > 0.25
    assert joint_tolerance(0.03, None) is None


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"only": "brige"}, "Did you mean 'bridge'"),
        ({"x": [1, 2, 3], "only": "bridge"}, "no part 'bridge'"),
        ({"x": ["a", "b"]}, "text"),
        ({"y": [1, 2, 3]}, "x is missing"),
        ({"x": [1, 2, 3], "paired": True}, "both x and y"),
        ({"x": [1, 2, 3], "y": [1, 2], "paired": True}, "equally long"),
        ({"x": [1, 2, 3], "predictors": pd.DataFrame()}, "frame of predictors"),
        ({"x": np.arange(100_001.0)}, "limit is 100,000"),
        ({"data": {"n": 1}}, "Stan program"),
        ({"model": "absent.stan"}, "no Stan program"),
        ({"original": __file__, "only": "bridge"}, "original functions apply only"),
        ({"seed": 2**31}, "seeds up to"),
    ],
)
def test_bad_input_is_named_before_r_starts(arguments, cause):
    with pytest.raises(bayescheck.InputError, match=cause):
        validate(**arguments)


def test_without_r_everything_imports_and_the_command_says_what_to_install(tmp_path):
    code = (
        "import sys; sys.modules['rpy2'] = None\n"
        "from bayescheck_r import *\n"
        "from bayescheck.cli.main import main\n"
        "sys.exit(main(['validate']))"
    )
    environment = {**os.environ, "PATH": str(tmp_path), "R_HOME": ""}
    done = subprocess.run(
        [sys.executable, "-c", code], env=environment, capture_output=True, text=True
    )
    assert done.returncode == 2
    assert "install R" in done.stderr
    assert "pip install rpy2" in done.stderr
