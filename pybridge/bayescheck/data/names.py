"""Finding what a user named among a file's columns, sheets or levels."""

import unicodedata

from bayescheck.core.errors import InputError, suggestion


def position_of(typed: str, names: list[str], what: str) -> int:
    """Find ``typed`` in ``names``: exactly or, failing that, whatever its case and spacing."""
    for spelling in (str, loose):
        found = [i for i, name in enumerate(names) if spelling(name) == spelling(str(typed))]
        if len(found) == 1:
            return found[0]
        if found:
            places = " and ".join(str(position + 1) for position in found)
            count = "Two" if len(found) == 2 else len(found)
            raise InputError(
                f"{count} {what}s are called {typed!r} (numbers {places}). Rename all but one."
            )
    raise InputError(f"There is no {what} called {typed!r}. {suggestion(str(typed), names)}")


def find_name(typed: str, names: list[str], what: str) -> str:
    """Return the one of ``names`` that ``typed`` stands for."""
    return names[position_of(typed, names, what)]


def loose(name: str) -> str:
    """Return a name without its case and its stray spaces."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
