"""``bayescheck ttest``"""

import argparse
from typing import TYPE_CHECKING, Any

import bayescheck
from bayescheck.cli import data_options
from bayescheck.cli import effect_options as shared
from bayescheck.core.errors import InputError

if TYPE_CHECKING:
    from bayescheck.core.result import Result

NAME = "ttest"
SUMMARY = "One-sample, paired or two-sample t-test, from data or published statistics"
EXAMPLES = """\
bayescheck ttest data.csv --column score --by group
bayescheck ttest data.csv --column after --paired-with before --alternative greater
bayescheck ttest --t 3.41 --n1 26 --scale 0.79 --prior-odds 2
"""
_STATISTICS = ("t", "f", "means", "sds", "n1", "n2", "paired")
_RAW = ("mu", "sequential", "check_normality")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    data_options.add_file_arguments(parser, required=False)
    add = parser.add_argument
    add("--column", metavar="NAME", help="the outcome")
    design = parser.add_mutually_exclusive_group().add_argument
    design("--by", metavar="GROUP", help="the column that splits it into two groups")
    design("--paired-with", metavar="NAME", help="the column to subtract, row by row")
    add("--groups", nargs=2, metavar=("FIRST", "SECOND"), help="test FIRST minus SECOND")
    add("--mu", type=float, help="the mean or difference under H0 (default: 0)")
    add("--scale", type=float, help="of the Cauchy prior on the effect size (default: 0.707)")
    add("--prior", help="an informed prior, such as 'normal(0.5, 0.1)'")
    add("--mixture", action="store_true", help="let each group be a mixture of two normals")
    shared.add_effect_arguments(parser)
    shared.add_normality_arguments(parser)
    add = parser.add_argument_group("published statistics, in place of FILE").add_argument
    add("--t", type=float, help="the t statistic")
    add("--f", type=float, help="F with one numerator degree of freedom")
    add("--means", type=float, nargs="+", help="each sample's mean")
    add("--sds", type=float, nargs="+", help="each sample's standard deviation")
    add("--n1", "--n", type=int, help="the size of the first sample, or the number of pairs")
    add("--n2", type=int, help="the size of the second sample")
    add("--paired", action="store_true", help="the statistic is of paired differences")


def run(args: argparse.Namespace) -> "Result":
    options = shared.effect_options(args, "scale", "prior", *_RAW)
    raw = ("column", "by", "paired_with", "groups", "mu", "mixture")
    if args.file is not None and args.paired:
        raise InputError("With FILE, name the second column of the pairs with --paired-with.")
    if not shared.from_file(args, raw, _STATISTICS):
        return bayescheck.ttest_from_stats(**shared.given(args, *_STATISTICS), **options)
    if args.column is None:
        raise InputError("Name the outcome with --column.")
    if args.by is None:
        shared.refuse(args, ["groups", "mixture"], "needs --by")
    (x, *rest), seed = _samples(args), shared.given(args, "seed")
    y = rest[0] if rest else None
    if args.mixture:
        kept = shared.given(args, "scale", "prior_odds")
        others = [name for name in options if name not in kept]
        shared.refuse(args, others, "does not apply to the mixture t-test")
        return bayescheck.mixture_ttest(x, y, **kept, **seed)
    return bayescheck.ttest(x, y, paired=args.paired_with is not None, **options, **seed)


def _samples(args: argparse.Namespace) -> tuple[Any, ...]:
    if args.by is not None:
        frame = data_options.read_columns(args, [args.column], [args.by])
        return data_options.two_groups(frame, args.column, args.by, args.groups)
    names = list(shared.given(args, "column", "paired_with").values())
    frame = data_options.read_columns(args, names)
    return tuple(frame[name] for name in frame)
