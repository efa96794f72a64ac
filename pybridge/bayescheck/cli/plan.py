"""``bayescheck plan``"""

import argparse
from typing import TYPE_CHECKING

from bayescheck.cli import effect_options as shared

if TYPE_CHECKING:
    from bayescheck.core.result import Result

NAME = "plan"
SUMMARY = "Design analysis: the evidence that a planned sample is likely to give"
EXAMPLES = """\
bayescheck plan two-sample --effect 0.5 --probability 0.8
bayescheck plan correlation --effect 0.3 --max-n 200 --alternative greater
bayescheck plan normality --population skewed --effect 4 --n 100
"""
_EFFECT = (
    "the true effect size or correlation; for normality, the mixture's distance in SDs, the "
    "skew-normal's alpha, the Student-t's degrees of freedom or the lognormal's log SD"
)
_OPTIONS = {
    "n": (int, "a fixed size for each group"),
    "probability": (float, "find the n that gives compelling evidence this often"),
    "max_n": (int, "simulate optional stopping up to this n"),
    "min_n": (int, "the first look under optional stopping (default: 10)"),
    "threshold": (float, "the Bayes factor that is compelling (default: 10)"),
    "scale": (float, "the Cauchy prior's scale, or a correlation's kappa"),
    "population": (str, "normal (the default), mixture, skewed, heavy_tailed or lognormal"),
    "max_skewness": (float, "a limit of practical normality (default: 0.5)"),
    "max_excess_kurtosis": (float, "a limit of practical normality (default: 1)"),
    "replications": (int, "the number of simulated studies (default: 10000; 200 for normality)"),
    "seed": (int, "for the simulation"),
    "workers": (int, "processes for normality checks (default: every core)"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("test", help="one-sample, paired, two-sample, correlation or normality")
    parser.add_argument("--effect", type=float, help=_EFFECT)
    shared.add_alternative(parser)
    for name, (kind, text) in _OPTIONS.items():
        parser.add_argument(f"--{name.replace('_', '-')}", type=kind, help=text)


def run(args: argparse.Namespace) -> "Result":
    from bayescheck.planning.plan import plan

    return plan(args.test, args.effect, **shared.given(args, "alternative", *_OPTIONS))
