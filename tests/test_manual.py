"""Runs the examples of the README and the manual, each page in an empty folder."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?:<!-- needs: (\w+) -->\n)?```(python|sh)\n(.*?)```", re.DOTALL)


def script(page, with_outside_programs):
    """Join a page's Python blocks and `bayescheck` commands into one program."""
    parts = []
    for needs, language, code in BLOCK.findall(page.read_text()):
        if needs and not with_outside_programs:
            continue
        if language == "python":
            parts.append(code)
            continue
        for line in code.replace("\\\n", " ").splitlines():
            if line.startswith("bayescheck "):
                parts.append(f"__import__('subprocess').run({line!r}, shell=True, check=True)")
    return "\n".join(parts)


def runs():
    for page in PAGES:
        if script(page, False):
            yield pytest.param(page, False, marks=pytest.mark.slow, id=page.stem)
        if script(page, True) != script(page, False):
            marks = [pytest.mark.r, pytest.mark.cmdstan]
            yield pytest.param(page, True, marks=marks, id=f"{page.stem}-whole")


@pytest.mark.parametrize(("page", "with_outside_programs"), list(runs()))
def test_examples_run(page, with_outside_programs, tmp_path):
    (tmp_path / "page_examples.py").write_text(script(page, with_outside_programs))
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    run = subprocess.run(
        [sys.executable, "page_examples.py"],
        cwd=tmp_path,
        env=os.environ | {"PATH": path, "MPLBACKEND": "agg"},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
