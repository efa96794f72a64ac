"""Table layout and line breaks, decided once so that every format looks alike."""

import re
import unicodedata
from dataclasses import dataclass

from bayescheck_reports.document import NBSP, Table, Text, characters
from bayescheck_reports.settings import PAPER_INCHES

# A table with more rows than this may run over pages.
SHORT_TABLE = 16
CELL_PADDING = 4.0
# Words with more characters than these may be broken anywhere.
LONGEST_IN_CELL, LONGEST_IN_TEXT = 22, 64

_POINT_SIZES = (10, 9, 8, 7)


@dataclass(frozen=True)
class Columns:
    """Each column's share of the line, the side that it keeps to, and the font size that fits."""

    shares: tuple[float, ...]
    sides: tuple[str, ...]
    points: int


def line_inches(paper: str) -> float:
    """Return the width between the one-inch margins."""
    return PAPER_INCHES[paper][0] - 2


def breakable(text: str, longest: int) -> list[str]:
    """Cut ``text`` inside its very long words, where a line may then break."""
    pieces = [""]
    for word in re.split("( )", text):
        is_long = max(map(len, word.split(NBSP))) > longest or len(word) > 2 * longest
        step = 4 if is_long else len(word) + 1
        first, *others = [word[start : start + step] for start in range(0, len(word), step)] or [""]
        pieces[-1] += first
        pieces += others
    return pieces


def columns(table: Table, paper: str) -> Columns:
    """Give each column room for its longest word, and share the rest by what each could use."""
    least, most, sides = [], [], ["left"]
    for index, (title, *cells) in enumerate(zip(table.header, *table.rows, strict=True)):
        texts = [text for text in map(characters, cells) if text not in ("", "—")]
        numbers = sum(bool(re.match(r"BF|[<>≤≥\[\s−.]*[\d∞]", text)) for text in texts)
        if index:
            # Words set flush left would touch a column of numbers before them.
            words_side = "left" if sides[-1] == "left" else "center"
            sides.append("right" if 2 * numbers >= len(texts) else words_side)
        least.append(max(map(_longest_word, (title, *cells))))
        most.append(max([least[-1], 0.6 * _ems(characters(title)), *map(_ems, texts)]))
    room = 72 * line_inches(paper) - 2 * CELL_PADDING * len(least)
    comfortable = sum(max(low, min(high, 8)) for low, high in zip(least, most, strict=True))
    points = next((size for size in _POINT_SIZES if size * comfortable <= room), _POINT_SIZES[-1])
    spare = room / points - sum(least)
    wanted = sum(most) - sum(least)
    given = min(max(spare, 0) / wanted, 1) if wanted else 0
    extra = max(spare - wanted, 0) / len(least)
    widths = [
        points * (low + given * (high - low) + extra) + 2 * CELL_PADDING
        for low, high in zip(least, most, strict=True)
    ]
    return Columns(tuple(width / sum(widths) for width in widths), tuple(sides), points)


def _longest_word(text: Text) -> float:
    words = characters(text).split(" ")
    return max(8 if len(breakable(word, LONGEST_IN_CELL)) > 1 else _ems(word) for word in words)


def _ems(text: str) -> float:
    """Estimate a text's width in a serif font, erring on the wide side."""

    def width(character: str) -> float:
        if unicodedata.east_asian_width(character) in "WF" or character in "—%MW":
            return 1.0
        if character.isupper() or character in "mw=<>×−+&#":
            return 0.8
        return 0.34 if character in " \N{NO-BREAK SPACE}.,:;[]()il" else 0.52

    return sum(map(width, text))
