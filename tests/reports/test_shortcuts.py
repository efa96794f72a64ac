"""The faster ways of making a report give what the plain ways would."""

import io

import docx
import jinja2
import numpy as np
import pytest
from PIL import Image

import bayescheck
from bayescheck_reports.figures.png import png
from bayescheck_reports.template_cache import TemplateCache


def test_a_png_holds_its_pixels_and_resolution():
    pixels = np.random.default_rng(1).integers(256, size=(5, 7, 4), dtype=np.uint8)
    image = Image.open(io.BytesIO(png(pixels, 300)))
    assert np.array_equal(image, pixels)
    assert image.info["dpi"] == pytest.approx((300, 300), abs=0.01)


def test_every_word_paragraph_has_its_named_style(saved, tmp_path):
    word = docx.Document(bayescheck.report(saved("correlation"), tmp_path / "out.docx"))
    expected = "Heading 1,Heading 2,Body Text,Caption,Picture,Note,Code,Bibliography"
    assert {paragraph.style.name for paragraph in word.paragraphs} == set(expected.split(","))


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
