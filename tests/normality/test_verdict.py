"""The verdict, the check of fit, the shape, and the classical tests."""

import json

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.diagnostic import lilliefors

from bayescheck import InputError, check_normality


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
