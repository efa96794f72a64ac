"""``bayescheck plan``"""

import argparse
from typing import TYPE_CHECKING

from bayescheck.cli import effect_options as shared

if TYPE_CHECKING:
    from bayescheck.core.result import Result

NAME = "plan"
SUMMARY = "Design analysis: the evidence that a planned sample is likely to give"
EXAMPLES = "bayescheck plan two-sample --effect 0.5 --probability 0.8\n"
_OPTIONS = {
    "n": (int, "a fixed size for each group"),
    "probability": (float, "find the n that gives compelling evidence this often"),
    "max_n": (int, "simulate optional stopping up to this n"),
    "min_n": (int, "the first look under optional stopping (default: 10)"),
    "threshold": (float, "the Bayes factor that is compelling (default: 10)"),
    "scale": (float, "the Cauchy prior's scale, or a correlation's kappa"),
    "replications": (int, "the number of simulated studies (default: 10000)"),
    "seed": (int, "for the simulation"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("test", help="one-sample, paired, two-sample or correlation")
    parser.add_argument("--effect", type=float, required=True, help="the true effect size")
    shared.add_alternative(parser)
    for name, (kind, text) in _OPTIONS.items():
        parser.add_argument(f"--{name.replace('_', '-')}", type=kind, help=text)


def run(args: argparse.Namespace) -> "Result":
    from bayescheck.planning.plan import plan

    return plan(args.test, args.effect, **shared.given(args, "alternative", *_OPTIONS))
