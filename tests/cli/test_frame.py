import csv
import json
import math
import os
import signal
import subprocess
import sys
from dataclasses import dataclass
from types import SimpleNamespace

import pandas as pd
import pytest

from bayescheck import InputError, load
from bayescheck.cli import data_options, main
from bayescheck.core.result import Result
from bayescheck.core.sample import Source, observed
from bayescheck_stan.errors import StanError


@dataclass(frozen=True, kw_only=True, repr=False)
class Mean(Result):
    kind = "test_mean"
    mean: float
    limit: float = math.inf
    source: Source

    def blocks(self):
        return [f"Mean {self.mean}", str(self.source)]

    def records(self):
        return [{"column": self.source.columns[0], "mean": self.mean, "limit": self.limit}]


def add_arguments(parser):
    data_options.add_file_arguments(parser)
    parser.add_argument("--column")


def mean(args):
    values, source = observed(data_options.read_columns(args, [args.column]).iloc[:, 0], "x")
    return Mean(mean=values.mean(), source=source)


@pytest.fixture
def command(monkeypatch, tmp_path):
    command = SimpleNamespace(
        NAME="mean", SUMMARY="A mean.", EXAMPLES="", add_arguments=add_arguments, run=mean
    )
    monkeypatch.setattr(main, "_commands", lambda first: [command])
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.csv").write_text("id,=1+1\n1,-1\n2,-99\n3,-2\n")
    return command


def run(*options):
    return main.main(["mean", "a.csv", "--column", "=1+1", "--missing", "-9.9e1", *options])


def test_the_text_states_the_source(command, capsys):
    assert run() == 0
    assert (
        "=1+1 in a.csv (read with --missing -9.9e1): 2 rows used, 1 dropped"
        in capsys.readouterr().out
    )


def test_every_output_at_once(command, capsys, tmp_path):
    assert run("--json", "--csv", "out.csv", "--save", "out.json") == 0
    printed = json.loads(capsys.readouterr().out, parse_constant=pytest.fail)
    assert (printed["mean"], printed["limit"]) == (-1.5, None)
    rows = list(csv.reader((tmp_path / "out.csv").read_text().splitlines()))
    assert rows == [["column", "mean", "limit"], ["'=1+1", "-1.5", ""]]
    assert load("out.json").limit == math.inf


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--csv", "a.csv"], "already reads or writes"),
        (["--csv", "./link.csv"], "already reads or writes"),
        (["--save", "hard.csv"], "already reads or writes"),
        (["--csv", "out", "--save", "out"], "already reads or writes"),
        (["--save", "nowhere/out.json"], "no folder"),
        (["--save", "."], "a folder"),
        (["--csv", "x" * 300], "too long"),
        (["--report", "out.txt"], "must end in"),
        (["--csv", "out.xlsx"], "writes CSV, so out.xlsx must end in .csv"),
        (["--save", "out.rds"], "writes JSON, so out.rds must end in .json"),
    ],
)
def test_outputs_are_checked_before_the_work(command, capsys, tmp_path, options, message):
    (tmp_path / "link.csv").symlink_to("a.csv")
    (tmp_path / "hard.csv").hardlink_to("a.csv")
    command.run = lambda args: pytest.fail("the work began")
    assert run(*options) == 2
    assert message in capsys.readouterr().err


def test_an_output_spares_redirected_input_and_a_path_from_home(command, monkeypatch, tmp_path):
    command.run = lambda args: pytest.fail("the work began")
    monkeypatch.setenv("HOME", str(tmp_path))
    assert main.main(["mean", "~/a.csv", "--csv", "a.csv"]) == 2
    with (tmp_path / "a.csv").open() as redirected:
        monkeypatch.setattr(sys, "stdin", redirected)
        assert main.main(["mean", "-", "--csv", "a.csv"]) == 2


@pytest.mark.parametrize(
    ("error", "status"), [(InputError("why"), 2), (StanError("why"), 2), (KeyboardInterrupt(), 130)]
)
def test_errors_end_without_a_traceback(command, capsys, error, status):
    def fail(args):
        raise error

    command.run = fail
    assert run() == status
    output = capsys.readouterr()
    assert not output.out
    assert output.err.strip() in ("bayescheck: error: why", "bayescheck: interrupted")


def test_a_command_may_choose_its_exit_status(command):
    command.exit_status = lambda result: int(result.mean < 0)
    assert run() == 1


def test_mistakes_get_suggestions(command, capsys):
    assert main.main(["maen"]) == 2
    assert "Did you mean 'mean'?" in capsys.readouterr().err
    assert main.main(["mean", "a.csv", "--column", "idd"]) == 2
    assert "Did you mean 'id'?" in capsys.readouterr().err
    with pytest.raises(SystemExit, match="2"):
        run("--colunm", "id")
    assert "Did you mean '--column'?" in capsys.readouterr().err


def test_two_groups_account_for_every_row():
    frame = pd.DataFrame({"x": [1.0, 2, 3, None, 5], "g": ["b", "a", None, "a", "b"]})
    frame.attrs["file"] = "a.csv"
    (b, from_b), (a, from_a) = (observed(g, "") for g in data_options.two_groups(frame, "X", "g"))
    assert (b.tolist(), a.tolist()) == ([1, 5], [2])
    assert from_b.rows_dropped + from_a.rows_dropped == 2
    assert (from_b.columns, from_b.file) == (("b",), "a.csv")
    assert [g.name for g in data_options.two_groups(frame, "x", "g", ["A", "b"])] == ["a", "b"]


@pytest.mark.parametrize(
    ("levels", "order", "message"),
    [
        ("abc", None, "two levels, but has 3: 'a', 'b', 'c'"),
        ("aaa", None, "has 1: 'a'"),
        ("abc", ["a", "a"], "two different"),
        ("abc", ["a", "z"], "no level of 'g' called 'z'"),
    ],
)
def test_a_grouping_column_needs_two_levels(levels, order, message):
    with pytest.raises(InputError, match=message):
        data_options.two_groups(pd.DataFrame({"x": [1, 2, 3], "g": list(levels)}), "x", "g", order)


def test_help_lists_the_commands_without_loading_numpy():
    code = "import sys, bayescheck.cli.main as m; m.main(['--help']); print(*sys.modules)"
    words = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"normality", "ttest", "bridge", "report", "validate"} <= set(words)
    assert not {"numpy", "pandas", "scipy"} & set(words)


def test_every_command_has_help_with_examples(capsys):
    for command in main._commands(first=""):
        with pytest.raises(SystemExit, match="0"):
            main.main([command.NAME, "--help"])
        assert f"  bayescheck {command.NAME}" in capsys.readouterr().out.split("examples:")[1]


def test_ctrl_c_is_clean(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    command = [sys.executable, "-m", "bayescheck", "normality", str(pipe), "--column", "x"]
    with (
        subprocess.Popen(
            command,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process,
        pipe.open("w"),
    ):
        # Opening a pipe waits for its reader, so the command is at work by now.
        process.send_signal(signal.SIGINT)
        assert process.stderr.read().strip() == "bayescheck: interrupted"
    assert process.returncode == 130
