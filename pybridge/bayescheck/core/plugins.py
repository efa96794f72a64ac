"""Features that other packages add through entry points."""

import os
from collections.abc import Sequence
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from bayescheck.core.result import Result


def report(
    results: Result | Sequence[Result], path: str | os.PathLike[str], **options: Any
) -> Path:
    """Write an APA report of one result or several; the suffix picks HTML, PDF, Word or LaTeX.

    ``options`` go to the reporting plugin: see ``bayescheck_reports.report``.
    """
    plugins = entry_points(group="bayescheck.plugins", name="reports")
    if not plugins:
        raise ModuleNotFoundError("The reporting plugin is not registered. Reinstall bayescheck.")
    return plugins["reports"].load().report(results, path, **options)
