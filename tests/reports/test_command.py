import json
import shutil
import time
from pathlib import Path

import pandas as pd
import pytest

import bayescheck
from bayescheck.cli.main import main
from reports.reading import html_text, prose

ANALYSIS = """
output = "out.html"
data = "scores.csv"

[[analysis]]
type = "ttest"
column = "score"
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "scores.csv").write_text("score\n1\n2\n4\n")
    (tmp_path / "analysis.toml").write_text(ANALYSIS)
    return tmp_path


def build(folder, *options):
    return main(["report", str(folder / "analysis.toml"), *map(str, options)])


def test_the_document_follows_the_data(folder):
    assert build(folder) == 0
    assert "three observations" in html_text(folder / "out.html")
    (folder / "scores.csv").write_text("score\n1\n2\n4\n8\n")
    assert build(folder) == 0
    assert "four observations" in html_text(folder / "out.html")


def test_watching_survives_a_mistake_and_rebuilds(folder, monkeypatch, capsys):
    edits = iter(["score\n1\nten\n", "score\n1\n2\n4\n8\n"])

    def edit_instead_of_sleeping(_):
        if (content := next(edits, None)) is None:
            raise KeyboardInterrupt
        (folder / "scores.csv").write_text(content)

    monkeypatch.setattr(time, "sleep", edit_instead_of_sleeping)
    assert build(folder, "--watch") == 130
    assert "'ten'" in capsys.readouterr().err
    assert "four observations" in html_text(folder / "out.html")


def test_a_report_is_rebuilt_from_saved_results_without_the_data(folder):
    assert build(folder, "--save", folder / "saved.json") == 0
    (folder / "scores.csv").unlink()
    assert main(["report", str(folder / "saved.json"), "-o", str(folder / "again.html")]) == 0
    assert (folder / "again.html").read_bytes() == (folder / "out.html").read_bytes()


def test_a_rebuilt_report_keeps_the_files_settings(folder):
    (folder / "wording").mkdir()
    (folder / "wording/ttest.html").write_text(
        '{% extends "builtin/ttest.html" %}{% block nuisance %}Our words.{% endblock %}'
    )
    settings = """
        title = "Study 2"
        labels = { score = "recall" }
        stopping_rule = "We fixed n."
        templates = "wording"
        prior_odds = 0.25
    """
    second = '[[analysis]]\ntype = "ttest"\nt = 2\nn1 = 20\nprior_odds = 4'
    (folder / "analysis.toml").write_text(settings + ANALYSIS + second)
    saved = folder / "saved.json"
    assert build(folder, "--save", saved, "--csv", folder / "out.csv") == 0
    text = " ".join(html_text(folder / "out.html").split())
    for words in ("Study 2", "mean of recall", "We fixed n.", "Our words.", "of 1:4", "of 4:1"):
        assert words in text
    rows = pd.read_csv(folder / "out.csv")
    odds = rows.posterior_probability / (1 - rows.posterior_probability) / rows.bf10
    assert list(odds) == pytest.approx([0.25, 4])

    assert main(["report", str(saved), "-o", str(folder / "again.html")]) == 0
    assert (folder / "again.html").read_bytes() == (folder / "out.html").read_bytes()
    shutil.rmtree(folder / "wording")
    with pytest.warns(UserWarning, match="built-in wording"):
        assert "Study 2" in prose(bayescheck.load(saved))


def test_an_analysiss_missing_codes_add_to_the_datas(folder):
    (folder / "scores.csv").write_text("score\n1\n2\n3\n4\n5\n")
    data = '{ file = "scores.csv", missing = [5] }'
    (folder / "analysis.toml").write_text(ANALYSIS.replace('"scores.csv"', data) + "missing = 4")
    assert build(folder) == 0
    assert "three observations" in html_text(folder / "out.html")


def test_an_analysis_files_results_keep_their_versions_when_saved_again(folder):
    first, second = folder / "first.json", folder / "second.json"
    assert build(folder, "--save", first) == 0
    first.write_text(
        json.dumps(json.loads(first.read_text()) | {"software": {"bayescheck": "0.0.7"}})
    )
    assert main(["report", str(first), "-o", str(folder / "out.html"), "--save", str(second)]) == 0
    assert "bayescheck 0.0.7" in html_text(folder / "out.html")
    assert bayescheck.load(second).saved_with == {"bayescheck": "0.0.7"}


def test_saved_results_are_credited_to_the_version_that_computed_them(tmp_path):
    path = bayescheck.save(bayescheck.bf(0.0, 1.0), tmp_path / "saved.json")
    path.write_text(
        json.dumps(json.loads(path.read_text()) | {"software": {"bayescheck": "0.0.7"}})
    )
    assert main(["report", str(path), "-o", str(tmp_path / "out.html")]) == 0
    assert "bayescheck 0.0.7" in html_text(tmp_path / "out.html")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("output =", "ouput =", "no key 'ouput'. Did you mean 'output'?"),
        ('"out.html"', '"out.txt"', "'output'"),
        ('"out.html"', "3", "'output' must be text"),
        ('data = "scores.csv"', "", "analysis 1: 'data' is needed"),
        ('"scores.csv"', '{ file = "scores.csv", shet = 1 }', "'data.shet'. Did you mean 'sheet'?"),
        ('"ttest"', '"t-test"', "'type' cannot be 't-test'. Did you mean 'ttest'?"),
        ('type = "ttest"', "", "'type' is missing"),
        ("column =", "colum =", "analysis 1: There is no key 'colum'. Did you mean 'column'?"),
        ('"score"', '"scor"', "analysis 1: 'column': "),
        ('"score"', '"score"\nscale = "wide"', "'scale'"),
        ('"score"', '"score"\nalternative = "up"', "'alternative'"),
        ('"score"', '"score"\nsequential = "yes"', "'sequential' must be true or false"),
        ('"score"', '"score"\nrope = 0.1', "'rope' takes a list of 2"),
        ('"score"', '"score"\ndata = "a.csv"\nfile = "b.csv"', "'file' is given twice"),
        ("[[analysis]]", "[analysis]", "[[analysis]]"),
        ("output =", "prior_odds = -1\noutput =", "'prior_odds' must be a positive"),
        ("output =", "output", "line 2"),
    ],
)
def test_a_mistake_is_named_by_its_key(folder, capsys, old, new, message):
    (folder / "analysis.toml").write_text(ANALYSIS.replace(old, new))
    (folder / "out.html").write_text("earlier")
    assert build(folder) == 2
    assert message in capsys.readouterr().err
    assert (folder / "out.html").read_text() == "earlier"


def test_no_output_can_replace_the_data(folder, capsys):
    assert build(folder, "--csv", folder / "scores.csv") == 2
    assert "already reads or writes" in capsys.readouterr().err
    assert (folder / "scores.csv").read_text() == "score\n1\n2\n4\n"


@pytest.mark.slow
def test_the_example_analysis_file_builds(tmp_path):
    shutil.copy(Path(__file__).parents[2] / "examples/analysis.toml", tmp_path)
    assert build(tmp_path) == 0
    assert {path.suffix for path in tmp_path.iterdir()} == {".toml", ".pdf", ".docx"}


def test_loaded_results_keep_their_versions_in_a_report(tmp_path):
    path = bayescheck.save(bayescheck.ttest_from_stats(2.5, 30), tmp_path / "saved.json")
    path.write_text(
        json.dumps(json.loads(path.read_text()) | {"software": {"bayescheck": "0.0.7"}})
    )
    page = bayescheck.report(bayescheck.load(path), tmp_path / "out.html")
    assert "0.0.7" in page.read_text()
