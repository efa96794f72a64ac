from pathlib import Path

import numpy as np
import pytest

SWITCHES = """rates trials successes simplexes factors correlations vector_size rows halves
ordered_size directions flats scales rejecting"""


@pytest.fixture(scope="session")
def program():
    return Path(__file__).parent / "programs" / "kinds.stan"


@pytest.fixture(scope="session")
def switches():
    """Data for kinds.stan with every block off but those named."""
    return lambda **on: {**dict.fromkeys(SWITCHES.split(), 0), "weights": 2, **on}


@pytest.fixture
def binomial_data(switches):
    return switches(rates=1, trials=10, successes=2)


@pytest.fixture
def rng():
    return np.random.default_rng(7)


@pytest.fixture(scope="session")
def assert_near():
    def check(result, truth, most_error=0.02):
        assert result.mcse_logml < most_error
        assert abs(result.logml - truth) < 4 * result.mcse_logml

    return check
