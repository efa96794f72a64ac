"""bayescheck beside the thesis's pipeline in rstan and bridgesampling. Needs environment.yml.

Every figure is warm: the Stan programs of both sides are compiled beforehand. The error is the
run-to-run standard deviation of a log Bayes factor, the largest of those computed.
"""

import argparse
import itertools
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

import bayescheck
import bayescheck_reports
from bayescheck.core.types import Floats
from bayescheck.normality.evidence import fit_models
from bayescheck.normality.hypotheses import THESIS_HYPOTHESES
from bayescheck_r import session
from bayescheck_r.rstan_models import textbook_model
from timing import duration, median_seconds, print_table

R_PACKAGE = Path(__file__).parents[1] / "r_compat" / "R-package"
NORMALITY = ("null", *THESIS_HYPOTHESES)
TTEST = ("ttest_null", "ttest_alternative")

PIPELINE_SCRIPT = """
arguments <- commandArgs(trailingOnly = TRUE)
source(arguments[1])
x <- read.csv(arguments[2])$x
logml <- thesis_pipeline(arguments[-(1:2)], list(X = as.vector(scale(x)), n = length(x)))
cat(logml[-1] - logml[1])
"""
PACKAGE_SCRIPT = """
library(bayescheck)
x <- read.csv(commandArgs(trailingOnly = TRUE))$x
once <- function() capture.output(result <- bayesian.normality(x))
seconds <- replicate(11, system.time(for (i in 1:5) once())[["elapsed"]] / 5)
cat(median(seconds[-1]))
"""
MILLION_SCRIPT = """
import re, sys, time, numpy, bayescheck
from bayescheck.normality.hypotheses import THESIS_HYPOTHESES
options = {"hypotheses": THESIS_HYPOTHESES} if sys.argv[1] == "thesis" else {}
x = numpy.random.default_rng(1).normal(size=1_000_000)
bayescheck.check_normality(x[:100], **options)
start = time.perf_counter()
bayescheck.check_normality(x, **options)
seconds = time.perf_counter() - start
print(seconds, re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


class Runs(NamedTuple):
    seconds: float
    error: str

    def cells(self) -> list[str]:
        return [duration(self.seconds), self.error]


def repeated(log_bfs: Callable[[int], Sequence[float]], repeats: int) -> Runs:
    """Run an analysis under several seeds, for its median time and its spread."""
    seconds, values = [], []
    for seed in range(repeats):
        start = time.perf_counter()
        values.append(log_bfs(seed))
        seconds.append(time.perf_counter() - start)
    spread = f"{np.std(values, axis=0, ddof=1).max():.4f}" if repeats > 1 else "not measured"
    return Runs(statistics.median(seconds), f"{spread} ({repeats} run{'s' * (repeats > 1)})")


def sample(n: int) -> Floats:
    return np.random.default_rng(1).normal(size=n)


def in_r(programs: Sequence[str], repeats: int, *samples: Floats) -> Runs:
    models = {name: textbook_model(name) for name in programs}

    def log_bfs(seed: int, size: int | None = None) -> list[float]:
        data = session.call(
            "standardised", **dict(zip("xy", (s[:size] for s in samples), strict=False))
        )
        session.call("set.seed", seed=seed)
        null, *others = session.call("thesis_pipeline", models=models, data=data).values()
        return [logml - null for logml in others]

    log_bfs(0, size=20)
    return repeated(log_bfs, repeats)


def in_python(log_bfs: Callable[[int], Sequence[float]]) -> Runs:
    log_bfs(0)
    return repeated(log_bfs, 20)


def times_faster(theirs: float, ours: float) -> str:
    return f"{theirs / ours:,.{1 if theirs < 100 * ours else 0}f}"


def normality_rows(baselines: dict[int, Runs]) -> Iterator[list[str]]:
    for n, r in baselines.items():
        x = sample(n)

        def three(seed: int, x: Floats = x) -> list[float]:
            fits = fit_models(x, hypotheses=THESIS_HYPOTHESES, seed=seed)
            return [fits[name].logml - fits["null"].logml for name in THESIS_HYPOTHESES]

        def full(seed: int, x: Floats = x) -> list[float]:
            return list(bayescheck.check_normality(x, seed=seed).log_bf10.values())

        for label, analysis in (("the thesis's three", three), ("full default check", full)):
            ours = in_python(analysis)
            yield [
                f"{n:,}",
                label,
                *r.cells(),
                *ours.cells(),
                times_faster(r.seconds, ours.seconds),
            ]


def output_of(*command: object, **environment: str) -> str:
    done = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, env=os.environ | environment
    )
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout


def million_rows(r_at_100: float) -> Iterator[list[str]]:
    for option, label in (("thesis", "with the thesis's three"), ("full", "default")):
        seconds, kib = map(float, output_of(sys.executable, "-c", MILLION_SCRIPT, option).split())
        yield [label, duration(seconds), f"{kib * 1024 / 1e6:.0f} MB", duration(r_at_100)]


def task_rows(folder: Path, r_at_100: float, repeats: int) -> Iterator[list[str]]:
    def row(task: str, theirs: float, ours: float) -> list[str]:
        return [task, duration(theirs), duration(ours), times_faster(theirs, ours)]

    def rscript(name: str, code: str) -> list[object]:
        (folder / name).write_text(code)
        return ["Rscript", folder / name]

    file = folder / "sample.csv"
    np.savetxt(file, sample(100), header="x", comments="")
    output_of("R", "CMD", "INSTALL", f"--library={folder}", R_PACKAGE)
    calls = rscript("package.R", PACKAGE_SCRIPT)
    seconds = output_of(*calls, file, R_LIBS=str(folder), RETICULATE_PYTHON=sys.executable)
    yield row("Repeated calls of the R package, n = 100", r_at_100, float(seconds))

    script = [*rscript("pipeline.R", PIPELINE_SCRIPT), session.R_CODE / "models.R", file]
    script += map(textbook_model, NORMALITY)
    command = [sys.executable, "-m", "bayescheck", "normality", file, "--column", "x"]
    yield row(
        "A whole `bayescheck normality` command against Rscript, n = 100",
        median_seconds(lambda: output_of(*script), repeats),
        median_seconds(lambda: output_of(*command), repeats),
    )

    if hasattr(bayescheck_reports, "report"):
        x, seeds = sample(300), itertools.count()

        def check_and_report() -> None:
            bayescheck.report(bayescheck.check_normality(x, seed=next(seeds)), folder / "out.pdf")

        yield row(
            "The check and its PDF report against R's three numbers, n = 300",
            in_r(NORMALITY, repeats, x).seconds,
            median_seconds(check_and_report, repeats),
        )


def ttest_row(repeats: int) -> list[str]:
    x, y = sample(200).reshape(2, 100) + np.array([[0.3], [0]])
    r = in_r(TTEST, repeats, x, y)
    ours = in_python(lambda seed: [bayescheck.mixture_ttest(x, y, seed=seed).log_bf10])
    return [*r.cells(), *ours.cells(), times_faster(r.seconds, ours.seconds)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="few runs, and no n = 5,000")
    quick = parser.parse_args().quick
    repeats = {100: 4, 1000: 1} if quick else {100: 20, 1000: 6, 5000: 3}
    versions = session.versions(["rstan", "bridgesampling"])
    print(", ".join(f"{name} {version}" for name, version in versions.items()))

    baselines = {n: in_r(NORMALITY, count, sample(n)) for n, count in repeats.items()}
    sides = ["R", "R's error", "bayescheck", "Its error", "Times faster"]
    print_table("The normality check", ["n", "Analysis", *sides], normality_rows(baselines))
    print_table(
        "A million observations",
        ["`check_normality`", "Time", "Peak memory", "R at n = 100"],
        million_rows(baselines[100].seconds),
    )
    print_table("The mixture t-test, 100 in each group", sides, [ttest_row(3 if quick else 10)])
    with tempfile.TemporaryDirectory() as folder:
        rows = task_rows(Path(folder), baselines[100].seconds, 1 if quick else 3)
        print_table("Whole tasks", ["Task", "R", "bayescheck", "Times faster"], rows)


if __name__ == "__main__":
    main()
