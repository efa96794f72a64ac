"""The result of bridge sampling."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from bayescheck.bridge.diagnostics import BridgeWarning, Caution, Diagnostics
from bayescheck.core.result import BULKY, Result, Table
from bayescheck.core.types import Floats


@dataclass(frozen=True, kw_only=True)
class Repetition:
    """One run of the iteration, with fresh draws from the proposal."""

    logml: float
    mcse_logml: float
    niter: int


@dataclass(frozen=True, kw_only=True)
class PriorMass:
    """The log of the prior's integral, which has been subtracted from ``logml``."""

    log_mass: float
    mcse: float
    diagnostics: Diagnostics


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class BridgeResult(Result):
    """A log marginal likelihood, with its Monte Carlo standard error and diagnostics.

    With several repetitions ``logml`` is their median, ``niter`` their largest, and ``runs`` holds
    each. ``q11`` and ``q12`` are the log posterior and log proposal density at the posterior draws,
    ``q21`` and ``q22`` the same at the first repetition's proposal draws, all on the unconstrained
    scale and before any correction for the prior's mass. ``neff`` is the number of posterior draws
    that the iteration took them to be worth. ``warnings`` cast doubt on the estimate; ``notes``
    name what only the model's author can check.
    """

    kind: ClassVar[str] = "bridge"

    logml: float
    mcse_logml: float
    niter: int
    method: str
    repetitions: int
    runs: tuple[Repetition, ...]
    diagnostics: Diagnostics
    warnings: tuple[Caution, ...]
    notes: tuple[Caution, ...] = ()
    prior_mass: PriorMass | None = None
    name: str | None = None
    chains: int
    draws: int
    dimension: int
    neff: float
    evaluations: int
    seed: int
    checksum: str
    arguments: str = "draws"
    q11: Floats = field(metadata=BULKY)
    q12: Floats = field(metadata=BULKY)
    q21: Floats = field(metadata=BULKY)
    q22: Floats = field(metadata=BULKY)

    @property
    def converged(self) -> bool:
        """Whether the iteration converged in every repetition."""
        return self.diagnostics.converged

    def call(self) -> str:
        """Return the Python call that reproduces this result."""
        return f"bayescheck.bridge_sampler({self.arguments})"

    def summary(self) -> str:
        """Return the printed summary."""
        return repr(self)

    def blocks(self) -> Sequence[str | Table]:
        lines = [
            f"Log marginal likelihood: {with_error(self.logml, self.mcse_logml)}",
            f'Method "{self.method}", {self.niter} iterations; {self.draws:,} draws of '
            f"{self.dimension:,} parameter(s) in {self.chains} chain(s); seed {self.seed}",
        ]
        if not self.dimension:
            lines[1] = "Exact, as the model has no parameters"
        if self.repetitions > 1:
            logmls = [run.logml for run in self.runs]
            lines.append(
                f"Median of {self.repetitions} repetitions, which range from {min(logmls):.5f} "
                f"to {max(logmls):.5f}"
            )
        if self.prior_mass:
            lines.append(
                "Corrected for the prior's log mass of "
                + with_error(self.prior_mass.log_mass, self.prior_mass.mcse)
            )
        return [
            "Bridge sampling" + (f": {self.name}" if self.name else ""),
            "\n".join(lines),
            Table(DIAGNOSTICS_HEADER, [self.diagnostic_cells()]),
            *caution_blocks(self.warnings, self.notes),
        ]

    def diagnostic_cells(self) -> list[str]:
        """Return the cells under ``DIAGNOSTICS_HEADER``."""
        if not self.dimension:
            return ["", "", "", "exact"]
        found = self.diagnostics
        tail = "light" if found.pareto_k is None else f"k = {found.pareto_k:.2f}"
        return [f"{found.rhat:.3f}", f"{found.ess:,.0f}", tail, "yes" if found.converged else "NO"]

    def records(self) -> list[dict[str, Any]]:
        found = self.diagnostics
        return [
            {
                "model": self.name,
                "logml": self.logml,
                "mcse_logml": self.mcse_logml,
                "niter": self.niter,
                "method": self.method,
                "repetitions": self.repetitions,
                "rhat": found.rhat,
                "ess": found.ess,
                "pareto_k": found.pareto_k,
                "converged": found.converged,
            }
        ]


DIAGNOSTICS_HEADER = ("R-hat", "ESS", "Tail", "Converged")


def with_error(value: float, mcse: float | None) -> str:
    """Format a log estimate, with its standard error if it has one."""
    if not mcse:
        return f"{value:.4f}"
    decimals = min(max(1 - math.floor(math.log10(mcse)), 3), 6)  # two digits of the error
    return f"{value:.{decimals}f} (MCSE {max(mcse, 1e-6):.{decimals}f})"


def caution_blocks(doubts: Sequence[Caution], notes: Sequence[Caution]) -> list[str]:
    """Return one labelled paragraph for each warning and note."""
    return [*(f"Warning: {doubt}" for doubt in doubts), *(f"Note: {note}" for note in notes)]


def announce(doubts: Sequence[Caution]) -> None:
    """Issue a Python warning for each, attributed to whoever called the public function."""
    for doubt in doubts:
        warnings.warn(str(doubt), BridgeWarning, stacklevel=3)
