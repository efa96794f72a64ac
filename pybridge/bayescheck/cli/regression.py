"""``bayescheck regression``"""

import argparse
from typing import TYPE_CHECKING

import bayescheck
from bayescheck.cli import data_options
from bayescheck.cli import effect_options as shared
from bayescheck.core.errors import InputError

if TYPE_CHECKING:
    from bayescheck.core.result import Result

NAME = "regression"
SUMMARY = "Compare linear models, from data or published statistics"
EXAMPLES = """\
bayescheck regression data.csv --formula "score ~ age + C(group)" --against "score ~ age"
bayescheck regression data.csv --formula "score ~ age + sleep + stress" --all-subsets
bayescheck regression --r2 0.18 --n 90 --p 3
"""
_STATISTICS = ("r2", "f", "n", "p")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    data_options.add_file_arguments(parser, required=False)
    add = parser.add_argument
    add("--formula", help="such as 'y ~ a + b'; C(name) turns numbers into categories")
    add("--against", metavar="FORMULA", help="the model of H0 (default: the intercept alone)")
    add("--all-subsets", action="store_true", help="add inclusion Bayes factors")
    add("--scale", type=float, help="of the prior on standardised slopes (default: 0.354)")
    shared.add_effect_arguments(parser, directional=False)
    shared.add_normality_arguments(parser)
    add = parser.add_argument_group("published statistics, in place of FILE").add_argument
    add("--r2", type=float, help="the unadjusted R squared")
    add("--f", type=float, help="the model's F")
    add("--n", type=int, help="the number of observations")
    add("--p", type=int, help="the number of predictors, without the intercept")
    add("--against-stats", nargs=2, type=float, metavar=("R2", "P"), help="a nested model as H0")


def run(args: argparse.Namespace) -> "Result":
    raw = ("formula", "against", "all_subsets")
    if not shared.from_file(args, raw, [*_STATISTICS, "against_stats"]):
        options = shared.effect_options(args, "scale", *_STATISTICS)
        return bayescheck.regression_from_stats(against=args.against_stats, **options)
    if args.formula is None:
        raise InputError("Give the model with --formula.")
    frame = data_options.read_formula(args, *shared.given(args, "formula", "against").values())
    options = shared.effect_options(args, *raw, "scale", "sequential", "check_normality", "seed")
    return bayescheck.regression(data=frame, **options)
