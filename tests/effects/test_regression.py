import itertools

import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.formula.api as smf
from scipy import special, stats

import bayescheck as bc
from effects import exact

SCALE = 2**0.5 / 4


@pytest.fixture
def data():
    rng = np.random.default_rng(4)
    frame = pd.DataFrame(rng.normal(size=(48, 3)), columns=["a", "b", "y"])
    frame["g"], frame["dose"] = np.repeat(["u", "v", "w"], 16), np.tile([10, 2, 1, 4], 12)
    frame["y"] += 0.6 * frame.a + (frame.g == "v")
    return frame


def fitted_log_bf(formula, data):
    fit = smf.ols(formula, data).fit()
    return exact.regression_log_bf(fit.rsquared, len(data), fit.df_model, SCALE)


@pytest.mark.parametrize(
    "terms", ["a + b", "a * g", "C(dose) * g", "a + I(a**2)", "(a + b + g)**2", "a:g", "g / a"]
)
def test_formulas_match_statsmodels(data, terms):
    result, fit = bc.regression(f"y ~ {terms}", data), smf.ols(f"y ~ {terms}", data).fit()
    assert result.log_bf10 == pytest.approx(fitted_log_bf(f"y ~ {terms}", data), abs=1e-6)
    assert result.classical.p_value == pytest.approx(fit.f_pvalue)
    assert sorted(s.estimate for s in result.slopes) == pytest.approx(sorted(fit.params[1:]))
    assert sorted(s.standard_error for s in result.slopes) == pytest.approx(sorted(fit.bse[1:]))


@pytest.mark.parametrize(
    ("larger", "smaller"),
    [("a + g", "g"), ("a + C(g)", "g"), ("C(dose)", "dose"), ("a + b", "I(a + b)")],
)
def test_nested_models_are_recognised_however_they_are_written(data, larger, smaller):
    larger, smaller = f"y ~ {larger}", f"y ~ {smaller}"
    result = bc.regression(larger, data, against=smaller)
    wanted = fitted_log_bf(larger, data) - fitted_log_bf(smaller, data)
    f, p, df = smf.ols(larger, data).fit().compare_f_test(smf.ols(smaller, data).fit())
    assert result.log_bf10 == pytest.approx(wanted, abs=1e-6)
    test = result.classical
    assert (test.statistic, test.p_value, test.df[0]) == pytest.approx((f, p, df))
    reverse = bc.regression(smaller, data, against=larger)
    assert (reverse.log_bf10, reverse.classical.p_value) == pytest.approx((-wanted, p), abs=1e-6)


def test_rivals_and_the_normality_check_share_their_rows(data, tmp_path):
    data.loc[:4, "b"] = np.nan
    result = bc.regression("y ~ a", data, against="y ~ b", check_normality=True, seed=7)
    wanted = fitted_log_bf("y ~ a", data[5:]) - fitted_log_bf("y ~ b", data[5:])
    assert not result.against.nested
    assert result.log_bf10 == pytest.approx(wanted, abs=1e-6)
    direct = bc.check_normality(smf.ols("y ~ a", data[5:]).fit(), seed=7)
    assert result.normality.log_bf10 == pytest.approx(direct.log_bf10, abs=0.03)
    assert (result.normality.source.rows_used, result.normality.source.rows_dropped) == (43, 5)
    again = eval(result.call(), {"bayescheck": bc, "data": data})
    assert again.normality.log_bf10 == result.normality.log_bf10
    assert str(bc.load(bc.save(result, tmp_path / "r.json"))).startswith(str(result)[:900])


def test_all_subsets_match_separate_fits(data):
    terms = ("a", "g", "b", "a:g")
    subsets = (s for k in range(5) for s in itertools.combinations(terms, k))
    wanted = {
        frozenset(s): fitted_log_bf("y ~ " + " + ".join(s), data) if s else 0
        for s in subsets
        if "a:g" not in s or {"a", "g"} <= set(s)
    }
    found = bc.regression("y ~ a * g + b", data, all_subsets=True).subsets
    assert {frozenset(m.terms): m.log_bf10 for m in found.models} == pytest.approx(wanted, abs=1e-6)
    for row in found.inclusion:
        held, left = ([v for s, v in wanted.items() if (row.term in s) == k] for k in (True, False))
        assert row.log_bf == pytest.approx(np.log(np.exp(held).mean() / np.exp(left).mean()))


