"""Reading reports back, as a person would see them."""

import html
import re
import zipfile
from xml.etree import ElementTree

from matplotlib.text import Text

from bayescheck_reports.document import Figure, Heading, Paragraph, Table
from bayescheck_reports.reporting import compose
from bayescheck_reports.writers.inline import plain


def blocks(result, kind, **options):
    return [block for block in compose(result, **options).blocks if isinstance(block, kind)]


def prose(result, **options):
    return "\n".join(plain(block.text) for block in blocks(result, Heading | Paragraph, **options))


def cells(table: Table):
    return [[plain(cell) for cell in row] for row in (table.header, *table.rows)]


def lettering(figure: Figure):
    return [text for text in figure.drawing.figure().findobj(Text) if text.get_text()]


def html_text(path):
    return html.unescape(re.sub(r"<[^>]*>", "", path.read_text(encoding="utf-8")))


def word_text(path):
    with zipfile.ZipFile(path) as archive:
        return "".join(ElementTree.fromstring(archive.read("word/document.xml")).itertext())
