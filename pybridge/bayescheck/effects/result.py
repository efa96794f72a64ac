"""What the results of all the default tests share."""

import math
from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Literal, ParamSpec, TypeVar

import numpy as np

from bayescheck.core import evidence
from bayescheck.core.result import Result, Table, plain
from bayescheck.core.sample import Source
from bayescheck.core.types import DEFAULT_SEED, Alternative
from bayescheck.effects import posterior as posteriors
from bayescheck.effects.classical import ClassicalTest
from bayescheck.effects.model import EffectModel
from bayescheck.effects.options import Interval, checked_options
from bayescheck.effects.posterior import Densities, Masses, Posterior, SpikeAndSlab
from bayescheck.effects.robustness import Robustness
from bayescheck.effects.sequential import SequentialPath

_Fields = ParamSpec("_Fields")
_Made = TypeVar("_Made")
_DEFAULTS = {"alternative": "two-sided", "prior_odds": 1.0, "credible_mass": 0.95}
_OPPOSITE: dict[str, Alternative] = {"greater": "less", "less": "greater"}
_DECISIONS = {
    "accept": "lies inside the ROPE: accept the null for practical purposes",
    "reject": "lies outside the ROPE: reject the null",
    "undecided": "crosses a limit of the ROPE: undecided",
}


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class EffectResult(Result):
    """A Bayes factor and the statistics it came from. All else is worked out on first use.

    ``error`` estimates the numerical error of ``log_bf10``, which is the relative error of BF10.
    ``source`` is None for a result from summary statistics.
    """

    parameter: ClassVar[str]

    log_bf10: float
    error: float
    alternative: Alternative
    null_interval: Interval | None
    rope: Interval | None
    prior_odds: float
    credible_mass: float
    source: Source | None = None
    sequential: SequentialPath | None = None

    @property
    @abstractmethod
    def model(self) -> EffectModel:
        """The likelihood and prior."""

    @property
    @abstractmethod
    def title(self) -> str:
        """The analysis's name."""

    @property
    @abstractmethod
    def prior_description(self) -> str:
        """The two-sided prior in words."""

    @property
    @abstractmethod
    def classical(self) -> ClassicalTest:
        """The matching significance test."""

    @abstractmethod
    def _robustness(self) -> Robustness: ...

    @abstractmethod
    def _data_blocks(self) -> list[str | Table]: ...

    @abstractmethod
    def statistics(self) -> dict[str, Any]:
        """Return the sufficient statistics by name."""

    @abstractmethod
    def call(self) -> str:
        """Return the Python call that reproduces this result."""

    @property
    def bf10(self) -> float:
        """The Bayes factor for H1 over H0; infinite past 1e308, where only the log will do."""
        return _exp(self.log_bf10)

    @property
    def bf01(self) -> float:
        """The Bayes factor for H0 over H1."""
        return _exp(-self.log_bf10)

    @property
    def posterior_odds(self) -> float:
        """The odds of H1 to H0, given ``prior_odds``."""
        return _exp(self.log_bf10 + math.log(self.prior_odds))

    @property
    def posterior_probability(self) -> float:
        """P(H1 | data), given ``prior_odds``."""
        return self.probability(self.prior_odds)

    def probability(self, prior_odds: float) -> float:
        """Return P(H1 | data) for any prior odds of H1 to H0."""
        return evidence.posterior_probability(self.log_bf10, prior_odds)

    @property
    def hypotheses(self) -> tuple[str, str]:
        """H0 and H1, such as ``("δ = 0", "δ > 0")``."""
        name, null = self.parameter, self.model.null_value
        if self.null_interval is None:
            sign = {"two-sided": "≠", "greater": ">", "less": "<"}[self.alternative]
            return f"{name} = {null:g}", f"{name} {sign} {null:g}"
        sides = [
            f"{name} < {upper:g}" if lower == self.model.support[0] else f"{name} > {lower:g}"
            for lower, upper in self.model.regions(self.alternative, self.null_interval)
        ]
        return "{:g} ≤ {name} ≤ {:g}".format(*self.null_interval, name=name), " or ".join(sides)

    @cached_property
    def posterior(self) -> Posterior:
        """The effect's median and credible intervals, under the two-sided prior."""
        quantile = posteriors.quantile_function(self.model)
        return posteriors.summarise(self.parameter, quantile, self.credible_mass)

    @cached_property
    def densities(self) -> Densities:
        """The two-sided prior and posterior, as curves to plot."""
        return posteriors.densities(self.model)

    @cached_property
    def robustness(self) -> Robustness:
        """The Bayes factor over a range of prior scales, with its maximum."""
        return self._robustness()

    @cached_property
    def log_bf_direction(self) -> float | None:
        """The log Bayes factor for an effect above the null value against one below it.

        It is None where the statistic has no sign.
        """
        if not self.signed:
            return None
        return float(self.model.log_bf("greater")[0] - self.model.log_bf("less")[0])

    @property
    def left_out(self) -> Interval | None:
        """The effects that neither hypothesis of a one-sided test allows."""
        if self.alternative == "two-sided":
            return None
        return next(iter(self.model.regions(_OPPOSITE[self.alternative], self.null_interval)), None)

    @cached_property
    def is_opposed(self) -> bool:
        """Whether the data favour those effects over H1, and do not favour H0 over them."""
        if self.left_out is None:
            return False
        log_bf = self.model.log_bf(_OPPOSITE[self.alternative], self.null_interval)[0]
        return bool(log_bf - self.log_bf10 >= evidence.LOG_MODERATE > -log_bf)

    @property
    def signed(self) -> bool:
        """Whether the effect's direction is known."""
        return True

    @cached_property
    def rope_analysis(self) -> SpikeAndSlab | None:
        """The spike-and-slab analysis that ``rope=`` asked for."""
        return None if self.rope is None else self.spike_and_slab(self.rope)

    def spike_and_slab(
        self, rope: Sequence[float] = (-0.1, 0.1), *, prior_odds: float | None = None
    ) -> SpikeAndSlab:
        """Return P(H1 | data), the mass below, inside and above a ROPE, and Kruschke's decision."""
        model, odds = self.model, self.prior_odds if prior_odds is None else prior_odds
        limits = checked_options(
            self.alternative, None, rope, odds, self.credible_mass, model.null_value, model.support
        )["rope"]
        assert limits is not None
        under_h0 = np.array([0.0, 1.0, 0.0])
        if self.null_interval:
            under_h0 = posteriors.masses(model, [self.null_interval], limits)
        h1_regions = model.regions(self.alternative, self.null_interval)
        h1, h0 = self.probability(odds), evidence.posterior_probability(-self.log_bf10, 1 / odds)
        under_h1 = slab = posteriors.masses(model, [model.support], limits)
        if h1_regions[0] is not model.support:
            under_h1 = posteriors.masses(model, h1_regions, limits)
        averaged = h0 * under_h0 + h1 * under_h1
        lower, upper = self.posterior.hdi
        decision: Literal["accept", "reject", "undecided"] = "undecided"
        if limits[0] <= lower and upper <= limits[1]:
            decision = "accept"
        elif upper < limits[0] or limits[1] < lower:
            decision = "reject"
        return SpikeAndSlab(
            rope=limits,
            prior_odds=odds,
            probability_h1=h1,
            averaged=_masses(*averaged),
            slab=_masses(*slab),
            hdi=(lower, upper),
            decision=decision,
        )

    def to_dict(self) -> dict[str, Any]:
        """Return the fields, the posterior, the classical test and the most favourable scale."""
        names = "bf10 posterior_odds posterior_probability hypotheses posterior classical"
        derived = (*names.split(), "log_bf_direction", "rope_analysis", "robustness")
        return super().to_dict() | {name: plain(getattr(self, name)) for name in derived}

    def records(self) -> list[dict[str, Any]]:
        posterior = self.posterior
        row = self.statistics() | {
            "alternative": self.alternative,
            "log_bf10": self.log_bf10,
            "bf10": self.bf10,
            "error": self.error,
            "posterior_probability": self.posterior_probability,
            "median": posterior.median,
            "lower": posterior.equal_tailed[0],
            "upper": posterior.equal_tailed[1],
            "hdi_lower": posterior.hdi[0],
            "hdi_upper": posterior.hdi[1],
            "p_value": self.classical.p_value,
        }
        return [row]

    def blocks(self) -> Sequence[str | Table]:
        h0, h1 = self.hypotheses
        heading = [self.title, *([str(self.source)] if self.source else [])]
        return [
            "\n".join([*heading, f"H0: {h0}", f"H1: {h1}", f"Prior: {self.prior_description}"]),
            "\n".join(self._evidence_lines()),
            *self._data_blocks(),
            posterior_table([self.posterior]),
            *self._rope_blocks(),
            *self._sequential_blocks(),
        ]

    def _evidence_lines(self) -> list[str]:
        word, log_bf, curve = evidence.strength(self.log_bf10), self.log_bf10, self.robustness
        if word != evidence.INCONCLUSIVE:
            word += f" evidence for {'H1' if log_bf > 0 else 'H0'}"
        lines = [
            f"BF10 = {evidence.format_bf(log_bf)}, BF01 = {evidence.format_bf(-log_bf)}: {word} "
            f"(log BF10 = {log_bf:.4f} ± {self.error:.0e})",
            f"P(H1 | data) {_probability(self.posterior_probability)} "
            f"for prior odds of {self.prior_odds:g} to 1",
            f"Largest BF10 for {curve.parameter} from {curve.scales[0]:.3g} to "
            f"{curve.scales[-1]:.3g}: {evidence.format_bf(curve.max_log_bf10)} "
            f"at {curve.best_scale:.3g}",
        ]
        if self.log_bf_direction is not None:
            sides = (f"{self.parameter} {sign} {self.model.null_value:g}" for sign in "><")
            bf = evidence.format_bf(self.log_bf_direction)
            lines.append(f"BF for {' against '.join(sides)} = {bf}")
        if self.is_opposed:
            lines.append(
                "The data point in the opposite direction, which neither H0 nor H1 allows."
            )
        return [*lines, str(self.classical)]

    def _rope_blocks(self) -> list[str | Table]:
        if (analysis := self.rope_analysis) is None:
            return []
        # An average over two hypotheses that the data both contradict would only mislead.
        rows = [
            (name, *(f"{mass:.3f}" for mass in vars(masses).values()))
            for name, masses in (("Spike and slab", analysis.averaged), ("Slab", analysis.slab))
        ][self.is_opposed :]
        return [
            Table(("ROPE [{:g}, {:g}]".format(*analysis.rope), "Below", "Inside", "Above"), rows),
            f"The {100 * self.credible_mass:g}% HDI {_DECISIONS[analysis.decision]}.",
        ]

    def _sequential_blocks(self) -> list[str | Table]:
        if (path := self.sequential) is None:
            return []
        shown = np.unique(np.linspace(0, path.n.size - 1, 10).round().astype(int))
        rows = [(f"{path.n[i]:,}", evidence.format_bf(path.log_bf10[i])) for i in map(int, shown)]
        caption = f"As the data came in, {path.order} ({shown.size} of {path.n.size:,} looks):"
        return [caption, Table(("n", "BF10"), rows)]

    def _call(self, function: str, *data: str, **arguments: Any) -> str:
        shared = ("alternative", "null_interval", "rope", "prior_odds", "credible_mass")
        arguments |= {n: getattr(self, n) for n in shared if getattr(self, n) != _DEFAULTS.get(n)}
        arguments["sequential"] = True if self.sequential else None
        return written_call(function, *data, **arguments)


