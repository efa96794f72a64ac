"""The result of the mixture t-test."""

import math
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

import numpy as np

from bayescheck.core import evidence
from bayescheck.core.result import BULKY, Result, Table
from bayescheck.core.sample import Source
from bayescheck.effects.classical import ClassicalTest
from bayescheck.effects.descriptives import Descriptives, descriptives_table
from bayescheck.effects.robustness import Robustness
from bayescheck.engine.fit import Estimate, ModelFit
from bayescheck.engine.points import Points, Rules
from bayescheck.engine.settings import ROBUSTNESS_ERROR, SCALE_FACTORS, Sampling
from bayescheck.mixtures.model import DEFAULT_SCALE, posterior_of


@dataclass(frozen=True, kw_only=True, repr=False)
class MixtureTTestResult(Result):
    """``effect`` is δ under H1: the first group's mean minus the second's, in pooled SDs.

    ``fits`` holds ``"null"`` and ``"alternative"``.
    """

    kind: ClassVar[str] = "mixture_ttest"

    log_bf10: float
    mcse: float
    scale: float
    prior_odds: float
    effect: Estimate
    classical: ClassicalTest
    outcome: str | None
    by: str | None
    source: Source
    descriptives: tuple[Descriptives, ...]
    fits: dict[str, ModelFit]
    sampling: Sampling
    points: tuple[Points, ...] = field(metadata=BULKY)
    stored_robustness: Robustness | None = None

    @property
    def groups(self) -> tuple[str, ...]:
        """The two groups' names; the second is subtracted from the first."""
        return tuple(group.name for group in self.descriptives)

    @property
    def posterior_probability(self) -> float:
        """P(H1 | data), given ``prior_odds``."""
        return evidence.posterior_probability(self.log_bf10, self.prior_odds)

    def robustness(self) -> Robustness:
        """Return the Bayes factor from a quarter of the prior's scale to four times it."""
        if self.stored_robustness:
            return self.stored_robustness
        groups, rng = [Rules(p) for p in self.points], self.sampling.generator("robustness")
        scales, null = self.scale * SCALE_FACTORS, self.fits["null"].logml
        log_bf10 = np.array(
            [
                self.log_bf10
                if math.isclose(scale, self.scale)
                else posterior_of(groups, scale).evidence(ROBUSTNESS_ERROR, rng).logml - null
                for scale in scales
            ]
        )
        best = int(log_bf10.argmax())
        return Robustness(
            parameter="scale",
            scales=scales,
            log_bf10=log_bf10,
            scale_used=self.scale,
            best_scale=float(scales[best]),
            max_log_bf10=float(log_bf10[best]),
            maximum_at_edge=best in (0, scales.size - 1),
        )

    def completed(self) -> Self:
        return replace(self, stored_robustness=self.robustness())

    def call(self) -> str:
        """Return the Python call that reproduces this result from the two groups."""
        options = {"scale": (self.scale, DEFAULT_SCALE), "prior_odds": (self.prior_odds, 1.0)}
        data = "x, y"
        if self.by:
            data = f"{self.outcome!r}, data=data, by={self.by!r}, groups={self.groups!r}"
        return f"bayescheck.mixture_ttest({data}, {self.sampling.written_options(options)})"

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"posterior_probability": self.posterior_probability}

    def records(self) -> list[dict[str, Any]]:
        row = {
            "difference": " − ".join(self.groups),
            "log_bf10": self.log_bf10,
            "mcse": self.mcse,
            "posterior_probability": self.posterior_probability,
            "median": self.effect.median,
            "lower": self.effect.lower,
            "upper": self.effect.upper,
            "p_value": self.classical.p_value,
        }
        return [row]

    def blocks(self) -> list[str | Table]:
        word, log_bf = evidence.strength(self.log_bf10), self.log_bf10
        if word != evidence.INCONCLUSIVE:
            word += f" evidence for {'H1' if log_bf > 0 else 'H0'}"
        return [
            f"Mixture t-test of {' − '.join(self.groups)}\n{self.source}\n"
            f"H0: δ = 0\nH1: δ ~ Cauchy(0, {self.scale:.4g})",
            f"BF10 = {evidence.format_bf(log_bf)}, BF01 = {evidence.format_bf(-log_bf)}: {word} "
            f"(log BF10 = {log_bf:.3f} ± {self.mcse:.3f})\n"
            f"P(H1 | data) = {self.posterior_probability:.3f} for prior odds of "
            f"{self.prior_odds:g} to 1\nδ = {self.effect} (median, 95% CrI)\n{self.classical}",
            descriptives_table(self.descriptives),
        ]
