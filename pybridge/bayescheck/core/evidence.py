"""Words, numbers and probabilities that follow from one log Bayes factor."""

import math

from bayescheck.core.errors import InputError

# Jeffreys's categories, as Lee and Wagenmakers name them; the weakest is not called evidence.
_STRENGTHS = ((100, "extreme"), (30, "very strong"), (10, "strong"), (3, "moderate"))
INCONCLUSIVE = "inconclusive"
LOG_MODERATE = math.log(_STRENGTHS[-1][0])


def strength(log_bf: float) -> str:
    """Name the strength of the evidence, whichever hypothesis it favours."""
    return next((word for bf, word in _STRENGTHS if abs(log_bf) >= math.log(bf)), INCONCLUSIVE)


def bf_parts(log_bf: float) -> tuple[str, int | None]:
    """Return a Bayes factor's digits, and its power of ten if it needs one."""
    if math.log(0.001) <= log_bf < math.log(0.1):
        return f"{math.exp(log_bf):#.2g}", None
    if math.log(0.1) <= log_bf < math.log(999_999.5):
        return f"{math.exp(log_bf):,.{2 if log_bf < math.log(999.995) else 0}f}", None
    power, fraction = divmod(log_bf / math.log(10), 1)
    digits, carry = f"{10**fraction:.2e}".split("e")
    return digits, int(power) + int(carry)


def format_bf(log_bf: float) -> str:
    """Format a Bayes factor of any size from its log: ``16.78``, ``2.85e+778``."""
    digits, power = bf_parts(log_bf)
    return digits if power is None else f"{digits}e{power:+d}"


def posterior_probability(log_bf10: float, prior_odds: float = 1.0) -> float:
    """Return P(H1 | data) for the given prior odds of H1 to H0."""
    if not 0 < prior_odds < math.inf:
        raise InputError(f"The prior odds must be a positive number, not {prior_odds}.")
    log_odds = log_bf10 + math.log(prior_odds)
    return math.exp(min(log_odds, 0)) / (1 + math.exp(-abs(log_odds)))


def prior_probability_needed(log_bf: float, posterior: float = 0.95) -> float:
    """Return the smallest prior probability that this Bayes factor lifts to ``posterior``."""
    return posterior_probability(-log_bf, posterior / (1 - posterior))
