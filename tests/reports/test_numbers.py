import math
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayescheck_reports import apa
from bayescheck_reports.writers.inline import words

RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−", "0123456789--", ",")


def log10_of(text):
    digits, _, power = text.translate(RAISED).partition(" × 10")
    return math.log10(abs(float(digits))) + int(power or 0)


@pytest.mark.parametrize(
    ("formatted", "expected"),
    [
        (apa.number(-1234.567), "−1,234.57"),
        (apa.number(-0.001), "0.00"),
        (apa.number(None), "—"),
        (apa.bounded(-0.451), "−.45"),
        (apa.bounded(0.999), "1.00"),
        (apa.p_value(0.0321), ".032"),
        (apa.p_value(0.00099), "< .001"),
        (apa.probability(0.9996), "> .999"),
        (apa.probability(0.996), ".996"),
        (apa.share(0.125), ".125"),
        (apa.share(0.5), ".50"),
        (apa.brief(2**-0.5), "0.7071"),
        (apa.brief(1500), "1,500"),
        (apa.brief(-2e-9), "−2 × 10⁻⁹"),
        (apa.measure(1e9 + 0.0123, 0.004), "1,000,000,000.0123"),
        (apa.measure(0.99999993, 2e-8), "0.999999930"),
        (apa.measure(3.21e-20, 1e-20), "3.21 × 10⁻²⁰"),
        (apa.bayes_factor(math.log(0.25)), "0.25"),
        (apa.bayes_factor(math.log(2.85) + 778 * math.log(10)), "2.85 × 10⁷⁷⁸"),
        (apa.bayes_factor(math.log(2.9996)), "2.999"),
        (apa.bayes_factor(math.log(3.001)), "3.00"),
        (apa.below_one(-0.9984), "−.998"),
        (apa.favored(-math.log(5)), "BF₀₁ = 5.00"),
        (apa.favored(-math.log(2000), "PD", "upper"), "BF_DP > 2,000"),
        (apa.error(0.004), "0.4%"),
        (apa.error(0.7), "0.70 log units"),
        (apa.odds(0.25), "1:4"),
        (apa.count(1, "row"), "one row"),
        (apa.count(1200, "row"), "1,200 rows"),
        (apa.series(["a", "<b>", "c"]), "a, <b>, and c"),
    ],
)
def test_apa_style(formatted, expected):
    assert words(formatted) == expected


@given(st.floats(-1e6, 1e6))
def test_a_bayes_factor_reads_back_in_the_direction_of_its_subscripts(log_bf):
    name, value = re.fullmatch(r"(BF..) = (.*)", words(apa.favored(log_bf))).groups()
    sign = {"BF₁₀": 1, "BF₀₁": -1}[name]
    assert sign * log10_of(value) == pytest.approx(log_bf / math.log(10), abs=0.003)


@given(st.floats(1e-300, 1e300), st.sampled_from([-1, 1]))
def test_a_measure_keeps_two_digits_in_any_units(size, sign):
    text = words(apa.measure(sign * size, size))
    assert text.startswith("−") == (sign < 0)
    assert log10_of(text) == pytest.approx(math.log10(size), abs=0.025)


@given(st.floats(0, 1))
def test_no_probability_is_printed_as_certain(value):
    assert re.fullmatch(r"([<>] )?\.\d+", text := apa.probability(value))
    assert 0 < float(text.lstrip("<> ")) < 1