def test_a_slopes_posterior_matches_a_grid_over_slope_and_sigma(data):
    x, y = (data[name][:12].to_numpy() - data[name][:12].mean() for name in "ay")
    slope, sigma = np.linspace(-3, 4, 2801)[:, None], np.geomspace(0.2, 12, 400)
    squares = y @ y - 2 * slope * (x @ y) + slope**2 * (x @ x)
    prior = stats.cauchy.logpdf(slope, 0, SCALE * sigma / x.std())
    mass = special.softmax(prior - 11 * np.log(sigma) - squares / (2 * sigma**2)).sum(axis=1)
    wanted = np.interp([0.5, 0.025, 0.975], np.cumsum(mass) - mass / 2, slope[:, 0])
    (found,) = bc.regression("y ~ a", data[:12]).coefficients
    assert [found.median, *found.equal_tailed] == pytest.approx(wanted, abs=2e-4)


def test_any_table_and_spelling_give_the_same_model(data):
    wanted = bc.regression("y ~ a + I(a**2) + g + C(dose)", data)
    polars = pl.DataFrame(data.to_dict("list"))
    for table in (
        data.to_dict("list"),
        polars,
        polars.cast({"g": pl.Categorical}),
        data.convert_dtypes().rename(columns={"a": " A "}),
    ):
        found = bc.regression("Y ~ a + I(`a`^2) + g + C(dose)", table)
        assert found.log_bf10 == pytest.approx(wanted.log_bf10)
    assert [s.name for s in wanted.slopes][-3:] == [f"C(dose)[T.{d}]" for d in (2, 4, 10)]


def test_masked_levels_are_missing(data):
    table = {"y": data.y, "dose": np.ma.masked_equal(data.dose.to_numpy(), 4)}
    result = bc.regression("y ~ C(dose)", table)
    assert (result.p, result.source.rows_dropped) == (2, 12)


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("y ~ a + a^2", r"inside I\(\)"),
        ("y ~ a + log(dose)**2", r"inside I\(\)"),
        ("y ~ comma", "'0,5'.*stored as text"),
        ("y ~ name", "48 different labels"),
        ("y ~ dose + C(dose)", "Collinear"),
        ("y ~ C(a + b)", "one column's name"),
        ("y ~ C(name) * C(a) * C(b)", "the limit is 10,000"),
        ("y ~ does", "Did you mean 'dose'"),
        ("y ~ a - 1", "intercept"),
        ("y ~ log(a)", "undefined"),
        ("g ~ a", "holds text"),
        ("y ~ I(2 * y)", "perfect"),
        ("y ~ constant", "Zero variance"),
        ("y ~ a + empty", "empty is missing in 48 of 48"),
    ],
)
def test_what_would_be_misread_is_refused(data, formula, cause):
    data["comma"], data["name"] = ["0,5", "1,5", "2,25"] * 16, [f"p{i}" for i in range(48)]
    with pytest.raises(bc.InputError, match=cause):
        bc.regression(formula, data.assign(constant=0.1, empty=np.nan))


def test_all_subsets_states_its_limits(data):
    with pytest.raises(bc.InputError, match="needs a beside a:g"):
        bc.regression("y ~ a:g", data, all_subsets=True)
    wide = {f"x{i}": column for i, column in enumerate(np.random.default_rng(1).random((22, 40)))}
    with pytest.raises(bc.InputError, match="at most 20 predictors"):
        bc.regression("x0 ~ " + " + ".join(list(wide)[1:]), wide, all_subsets=True)


@pytest.mark.parametrize(
    ("outcome", "values"),
    [
        ("post - pre", lambda post, pre: post - pre),
        ("(post - pre)", lambda post, pre: post - pre),
        ("(post + pre) / 2", lambda post, pre: (post + pre) / 2),
        ("log(post) - log(pre)", lambda post, pre: np.log(post / pre)),
        ("log((post + 1) / pre)", lambda post, pre: np.log((post + 1) / pre)),
        ("-post^2", lambda post, pre: -(post**2)),
    ],
)
def test_the_outcome_is_arithmetic_as_in_r(outcome, values):
    post, pre, x = np.random.default_rng(1).lognormal(size=(3, 40))
    found = bc.regression(f"{outcome} ~ x", {"post": post, "pre": pre, "x": x})
    assert found.r2 == pytest.approx(np.corrcoef(values(post, pre), x)[0, 1] ** 2)