def assembled(cls: Callable[_Fields, _Made], *_: _Fields.args, **fields: _Fields.kwargs) -> _Made:
    """Make a frozen dataclass in one step. Its ``__init__`` would cost as much as the sums."""
    made = object.__new__(cls)  # type: ignore[arg-type]
    object.__setattr__(made, "__dict__", fields)
    return made


def written_call(function: str, *data: str, **arguments: Any) -> str:
    """Write a call as Python, leaving out the arguments that are None."""
    given = (f"{name}={_code(value)}" for name, value in arguments.items() if value is not None)
    return f"bayescheck.{function}({', '.join([*data, *given])})"


def normality_arguments(check: Any) -> dict[str, Any]:
    """Return the arguments that attach this normality check, if there is one."""
    if check is None:
        return {}
    seed = check.options.sampling.seed
    return {"check_normality": True, "seed": None if seed == DEFAULT_SEED else seed}


def posterior_table(summaries: Sequence[Posterior]) -> Table:
    """Return the printed table of medians and intervals."""
    mass, rows = f"{100 * summaries[0].mass:g}%", []
    for summary in summaries:
        width = summary.equal_tailed[1] - summary.equal_tailed[0]
        digits = 3 + (int(math.log10(max(abs(summary.median) / width, 1))) if width else 0)
        intervals = (
            f"[{lower:#.{digits}g}, {upper:#.{digits}g}]"
            for lower, upper in (summary.equal_tailed, summary.hdi)
        )
        median = summary.median if abs(summary.median) > 1e-8 * width else 0.0
        rows.append((summary.parameter, f"{median:#.{digits}g}", *intervals))
    return Table(("Posterior", "Median", f"{mass} CrI", f"{mass} HDI"), rows)


def _code(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_code, value))})"
    return f"float('{value}')" if value in (math.inf, -math.inf) else repr(value)


def _masses(below: float, inside: float, above: float) -> Masses:
    return Masses(below=float(below), inside=float(inside), above=float(above))


def _exp(log_value: float) -> float:
    return math.exp(log_value) if log_value < 709.78 else math.inf


def _probability(value: float) -> str:
    if 0.001 <= value <= 0.999:
        return "= " + f"{value:.3f}".removeprefix("0")
    return "< .001" if value < 0.5 else "> .999"
