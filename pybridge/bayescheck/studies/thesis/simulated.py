"""Figures 7 to 9, 11 to 14 and 18: summaries of the simulations."""

import pandas as pd

from bayescheck.studies.result import HeatMap, Line, Panel, StudyFigure
from bayescheck.studies.thesis.grids import PRIOR_STUDIES

# The thesis numbers its hypotheses: 0 normal, 1 mixture, 2 restricted mixture, 3 skew-normal.
AGAINST_NORMAL = {"mixture": "log BF₀₁", "thesis_bimodal": "log BF₀₂", "skewed": "log BF₀₃"}
_MIXTURE_OVER_SKEWED = "log BF₁₃"
_BANDS = "Lines are medians over the samples, and bands hold the middle 80% of them."


def oriented(frame: pd.DataFrame) -> pd.DataFrame:
    """Add the thesis's Bayes factors, which put the normal model first."""
    added = {
        label: -frame[f"log_bf10_{name}"]
        for name, label in AGAINST_NORMAL.items()
        if f"log_bf10_{name}" in frame
    }
    if "log BF₀₁" in added and "log BF₀₃" in added:
        added[_MIXTURE_OVER_SKEWED] = added["log BF₀₃"] - added["log BF₀₁"]
    return frame.assign(**added)


def prior_figure(number: int, frame: pd.DataFrame) -> StudyFigure:
    """Figure 7, 8 or 9."""
    study = PRIOR_STUDIES[number]
    factor = AGAINST_NORMAL[study.hypothesis]
    panels = (
        Panel(
            title=f"{data} data".capitalize(),
            x_label="Prior parameter",
            y_label=factor,
            lines=tuple(
                _line(f"{family} prior".capitalize(), rows, "prior_value", factor)
                for family, rows in part.groupby("prior_family", sort=False)
            ),
            log_x=True,
        )
        for data, part in frame.groupby("data", sort=False)
    )
    shape = "θ = .5, λ = 3" if study.population == "mixture" else "α = 10"
    return StudyFigure(
        label=f"Figure {number}",
        title=f"Evidence for Normality Under Three Families of Priors on {study.symbol}",
        note=f"The prior parameter is the scale of Cauchy({study.center:g}, ·), the first shape of "
        f"Beta(·, 1), or the SD of Normal({study.center:g}, ·). Every prior sees the same samples "
        f"of 200; those on the right have {shape}. {_BANDS}",
        columns=2,
        panels=tuple(panels),
    )


def heat_maps(frame: pd.DataFrame) -> StudyFigure:
    """Figure 11."""
    panels = []
    for data, parameter, symbol in (("mixture", "lambda", "λ"), ("skew-normal", "alpha", "α")):
        for factor in ("log BF₀₁", "log BF₀₃"):
            cells = (
                frame[frame["data"] == data].groupby([parameter, "n"])[factor].median().unstack()
            )
            heat_map = HeatMap(
                x=cells.columns.to_numpy(float),
                y=cells.index.to_numpy(float),
                values=cells.to_numpy(float),
                label=factor,
            )
            title = f"{data.capitalize()} data: {factor}"
            panels.append(Panel(title=title, x_label="N", y_label=symbol, heat_map=heat_map))
    return StudyFigure(
        label="Figure 11",
        title="Evidence for Normality by Sample Size and Size of the Departure",
        note="Cells are medians. Positive values favour the normal model over the mixture (left) "
        "or the skew-normal (right). Only the bottom row of each panel is exactly normal.",
        columns=2,
        panels=tuple(panels),
    )


def mixture_panels(frame: pd.DataFrame) -> StudyFigure:
    """Figure 12."""
    return StudyFigure(
        label="Figure 12",
        title="Three Comparisons on Mixture Data",
        note=f"N = 100. Positive values favour the model with the first subscript. {_BANDS}",
        columns=3,
        panels=_comparisons(frame, ("lambda", "λ"), ("theta", "θ")),
    )


def skewness_panels(frame: pd.DataFrame) -> StudyFigure:
    """Figure 13."""
    return StudyFigure(
        label="Figure 13",
        title="Three Comparisons on Skew-Normal Data",
        note="N = 100. Standardising removes μ, so the columns differ only by chance. Positive "
        f"values favour the model with the first subscript. {_BANDS}",
        columns=3,
        panels=_comparisons(frame, ("mu", "μ"), ("alpha", "α")),
    )


def restriction(frame: pd.DataFrame) -> StudyFigure:
    """Figure 14."""
    lines = (
        _line("Mixture", frame, "lambda", "log BF₀₁"),
        _line("Restricted mixture", frame, "lambda", "log BF₀₂"),
    )
    return StudyFigure(
        label="Figure 14",
        title="Evidence for Normality Against the Mixture and the Restricted Mixture",
        note="N = 1,000 and θ = .5, so the data have two modes where λ > 1, and −λ gives the same "
        f"data as λ. {_BANDS}",
        panels=(Panel(x_label="λ", y_label="log BF, normal first", lines=lines, reference=0),),
    )


def ttests(frame: pd.DataFrame) -> StudyFigure:
    """Figure 18."""
    panels = (
        Panel(
            title=f"{data} data".capitalize(),
            x_label="True difference (SDs)",
            y_label="log BF₁₀",
            lines=(
                _line("Default t-test", rows, "delta", "log_bf10_ttest"),
                _line("Mixture t-test", rows, "delta", "log_bf10_mixture_ttest"),
            ),
            reference=0,
            symlog_y=True,
        )
        for data, rows in frame.groupby("data", sort=False)
    )
    return StudyFigure(
        label="Figure 18",
        title="Evidence for a Difference in Means From the Default and the Mixture t-Test",
        note="Each group has 100 observations. Skew-normal data have α = 10, and mixture data have "
        f"θ = .5 and λ = 3. {_BANDS}",
        columns=3,
        panels=tuple(panels),
    )


def _comparisons(
    frame: pd.DataFrame, across: tuple[str, str], along: tuple[str, str]
) -> tuple[Panel, ...]:
    """Lay out a row for each Bayes factor. Factors come as their column and their symbol."""
    return tuple(
        Panel(
            title=f"{across[1]} = {value:g}".replace("-", "−"),
            x_label=along[1],
            y_label=factor,
            lines=(_line("", rows, along[0], factor),),
            reference=0,
        )
        for factor in ("log BF₀₁", _MIXTURE_OVER_SKEWED, "log BF₀₃")
        for value, rows in frame.groupby(across[0])
    )


def _line(label: str, frame: pd.DataFrame, x: str, y: str) -> Line:
    quantiles = frame.groupby(x)[y].quantile([0.1, 0.5, 0.9]).unstack()
    lower, median, upper = quantiles.to_numpy(float).T
    return Line(label=label, x=quantiles.index.to_numpy(float), y=median, lower=lower, upper=upper)
