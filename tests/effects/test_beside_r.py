"""R's BayesFactor, as a black box, where it uses no approximation."""

import subprocess

import pytest

import bayescheck as bc

CARS = {"y": [21, 23, 19, 14, 24, 18, 30, 33, 15, 26], "a": [3, 2, 4, 5, 3, 3, 1, 2, 4, 2]}
CARS["b"] = [11, 9, 17, 24, 6, 12, 5, 7, 15, 11]
DATA = "data.frame(" + ", ".join(f"{k} = c{tuple(v)}" for k, v in CARS.items()) + ")"


@pytest.mark.r
def test_hypotheses_mean_what_they_mean_in_r():
    y, a, b = CARS.values()
    subsets = bc.regression("y ~ a + b", CARS, all_subsets=True).subsets.models
    pairs = {
        "ttestBF(y, b, nullInterval = c(0, Inf))[1]": bc.ttest(y, b, alternative="greater"),
        "ttestBF(y, mu = 20, nullInterval = c(-Inf, 0))[1]": bc.ttest(y, mu=20, alternative="less"),
        "ttestBF(y, b, paired = TRUE, rscale = 1)": bc.ttest(y, b, paired=True, scale=1),
        "{z <- ttestBF(y, mu = 20, nullInterval = c(-.1, .3)); z[2] / z[1]}": bc.ttest(
            y, mu=20, null_interval=(-0.1, 0.3)
        ),
        "correlationBF(a, b)": bc.correlation(a, b, kappa=1 / 3),
        "lmBF(y ~ a + b, d) / lmBF(y ~ a, d)": bc.regression("y ~ a + b", CARS, against="y ~ a"),
        "regressionBF(y ~ a + b, d, progress = FALSE)['b']": next(
            model for model in subsets if model.terms == ("b",)
        ),
    }
    lines = [f"cat(extractBF({code}, logbf = TRUE)$bf, '')" for code in pairs]
    script = "; ".join(["library(BayesFactor)", f"d <- {DATA}", "attach(d)", *lines])
    printed = subprocess.check_output(["Rscript", "-e", script], text=True).split()
    assert [r.log_bf10 for r in pairs.values()] == pytest.approx(
        list(map(float, printed)), abs=1e-4
    )
