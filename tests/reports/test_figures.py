import dataclasses
import math

import numpy as np
import pytest
from matplotlib.figure import Figure

import bayescheck
import bayescheck_reports as reports
from bayescheck import InputError
from bayescheck.effects.sequential import SequentialPath
from bayescheck.planning.plan import plan


@pytest.fixture
def ax():
    return Figure().subplots()


def test_the_histogram_and_each_fitted_curve_are_densities(saved, ax):
    result = saved("normality")
    assert reports.plot_histogram(result, ax=ax) is ax
    heights, edges, _ = ax.patches[0].get_data()
    assert heights @ np.diff(edges) == pytest.approx(1)
    assert len(ax.lines) == len(result.fits)
    assert all(0.9 < np.trapezoid(line.get_ydata(), line.get_xdata()) <= 1 for line in ax.lines)


def test_the_qq_plot_shows_the_sorted_data(saved, ax):
    reports.plot_qq(saved("normality"), ax=ax, labels={"temperature": "°F"})
    expected = np.sort(bayescheck.example("new_haven")["temperature"])
    assert ax.lines[-1].get_ydata() == pytest.approx(expected)
    assert ax.get_ylabel() == "°F"


@pytest.mark.parametrize("gap", [0.2, 5, 2000])
def test_bars_end_where_the_axis_names_their_bayes_factor(ax, gap):
    reports.plot_bayes_factors(bayescheck.bf(-gap, 0.0), ax=ax)
    assert [bar.get_width() for bar in ax.containers[0]] == pytest.approx([0, -gap / math.log(10)])
    for place, tick in zip(ax.get_xticks(), ax.get_xticklabels(), strict=True):
        text = tick.get_text().replace(",", "")
        if text.isascii():
            top, _, bottom = text.partition("/")
            assert float(top) / float(bottom or 1) == pytest.approx(10**place)
        else:
            assert int(text[2:].translate(str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-"))) == place


def test_model_probabilities_are_the_bars(ax):
    reports.plot_model_probabilities(bayescheck.post_prob(0.0, math.log(3)), ax=ax)
    assert [bar.get_width() for bar in ax.containers[0]] == pytest.approx([0.75, 0.25])


def test_the_densities_at_zero_give_the_bayes_factor(ax):
    result = bayescheck.ttest_from_stats(2.5, 30)
    posterior, prior = reports.plot_prior_posterior(result, ax=ax).lines[:2]
    ratio = np.interp(0, *prior.get_data()) / np.interp(0, *posterior.get_data())
    assert ratio == pytest.approx(result.bf10)


def test_the_robustness_curve_holds_each_scales_bayes_factor(ax):
    reports.plot_robustness(bayescheck.ttest_from_stats(2.5, 30), ax=ax)
    scale, height = ax.lines[0].get_xydata()[-1]
    assert 10**height == pytest.approx(bayescheck.ttest_from_stats(2.5, 30, scale=scale).bf10)


def test_a_rare_events_figures_keep_to_what_can_be_read():
    result = bayescheck.binomial(0, 5000, 0.0001)
    left, right = Figure().subplots(1, 2)
    assert reports.plot_prior_posterior(result, ax=left).get_xlim()[0] == 0
    used = reports.plot_robustness(result, ax=right).lines[1].get_xydata()[0]
    heights = right.transData.transform([used, (0, 0)])[:, 1]
    assert heights[1] - heights[0] > 0.15 * right.bbox.height


def test_a_long_sequence_keeps_its_extremes(ax):
    log_bf10 = np.zeros(100_000)
    log_bf10[54_321] = math.log(1000)
    path = SequentialPath(n=np.arange(100_000), log_bf10=log_bf10)
    result = dataclasses.replace(bayescheck.ttest_from_stats(1, 30), sequential=path)
    heights = reports.plot_sequential(result, ax=ax).lines[0].get_ydata()
    assert heights.size <= 2002
    assert heights.max() == pytest.approx(3)


@pytest.mark.parametrize("effect", [0.0, 0.8])
def test_a_plans_curves_end_at_its_probabilities(ax, effect):
    result = plan("one-sample", effect, n=20, threshold=3)
    ends = [line.get_ydata()[-1] for line in reports.plot_plan(result, ax=ax).lines]
    assert ends == pytest.approx([result.compelling, result.inconclusive, result.misleading])


def test_every_simulated_study_is_in_a_bar(saved, ax):
    assert reports.plot_stopping(saved("plan"), ax=ax).patches[0].get_data()[
        0
    ].sum() == pytest.approx(100)


@pytest.mark.parametrize("start", [-0.1, -math.inf])
def test_the_rope_figure_marks_the_hdi(ax, start):
    result = bayescheck.ttest_from_stats(2.5, 30, rope=(start, 0.1))
    assert tuple(reports.plot_rope(result, ax=ax).lines[-1].get_xdata()) == result.posterior.hdi


@pytest.mark.parametrize(
    "name",
    ["histogram", "qq", "rope", "sequential", "bayes_factors", "model_probabilities", "data"],
)
def test_the_wrong_kind_of_result_is_explained(ax, name):
    with pytest.raises(InputError, match="This figure needs"):
        getattr(reports, f"plot_{name}")(bayescheck.ttest_from_stats(2.5, 30), ax=ax)
