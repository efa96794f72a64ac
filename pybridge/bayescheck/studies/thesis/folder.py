"""Finding the thesis's data sets, which are other people's, in a folder that the user names."""

import os
import re
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from bayescheck.core.errors import InputError
from bayescheck.data.reader import read_data


class DataSet(NamedTuple):
    """A file with one of ``words`` in its name, and with these columns."""

    name: str
    words: tuple[str, ...]
    outcome: str
    group: str | None = None


KITCHEN_ROLLS = DataSet("Kitchen Rolls", ("kitchen",), "mean_NEO", "Sex")
READING = DataSet("Directed Reading Activities", ("reading",), "drp", "group")
EYE_MOVEMENTS = DataSet("Eye Movements", ("eye",), "CriticalRecall", "Condition")
INVISIBILITY = DataSet("Invisibility", ("invisibility",), "Mischief", "Cloak")
NBA = DataSet("NBA players", ("nba",), "Experience")
BOARD_GAMES = DataSet("Board games", ("bgg", "board", "geek"), "geek_rating")


class Folder:
    """The user's files. Each method raises ``InputError`` with the reason that it has no data."""

    def __init__(self, path: str | os.PathLike[str] | None) -> None:
        try:
            self.files = None if path is None else sorted(Path(path).expanduser().iterdir())
        except OSError as error:
            raise InputError(f"Cannot read the data folder {path}: {error.strerror}.") from error

    def file(self, data: DataSet) -> Path:
        """Return the one file whose name has a word that starts like one of the data set's."""
        if self.files is None:
            raise InputError("no data folder was named")
        pattern = re.compile(rf"(?<![a-z])({'|'.join(data.words)})", re.IGNORECASE)
        found = [f for f in self.files if f.name[0] not in ".~" and pattern.search(f.stem)]
        if not found:
            raise InputError(f"no file has {' or '.join(map(repr, data.words))} in its name")
        if len(found) > 1:
            raise InputError(f"it could be any of {', '.join(file.name for file in found)}")
        return found[0]

    def values(self, data: DataSet) -> pd.Series:
        """Return the outcome."""
        if data != NBA:
            return read_data(self.file(data), data.outcome).iloc[:, 0]
        # A rookie's zero years are written "R".
        years = read_data(self.file(data), labels=data.outcome).iloc[:, 0]
        try:
            return years.astype(object).replace("R", "0").astype("Float64")
        except ValueError as error:
            raise InputError(f"{data.outcome} holds text other than 'R' ({error})") from error

    def groups(self, data: DataSet) -> tuple[pd.Series, pd.Series]:
        """Return the two groups' outcomes, named and in alphabetical order, as in the thesis."""
        frame = read_data(self.file(data), data.outcome, labels=data.group or ())
        groups = [part.rename(level) for level, part in frame.iloc[:, 0].groupby(frame.iloc[:, 1])]
        if len(groups) != 2:
            raise InputError(f"{data.group} must have two levels, but has {len(groups)}")
        return groups[0], groups[1]
