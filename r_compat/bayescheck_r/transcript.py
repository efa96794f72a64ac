"""The lines that the thesis's functions print, with numbers as R rounds and prints them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal

# Decimals hold Bayes factors far beyond the range of a double.
_UNLIMITED = Context(prec=30, Emax=MAX_EMAX, Emin=MIN_EMIN)


@dataclass(frozen=True)
class Style:
    """The caller's choices. ``digits`` and ``scipen`` are R's options of those names."""

    bf10: bool = True
    log: bool = False
    digits: int = 7
    scipen: int = 0

    def number(self, value: float | Decimal) -> str:
        """Format as R's ``cat`` does: fixed notation, unless scientific is shorter."""
        if value == 0:
            return "0"
        mantissa, power = f"{Decimal(value):.{self.digits - 1}e}".split("e")
        mantissa = mantissa.rstrip("0").rstrip(".")
        scientific = f"{mantissa}e{int(power):+03d}"
        if abs(int(power)) > 308:
            return scientific
        decimals = max(sum(map(str.isdigit, mantissa)) - 1 - int(power), 0)
        fixed = f"{Decimal(value):.{decimals}f}"
        return fixed if len(fixed) <= len(scientific) + self.scipen else scientific

    def bayes_factor(self, hypothesis: int, log_bf10: float) -> str:
        """Return the line of one Bayes factor. A value above 1 is rounded to three decimals."""
        log_bf = log_bf10 if self.bf10 else -log_bf10
        value: float | Decimal = log_bf if self.log else _UNLIMITED.exp(Decimal(log_bf))
        if 1 < value < 1e15:
            value = round_as_r(float(value))
        label = f"BF{hypothesis}0" if self.bf10 else f"BF0{hypothesis}"
        return f"### {'Log ' if self.log else ''}{label} equals {self.number(value)} \n"


def round_as_r(value: float) -> float:
    """Round to three decimals: to the nearer neighbour in double arithmetic, ties to even."""
    if abs(value) >= 1e12:
        return value
    below = math.floor(value * 1000)
    return min((below, below + 1), key=lambda k: (abs(k / 1000 - value), k % 2)) / 1000


def normality(log_bf10: Sequence[float], style: Style) -> str:
    """Return what Appendix A prints, given the log Bayes factors of H1, H2 and H3."""
    shapes = ("normal", "non-normal", "bi-modal", "skewed")
    lines = [f"### H{k}: The data distribution is {shape} \n" for k, shape in enumerate(shapes)]
    return "".join(lines + [style.bayes_factor(k, bf) for k, bf in enumerate(log_bf10, start=1)])


def ttest(log_bf10: float, mean1: float, mean2: float, style: Style) -> str:
    """Return what Appendix B prints."""
    first, second, gap = (style.number(round_as_r(m)) for m in (mean1, mean2, mean1 - mean2))
    return (
        "### H0: There is no difference in the two sample means \n"
        "### H1: There is a difference in the two sample means \n### \n"
        f"### Mean group 1:  {first} \n"
        f"### Mean group 2:  {second} \n"
        f"### Difference between means:  {gap} \n### \n"
    ) + style.bayes_factor(1, log_bf10)
