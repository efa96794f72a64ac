"""Word through python-docx, with named styles that an author can restyle."""

import copy
import io
import itertools
import zipfile
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.table import WD_ALIGN_VERTICAL
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Inches, Pt, RGBColor

from bayescheck_reports.document import Document, Figure, Heading, Paragraph, Table, Text
from bayescheck_reports.settings import PAPER_INCHES
from bayescheck_reports.writers import inline, layout

_FONT, _CODE_FONT = "Times New Roman", "Courier New"
_HALF_INCH = Inches(0.5)
_KEPT = {"keep_with_next": True}
_PARAGRAPH_STYLES = {
    "body": "Body Text",
    "lead": "Body Text",
    "reference": "Bibliography",
    "code": "Code",
}
# Each style's size in points, and what it changes of a plain double-spaced paragraph.
_STYLES: dict[str, tuple[int, dict[str, Any]]] = {
    "Normal": (12, {}),
    "Body Text": (12, {"first_line_indent": _HALF_INCH}),
    "Heading 1": (12, {"alignment": WD_ALIGN_PARAGRAPH.CENTER, **_KEPT}),
    "Heading 2": (12, _KEPT),
    "Heading 3": (12, _KEPT),
    "Caption": (12, {"line_spacing": 1.5, **_KEPT}),
    "Bibliography": (12, {"left_indent": _HALF_INCH, "first_line_indent": -_HALF_INCH}),
    "Code": (9, {"left_indent": _HALF_INCH, "line_spacing": 1, "space_after": Pt(12)}),
    "Picture": (12, {"line_spacing": 1}),
    "Table Text": (10, {"line_spacing": 1, "space_before": Pt(3), "space_after": Pt(3)}),
    "Note": (
        10,
        {"line_spacing": 1.15, "space_before": Pt(6), "space_after": Pt(18), "keep_together": True},
    ),
}


def files(document: Document, stem: str) -> tuple[bytes, dict[str, bytes]]:
    """Return the ``.docx`` file."""
    word = _blank(document)
    for block in document.blocks:
        if isinstance(block, Heading):
            heading = _fill(_add_paragraph(word, f"Heading {block.level}"), block.text)
            heading.paragraph_format.page_break_before = block.new_page
        elif isinstance(block, Paragraph):
            paragraph = _fill(_add_paragraph(word, _PARAGRAPH_STYLES[block.style]), block.text)
            paragraph.paragraph_format.keep_with_next = block.style == "lead"
        else:
            label = _add_paragraph(word, "Caption")
            label.add_run(block.label).bold = True
            label.paragraph_format.space_before = Pt(6)
            _fill(_add_paragraph(word, "Caption"), block.title, italic=True)
            if isinstance(block, Table):
                _add_table(word, block, document.paper)
            else:
                _add_figure(word, block, document.paper)
            _fill(_add_paragraph(word, "Note"), block.note)
    return _without_dates(word), {}


def _blank(document: Document) -> Any:
    word: Any = docx.Document()
    _drop_unused(word)
    properties = word.core_properties
    properties.title = inline.plain(document.title)[:255]
    properties.author = properties.comments = ""
    for name, (size, changes) in _STYLES.items():
        known = name in word.styles
        style = word.styles[name] if known else word.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        # The default headings name the theme's fonts, which would outrank ours.
        style.element._remove_rPr()
        style.font.name, style.font.size, style.font.color.rgb = _FONT, Pt(size), RGBColor(0, 0, 0)
        style.font.bold, style.font.italic = name.startswith("Heading"), name == "Heading 3"
        usual = {"line_spacing": 2, "space_before": 0, "space_after": 0, "widow_control": True}
        for attribute, value in (usual | changes).items():
            setattr(style.paragraph_format, attribute, value)
    page = word.sections[0]
    page.page_width, page.page_height = map(Inches, PAPER_INCHES[document.paper])
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Inches(1)
    header = page.header.paragraphs[0]
    header.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    header._p.append(_element("fldSimple", _element("r"), instr="PAGE"))
    return word


def _drop_unused(word: Any) -> None:
    """Drop the default file's table styles and Word 2007 copy: 700 kB to search and to compress."""
    styles = word.styles.element
    for style in styles.xpath("w:style[@w:type='table' and w:tblStylePr]"):
        styles.remove(style)
    for key, relation in list(word.part.rels.items()):
        if relation.reltype.endswith("/stylesWithEffects"):
            del word.part.rels[key]


