"""Bayes factors, model probabilities, and how they depend on the prior."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator

from bayescheck.core.errors import InputError
from bayescheck_reports import apa, names
from bayescheck_reports.figures import style
from bayescheck_reports.names import Labels
from bayescheck_reports.writers.inline import words

MOST_MODELS = 12


def plot_bayes_factors(result: Any, *, ax: Axes | None = None, labels: Labels = None) -> Axes:
    """Draw a normality check's Bayes factors against the normal model, or a comparison's models'
    against the best of them. Bayes factors between 1/3 and 3 are shaded.
    """
    if hasattr(result, "models"):
        best = max(model.logml for model in result.models)
        ranked = sorted(result.models, key=lambda model: -model.logml)[:MOST_MODELS]
        rows = [(names.label(model.name, labels), model.logml - best) for model in ranked]
        title = "BF against the best model"
    elif getattr(result, "kind", "") == "normality":
        finite = ((name, value) for name, value in result.log_bf10.items() if value is not None)
        rows = [(names.model_name(name).capitalize(), value) for name, value in finite]
        title = f"{style.BF10} against the normal model"
    else:
        raise InputError("This figure needs one normality check, or a comparison of models.")
    ax, log_bfs = style.prepared(ax), [value for _, value in rows]
    ax.barh(range(len(rows)), style.decades(log_bfs), 0.55, color=style.ACCENT, zorder=2)
    style.evidence_axis(ax, "x", log_bfs, compress=True)
    _name_rows(ax, [name for name, _ in rows], [apa.bayes_factor(value) for value in log_bfs])
    return style.name_axes(ax, title)


def plot_model_probabilities(result: Any, *, ax: Axes | None = None, labels: Labels = None) -> Axes:
    """Draw each model's posterior probability as a bar, and its prior probability as a mark."""
    if hasattr(result, "prior_prob"):
        every = zip(result.names, result.prior_prob, result.probabilities, strict=True)
        ranked = sorted(every, key=lambda row: -row[2])[:MOST_MODELS]
        rows = [(names.label(name, labels), prior, posterior) for name, prior, posterior in ranked]
    else:
        needed = "post_prob's result, or a normality check with finite evidence"
        rows = [
            (names.model_name(name).capitalize(), result.prior_probabilities[name], posterior)
            for name, posterior in style.require(result, "posterior_probabilities", needed).items()
        ]
    models, priors, posteriors = zip(*rows, strict=True)
    ax, places = style.prepared(ax), np.arange(len(rows))
    ax.barh(places, posteriors, 0.55, color=style.FILL)
    ax.plot(priors, places, "D", color=style.INK, markersize=4)
    ax.set_xlim(0, 1)
    style.probability_axis(ax.xaxis)
    _name_rows(ax, models, [apa.probability(posterior) for posterior in posteriors])
    return style.name_axes(ax, "Probability (bar: posterior, ◆: prior)")


def plot_robustness(result: Any, *, ax: Axes | None = None, labels: Labels = None) -> Axes:
    """Draw the Bayes factor against the prior's scale, marking the scale that was used."""
    found = style.require(result, "robustness", "one test or one normality check")
    found, ax = found() if callable(found) else found, style.prepared(ax)
    if isinstance(found, tuple):
        return _several_priors(found, ax)
    ax.plot(found.scales, style.decades(found.log_bf10), **style.line(0))
    marks: tuple[tuple[str, float, float, dict[str, Any]], ...] = (
        ("Prior used", found.scale_used, result.log_bf10, {"marker": "o", "color": style.ACCENT}),
        (
            "Best for H₁",
            found.best_scale,
            found.max_log_bf10,
            {"marker": "^", "color": style.INK, "mfc": "white"},
        ),
    )
    entries = [
        (
            ax.plot(scale, style.decades(log_bf), linestyle="", clip_on=False, **look)[0],
            f"{name}: {words(apa.favored(log_bf))}",
        )
        for name, scale, log_bf, look in marks
    ]
    style.legend(ax, entries, "below", columns=2 if ax.get_position().width > 0.5 else 1)
    style.evidence_axis(ax, "y", found.log_bf10, style.dwarfs(found.log_bf10, result.log_bf10))
    ax.set_xlim(left=0)
    name = f"width {found.parameter}" if len(found.parameter) == 1 else found.parameter
    return style.name_axes(ax, f"Prior {name}", style.BF10)


def _several_priors(curves: tuple[Any, ...], ax: Axes) -> Axes:
    entries = []
    for index, curve in enumerate(curves):
        multiples = np.array(curve.scales) / curve.chosen_scale
        used = [int(np.abs(np.log(multiples)).argmin())]
        look: dict[str, Any] = style.line(index + 1) | {
            "marker": "o",
            "markersize": 4,
            "markevery": used,
        }
        (drawn,) = ax.plot(np.log2(multiples), style.decades(curve.log_bf10), **look)
        model = names.model_name(curve.hypothesis).capitalize()
        entries.append((drawn, f"{model}: {names.symbol(curve.parameter)}"))
    if entries:
        style.legend(ax, entries, "right")
    low, high = ax.get_xlim()
    powers = range(int(np.ceil(low)), int(np.floor(high)) + 1)
    ax.set_xticks(powers, [f"1/{2**-power}" if power < 0 else f"{2**power}" for power in powers])
    ax.xaxis.set_minor_locator(NullLocator())
    log_bfs = [value for curve in curves for value in curve.log_bf10]
    style.evidence_axis(ax, "y", log_bfs, compress=True)
    return style.name_axes(ax, "Prior scale, as a multiple of the one used", style.BF10)


def _name_rows(ax: Axes, models: Any, values: list[str]) -> None:
    """Name each row on the left, and give its value on the right."""
    style.name_ticks(ax.yaxis, models)
    ax.set_ylim(max(len(models), 1) - 0.5, -0.5)
    ax.tick_params(axis="y", length=0)
    for place, value in enumerate(values):
        where = ax.get_yaxis_transform()
        style.literal(ax.text(1.03, place, words(value), transform=where, va="center", size=8))
