"""Checks of the statistics and options that the tests share. Each is quick for a plain number."""

import math
from collections.abc import Sequence
from typing import Any, TypedDict

import numpy as np

from bayescheck.core.errors import InputError
from bayescheck.core.sample import as_numbers
from bayescheck.core.types import Alternative, Floats

# One number, or an array of them that broadcasts.
Numbers = Any
Scalar = float | np.integer | np.floating
Interval = tuple[float, float]

MAX_COUNT = 1e10
MIN_SCALE, MAX_SCALE = 1e-12, 1e12
WHOLE_LINE = (-math.inf, math.inf)


class Options(TypedDict):
    """The fields that every test's result takes from its caller."""

    alternative: Alternative
    null_interval: Interval | None
    rope: Interval | None
    prior_odds: float
    credible_mass: float


class OddsKeywords(TypedDict, total=False):
    """The keywords that every test takes, for its overloads."""

    rope: Sequence[float] | None
    prior_odds: float
    credible_mass: float


class SignedKeywords(OddsKeywords, total=False):
    """Those, and the keywords of a test whose effect has a direction."""

    alternative: Alternative
    null_interval: Sequence[float] | None


def checked_options(
    alternative: Alternative,
    null_interval: Sequence[float] | None,
    rope: Sequence[float] | None,
    prior_odds: float,
    credible_mass: float,
    null_value: Numbers = 0.0,
    support: Interval = WHOLE_LINE,
) -> Options:
    """Return the options, or refuse them. ``support`` is the range of the effect."""
    if alternative not in ("two-sided", "greater", "less"):
        raise InputError(
            f"alternative must be 'two-sided', 'greater' or 'less', not {alternative!r}."
        )
    if null_interval is not None:
        null_interval = _interval(null_interval, "null interval", support)
        below, above = null_interval[0] > support[0], null_interval[1] < support[1]
        if not {"two-sided": below or above, "greater": above, "less": below}[alternative]:
            raise InputError(f"The null interval {null_interval} leaves no values for H1.")
    if rope is not None:
        rope = _interval(rope, "ROPE", support)
        if not np.all((rope[0] <= null_value) & (null_value <= rope[1])):
            raise InputError(f"The ROPE {rope} must contain the null value, {null_value}.")
    return {
        "alternative": alternative,
        "null_interval": null_interval,
        "rope": rope,
        "prior_odds": single(prior_odds, "The prior odds", 0, math.inf),
        "credible_mass": single(credible_mass, "The credible mass", 0, 1),
    }


def between(value: Any, name: str, low: float, high: float, closed: str = "()") -> Numbers:
    """Return a float or an array of them, all in the range, whose ends ``closed`` describes."""
    if type(value) in (float, int) and low < value < high:
        return float(value)
    array = _array(value, name)
    above = array >= low if closed[0] == "[" else array > low
    inside = above & (array <= high if closed[1] == "]" else array < high)
    require(inside, f"{name} must be in {closed[0]}{low:g}, {high:g}{closed[1]}", array)
    return array if array.ndim else float(array)


def single(value: Any, name: str, low: float, high: float, closed: str = "()") -> float:
    """Return one number in the range."""
    if type(value) is float and low < value < high:
        return value
    number = between(value, name, low, high, closed)
    if type(number) is not float:
        raise InputError(f"{name} must be one number, not an array.")
    return number


def count(value: Any, name: str, least: int) -> Numbers:
    """Return whole numbers of at least ``least`` as floats, whose products cannot overflow."""
    if type(value) is int and least <= value <= MAX_COUNT:
        return float(value)
    array = _array(value, name)
    require(array == np.floor(array), f"{name} must be a whole number", array)
    too_few = "Too few observations: " if name.startswith("n") else ""
    require(array >= least, f"{too_few}{name} must be at least {least}", array)
    require(array <= MAX_COUNT, f"{name} can be at most {MAX_COUNT:,.0f}", array)
    return array if array.ndim else float(array)


def require(holds: Any, rule: str, values: Numbers) -> None:
    """Raise ``InputError`` with the first of ``values`` for which the rule does not hold."""
    if holds is True or np.all(holds):
        return
    first = int(np.argmin(holds))
    position = f" (at index {first})" if np.ndim(holds) else ""
    found = np.broadcast_to(values, np.shape(holds)).flat[first]
    raise InputError(f"{rule}, not {found:.15g}{position}.")


def any_array(**values: Numbers) -> bool:
    """Say whether any of these checked values is an array, and refuse shapes that clash."""
    if np.ndarray not in map(type, values.values()):
        return False
    shapes = {name: np.shape(value) for name, value in values.items() if np.ndim(value)}
    try:
        np.broadcast_shapes(*shapes.values())
    except ValueError:
        raise InputError(f"These shapes do not broadcast together: {shapes}.") from None
    return True


def statistic_or_f(statistic: Any, f: Any, name: str, options: Options) -> None:
    """Insist on exactly one of the two, and on a question that needs no sign if it is F."""
    if (statistic is None) == (f is None):
        raise InputError(f"Give either {name} or f.")
    if f is not None:
        intervals = filter(None, (options["null_interval"], options["rope"]))
        if options["alternative"] != "two-sided" or any(a != -b for a, b in intervals):
            raise InputError(f"F has no sign, so a directional question needs {name} itself.")


def _array(value: Any, name: str) -> Floats:
    if value is None:
        raise InputError(f"{name} is needed.")
    array = np.asanyarray(value, dtype=None if hasattr(value, "dtype") else object)
    return np.array(as_numbers(array.ravel(), name)).reshape(array.shape)


def _interval(limits: Any, name: str, support: Interval) -> Interval:
    try:
        lower, upper = map(float, limits)
    except (TypeError, ValueError):
        raise InputError(f"The {name} must be two numbers, such as (-0.1, 0.1).") from None
    if not lower < upper:
        raise InputError(f"The {name}'s lower limit must be below its upper limit, not {limits}.")
    if lower < support[0] or upper > support[1]:
        raise InputError(f"The {name} {limits} must lie within {support}.")
    if any(1e9 < abs(limit) < math.inf for limit in (lower, upper)):
        raise InputError(f"The {name}'s limits must be infinite or within ±1e9, not {limits}.")
    return lower, upper
