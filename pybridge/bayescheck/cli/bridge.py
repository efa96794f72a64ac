"""``bayescheck bridge``: marginal likelihoods of Stan programs, and Bayes factors between them."""

import argparse
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

from bayescheck.core.errors import InputError

if TYPE_CHECKING:
    from bayescheck.core.result import Result

NAME = "bridge"
SUMMARY = "Marginal likelihood of a Stan program, or Bayes factors between several"
EXAMPLES = """
bayescheck bridge model.stan data.json
bayescheck bridge model.stan data.json --prior-data no_data.json
bayescheck bridge effect.stan null.stan data.json --report comparison.docx
bayescheck bridge model.stan data.json output_1.csv output_2.csv
bayescheck bridge effect.stan null.stan data.json effect_output/ null_output/
"""

NOT_CONVERGED = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add this command's options."""
    parser.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help="Stan programs (.stan); their data (.json: one for all, or one each); and, to skip "
        "sampling, CmdStan's output (.csv files of one program, or a folder of them for each)",
    )
    parser.add_argument(
        "--prior-data",
        action="append",
        default=[],
        metavar="JSON",
        help="data that switch the likelihood off, to correct for an unnormalised prior "
        "(once for all programs, or once for each)",
    )
    parser.add_argument(
        "--prior-prob", nargs="+", type=float, metavar="P", help="each program's prior probability"
    )
    parser.add_argument(
        "--include-path", action="append", default=[], metavar="DIR", help="a folder for #include"
    )
    parser.add_argument("--method", choices=("auto", "normal", "warp3"), help="default: auto")
    for option, text in (
        ("--repetitions", "sets of draws from the proposal (default: 1)"),
        ("--maxiter", "most iterations before a restart (default: 1000)"),
        ("--cores", "threads that evaluate the log density (default: 1)"),
        ("--seed", "random seed (default: 1)"),
        ("--chains", "NUTS chains (default: 4)"),
        ("--draws", "draws in each chain (default: 2500)"),
        ("--warmup", "warm-up iterations in each chain (default: 1000)"),
    ):
        parser.add_argument(option, type=int, metavar="N", help=text)
    parser.add_argument("--adapt-delta", type=float, metavar="P", help="raise to avoid divergences")


def run(args: argparse.Namespace) -> "Result":
    """Estimate each program's marginal likelihood, and compare them if there are several."""
    from bayescheck.bridge.comparison import bf, post_prob, prior_probabilities
    from bayescheck.bridge.diagnostics import BridgeWarning
    from bayescheck.bridge.sampler import bridge_sampler

    programs, data, files = (
        [file for file in args.files if file.endswith(suffix)]
        for suffix in (".stan", ".json", ".csv")
    )
    folders = [file for file in args.files if file not in programs + data + files]
    if unknown := [folder for folder in folders if not Path(folder).is_dir()]:
        raise InputError(f"{unknown[0]} is not a .stan, .json or .csv file, or a folder.")
    if not programs:
        raise InputError("Name a Stan program (.stan).")
    outputs: list = [*folders, files] if files else folders
    if outputs and len(outputs) != len(programs):
        raise InputError("Give CSV files for one program, or a folder of them for each program.")
    prior_probabilities(args.prior_prob, len(programs))

    def chosen(**attributes: str) -> dict:
        values = {option: getattr(args, attribute) for option, attribute in attributes.items()}
        return {option: value for option, value in values.items() if value is not None}

    options = chosen(
        **{name: name for name in ("method", "repetitions", "maxiter", "cores", "seed")}
    )
    sampling = chosen(
        chains="chains", iter_sampling="draws", iter_warmup="warmup", adapt_delta="adapt_delta"
    )
    inputs = zip(
        programs,
        outputs or programs,
        _one_each(data, len(programs), "data files"),
        _one_each(args.prior_data, len(programs), "--prior-data files"),
        strict=True,
    )
    with warnings.catch_warnings(action="ignore", category=BridgeWarning):  # the result holds them
        results = [
            bridge_sampler(
                samples,
                model=program if outputs else None,
                data=own_data,
                prior_data=prior_data,
                include_paths=args.include_path,
                sampling=sampling or None,
                **options,
            )
            for program, samples, own_data, prior_data in inputs
        ]
        if len(results) == 1:
            return results[0]
        if len(results) == 2 and args.prior_prob is None:
            return bf(results[0], results[1], allow_unconverged=True)
        return post_prob(*results, prior_prob=args.prior_prob, allow_unconverged=True)


def exit_status(result: "Result") -> int:
    """Let a script see that an estimate did not converge."""
    return 0 if getattr(result, "converged", True) else NOT_CONVERGED


def _one_each(files: list[str], programs: int, what: str) -> list[str | None]:
    if len(files) not in (0, 1, programs):
        raise InputError(f"There are {len(files)} {what} for {programs} program(s).")
    return [files[index % len(files)] if files else None for index in range(programs)]
