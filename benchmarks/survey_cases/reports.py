"""Reports beside R Markdown with the same test and figures, though without the prose."""

from pathlib import Path

from matplotlib.figure import Figure

import bayescheck as bc
import bayescheck_reports
from bayescheck.studies.thesis.illustrations import model_figures
from survey_cases.case import Case, InR, experiment, sample

TITLE = "Reports"

TEST = "BayesFactor::ttestBF(formula = y ~ g, data = d)"
# The same t-test with the same three figures: the data, prior and posterior, and robustness.
MANUSCRIPT = """
---
title: Results
---
```{r, echo = FALSE, dpi = 300, fig.width = 6.5, fig.height = 3}
test <- BayesFactor::ttestBF(formula = y ~ g, data = d)
test
boxplot(y ~ g, d)
plot(density(BayesFactor::posterior(test, iterations = 4000, progress = FALSE)[, "delta"]))
curve(dcauchy(x, 0, sqrt(0.5)), add = TRUE)
t <- t.test(y ~ g, d, var.equal = TRUE)$statistic
scales <- seq(0.02, 1.5, 0.02)
half <- nrow(d) / 2
plot(scales, sapply(scales, function(s) BayesFactor::ttest.tstat(t, half, half, rscale = s)$bf))
```
"""
R_FORMATS = {"html": "html_document", "docx": "word_document", "tex": "latex_document"}


def documents():
    Path("manuscript.Rmd").write_text(MANUSCRIPT.lstrip())
    for n, suffixes in ((80, ["html", "docx", "tex", "pdf"]), (80_000, ["docx"])):
        frame = experiment(n)
        for suffix in suffixes:
            code = f"rmarkdown::render('manuscript.Rmd', '{R_FORMATS.get(suffix)}', quiet = TRUE)"
            yield Case(
                "report",
                f"a t-test, n = {n:,}, as .{suffix}",
                lambda: bc.report(bc.ttest("y", by="g", data=frame), f"out.{suffix}"),
                {"R Markdown": InR(code, d=frame)} if suffix in R_FORMATS else {},
            )
    x, frame = sample("outliers", 400), experiment(3000, groups=100)
    yield Case(
        "report",
        "a normality check, outliers, as .pdf",
        lambda: bc.report(bc.check_normality(x), "out.pdf"),
    )
    table = bc.check_normality("y", by="g", data=frame)
    yield Case("report", "100 groups' checks, as .docx", lambda: bc.report(table, "out.docx"))
    frame = experiment(80)
    yield Case(
        "sentence",
        "a t-test",
        lambda: bayescheck_reports.sentence(bc.ttest("y", by="g", data=frame)),
        {"bayestestR": InR(f"bayestestR::describe_posterior({TEST})", d=frame)},
    )


def figures():
    x = sample("skewed", 40_000)
    check = bc.check_normality(x).completed()
    test = bc.ttest(x, mu=540, sequential=True, rope=(-0.1, 0.1))
    plan = bc.plan("paired", 0.3, max_n=200)
    drawn = {
        "n = 40,000": {
            **dict.fromkeys(["histogram", "qq", "bayes_factors", "model_probabilities"], check),
            **dict.fromkeys(["data", "prior_posterior", "robustness", "sequential", "rope"], test),
        },
        "optional stopping": dict.fromkeys(["plan", "stopping"], plan),
        "the thesis's Figure 1": {"study_panel": model_figures(seed=1)[0].panels[0]},
    }
    for task, results in drawn.items():
        for name, result in results.items():
            plot = getattr(bayescheck_reports, f"plot_{name}")
            yield Case(f"plot_{name}", task, lambda: plot(result, ax=Figure().add_subplot()))


def cases():
    yield from documents()
    yield from figures()
