"""The analyses that replace the thesis's R pipeline, from Python and from the R package."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np

import bayescheck as bc
import bayescheck_r
from bayescheck_r import session
from bayescheck_r.rstan_models import textbook_model
from survey_cases.case import SHAPES, Case, experiment, process, sample
from thesis_pipeline import NORMALITY, R_PACKAGE, TTEST

TITLE = "The normality check and the mixture t-test"


def pipeline(programs, *analyses):
    """Return the thesis's pipeline on each of ``analyses``, which are tuples of samples."""
    models = {name: textbook_model(name) for name in programs}

    def run():
        for samples in analyses:
            data = session.call("standardised", **dict(zip("xy", samples, strict=False)))
            session.call("thesis_pipeline", models=models, data=data)

    return {"rstan": run}


class FromR:
    """Calls the R package in an R of its own, as users do. Inside rpy2, reticulate cannot exit."""

    def __init__(self, function, *samples):
        arguments = ", ".join(f"c({', '.join(map(repr, x.tolist()))})" for x in samples)
        Path(script := f"{function}{samples[0].size}.R").write_text(f"""
            library(bayescheck, lib.loc = ".")
            samples <- list({arguments})
            requests <- file("stdin", "r")
            while (length(times <- readLines(requests, 1))) {{
              for (. in 1:as.integer(times)) capture.output(. <- do.call({function}, samples))
              writeLines("done")
              flush(stdout())
            }}
        """)
        self.process = subprocess.Popen(
            ["Rscript", script],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | {"RETICULATE_PYTHON": sys.executable},
        )

    def repeat(self, times):
        print(times, file=self.process.stdin, flush=True)
        if self.process.stdout.readline() != "done\n":
            raise SystemExit("The R package failed.")


def cases():
    for shape in SHAPES:
        for n in (40, 400):
            x = sample(shape, n)
            peer = pipeline(NORMALITY, [x])
            yield Case("check_normality", f"{shape}, n = {n}", lambda: bc.check_normality(x), peer)

    frame = experiment(24 * 30, groups=24)
    groups = [[rows.to_numpy()] for _, rows in frame.groupby("g")["y"]]
    yield Case(
        "check_normality",
        "24 skewed groups of 30",
        lambda: bc.check_normality("y", by="g", data=frame, progress=False),
        pipeline(NORMALITY, *groups),
    )
    x = sample("outliers", 400)
    yield Case(
        "check_normality",
        "with its robustness curves, outliers, n = 400",
        lambda: bc.check_normality(x).completed(),
    )
    for shape in ("skewed", "tied", "outliers"):
        x = sample(shape, 1_000_000)
        yield Case("check_normality", f"{shape}, n = 1,000,000", lambda: bc.check_normality(x))

    for shape, n in (("skewed", 20), ("tied", 40), ("outliers", 40), ("two modes", 400)):
        x, y = sample(shape, n), sample(shape, n, seed=1)
        peer = pipeline(TTEST, [x, y])
        yield Case("mixture_ttest", f"{shape}, {n} a group", lambda: bc.mixture_ttest(x, y), peer)

    process("R", "CMD", "INSTALL", f"--library={Path.cwd()}", R_PACKAGE)()
    for shape, n in (("tied", 40), ("skewed", 400)):
        x, y = sample(shape, n, seed=2), sample(shape, n, seed=3)
        task, peer = f"{shape}, n = {n}", pipeline(NORMALITY, [x])
        yield Case("bayesian_normality", task, lambda: bayescheck_r.bayesian_normality(x), peer)
        yield Case("bayesian.normality", f"in R, {task}", FromR("bayesian.normality", x), peer)
        task, peer = f"{shape}, {n} a group", pipeline(TTEST, [x, y])
        ours = bayescheck_r.bayesian_ttest_mixtures
        yield Case("bayesian_ttest_mixtures", task, lambda: ours(x, y), peer)
        in_r = FromR("bayesian.ttest.mixtures", x, y)
        yield Case("bayesian.ttest.mixtures", f"in R, {task}", in_r, peer)

    yield Case(
        "validate",
        "the default tests, most of it in R",
        lambda: bayescheck_r.validate(only="default"),
    )
    folders = (Path(f"models{number}") for number in np.arange(100))

    def write_models():
        (folder := next(folders)).mkdir()
        bayescheck_r.write_thesis_models(folder)

    yield Case("write_thesis_models", "once rstan has compiled them", write_models)
