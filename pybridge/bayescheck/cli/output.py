"""Where a command's result goes: the terminal, JSON, CSV, a saved file or a report."""

import argparse
import io
import os
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from bayescheck.core.errors import InputError

if TYPE_CHECKING:
    from bayescheck.core.result import Result

REPORT_SUFFIXES = (".html", ".htm", ".pdf", ".docx", ".tex")
# Any other suffix would promise a format that the file does not have.
_FORMATS = {"--csv": ("CSV", (".csv", ".txt", "")), "--save": ("JSON", (".json", ""))}


def add_arguments(parser: argparse.ArgumentParser, *, report: bool) -> None:
    """Add the options that every command shares."""
    group = parser.add_argument_group("output")
    group.add_argument("--json", action="store_true", help="print the result as strict JSON")
    group.add_argument("--csv", metavar="OUT", help="write the main numbers to a CSV file")
    group.add_argument(
        "--save", metavar="OUT", help="save the whole result, to load or report later"
    )
    if report:
        group.add_argument(
            "--report",
            dest="report_path",
            metavar="OUT",
            help="write an APA report: .html, .pdf, .docx or .tex",
        )


def tolerate_narrow_terminals() -> None:
    """Print escapes, instead of failing, where the terminal has no Greek letters."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


@contextmanager
def plain_warnings() -> Iterator[None]:
    """Show warnings without the line of Python that raised them."""
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: print(
            f"bayescheck: warning: {message}", file=sys.stderr
        )
        yield


class Outputs(NamedTuple):
    """What the user asked to get."""

    json: bool
    csv: str | None
    save: str | None
    report: str | None

    @classmethod
    def checked(cls, args: argparse.Namespace) -> Self:
        """Refuse, before any work, a path that cannot be written or that would destroy an input."""
        others = dict(vars(args))
        wanted = cls(*(others.pop(key, None) for key in ("json", "csv", "save", "report_path")))
        if wanted.report is not None and not wanted.report.lower().endswith(REPORT_SUFFIXES):
            raise InputError(f"--report {wanted.report} must end in .html, .pdf, .docx or .tex.")
        # Any argument that names an existing file may be an input.
        names = _strings(list(others.values()))
        taken = [name for name in names if isinstance(_identity(name), tuple)]
        paths = {"--csv": wanted.csv, "--save": wanted.save, "--report": wanted.report}
        for option, path in paths.items():
            if path is not None:
                check_output(option, path, taken)
                _check_suffix(option, path)
                taken.append(path)
        return wanted

    def deliver(self, result: "Result") -> None:
        """Print the result, then write the files."""
        if self.json:
            import json

            print(json.dumps(result.to_dict(), indent=2, allow_nan=False), flush=True)
        else:
            print(result, flush=True)
        if self.csv:
            from bayescheck.core.files import write_atomically

            write_atomically(self.csv, csv_bytes(result.records()))
            _announce(self.csv)
        if self.save:  # the report then reuses that work
            from bayescheck.core.storage import credit, save

            result = credit(result.completed(), result.saved_with)
            save(result, self.save)
            _announce(self.save)
        if self.report:
            from bayescheck.core.plugins import report

            report(result, self.report)
            _announce(self.report)


def check_output(option: str, path: str, taken: list[str]) -> None:
    """Refuse an output path that cannot be written, or that is one of the files in ``taken``."""
    from pathlib import Path

    problem = None
    try:
        target = Path(path).expanduser().resolve()
        if target.is_dir():
            problem = "that is a folder"
        elif target.exists() and not target.is_file():
            problem = "that is not a regular file"
        elif not target.parent.is_dir():
            problem = f"there is no folder {target.parent}"
        elif not all(os.access(p, os.W_OK) for p in (target, target.parent) if p.exists()):
            problem = "you may not write there"
        elif _identity(path) in map(_identity, taken):
            problem = "this command already reads or writes that file"
    except OSError as error:
        problem = error.strerror
    if problem:
        raise InputError(f"Cannot use {option} {path}: {problem}.")


def _check_suffix(option: str, path: str) -> None:
    from pathlib import Path

    if option in _FORMATS:
        name, suffixes = _FORMATS[option]
        if Path(path).suffix.lower() not in suffixes:
            raise InputError(f"{option} writes {name}, so {path} must end in {suffixes[0]}.")


def _identity(name: str) -> object:
    """Return what every name of one file has in common, whether or not the file exists yet."""
    path = os.path.realpath(os.path.expanduser(name))  # noqa: PTH111 (Path's raises on ~nobody)
    try:
        status = os.fstat(sys.stdin.fileno()) if name == "-" else os.lstat(path)
    except (OSError, ValueError):
        return path
    return status.st_dev, status.st_ino


def csv_bytes(records: list[dict[str, Any]]) -> bytes:
    """Lay records out as CSV in which a spreadsheet runs no text as a formula."""
    import csv

    from bayescheck.core.result import plain

    header = list(dict.fromkeys(key for record in records for key in record))
    rows = [header, *([plain(record.get(key)) for key in header] for record in records)]
    text = io.StringIO()
    csv.writer(text).writerows([_inert(cell) for cell in row] for row in rows)
    # Without the byte-order mark Excel takes UTF-8 for the local code page.
    return text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig")


def _inert(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and re.match(r"\s*[=+\-@]|[\t\r]", cell) else cell


def _strings(value: Any) -> list[str]:
    if isinstance(value, list | tuple):
        return [string for item in value for string in _strings(item)]
    return [os.fspath(value)] if isinstance(value, str | os.PathLike) else []


def _announce(path: object) -> None:
    print(f"Wrote {path}", file=sys.stderr)
