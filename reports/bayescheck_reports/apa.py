"""Numbers in APA style. Prose, tables and figures all format theirs here."""

import math
from collections.abc import Iterable

from markupsafe import Markup

from bayescheck.core.evidence import bf_parts, strength

_WORDS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_MISSING = "—"


def number(value: float | None, decimals: int = 2) -> str:
    """Format with thousands commas and a true minus sign; with a power of ten from 10¹² up."""
    if value is None or math.isnan(value):
        return _MISSING
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if abs(value) >= 1e12:
        return _scientific(value, 2)
    return f"{value:z,.{decimals}f}".replace("-", "−")


def bounded(value: float | None, decimals: int = 2) -> str:
    """Format a value that cannot exceed 1, so without its leading zero."""
    return without_zero(number(value, decimals))


def without_zero(formatted: str) -> str:
    """Drop a formatted number's leading zero."""
    has_zero = formatted.lstrip("−").startswith("0.")
    return formatted.replace("0.", ".", 1) if has_zero else formatted


def below_one(value: float) -> str:
    """Format a correlation or a share of variance so that it does not round to 1."""
    decimals = min(max(-_magnitude(1 - abs(value)), 2), 15)
    return bounded(value, decimals)


def share(value: float) -> str:
    """Format a setting that cannot exceed 1, keeping the digits of such as .125."""
    is_round = math.isclose(value, round(value, 2)) and abs(value) not in (0, 1)
    return bounded(value) if is_round else without_zero(brief(value, 3))


def brief(value: float | None, digits: int = 4) -> str:
    """Format a setting, such as a prior's scale, with no trailing zeros."""
    if value is None or not math.isfinite(value):
        return number(value)
    if value and not 1e-5 <= abs(value) < 1e12:
        return _scientific(value, digits - 1, trim=True)
    decimals = max(digits - 1 - _magnitude(value), 0)
    text = number(value, decimals)
    return text.rstrip("0").rstrip(".") if decimals else text


def measure(value: float | None, spread: float | None) -> str:
    """Format a value in the data's units, with enough digits to show ``spread``."""
    if value is None or not math.isfinite(value):
        return number(value)
    place = _magnitude(spread or value)
    if value and (abs(value) >= 1e12 or (place < -5 and abs(value) < 1e-3)):
        return _scientific(value, min(max(_magnitude(value) - place, 0) + 2, 15))
    return number(value, min(max(2, 1 - place), 15) if value or place >= -5 else 0)


def probability(value: float | None) -> str:
    """Format a probability so that it never rounds to 0 or 1."""
    if value is None or math.isnan(value):
        return _MISSING
    return bounded(value) if 0.01 <= value <= 0.99 else p_value(value)


def p_value(value: float | None) -> str:
    """Format to three decimals, or as a bound."""
    if value is None or 0.001 <= value <= 0.999 or math.isnan(value):
        return bounded(value, 3)
    return "< .001" if value < 0.5 else "> .999"


def percent(share: float) -> str:
    """Format a share, such as an interval's mass."""
    return f"{brief(100 * share)}%"


def error(log_error: float | None) -> str:
    """Format the standard error of a log Bayes factor: while small, it is the relative error."""
    if log_error is None:
        return _MISSING
    if log_error < 1e-4:
        return "< 0.01%"
    if log_error < 0.2:
        return f"{brief(100 * log_error, 2)}%"
    return f"{number(log_error)} log units"


def bayes_factor(log_bf: float | None) -> str:
    """Format a Bayes factor of any size from its log."""
    if log_bf is None or math.isnan(log_bf):
        return _MISSING
    if math.isinf(log_bf):
        return "∞" if log_bf > 0 else "0"
    digits, power = bf_parts(log_bf)
    if (
        power is None
        and log_bf > 0
        and strength(math.log(float(digits.replace(",", "")))) != strength(log_bf)
    ):
        # "Inconclusive, BF = 3.00" would read as a slip, so stay on the value's side of the limit.
        return number(math.floor(1000 * math.exp(log_bf)) / 1000, 3)
    return digits if power is None else _times_ten(digits, power)


def favored(log_bf: float, sides: str = "10", bound: object = None) -> Markup:
    """State a Bayes factor in the direction that exceeds 1, with the subscripts to match."""
    subscripts = sides if log_bf >= 0 else sides[::-1]
    relation = ">" if bound else "="
    value = bayes_factor(abs(log_bf)).removesuffix(".00" if bound else "")
    return Markup("BF<sub>{}</sub> {} {}").format(subscripts, relation, value)


def equals(formatted: str) -> Markup:
    """Put an equals sign before a number, unless it is a bound."""
    return Markup("{}" if formatted.startswith(("<", ">")) else "= {}").format(formatted)


def odds(ratio: float) -> str:
    """Write odds as ``3:1`` or ``1:4``."""
    return f"{brief(ratio, 3)}:1" if ratio >= 1 else f"1:{brief(1 / ratio, 3)}"


def count(n: int, noun: str = "", plural: str = "") -> str:
    """Count things: in words below 10, as APA style asks."""
    amount = _WORDS[n] if n < len(_WORDS) else f"{n:,}"
    return f"{amount} {noun if n == 1 else plural or noun + 's'}" if noun else amount


def series(items: Iterable[str], conjunction: str = "and") -> Markup:
    """Join items with the serial comma."""
    *others, last = items
    if len(others) < 2:
        return Markup(" {} ").format(conjunction).join([*others, last])
    return Markup("{}, {} {}").format(Markup(", ").join(others), conjunction, last)


def _magnitude(value: float) -> int:
    return math.floor(math.log10(abs(value))) if value and math.isfinite(value) else 0


def _scientific(value: float, decimals: int, trim: bool = False) -> Markup:
    digits, power = f"{value:.{decimals}e}".split("e")
    digits = digits.rstrip("0").rstrip(".") if trim and decimals else digits
    return _times_ten(digits.replace("-", "−"), int(power))


def _times_ten(digits: str, power: int) -> Markup:
    return Markup("{} × 10<sup>{}</sup>").format(digits, str(power).replace("-", "−"))
