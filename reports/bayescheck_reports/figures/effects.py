"""An effect's posterior, its region of practical equivalence, and evidence as the data came in."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from bayescheck_reports import apa
from bayescheck_reports.figures import style
from bayescheck_reports.names import Labels
from bayescheck_reports.writers.inline import words

_MOST_LOOKS = 2000
_AXIS_NAMES = {
    "δ": "Effect size δ",
    "ρ": "Correlation ρ",
    "θ": "Probability θ",
    "ρ²": "Variance explained ρ²",
}


def plot_prior_posterior(result: Any, *, ax: Axes | None = None, labels: Labels = None) -> Axes:
    """Draw the effect's two-sided prior and posterior, with the equal-tailed interval shaded.

    >>> import bayescheck
    >>> plot_prior_posterior(bayescheck.ttest_from_stats(2.5, 30)).get_xlabel()
    'Effect size δ'
    """
    curves, ax = style.require(result, "densities", "a test of one effect"), style.prepared(ax)
    posterior = result.posterior
    (after,) = ax.plot(curves.effect, curves.posterior, **style.line(0))
    (before,) = ax.plot(curves.effect, curves.prior, **style.line(1))
    shaded = _shade(ax, curves, posterior.equal_tailed, style.FILL)
    ax.axvline(result.model.null_value, color=style.RULE, linewidth=0.6)
    entries = [
        (before, "Prior"),
        (after, "Posterior"),
        (shaded, f"{apa.percent(posterior.mass)} CrI"),
    ]
    style.legend(ax, entries, "below")
    # A large sample's posterior would be a bare line on the prior's scale.
    (lower, upper), null = posterior.equal_tailed, result.model.null_value
    reach = 3 * (upper - lower)
    widest = np.clip(ax.get_xlim(), *result.model.support)
    ax.set_xlim(*np.clip([min(lower, null) - reach, max(upper, null) + reach], *widest))
    # A prior may be infinite at an end of its range.
    ax.set_ylim(
        0, 1.08 * max(_peak(result), min(np.quantile(curves.prior, 0.9), 3 * _peak(result)))
    )
    return style.name_axes(ax, _AXIS_NAMES.get(result.parameter, result.parameter), "Density")


def plot_rope(result: Any, *, ax: Axes | None = None, labels: Labels = None) -> Axes:
    """Draw the posterior and its highest-density interval against the ROPE."""
    analysis = style.require(result, "rope_analysis", "a test that was given rope=")
    curves, ax = result.densities, style.prepared(ax)
    (lower, upper), (start, stop) = analysis.hdi, analysis.rope
    ax.plot(curves.effect, curves.posterior, **style.line(0))
    reach = 0.5 * (upper - lower)
    ends = np.clip(
        [start - 0.2 * reach, stop + 0.2 * reach, lower - reach, upper + reach],
        *result.model.support,
    )
    ends = ends[np.isfinite(ends)]
    region = ax.axvspan(
        max(start, ends.min()), min(stop, ends.max()), color=style.PALE, linewidth=0, zorder=0
    )
    inside = _shade(ax, curves, analysis.rope, style.RULE)
    top = _peak(result)
    (interval,) = ax.plot(
        analysis.hdi, [1.08 * top] * 2, "|-", color=style.ACCENT, linewidth=2, mew=2
    )
    entries = [
        (region, "ROPE"),
        (inside, f"Posterior mass inside: {apa.probability(analysis.slab.inside)}"),
        (interval, f"{apa.percent(result.credible_mass)} HDI"),
    ]
    style.legend(ax, entries, "below")
    ax.set(xlim=(ends.min(), ends.max()), ylim=(0, 1.15 * top))
    return style.name_axes(ax, _AXIS_NAMES.get(result.parameter, result.parameter), "Density")


def plot_sequential(result: Any, *, ax: Axes | None = None, labels: Labels = None) -> Axes:
    """Draw the Bayes factor after each observation."""
    path = style.require(result, "sequential", "a test that was given sequential=True")
    ax, shown = style.prepared(ax), np.arange(path.n.size)
    if shown.size > _MOST_LOOKS:  # Keep each stretch's extremes, so that no crossing is hidden.
        stretches = np.array_split(shown, _MOST_LOOKS // 2)
        extremes = [s[pick(path.log_bf10[s])] for s in stretches for pick in (np.argmin, np.argmax)]
        shown = np.unique([0, *extremes, shown[-1]])
    ax.plot(path.n[shown], style.decades(path.log_bf10[shown]), **style.line(0))
    (last,) = ax.plot(path.n[-1], style.decades(result.log_bf10), "o", color=style.ACCENT)
    style.legend(ax, [(last, f"All data: {words(apa.favored(result.log_bf10))}")], "below")
    style.evidence_axis(ax, "y", path.log_bf10, style.dwarfs(path.log_bf10, result.log_bf10))
    style.count_axis(ax.xaxis)
    return style.name_axes(ax, "Number of observations", style.BF10)


def _shade(ax: Axes, curves: Any, limits: tuple[float, float], color: str) -> Any:
    start, stop = np.clip(limits, curves.effect[0], curves.effect[-1])
    x = np.linspace(start, stop, 200)
    return ax.fill_between(
        x, np.interp(x, curves.effect, curves.posterior), color=color, linewidth=0
    )


def _peak(result: Any) -> float:
    """Return the posterior's height, short of a spike at an end of the range."""
    curves = result.densities
    typical = np.interp(result.posterior.median, curves.effect, curves.posterior)
    return float(min(curves.posterior.max(), 4 * typical))
