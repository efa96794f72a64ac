"""Classic public data sets, to try the analyses on."""

from pathlib import Path
from typing import TYPE_CHECKING

from bayescheck.data.names import find_name

if TYPE_CHECKING:
    import pandas as pd

PREFIX = "example:"
_FOLDER = Path(__file__).with_name("datasets")


def example(name: str) -> "pd.DataFrame":
    """Return a shipped data set. On the command line, write ``example:NAME`` for the file.

    The values are those of R's ``datasets`` package.

    - ``new_haven``: yearly mean temperature in °F, 1912 to 1971 (Vaux and Brinker, 1972).
    - ``old_faithful``: minutes of eruption and waiting (Härdle, 1991; Azzalini and Bowman, 1990).
    - ``sleep``: extra hours of sleep under two drugs (Cushny and Peebles, 1905; Student, 1908).
    - ``tooth_growth``: guinea pigs' odontoblasts by vitamin C (Crampton, 1947; Bliss, 1952).
    - ``iris``: flowers of three species (Anderson, 1935; Fisher, 1936).
    - ``mtcars``: road tests of 32 cars (Henderson and Velleman, 1981).

    >>> example("old_faithful").shape
    (272, 2)
    """
    from bayescheck.data.reader import read_data

    return read_data(PREFIX + name)


def example_path(name: str) -> Path:
    """Return the file that holds a shipped data set."""
    names = sorted(path.stem for path in _FOLDER.glob("*.csv"))
    return _FOLDER / f"{find_name(name, names, 'example')}.csv"
