import pytest
from scipy import stats

from bayescheck import InputError, Prior


@pytest.mark.parametrize(
    ("text", "prior", "distribution"),
    [
        ("normal(-1, 2)", Prior.normal(-1, 2), stats.norm(-1, 2)),
        (" Cauchy (0,.2) ", Prior.cauchy(0, 0.2), stats.cauchy(0, 0.2)),
        ("student-t(3, 0, 1e-1)", Prior.student_t(3, 0, 0.1), stats.t(3, 0, 0.1)),
        ("beta(2, 3)", Prior.beta(2, 3), stats.beta(2, 3)),
        ("gamma(2, 0.5)", Prior.gamma(2, 0.5), stats.gamma(2, scale=2)),
        ("uniform(-1, 3)", Prior.uniform(-1, 3), stats.uniform(-1, 4)),
    ],
)
def test_each_family_parses_prints_and_knows_its_range(text, prior, distribution):
    assert Prior.parse(text) == Prior.parse(str(prior)) == Prior.parse(prior) == prior
    assert prior.support == distribution.support()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("normal", "Cannot read"),
        ("normal(a, 1)", "Cannot read"),
        ("laplace(0, 1)", "Unknown prior"),
        ("normal(0)", "takes location, scale"),
        ("normal(0, 0)", "scale must be positive"),
        ("normal(nan, 1)", "location must be finite"),
        ("uniform(1, 1)", "below"),
    ],
)
def test_bad_priors(text, message):
    with pytest.raises(InputError, match=message):
        Prior.parse(text)
