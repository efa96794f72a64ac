"""A result in one sentence, for a manuscript's running text."""

import os
from dataclasses import dataclass

from bayescheck.core.errors import InputError
from bayescheck.core.result import Result
from bayescheck_reports.names import Labels
from bayescheck_reports.rendering import Manuscript
from bayescheck_reports.settings import Settings
from bayescheck_reports.writers import inline


@dataclass(frozen=True, repr=False)
class Sentence:
    """One sentence in three notations. It prints as text, and shows as Markdown in a notebook."""

    text: str
    markdown: str
    latex: str

    def __repr__(self) -> str:
        return self.text

    def _repr_markdown_(self) -> str:
        return self.markdown


def sentence(
    result: Result, *, labels: Labels = None, templates: str | os.PathLike[str] | None = None
) -> Sentence:
    """Return the result's APA sentence, worded as in its report.

    >>> import bayescheck
    >>> print(sentence(bayescheck.ttest_from_stats(4.06, 10)).text[:31])
    The data gave strong evidence t
    """
    if not isinstance(result, Result):
        raise InputError(f"A sentence takes one result, not a {type(result).__name__}.")
    text = Manuscript(Settings.of({"labels": labels, "templates": templates})).sentence(result)
    return Sentence(inline.plain(text), inline.markdown(text), inline.latex(text))
