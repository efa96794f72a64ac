"""Prior distributions, as users name them."""

import math
import re
from dataclasses import dataclass
from typing import Self

from bayescheck.core.errors import InputError

# Each family's printed name and arguments, in Stan's order.
FAMILIES = {
    "normal": ("Normal", ("location", "scale")),
    "cauchy": ("Cauchy", ("location", "scale")),
    "student_t": ("Student-t", ("df", "location", "scale")),
    "beta": ("Beta", ("a", "b")),
    "gamma": ("Gamma", ("shape", "rate")),
    "uniform": ("Uniform", ("lower", "upper")),
}
_ANY_SIGN = {"location", "lower", "upper"}


@dataclass(frozen=True)
class Prior:
    """One parameter's prior. An analysis cuts it to the parameter's range and renormalises it.

    >>> print(Prior.parse("cauchy(0, .2)"))
    Cauchy(0, 0.2)
    """

    family: str
    arguments: tuple[float, ...]

    def __post_init__(self) -> None:
        if self.family not in FAMILIES:
            raise InputError(f"Unknown prior {self.family!r}. Choose from {', '.join(FAMILIES)}.")
        names = FAMILIES[self.family][1]
        if len(self.arguments) != len(names):
            raise InputError(f"A {self.family} prior takes {', '.join(names)}.")
        object.__setattr__(self, "arguments", tuple(map(float, self.arguments)))
        for name, value in self.named_arguments.items():
            if not math.isfinite(value) or (value <= 0 and name not in _ANY_SIGN):
                needed = "finite" if name in _ANY_SIGN else "positive and finite"
                raise InputError(f"A {self.family} prior's {name} must be {needed}, not {value}.")
        if self.family == "uniform" and self.arguments[0] >= self.arguments[1]:
            raise InputError("A uniform prior's lower limit must be below its upper limit.")

    @classmethod
    def normal(cls, location: float, scale: float) -> Self:
        """A normal prior; ``scale`` is its standard deviation."""
        return cls("normal", (location, scale))

    @classmethod
    def cauchy(cls, location: float, scale: float) -> Self:
        """A Cauchy prior."""
        return cls("cauchy", (location, scale))

    @classmethod
    def student_t(cls, df: float, location: float, scale: float) -> Self:
        """A shifted and scaled Student-t prior."""
        return cls("student_t", (df, location, scale))

    @classmethod
    def beta(cls, a: float, b: float) -> Self:
        """A beta prior on (0, 1)."""
        return cls("beta", (a, b))

    @classmethod
    def gamma(cls, shape: float, rate: float) -> Self:
        """A gamma prior on the positive numbers."""
        return cls("gamma", (shape, rate))

    @classmethod
    def uniform(cls, lower: float, upper: float) -> Self:
        """A flat prior between two limits."""
        return cls("uniform", (lower, upper))

    @classmethod
    def parse(cls, prior: "Prior | str") -> "Prior":
        """Accept a prior, or text such as ``"normal(0.5, 0.1)"``."""
        if isinstance(prior, Prior):
            return prior
        match = re.fullmatch(r"\s*([\w-]+)\s*\((.*)\)\s*", str(prior))
        try:
            arguments = tuple(map(float, match[2].split(","))) if match else ()
        except ValueError:
            arguments = ()
        if not (match and arguments):
            raise InputError(f"Cannot read the prior {prior!r}. Write it like 'normal(0, 1)'.")
        return cls(match[1].lower().replace("-", "_"), arguments)

    @property
    def named_arguments(self) -> dict[str, float]:
        """The arguments by name, such as ``{"location": 0.0, "scale": 0.2}``."""
        return dict(zip(FAMILIES[self.family][1], self.arguments, strict=True))

    @property
    def support(self) -> tuple[float, float]:
        """The range on which the density is positive."""
        if self.family == "uniform":
            return self.arguments[0], self.arguments[1]
        lower = 0.0 if self.family in ("beta", "gamma") else -math.inf
        return lower, 1.0 if self.family == "beta" else math.inf

    def __str__(self) -> str:
        return f"{FAMILIES[self.family][0]}({', '.join(f'{a:.4g}' for a in self.arguments)})"

    def __repr__(self) -> str:
        return f"Prior.{self.family}{self.arguments}"
