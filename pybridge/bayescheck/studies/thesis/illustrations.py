"""Figures 1 to 4 and 10: the models and their priors."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np
from scipy import stats

from bayescheck.engine.parameters import Parameter
from bayescheck.normality.check import check_normality
from bayescheck.normality.hypotheses import HYPOTHESES, NULL
from bayescheck.normality.predictive import predictive_cdf
from bayescheck.normality.result import NormalityResult
from bayescheck.studies.result import Histogram, Line, Panel, StudyFigure
from bayescheck.studies.thesis.grids import POPULATIONS

_STEPS = 600


def model_figures(seed: int) -> tuple[StudyFigure, ...]:
    """Figures 1 to 4."""
    sample = POPULATIONS["skew-normal"].draw(np.random.default_rng(seed), 1000)
    check = check_normality(sample, hypotheses=["mixture", "skewed"], seed=seed)

    def family(
        number: int, name: str, model: str, reach: float, curves: Mapping[str, Iterable[float]]
    ) -> StudyFigure:
        lines = (_density(check, model, label, values, reach) for label, values in curves.items())
        return StudyFigure(
            label=f"Figure {number}",
            title=f"Three {name} Distributions",
            panels=(Panel(x_label="x", y_label="Density", lines=tuple(lines)),),
        )

    normals = {"μ = 0, σ = 1": (0, 1), "μ = 3, σ = 1.5": (3, 1.5), "μ = −3, σ = 1.5": (-3, 1.5)}
    mixtures = {
        "λ = 1, θ = .5": (1, 1, 1, 0.5),
        "λ = 1, θ = .75": (1, 1, 1, 0.75),
        "λ = 2, θ = .5": (2, 2, 1, 0.5),
    }
    skewed = {"α = 0": (0, 1, 0), "α = −10": (0, 1, -10), "α = 3": (0, 1, 3)}
    fitted = StudyFigure(
        label="Figure 4",
        title="The Mixture and the Skew-Normal Fitted to Skewed Data",
        note="Posterior predictive densities for 1,000 skew-normal draws with α = 10. For the "
        f"skew-normal over the mixture, log BF = {check.log_bf('skewed', 'mixture'):.1f}.",
        panels=(fitted_panel(check, ["mixture", "skewed"], "x"),),
    )
    return (
        family(1, "Normal", NULL, 8, normals),
        family(2, "Mixture-Normal", "mixture", 6, mixtures),
        family(3, "Skew-Normal", "skewed", 4, skewed),
        fitted,
    )


def fitted_panel(check: NormalityResult, models: Iterable[str], x_label: str) -> Panel:
    """Draw the sample's histogram under these models' posterior predictive densities."""
    picture = check.picture()
    return Panel(
        x_label=x_label,
        y_label="Density",
        histogram=Histogram(edges=picture.bin_edges, density=picture.bin_densities),
        lines=tuple(
            Line(label=HYPOTHESES[m].label.capitalize(), x=picture.grid, y=picture.densities[m])
            for m in models
        ),
    )


def recommended_priors() -> StudyFigure:
    """Figure 10."""
    parameters = {p.name: p for name in ("mixture", "skewed") for p in HYPOTHESES[name].parameters}
    symbols = {"theta": "θ", "lambda1": "λ", "alpha": "α"}
    return StudyFigure(
        label="Figure 10",
        title="The Recommended Priors",
        note="These are the defaults of the normality check.",
        columns=3,
        panels=tuple(_prior_panel(parameters[name], symbol) for name, symbol in symbols.items()),
    )


def _density(
    check: NormalityResult, model: str, label: str, values: Iterable[float], reach: float
) -> Line:
    """Difference the Stan program's distribution function, with ``values`` as its only draw."""
    fit, edges = check.fits[model], np.linspace(-reach, reach, _STEPS + 1)
    draw = {p.name: np.array([v], float) for p, v in zip(fit.parameters, values, strict=True)}
    cdf = predictive_cdf(model, replace(fit, draws=draw), edges, 1)
    return Line(label=label, x=(edges[1:] + edges[:-1]) / 2, y=np.diff(cdf) / np.diff(edges))


def _prior_panel(parameter: Parameter, symbol: str) -> Panel:
    prior = parameter.prior
    family = {"normal": stats.norm, "cauchy": stats.cauchy}[prior.family](*prior.arguments)
    low, high = np.clip(parameter.bounds, -3, 3)
    x = np.linspace(low, high, _STEPS + 1)
    line = Line(label="", x=x, y=family.pdf(x) / np.diff(family.cdf(parameter.bounds)))
    return Panel(title=str(prior), x_label=symbol, y_label="Density", lines=(line,))
