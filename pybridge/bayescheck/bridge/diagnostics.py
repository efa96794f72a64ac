"""Signs that an estimate, or its standard error, should not be trusted."""

from dataclasses import dataclass

import numpy as np

from bayescheck.core.types import Floats

GLOSSARY = "docs/stan-models.md"
RHAT_LIMIT = 1.01
ESS_LIMIT = 100
PARETO_K_LIMIT = 0.7
MCSE_LIMIT = 0.2
MISMATCH_LIMIT = 5
ZERO_DENSITY_LIMIT = 0.01


class BridgeWarning(UserWarning):
    """A bridge sampling estimate may be wrong by more than its standard error."""


@dataclass(frozen=True)
class Caution:
    """One thing to know about an estimate. ``topic`` is its heading in the glossary."""

    topic: str
    message: str

    def __str__(self) -> str:
        return f'{self.message} See "{self.topic}" in {GLOSSARY}.'


@dataclass(frozen=True, kw_only=True)
class Diagnostics:
    """The worst R-hat and effective sample size of any parameter, and the bridge's own health.

    ``pareto_k`` is the heavier tail of the two sets of bridge terms, ``None`` where the terms vary
    too little for their tail to matter. ``mismatch`` counts the standard errors by which the draws
    disagree with the log posterior.
    """

    converged: bool
    restarted: bool
    rhat: float
    ess: float
    pareto_k: float | None
    mismatch: float
    zero_density_share: float

    def cautions(self, mcse: float) -> tuple[Caution, ...]:
        """Return a caution for each diagnostic that is past its limit."""
        checks = {
            "Convergence": (
                not self.converged,
                "The bridge iteration did not converge, even after a restart: do not use this "
                "estimate. Raise maxiter or take more draws.",
            ),
            "Restart": (
                self.restarted and self.converged,
                "The bridge iteration converged only after a restart.",
            ),
            "R-hat": (
                not self.rhat <= RHAT_LIMIT,
                f"R-hat is {self.rhat:.3f}, above {RHAT_LIMIT}: the chains have not mixed.",
            ),
            "Effective sample size": (
                not self.ess >= ESS_LIMIT,
                f"The effective sample size is only {self.ess:.0f}. Take more draws.",
            ),
            "Pareto k": (
                self.pareto_k is not None and self.pareto_k > PARETO_K_LIMIT,
                f"A few draws dominate the estimate (Pareto k = {self.pareto_k or 0:.2f}), so its "
                "standard error may be too small.",
            ),
            "Standard error": (
                not mcse <= MCSE_LIMIT,
                f"The standard error is {mcse:.2f}: proposal and posterior overlap so little that "
                "the true error may be larger still. Take more draws.",
            ),
            "Mismatch": (
                self.mismatch > MISMATCH_LIMIT,
                f"The draws disagree with the log posterior (by {self.mismatch:.0f} standard "
                "errors): they may come from another model or other data, or miss part of it.",
            ),
            "Zero density": (
                self.zero_density_share > ZERO_DENSITY_LIMIT,
                f"The log posterior failed or was not finite at {self.zero_density_share:.1%} of "
                "the proposal's draws, which count as having zero density.",
            ),
        }
        return tuple(Caution(topic, text) for topic, (failed, text) in checks.items() if failed)


def mixing(chains: Floats) -> tuple[Floats, Floats]:
    """Return each parameter's split R-hat and effective sample size, both of normal scores.

    ``chains`` is indexed by chain, draw and parameter. Vehtari et al. (2021), Bayesian Analysis 16.
    """
    from arviz_stats.base import array_stats
    from scipy.special import ndtri

    count, length, dimension = chains.shape
    # One sort serves both statistics; the library's own ranking would take most of a run's time.
    order = np.argsort(np.ascontiguousarray(chains.reshape(-1, dimension).T))
    scores = np.empty((dimension, count * length))
    ranked = ndtri((np.arange(count * length) + 5 / 8) / (count * length + 1 / 4))
    np.put_along_axis(scores, order, ranked[None], axis=1)
    halves = scores.reshape(-1, length)[:, length % 2 :].reshape(dimension, 2 * count, -1)
    return array_stats.rhat(halves, method="identity"), array_stats.ess(halves, method="identity")


def effective_size(chains: Floats) -> float:
    """Return the effective sample size for the mean of one quantity, indexed by chain and draw."""
    from arviz_stats.base import array_stats

    return float(array_stats.ess(chains, method="mean"))


def tail_shape(*term_sets: Floats) -> float | None:
    """Return the largest Pareto k of these sets of terms, each of mean 1.

    A set counts only if one term holds 1% of its sum and is ten times the mean. Without that
    condition a nearly perfect proposal, whose terms are all close to 1, would raise false alarms.
    """
    from arviz_stats.base import array_stats

    shapes = []
    for terms in term_sets:
        if terms.max() > max(10, terms.size / 100):
            # Ties, from repeated draws or zero densities, would break the fit.
            untied = terms + np.linspace(0, 1e-9, terms.size)
            shapes.append(float(array_stats.pareto_khat(untied[None], r_eff=1, tail="right")))
    return max(shapes, default=None)
