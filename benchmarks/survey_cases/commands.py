"""Whole processes: each command beside an Rscript that does the same from the same file."""

import json
import shutil
import sys
from pathlib import Path

from bayescheck_r import session
from bayescheck_r.rstan_models import compiled, textbook_model
from bridge_models.known import schools
from survey_cases.case import Case, experiment, process
from survey_cases.reports import MANUSCRIPT
from thesis_pipeline import NORMALITY, PIPELINE_SCRIPT

TITLE = "Commands, from start to exit"
COMMAND = shutil.which("bayescheck", path=Path(sys.executable).parent)
PROGRAM = Path(__file__).parents[1] / "bridge_models" / "schools.stan"


def command(line, task, peer=None):
    name, *arguments = line.split()
    peers = {"Rscript": process("Rscript", *peer)} if peer else {}
    return Case(f"bayescheck {name}", task, process(COMMAND, name, *arguments), peers)


def with_bayes_factor(code, file=None):
    read = f"d <- read.csv('{file}', stringsAsFactors = TRUE); " if file else ""
    return "-e", f"suppressMessages(library(BayesFactor)); {read}{code}"


def cases():
    Path("pipeline.R").write_text(PIPELINE_SCRIPT)
    for n in (40, 400):
        experiment(n).rename(columns={"y": "x"}).to_csv(file := f"x{n}.csv", index=False)
        pipeline = "pipeline.R", session.R_CODE / "models.R", file, *map(textbook_model, NORMALITY)
        yield command(f"normality {file} --column x", f"skewed, n = {n}", pipeline)

    for n in (80, 800_000):
        experiment(n).round(4).to_csv(file := f"{n}.csv", index=False)
        for line, code in (
            ("ttest {} --column y --by g", "ttestBF(formula = y ~ g, data = d)"),
            ("correlation {} --columns y x1", "correlationBF(d$y, d$x1)"),
            ("regression {} --formula y~x1+x2+x3", "lmBF(y ~ x1 + x2 + x3, d)"),
        ):
            yield command(line.format(file), f"n = {n:,}", with_bayes_factor(code, file))
    yield command("ttest --t 3.41 --n1 26", "from t", with_bayes_factor("ttest.tstat(3.41, 26)"))
    yield command(
        "binomial --k 115 --n 200", "from counts", with_bayes_factor("proportionBF(115, 200, .5)")
    )
    simulation = (
        "mean(sapply(rt(1e4, 78, .6 * sqrt(20)), function(t) ttest.tstat(t, 40, 40)$bf) > 2.3)"
    )
    yield command("plan two-sample --effect 0.6 --n 40", "n = 40", with_bayes_factor(simulation))

    Path("manuscript.Rmd").write_text(MANUSCRIPT.lstrip())
    Path("analysis.toml").write_text(
        'data = "80.csv"\n[[analysis]]\ntype = "ttest"\ncolumn = "y"\nby = "g"\n'
    )
    render = "rmarkdown::render('manuscript.Rmd', 'word_document', quiet = TRUE)"
    yield command(
        "report analysis.toml --output out.docx", "a t-test", with_bayes_factor(render, "80.csv")
    )

    Path("schools.json").write_text(json.dumps(schools().data))
    shutil.copy(PROGRAM, ".")
    in_rstan = (
        f"fit <- rstan::sampling(readRDS('{compiled(PROGRAM)}'), "
        "jsonlite::read_json('schools.json', TRUE), iter = 3500, warmup = 1000, cores = 2); "
        "bridgesampling::bridge_sampler(fit)"
    )
    yield command("bridge schools.stan schools.json", "sampling and bridging", ("-e", in_rstan))
    yield command("validate --only classical", "the classical tests")
    study = command("study thesis --quick --out study", "--quick")
    # Left in place, the checkpoint would spare later runs the work.
    yield study._replace(ours=lambda: (study.ours(), shutil.rmtree("study")))
