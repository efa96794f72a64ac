"""Write one saved result of each kind: `python tests/reports/write_saved.py [KIND ...]`.

The files stand for those that users have kept. Rewrite them only with a new format number.
`validation` needs R.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

import bayescheck
from bayescheck.studies import result as studies
from bayescheck_reports.analyses import Analyses

FOLDER = Path(__file__).with_name("saved")
TEETH = bayescheck.example("tooth_growth")
CARS = bayescheck.example("mtcars")
GROUPS = [TEETH["length"][TEETH["supplement"] == name].rename(name) for name in ("OJ", "VC")]


def slim(result):
    """Keep a few draws of each model: once a result is complete, reports read none."""
    result = result.completed()
    fits = {
        name: replace(fit, draws={key: draws[:4] for key, draws in fit.draws.items()})
        for name, fit in result.fits.items()
    }
    return replace(result, fits=fits)


def normality_table():
    table = bayescheck.check_normality("length", by="supplement", data=TEETH, hypotheses=["skewed"])
    return replace(table, checks=tuple(map(slim, table)))


def bridge(name="full", shift=0.0):
    draws = np.random.default_rng(1).normal(size=(400, 2))
    estimate = bayescheck.bridge_sampler(draws, log_posterior=lambda x: shift - x @ x / 2)
    return replace(estimate, name=name)


def validation():
    import bayescheck_r

    return bayescheck_r.validate(only=["default"])


def study():
    x = np.array([1.0, 10, 100])
    band = studies.Line(label="Median", x=x, y=-x, lower=-2 * x, upper=-x / 2)
    bars = studies.Histogram(edges=x, density=np.array([0.05, 0.55 / 90]))
    cells = studies.HeatMap(x=x, y=x, values=np.subtract.outer(x, x), label="Difference")
    axes = {"x_label": "x", "y_label": "y"}
    panels = (
        studies.Panel(**axes, lines=(band,), reference=0.0, log_x=True, symlog_y=True),
        studies.Panel(**axes, histogram=bars),
        studies.Panel(**axes, title="Cells", heat_map=cells),
    )
    exhibits = (
        studies.StudyFigure(label="Figure 7", title="Every Panel", columns=3, panels=panels),
        studies.StudyTable(label="Table A", title="Cells", header=("x", "y"), rows=(("1", "2"),)),
    )
    return studies.StudyResult(
        title="A Made-Up Study",
        notes=("It has one exhibit of each sort.",),
        missing=("Figure 8: it has no data.",),
        sections=(studies.Section(title="Exhibits", exhibits=exhibits),),
        references=(),
        seed=1,
        python_call="",
        columns={"x": (1, 10, 100)},
    )


MAKERS = {
    "analyses": lambda: Analyses(headings=("First",), results=(bayescheck.bf(0.0, 1.0),)),
    "bayes_factor": lambda: bayescheck.bf(bridge(), -1.0),
    "bayes_factors": lambda: bayescheck.ttest_from_stats(np.array([0.0, 2.0, 3.5]), 30),
    "binomial": lambda: bayescheck.binomial(CARS["am"], alternative="less"),
    "bridge": bridge,
    "correlation": lambda: bayescheck.correlation(
        CARS["wt"], CARS["qsec"], null_interval=(-0.1, 0.1)
    ),
    "error_measures": lambda: bayescheck.error_measures(bridge()),
    "mixture_ttest": lambda: slim(bayescheck.mixture_ttest("length", by="supplement", data=TEETH)),
    "model_probabilities": lambda: bayescheck.post_prob(bridge(), -1.0, -3.0),
    "normality": lambda: slim(
        bayescheck.check_normality(bayescheck.example("new_haven")["temperature"])
    ),
    "normality_plan": lambda: bayescheck.plan(
        "normality", 5, population="skewed", n=100, replications=20
    ),
    "normality_table": normality_table,
    "plan": lambda: bayescheck.plan("two-sample", 0.5, max_n=60, replications=200),
    "regression": lambda: bayescheck.regression("mpg ~ wt + hp", CARS, all_subsets=True),
    "study": study,
    "ttest": lambda: bayescheck.ttest(*GROUPS, rope=(-0.1, 0.1), sequential=True),
    "validation": validation,
}

if __name__ == "__main__":
    for kind in sys.argv[1:] or MAKERS:
        print(bayescheck.save(MAKERS[kind](), FOLDER / f"{kind}.json"))
