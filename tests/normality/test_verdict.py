"""The verdict, the check of fit, the shape, and the classical tests."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.formula.api import ols, wls
from statsmodels.stats.diagnostic import lilliefors

from bayescheck import InputError, check_normality, regression
from bayescheck.normality.practical import Practical, extremes
from bayescheck_reports import sentence


def generator():
    return np.random.default_rng(7)


@pytest.mark.parametrize(
    ("name", "conclusion", "departure", "misfit"),
    [
        ("nhtemp", "practically normal", None, False),
        ("normal_1000", "practically normal", None, False),
        ("normal_8", "inconclusive", None, False),
        ("faithful_eruptions", "not normal", "bimodal", False),
        ("uneven_modes_300", "not normal", "bimodal", False),
        ("three_modes_240", "not normal", "multimodal", True),
        ("student3_200", "not normal", "heavy-tailed", False),
        ("outlier_50", "not normal", "heavy-tailed", False),
        ("skew_200", "not normal", "right-skewed", False),
        ("exponential_2000", "not normal", "right-skewed", True),
    ],
)
def test_reference_samples(cases, name, conclusion, departure, misfit):
    result = check_normality(np.loadtxt(cases / f"normality/{name}.csv", skiprows=1))
    assert (result.verdict.conclusion, result.verdict.departure) == (conclusion, departure)
    assert result.fit_check.misfit == misfit == ("None of the models" in result.verdict.summary)
    assert str(result.verdict).lower().startswith(conclusion)


def test_words_follow_the_data_where_a_symmetric_model_wins():
    times = 0.3 + generator().lognormal(-1.5, 0.6, 5000)
    result = check_normality(np.append(times, 100))
    assert result.fit_check.model == "heavy_tailed"
    assert result.verdict.departure == "right-skewed"
    assert check_normality(-times).verdict.departure == "left-skewed"


def test_a_floor_and_flat_data_get_no_confident_wrong_label():
    floor = check_normality(np.maximum(generator().normal(size=400), -0.3))
    assert (floor.verdict.departure, floor.fit_check.misfit) == ("piled at the floor", True)
    assert check_normality(generator().random(1000)).verdict.departure == "flat-topped or bimodal"


def test_rounding_neither_hides_a_second_mode_nor_makes_a_floor():
    rng = generator()
    two = np.append(rng.normal(193, 7, 220), rng.normal(217, 6.5, 125)).round()
    assert check_normality(two).verdict.departure == "bimodal"
    assert check_normality(rng.geometric(0.18, 400)).verdict.departure == "right-skewed"


def test_a_million_rounded_normal_values_are_practically_normal():
    result = check_normality(generator().normal(100, 15, 1_000_000).round())
    assert result.verdict.conclusion == "practically normal"
    assert not result.fit_check.misfit
    assert result.practical.bound == "lower"
    assert result.classical["shapiro_wilk"].p_value is None


@pytest.mark.parametrize(
    ("n", "pairs", "conclusion"), [(20_000, 3, "inconclusive"), (80_000, 22, "not normal")]
)
def test_rare_outliers_that_no_model_has_are_not_passed_as_normal(n, pairs, conclusion):
    result = check_normality(np.append(generator().normal(size=n), pairs * [-8.5, 8.5]))
    assert result.practical.log_bf > -1
    assert (result.verdict.conclusion, result.verdict.overruled_by) == (conclusion, "shape")


def test_limits_can_be_set():
    x = generator().gamma(30, size=5000)  # skewness 0.37
    assert check_normality(x).practical.log_bf > 3
    assert check_normality(x, max_skewness=0.2).practical.log_bf < -3
    assert check_normality(x, hypotheses=["skewed"], max_skewness=1).practical is None
    with pytest.raises(InputError, match="skewness"):
        check_normality(x, max_skewness=-1)


@pytest.mark.parametrize(("tied", "unbounded"), [(11, False), (12, True)])
def test_ties_make_the_student_t_unbounded_from_half_of_n_plus_three(tied, unbounded):
    result = check_normality(np.append(np.full(tied, 4.0), generator().normal(4, 1, 21 - tied)))
    found = json.loads(json.dumps(result.to_dict(), allow_nan=False))
    absent = [found["log_bf10"]["heavy_tailed"], found["log_bf10_any"], found["practical"]]
    assert [value is None for value in absent] == 3 * [unbounded]
    assert np.isfinite(found["log_bf10"]["mixture"])
    assert ("Not continuous, so not normal: 12 of 21 values equal 4 " in repr(result)) == unbounded


def test_likert_data_say_how_many_values_they_have(cases):
    result = check_normality(np.loadtxt(cases / "normality/likert_250.csv", skiprows=1))
    assert "only 5 distinct values" in result.verdict.summary


def test_shape_against_a_plain_bayesian_bootstrap():
    x = generator().gamma(4, size=800)
    weights = generator().dirichlet(np.ones(x.size), 4000)
    centred = x - (weights @ x)[:, None]
    m2, m3, m4 = ((weights * centred**k).sum(axis=1) for k in (2, 3, 4))
    shape = check_normality(x).shape
    for estimate, draws in [
        (shape.skewness, m3 / m2**1.5),
        (shape.excess_kurtosis, m4 / m2**2 - 3),
    ]:
        expected = np.quantile(draws, [0.025, 0.5, 0.975])
        found = [estimate.lower, estimate.median, estimate.upper]
        assert found == pytest.approx(expected, abs=0.35 * draws.std())


@pytest.mark.parametrize("n", [20, 75, 400])
def test_classical_tests(n):
    x = generator().gamma(20, size=n)
    found = check_normality(x).classical
    assert found["shapiro_wilk"].p_value == pytest.approx(stats.shapiro(x).pvalue, rel=1e-4)
    assert found["skewness"].p_value == pytest.approx(stats.skewtest(x).pvalue)
    distance, _ = lilliefors(x)
    z = np.sort(stats.zscore(generator().normal(size=(8000, n)), axis=1, ddof=1))
    simulated = np.abs(stats.norm.cdf(z) - np.arange(0.5, n) / n).max(axis=1) + 0.5 / n
    assert found["lilliefors"].statistic == pytest.approx(distance)
    assert found["lilliefors"].p_value == pytest.approx(np.mean(simulated >= distance), abs=0.03)


def test_a_test_that_does_not_apply_is_marked(cases):
    tiny = check_normality([1.0, 2.0, 4.0]).classical
    assert [key for key, test in tiny.items() if test.p_value is not None] == ["shapiro_wilk"]
    assert tiny["skewness"].note == "needs n ≥ 8"
    flat = check_normality(np.loadtxt(cases / "normality/faithful_eruptions.csv", skiprows=1))
    assert flat.classical["kurtosis"].statistic is None


def test_pictures_are_in_the_datas_units():
    x = generator().normal(50, 10, 2000)
    picture = check_normality(np.append(x, 1000)).picture()
    assert picture.off_scale == 1
    assert picture.bin_densities @ np.diff(picture.bin_edges) == pytest.approx(2000 / 2001)
    assert picture.sample_quantiles[[0, -1]] == pytest.approx([x.min(), 1000])
    picture = check_normality(x).picture()
    expected = stats.norm.pdf(picture.grid, x.mean(), x.std())
    assert picture.densities["null"] == pytest.approx(expected, abs=5e-4)
    assert (picture.band_lower < picture.normal_line).all()
    assert (picture.normal_line < picture.band_upper).all()


def quantiles(population, n):
    return population.ppf(np.arange(0.5, n) / n)


@pytest.mark.parametrize(
    ("population", "n", "limits"),
    [
        (stats.beta(3, 6), 20_000, {}),
        (stats.beta(3, 3), 1000, {}),
        (stats.weibull_min(2.4), 20_000, {}),
        (stats.gamma(1.5), 1000, {"max_skewness": 2, "max_excess_kurtosis": 7}),
    ],
)
def test_one_hump_within_the_limits_is_never_called_not_normal(population, n, limits):
    result = check_normality(quantiles(population, n), **limits)
    assert result.verdict.conclusion == "inconclusive"
    assert "within the limits" in result.verdict.summary
    assert "by the models alone" in repr(result)
    assert "within the limits" in sentence(result).text


def test_two_clear_modes_are_not_excused_by_their_moments():
    x = np.append(quantiles(stats.norm(), 600), quantiles(stats.norm(3.1), 400))
    assert abs(stats.skew(x)) < 0.5 and abs(stats.kurtosis(x)) < 1
    assert check_normality(x).verdict.conclusion == "not normal"


def test_limits_that_no_skew_normal_passes_do_not_pass_skewed_data():
    result = check_normality(quantiles(stats.expon(), 300), max_skewness=1, max_excess_kurtosis=1)
    assert (result.verdict.conclusion, result.verdict.departure) == ("not normal", "right-skewed")
    assert result.verdict.overruled_by


@pytest.mark.parametrize("seed", range(3))
def test_an_idle_predictor_does_not_make_a_likert_outcome_misfit(seed):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame({"y": rng.normal(4, 1.1, 300).round().clip(1, 7), "x": rng.random(300)})
    checks = [
        check_normality("y ~ x", data=data),
        check_normality(ols("y ~ x", data).fit()),
        regression("y ~ x", data, check_normality=True).normality,
    ]
    assert {check.verdict.conclusion for check in checks} == {"practically normal"}
    assert f"outcome has only {data['y'].nunique()} distinct" in checks[0].verdict.summary
    data["y"] = rng.integers(2, size=300)
    assert check_normality("y ~ x", data=data).verdict.conclusion == "not normal"


def test_rows_of_zero_weight_are_dropped():
    data = pd.DataFrame(generator().normal(size=(100, 2)), columns=["y", "x"])
    result = check_normality(wls("y ~ x", data, weights=np.arange(100) >= 30).fit())
    assert (result.source.rows_used, result.source.rows_dropped) == (70, 30)
    assert not result.fit_check.misfit


def test_a_small_skewed_sample_is_not_confidently_given_another_name():
    samples = (np.random.default_rng(seed).lognormal(size=30) for seed in (0, 34))
    verdicts = [check_normality(x).verdict for x in samples]
    assert [v.departure for v in verdicts] == [
        "right-skewed or bimodal",
        "right-skewed or heavy-tailed",
    ]
    assert all("log transformation" in v.next_step for v in verdicts)
    rising = np.repeat([4, 5, 6, 7], [2, 7, 9, 12])
    assert check_normality(rising).verdict.departure == "piled at the ceiling"


@pytest.mark.parametrize(
    ("found", "written"),
    [
        ([(1 / 265_622, None), (1 / 1000, "upper")], ["< 0.001", "< 0.001"]),
        ([(1 / 250, None), (1 / 200, "upper"), (2, None)], ["< 0.005", "2.00"]),
        ([(5, None), (4300, None), (1000, "lower")], ["5.00", "> 4,000"]),
        ([(5, None), (20, None)], ["5.00", "20.00"]),
    ],
)
def test_a_range_with_a_bound_in_it_is_open_at_that_end(found, written):
    values = [
        Practical(log_bf=np.log(bf), bound=bound, mcse=None, probability=0.5, prior_probability=0.5)
        for bf, bound in found
    ]
    assert [end.written_bf for end in extremes(values)] == written


def test_three_clusters_are_not_excused_by_their_moments():
    rng = np.random.default_rng(1)
    x, y = rng.normal(size=300), rng.choice(3, 300, p=[0.2, 0.6, 0.2])
    assert check_normality("y ~ x", data={"x": x, "y": y}).verdict.conclusion == "not normal"
    assert check_normality(y + 0.2 * x).verdict.conclusion == "not normal"


@pytest.mark.parametrize("x", [np.repeat([1, 2, 3, 4, 5], [2, 5, 10, 5, 2]), range(20), range(30)])
def test_symmetric_data_have_no_skew_to_test(x):
    test = check_normality(x).classical["skewness"]
    assert (test.statistic, test.p_value) == (0, 1)
