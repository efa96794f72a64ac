import io
import json
import shlex

import pytest
import rdata

import bayescheck as bc
from bayescheck.cli.main import main

TEETH = bc.example("tooth_growth")


@pytest.fixture
def run(tmp_path, capsys):
    """Run a command on the teeth as a continental spreadsheet saves them, with one bad column."""
    file = tmp_path / "teeth.csv"
    frame = TEETH.assign(age=[*range(59), "unknown"], tall=TEETH.length > 20)
    frame.rename(columns={"length": " Length "}).to_csv(file, sep=";", decimal=",", index=False)

    def run(line):
        command, *options = shlex.split(line)
        status = main([command, str(file), *options, "--json"])
        output = capsys.readouterr()
        return json.loads(output.out) if status == 0 else output.err

    return run


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("ttest --column length --mu 17", lambda: bc.ttest(TEETH.length, mu=17)),
        (
            "ttest --column length --paired-with DOSE",
            lambda: bc.ttest(TEETH.length, TEETH.dose, paired=True),
        ),
        (
            "ttest --column length --by supplement --groups oj vc --alternative greater",
            lambda: bc.ttest(TEETH.length[30:], TEETH.length[:30], alternative="greater"),
        ),
        (
            "ttest --column length --by supplement --mixture --scale 1 --prior-odds 2",
            lambda: bc.mixture_ttest(TEETH.length[:30], TEETH.length[30:], scale=1),
        ),
        ("correlation --columns length dose", lambda: bc.correlation("length", "dose", data=TEETH)),
        (
            "regression --formula 'length ~ Supplement * C(dose)' --against 'length ~ dose'",
            lambda: bc.regression("length ~ supplement * C(dose)", TEETH, against="length ~ dose"),
        ),
        ("binomial --column tall", lambda: bc.binomial(TEETH.length > 20)),
        ("binomial --column supplement --success oj --p0 0.3", lambda: bc.binomial(30, 60, 0.3)),
    ],
)
def test_a_file_gives_what_python_gives(run, line, wanted):
    found = run(line)
    assert found["log_bf10"] == pytest.approx(wanted().log_bf10)
    source = found["source"]
    assert (source["rows_used"], source["rows_dropped"]) == (60, 0)
    assert source["file"].endswith("teeth.csv")
    assert line.startswith("binomial") or source["columns"][0].startswith("Length")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("regression --formula 'length ~ age'", "'unknown' (once, in row 61)"),
        ("regression --formula 'length ~ age'", "write C(age)"),
        ("regression --formula 'supplement ~ dose'", "Choose a numeric column"),
        ("ttest --column length --by dose", "--groups"),
        ("ttest --column length --paired", "--paired-with"),
        ("ttest --column length --by supplement --mixture --mu 1", "--mu does not apply"),
        ("ttest --column length --t 2", "cannot go with FILE"),
        ("correlation --columns length", "two columns"),
        ("binomial --column supplement", "--success"),
    ],
)
def test_refusals_say_what_to_do(run, line, cause):
    assert cause in run(line)


def test_an_r_factor_of_numbers_stays_a_factor(tmp_path, capsys):
    frame = TEETH[["length"]].assign(dose=TEETH.dose.map(str).astype(object).astype("category"))
    rdata.write_rds(tmp_path / "teeth.rds", frame)
    main(["regression", str(tmp_path / "teeth.rds"), "--formula", "length ~ Dose", "--json"])
    wanted = bc.regression("length ~ C(dose)", TEETH).log_bf10
    assert json.loads(capsys.readouterr().out)["log_bf10"] == pytest.approx(wanted)


def test_a_formula_reads_standard_input(monkeypatch, capsys):
    text = io.TextIOWrapper(io.BytesIO(TEETH.to_csv(index=False).encode()))
    monkeypatch.setattr("sys.stdin", text)
    assert main(["regression", "-", "--formula", "length ~ supplement + dose", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["r2"] == pytest.approx(0.7038, abs=1e-4)
