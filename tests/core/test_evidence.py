import math
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayescheck import InputError
from bayescheck.core import evidence


@pytest.mark.parametrize(
    ("bf", "word"),
    [
        (2.99, "inconclusive"),
        (3.01, "moderate"),
        (10.1, "strong"),
        (31, "very strong"),
        (101, "extreme"),
    ],
)
def test_strength_is_the_same_for_either_hypothesis(bf, word):
    assert evidence.strength(math.log(bf)) == evidence.strength(-math.log(bf)) == word


@pytest.mark.parametrize(
    ("bf", "text"),
    [
        (16.784, "16.78"),
        (1, "1.00"),
        (0.0456, "0.046"),
        (0.09999, "0.10"),
        (0.000456, "4.56e-4"),
        (999.996, "1,000"),
        (999_999.6, "1.00e+6"),
        (9.999e20, "1.00e+21"),
    ],
)
def test_formatting(bf, text):
    assert evidence.format_bf(math.log(bf)) == text


@given(st.floats(-1e5, 1e5))
def test_the_printed_factor_is_the_stored_one_at_any_size(log_bf):
    printed = Decimal(evidence.format_bf(log_bf).replace(",", ""))
    assert float(printed.ln()) == pytest.approx(log_bf, abs=0.05)


def test_probabilities():
    assert evidence.posterior_probability(math.log(6), prior_odds=0.5) == pytest.approx(0.75)
    assert [evidence.posterior_probability(x) for x in (-1e6, 0, 1e6)] == [0, 0.5, 1]
    assert evidence.prior_probability_needed(math.log(19)) == pytest.approx(0.5)


@pytest.mark.parametrize("odds", [0, -1, math.inf, math.nan])
def test_impossible_prior_odds(odds):
    with pytest.raises(InputError, match="prior odds"):
        evidence.posterior_probability(0, odds)
