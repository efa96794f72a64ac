"""Measures how a study of normality checks scales with workers, and its memory over time.

python benchmarks/throughput.py [--timed 600] [--checks 10000]
"""

import argparse
import os
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

import bayescheck
from bayescheck.core.types import Floats
from bayescheck.studies.populations import normal
from bayescheck.studies.runner import run_study
from timing import duration, print_table

SIZE = 100
WARM_UP = 40


def check(x: Floats, *, seed: int) -> dict[str, float]:
    return {"log_bf10_any": bayescheck.check_normality(x, seed=seed).log_bf10_any}


def check_and_weigh(x: Floats, *, seed: int) -> dict[str, float]:
    worker = psutil.Process()
    return {
        **check(x, seed=seed),
        "time": time.time(),
        "process": os.getpid(),
        "worker": worker.memory_info().rss / 1e6,
        "parent": psutil.Process(os.getppid()).memory_info().rss / 1e6,
    }


def study(analysis: object, checks: int, workers: int) -> pd.DataFrame:
    """Run with a checkpoint, as a long study would."""
    with tempfile.TemporaryDirectory() as folder:
        return run_study(
            {"normal": normal},
            {"check": analysis},
            sizes=SIZE,
            replications=checks,
            workers=workers,
            checkpoint=Path(folder, "checkpoint"),
        )


def throughput(checks: int) -> None:
    rows, seconds = [], {}
    for workers in (1, 2):
        start = time.perf_counter()
        study(check, WARM_UP, workers)
        warm = time.perf_counter()
        study(check, checks, workers)
        seconds[workers] = time.perf_counter() - warm
        speed = f"{checks / seconds[workers]:.1f}", f"{seconds[1] / seconds[workers]:.2f}"
        rows.append([workers, duration(warm - start), duration(seconds[workers]), *speed])
    print_table(
        f"Throughput of a study of normality checks (n = {SIZE})",
        ["Workers", f"Start and {WARM_UP} checks", f"Then {checks:,}", "Checks a second", "Ratio"],
        rows,
    )


def memory(checks: int) -> None:
    frame = study(check_and_weigh, checks, workers=2).sort_values("time")
    worker, parent = frame["worker"].cummax().to_numpy(), frame["parent"].to_numpy()
    marks = np.linspace(0, checks, 6, dtype=int)
    marks[0] = checks // 50
    print_table(
        f"Resident memory (MB) over {checks:,} checks, "
        f"in {frame['process'].nunique()} worker processes",
        ["Checks done", "Largest worker so far", "Main process"],
        ([f"{n:,}", f"{worker[n - 1]:.1f}", f"{parent[n - 1]:.1f}"] for n in marks),
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--timed", type=int, default=600, help="checks to time; 0 for none")
    parser.add_argument("--checks", type=int, default=10_000, help="checks to weigh; 0 for none")
    args = parser.parse_args()
    if args.timed:
        throughput(args.timed)
    if args.checks:
        memory(args.checks)
