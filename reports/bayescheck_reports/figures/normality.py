"""How well the normality check's models fit."""

from typing import Any

from matplotlib.axes import Axes

from bayescheck_reports import names
from bayescheck_reports.figures import style
from bayescheck_reports.names import Labels

_NEEDED = "the normality check of one sample"


def plot_histogram(
    result: Any, *, ax: Axes | None = None, labels: Labels = None, legend: bool = True
) -> Axes:
    """Draw the data's histogram under each model's posterior predictive density.

    >>> import bayescheck
    >>> check = bayescheck.check_normality(bayescheck.example("old_faithful")["waiting"])
    >>> plot_histogram(check).get_xlabel()
    'waiting'
    """
    picture, ax = style.require(result, "picture", _NEEDED)(), style.prepared(ax)
    ax.stairs(picture.bin_densities, picture.bin_edges, fill=True, color=style.FILL)
    for name, density in picture.densities.items():
        look = style.line(list(result.log_ml).index(name))
        ax.plot(picture.grid, density, label=names.model_name(name).capitalize(), **look)
    if legend:
        style.legend(ax, zip(*ax.get_legend_handles_labels(), strict=True))
    ax.set_ylim(bottom=0)
    return style.name_axes(ax, _axis_name(result, labels), "Density")


def plot_qq(
    result: Any, *, ax: Axes | None = None, labels: Labels = None, y_label: str = ""
) -> Axes:
    """Draw the Q–Q plot with the normal model's pointwise 95% posterior predictive band."""
    picture, ax = style.require(result, "picture", _NEEDED)(), style.prepared(ax)
    scores = picture.normal_quantiles
    ax.fill_between(scores, picture.band_lower, picture.band_upper, color=style.FILL, linewidth=0)
    ax.plot(scores, picture.normal_line, color=style.INK, linewidth=0.8)
    size = 2.5 if scores.size > 60 else 3.5
    ax.plot(scores, picture.sample_quantiles, "o", color=style.ACCENT, markersize=size, mew=0)
    return style.name_axes(ax, "Normal quantile", y_label or _axis_name(result, labels))


def _axis_name(result: Any, labels: Labels) -> str:
    is_residual = result.subject.checked == "residuals"
    return "Residual" if is_residual else names.label(result.subject.name, labels)
