import pytest

from bayescheck.planning.plan import plan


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
