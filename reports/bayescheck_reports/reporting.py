"""One call from results to a document."""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from bayescheck.cli.output import check_output
from bayescheck.core.errors import InputError
from bayescheck.core.files import write_atomically
from bayescheck.core.result import Result
from bayescheck_reports.analyses import Analyses, Section, with_prior_odds
from bayescheck_reports.document import Document
from bayescheck_reports.rendering import Manuscript
from bayescheck_reports.settings import Settings

MOST_RESULTS = 200

_WRITERS = {".html": "html", ".htm": "html", ".pdf": "pdf", ".docx": "word", ".tex": "latex"}

Results = Result | Iterable[Result] | Mapping[str, Result]


def report(results: Results, path: str | os.PathLike[str], **options: Any) -> Path:
    """Write an APA 7 Results section. The suffix picks HTML, PDF, Word or LaTeX.

    Args:
        results: One result, a list of them, or a dictionary from headings to results.
        path: Ends in ``.html``, ``.pdf``, ``.docx`` or ``.tex``. LaTeX's figures go in a folder
            beside it. If anything fails, a file that is already there stays as it was.
        title: The first heading; ``"Results"`` by default.
        labels: What to call columns, groups and models, such as ``{"rt": "response time"}``.
        prior_odds: Odds of H1 to H0, in place of each result's own.
        prior_rationale, stopping_rule, exclusions, availability: The author's own sentences.
        paper: ``"letter"`` or ``"a4"``.
        templates: A folder whose files replace the built-in templates of the same names.

    >>> import bayescheck, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     report(bayescheck.ttest_from_stats(2.5, 30), f"{folder}/results.docx").name
    'results.docx'
    """
    check_path(path)
    return write(compose(results, **options), path)


def compose(results: Results, **options: Any) -> Document:
    """Return the report as a document that any writer takes."""
    given = {name: value for name, value in options.items() if value is not None}
    settings = Settings.of(_kept_options(results) | given)
    odds = given.get("prior_odds")
    sections = [
        (heading, with_prior_odds(result, odds)) for heading, result in sections_of(results)
    ]
    return Manuscript(settings).document(sections)


def check_path(
    path: str | os.PathLike[str], option: str = "the path", taken: Sequence[str] = ()
) -> None:
    """Refuse, before any work, a path that no report can be written to."""
    if Path(path).suffix.lower() not in _WRITERS:
        raise InputError(f"Cannot use {option} {path}: it must end in .html, .pdf, .docx or .tex.")
    check_output(option, os.fspath(path), list(taken))


def write(document: Document, path: str | os.PathLike[str]) -> Path:
    """Make every file in memory first, and write the main one last."""
    target = Path(path).expanduser()
    writer = import_module(f"bayescheck_reports.writers.{_WRITERS[target.suffix.lower()]}")
    content, companions = writer.files(document, target.stem)
    for name, companion in companions.items():
        try:
            (target.parent / name).parent.mkdir(exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot make the folder for {name}: {error.strerror}.") from error
        write_atomically(target.parent / name, companion)
    return write_atomically(target, content)


def _kept_options(results: Results) -> dict[str, Any]:
    """Return the options that an analysis file left with its results."""
    options: dict[str, Any] = dict(results.options) if isinstance(results, Analyses) else {}
    if "templates" in options and not Path(folder := str(options["templates"])).is_dir():
        warnings.warn(
            f"There is no folder {folder}, so the built-in wording is used.", stacklevel=4
        )
        del options["templates"]
    return options


def sections_of(results: Results) -> list[Section]:
    """Return each result, with its heading if it has one."""
    sections: list[tuple[str | None, Any]]
    if isinstance(results, Analyses):
        sections = results.sections()
    elif isinstance(results, Mapping):
        sections = [(str(heading), result) for heading, result in results.items()]
    elif isinstance(results, Iterable) and not isinstance(results, Result | str):
        sections = [(None, result) for result in results]
    else:
        sections = [(None, results)]
    if not 0 < len(sections) <= MOST_RESULTS:
        raise InputError(f"A report takes 1 to {MOST_RESULTS} results, not {len(sections):,}.")
    for _, result in sections:
        if not isinstance(result, Result):
            raise InputError(
                f"A report takes results of bayescheck, not a {type(result).__name__}."
            )
    return sections
