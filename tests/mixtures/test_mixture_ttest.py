import json

import numpy as np
import pytest

from bayescheck import InputError, mixture_ttest


@pytest.fixture
def references(cases):
    return json.loads((cases / "mixture-ttest.json").read_text())


def test_reference_cases(references):
    for case in references:
        result = mixture_ttest(case["x"], case["y"])
        assert result.log_bf10 == pytest.approx(case["log_bf10"], abs=0.03)
        assert result.mcse < 0.01


@pytest.mark.cmdstan
def test_nuts_agrees(references):
    for case in references:
        result = mixture_ttest(case["x"], case["y"], sampler="nuts")
        assert result.log_bf10 == pytest.approx(case["log_bf10"], abs=4 * result.mcse + 0.01)


def test_swapping_groups_and_changing_units(references):
    x, y = np.array(references[0]["x"]) + 2, np.array(references[1]["y"][:40])
    result = mixture_ttest(x, y)
    swapped = mixture_ttest([*(1e9 + y), np.nan], 1e9 + x)
    assert result.effect.median > 0.3
    assert swapped.effect.median == pytest.approx(-result.effect.median, abs=0.02)
    assert swapped.source.rows_dropped == 1
    for other in (swapped, mixture_ttest(-1e300 * x, -1e300 * y)):
        assert other.log_bf10 == pytest.approx(result.log_bf10, abs=0.035)


def test_robustness_matches_a_separate_test(references):
    x, y = references[1]["x"], references[1]["y"]
    curve = mixture_ttest(x, y).robustness()
    alone = mixture_ttest(x, y, scale=curve.scales[-1])
    assert curve.log_bf10[-1] == pytest.approx(alone.log_bf10, abs=0.1)


@pytest.mark.parametrize(
    ("y", "cause"),
    [([1, 2, 2, 1], "y has only 2 distinct"), ([1e9, 1e9 + 1, 1e9 + 3], "pooled SDs")],
)
def test_bad_groups_name_their_cause(y, cause):
    with pytest.raises(InputError, match=cause):
        mixture_ttest([1, 2, 4], y)
