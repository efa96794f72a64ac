"""Choosing one table from a file that holds several."""

from collections.abc import Callable

from bayescheck.core.errors import InputError
from bayescheck.data.cells import is_number
from bayescheck.data.names import find_name, loose
from bayescheck.data.table import Options


def choose(names: list[str], options: Options, what: str, words: Callable[[str], set[str]]) -> str:
    """Return the table that was asked for, or else the only one with the wanted columns.

    ``words`` gives a table's column names or top cells, and nothing for an empty table.
    """
    if options.sheet is not None:
        asked = str(options.sheet)
        if asked not in names and asked.isdecimal() and 1 <= int(asked) <= len(names):
            return names[int(asked) - 1]
        return find_name(asked, names, what)
    filled = {name: set(map(loose, found)) for name in names if (found := words(name))}
    if not filled:
        raise InputError(f"There are no observations: the file has no {what} with data.")
    wanted = set(map(loose, options.wanted))
    fitting = [name for name, found in filled.items() if wanted <= found] or list(filled)
    # Beside a sheet of data, a sheet of notes is no choice.
    fitting = [name for name in fitting if any(map(is_number, filled[name]))] or fitting
    if len(fitting) > 1:
        raise InputError(
            f"The file has several {what}s with data: {', '.join(map(repr, fitting))}. "
            "Choose one with --sheet."
        )
    return fitting[0]
