"""Sampling a Stan program with NUTS, through CmdStanPy."""

import hashlib
import importlib.util
import logging
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bayescheck_stan.errors import StanError, StanProgramError, ToolchainError
from bayescheck_stan.library import PathLike, cache_folder, source_hash
from bayescheck_stan.toolchain import find_cmdstan, run, translate

if TYPE_CHECKING:
    from cmdstanpy import CmdStanMCMC

# Enough for every double to survive the trip through a CSV file.
_ALL_DIGITS = 17


def sample(
    program: PathLike,
    data: Mapping[str, Any] | PathLike | None = None,
    *,
    seed: int,
    chains: int = 4,
    inits: Sequence[Mapping[str, Any]] | Mapping[str, Any] | float | None = None,
    include_paths: Sequence[PathLike] = (),
    **options: Any,
) -> "CmdStanMCMC":
    """Run NUTS and return the fit, with its draws at full precision.

    ``inits`` may hold one mapping for each chain. Other options go to ``CmdStanModel.sample``.
    """
    executable = executable_for(program, include_paths)
    from cmdstanpy import CmdStanModel

    options = {"sig_figs": _ALL_DIGITS, "show_progress": False, **options}
    with _quiet():
        try:
            return CmdStanModel(exe_file=executable).sample(
                data, seed=seed % 2**32, chains=chains, inits=inits, **options
            )
        except (RuntimeError, ValueError, TypeError) as error:
            reason = str(error).partition("Command and output files")[0].strip()
            raise StanError(f"Sampling {Path(program).name} failed. {reason[:2000]}") from error


def require_cmdstan() -> Path:
    """Return CmdStan's folder, or say how to get what sampling needs."""
    cmdstan = find_cmdstan()
    if cmdstan is None or not importlib.util.find_spec("cmdstanpy"):
        raise ToolchainError(
            "Sampling a Stan program needs CmdStan and CmdStanPy. Get both with `conda install -c "
            "conda-forge cmdstanpy`, or with `pip install cmdstanpy` and then `install_cmdstan`. "
            "If CmdStan is installed, set CMDSTAN to its folder."
        )
    return cmdstan


def executable_for(program: PathLike, include_paths: Sequence[PathLike] = ()) -> Path:
    """Return CmdStan's executable for a program, compiling it into the cache the first time."""
    from filelock import FileLock

    source = Path(program).resolve()
    if not source.is_file():
        raise StanProgramError(f"There is no Stan program at {program}.")
    cmdstan = require_cmdstan().resolve()
    folders = [source.parent, *(Path(path).resolve() for path in include_paths)]
    # The executable loads TBB from its CmdStan, so it belongs to that very installation.
    installation = os.fsencode(cmdstan) + (cmdstan / "makefile").read_bytes()
    key = f"{source_hash(source, folders)}-{hashlib.sha256(installation).hexdigest()[:16]}"
    executable = cache_folder() / f"nuts-{key}"
    if executable.exists():
        return executable
    try:
        executable.parent.mkdir(parents=True, exist_ok=True)
        # One lock for all programs: make also builds objects that they share, inside CmdStan.
        with FileLock(executable.with_name("nuts.lock")):
            if not executable.exists():
                _compile(source, folders, cmdstan, executable)
    except OSError as error:
        raise ToolchainError(
            f"Cannot compile into {executable.parent}: {error}. It needs make, and a folder that "
            "you can write to (set BAYESCHECK_CACHE)."
        ) from error
    return executable


def _compile(source: Path, folders: list[Path], cmdstan: Path, executable: Path) -> None:
    # CmdStanPy's own compiler call would write beside the program, and set CMDSTAN as it went.
    print(f"Compiling {source.name} for sampling (once; about half a minute) ...", file=sys.stderr)
    with tempfile.TemporaryDirectory() as scratch:  # make cannot take spaces in a target's path
        target = Path(scratch) / "program"
        translate(cmdstan / "bin/stanc", source, folders, target.with_suffix(".hpp"))
        make = run(os.environ.get("MAKE", "make"), target, folder=cmdstan)
        if make.returncode:
            raise ToolchainError(f"CmdStan could not compile {source}.\n{make.stdout[-4000:]}")
        Path(shutil.copy(target, executable.with_suffix(".tmp"))).replace(executable)


@contextmanager
def _quiet() -> Iterator[None]:
    """Hold back CmdStanPy's log: failures are raised, and callers report divergences."""
    logger = logging.getLogger("cmdstanpy")

    def nothing(record: logging.LogRecord) -> bool:
        return False

    logger.addFilter(nothing)
    try:
        yield
    finally:
        logger.removeFilter(nothing)
