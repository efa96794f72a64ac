"""``bayescheck correlation``"""

import argparse
from typing import TYPE_CHECKING

import bayescheck
from bayescheck.cli import data_options
from bayescheck.cli import effect_options as shared
from bayescheck.core.errors import InputError

if TYPE_CHECKING:
    from bayescheck.core.result import Result

NAME = "correlation"
SUMMARY = "Test Pearson's correlation, from data or published statistics"
EXAMPLES = """\
bayescheck correlation data.csv --columns age score
bayescheck correlation --r 0.35 --n 80 --alternative greater
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    data_options.add_file_arguments(parser, required=False)
    add = parser.add_argument
    add("--columns", "--column", nargs="+", action="extend", metavar="NAME", help="two columns")
    add("--kappa", type=float, help="the width of the prior (default: 1, uniform)")
    shared.add_effect_arguments(parser)
    add = parser.add_argument_group("published statistics, in place of FILE").add_argument
    add("--r", type=float, help="the correlation")
    add("--f", type=float, help="F with one numerator degree of freedom")
    add("--n", type=int, help="the number of pairs")


def run(args: argparse.Namespace) -> "Result":
    options = shared.effect_options(args, "kappa", "sequential", "r", "f", "n")
    if not shared.from_file(args, ["columns"], ["r", "f", "n"]):
        return bayescheck.correlation_from_stats(**options)
    if len(args.columns or ()) != 2:
        raise InputError("Name two columns with --columns.")
    frame = data_options.read_columns(args, args.columns)
    return bayescheck.correlation(*(frame[name] for name in frame), **options)
