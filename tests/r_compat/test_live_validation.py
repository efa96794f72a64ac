"""Validation against a running R."""

import json
import math
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

import bayescheck
from bayescheck.cli.main import main
from bayescheck_r import session, validate, write_thesis_models
from bayescheck_r.validation import result as verdicts
from bayescheck_r.validation import thesis
from bayescheck_r.validation.default_tests import correlation_checks
from bayescheck_r.validation.oracle import Oracle

pytestmark = pytest.mark.r

HERE = Path(__file__).parent
ORIGINAL = HERE / "original_functions.R"


def by_quantity(result):
    return {check.quantity: check for check in result.checks}


def test_the_built_in_cases_pass_and_json_is_all_that_is_printed(capfd):
    status = main(["validate", "--json", "--seed", "2"])
    printed = json.loads(capfd.readouterr().out)
    assert (status, printed["passed"]) == (0, True), printed
    recorded = json.loads((HERE / "recorded.json").read_text())
    assert {row["case"] for row in printed["checks"]} == set(recorded["answers"])


def test_rs_count_of_all_modes_matches_the_independent_reference(cases):
    x = np.loadtxt(cases / "normality" / "mixture_200.csv", skiprows=1)
    expected = json.loads((cases / "normality" / "expected.json").read_text())["mixture_200"]
    result = validate(np.append(x, np.nan))
    assert result.passed, result
    assert result.sources[0].rows_dropped == 1
    for model in ("mixture", "thesis_bimodal", "skewed"):
        row = by_quantity(result)[f"log BF10, {model}, all modes"]
        assert row.r == pytest.approx(expected["log_bf10"][model], abs=0.04)


def test_a_planted_error_in_a_textbook_priors_constant_is_caught(tmp_path, monkeypatch, capsys):
    planted = Path(shutil.copytree(thesis.TEXTBOOK, tmp_path / "textbook"))
    program = planted / "thesis_bimodal.stan"
    program.write_text(program.read_text().replace(" - normal_lccdf(1 | 0, 1)", "", 1))
    monkeypatch.setattr(thesis, "TEXTBOOK", planted)
    status = main(["validate", "example:new_haven", "--column", "temperature", "--json"])
    rows = json.loads(capsys.readouterr().out)["checks"]
    wrong = [row for row in rows if row["verdict"] == verdicts.DISAGREES]
    assert status == 1
    assert [row["quantity"].split(", ")[1] for row in wrong] == ["thesis_bimodal"] * 2
    assert wrong[1]["ours"] - wrong[1]["r"] == pytest.approx(1.841, abs=0.06)  # −log P(Z > 1)


@pytest.mark.parametrize(
    "design",
    [
        "example:sleep --column drug1 --paired-with drug2",
        "example:mtcars --column mpg --predictors wt qsec am",
        "example:mtcars --column mpg --by am --only default",
    ],
)
def test_users_own_designs(design):
    assert main(["validate", *design.split()]) == 0


@pytest.mark.parametrize(("n", "rho"), [(5, 0.3), (64, -0.86), (500, 0.92), (30_000, 0.2)])
def test_one_sided_correlations_match_fishers_exact_density(n, rho):
    x, noise = np.random.default_rng(n).normal(size=(2, n))
    checks = correlation_checks(Oracle(1), "simulated", x, rho * x + math.sqrt(1 - rho**2) * noise)
    exact = [check.verdict for check in checks if "integrate" in check.quantity]
    assert exact == [verdicts.AGREES] * 2


@pytest.mark.parametrize(("n", "shift"), [(3, 40), (12, 8), (400, 0.4), (400, -2)])
def test_large_t_values_match_the_exact_density(n, shift):
    x, y = np.random.default_rng(n).normal(size=(2, n))
    result = validate(x + shift, y, only="default")
    assert result.passed, result
    assert any("integrate" in check.quantity for check in result.checks)


def test_samples_beyond_rs_classical_tests_are_marked():
    result = validate(np.random.default_rng(1).normal(size=50_000), only="classical")
    assert result.passed, result
    assert by_quantity(result)["D'Agostino's skewness, z"].verdict == verdicts.OUT_OF_RANGE


def test_a_users_program_written_with_tildes(tmp_path):
    data = {"counts": [2, 3, 5], "centres": [[1, 2, 3], [4, 5, 6]], "spread": [0.5]}
    (tmp_path / "data.json").write_text(json.dumps(data))
    result = validate(model=HERE / "programs" / "dice.stan", data=tmp_path / "data.json")
    assert result.passed, result
    assert "dropped by ~" in result.checks[-1].quantity
    # Under a flat prior each of the 66 ways to split 10 throws three ways is equally likely.
    assert result.checks[-1].r == pytest.approx(-math.log(66), abs=0.02)


def test_a_users_copy_of_the_original_functions(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(3)
    x, y = rng.normal(50, 9, 25), rng.normal(58, 9, 20)
    for result in (validate(x, original=ORIGINAL), validate(x, y, original=ORIGINAL)):
        assert result.passed, result
        assert result.checks[1].quantity.endswith("your function")
    assert list(tmp_path.iterdir()) == []
    assert Path.cwd() == tmp_path

    mislabelled = tmp_path / "mislabelled.R"
    mislabelled.write_text(ORIGINAL.read_text().replace("say(2, entries$H3", "say(2, entries$H2"))
    wrong = [c.quantity for c in validate(x, original=mislabelled).checks if c.failed]
    assert wrong == ["log BF10, thesis_bimodal, your function"]


def test_the_written_models_serve_a_fresh_r_and_replace_nothing(tmp_path):
    with pytest.raises(SystemExit, match="0"):
        main(["validate", "--write-models", str(tmp_path)])
    code = "source(commandArgs(TRUE)); r <- bayesian.normality(as.vector(scale(nhtemp)))"
    printed = subprocess.check_output(["Rscript", "-e", code, ORIGINAL], cwd=tmp_path, text=True)
    values = [float(line.split()[-1]) for line in printed.splitlines()]
    assert values == pytest.approx([-0.119, -10.666, -0.091], abs=0.2)
    with pytest.raises(bayescheck.InputError, match="exists"):
        write_thesis_models(tmp_path)


def test_values_cross_exactly_and_text_stays_text():
    values = {"x": [0.1 + 0.2, 5e-324, 1.7e308], "text": 'a"); stop("b', "nothing": None}
    assert session.call("identity", x=values) == values
    assert session.call("as.numeric", x=["1", "NA"]) == [1.0, None]


def test_errors_and_missing_packages_are_named():
    with pytest.raises(session.RError, match="R stopped: sample size must be"):
        session.call("shapiro.test", x=[1.0, 2.0])
    with pytest.raises(session.RError, match=r'install.packages\(c\("notThere"\)\)'):
        session.versions(["stats", "notThere"])
