import functools
import os
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from bayescheck import InputError
from bayescheck.studies.checkpoint import opened
from bayescheck.studies.fingerprint import fingerprint
from bayescheck.studies.runner import run_study

run = functools.partial(run_study, sizes=5, replications=4, workers=1, progress=False)

# Logs each cell that it analyses, and dies without warning at the call given in DIE_AT.
SCRIPT = """
import os, pathlib, signal
from scipy import stats
from bayescheck.studies.runner import run_study

def mean(x, seed):
    with open("calls", "a") as calls:
        print(seed, file=calls)
    if str(len(pathlib.Path("calls").read_text().split())) in {os.environ["DIE_AT"], "never", "no"}:
        os.kill(os.getpid(), signal.SIGKILL)
    return x.mean()

frame = run_study({"t": stats.t(3)}, {"mean": mean}, sizes=5, replications=20, workers=1,
                  checkpoint="kept")
frame.to_pickle("frame")
"""


def counted(log, factor=1):
    def mean(x):
        with log.open("a") as calls:
            calls.write(".")
        return {"mean": factor * x.mean(), "edge": np.nan if x[0] > 0 else np.inf, "word": "é"}

    return {"mean": mean}


@pytest.mark.skipif(os.name == "nt", reason="needs SIGKILL")
def test_a_killed_study_resumes_past_a_half_written_record(tmp_path):
    def attempt(die_at):
        environment = {**os.environ, "DIE_AT": die_at, "PYTHONHASHSEED": "random"}
        return subprocess.run([sys.executable, "-c", SCRIPT], cwd=tmp_path, env=environment)

    assert attempt("9").returncode == -signal.SIGKILL
    log = tmp_path / "kept-wal"
    os.truncate(log, log.stat().st_size - 100)
    assert attempt("").returncode == 0

    expected = run({"t": stats.t(3)}, {"mean": np.mean}, replications=20)
    pd.testing.assert_frame_equal(pd.read_pickle(tmp_path / "frame"), expected, check_exact=True)
    # Only the eighth cell, whose record was cut, and the ninth, which was running, are redone.
    seeds = list(map(str, expected["seed"]))
    assert (tmp_path / "calls").read_text().split() == seeds[:9] + seeds[7:]


def test_a_checkpoint_serves_unchanged_cells_and_no_others(tmp_path):
    log, kept = tmp_path / "log", tmp_path / "kept"

    def calls(generator=None, factor=1, **options):
        design = {"g": generator or stats.t(3)}, counted(log, factor)
        expected = run(*design, **options)
        log.write_text("")
        pd.testing.assert_frame_equal(run(*design, checkpoint=kept, **options), expected)
        return len(log.read_text())

    assert [calls(), calls(), calls(replications=6), calls(sizes=[5, 6])] == [4, 0, 2, 4]
    assert [calls(seed=2), calls(stats.t(4)), calls(factor=2), calls()] == [4, 4, 4, 0]


def test_a_failed_cell_is_tried_again(tmp_path):
    design = {"g": stats.norm()}, counted(tmp_path / "later" / "log")
    with pytest.warns(UserWarning, match="FileNotFoundError"):
        run(*design, checkpoint=tmp_path / "kept")
    (tmp_path / "later").mkdir()
    assert run(*design, checkpoint=tmp_path / "kept")["failure"].isna().all()


@pytest.mark.parametrize(
    "source",
    [
        "def f(x): return x + {}",
        "K = {}\ndef f(x): return [K for _ in x]",
        "def g(x): return g(x - {})\ndef f(x): return g(x)",
        "def f(x, k={}): return k",
        "import functools\nf = functools.partial(max, {})",
        "import numpy as np\nA = np.arange(9) * {}\nf = lambda x: np.sum(A)",
        "class F:\n    def __call__(self): return {}\nf = F()",
        "import dataclasses\n@dataclasses.dataclass\nclass F:\n    k: int\nf = F({})",
        "import functools\n@functools.cache\ndef g(): return {}\ndef f(x): return g()",
    ],
)
def test_a_fingerprint_follows_what_a_function_does_and_not_where_it_stands(source):
    def of(text):
        namespace = {"__name__": __name__}
        exec(text, namespace)
        return fingerprint(namespace["f"], "f")

    assert of(source.format(1)) == of("\n\n" + source.format(1)) != of(source.format(2))


def test_another_file_is_refused_and_left_alone(tmp_path):
    text, database = tmp_path / "data.csv", tmp_path / "data.db"
    text.write_text("x\n" + "1\n" * 200)
    with closing(sqlite3.connect(database)) as connection:
        connection.execute("CREATE TABLE mine (x)")
    for path in (text, database):
        before = path.read_bytes()
        with pytest.raises(InputError, match="as a checkpoint"):
            run({"g": stats.norm()}, {"mean": np.mean}, checkpoint=path)
        assert path.read_bytes() == before


def test_two_studies_cannot_share_a_checkpoint_at_once(tmp_path):
    for _ in ("new", "existing"):
        with opened(tmp_path / "kept"), pytest.raises(InputError, match="another study"):
            run({"g": stats.norm()}, {"mean": np.mean}, checkpoint=tmp_path / "kept")


@pytest.mark.slow
def test_a_dask_cluster_loses_nothing_when_a_worker_is_killed(tmp_path):
    from distributed import LocalCluster

    def mean(x):
        time.sleep(0.02)
        with (tmp_path / "calls").open("a") as calls:
            print(os.getpid(), file=calls)
        if len((tmp_path / "calls").read_text().split()) >= 40:
            try:
                (tmp_path / "killed").mkdir()
                os.kill(os.getpid(), signal.SIGKILL)
            except FileExistsError:
                pass
        return x.mean()

    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory=str(tmp_path),
    ) as cluster:
        frame = run(
            {"t": stats.t(3)},
            {"mean": mean},
            replications=120,
            workers=None,
            cluster=cluster.scheduler_address,
            checkpoint=tmp_path / "kept",
        )
    processes = (tmp_path / "calls").read_text().split()
    assert (tmp_path / "killed").exists() and len(processes) > 120
    assert len(set(processes)) >= 2 and str(os.getpid()) not in processes
    expected = run({"t": stats.t(3)}, {"mean": np.mean}, replications=120)
    pd.testing.assert_frame_equal(frame, expected, check_exact=True)
