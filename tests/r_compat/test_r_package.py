"""The R package: R CMD check, which runs its own tests, and the install command."""

import os
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

import bayescheck
from bayescheck.normality.evidence import fit_models

pytestmark = pytest.mark.r

R_COMPAT = Path(__file__).parents[2] / "r_compat"


def run(*command, folder, **variables):
    inherited = {
        k: v for k, v in os.environ.items() if not k.startswith(("RETICULATE", "XDG_DATA"))
    }
    environment = inherited | {name: str(value) for name, value in variables.items()}
    return subprocess.run(
        command,
        cwd=folder,
        env=environment,
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )


def test_r_cmd_check_has_nothing_to_say(tmp_path):
    run("R", "CMD", "build", R_COMPAT / "R-package", folder=tmp_path).check_returncode()
    (archive,) = tmp_path.glob("*.tar.gz")
    assert archive.name == f"bayescheck_{version('bayescheck')}.tar.gz"
    # The check would otherwise fetch CRAN's index, to look for circular dependencies.
    (tmp_path / "src" / "contrib").mkdir(parents=True)
    (tmp_path / "src" / "contrib" / "PACKAGES").touch()
    (tmp_path / "profile.R").write_text(f'options(repos = c(CRAN = "{tmp_path.as_uri()}"))\n')
    done = run(
        *("R", "CMD", "check", "--no-manual", "--run-donttest", archive),
        folder=tmp_path,
        RETICULATE_PYTHON=sys.executable,
        R_PROFILE_USER=tmp_path / "profile.R",
    )
    assert "Status: OK" in done.stdout, done.stdout


def test_one_command_installs_everything_into_an_empty_home(tmp_path):
    home, library = tmp_path / "my home", tmp_path / "library"
    home.mkdir()
    library.mkdir()

    def rscript(*arguments):
        return run(shutil.which("Rscript"), *arguments, folder=home, HOME=home, R_LIBS=library)

    installed = rscript(R_COMPAT / "install.R")
    assert installed.returncode == 0, installed.stdout

    code = (
        "library(bayescheck); set.seed(1); seed <- sample.int(.Machine$integer.max, 1);"
        "set.seed(1); r <- bayesian.normality(nhtemp);"
        "writeLines(c(reticulate::py_exe(), seed, sprintf('%a', logml(r$H3.bridge))))"
    )
    used = rscript("-e", code)
    assert used.returncode == 0, used.stdout
    python, seed, logml = used.stdout.splitlines()[-3:]
    assert Path(python).is_relative_to(home)
    ours = fit_models(bayescheck.example("new_haven")["temperature"], seed=int(seed))["skewed"]
    assert float.fromhex(logml) == pytest.approx(ours.logml, abs=1e-9)

    assert "neither a clone" in rscript("-e", "bayescheck::install_python('bayescheck')").stdout
    shutil.rmtree(home / ".local")
    assert "has no Python yet" in rscript("-e", "bayescheck::bayesian.normality(nhtemp)").stdout
