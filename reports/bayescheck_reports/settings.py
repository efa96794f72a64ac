"""What an author may set about a report."""

import dataclasses
import math
import numbers
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from bayescheck.core.errors import InputError, suggestion

PAPER_INCHES = {"letter": (8.5, 11.0), "a4": (8.27, 11.69)}
# What software cannot know. Each is printed as written, or left out.
AUTHOR_FIELDS = ("prior_rationale", "stopping_rule", "exclusions", "availability")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The options of ``report``, checked."""

    title: str = "Results"
    labels: Mapping[str, str] = field(default_factory=dict)
    prior_odds: float | None = None
    prior_rationale: str = ""
    stopping_rule: str = ""
    exclusions: str = ""
    availability: str = ""
    paper: str = "letter"
    templates: str | os.PathLike[str] | None = None

    @classmethod
    def names(cls) -> list[str]:
        """Return the options' names."""
        return [option.name for option in dataclasses.fields(cls)]

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> Self:
        """Check the options' names too."""
        for name in options:
            if name not in cls.names():
                raise InputError(f"There is no option {name!r}. {suggestion(name, cls.names())}")
        return cls(**{name: value for name, value in options.items() if value is not None})

    def __post_init__(self) -> None:
        for name in ("title", "paper", *AUTHOR_FIELDS):
            _require_text(name, getattr(self, name))
        if not isinstance(self.labels, Mapping):
            raise InputError(f"'labels' must map names to text, not be {self.labels!r:.60}.")
        for key, value in self.labels.items():
            _require_text(f"labels.{key}", value)
        object.__setattr__(self, "labels", {str(key): text for key, text in self.labels.items()})
        if not self.title.strip():
            raise InputError("'title' must not be empty.")
        if self.paper not in PAPER_INCHES:
            raise InputError(f"'paper' must be 'letter' or 'a4', not {self.paper!r}.")
        odds: Any = 1 if self.prior_odds is None else self.prior_odds
        if isinstance(odds, bool) or not (
            isinstance(odds, numbers.Real) and 0 < float(odds) < math.inf
        ):
            raise InputError(f"'prior_odds' must be a positive number, not {odds!r}.")
        folder = self.templates
        if folder is not None and not (
            isinstance(folder, str | os.PathLike) and Path(folder).is_dir()
        ):
            raise InputError(f"'templates' must be a folder, and {str(folder)!r} is not one.")


def _require_text(name: str, value: object) -> None:
    if not isinstance(value, str):
        raise InputError(f"'{name}' must be text, not {value!r:.60}.")
