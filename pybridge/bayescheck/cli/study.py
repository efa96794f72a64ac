"""``bayescheck study``."""

import argparse
import sys
from typing import TYPE_CHECKING

from bayescheck.cli.output import check_output, csv_bytes
from bayescheck.core.errors import InputError

if TYPE_CHECKING:
    from bayescheck.core.result import Result

NAME = "study"
SUMMARY = "Recompute the thesis's figures and tables, with replications"
EXAMPLES = """
bayescheck study thesis --out thesis --quick
bayescheck study thesis --out thesis --data my-data --format pdf
"""
WRITES_REPORT = True


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's options."""
    add = parser.add_argument
    add("study", choices=["thesis"], help="the study to run")
    add("--out", metavar="DIR", required=True, help="for the report, its CSV and the checkpoint")
    add("--data", metavar="DIR", help="a folder with the thesis's real data sets")
    add("--format", choices=["html", "pdf", "docx", "tex"], default="html", help="of the report")
    size = parser.add_mutually_exclusive_group().add_argument
    size("--quick", action="store_true", help="5 samples for each cell, instead of 60")
    size("--replications", metavar="N", type=int, help="this many samples for each cell")

    computing = parser.add_argument_group("computing")
    computing.add_argument("--seed", metavar="N", type=int, default=1, help="the random seed (1)")
    place = computing.add_mutually_exclusive_group().add_argument
    place("--workers", metavar="N", type=int, help="local processes (every core)")
    place("--cluster", metavar="ADDRESS", help="a Dask scheduler, such as tcp://127.0.0.1:8786")


def run(args: argparse.Namespace) -> "Result":
    """Run or resume the study, and write its files."""
    from pathlib import Path

    from bayescheck.core.files import write_atomically
    from bayescheck.core.plugins import report
    from bayescheck.studies.thesis.study import thesis_study

    out = Path(args.out).expanduser()
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot use --out {args.out} as a folder: {error.strerror}.") from error
    table, document, checkpoint = (
        out / f"thesis-study.{suffix}" for suffix in ("csv", args.format, "checkpoint")
    )
    for path in (table, document, checkpoint):
        check_output("the file", str(path), [name for name in (args.csv, args.save) if name])
    result = thesis_study(
        data=args.data,
        quick=args.quick,
        replications=args.replications,
        seed=args.seed,
        checkpoint=checkpoint,
        workers=args.workers,
        cluster=args.cluster,
    )
    write_atomically(table, csv_bytes(result.records()))
    report(result, document)
    print(f"Wrote {table}\nWrote {document}", file=sys.stderr)
    return result
