import functools
from pathlib import Path

import pytest

import bayescheck


@pytest.fixture(scope="session")
def saved():
    """Load the saved result of a kind; write_saved.py writes them."""
    return functools.cache(
        lambda kind: bayescheck.load(Path(__file__).parent / f"saved/{kind}.json")
    )
