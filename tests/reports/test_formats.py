import re
import shutil
import subprocess
import zipfile

import matplotlib
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markupsafe import escape

import bayescheck
from bayescheck import InputError, report
from bayescheck_reports import fonts
from bayescheck_reports.document import Figure, characters, parse_text
from reports.reading import blocks, html_text, lettering, word_text

SUFFIXES = ["html", "pdf", "docx", "tex"]
NAMES = ["<script>", "$x_1$ & 50%", "#let", "{{7*7}}", "Größe", '\\input{x} "a" --b']
UNASSIGNED = "\u0378"


def named(first, second):
    return bayescheck.ttest(pd.Series([1, 2, 4.0], name=first), pd.Series([3, 5, 9.0], name=second))


def needs(*programs):
    missing = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(bool(missing), reason=f"needs {missing}")


def pdf_text(path):
    command = ["pdftotext", path, "-"]
    return " ".join(
        subprocess.run(command, capture_output=True, check=True).stdout.decode().split()
    )


@pytest.fixture(scope="module")
def awkward():
    # Models take any name, and their comparison needs no figure for each.
    comparison = bayescheck.post_prob(*[0.0] * len(NAMES), model_names=NAMES)
    return [comparison]


@pytest.mark.parametrize(("suffix", "read"), [("html", html_text), ("docx", word_text)])
def test_names_appear_as_typed(awkward, tmp_path, suffix, read):
    path = report(awkward, tmp_path / f"out.{suffix}", title="<script>")
    assert all(name in read(path) for name in NAMES)
    assert b"<script>" not in path.read_bytes()


@needs("pdftotext")
def test_names_appear_as_typed_in_pdf(awkward, tmp_path):
    text = pdf_text(report(awkward, tmp_path / "out.pdf"))
    assert all(name in text for name in NAMES)


def test_names_are_escaped_in_latex(awkward, tmp_path):
    source = report(awkward, tmp_path / "100% sure.tex").read_text(encoding="utf-8")
    for escaped in (r"\$x\_1\$ \& 50\%", r"\#let", r"\{\{7{*}7\}\}", r"\textbackslash{}input\{x\}"):
        assert escaped in source
    (figure,) = re.findall(r"\\includegraphics.*\{(.*?)\}\n", source)
    assert "%" not in figure
    assert (tmp_path / figure).read_bytes().startswith(b"%PDF")


@pytest.mark.slow
@pytest.mark.parametrize(
    "engine", [pytest.param(e, marks=needs(e, "pdftotext")) for e in ("pdflatex", "xelatex")]
)
def test_latex_compiles_and_shows_names_as_typed(awkward, saved, tmp_path, engine):
    report([*awkward, saved("normality"), saved("ttest")], tmp_path / "out.tex")
    command = [engine, "-halt-on-error", "-interaction=batchmode", "out.tex"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert all(name in pdf_text(tmp_path / "out.pdf") for name in NAMES)
    assert "Overfull \\hbox" not in (tmp_path / "out.log").read_text(errors="replace")


def test_names_are_literal_in_figures(awkward):
    drawn = {text.get_text(): text for text in lettering(blocks(awkward, Figure)[0])}
    assert not any(drawn[name].get_parse_math() for name in NAMES)


@given(st.text(st.characters(exclude_categories=["Cc", "Cs", "Cn", "Z"]), min_size=1))
def test_any_name_survives_the_markup(name):
    assert characters(parse_text(f"<i>{escape(name)}</i>")).replace("\xa0", " ") == name


@pytest.mark.filterwarnings("error:Glyph")
def test_tabs_and_control_characters_draw_no_boxes(tmp_path):
    assert "a b" in html_text(report(named("a\tb", "c\x07"), tmp_path / "out.html"))


def test_control_characters_are_spelled_out(tmp_path):
    assert "a\\x00b" in word_text(
        report(bayescheck.bf(0.0, 1.0), tmp_path / "o.docx", title="a\0b")
    )


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_character_without_a_font_is_an_error_that_keeps_the_old_file(tmp_path, suffix):
    path = tmp_path / f"out.{suffix}"
    path.write_text("earlier")
    with pytest.raises(InputError, match=r"No installed font has .*U\+0378"):
        report(named(UNASSIGNED, "y"), path)
    assert path.read_text() == "earlier"
    assert list(tmp_path.iterdir()) == [path]


def test_a_character_without_a_font_is_an_error_in_the_text_of_a_pdf(tmp_path):
    with pytest.raises(InputError, match="font"):
        report(bayescheck.bf(0.0, 1.0), tmp_path / "out.pdf", title=UNASSIGNED)


@pytest.mark.filterwarnings("error:Glyph")
def test_chinese_is_drawn_where_a_font_has_it(tmp_path):
    try:
        family = fonts.installed_family("反")
    except InputError:
        pytest.skip("needs a Chinese font")
    result = named("反应", "y")
    label = next(text for text in lettering(blocks(result, Figure)[0]) if text.get_text() == "反应")
    assert family in label.get_fontfamily()
    assert report(result, tmp_path / "out.pdf").stat().st_size > 0


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_the_same_input_gives_the_same_bytes_whatever_the_style(tmp_path, monkeypatch, suffix):
    def written(folder):
        folder.mkdir()
        report(bayescheck.post_prob(0.0, 1.0), folder / f"out.{suffix}")
        return [path.read_bytes() for path in sorted(folder.rglob("*.*"))]

    first = written(tmp_path / "a")
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "400000000")
    with matplotlib.rc_context({"text.usetex": True, "axes.facecolor": "red", "font.size": 30}):
        assert written(tmp_path / "b") == first


def test_word_has_alt_text_page_numbers_and_no_date_of_writing(tmp_path):
    with zipfile.ZipFile(report(bayescheck.post_prob(0.0, 1.0), tmp_path / "out.docx")) as archive:
        assert 'descr="Bars of each model' in archive.read("word/document.xml").decode()
        assert 'w:instr="PAGE"' in archive.read("word/header1.xml").decode()
        assert {entry.date_time[0] for entry in archive.infolist()} == {1980}


def test_html_needs_no_other_file(tmp_path):
    page = report(bayescheck.post_prob(0.0, 1.0), tmp_path / "out.html").read_text(encoding="utf-8")
    assert re.findall(r'(?:src|href)="([a-z]*)', page) == ["data"]
    assert '<img alt="Bars of each model' in page


@pytest.mark.slow
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_million_observations_stay_under_two_megabytes(tmp_path, suffix):
    values = np.random.default_rng(1).normal(size=10**6)
    report(
        bayescheck.ttest(values, sequential=True, check_normality=True), tmp_path / f"o.{suffix}"
    )
    assert sum(path.stat().st_size for path in tmp_path.rglob("*.*")) < 2_000_000


@pytest.mark.parametrize(
    ("results", "name", "message"),
    [
        (bayescheck.bf(0.0, 1.0), "out.txt", "must end in"),
        (bayescheck.bf(0.0, 1.0), "nowhere/out.pdf", "there is no folder"),
        ([], "out.pdf", "1 to 200 results"),
        ([1.5], "out.pdf", "not a float"),
    ],
    ids=["suffix", "folder", "none", "number"],
)
def test_bad_arguments_are_refused(tmp_path, results, name, message):
    with pytest.raises(InputError, match=message):
        report(results, tmp_path / name)
