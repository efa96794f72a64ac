"""The result of one normality check."""

import math
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Literal, Self

from bayescheck.core.errors import InputError
from bayescheck.core.evidence import format_bf
from bayescheck.core.result import BULKY, Result, Table
from bayescheck.core.sample import Source
from bayescheck.engine.fit import ModelFit
from bayescheck.normality.classical import NormalityTest
from bayescheck.normality.hypotheses import NULL
from bayescheck.normality.options import Options
from bayescheck.normality.pictures import Digest, Picture, picture
from bayescheck.normality.practical import Practical, extremes
from bayescheck.normality.predictive import FitCheck
from bayescheck.normality.robustness import Curves, OverallCurve, PriorCurve, vary_priors
from bayescheck.normality.sample import Descriptives
from bayescheck.normality.shape import Shape
from bayescheck.normality.verdict import Verdict


@dataclass(frozen=True, kw_only=True)
class Subject:
    """What was checked. ``name`` is a column, a difference of two, or a model's formula."""

    checked: Literal["values", "differences", "residuals"] = "values"
    name: str
    group: dict[str, str] = field(default_factory=dict)

    def __str__(self) -> str:
        lead = {
            "values": "",
            "differences": "the paired differences ",
            "residuals": "the residuals of ",
        }
        group = ", ".join(f"{by} = {level}" for by, level in self.group.items())
        return f"{lead[self.checked]}{self.name}" + (f" ({group})" if group else "")


