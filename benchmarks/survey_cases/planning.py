"""Design analysis and simulation studies, beside the loops that people write for them."""

import numpy as np
import pingouin as pg
from scipy import stats

import bayescheck as bc
from survey_cases.case import Case, sample

TITLE = "Planning and studies"
STUDIES = 10_000


def simulated(n, effect):
    """Draw each study's t directly, which is the quickest that a simulation can be."""
    t = stats.nct(2 * n - 2, effect * (n / 2) ** 0.5).rvs(STUDIES, np.random.default_rng(1))
    return np.mean([pg.bayesfactor_ttest(value, n, n) > 10 for value in t.tolist()])


def simulated_correlations(n, effect):
    x, noise = np.random.default_rng(1).normal(size=(2, STUDIES, n))
    r = stats.pearsonr(x, effect * x + (1 - effect**2) ** 0.5 * noise, axis=1).statistic
    return np.mean([pg.bayesfactor_pearson(value, n) > 10 for value in r.tolist()])


def simulated_stopping(last, effect, studies):
    rng, n = np.random.default_rng(1), np.arange(1, last + 1)
    for _ in range(studies):
        x = rng.normal(effect, 1, last)
        mean = x.cumsum() / n
        t = (mean * np.sqrt((n - 1) / ((x * x).cumsum() / n - mean**2))).tolist()
        next((k for k in range(10, last) if not 0.1 < pg.bayesfactor_ttest(t[k - 1], k) < 10), last)


def cases():
    for n, effect in ((40, 0.6), (4000, 0.06)):
        yield Case(
            "plan",
            f"t-test, n = {n:,}",
            lambda: bc.plan("two-sample", effect, n=n),
            {"pingouin, 10,000 studies": lambda: simulated(n, effect)},
        )
    yield Case(
        "plan",
        "correlation, n = 100",
        lambda: bc.plan("correlation", 0.3, n=100),
        {"pingouin, 10,000 studies": lambda: simulated_correlations(100, 0.3)},
    )
    yield Case(
        "plan",
        "one-sided correlation, n = 100",
        lambda: bc.plan("correlation", 0.3, n=100, alternative="greater"),
    )
    yield Case(
        "plan",
        "the n for a probability",
        lambda: bc.plan("two-sample", 0.4, probability=0.8),
        {"pingouin, at 8 sizes": lambda: [simulated(n, 0.4) for n in range(40, 360, 40)]},
    )
    for last, effect in ((100, 0.4), (2000, 0.1)):
        yield Case(
            "plan",
            f"1,000 studies that stop by n = {last:,}",
            lambda: bc.plan("one-sample", effect, max_n=last, replications=1000),
            {"pingouin": lambda: simulated_stopping(last, effect, 1000)},
        )
    yield Case(
        "plan",
        "one-sided correlations that stop by n = 500",
        lambda: bc.plan("correlation", 0.2, max_n=500, alternative="greater"),
    )
    yield Case(
        "plan",
        "60 normality checks",
        lambda: bc.plan(
            "normality", 4, population="skewed", n=100, replications=20, workers=1, progress=False
        ),
    )

    def groups(rng, n):
        return rng.lognormal(size=n), rng.lognormal(size=n)

    yield Case(
        "run_study",
        "500 t-tests with their intervals, one core",
        lambda: bc.run_study(
            {"skewed": groups},
            {"t": bc.ttest},
            sizes=40,
            replications=500,
            workers=1,
            progress=False,
        ),
        {"pingouin": lambda: [pg.ttest(*sample("skewed", 80).reshape(2, -1)) for _ in range(500)]},
    )
    yield Case(
        "thesis_study", "2 replications", lambda: bc.thesis_study(replications=2, progress=False)
    )
