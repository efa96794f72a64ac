import doctest
import sys

import numpy as np
import pytest
from scipy import stats

import bayescheck as bc
from bayescheck.cli.main import main
from bayescheck.planning.normality import POPULATIONS, NormalityDesign
from bayescheck.planning.plan import plan
from bayescheck.studies.populations import skew_normal


@pytest.mark.parametrize("test", ["paired", "two-sample", "correlation"])
@pytest.mark.parametrize("side", ["two-sided", "less"])
def test_exact_probabilities_match_one_simulated_look(test, side):
    options = {"threshold": 3, "alternative": side}
    exact = plan(test, -0.3, n=40, **options)
    simulated = plan(test, -0.3, min_n=40, max_n=40, replications=4000, **options)
    assert exact.compelling == pytest.approx(simulated.compelling, abs=0.025)
    assert exact.misleading == pytest.approx(simulated.misleading, abs=0.025)


def test_needed_n_is_the_smallest():
    found = plan("two-sample", 0.5, probability=0.8)
    assert plan("two-sample", 0.5, n=found.n - 1).compelling < 0.8 <= found.compelling


def test_fixed_n_matches_tests_of_simulated_data():
    x, y = np.random.default_rng(1).normal(size=(2, 20_000, 30))
    log_bf = bc.ttest_from_stats(stats.ttest_ind(x + 0.4, y, axis=1).statistic, 30, 30).log_bf10
    found = plan("two-sample", 0.4, n=30, threshold=3)
    wanted = (log_bf > np.log(3)).mean(), (log_bf < -np.log(3)).mean()
    assert (found.compelling, found.misleading) == pytest.approx(wanted, abs=0.01)


def test_stopping_matches_sequential_tests():
    rng, finals = np.random.default_rng(2), []
    for _ in range(600):
        path = bc.ttest(rng.normal(0.4, size=60), sequential=True).sequential
        finals.append(min(path.n[(abs(path.log_bf10) > np.log(4)) & (path.n >= 10)], default=60))
    found = plan("one-sample", 0.4, max_n=60, threshold=4, replications=3000)
    assert stats.ks_2samp(finals, found.stopping_n).pvalue > 0.01


@pytest.mark.parametrize(
    ("population", "effect", "departs"),
    [
        ("normal", None, False),
        ("mixture", 1.9, False),
        ("mixture", 2.1, True),
        ("skewed", -2, False),
        ("skewed", -3, True),
        ("heavy_tailed", 12, False),
        ("heavy_tailed", 9, True),
        ("lognormal", 0.1, False),
        ("lognormal", 0.2, True),
    ],
)
def test_populations_have_the_stated_shape(population, effect, departs):
    design = NormalityDesign(population, effect)
    sample = POPULATIONS[population].draw(np.random.default_rng(1), 500_000, effect)
    assert design.moments == pytest.approx((stats.skew(sample), stats.kurtosis(sample)), abs=0.08)
    assert design.h1_is_true == departs


def test_a_normality_plan_counts_the_checks_verdicts():
    found = plan("normality", 5, population="skewed", n=60, threshold=3, replications=12, workers=1)
    log_bf = np.array(
        [
            bc.check_normality(
                skew_normal(np.random.default_rng([1, 60, run]), 60, alpha=5)
            ).practical.log_bf
            for run in range(12)
        ]
    )
    assert 0 < found.compelling == (log_bf < -np.log(3)).mean() < 1
    assert found.misleading == (log_bf > np.log(3)).mean()
    assert found.curve[0].tolist() == [15, 30, 60]


@pytest.mark.parametrize(
    ("effect", "options"),
    [
        (0.3, {"test": "correlation", "probability": 0.8, "scale": 0.5}),
        (0, {"test": "paired", "max_n": 30, "replications": 50, "alternative": "less"}),
        (None, {"test": "normality", "n": 5, "replications": 2, "workers": 1}),
    ],
)
def test_plans_are_saved_and_reproduced(effect, options, tmp_path):
    found = plan(effect=effect, **options)
    loaded = bc.load(bc.save(found, tmp_path / "plan.json"))
    assert (loaded.design, str(loaded)) == (found.design, str(found))
    assert (
        eval(loaded.call()[:-1] + ", workers=1)", {"bayescheck": bc}).to_dict() == found.to_dict()
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("two-sample --n 20", "The effect is needed"),
        ("two-sample --effect 1", "exactly one of"),
        ("twosample --effect 1 --n 9", "Did you mean 'two-sample'"),
        ("paired --effect 1 --n 20 --population skewed", "population does not apply"),
        ("paired --effect 1 --n 20 --min-n 5", "min_n does not apply"),
        ("paired --effect 0.00001 --probability 0.9", "No n up to"),
        ("normality --probability 0.8", "takes a fixed n"),
        ("normality --effect 2 --n 20", "name a population"),
        ("normality --population skewed --n 20", "is needed"),
    ],
)
def test_the_command_names_what_is_wrong(line, cause, capsys):
    assert main(["plan", *line.split()]) == 2
    assert cause in capsys.readouterr().err


def test_docstring_example():
    failed, attempted = doctest.testmod(sys.modules[plan.__module__])
    assert attempted > failed == 0


def test_a_bayes_factor_that_the_verdict_sets_aside_is_not_counted_as_evidence():
    limits = {"max_skewness": 1, "max_excess_kurtosis": 1}
    found = plan(
        "normality", 0.5, population="lognormal", n=400, replications=4, workers=1, **limits
    )
    assert found.design.h1_is_true
    assert found.misleading == 0