@dataclass(frozen=True, kw_only=True, repr=False)
class NormalityResult(Result):
    """Bayes factors for departures from normality, with the verdict that they support.

    ``log_bf10`` and ``mcse`` are keyed by alternative; ``log_ml``, ``posterior_probabilities`` and
    ``fits`` hold ``"null"`` too. A model whose evidence is infinite has ``None`` and no fit, and
    everything that averages over models is then ``None``. ``practical`` is also ``None`` if the
    chosen models never leave its limits.
    """

    kind: ClassVar[str] = "normality"

    subject: Subject
    source: Source
    verdict: Verdict
    practical: Practical | None
    log_bf10: dict[str, float | None]
    mcse: dict[str, float | None]
    log_bf10_any: float | None
    mcse_any: float | None
    log_ml: dict[str, float | None]
    prior_probabilities: dict[str, float]
    posterior_probabilities: dict[str, float] | None
    descriptives: Descriptives
    shape: Shape
    fit_check: FitCheck | None
    classical: dict[str, NormalityTest]
    fits: dict[str, ModelFit]
    options: Options
    sample: Digest = field(metadata=BULKY)
    stored_picture: Picture | None = field(default=None, metadata=BULKY)
    stored_robustness: Curves | None = None

    @property
    def log_bf01(self) -> dict[str, float | None]:
        """The log Bayes factors for normality over each alternative."""
        return {name: None if value is None else -value for name, value in self.log_bf10.items()}

    def log_bf(self, numerator: str, denominator: str = NULL) -> float:
        """Return the log Bayes factor between any two fitted models."""
        for name in (numerator, denominator):
            if name not in self.fits:
                raise InputError(
                    f"{name!r} has no finite evidence here: {', '.join(self.fits)} have."
                )
        return self.fits[numerator].logml - self.fits[denominator].logml

    def robustness(self) -> tuple[PriorCurve, ...]:
        """Return each Bayes factor as a curve over each shape parameter's prior scale."""
        return self._curves().by_model

    def overall_robustness(self) -> tuple[OverallCurve, ...]:
        """Return the same curves for the overall and the practical Bayes factor."""
        return self._curves().overall

    def practical_range(self) -> tuple[Practical, Practical] | None:
        """Return the least and the most support for practical normality along those curves."""
        found = [p for curve in self.overall_robustness() for p in curve.practical if p]
        return extremes(found) if found and self.practical else None

    def written_range(self) -> str:
        """Return that range as ``"2.10 to > 1,000"``."""
        return " to ".join(dict.fromkeys(end.written_bf for end in self.practical_range() or ()))

    def picture(self) -> Picture:
        """Return the histogram, fitted densities and Q–Q band, in the data's units."""
        rng = self.options.sampling.generator("picture")
        return self.stored_picture or picture(self.sample, self.fits, self.descriptives.n, rng)

    def completed(self) -> Self:
        return replace(self, stored_picture=self.picture(), stored_robustness=self._curves())

    def call(self) -> str:
        """Return the Python call that reproduces this result from a frame called ``data``."""
        if self.subject.checked == "residuals":
            return self.options.call(f"{self.subject.name!r}, data=data")
        rows = " & ".join(
            f"(data[{by!r}].astype(str) == {v!r})" for by, v in self.subject.group.items()
        )
        first, *second = (
            f"data.loc[{rows}, {c!r}]" if rows else f"data[{c!r}]" for c in self.source.columns
        )
        return self.options.call(first + "".join(f", paired_with={column}" for column in second))

    def records(self) -> list[dict[str, Any]]:
        return [
            {
                "model": name,
                "log_ml": log_ml,
                "log_bf10": self.log_bf10.get(name, 0.0),
                "mcse": self.mcse.get(name, 0.0),
                "prior_probability": self.prior_probabilities[name],
                "posterior_probability": (self.posterior_probabilities or {}).get(name),
            }
            for name, log_ml in self.log_ml.items()
        ]

    def blocks(self) -> list[str | Table]:
        data = self.descriptives
        return [
            f"Normality check of {self.subject}\n{self.source}\n"
            f"Mean {data.mean:.6g}, SD {data.sd:.4g}, {data.distinct:,} distinct values",
            str(self.verdict),
            self._model_table(),
            self._shape_lines(),
            Table(
                ["Classical test", "Statistic", "p"],
                [_classical_row(test) for test in self.classical.values()],
            ),
            *self._robustness_blocks(),
        ]

    def _model_table(self) -> Table:
        probabilities = self.posterior_probabilities or {}
        rows = [["normal (H0)", "", "", "", "", _fixed(probabilities.get(NULL))]]
        for name, log_bf in self.log_bf10.items():
            rows.append(
                [name, *_bf_cells(log_bf, self.mcse[name]), _fixed(probabilities.get(name))]
            )
        overall = 1 - probabilities[NULL] if probabilities else None
        rows.append(["any of them", *_bf_cells(self.log_bf10_any, self.mcse_any), _fixed(overall)])
        return Table(["Model", "BF10", "BF01", "log BF10", "MC error", "P(model | data)"], rows)

    def _shape_lines(self) -> str:
        lines = [
            f"Skewness {self.shape.skewness}, excess kurtosis {self.shape.excess_kurtosis} "
            "(median, 95% CrI)"
        ]
        if practical := self.practical:
            relation = {"lower": "above ", "upper": "below ", None: ""}[practical.bound]
            digits = max(3, 1 - math.floor(math.log10(1 - practical.probability + 1e-6)))
            lines.append(
                f"Practically normal ({self.options.limits}): probability "
                f"{practical.prior_probability:.2f} before the data, "
                f"{relation}{practical.probability:.{digits}g} after"
                + (", by the models alone" if self.verdict.overruled_by else "")
            )
        return "\n".join(lines)

    def _curves(self) -> Curves:
        chosen = None if self.log_bf10_any is None else (self.log_bf10_any, self.practical)
        stored = self.stored_robustness
        return stored or vary_priors(self.sample.points, self.options, self.fits, chosen)

    def _robustness_blocks(self) -> list[str | Table]:
        if not self.stored_robustness:
            return []
        rows = [
            [
                f"{curve.hypothesis}: {curve.parameter}",
                f"{curve.scales[0]:.3g} to {curve.scales[-1]:.3g}",
                f"{format_bf(min(curve.log_bf10))} to {format_bf(max(curve.log_bf10))}",
            ]
            for curve in self.robustness()
        ]
        blocks: list[str | Table] = [Table(["Prior varied", "Scale", "BF10"], rows)]
        if written := self.written_range():
            blocks.append(f"Over these priors the BF for practical normality is {written}.")
        return blocks


def _fixed(value: float | None) -> str:
    return "" if value is None else f"{value:.3f}"


def _bf_cells(log_bf: float | None, error: float | None) -> list[str]:
    if log_bf is None:
        return ["unbounded", "", "", ""]
    return [format_bf(log_bf), format_bf(-log_bf), f"{log_bf:.2f}", _fixed(error)]


def _classical_row(test: NormalityTest) -> list[str]:
    if test.p_value is None:
        return [test.name, test.note or "", ""]
    p_value = "< 0.001" if test.p_value < 0.001 else f"{test.p_value:.3f}"
    return [test.name, f"{test.symbol} = {test.statistic:.3f}", p_value]
