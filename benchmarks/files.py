"""How long the command line takes to start, and a large file to read."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

from timing import duration, print_table

ROWS = 10_000_000
COMMAND = shutil.which("bayescheck", path=Path(sys.executable).parent) or "bayescheck"
# A child inherits its parent's peak memory, so the large files are written by a child too.
WRITE = "--write"


def run(command: list[str]) -> tuple[float, float, float]:
    """Return a whole process's seconds, CPU seconds and peak megabytes."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes


def compare(title: str, commands: dict[str, list[str]], repeats: int) -> None:
    """Run the commands in turn, and print each one's medians against the first's."""
    rounds = [[run(command) for command in commands.values()] for _ in range(repeats)]
    medians = np.median(rounds, axis=0)
    print_table(
        title,
        ["Whole process", "Time", "Ratio", "CPU time", "Peak memory"],
        (
            [
                name,
                duration(wall),
                f"{wall / medians[0, 0]:.2f}",
                duration(cpu),
                f"{memory:,.0f} MB",
            ]
            for name, (wall, cpu, memory) in zip(commands, medians, strict=True)
        ),
    )


def python(code: str) -> list[str]:
    return [sys.executable, "-c", code]


def write_files(folder: Path) -> None:
    rng = np.random.default_rng(1)
    table = pa.table(
        {
            "id": np.arange(ROWS),
            "group": pa.array(["control", "treated"]).take(rng.integers(2, size=ROWS)),
            "score": rng.normal(size=ROWS).round(6),
            "age": rng.integers(18, 80, size=ROWS),
            "rt": rng.lognormal(size=ROWS).round(4),
        }
    )
    pa.csv.write_csv(table, folder / "large.csv")
    pa.csv.write_csv(table[:100], folder / "small.csv")
    european = (folder / "large.csv").read_bytes().translate(bytes.maketrans(b",.", b";,"))
    (folder / "european.csv").write_bytes(european)


def main(folder: Path) -> None:
    subprocess.run([sys.executable, __file__, WRITE, str(folder)], check=True)
    small, large, european = (str(folder / f"{n}.csv") for n in ("small", "large", "european"))
    for title, file, options in (
        ("decimal points", large, ""),
        ("semicolons and decimal commas", european, ", sep=';', decimal=','"),
    ):
        peer = f"import pandas; pandas.read_csv({file!r}, usecols=['score']{options})"
        ours = f"import bayescheck; bayescheck.read_data({file!r}, 'score')"
        compare(
            f"One of five columns from {ROWS:,} rows, {title}",
            {"`pandas.read_csv`, told the format": python(peer), "`read_data`": python(ours)},
            repeats=3,
        )
    compare(
        "Starting up",
        {"`import numpy`": python("import numpy"), "`bayescheck --help`": [COMMAND, "--help"]},
        repeats=31,
    )
    check = [COMMAND, "normality", "--column", "score"]
    compare(
        "`bayescheck normality` from a CSV file",
        {"100 rows": [*check, small], f"{ROWS:,} rows": [*check, large]},
        repeats=3,
    )


if __name__ == "__main__":
    if sys.argv[1:2] == [WRITE]:
        write_files(Path(sys.argv[2]))
    else:
        with tempfile.TemporaryDirectory() as scratch:
            main(Path(scratch))
