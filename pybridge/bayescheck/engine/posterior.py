"""A built-in Stan program with its data, and the run that finds its evidence."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import bridgestan
import numpy as np

from bayescheck.core.errors import InputError
from bayescheck.core.types import Floats
from bayescheck.engine.charts import Chart, NaturalChart
from bayescheck.engine.modes import find_modes
from bayescheck.engine.parameters import Parameter
from bayescheck.engine.points import Points, Rules
from bayescheck.engine.proposal import Proposal
from bayescheck.engine.sampler import Batch, Evidence, adapt, estimate_evidence
from bayescheck.engine.sobol import student_t_points
from bayescheck_stan.model import constrain, load_built_in, log_densities, unconstrain

# A rule is checked against one this many levels finer, at about this many draws.
_CHECK_LEVELS = 2
_FIRST_PROBES, _LAST_PROBES = 48, 96
_MOST_STARTS_PER_PATH = 6
_STARTS_WITHOUT_DATA = 16
# A rule this far off may have moved or hidden a mode, so the search starts again.
_MISLEADING_DISCREPANCY = 0.4


@dataclass(frozen=True)
class Problem:
    """What the sampler needs to know of a model.

    ``parameters`` has one entry per Stan coordinate. ``starts`` gives paths: arrays whose rows are
    parameter values, of which the local maxima of the density become starts. Where those and
    the charts may not suit, ``blind_starts`` random ones are added, in the natural chart.
    """

    program: str
    parameters: Sequence[Parameter]
    samples: Sequence[Rules]
    sample_data: Callable[..., Mapping[str, Any]]
    starts: Callable[..., Sequence[Floats]]
    charts: Sequence[Chart] = ()
    blind_starts: int = 0


class Posterior:
    """One model's posterior, on as few weighted points as leave it unchanged."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.level = max(rules.first_level for rules in problem.samples)
        self._models: dict[int, bridgestan.StanModel] = {}
        axes = {row: p.axis for row, p in enumerate(problem.parameters) if p.axis}
        # A model's own charts assume that Stan transforms each parameter as its limits suggest.
        usual = all(p.bounds == p.limits and not p.has_spike for p in problem.parameters)
        self.charts = [NaturalChart(axes), *(problem.charts if usual else ())]

    def stan_data(self, level: int) -> dict[str, Any]:
        """Return the program's data, with the samples at this level."""
        data = dict(self.problem.sample_data(*self._points(level)))
        for parameter in self.problem.parameters:
            data |= parameter.stan_data
        return data

    def model(self, level: int | None = None) -> bridgestan.StanModel:
        """Return the loaded program, by default at the level in use."""
        level = self.level if level is None else level
        if level not in self._models:
            self._models[level] = load_built_in(self.problem.program, self.stan_data(level))
        return self._models[level]

    def log_density(self, points: Floats) -> Floats:
        """Return the log posterior, unnormalised, at each column."""
        return log_densities(self.model(), points.T)

    def variables(self, points: Floats) -> dict[str, Floats]:
        """Return the program's parameters and derived quantities at each column."""
        values = constrain(self.model(), points.T, include_tp=True, include_gq=True)
        names = self.model().param_names(include_tp=True, include_gq=True)
        # An optional parameter is an array of one in Stan, and a scalar to its readers.
        names = [name if f"{name[:-1]}2" in names else name.removesuffix(".1") for name in names]
        return dict(zip(names, values.T, strict=True))

    def evidence(self, target_error: float, rng: np.random.Generator) -> Evidence:
        """Find the modes, adapt a proposal to them, and bridge."""
        with np.errstate(all="ignore"):  # the far tails overflow harmlessly
            proposal = self._adapted_proposal(target_error, rng)
            while True:
                evidence = estimate_evidence(self.log_density, proposal, target_error, rng)
                # Only the final proposal reaches the tails, where a rule fails first.
                probes = _LAST_PROBES << min(self.level, 2)
                if self._refine(evidence.batch, target_error, probes) == 0:
                    return evidence
                proposal = evidence.proposal

    def modes(self, rng: np.random.Generator) -> Proposal:
        """Return the Laplace approximation of each mode."""
        starts = self._starts(rng)
        modes = find_modes(self.log_density, self.charts, starts)
        if not self.problem.blind_starts:
            return modes
        starts = np.hstack([starts, self._blind_starts(self.problem.blind_starts, rng)])
        others = find_modes(self.log_density, self.charts[:1], starts)
        return modes.joined(replace(others, charts=self.charts))

    def _adapted_proposal(self, target_error: float, rng: np.random.Generator) -> Proposal:
        while True:
            proposal, batch = adapt(self.log_density, self.modes(rng), rng)
            if self._refine(batch, target_error, _FIRST_PROBES) < _MISLEADING_DISCREPANCY:
                return proposal

    def _points(self, level: int) -> list[Points]:
        return [rules.at(level) for rules in self.problem.samples]

    def _starts(self, rng: np.random.Generator) -> Floats:
        parameters, points = self.problem.parameters, self._points(self.level + _CHECK_LEVELS)
        starts = np.empty((len(parameters), 0))
        if all(sample.x.size for sample in points):
            paths = self.problem.starts(*points)
            values = np.concatenate(paths).T
            inside = [p.moved_inside(row) for p, row in zip(parameters, values, strict=True)]
            candidates = unconstrain(self.model(), np.transpose(inside)).T
            starts = candidates[:, _local_maxima(self.log_density(candidates), paths)]
        if not starts.size:  # no data, or priors that rule out every start
            starts = self._blind_starts(_STARTS_WITHOUT_DATA, rng)
        if not starts.size:
            priors = ", ".join(map(str, parameters))
            raise InputError(f"These priors leave the model no room: {priors}.")
        return starts

    def _blind_starts(self, count: int, rng: np.random.Generator) -> Floats:
        candidates = 2 * student_t_points(len(self.problem.parameters), 256, 1, rng)[:, :, 0]
        return candidates[:, np.isfinite(self.log_density(candidates))][:, :count]

    def _refine(self, batch: Batch, target_error: float, count: int) -> float:
        """Raise the level until a finer rule agrees; return the worst discrepancy mended."""
        probes = slice(None, None, batch.log_ratios.size // count | 1)
        points, coarse = batch.points[:, probes], batch.log_ratios[probes]
        log_proposal, worst = batch.log_proposal[probes], 0.0
        while not all(rules.is_exact(self.level) for rules in self.problem.samples):
            fine = log_densities(self.model(self.level + _CHECK_LEVELS), points.T) - log_proposal
            weights = np.fmax(np.exp(np.array([coarse, fine]) - np.nanmax(fine)), 0)
            discrepancy = np.abs(weights[0] - weights[1]).sum() / weights[1].sum()
            if not discrepancy > target_error / 2:
                break
            self.level, worst = self.level + 1, max(worst, discrepancy)
            coarse = self.log_density(points) - log_proposal
        return worst


def _local_maxima(values: Floats, paths: Sequence[Floats]) -> list[int]:
    """Return the indices of the highest few local maxima along each path."""
    heights = np.where(np.isfinite(values), values, -np.inf).tolist()
    chosen, first = [], 0
    for path in paths:
        along = [-np.inf, *heights[first : first + len(path)], -np.inf]
        peaks = [first + i for i in range(len(path)) if along[i] < along[i + 1] >= along[i + 2]]
        chosen += sorted(peaks, key=heights.__getitem__)[-_MOST_STARTS_PER_PATH:]
        first += len(path)
    return chosen
