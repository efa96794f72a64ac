"""The further header rows that survey tools write, in which an answer option may be a number."""

import re

from bayescheck.core.errors import InputError
from bayescheck.data.cells import MISSING_NUMBERS, is_value

_DATES = ("startdate", "enddate")
_METADATA = {*_DATES, "recordeddate", "responseid", "respondentid", "collectorid"}


def survey_rows(header: list[str], following: list[list[str]]) -> int:
    """Count the extra header rows of a Qualtrics or SurveyMonkey export."""
    for count, row in enumerate(following, 1):
        if any(cell.startswith(('{"ImportId"', "{'ImportId'")) for cell in row):
            return count
    under, then = (dict(zip(map(_bare, header), row, strict=False)) for row in following)
    # Qualtrics describes its own columns, in the user's language.
    described = all(_is_prose(under.get(n, "")) and not _is_prose(then.get(n, "")) for n in _DATES)
    described &= under.get("startdate") != under.get("enddate")
    described &= header[:2] == ["StartDate", "EndDate"]
    repeated = any(_bare(under[name]) == name for name in _METADATA & set(under))
    # Its older exports call those columns V1, V2 and so on.
    renamed = {"responseid", *_DATES} <= set(map(_bare, following[0]))
    # SurveyMonkey leaves them empty.
    empty = all(under.get(name) == "" for name in ("respondentid", *_DATES))
    empty &= bool(then.get("respondentid")) and {"Respondent ID", "Start Date"} <= set(header)
    return int(described or repeated or renamed or empty)


def refuse_second_header(rows: dict[int, list[str]], missing: tuple[str, ...]) -> None:
    """Refuse a first row of data with questions or units where the rows under it have numbers."""
    if len(rows) < 4:
        return
    (number, first), *below = rows.items()
    words = []
    for place, cell in enumerate(first):
        if _is_word(cell) and cell not in missing:
            column = [row[place] for _, row in below if place < len(row) and row[place]]
            if len(column) > 2 and all(map(is_value, column)):
                words.append(cell)
    questions = [word for word in words if " " in word and word.endswith("?")]
    if questions or len(set(words)) >= max(2, sum(map(is_value, first))):
        raise InputError(
            f"Row {number} has {(questions or words)[0][:60]!r} above numbers, so it looks like "
            f"part of the header. Say where the data start: --rows {number + 1}: leaves it out, "
            f"--rows {number}: keeps it."
        )


def _is_word(cell: str) -> bool:
    return cell not in MISSING_NUMBERS and not is_value(cell)


def _is_prose(cell: str) -> bool:
    return _is_word(cell) and not re.search(r"\d", cell)


def _bare(name: str) -> str:
    return re.sub(r"[\s_]", "", name.casefold())
