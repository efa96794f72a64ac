"""The result of a design analysis."""

import math
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from bayescheck.core.result import BULKY, Result, Table
from bayescheck.core.types import Floats
from bayescheck.effects.result import written_call
from bayescheck.planning.design import Design
from bayescheck.planning.normality import NormalityDesign


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Plan(Result):
    """``curve`` has rows n, P(evidence for H0) and P(evidence for H1), at or by that n.

    ``stopping_n`` holds each simulated study's final n, under optional stopping.
    """

    kind: ClassVar[str] = "plan"

    design: Design | NormalityDesign
    n: int
    compelling: float
    inconclusive: float
    misleading: float
    settings: dict[str, int | float]
    curve: Floats = field(metadata=BULKY)
    stopping_n: Floats | None = field(default=None, metadata=BULKY)
    median_n: float | None = None

    def standard_error(self, probability: float) -> float:
        """Return the Monte Carlo error of one of the probabilities; 0 where they are exact.

        Two successes and two failures are added, so that a count of zero still has an error.
        """
        runs = self.settings.get("replications")
        if runs is None:
            return 0.0
        share = (probability * runs + 2) / (runs + 4)
        return math.sqrt(share * (1 - share) / (runs + 4))

    def call(self) -> str:
        """Return the Python call that reproduces this result."""
        design = {"test": self.design.test} | vars(self.design)
        return written_call("plan", **design, **self.settings)

    def to_dict(self) -> dict[str, Any]:
        curve = dict(zip(("n", "for_h0", "for_h1"), self.curve.tolist(), strict=True))
        return super().to_dict() | {"h1_is_true": self.design.h1_is_true, "curve": curve}

    def records(self) -> list[dict[str, Any]]:
        names = ("n", "compelling", "inconclusive", "misleading", "median_n")
        return [{name: getattr(self, name) for name in names if getattr(self, name) is not None}]

    def blocks(self) -> list[str | Table]:
        design, simulated = self.design, "replications" in self.settings
        right, wrong = ("H1", "H0") if design.h1_is_true else ("H0", "H1")
        outcomes = {
            f"Compelling, for {right}": self.compelling,
            "Inconclusive": self.inconclusive,
            f"Misleading, for {wrong}": self.misleading,
        }
        rows = [
            (name, f"{p:.3f}", f"{self.standard_error(p):.3f}")[: 2 + simulated]
            for name, p in outcomes.items()
        ]
        lines = [
            f"Design analysis: {design.test} test",
            design.description,
            f"Evidence counts from a Bayes factor of {design.threshold:g}.",
            *self._size_lines(),
        ]
        return ["\n".join(lines), Table(("Evidence", "Probability", "SE")[: 2 + simulated], rows)]

    def _size_lines(self) -> list[str]:
        size = f"n = {self.n:,}" + (" per group" if self.design.test == "two-sample" else "")
        if self.stopping_n is not None:
            low, median, high = np.quantile(self.stopping_n, [0.1, 0.5, 0.9])
            return [
                f"Optional stopping from n = {self.settings['min_n']:,} to {size}, "
                f"in {self.stopping_n.size:,} simulated studies",
                f"Final n: median {median:,.0f}, mean {self.stopping_n.mean():,.1f}, "
                f"and from {low:,.0f} to {high:,.0f} in the middle 80%",
            ]
        if wanted := self.settings.get("probability"):
            return [f"{size} is the smallest sample that is compelling with probability {wanted:g}"]
        runs = self.settings.get("replications")
        return [size + (f", in {runs:,} simulated samples" if runs else "")]


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class NormalityPlan(Plan):
    """A plan of the normality check, whose H0 is practical normality."""

    kind: ClassVar[str] = "normality_plan"
