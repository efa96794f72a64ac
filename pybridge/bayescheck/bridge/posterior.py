"""What every kind of model is reduced to before bridge sampling."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from bayescheck.bridge.diagnostics import Caution
from bayescheck.bridge.draws import without_unusable
from bayescheck.bridge.estimator import LogDensity, Settings, estimate_logml
from bayescheck.bridge.result import BridgeResult
from bayescheck.core.types import Floats


@dataclass(frozen=True)
class Posterior:
    """Unconstrained chains, not finite where a draw lay on a bound, and their log density."""

    chains: Floats
    log_density: LogDensity
    labels: Sequence[str]

    def estimate(self, settings: Settings) -> BridgeResult:
        """Run the bridge sampler."""
        chains, lost = without_unusable(self.chains, self.labels)
        result = estimate_logml(chains, self.log_density, settings, self.labels)
        if not lost:
            return result
        message = (
            f"{round(lost * result.draws):,} draw(s) on a parameter's bound were left out. The "
            "standard error allows for that."
        )
        # The mass that those draws stand for bounds the bias.
        mcse = math.hypot(result.mcse_logml, lost)
        return replace(result, mcse_logml=mcse, notes=(Caution("Draws on a bound", message),))


def on_cores(function: LogDensity, cores: int, by: Literal["threads", "processes"]) -> LogDensity:
    """Return ``function`` with its rows shared among workers."""
    if cores == 1:
        return function

    def shared(points: Floats) -> Floats:
        from joblib import Parallel, delayed

        parts = np.array_split(points, min(cores, len(points)))
        return np.concatenate(Parallel(cores, prefer=by)(map(delayed(function), parts)))

    return shared
