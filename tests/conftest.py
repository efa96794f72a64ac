"""Skips tests whose outside program is absent, unless BAYESCHECK_NO_SKIPS makes that a failure."""

import importlib.util
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


def has_r():
    return bool(shutil.which("R") and importlib.util.find_spec("rpy2"))


def has_cmdstan():
    from bayescheck_stan.toolchain import find_cmdstan

    return find_cmdstan() is not None


def pytest_runtest_setup(item):
    for marker, is_present in (("r", has_r), ("cmdstan", has_cmdstan)):
        if item.get_closest_marker(marker) and not is_present():
            stop = pytest.fail if os.environ.get("BAYESCHECK_NO_SKIPS") else pytest.skip
            stop(f"needs {marker}")


@pytest.fixture(scope="session")
def cases():
    return Path(__file__).parent / "cases"
