"""``bayescheck report``: a whole Results section from one file."""

import argparse
import sys
import time
from typing import TYPE_CHECKING

from bayescheck.core.errors import InputError

if TYPE_CHECKING:
    from pathlib import Path

    from bayescheck.core.result import Result

NAME = "report"
SUMMARY = "Write a Results section from an analysis file, or from saved results"
EXAMPLES = """
bayescheck report analysis.toml
bayescheck report analysis.toml --output results.pdf --watch
bayescheck report saved.json --output results.docx
"""
WRITES_REPORT = True

_POLL_SECONDS = 0.5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's options."""
    parser.add_argument(
        "file", metavar="FILE", help="an analysis file (.toml), or results from --save (.json)"
    )
    parser.add_argument(
        "-o",
        "--output",
        metavar="OUT",
        action="append",
        default=[],
        help="the report: .html, .pdf, .docx or .tex; repeat it for several "
        "(default: the analysis file's output, or FILE's name with .pdf)",
    )
    parser.add_argument(
        "--watch",
        action="store_true",
        help="rebuild whenever FILE or its data change, until Ctrl+C",
    )


def run(args: argparse.Namespace) -> "Result":
    """Run the analyses on the data as they are now, and write the documents."""
    from bayescheck_stan.errors import StanError

    if not args.watch:
        return _build(args, {})
    if args.json or args.csv or args.save:
        raise InputError("--watch writes only the report. Leave out --json, --csv and --save.")
    while True:
        stamps: dict[Path, object] = {}
        try:
            _build(args, stamps)
        except (InputError, StanError) as error:
            print(f"bayescheck: error: {error}", file=sys.stderr)
        print("Watching for changes. Press Ctrl+C to stop.", file=sys.stderr, flush=True)
        while all(_stamp(path) == stamp for path, stamp in stamps.items()):
            time.sleep(_POLL_SECONDS)


def _build(args: argparse.Namespace, stamps: "dict[Path, object]") -> "Result":
    """Note in ``stamps`` each input as it was before it was read."""
    from pathlib import Path

    from bayescheck.cli.output import check_output
    from bayescheck_reports import reporting
    from bayescheck_reports.analysis_file import read_plan

    file = Path(args.file).expanduser()
    stamps[file] = _stamp(file)
    plan = read_plan(file)
    stamps |= {path: _stamp(path) for path in plan.inputs}
    outputs = args.output or plan.outputs or [file.with_suffix(".pdf")]
    taken = [str(path) for path in stamps]
    for output in outputs:
        reporting.check_path(output, "the output", taken)
    for option in ("csv", "save"):
        if path := getattr(args, option):
            check_output(f"--{option}", path, [*taken, *map(str, outputs)])
    analyses = plan.run()
    if args.save:  # the document and the saved file then share that work
        analyses = analyses.completed()
    document = reporting.compose(analyses)
    for output in outputs:
        reporting.write(document, output)
        print(f"Wrote {output}", file=sys.stderr)
    return analyses


def _stamp(path: "Path") -> object:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
