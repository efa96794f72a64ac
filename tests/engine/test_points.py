import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats

from bayescheck.engine.points import Points, Rules
from bayescheck.engine.settings import Sampling
from bayescheck.normality.evidence import run_models
from bayescheck.normality.hypotheses import choose
from bayescheck.normality.sample import collapsed, standardised


@given(st.integers(0, 1000), st.integers(50, 30_000), st.integers(0, 3), st.integers(1, 9))
def test_rules_keep_moments_and_extremes(seed, n, level, digits):
    x, counts = np.unique(
        np.random.default_rng(seed).gamma(2, size=n).round(digits), return_counts=True
    )
    rule = Rules(Points(x, counts.astype(float))).at(level)
    for power in range(10):
        assert rule.weight @ rule.x**power == pytest.approx(counts @ x**power, rel=1e-9)
    assert (rule.x[0], rule.x[-1]) == (x[0], x[-1])
    assert (np.diff(rule.x) > 0).all()
    assert (rule.weight > 0).all()


def log_likelihood(name, z, p):
    if name == "skewed":
        scaled = (z - p["xi"]) / p["omega"]
        return (
            stats.norm.logpdf(z, p["xi"], p["omega"])
            + np.log(2)
            + special.log_ndtr(p["alpha"] * scaled)
        )
    if name == "heavy_tailed":
        return stats.t.logpdf(z, p["nu"], p["mu"], p["sigma"])
    first = np.log(p["theta"]) + stats.norm.logpdf(z, p["lambda1"], p["sigma"])
    return np.logaddexp(
        first, np.log1p(-p["theta"]) + stats.norm.logpdf(z, -p["lambda2"], p["sigma"])
    )


@pytest.mark.parametrize("shape", ["sharp edge", "separated", "heavy"])
def test_the_rule_in_use_gives_the_full_datas_likelihood(shape):
    rng, n = np.random.default_rng(3), 200_000
    x = {
        "sharp edge": rng.exponential(size=n),
        "separated": rng.normal(size=n) + 7 * (rng.random(n) < 0.3),
        "heavy": rng.standard_t(2, n),
    }[shape]
    scaled = standardised(x, "x")
    rules = Rules(collapsed(scaled, "x"))
    for name, run in run_models(
        rules, choose(["mixture", "skewed", "heavy_tailed"]), Sampling()
    ).items():
        rule = rules.at(run.posterior.level)
        assert rule.x.size < n / 20
        for draw in range(3 * (name != "null")):
            p = {key: values[draw] for key, values in run.fit.draws.items()}
            full = log_likelihood(name, scaled.z, p).sum()
            assert rule.weight @ log_likelihood(name, rule.x, p) == pytest.approx(full, abs=0.01)
