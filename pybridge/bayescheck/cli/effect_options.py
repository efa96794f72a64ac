"""The options that the default tests' commands share."""

import argparse
from collections.abc import Sequence
from typing import Any

from bayescheck.core.errors import InputError

_SHARED = ("alternative", "null_interval", "rope", "prior_odds", "credible_mass")


def add_alternative(parser: argparse.ArgumentParser) -> None:
    """Add the direction of H1."""
    parser.add_argument(
        "--alternative", choices=["two-sided", "greater", "less"], help="the direction of H1"
    )


def add_effect_arguments(parser: argparse.ArgumentParser, directional: bool = True) -> None:
    """Add the hypotheses and the analyses that can be attached to a result."""
    add = parser.add_argument
    limits: dict[str, Any] = {"nargs": 2, "type": float, "metavar": ("LOW", "HIGH")}
    if directional:
        add_alternative(parser)
        add("--null-interval", **limits, help="effects that make up H0, in place of one value")
    add("--rope", **limits, help="add the spike-and-slab analysis of this range of effects")
    add("--prior-odds", type=float, metavar="ODDS", help="of H1 to H0 (default: 1)")
    add("--credible-mass", type=float, metavar="MASS", help="of the intervals (default: 0.95)")
    add("--sequential", action="store_true", help="add the Bayes factor after each row")


def add_normality_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the attached normality check."""
    parser.add_argument("--check-normality", action="store_true", help="add the normality check")
    parser.add_argument("--seed", type=int, help="for analyses that draw random numbers")


def given(args: argparse.Namespace, *names: str) -> dict[str, Any]:
    """Return those of these options that the user set, so that defaults are written once."""
    values = {name: getattr(args, name, None) for name in names}
    return {name: v for name, v in values.items() if v is not None and v is not False}


def effect_options(args: argparse.Namespace, *names: str) -> dict[str, Any]:
    """Return the shared options that were set, and these."""
    return given(args, *_SHARED, *names)


def refuse(args: argparse.Namespace, names: Sequence[str], reason: str) -> None:
    """Refuse options that would otherwise be ignored."""
    for name in given(args, *names):
        raise InputError(f"--{name.replace('_', '-')} {reason}.")


def from_file(args: argparse.Namespace, raw: Sequence[str], statistics: Sequence[str]) -> bool:
    """Say whether the input is FILE, and refuse the options of the other kind of input."""
    if args.file is None:
        refuse(args, [*raw, "sequential", "check_normality"], "needs FILE")
        if not given(args, *statistics):
            raise InputError(f"Give FILE, or statistics such as --{statistics[0]}. See --help.")
    else:
        refuse(args, statistics, "is for published statistics, and cannot go with FILE")
    return args.file is not None
