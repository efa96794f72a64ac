"""The document that every writer takes, and the small HTML subset that it is read from."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from bayescheck.core.errors import InputError

if TYPE_CHECKING:
    from bayescheck_reports.figures.drawing import Drawing

NBSP = "\N{NO-BREAK SPACE}"
_RELATION = re.compile(r"(?:^| )[=<>≤≥≠~×](?: |$)|(?<=CrI|HDI) (?=\[)|(?<=%) (?=CrI|HDI)")
_INTERVAL = re.compile(r"(?<=\d,) (?=[−\d.,]+\])")
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_STYLES = ("i", "b", "sub", "sup", "code")


@dataclass(frozen=True)
class Span:
    """A run of text. ``styles`` holds the names of the inline elements around it."""

    text: str
    styles: tuple[str, ...] = ()


Text = tuple[Span, ...]


@dataclass(frozen=True)
class Heading:
    """An APA heading of level 1 to 3."""

    level: int
    text: Text
    new_page: bool = False


@dataclass(frozen=True)
class Paragraph:
    """``style`` is ``body``, ``lead`` (kept with what follows), ``reference`` or ``code``."""

    text: Text
    style: str = "body"


@dataclass(frozen=True)
class Table:
    """``label`` is such as ``Table 2``."""

    label: str
    title: Text
    note: Text
    header: tuple[Text, ...]
    rows: tuple[tuple[Text, ...], ...]


@dataclass(frozen=True)
class Figure:
    """``label`` is such as ``Figure 2``."""

    label: str
    title: Text
    note: Text
    alt: Text
    drawing: "Drawing"


Block = Heading | Paragraph | Table | Figure


@dataclass(frozen=True)
class Document:
    """A whole report."""

    title: Text
    paper: str
    blocks: tuple[Block, ...]


def printable(text: str) -> str:
    """Spell out the control characters, which no format can hold."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def characters(text: Text) -> str:
    """Return the text without its styles."""
    return "".join(span.text for span in text)


def parse_text(markup: str) -> Text:
    """Read inline markup."""
    return _text(_tree(markup))


def parse_blocks(markup: str, drawings: Sequence["Drawing"]) -> tuple[Block, ...]:
    """Read a rendered template, numbering its tables and figures and the mentions of them."""
    root = _tree(markup)
    labels = _numbered(root)
    if stray := "".join([root.text or "", *(child.tail or "" for child in root)]).strip():
        raise InputError(f"A template has text outside any paragraph: {stray[:60]!r}.")
    return tuple(_block(element, labels, drawings) for element in root)


def _tree(markup: str) -> Element:
    source = f"<root>{printable(markup)}</root>"
    try:
        return ElementTree.fromstring(source)
    except ElementTree.ParseError as error:
        line = source.split("\n")[error.position[0] - 1].strip()
        problem = str(error).partition(":")[0]
        raise InputError(f"A template's markup is broken ({problem}) at {line[:200]!r}.") from error


def _numbered(root: Element) -> dict[Element, str]:
    """Let each ``<ref>`` name the next table or figure with its id, or else the last one."""
    labels: dict[Element, str] = {}
    counts: Counter[str] = Counter()
    latest: dict[str, str] = {}
    waiting: dict[str, list[Element]] = {}
    for element in root.iter():
        if element.tag == "ref":
            waiting.setdefault(element.get("to", ""), []).append(element)
        elif element.tag in ("table", "figure"):
            name, own_label = element.get("id", ""), element.get("label")
            counts[element.tag] += not own_label
            label = own_label or f"{element.tag.title()}{NBSP}{counts[element.tag]}"
            latest[name] = labels[element] = label
            for mention in waiting.pop(name, ()):
                mention.text = latest[name]
    for name, mentions in waiting.items():
        if name not in latest:
            raise InputError(f"A template refers to {name!r}, which is no table's or figure's id.")
        for mention in mentions:
            mention.text = latest[name]
    return labels


def _block(element: Element, labels: Mapping[Element, str], drawings: Sequence["Drawing"]) -> Block:
    if element.tag in ("h1", "h2", "h3"):
        return Heading(int(element.tag[1]), _text(element), element.get("class") == "new-page")
    if element.tag == "p":
        style = element.get("class", "body")
        return Paragraph(_text(element), style if style in ("lead", "reference") else "body")
    if element.tag == "pre":
        return Paragraph((Span("".join(element.itertext()).strip(), ("code",)),), "code")
    title, note = _text(element.find("caption")), _text(element.find("note"))
    note = (Span("Note.", ("i",)), Span(" "), *note) if note else ()
    if element.tag == "figure":
        drawing = drawings[int(element.attrib["src"])]
        return Figure(labels[element], title, note, _text(element.find("alt")), drawing)
    if element.tag == "table":
        rows = [tuple(map(_text, row)) for row in element.iter("tr")]
        if len(rows) < 2 or len(set(map(len, rows))) != 1:
            raise InputError(f"{labels[element]} needs a header and rows, all of one length.")
        return Table(labels[element], title, note, rows[0], tuple(rows[1:]))
    raise InputError(f"A template uses <{element.tag}>. Use h1, h2, h3, p, pre, table or figure.")


def _text(element: Element | None) -> Text:
    """Collapse white space as HTML does, and keep each equation on one line."""
    spans: list[Span] = []
    for span in _spans(element, ()) if element is not None else ():
        text = span.text
        if spans and spans[-1].styles == span.styles:
            text = spans.pop().text + text
        text = re.sub(r"[ \t\r\n]+", " ", text)
        if not spans or spans[-1].text.endswith(" "):
            text = text.lstrip(" ")
        if text:
            spans.append(replace(span, text=text))
    if spans:
        spans[-1] = replace(spans[-1], text=spans[-1].text.rstrip(" "))
    return tuple(_bound(span) for span in spans if span.text)


def _bound(span: Span) -> Span:
    text = _RELATION.sub(lambda match: match[0].replace(" ", NBSP), span.text)
    return replace(span, text=_INTERVAL.sub(NBSP, text))


def _spans(element: Element, styles: tuple[str, ...]) -> Iterator[Span]:
    yield Span(element.text or "", styles)
    for child in element:
        if child.tag not in (*_STYLES, "ref"):
            raise InputError(f"A template uses <{child.tag}> in text. Use {', '.join(_STYLES)}.")
        yield from _spans(child, styles if child.tag == "ref" else (*styles, child.tag))
        yield Span(child.tail or "", styles)
