"""Citations, and the reference list that they build up."""

import functools
import tomllib
from pathlib import Path

from markupsafe import Markup, escape


class References:
    """The works that one report has cited."""

    def __init__(self) -> None:
        self._entries: dict[str, Markup] = {}

    def cite(self, *keys: str) -> str:
        """Return what goes between the parentheses, for keys of ``references.toml``."""
        for key in keys:
            self.add(_bibliography()[key]["entry"])
        return "; ".join(sorted(_bibliography()[key]["cite"] for key in keys))

    def add(self, entry: str) -> None:
        """List a work given as plain text, in our own formatting if it is one that we know."""
        known = {
            _authors_and_year(work["entry"]): work["entry"] for work in _bibliography().values()
        }
        name = _authors_and_year(entry)
        self._entries[name] = (
            Markup(known[name].replace("&", "&amp;")) if name in known else escape(entry)
        )

    def entries(self) -> list[Markup]:
        """Return the reference list in alphabetical order."""
        return [self._entries[name] for name in sorted(self._entries, key=_sorting_key)]


def _authors_and_year(entry: str) -> str:
    return entry.partition("). ")[0]


def _sorting_key(name: str) -> str:
    return name.replace("& ", "").casefold()


@functools.cache
def _bibliography() -> dict[str, dict[str, str]]:
    path = Path(__file__).with_name("templates") / "references.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))
