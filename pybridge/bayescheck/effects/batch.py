"""The result of a test that was given arrays of statistics."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from scipy import special

import bayescheck
from bayescheck.core.evidence import format_bf
from bayescheck.core.result import Result, Table
from bayescheck.core.types import Floats
from bayescheck.effects.options import Numbers
from bayescheck.effects.result import EffectResult, written_call

if TYPE_CHECKING:
    import pandas as pd

_PRINTED_ROWS = 20


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class BayesFactors(Result):
    """Many Bayes factors. Index it to get one test's whole result, posterior and all."""

    kind: ClassVar[str] = "bayes_factors"

    log_bf10: Floats
    error: Floats
    function: str
    statistics: dict[str, Floats]
    options: dict[str, str | bool | float | tuple[float, float]]

    @property
    def bf10(self) -> Floats:
        """The Bayes factors; infinite past 1e308."""
        with np.errstate(over="ignore"):
            return np.exp(self.log_bf10)

    @property
    def posterior_probability(self) -> Floats:
        """P(H1 | data) for each test."""
        return special.expit(self.log_bf10 + np.log(self.options["prior_odds"]))

    def __len__(self) -> int:
        return len(self.log_bf10)

    def __getitem__(self, index: Any) -> "EffectResult | BayesFactors":
        statistics = {name: values[index] for name, values in self._inputs().items()}
        return getattr(bayescheck, self.function)(**statistics, **self.options)

    def call(self) -> str:
        """Return the Python call that reproduces this result from arrays of the same names."""
        arrays = [f"{name}={name}" for name, values in self.statistics.items() if values.ndim]
        numbers = {name: v.item() for name, v in self.statistics.items() if not v.ndim}
        return written_call(self.function, *arrays, **numbers, **self.options)

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"posterior_probability": self.posterior_probability.tolist()}

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        outputs = ("log_bf10", "bf10", "error", "posterior_probability")
        columns = self._inputs() | {name: getattr(self, name) for name in outputs}
        return pd.DataFrame({name: values.ravel() for name, values in columns.items()})

    def records(self) -> list[dict[str, Any]]:
        return self.to_frame().to_dict("records")

    def blocks(self) -> Sequence[str | Table]:
        inputs, size = self._inputs(), self.log_bf10.size
        rows = [
            (*(f"{values.flat[i]:g}" for values in inputs.values()), format_bf(log_bf))
            for i, log_bf in enumerate(self.log_bf10.flat[:_PRINTED_ROWS])
        ]
        shown = f" (the first {_PRINTED_ROWS})" if size > _PRINTED_ROWS else ""
        return [f"{size:,} Bayes factors{shown}\n{self.call()}", Table((*inputs, "BF10"), rows)]

    def _inputs(self) -> dict[str, Floats]:
        return {n: np.broadcast_to(v, self.log_bf10.shape) for n, v in self.statistics.items()}


def bayes_factors(
    function: str,
    values: tuple[Numbers, Numbers],
    options: Mapping[str, Any],
    **statistics: Numbers,
) -> BayesFactors:
    """Collect the log Bayes factors and errors of a call, with what it was given."""
    return BayesFactors(
        log_bf10=values[0],
        error=values[1],
        function=function,
        statistics={name: np.asarray(v) for name, v in statistics.items() if v is not None},
        options={name: value for name, value in options.items() if value is not None},
    )
