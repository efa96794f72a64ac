"""Stan programs compiled by rstan, kept in the user's cache."""

import hashlib
import json
import os
import sys
import tempfile
from pathlib import Path

from filelock import FileLock

from bayescheck.core.errors import InputError
from bayescheck.core.files import write_atomically
from bayescheck_r import session
from bayescheck_stan.library import cache_folder, source_hash
from bayescheck_stan.toolchain import run

TEXTBOOK = Path(__file__).with_name("textbook")
# The files that the thesis's two functions load, and the program behind each object in them.
THESIS_FILES = {
    "stanModelsAC.RData": {
        "stanmodelH0": "thesis_bimodal",
        "stanmodelH1": "mixture",
        "stanmodelH2": "null",
        "stanmodelH3": "skewed",
    },
    "stanModels.RData": {"stanmodelH2": "ttest_alternative", "stanmodelH3": "ttest_null"},
}


def compiled(program: Path) -> Path:
    """Return the file that holds rstan's model of a program, compiling only the first time."""
    # A compiled model is linked against one installation of R and of these packages.
    recipe = [
        source_hash(program, [program.parent]),
        session.versions(["rstan", "StanHeaders", "Rcpp", "RcppParallel"]),
        session.call("system.file", package="RcppParallel"),
    ]
    key = hashlib.sha256(json.dumps(recipe).encode()).hexdigest()[:16]
    model = cache_folder() / "rstan" / f"{key}.rds"
    model.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(model.with_suffix(".lock")):
        if not model.exists():
            print(f"rstan is compiling {program.name} (once; about a minute) ...", file=sys.stderr)
            _compile(program, model)
    return model


def _compile(program: Path, model: Path) -> None:
    # In the R that compiled a model, a saved copy of it passes for loaded and has no library.
    rscript = Path(session.call("R.home", component="bin"), "Rscript")
    code = "a <- commandArgs(TRUE); source(a[1]); compile_model(a[2], a[3], a[4])"
    arguments = (session.R_CODE / "models.R", program.resolve(), program.stem, model)
    outcome = run(rscript, "-e", code, *arguments, folder=Path.cwd())
    if outcome.returncode:
        raise session.RError(f"rstan could not compile {program}.\n{outcome.stdout[-4000:]}")


def textbook_model(name: str) -> Path:
    """Return the file that holds rstan's model of one of the textbook programs."""
    return compiled(TEXTBOOK / f"{name}.stan")


def write_thesis_models(folder: str | os.PathLike[str] = ".") -> list[Path]:
    """Write ``stanModelsAC.RData`` and ``stanModels.RData``, which the thesis's functions load.

    They hold the textbook programs, compiled for this machine's R, under the object and data
    names of the thesis's Appendices A and B. Files that already exist are never replaced.
    """
    destination = Path(folder).expanduser()
    if not destination.is_dir():
        raise InputError(f"There is no folder {folder}.")
    if existing := [name for name in THESIS_FILES if (destination / name).exists()]:
        raise InputError(f"{destination / existing[0]} exists. Move it, or choose another folder.")
    return [write_models_file(destination / name) for name in THESIS_FILES]


def write_models_file(path: Path) -> Path:
    """Write the one of the thesis's two files that ``path`` names."""
    models = {name: textbook_model(program) for name, program in THESIS_FILES[path.name].items()}
    with tempfile.TemporaryDirectory() as scratch:
        draft = Path(scratch, path.name)
        session.call("save_models", models=models, destination=draft)
        return write_atomically(path, draft.read_bytes())
