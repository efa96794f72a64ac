"""The result of a t-test."""

import dataclasses
import math
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, Self

from bayescheck.core.priors import Prior
from bayescheck.core.result import BULKY, Table
from bayescheck.effects.classical import ClassicalTest, t_test
from bayescheck.effects.descriptives import Descriptives, Points, descriptives_table
from bayescheck.effects.result import EffectResult, normality_arguments
from bayescheck.effects.robustness import Robustness, robustness_curve
from bayescheck.effects.ttest_model import DEFAULT_SCALE, TModel, t_model
from bayescheck.normality.result import NormalityResult
from bayescheck.normality.table import NormalityTable

Design = Literal["one-sample", "paired", "two-sample"]


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class TTestResult(EffectResult):
    """A t-test of δ, the mean of ``groups[0]`` minus that of ``groups[1]`` and ``mu``, in SDs.

    ``descriptives`` has a row for each group, then one for paired differences. ``f`` is set when
    the test was given F, whose root is taken as positive. ``outcome`` and ``by`` name the measured
    and the grouping column of two samples, where they are known; ``rows_in_other_groups`` counts
    the rows at its other levels.
    """

    kind: ClassVar[str] = "ttest"
    parameter: ClassVar[str] = "δ"

    design: Design
    t: float
    n1: int
    n2: int | None
    prior: Prior
    f: float | None = None
    mu: float = 0.0
    groups: tuple[str, ...] = ()
    outcome: str | None = None
    by: str | None = None
    rows_in_other_groups: int = 0
    descriptives: tuple[Descriptives, ...] = ()
    pairs: Points | None = field(default=None, metadata=BULKY)
    normality: NormalityResult | NormalityTable | None = None

    @property
    def model(self) -> TModel:
        return t_model(self.t, float(self.n1), self.n2 and float(self.n2), self.prior)

    @property
    def df(self) -> int:
        """The degrees of freedom of t."""
        return int(self.model.df)

    @property
    def cohens_d(self) -> float:
        """The sample's δ, by the pooled SD or by that of the paired differences."""
        return self.t / math.sqrt(self.model.size)

    @property
    def difference(self) -> str:
        """What was subtracted from what, such as ``"after − before"``."""
        unnamed = ("mean", "null value") if self.design == "one-sample" else ("first", "second")
        shift = [f"{self.mu:g}"] if self.mu or len(self.groups) == 1 else []
        return " − ".join([*(self.groups or unnamed), *shift])

    @property
    def signed(self) -> bool:
        return self.f is None

    @property
    def title(self) -> str:
        outcome = f" of {self.outcome}" if self.outcome else ""
        return f"Bayesian {self.design} t-test{outcome}" + (f" by {self.by}" if self.by else "")

    @property
    def prior_description(self) -> str:
        cut = self.alternative != "two-sided" or self.null_interval
        return f"δ ~ {self.prior}" + (", cut to each hypothesis" if cut else "")

    @property
    def classical(self) -> ClassicalTest:
        return t_test("Student's t-test", self.t, self.df, self.alternative)

    def statistics(self) -> dict[str, Any]:
        return {
            "difference": self.difference,
            "t": self.t,
            "df": self.df,
            "n1": self.n1,
            "n2": self.n2,
            "cohens_d": self.cohens_d,
        }

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | self.statistics()

    def completed(self) -> Self:
        return dataclasses.replace(self, normality=self.normality and self.normality.completed())

    def call(self) -> str:
        prior = self.prior
        options: dict[str, Any] = {"paired": self.design == "paired" or None}
        if prior != Prior.cauchy(0, DEFAULT_SCALE):
            options["prior"] = f"{prior.family}{prior.arguments}"
        if self.source is None:
            statistic = {"t": self.t} if self.f is None else {"f": self.f}
            return self._call("ttest_from_stats", **statistic, n1=self.n1, n2=self.n2, **options)
        options |= {"mu": self.mu or None, **normality_arguments(self.normality)}
        if self.by:
            split = {"by": self.by, "groups": self.groups}
            return self._call("ttest", repr(self.outcome), "data=data", **split, **options)
        return self._call("ttest", *"xy"[: len(self.groups)], **options)

    def _robustness(self) -> Robustness:
        model = self.model
        return robustness_curve(
            "scale",
            lambda scales: dataclasses.replace(model, scale=scales).log_bf(
                self.alternative, self.null_interval
            )[0],
            model.scale,
            max(1.5, 2 * model.scale, 2 * abs(self.cohens_d - model.location)),
        )

    def _data_blocks(self) -> list[str | Table]:
        direction = self.difference if self.signed else "F has no sign, so it is taken as positive"
        blocks: list[str | Table] = [f"Cohen's d = {self.cohens_d:.3f} ({direction})"]
        if self.rows_in_other_groups:
            blocks.append(f"{self.rows_in_other_groups:,} row(s) at other levels were left out.")
        return [descriptives_table(self.descriptives), *blocks] if self.descriptives else blocks

    def blocks(self) -> list[str | Table]:
        return [*super().blocks(), *(self.normality.blocks() if self.normality else ())]
