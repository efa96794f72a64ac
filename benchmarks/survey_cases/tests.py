"""The default tests beside pingouin, BayesFactor and bayestestR."""

import numpy as np
import pingouin as pg

import bayescheck as bc
from survey_cases.case import Case, InR, experiment, sample

TITLE = "The default tests"


def in_r(code, **variables):
    return {"BayesFactor": InR(f"BayesFactor::{code}", **variables)}


def from_statistics():
    for t, n in ((2.0, 50), (-9.0, 5000)):
        yield Case(
            "ttest_from_stats",
            f"t = {t:g}, n = {n:,}",
            lambda: bc.ttest_from_stats(t, n),
            {"pingouin": lambda: pg.bayesfactor_ttest(t, n)} | in_r(f"ttest.tstat({t}, {n})"),
        )
    for r, n in ((0.3, 50), (-0.08, 5000)):
        yield Case(
            "correlation_from_stats",
            f"r = {r}, n = {n:,}",
            lambda: bc.correlation_from_stats(r, n),
            {"pingouin": lambda: pg.bayesfactor_pearson(r, n)},
        )
    yield Case(
        "correlation_from_stats",
        "one-sided",
        lambda: bc.correlation_from_stats(0.3, 50, alternative="greater"),
        {"pingouin": lambda: pg.bayesfactor_pearson(0.3, 50, alternative="greater")},
    )
    yield Case(
        "regression_from_stats",
        "R² = .2, n = 90",
        lambda: bc.regression_from_stats(0.2, 90, 3),
        in_r("linearReg.R2stat(90, 3, .2)"),
    )
    for k, n in ((30, 50), (2600, 5000)):
        yield Case(
            "binomial",
            f"{k:,} in {n:,}",
            lambda: bc.binomial(k, n),
            {"pingouin": lambda: pg.bayesfactor_binom(k, n)} | in_r(f"proportionBF({k}, {n}, .5)"),
        )
    t = np.random.default_rng(2).normal(0, 3, 100_000)
    yield Case(
        "ttest_from_stats",
        "100,000 values of t",
        lambda: bc.ttest_from_stats(t, 50),
        {"pingouin": lambda: [pg.bayesfactor_ttest(value, 50) for value in t.tolist()]},
    )
    r = np.tanh(t / 7)
    yield Case(
        "correlation_from_stats",
        "100,000 values of r",
        lambda: bc.correlation_from_stats(r, 50),
        {"pingouin": lambda: [pg.bayesfactor_pearson(value, 50) for value in r.tolist()]},
    )


def from_data():
    for shape, n in (("skewed", 40), ("tied", 400), ("outliers", 400_000)):
        x, y = sample(shape, n), sample(shape, n, seed=1)
        yield Case(
            "ttest",
            f"{shape}, {n:,} a group",
            lambda: bc.ttest(x, y),
            {"pingouin": lambda: pg.ttest(x, y)} | in_r("ttestBF(x, y)", x=x, y=y),
        )
        yield Case(
            "correlation",
            f"{shape}, n = {n:,}",
            lambda: bc.correlation(x, y),
            {"pingouin": lambda: pg.corr(x, y)} | in_r("correlationBF(x, y)", x=x, y=y),
        )
    for n in (400, 400_000):
        frame = experiment(n)
        yield Case(
            "ttest",
            f"a data frame by group, n = {n:,}",
            lambda: bc.ttest("y", by="g", data=frame),
            in_r("ttestBF(formula = y ~ g, data = d)", d=frame),
        )
    for n, p in ((40, 1), (400, 8), (400_000, 8)):
        frame = experiment(n, predictors=p)
        formula = "y ~ " + " + ".join(frame.columns[:p])
        yield Case(
            "regression",
            f"{p} predictor{'s' * (p > 1)}, n = {n:,}",
            lambda: bc.regression(formula, frame),
            in_r(f"lmBF({formula}, d)", d=frame),
        )
    frame = experiment(3000, groups=100)
    yield Case(
        "regression",
        "100 groups of 30",
        lambda: bc.regression("y ~ g", frame),
        in_r("lmBF(y ~ g, d, progress = FALSE)", d=frame),
    )
    frame = experiment(400, predictors=8).drop(columns="g")
    yield Case(
        "regression",
        "all subsets of 8 predictors",
        lambda: bc.regression(formula, frame, all_subsets=True),
        in_r("regressionBF(y ~ ., d, progress = FALSE)", d=frame),
    )


def beyond_the_bayes_factor():
    x, y = sample("skewed", 40) + 60, sample("skewed", 40, seed=1)
    frame = experiment(400)
    draws = "posterior = TRUE, iterations = 4000, progress = FALSE"

    def ttest(task, ours, code):
        return Case("ttest", task, ours, {"BayesFactor": InR(code, x=x, y=y)})

    yield ttest(
        "one-sided",
        lambda: bc.ttest(x, y, alternative="greater"),
        "BayesFactor::ttestBF(x, y, nullInterval = c(0, Inf))",
    )
    yield ttest(
        "interval null",
        lambda: bc.ttest(x, y, null_interval=(-0.1, 0.1)),
        "b <- BayesFactor::ttestBF(x, y, nullInterval = c(-.1, .1)); b[2] / b[1]",
    )
    yield Case("ttest", "informed prior", lambda: bc.ttest(x, y, prior="normal(0.5, 0.2)"))
    yield ttest(
        "median and HDI",
        lambda: bc.ttest(x, y).posterior,
        f"s <- BayesFactor::ttestBF(x, y, {draws}); median(s[, 'delta']); coda::HPDinterval(s)",
    )
    yield ttest(
        "ROPE",
        lambda: bc.ttest(x, y, rope=(-0.1, 0.1)).rope_analysis,
        f"s <- BayesFactor::ttestBF(x, y, {draws}); BayesFactor::ttestBF(x, y);"
        "bayestestR::equivalence_test(as.vector(s[, 'delta']), range = c(-.1, .1))",
    )
    scales = bc.ttest(x, y).robustness.scales.tolist()
    yield Case(
        "ttest",
        f"robustness, {len(scales)} scales",
        lambda: bc.ttest(x, y).robustness,
        {"pingouin": lambda: [pg.bayesfactor_ttest(2.0, 40, 40, r=scale) for scale in scales]},
    )
    z = sample("outliers", 400)
    yield Case(
        "ttest",
        "sequential, n = 400",
        lambda: bc.ttest(z, sequential=True),
        {
            "pingouin": lambda: [
                pg.bayesfactor_ttest(float(z[:n].mean() / z[:n].std(ddof=1) * n**0.5), n)
                for n in range(2, z.size + 1)
            ]
        },
    )
    yield Case(
        "correlation",
        "median and HDI",
        lambda: bc.correlation(x, y).posterior,
        in_r(f"correlationBF(x, y, {draws})", x=x, y=y),
    )
    yield Case(
        "regression",
        "3 slopes' medians and HDIs",
        lambda: bc.regression("y ~ x1 + x2 + x3", frame).coefficients,
        in_r(f"lmBF(y ~ x1 + x2 + x3, d, {draws})", d=frame),
    )
    yield Case(
        "binomial",
        "median and HDI",
        lambda: bc.binomial(30, 50).posterior,
        in_r(f"proportionBF(30, 50, .5, {draws})"),
    )


def cases():
    yield from from_statistics()
    yield from from_data()
    yield from beyond_the_bayes_factor()
