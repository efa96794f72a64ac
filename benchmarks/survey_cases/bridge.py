"""The bridge sampler on a log posterior written in each side's own language."""

import numpy as np
from scipy.special import gammaln

import bayescheck as bc
from survey_cases.case import Case, InR

TITLE = "The bridge sampler"

R_BRIDGE = """
colnames(draws) <- names <- paste0("rate", seq_along(counts))
fit <- bridgesampling::bridge_sampler(
  draws, function(rate, data) sum(dpois(data, rate, log = TRUE) - rate), data = counts,
  lb = setNames(0 * counts, names), ub = setNames(Inf + counts, names), method = method,
  silent = TRUE
)
"""


def poisson_rates(dimension, size):
    """Return counts, and exact draws of their rates under exponential priors: skewed, bounded."""
    rng = np.random.default_rng([2028, dimension])
    counts = rng.poisson(2, dimension).astype(float)
    return counts, rng.gamma(counts + 1, 0.5, (size, dimension))


def cases():
    for dimension, size in ((3, 4000), (50, 4000), (10, 40_000)):
        counts, draws = poisson_rates(dimension, size)
        constant = gammaln(counts + 1).sum()

        def log_posterior(rates):
            return np.log(rates) @ counts - 2 * rates.sum(axis=-1) - constant

        for method, vectorized in (("auto", True), ("normal", True), ("warp3", False)):
            theirs = "normal" if method == "auto" else method
            calls = "vectorised" if vectorized else "scalar"
            yield Case(
                "bridge_sampler",
                f"{method}, {calls}, {size:,} draws of {dimension}",
                lambda: bc.bridge_sampler(
                    draws, log_posterior, lb=0, method=method, vectorized=vectorized
                ),
                {"bridgesampling": InR(R_BRIDGE, draws=draws, counts=counts, method=theirs)},
            )

    fit = bc.bridge_sampler(draws, log_posterior, lb=0, method="normal", vectorized=True)
    InR(f"{R_BRIDGE}; .GlobalEnv$fit <- fit", draws=draws, counts=counts, method="normal").repeat(1)
    for name, count in (("bf", 2), ("post_prob", 3), ("error_measures", 1), ("logml", 1)):
        function, fits = getattr(bc, name), [fit] * count
        peer = InR(f"bridgesampling::{name}({', '.join(['fit'] * count)})")
        yield Case(name, "of those estimates", lambda: function(*fits), {"bridgesampling": peer})
