import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayescheck_r import session, transcript
from bayescheck_r.transcript import Style, round_as_r


@pytest.mark.parametrize(
    ("value", "printed"),
    [
        (0.887808123, "0.8878081"),
        (16.78, "16.78"),
        (100000.0, "1e+05"),
        (100001.0, "100001"),
        (123456789.123, "123456789"),
        (1234567890123.0, "1.234568e+12"),
        (0.0001, "1e-04"),
        (0.00012345678, "0.0001234568"),
        (0.000012345678, "1.234568e-05"),
        (-10.6661234, "-10.66612"),
        (0.99999999, "1"),
        (-0.0, "0"),
    ],
)
def test_numbers_print_as_in_r(value, printed):
    assert Style().number(value) == printed


@pytest.mark.parametrize(
    ("style", "log_bf10", "line"),
    [
        (Style(), math.log(2.34567), "BF20 equals 2.346"),
        (Style(bf10=False), math.log(8 / 3), "BF02 equals 0.375"),
        (Style(log=True), 125.70712, "Log BF20 equals 125.707"),
        (Style(log=True), 0.7071234, "Log BF20 equals 0.7071234"),
        (Style(bf10=False, log=True), 125.70712, "Log BF02 equals -125.7071"),
        (Style(), math.log(2.85) + 778 * math.log(10), "BF20 equals 2.85e+778"),
        (Style(bf10=False), math.log(4) + 778 * math.log(10), "BF02 equals 2.5e-779"),
        (Style(), 1e7, "BF20 equals 6.592233e+4342944"),
        (Style(scipen=999), math.log(2.5e-5), "BF20 equals 0.000025"),
    ],
)
def test_only_values_above_one_are_rounded_and_none_overflows(style, log_bf10, line):
    assert style.bayes_factor(2, log_bf10) == f"### {line} \n"


def test_lines_of_the_ttest():
    assert transcript.ttest(0.0, 20.66333, 16.9, Style()).splitlines() == [
        "### H0: There is no difference in the two sample means ",
        "### H1: There is a difference in the two sample means ",
        "### ",
        "### Mean group 1:  20.663 ",
        "### Mean group 2:  16.9 ",
        "### Difference between means:  3.763 ",
        "### ",
        "### BF10 equals 1 ",
    ]


@given(st.floats(-1e300, 1e300, allow_subnormal=False))
def test_seven_digits_survive(value):
    assert float(Style().number(value)) == pytest.approx(value, rel=5.1e-7, abs=0)


@pytest.mark.r
@pytest.mark.parametrize(("digits", "scipen"), [(7, 0), (4, 0), (10, 3)])
def test_printing_and_rounding_against_r(digits, scipen):
    rng = np.random.default_rng(1)
    values = rng.normal(size=300) * 10.0 ** rng.integers(-14, 15, 300)
    ties = np.arange(-400, 400) / 80
    rounded = session.call("round", x=np.concatenate([values, ties]), digits=3)
    assert [round_as_r(value) for value in ties] == rounded[300:]
    style = Style(digits=digits, scipen=scipen)
    for value in [*values, *rounded[:300]]:
        assert style.number(value) == session.call(
            "format", x=value, digits=digits, scientific=scipen
        )
