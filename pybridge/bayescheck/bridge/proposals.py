"""The distributions that the posterior is bridged to."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from bayescheck.bridge import taylor
from bayescheck.bridge.mixture import Component, Mixture
from bayescheck.bridge.taylor import LogDensity
from bayescheck.bridge.warps import Conditioning, SinhArcsinh, Warp, Whitening
from bayescheck.core.types import Floats

# Fewer scrambles would make the standard error itself too uncertain.
_LEAST_SCRAMBLES = 16
_GOOD_FIT = 0.02
# More draws than this (for each dimension, if that is more) cost time and add little to the fit.
_FITTING_DRAWS, _FITTING_DRAWS_PER_DIMENSION = 8000, 300


@dataclass(frozen=True)
class NormalProposal:
    """The normal distribution with the draws' mean and covariance."""

    centre: Floats
    root: Floats

    @classmethod
    def fit(cls, points: Floats) -> Self:
        centre = points.mean(axis=0)
        deviations = points - centre
        return cls(centre, np.linalg.cholesky(deviations.T @ deviations / (len(points) - 1)).T)

    def log_density(self, points: Floats) -> Floats:
        white = (points - self.centre) @ np.linalg.inv(self.root)
        constant = np.log(np.sqrt(2 * np.pi) * self.root.diagonal()).sum()
        return -np.einsum("ij,ij->i", white, white) / 2 - constant

    def sample(self, size: int, rng: np.random.Generator) -> tuple[Floats, int]:
        """Return draws, and the number of independent batches they form: one each."""
        return self.centre + rng.standard_normal((size, self.centre.size)) @ self.root, size


@dataclass(frozen=True)
class WarpedProposal:
    """A Student-t mixture in coordinates where the posterior is nearly normal."""

    warps: tuple[Warp, ...]
    mixture: Mixture

    @classmethod
    def fit(
        cls, points: Floats, effective_size: float, held_out: Floats, log_posterior: Floats
    ) -> "WarpedProposal":
        """Add warps, then components, while they make posterior / proposal more nearly constant.

        That is judged at ``held_out`` draws, where the log posterior is known.
        """
        limit = max(_FITTING_DRAWS, _FITTING_DRAWS_PER_DIMENSION * points.shape[1])
        points = points[:: -(-len(points) // limit)]
        effective_size = min(effective_size, len(points))

        def misfit(proposal: WarpedProposal) -> float:
            return proposal.misfit(held_out, log_posterior)

        def single(*warps: Warp) -> WarpedProposal:
            return cls(warps, Mixture.fit(_warped(warps, points)[0], np.ones((1, len(points)))))

        def with_marginals(*warps: Warp) -> WarpedProposal:
            return single(*warps, SinhArcsinh.fit(_warped(warps, points)[0], effective_size))

        def with_components(proposal: WarpedProposal) -> WarpedProposal:
            warped, tried = _warped(proposal.warps, points)[0], [proposal]
            # Two components may gain nothing where four do: several modes in a row or a ring.
            for splits in range(4):
                if splits > 1 and misfit(tried[-1]) > 0.8 * misfit(tried[-2]):
                    break
                tried.append(cls(proposal.warps, tried[-1].mixture.split(warped)))
            return min(tried, key=misfit)

        plain = single()
        candidates = [plain, with_marginals()]
        if points.shape[1] > 1:
            candidates.append(with_marginals(Whitening.fit(points)))
            for shape in ("funnel", "bend"):
                conditioning = Conditioning.fit(points, effective_size, shape)
                candidates += [single(conditioning), with_marginals(conditioning)]
        best = min(candidates, key=misfit)
        # Warps fitted across separate modes can hide them, so the plain mixture competes too.
        return min(map(with_components, [plain] if best is plain else [plain, best]), key=misfit)

    def or_expansion(
        self,
        points: Floats,
        held_out: Floats,
        log_posterior: Floats,
        log_density: LogDensity,
        budget: int,
    ) -> "WarpedProposal":
        """Spend part of the evaluations left on a Taylor expansion, if that promises less error."""
        left = 1 - (taylor.expansion_cost(points.shape[1]) + 2 * taylor.TRIAL_DRAWS + 1) / budget
        misfit = self.misfit(held_out, log_posterior)
        if left < 0.2 or misfit < _GOOD_FIT:
            return self
        whitening = Whitening.fit(points)
        start = Component(1.0, whitening.centre, whitening.root, df=10_000)
        trial = slice(None, None, -(-len(held_out) // taylor.TRIAL_DRAWS))
        promised = taylor.expansion_misfit(
            start, log_density, held_out[trial], log_posterior[trial]
        )
        if not promised < 0.6 * left * misfit:
            return self
        normal = WarpedProposal((), Mixture([taylor.expanded(start, log_density)]))
        return normal if normal.misfit(held_out, log_posterior) < misfit else self

    def misfit(self, draws: Floats, log_posterior: Floats) -> float:
        """Return the variance of log(posterior / proposal), which drives the estimate's error."""
        return float(np.nan_to_num(np.var(log_posterior - self.log_density(draws)), nan=np.inf))

    def log_density(self, points: Floats) -> Floats:
        warped, log_jacobian = _warped(self.warps, points)
        return self.mixture.log_density(warped) + log_jacobian

    def sample(self, size: int, rng: np.random.Generator) -> tuple[Floats, int]:
        """Return at most ``size`` Sobol draws, and the number of independent scrambles in them."""
        from scipy.stats import qmc

        power = max(int(np.log2(size / _LEAST_SCRAMBLES)), 0)
        scrambles, dimension = size >> power, self.mixture.components[0].centre.size
        nets = [qmc.Sobol(dimension + 2, rng=rng).random_base2(power) for _ in range(scrambles)]
        # Points lie on a grid of 2⁻³⁰ that includes 0, whose normal quantile is infinite.
        points = self.mixture.from_uniforms(np.concatenate(nets) + 2.0**-31)
        for warp in reversed(self.warps):
            points = warp.inverse(points)
        return points, scrambles


def _warped(warps: tuple[Warp, ...], points: Floats) -> tuple[Floats, Floats]:
    total = np.zeros(len(points))
    for warp in warps:
        points, log_jacobian = warp.forward(points)
        total += log_jacobian
    return points, total
