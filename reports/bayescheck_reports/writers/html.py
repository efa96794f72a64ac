"""One self-contained HTML file."""

import base64
from html import escape

from bayescheck_reports.document import Block, Document, Heading, Paragraph, Table, Text
from bayescheck_reports.writers import inline, layout

_STYLE = """
@page { size: PAPER; margin: 1in; @top-right { content: counter(page) } }
body { font: 12pt/2 "Times New Roman", "Liberation Serif", serif; color: #000; background: #fff;
  max-width: 6.5in; margin: 1in auto; padding: 0 1em; overflow-wrap: break-word }
h1, h2, h3 { font-size: inherit; margin: 0; break-after: avoid }
h1 { text-align: center }
h3 { font-style: italic }
h1.new-page { break-before: page; margin-top: 2em }
p { margin: 0 }
p.lead { break-after: avoid }
p.body, p.lead { text-indent: .5in }
p.reference { padding-left: .5in; text-indent: -.5in }
p.code { margin: .4em 0 .8em .5in; line-height: 1.4; white-space: pre-wrap }
code { font: 9pt "DejaVu Sans Mono", Consolas, monospace }
sub, sup { font-size: 70%; line-height: 0 }
i i { font-style: normal }
figure { margin: 1em 0 1.5em; break-inside: avoid; overflow-x: auto }
figure.long { break-inside: auto }
figcaption > b { display: block }
img { display: block; width: 100% }
table { border-collapse: collapse; width: 100%; border-block: 1px solid; line-height: 1.3 }
thead { border-bottom: 1px solid }
th, td { padding: 4pt; font-weight: normal; text-align: left; vertical-align: top }
th { vertical-align: bottom }
.right { text-align: right }
.center { text-align: center }
.note { font-size: 10pt; line-height: 1.4; margin-top: .6em }
@media screen { table { min-width: 6in } }
table { table-layout: fixed }
@media print { body { margin: 0; padding: 0; max-width: none } }
"""


def files(document: Document, stem: str) -> tuple[bytes, dict[str, bytes]]:
    """Return the page, with its figures inside it."""
    lines = [
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(inline.plain(document.title))}</title>",
        f"<style>{_STYLE.replace('PAPER', document.paper)}</style>\n</head>\n<body>\n<main>",
        *(_block(block, document.paper) for block in document.blocks),
        "</main>\n</body>\n</html>\n",
    ]
    return "\n".join(lines).encode(), {}


def _block(block: Block, paper: str) -> str:
    if isinstance(block, Heading):
        style = ' class="new-page"' if block.new_page else ""
        return f"<h{block.level}{style}>{_text(block.text)}</h{block.level}>"
    if isinstance(block, Paragraph):
        return f'<p class="{block.style}">{_text(block.text)}</p>'
    style = ""
    if isinstance(block, Table):
        body = _table(block, paper)
        style = ' class="long"' if len(block.rows) > layout.SHORT_TABLE else ""
    else:
        image = base64.b64encode(block.drawing.svg().encode()).decode()
        alt = escape(inline.plain(block.alt))
        body = f'<img alt="{alt}" src="data:image/svg+xml;base64,{image}">'
    caption = f"<figcaption><b>{escape(block.label)}</b><i>{_text(block.title)}</i></figcaption>"
    note = f'<p class="note">{_text(block.note)}</p>' if block.note else ""
    return f"<figure{style}>{caption}\n{body}\n{note}</figure>"


def _table(table: Table, paper: str) -> str:
    columns = layout.columns(table, paper)

    def row(cells: tuple[Text, ...], tag: str) -> str:
        styles = ("" if side == "left" else f' class="{side}"' for side in columns.sides)
        pairs = zip(cells, styles, strict=True)
        return f"<tr>{''.join(f'<{tag}{style}>{_text(c)}</{tag}>' for c, style in pairs)}</tr>\n"

    widths = "".join(f'<col style="width: {share:.1%}">' for share in columns.shares)
    return (
        f'<table style="font-size: {columns.points}pt"><colgroup>{widths}</colgroup>\n'
        f"<thead>{row(table.header, 'th')}</thead>\n"
        f"<tbody>{''.join(row(cells, 'td') for cells in table.rows)}</tbody></table>"
    )


def _text(text: Text) -> str:
    parts = []
    for span in text:
        part = escape(span.text, quote=False)
        for style in span.styles:
            part = f"<{style}>{part}</{style}>"
        parts.append(part)
    return "".join(parts)
