"""The results of comparing marginal likelihoods."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from bayescheck.bridge.diagnostics import Caution
from bayescheck.bridge.result import DIAGNOSTICS_HEADER, BridgeResult, caution_blocks, with_error
from bayescheck.core.evidence import INCONCLUSIVE, format_bf, strength
from bayescheck.core.result import Result, Table
from bayescheck.core.types import Floats


@dataclass(frozen=True, kw_only=True)
class ComparedModel:
    """One model in a comparison. ``estimate`` is ``None`` where a bare number was given."""

    name: str
    logml: float
    estimate: BridgeResult | None

    @property
    def argument(self) -> str:
        """The Python expression for this model's marginal likelihood."""
        return self.estimate.call() if self.estimate else repr(self.logml)


@dataclass(frozen=True, kw_only=True, repr=False)
class Comparison(Result):
    """Models side by side, each with its diagnostics. Warnings and notes name their model."""

    models: tuple[ComparedModel, ...]
    warnings: tuple[Caution, ...]
    notes: tuple[Caution, ...]

    @property
    def converged(self) -> bool:
        """Whether every estimate converged."""
        return all(model.estimate.converged for model in self.models if model.estimate)

    def _model_blocks(self) -> list[str | Table]:
        header = ("Model", "Log marginal likelihood", *DIAGNOSTICS_HEADER)
        rows = [
            [m.name, with_error(m.logml, m.estimate.mcse_logml), *m.estimate.diagnostic_cells()]
            if m.estimate
            else [m.name, with_error(m.logml, None), *[""] * len(DIAGNOSTICS_HEADER)]
            for m in self.models
        ]
        return [Table(header, rows), *caution_blocks(self.warnings, self.notes)]


@dataclass(frozen=True, kw_only=True, repr=False)
class BayesFactor(Comparison):
    """The Bayes factor of the first model over the second.

    ``log_bf`` is its natural log and ``mcse`` that log's standard error, ``None`` if a model came
    as a bare number. ``bf`` is the Bayes factor, or its log if ``log`` is true, from each model's
    median over repetitions; ``bf_repetitions`` is the same for each repetition.
    """

    kind: ClassVar[str] = "bayes_factor"

    log_bf: float
    mcse: float | None
    bf: float
    log: bool
    bf_repetitions: tuple[float, ...]

    @property
    def bf_median_based(self) -> float:
        """R's name for ``bf`` when there are repetitions."""
        return self.bf

    def __float__(self) -> float:
        return self.bf

    def call(self) -> str:
        """Return the Python call that reproduces this result."""
        return f"bayescheck.bf({', '.join(m.argument for m in self.models)}, log={self.log})"

    def blocks(self) -> Sequence[str | Table]:
        first, second = (model.name for model in self.models)
        word = strength(self.log_bf)
        favoured = "" if word == INCONCLUSIVE else f" for {first if self.log_bf > 0 else second}"
        return [
            f"Bayes factor of {first} over {second}",
            f"BF = {format_bf(self.log_bf)}, log BF = {with_error(self.log_bf, self.mcse)}\n"
            + (f"The evidence{favoured} is {word}." if self.converged else "Not converged."),
            *self._model_blocks(),
        ]

    def records(self) -> list[dict[str, Any]]:
        return [
            {
                "model": self.models[0].name,
                "against": self.models[1].name,
                "bf": exp_or_inf(self.log_bf),
                "log_bf": self.log_bf,
                "mcse": self.mcse,
                "converged": self.converged,
                "warnings": " ".join(warning.message for warning in self.warnings),
            }
        ]


@dataclass(frozen=True, kw_only=True, repr=False)
class ModelProbabilities(Comparison):
    """Posterior model probabilities. Index by name or position, or iterate over them.

    ``probabilities`` come from each model's median over repetitions; ``by_repetition`` has a row
    for each. ``mcse`` holds their standard errors, ``None`` if a model came as a bare number.
    """

    kind: ClassVar[str] = "model_probabilities"

    probabilities: tuple[float, ...]
    prior_prob: tuple[float, ...]
    mcse: tuple[float, ...] | None
    by_repetition: tuple[tuple[float, ...], ...]

    @property
    def names(self) -> tuple[str, ...]:
        """The models' names, in order."""
        return tuple(model.name for model in self.models)

    def __getitem__(self, model: str | int) -> float:
        if isinstance(model, str):
            return dict(zip(self.names, self.probabilities, strict=True))[model]
        return self.probabilities[model]

    def __len__(self) -> int:
        return len(self.models)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.array(self.probabilities, dtype=dtype)

    def call(self) -> str:
        """Return the Python call that reproduces this result."""
        return (
            f"bayescheck.post_prob({', '.join(model.argument for model in self.models)}, "
            f"prior_prob={list(self.prior_prob)}, model_names={list(self.names)})"
        )

    def blocks(self) -> Sequence[str | Table]:
        rows = [
            [
                row["model"],
                f"{row['prior_prob']:.4g}",
                f"{row['post_prob']:.4g}",
                "" if row["mcse"] is None else f"{row['mcse']:.2g}",
                format_bf(row["log_bf_against_best"]),
            ]
            for row in self.records()
        ]
        header = ("Model", "Prior", "Posterior", "MCSE", "BF against the best")
        return ["Posterior model probabilities", Table(header, rows), *self._model_blocks()]

    def records(self) -> list[dict[str, Any]]:
        best = max(model.logml for model in self.models)
        return [
            {
                "model": model.name,
                "logml": model.logml,
                "log_bf_against_best": model.logml - best,
                "prior_prob": self.prior_prob[index],
                "post_prob": self.probabilities[index],
                "mcse": self.mcse and self.mcse[index],
                "converged": model.estimate and model.estimate.converged,
            }
            for index, model in enumerate(self.models)
        ]


def exp_or_inf(log_value: float) -> float:
    """Exponentiate, with infinity for what a double cannot hold."""
    try:
        return math.exp(log_value)
    except OverflowError:
        return math.inf