def _add_paragraph(word: Any, style: str) -> Any:
    """Name the style by its id, as python-docx would search every style twice."""
    paragraph = word.add_paragraph()
    paragraph._p.style = style.replace(" ", "")
    return paragraph


def _fill(paragraph: Any, text: Text, italic: bool = False) -> Any:
    for span in text:
        font = paragraph.add_run(span.text).font
        if italic != ("i" in span.styles):
            font.italic = True
        for style, attribute in (("b", "bold"), ("sub", "subscript"), ("sup", "superscript")):
            if style in span.styles:
                setattr(font, attribute, True)
        if "code" in span.styles:
            font.name = _CODE_FONT
    return paragraph


def _add_figure(word: Any, figure: Figure, paper: str) -> None:
    paragraph = _add_paragraph(word, "Picture")
    paragraph.paragraph_format.keep_with_next = bool(figure.note)
    image = io.BytesIO(figure.drawing.png())
    picture = paragraph.add_run().add_picture(image, width=Inches(layout.line_inches(paper)))
    picture._inline.attrib.update({f"dist{edge}": "0" for edge in "TBLR"})
    picture._inline.docPr.set("descr", inline.plain(figure.alt))


def _add_table(word: Any, table: Table, paper: str) -> None:
    columns = layout.columns(table, paper)
    grid = word.add_table(0, len(table.header))
    grid.autofit = False
    for column, share in zip(grid.columns, columns.shares, strict=True):
        column.width = Inches(share * layout.line_inches(paper))
    padding = {"w": str(round(20 * layout.CELL_PADDING)), "type": "dxa"}
    margins = _element("tblCellMar", _element("left", **padding), _element("right", **padding))
    grid._tbl.tblPr.insert_element_before(margins, "w:tblLook")
    last, patterns = len(table.rows), dict[object, Any]()
    for index, texts in enumerate((table.header, *table.rows)):
        edges = ("top", "bottom") if index == 0 else ("bottom",) if index == last else ()
        is_kept = last <= layout.SHORT_TABLE or not 2 <= index < last - 1
        look = edges, is_kept, tuple(tuple(span.styles for span in text) for text in texts)
        if look not in patterns:
            patterns[look] = _add_row(grid, texts, columns, edges, is_kept)
            continue
        # Copying a row that looks the same is several times faster than formatting a new one.
        grid._tbl.append(row := copy.deepcopy(patterns[look]))
        for run, span in zip(row.xpath(".//w:r"), itertools.chain(*texts), strict=True):
            run.text = span.text


def _add_row(
    grid: Any, texts: tuple[Text, ...], columns: layout.Columns, edges: tuple[str, ...], kept: bool
) -> Any:
    row, is_header = grid.add_row(), "top" in edges
    flags = ("cantSplit", "tblHeader") if is_header else ("cantSplit",)
    row._tr.get_or_add_trPr().extend(map(_element, flags))
    for cell, text, side in zip(row.cells, texts, columns.sides, strict=True):
        if edges:
            rules = (_element(edge, val="single", sz="4", color="000000") for edge in edges)
            cell._tc.get_or_add_tcPr().append(_element("tcBorders", *rules))
        if is_header:
            cell.vertical_alignment = WD_ALIGN_VERTICAL.BOTTOM
        paragraph = _fill(cell.paragraphs[0], text)
        paragraph._p.style = "TableText"
        paragraph.alignment = getattr(WD_ALIGN_PARAGRAPH, side.upper())
        paragraph.paragraph_format.keep_with_next = kept
        for run in paragraph.runs:
            run.font.size = Pt(columns.points)
    return row._tr


def _element(name: str, *children: Any, **attributes: str) -> Any:
    element = OxmlElement(f"w:{name}", {qn(f"w:{k}"): v for k, v in attributes.items()})
    element.extend(children)
    return element


def _without_dates(word: Any) -> bytes:
    """Repack the archive, whose entries would otherwise carry the time of writing."""
    dated, undated = io.BytesIO(), io.BytesIO()
    word.save(dated)
    with zipfile.ZipFile(dated) as source, zipfile.ZipFile(undated, "w") as target:
        for name in source.namelist():
            target.writestr(zipfile.ZipInfo(name), source.read(name), zipfile.ZIP_DEFLATED)
    return undated.getvalue()
