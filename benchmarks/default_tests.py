"""Time the default tests beside pingouin and R's BayesFactor. Needs R and rpy2."""

import tracemalloc

import numpy as np
import pingouin as pg
from rpy2 import robjects

import bayescheck as bc
from timing import duration, median_seconds, print_table

x, y = np.random.default_rng(1).normal(size=(2, 50))
t = np.random.default_rng(2).normal(0, 3, 100_000)
robjects.globalenv["x"], robjects.globalenv["y"] = map(robjects.FloatVector, (x, y))
robjects.r("d <- data.frame(x, y)")

# Ours, pingouin's and R's. BayesFactor has no correlation from statistics.
CASES = {
    "t-test from t": (
        lambda: bc.ttest_from_stats(2.0, 50),
        lambda: pg.bayesfactor_ttest(2.0, 50),
        "ttest.tstat(2, 50)",
    ),
    "t-test from data": (lambda: bc.ttest(x, y), lambda: pg.ttest(x, y), "ttestBF(x, y)"),
    "regression from R²": (
        lambda: bc.regression_from_stats(0.2, 90, 3),
        None,
        "linearReg.R2stat(90, 3, .2)",
    ),
    "regression from data": (
        lambda: bc.regression("y ~ x", {"x": x, "y": y}),
        None,
        "lmBF(y ~ x, d)",
    ),
    "correlation from r": (
        lambda: bc.correlation_from_stats(0.3, 50),
        lambda: pg.bayesfactor_pearson(0.3, 50),
        None,
    ),
    "correlation from data": (
        lambda: bc.correlation(x, y),
        lambda: pg.corr(x, y),
        "correlationBF(x, y)",
    ),
    "binomial": (
        lambda: bc.binomial(30, 50),
        lambda: pg.bayesfactor_binom(30, 50),
        "proportionBF(30, 50, .5)",
    ),
}


def each(call):
    repeats = 1 + int(0.02 / median_seconds(call, 3))
    return median_seconds(lambda: [call() for _ in range(repeats)], 15) / repeats


def r_seconds(code):
    return median_seconds(lambda: robjects.r(f"for (i in 1:20) BayesFactor::{code}"), 5) / 20


def row(name, ours, pingouin, r):
    peers = [pingouin and each(pingouin), r and r_seconds(r)]
    ratio = min(filter(None, peers)) / ours
    return name, duration(ours), *(duration(p) if p else "" for p in peers), f"{ratio:.3g}×"


def rows():
    for name, (ours, *peers) in CASES.items():
        yield row(name, each(ours), *peers)
    batch = median_seconds(lambda: bc.ttest_from_stats(t, 50)) / t.size
    yield row("each of 100,000 t values", batch, *CASES["t-test from t"][1:])


header = ["Test", "bayescheck", "pingouin", "BayesFactor", "Speed-up on the faster"]
print_table("One Bayes factor", header, rows())
tracemalloc.start()
bc.ttest_from_stats(t, 50)
print(f"\n100,000 t values take {tracemalloc.get_traced_memory()[1] / 1e6:.1f} MB at the peak.")
