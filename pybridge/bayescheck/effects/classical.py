"""The significance test that is reported beside each Bayes factor."""

from dataclasses import dataclass

from scipy import special

from bayescheck.core.types import Alternative


@dataclass(frozen=True, kw_only=True)
class ClassicalTest:
    """A test of the point null. ``symbol`` names the statistic: t, F, or k for a count."""

    name: str
    symbol: str
    statistic: float
    df: tuple[int, ...]
    p_value: float
    alternative: Alternative = "two-sided"

    def __str__(self) -> str:
        df = f"({', '.join(map(str, self.df))})" if self.df else ""
        p = "< .001" if self.p_value < 0.001 else "= " + f"{self.p_value:.3f}".removeprefix("0")
        sided = "" if self.alternative == "two-sided" else " (one-sided)"
        return f"{self.name}: {self.symbol}{df} = {self.statistic:.{2 if df else 0}f}, p {p}{sided}"


def t_test(name: str, t: float, df: int, alternative: Alternative) -> ClassicalTest:
    """Return the test of a t statistic."""
    limit, tails = {"two-sided": (-abs(t), 2), "greater": (-t, 1), "less": (t, 1)}[alternative]
    p_value = tails * float(special.stdtr(df, limit))
    return ClassicalTest(
        name=name, symbol="t", statistic=t, df=(df,), p_value=p_value, alternative=alternative
    )


def f_test(name: str, f: float, df1: int, df2: int) -> ClassicalTest:
    """Return the test of an F statistic."""
    p_value = float(special.fdtrc(df1, df2, f))
    return ClassicalTest(name=name, symbol="F", statistic=f, df=(df1, df2), p_value=p_value)
