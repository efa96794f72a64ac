"""``bayescheck normality``."""

import argparse
from typing import TYPE_CHECKING, Any

from bayescheck.cli.data_options import add_file_arguments, read_columns, read_formula
from bayescheck.core.errors import InputError

if TYPE_CHECKING:
    from bayescheck.core.result import Result

NAME = "normality"
SUMMARY = "Check whether data are normal, or normal enough"
EXAMPLES = """
bayescheck normality example:old_faithful --column eruptions
bayescheck normality example:tooth_growth --column length --by supplement --by dose
bayescheck normality example:tooth_growth --formula "length ~ supplement + dose"
bayescheck normality scores.xlsx --column after --paired-with before --report results.docx
bayescheck normality survey.sav --csv checks.csv
"""

_PASSED_ON = ("max_skewness", "max_excess_kurtosis", "sampler", "target_error", "seed", "workers")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's options."""
    add_file_arguments(parser)
    add = parser.add_argument_group("what to check (with none of these, every column)").add_argument
    add("--column", metavar="NAME", action="append", default=[], help="repeat it for several")
    add(
        "--by",
        metavar="GROUP",
        action="append",
        default=[],
        help="check each group; repeat it to cross",
    )
    add("--paired-with", metavar="NAME", help="check the differences: --column minus this one")
    add("--formula", help='check the residuals of a linear model, such as "score ~ group + age"')

    models = parser.add_argument_group("models")
    choice = models.add_mutually_exclusive_group().add_argument
    choice("--thesis", action="store_true", help="use the thesis's three alternatives")
    choice(
        "--hypothesis",
        metavar="NAME",
        action="append",
        help="mixture, bimodal, skewed, heavy_tailed or thesis_bimodal; repeat it for several",
    )
    add = models.add_argument
    add(
        "--prior",
        metavar="NAME=PRIOR",
        action="append",
        default=[],
        help='such as "alpha=cauchy(0, 1)"',
    )
    add("--max-skewness", metavar="S", type=float, help="limit of practical normality (0.5)")
    add("--max-excess-kurtosis", metavar="K", type=float, help="limit of practical normality (1)")
    add("--robustness", action="store_true", help="also vary each shape parameter's prior")

    add = parser.add_argument_group("computing").add_argument
    add("--sampler", choices=["adaptive", "nuts"], help="nuts needs CmdStan")
    add("--target-error", metavar="E", type=float, help="of each log marginal likelihood (0.007)")
    add("--seed", metavar="N", type=int, help="the random seed (1)")
    add("--workers", metavar="N", type=int, help="processes for many checks (every core)")


def run(args: argparse.Namespace) -> "Result":
    """Read the file and check it."""
    from bayescheck.normality.check import check_normality
    from bayescheck.normality.hypotheses import THESIS_HYPOTHESES

    options = {name: getattr(args, name) for name in _PASSED_ON if getattr(args, name) is not None}
    if args.thesis or args.hypothesis:
        options["hypotheses"] = args.hypothesis or THESIS_HYPOTHESES
    priors = {name.strip(): prior for name, _, prior in (p.partition("=") for p in args.prior)}
    x, selection = _what_to_check(args)
    result = check_normality(x, **selection, priors=priors, **options)
    if not getattr(result, "checks", True):
        raise InputError(
            "Nothing could be checked.\n" + "\n".join(u.reason for u in result.unchecked[:10])
        )
    return getattr(result, "with_robustness", result.completed)() if args.robustness else result


def _what_to_check(args: argparse.Namespace) -> tuple[Any, dict[str, Any]]:
    if args.formula:
        if args.column or args.by or args.paired_with:
            raise InputError(
                "--formula names its own columns: leave out --column, --by and --paired-with."
            )
        return args.formula, {"data": read_formula(args, args.formula)}
    if args.paired_with and len(args.column) != 1:
        raise InputError("--paired-with needs exactly one --column.")
    numeric = [*args.column, *filter(None, [args.paired_with])]
    frame = read_columns(args, numeric, labels=args.by if numeric else ())
    by = args.by or None
    if len(args.column) != 1:
        return frame, {"by": by}
    return frame.iloc[:, 0], {"by": by, "paired_with": args.paired_with, "data": frame}
