"""Figures 5, 6 and 15 to 17, Table 2, and the tutorial's Figure 1."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from bayescheck.core.errors import InputError
from bayescheck.core.evidence import format_bf
from bayescheck.data.examples import example
from bayescheck.effects.ttest import ttest, ttest_from_stats
from bayescheck.effects.ttest_result import TTestResult
from bayescheck.mixtures.ttest import mixture_ttest
from bayescheck.normality.check import check_normality
from bayescheck.normality.hypotheses import NULL, THESIS_HYPOTHESES
from bayescheck.studies.result import Line, Panel, StudyFigure, StudyTable
from bayescheck.studies.thesis import folder as sets
from bayescheck.studies.thesis.illustrations import fitted_panel
from bayescheck.studies.thesis.simulated import AGAINST_NORMAL

_CLASSICAL = ("shapiro_wilk", "dip", "skewness")
_TWO_GROUPS = (sets.KITCHEN_ROLLS, sets.READING, sets.EYE_MOVEMENTS, sets.INVISIBILITY)


@dataclass
class RealData:
    """Makes each exhibit that has data, and lists the others in ``missing``."""

    folder: sets.Folder
    seed: int
    missing: list[str] = field(default_factory=list)

    def prior_figures(self) -> Iterator[StudyFigure]:
        """Figures 5 and 6."""
        with self._listed_if_missing("Figures 5 and 6", sets.KITCHEN_ROLLS):
            women, men = self.folder.groups(sets.KITCHEN_ROLLS)
            tests = ttest(women, men), ttest(women, men, prior="normal(0, 0.1)")
            source = (
                f"Mean NEO scores in {self.folder.file(sets.KITCHEN_ROLLS).name}; δ is "
                f"{women.name} minus {men.name}."
            )
            yield StudyFigure(
                label="Figure 5",
                title="One t-Test Under Two Priors",
                note=source,
                columns=2,
                panels=tuple(map(_prior_and_posterior, tests)),
            )
            title = "The Bayes Factor by the Width of the Cauchy Prior"
            yield _robustness("Figure 6", title, source, tests[0])

    def normality_figures(self) -> Iterator[StudyFigure]:
        """Figures 15 to 17."""
        degrees = example("new_haven").iloc[:, -1]
        title = "Yearly Mean Temperature in New Haven"
        yield self._check(15, title, degrees, "Temperature (°F)", "The example new_haven")
        for number, data, title, label, remark in (
            (16, sets.NBA, "Experience of NBA Players", "Years", ", with rookies as 0"),
            (17, sets.BOARD_GAMES, "Ratings of Board Games", "Geek rating", ""),
        ):
            with self._listed_if_missing(f"Figure {number}", data):
                values, source = self.folder.values(data), self.folder.file(data).name + remark
                yield self._check(number, title, values, label, f"Data from {source}")

    def ttest_table(self) -> Iterator[StudyTable]:
        """Table 2, with a row for each data set that is there."""
        rows = []
        for data in _TWO_GROUPS:
            with self._listed_if_missing("Table 2", data):
                x, y = self.folder.groups(data)
                tests = ttest(x, y), mixture_ttest(x, y, seed=self.seed)
                size, difference = str(x.count() + y.count()), _signed(x.mean() - y.mean(), 3)
                factors = (format_bf(test.log_bf10) for test in tests)
                rows.append(
                    (data.name, size, data.outcome, f"{x.name} − {y.name}", difference, *factors)
                )
        if rows:
            header = ("Data set", "N", "Outcome", "Groups", "Difference")
            yield StudyTable(
                label="Table 2",
                title="The Default and the Mixture t-Test on Data From JASP's Library",
                note="The thesis heads its default test's column BF₀₁, but its values are BF₁₀. It "
                "does not print its mixture models, so its last column is not comparable.",
                header=(*header, "BF₁₀, default", "BF₁₀, mixture"),
                rows=tuple(rows),
            )

    def _check(self, number: int, title: str, x: pd.Series, label: str, source: str) -> StudyFigure:
        check = check_normality(x, hypotheses=THESIS_HYPOTHESES, seed=self.seed)
        factors = (
            f"{AGAINST_NORMAL[h]} = {_signed(check.log_bf(NULL, h))}" for h in check.log_bf10
        )
        p_values = (
            f"{test.name} p {_relation(p)}"
            for test in map(check.classical.__getitem__, _CLASSICAL)
            if (p := test.p_value) is not None
        )
        return StudyFigure(
            label=f"Figure {number}",
            title=title,
            note=f"{source} (N = {check.descriptives.n:,}). Curves are posterior predictive "
            f"densities; {', '.join(factors)}. {', '.join(p_values)}.",
            panels=(fitted_panel(check, check.fits, label),),
        )

    @contextmanager
    def _listed_if_missing(self, label: str, data: sets.DataSet) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.missing.append(f"{label} ({data.name}): {str(error).rstrip('.')}.")


def tutorial_figure() -> StudyFigure:
    """Figure 1 of Williams, Bååth and Philipp, from the statistic that they print."""
    return _robustness(
        "Tutorial Figure 1",
        "The Bayes Factor for Infants' Arithmetic by the Width of the Cauchy Prior",
        "A paired t(25) = 3.41, from Koechlin, Dehaene and Mehler (1997).",
        ttest_from_stats(3.41, 26, scale=0.79),
    )


def _prior_and_posterior(test: TTestResult) -> Panel:
    curves = test.densities
    return Panel(
        title=f"{test.prior}: BF₁₀ = {format_bf(test.log_bf10)}",
        x_label="δ",
        y_label="Density",
        lines=(
            Line(label="Posterior", x=curves.effect, y=curves.posterior),
            Line(label="Prior", x=curves.effect, y=curves.prior),
        ),
    )


def _robustness(label: str, title: str, source: str, test: TTestResult) -> StudyFigure:
    curve = test.robustness
    line = Line(label="", x=curve.scales, y=np.exp(curve.log_bf10))
    return StudyFigure(
        label=label,
        title=title,
        note=f"{source} At the scale {curve.scale_used:.2f}, BF₁₀ = {format_bf(test.log_bf10)}; "
        f"the largest is {format_bf(curve.max_log_bf10)}, at {curve.best_scale:.2f}.",
        panels=(Panel(x_label="Scale of the prior", y_label="BF₁₀", lines=(line,), reference=1),),
    )


def _relation(p: float) -> str:
    return "< .001" if p < 0.001 else "> .999" if p > 0.999 else "= " + f"{p:.3f}"[1:]


def _signed(value: float, digits: int = 2) -> str:
    return f"{value:,.{digits}f}".replace("-", "−")
