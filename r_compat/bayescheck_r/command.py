"""``bayescheck validate``."""

import argparse
import sys
from typing import TYPE_CHECKING, Any

from bayescheck.cli import data_options
from bayescheck.core.errors import InputError

if TYPE_CHECKING:
    from bayescheck_r.validation.result import ValidationResult

NAME = "validate"
SUMMARY = "Run the same analyses in R, and compare the numbers"
EXAMPLES = """
bayescheck validate
bayescheck validate --only bridge classical
bayescheck validate scores.csv --column score
bayescheck validate scores.csv --column score --by group
bayescheck validate --model model.stan --data data.json
bayescheck validate --write-models .
"""
DISAGREEMENT = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    data_options.add_file_arguments(parser, required=False)
    add = parser.add_argument_group("your own data").add_argument
    add("--column", metavar="NAME", help="the sample to check, or the outcome")
    add("--by", metavar="GROUP", help="compare the two groups that this column names")
    add("--paired-with", metavar="NAME", help="a second measurement: paired t-test and correlation")
    add("--predictors", metavar="NAME", nargs="+", help="numeric predictors: regression")
    add = parser.add_argument_group("your own Stan model").add_argument
    add("--model", metavar="PROGRAM", help="a .stan file")
    add("--data", metavar="JSON", help="the program's data")
    add = parser.add_argument_group("the thesis's original R functions").add_argument
    add("--original", metavar="SCRIPT", help="run your copy of them as R's side")
    add("--write-models", metavar="FOLDER", help="only write the two .RData files that they load")
    parser.add_argument(
        "--only", metavar="PART", nargs="+", help="some of: bridge, thesis, default, classical"
    )
    parser.add_argument("--seed", type=int, help="the seed of both sides")


def run(args: argparse.Namespace) -> "ValidationResult":
    import bayescheck_r

    options = {name: getattr(args, name) for name in ("model", "data", "original", "only", "seed")}
    options = {name: value for name, value in options.items() if value is not None}
    if args.write_models is not None:
        if options or args.file:
            raise InputError("--write-models validates nothing, so it takes no other option.")
        for path in bayescheck_r.write_thesis_models(args.write_models):
            print(f"Wrote {path}", file=sys.stderr)
        raise SystemExit(0)
    return bayescheck_r.validate(**_samples(args), **options)


def exit_status(result: "ValidationResult") -> int:
    return 0 if result.passed else DISAGREEMENT


def _samples(args: argparse.Namespace) -> dict[str, Any]:
    designs = [design for design in (args.by, args.paired_with, args.predictors) if design]
    if not (args.file or args.column or designs):
        return {}
    if not (args.file and args.column):
        raise InputError("To validate your own data, give both FILE and --column.")
    if len(designs) > 1:
        raise InputError("Choose one of --by, --paired-with and --predictors.")
    if args.by:
        frame = data_options.read_columns(args, [args.column], labels=[args.by])
        return dict(zip("xy", data_options.two_groups(frame, args.column, args.by), strict=True))
    numeric = [args.column, *(args.predictors or filter(None, [args.paired_with]))]
    frame = data_options.read_columns(args, numeric)
    if frame.shape[1] < len(numeric):
        raise InputError("A column was named twice.")
    if args.paired_with:
        return {"x": frame.iloc[:, 0], "y": frame.iloc[:, 1], "paired": True}
    return {"x": frame.iloc[:, 0], "predictors": frame.iloc[:, 1:] if args.predictors else None}
