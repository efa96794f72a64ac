"""PDF through Typst. All text goes in as string literals, so none of it is ever run."""

import re

import typst

from bayescheck.core.errors import InputError
from bayescheck_reports.document import Block, Document, Heading, Paragraph, Table, Text
from bayescheck_reports.figures.drawing import Drawing
from bayescheck_reports.writers import inline, layout

_PREAMBLE = """
#set page(margin: 1in, header: context align(right, counter(page).display()))
#set text(font: "New Computer Modern", size: 11pt, lang: "en", top-edge: 0.8em,
  bottom-edge: -0.2em, hyphenate: false)
#set par(leading: 1em, spacing: 1em)
#set sub(typographic: false, size: 0.7em)
#set super(typographic: false, size: 0.7em)
#show heading: set text(size: 11pt)
#show heading: set block(above: 1em, below: 1em)
#show heading.where(level: 1): set align(center)
#show heading.where(level: 3): set text(style: "italic")
#let mono(it) = text(font: "DejaVu Sans Mono", size: 8.5pt, it)
#let body(it) = par(first-line-indent: (amount: 0.5in, all: true), it)
#let lead(it) = block(sticky: true, body(it))
#let reference(it) = par(hanging-indent: 0.5in, it)
#let code(it) = block(inset: (left: 0.5in), above: 1.3em, par(leading: 0.4em, it))
#show "1/ν": box
#show "~": set text(font: "DejaVu Sans Mono")
#let exhibit(number, title, content, note, long) = block(
  width: 100%, breakable: long, above: 1.5em, below: 1.6em, {
  block(sticky: true, below: 0.9em, strong(number) + linebreak() + emph(title))
  set par(leading: 0.3em)
  content
  if note != [] { block(above: 0.8em, breakable: false, text(size: 10pt, note)) }
})
"""
_STYLES = {"i": "emph", "b": "strong", "sub": "sub", "sup": "super", "code": "mono"}
_PAPERS = {"letter": "us-letter", "a4": "a4"}


def files(document: Document, stem: str) -> tuple[bytes, dict[str, bytes]]:
    """Return a tagged PDF/A: under that standard a missing glyph is an error, not a box."""
    lines = [
        f"#set document(title: {_literal(inline.plain(document.title))})",
        f'#set page(paper: "{_PAPERS[document.paper]}")',
        _PREAMBLE,
        *(_block(block, document.paper) for block in document.blocks),
    ]
    source = "\n".join(lines).encode()
    try:
        # With the bundled fonts alone, the file is the same on every machine.
        return _compiled(source, system_fonts=False), {}
    except InputError:
        return _compiled(source, system_fonts=True), {}


def figure_file(drawing: Drawing) -> bytes:
    """Return one figure, in the PDF version that LaTeX includes without a warning.

    Matplotlib's own PDF takes longer to embed a font than to draw the figure.
    """
    source = f"#set page(width: auto, height: auto, margin: 0pt)\n#{_image(drawing)}"
    return typst.compile(
        source.encode(), ignore_system_fonts=True, pdf_standards="1.5", timestamp=0
    )


def _image(drawing: Drawing, options: str = "") -> str:
    return f'image(bytes({_literal(drawing.svg())}), format: "svg", {options})'


def _compiled(source: bytes, system_fonts: bool) -> bytes:
    try:
        return typst.compile(
            source, ignore_system_fonts=not system_fonts, pdf_standards="a-2b", timestamp=0
        )
    except typst.TypstError as error:
        advice = " Install a font that has it, or respell the name with the labels option."
        raise InputError(
            f"Cannot make the PDF: {error.message}." + advice * ("font" in error.message)
        ) from error


def _block(block: Block, paper: str) -> str:
    if isinstance(block, Heading):
        page = "#pagebreak(weak: true)\n" if block.new_page else ""
        return f"{page}#heading(level: {block.level}, {_text(block.text)})"
    if isinstance(block, Paragraph):
        return f"#{block.style}({_text(block.text)})"
    if isinstance(block, Table):
        body, is_long = _table(block, paper), len(block.rows) > layout.SHORT_TABLE
    else:
        body = _image(block.drawing, f"width: 100%, alt: {_literal(inline.plain(block.alt))}")
        is_long = False
    parts = (_literal(block.label), _text(block.title), body, _text(block.note))
    return f"#exhibit({', '.join(parts)}, {str(is_long).lower()})"


def _table(table: Table, paper: str) -> str:
    columns = layout.columns(table, paper)
    rule = "table.hline(stroke: 0.5pt)"
    header = ", ".join(f"table.cell(align: bottom, {_cell(cell)})" for cell in table.header)
    arguments = [
        f"columns: ({''.join(f'{share:.4f}fr, ' for share in columns.shares)})",
        f"align: ({', '.join(columns.sides)},)",
        f"stroke: none, inset: {layout.CELL_PADDING}pt",
        f"table.header({rule}, {header}, {rule})",
        *(_cell(cell) for row in table.rows for cell in row),
        rule,
    ]
    settings = f"set text(size: {columns.points}pt); set table.cell(breakable: false)"
    return f"{{ {settings}; table({', '.join(arguments)}) }}"


def _text(text: Text, longest: int = layout.LONGEST_IN_TEXT) -> str:
    parts = []
    for span in text:
        lines = (
            "#box()".join(f"#{_literal(piece)}" for piece in layout.breakable(line, longest))
            for line in span.text.split("\n")
        )
        part = "#linebreak()".join(lines)
        for style in span.styles:
            part = f"#{_STYLES[style]}[{part}]"
        parts.append(part)
    return f"[{''.join(parts)}]"


def _cell(text: Text) -> str:
    return _text(text, layout.LONGEST_IN_CELL)


def _literal(text: str) -> str:
    return '"' + re.sub(r'[\\"]', r"\\\g<0>", text) + '"'
