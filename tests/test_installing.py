"""A wheel built from the source distribution runs with no compiler and no build folder."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.slow
def test_the_wheel_stands_alone(tmp_path):
    dist, venv, home = tmp_path / "dist", tmp_path / "venv", tmp_path / "home"
    run(sys.executable, "-m", "build", "--outdir", dist, Path(__file__).parents[1])
    run(sys.executable, "-m", "venv", venv)
    run(venv / "bin/pip", "install", "--no-compile", *dist.glob("*.whl"))
    shutil.rmtree(dist)
    home.mkdir()
    command = "normality example:old_faithful --column eruptions --json --report out.pdf"
    bare = {"HOME": str(home), "PATH": str(venv / "bin")}
    found = json.loads(run("bayescheck", *command.split(), cwd=home, env=bare))
    assert found["log_bf10"]["bimodal"] == pytest.approx(127.991, abs=0.03)
    assert (home / "out.pdf").read_bytes().startswith(b"%PDF")
    assert not list(home.rglob("*.so"))
