"""The faster ways of making a report give what the plain ways would."""

import docx
import jinja2
import numpy as np

import bayescheck
from bayescheck_reports.document import Table, characters
from bayescheck_reports.template_cache import TemplateCache
from reports.reading import blocks


def test_every_word_paragraph_has_its_named_style(saved, tmp_path):
    word = docx.Document(bayescheck.report(saved("correlation"), tmp_path / "out.docx"))
    expected = "Heading 1,Heading 2,Body Text,Caption,Picture,Note,Code,Bibliography"
    assert {paragraph.style.name for paragraph in word.paragraphs} == set(expected.split(","))


def test_copied_word_rows_hold_their_own_values(tmp_path):
    result = bayescheck.ttest_from_stats(np.linspace(0, 12, 30), 30)
    (table,) = docx.Document(bayescheck.report(result, tmp_path / "out.docx")).tables
    (expected,) = blocks(result, Table)
    assert [[cell.text for cell in row.cells] for row in table.rows[1:]] == [
        list(map(characters, row)) for row in expected.rows
    ]


def test_a_stale_damaged_or_unwritable_template_cache_does_no_harm(tmp_path, monkeypatch):
    def render(source):
        loader = jinja2.DictLoader({"a": source})
        environment = jinja2.Environment(loader=loader, bytecode_cache=TemplateCache())
        return environment.get_template("a").render()

    monkeypatch.setenv("BAYESCHECK_CACHE", str(tmp_path))
    assert [render("one"), render("one"), render("two")] == ["one", "one", "two"]
    (entry,) = (tmp_path / "templates").iterdir()
    entry.write_bytes(entry.read_bytes()[:20])
    assert render("two") == "two"
    monkeypatch.setenv("BAYESCHECK_CACHE", str(entry))
    assert render("two") == "two"
