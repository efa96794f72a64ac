"""The distributions that the posterior is bridged to."""

import functools
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from bayescheck.bridge import taylor
from bayescheck.bridge.mixture import Component, Mixture
from bayescheck.bridge.taylor import LogDensity
from bayescheck.bridge.warps import Conditioning, SinhArcsinh, Warp, Whitening, likely_shapes
from bayescheck.core.types import Floats

# Fewer scrambles would make the standard error itself too uncertain.
_LEAST_SCRAMBLES = 12
_GRID = 2**30  # SciPy's Sobol points are multiples of its inverse
_GOOD_FIT = 0.02
# Kurtosis minus squared skewness below this hints at more than one mode.
_TWO_HUMPS = 2.3
_MOST_SPLITS = 4
# Without that hint, the misfit must be this many times what a split would cost.
_WORTH_A_SPLIT = 8
_CORRELATED = 0.3
_JUDGING_DRAWS = 2500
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
        dimension = points.shape[1]
        points, held_out = _fitting_part(points), _thinned(held_out, _JUDGING_DRAWS)
        log_posterior = _thinned(log_posterior, _JUDGING_DRAWS)
        effective_size = min(effective_size, len(points))

        def judged(warps: tuple[Warp, ...], warped: Floats, mixture: Mixture) -> _Candidate:
            proposal = cls(warps, mixture)
            return _Candidate(proposal.misfit(held_out, log_posterior), proposal, warped)

        def single(warps: tuple[Warp, ...], warped: Floats) -> _Candidate:
            return judged(warps, warped, Mixture.fit(warped, np.ones((1, len(points)))))

        def then(warp: Warp, start: _Candidate) -> _Candidate:
            return single((*start.proposal.warps, warp), warp.forward(start.warped)[0])

        def with_marginals(start: _Candidate) -> _Candidate:
            return then(SinhArcsinh.fit(start.warped, effective_size), start)

        def with_components(start: _Candidate, best: _Candidate) -> _Candidate:
            latest, warped, failures = start, start.warped, 0
            for _ in range(_MOST_SPLITS):
                mixture = latest.proposal.mixture
                shares, humps = mixture.halves(warped)
                # What estimating the new components' parameters adds to the misfit.
                noise = len(mixture.components) * dimension * (dimension + 3) / 2 / effective_size
                if best.misfit < (1 if humps < _TWO_HUMPS else _WORTH_A_SPLIT) * noise:
                    break
                split = judged(start.proposal.warps, warped, Mixture.fit(warped, shares))
                failures = 0 if split.misfit < 0.8 * latest.misfit else failures + 1
                latest, best = split, min(best, split)
                # Two components may gain nothing where four do: several modes in a row or a ring.
                if failures > (2 if humps < _TWO_HUMPS else 1):
                    break
            return best

        plain = single((), points)
        candidates = [plain, with_marginals(plain)]
        if dimension > 1:
            starts = [(plain, shape) for shape in likely_shapes(points)]
            if np.abs(np.triu(np.corrcoef(points, rowvar=False), 1)).max() > _CORRELATED:
                whitened = then(Whitening.fit(points), plain)
                candidates.append(with_marginals(whitened))
                starts.append((whitened, "funnel"))
            straightened = min(
                then(Conditioning.fit(start.warped, effective_size, shape), start)
                for start, shape in starts
            )
            candidates += [straightened, with_marginals(straightened)]
        best = min(candidates)
        # Warps fitted across separate modes can hide them, so the plain mixture competes too.
        for start in [plain] if best is plain else [best, plain]:
            best = with_components(start, best)
        return best.proposal

    def or_expansion(
        self,
        points: Floats,
        held_out: Floats,
        log_posterior: Floats,
        log_density: LogDensity,
        budget: int,
    ) -> "WarpedProposal":
        """Spend part of the evaluations left on a Taylor expansion, if that promises less error."""
        left = 1 - (taylor.expansion_cost(points.shape[1]) + 4 * taylor.TRIAL_DRAWS + 2) / budget
        held_out, log_posterior = (_thinned(x, _JUDGING_DRAWS) for x in (held_out, log_posterior))
        misfit = self.misfit(held_out, log_posterior)
        if left < 0.2 or misfit < _GOOD_FIT or len(self.mixture.components) > 1:
            return self
        trial, values = (_thinned(x, taylor.TRIAL_DRAWS) for x in (held_out, log_posterior))
        offers = []
        for warps in [self.warps, ()] if self.warps else [()]:
            whitening = Whitening.fit(_warped(warps, _fitting_part(points))[0])
            start = Component(1.0, whitening.centre, whitening.root, df=10_000)
            density = functools.partial(_warped_density, warps, log_density)
            draws, log_jacobian = _warped(warps, trial)
            promised = taylor.expansion_misfit(start, density, draws, values - log_jacobian)
            if promised < 0.6 * left * misfit:
                offers.append((promised, warps, start, density))
        if not offers:
            return self
        _, warps, start, density = min(offers, key=lambda offer: offer[0])
        normal = WarpedProposal(warps, Mixture([taylor.expanded(start, density)]))
        return normal if normal.misfit(held_out, log_posterior) < misfit else self

    def with_guarded_tails(self) -> "WarpedProposal":
        """Return the proposal with a few of its draws spent where the fit had none to go by."""
        return WarpedProposal(self.warps, self.mixture.with_guarded_tails())

    def misfit(self, draws: Floats, log_posterior: Floats) -> float:
        """Return the variance of log(posterior / proposal), which drives the estimate's error."""
        return float(np.nan_to_num(np.var(log_posterior - self.log_density(draws)), nan=np.inf))

    def log_density(self, points: Floats) -> Floats:
        warped, log_jacobian = _warped(self.warps, points)
        return self.mixture.log_density(warped) + log_jacobian

    def sample(self, size: int, rng: np.random.Generator) -> tuple[Floats, int]:
        """Return at most ``size`` Sobol draws, and the number of independent batches in them."""
        from scipy.stats import qmc

        power = max(int(np.log2(size / _LEAST_SCRAMBLES)), 0)
        scrambles, dimension = size >> power, self.mixture.components[0].centre.size
        net = (qmc.Sobol(dimension + 2, rng=rng).random_base2(power).T * _GRID).astype(np.int64)
        # Random digital shifts of one scrambled net are as good as new nets, and much cheaper.
        shifted = net[:, None] ^ rng.integers(_GRID, size=(dimension + 2, scrambles, 1))
        points = self.mixture.from_uniforms((shifted.reshape(dimension + 2, -1).T + 0.5) / _GRID)
        return _unwarped(self.warps, points), scrambles


@dataclass(frozen=True, order=True)
class _Candidate:
    """A proposal, ranked by its misfit, with the fitting draws as its warps leave them."""

    misfit: float
    proposal: WarpedProposal = field(compare=False)
    warped: Floats = field(compare=False)


def _warped(warps: tuple[Warp, ...], points: Floats) -> tuple[Floats, Floats]:
    total = np.zeros(len(points))
    for warp in warps:
        points, log_jacobian = warp.forward(points)
        total += log_jacobian
    return points, total


def _unwarped(warps: tuple[Warp, ...], points: Floats) -> Floats:
    for warp in reversed(warps):
        points = warp.inverse(points)
    return points


def _warped_density(warps: tuple[Warp, ...], log_density: LogDensity, warped: Floats) -> Floats:
    points = _unwarped(warps, warped)
    return log_density(points) - _warped(warps, points)[1]


def _fitting_part(points: Floats) -> Floats:
    return _thinned(points, max(_FITTING_DRAWS, _FITTING_DRAWS_PER_DIMENSION * points.shape[1]))


def _thinned(rows: Floats, limit: int) -> Floats:
    # NumPy is several times faster on a tall array whose columns are contiguous.
    return np.asfortranarray(rows[:: -(-len(rows) // limit)])
