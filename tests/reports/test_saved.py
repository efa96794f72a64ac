import re
import tomllib
from pathlib import Path

import pytest

from bayescheck_reports.document import Figure, Paragraph, Table, characters
from bayescheck_reports.reporting import compose, write
from bayescheck_reports.writers.inline import plain

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text(encoding="utf-8"))
REGISTERED = PROJECT["project"]["entry-points"]["bayescheck.results"]
KINDS = sorted({*REGISTERED, *(path.stem for path in Path(__file__).with_name("saved").iterdir())})


@pytest.mark.parametrize("kind", KINDS)
def test_a_saved_result_of_each_kind_still_makes_a_report(saved, tmp_path, kind):
    assert saved(kind).kind == kind
    document = compose(saved(kind))
    assert write(document, tmp_path / "out.pdf").read_bytes().startswith(b"%PDF")

    said = ""
    for block in document.blocks:
        if isinstance(block, Paragraph) and block.style in ("body", "lead"):
            said += plain(block.text) + "\n"
        elif isinstance(block, Table | Figure):
            assert block.label.replace("\xa0", " ") in said, "each is mentioned before it appears"
            said += plain(block.note) + "\n"
            assert characters(block.title)
            assert isinstance(block, Table) or characters(block.alt)
    assert not re.search(r"\bNone\b|\bnan\b|\binf\b|&#|&lt;| [,;] | \.\s|\de[-+]\d| -\d", said)

    cited = set(re.findall(r"([A-Z]\w+)(?: et al\.|(?:,? &? ?[A-Z]\w+)*), (?:\d{4}|n\.d\.)", said))
    listed = {
        plain(b.text).split(",")[0]
        for b in document.blocks
        if getattr(b, "style", "") == "reference"
    }
    assert cited == listed
