"""``bayescheck binomial``"""

import argparse
from typing import TYPE_CHECKING

import bayescheck
from bayescheck.cli import data_options
from bayescheck.cli import effect_options as shared
from bayescheck.core.errors import InputError

if TYPE_CHECKING:
    from bayescheck.core.result import Result

NAME = "binomial"
SUMMARY = "Test a proportion, from outcomes or counts"
EXAMPLES = """\
bayescheck binomial data.csv --column answer --success correct --p0 0.25
bayescheck binomial --k 115 --n 200 --a 5 --b 5
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    data_options.add_file_arguments(parser, required=False)
    add = parser.add_argument
    add("--column", metavar="NAME", help="the outcomes: 0 and 1, or two labels")
    add("--success", metavar="LABEL", help="the label to count")
    add("--p0", type=float, help="the probability of a success under H0 (default: 0.5)")
    add("--a", type=float, help="the beta prior's first shape (default: 1)")
    add("--b", type=float, help="the beta prior's second shape (default: 1)")
    shared.add_effect_arguments(parser)
    add = parser.add_argument_group("counts, in place of FILE").add_argument
    add("--k", type=int, help="the number of successes")
    add("--n", type=int, help="the number of trials")


def run(args: argparse.Namespace) -> "Result":
    options = shared.effect_options(args, "p0", "a", "b", "success", "sequential")
    if not shared.from_file(args, ["column", "success"], ["k", "n"]):
        if args.k is None or args.n is None:
            raise InputError("Give both --k and --n.")
        return bayescheck.binomial(args.k, args.n, **options)
    if args.column is None:
        raise InputError("Name the outcomes with --column.")
    from bayescheck.data.notation import NotNumbers

    kind = "numeric" if args.success is None else "labels"
    try:
        frame = data_options.read_columns(args, **{kind: [args.column]})
    except NotNumbers as refusal:
        raise InputError(f"{refusal}\nTo count a label, name it with --success.") from refusal
    return bayescheck.binomial(frame.iloc[:, 0], **options)
