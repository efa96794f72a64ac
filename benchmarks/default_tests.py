"""Time the default tests beside pingouin and R's BayesFactor. Needs R and rpy2."""

import numpy as np
import pingouin as pg
from rpy2 import robjects

import bayescheck as bc
from timing import duration, median_seconds, print_table

CASES = {
    "t-test": (
        lambda: bc.ttest_from_stats(2.0, 50),
        lambda: pg.bayesfactor_ttest(2.0, 50),
        "ttest.tstat(2, 50)",
    ),
    "regression": (
        lambda: bc.regression_from_stats(0.2, 90, 3),
        None,
        "linearReg.R2stat(90, 3, .2)",
    ),
    "correlation": (
        lambda: bc.correlation_from_stats(0.3, 50),
        lambda: pg.bayesfactor_pearson(0.3, 50),
        "correlationBF(cars$speed, cars$dist)",
    ),
    "binomial": (
        lambda: bc.binomial(30, 50),
        lambda: pg.bayesfactor_binom(30, 50),
        "proportionBF(30, 50, .5)",
    ),
}


def each(call):
    return median_seconds(lambda: [call() for _ in range(200)]) / 200


def row(name, ours, pingouin, r):
    peers = [each(pingouin) if pingouin else None, r_seconds(r)]
    ratio = min(filter(None, peers)) / ours
    return name, duration(ours), *(duration(p) if p else "" for p in peers), f"{ratio:.3g}×"


def r_seconds(code):
    return median_seconds(lambda: robjects.r(f"for (i in 1:20) BayesFactor::{code}"), 3) / 20


t = np.random.default_rng(1).normal(0, 3, 100_000)
rows = [row(name, each(ours), *peers) for name, (ours, *peers) in CASES.items()]
batch = median_seconds(lambda: bc.ttest_from_stats(t, 50)) / t.size
rows.append(row("each of 100,000 t values", batch, *CASES["t-test"][1:]))
print_table("One Bayes factor", ["Test", "bayescheck", "pingouin", "BayesFactor", "Speed-up"], rows)
