"""Reading a model formula safely.

Formulaic evaluates parts of a formula as Python. So column names are first replaced by plain
stand-ins, and what remains may hold only operators, numbers and a few named functions.
"""

import functools
import re
from typing import Any, NamedTuple

import numpy as np

from bayescheck.core.errors import InputError, suggestion
from bayescheck.data.names import loose, position_of

FUNCTIONS = {"log": np.log, "log10": np.log10, "exp": np.exp, "sqrt": np.sqrt, "abs": np.abs}
_CALL = rf"(?P<call>(?:{'|'.join(FUNCTIONS)}|I|C)\s*\()"
# A power is one small number, so that no formula asks Python for 9**9**9.
_SYNTAX = r"(?:\*\*|\^)\s*\d(?:\.\d+)?(?![\d.]|\s*(?:\*\*|\^))|\*(?!\*)|\d+\.?\d*|[\s~+\-/:()]"
# Column 3 stands as v3_, and as c3_ where the formula wraps it in C().
STAND_IN = re.compile(r"\b([vc])(\d+)_\b")


class Variables(NamedTuple):
    """The columns that a formula uses as they are, the outcome first, and those inside ``C()``."""

    plain: list[str]
    wrapped: list[str]


def variables(formula: str, columns: list[str]) -> Variables:
    """Return the columns that a formula uses."""
    parse(formula, columns)
    found = dict.fromkeys(STAND_IN.findall(disguise(formula, columns)))
    return Variables(*([columns[int(i)] for mark, i in found if mark == kind] for kind in "vc"))


def disguise(formula: str, columns: list[str]) -> str:
    """Return the formula with stand-ins for its columns, or refuse what else it holds."""
    if not isinstance(formula, str) or "~" not in formula:
        raise InputError(f"Write the formula like 'outcome ~ a + b', not {formula!r}.")
    spellings = {s for c in columns if re.search(r"[^\W\d]", c) for s in (c.strip(), loose(c))}
    longest_first = sorted(spellings, key=len, reverse=True)
    names = "|".join(r"\s+".join(map(re.escape, s.split())) for s in longest_first) or "(?!)"
    token = re.compile(rf"`(?P<quoted>[^`]+)`|{_CALL}|(?P<bare>(?i:{names}))(?!\w)|{_SYNTAX}")
    parts: list[str] = []
    position = 0
    while position < len(formula):
        if not (match := token.match(formula, position)):
            word = re.split(r"[~+*:)]", formula[position:])[0].strip() or formula[position:]
            raise InputError(
                f"{word!r} in the formula is not a column, an operator or one of the functions "
                f"{', '.join(FUNCTIONS)}, I and C. {suggestion(word, columns)}"
            )
        if name := match["quoted"] or match["bare"]:
            parts.append(f" v{position_of(name, columns, 'column')}_ ")
        else:
            parts.append(re.sub(r"\s+", " ", match[0]).replace("^", "**"))
        position = match.end()
    _refuse_idle_powers(parts := _with_arithmetic_outcome(parts))
    text = re.sub(r"C\s*\(\s*v(\d+)_\s*\)", r" c\1_ ", "".join(parts))
    if "C" in text:
        raise InputError(f"In {formula!r}, C() must hold one column's name and nothing else.")
    return text


def _with_arithmetic_outcome(parts: list[str]) -> list[str]:
    """Read ``post - pre ~ x`` as R does. Formulaic would take pre out of the outcome's terms."""
    tilde = parts.index("~") if "~" in parts else 0
    depth = 0
    for part in parts[:tilde]:
        depth += (part.endswith("(") and part != "(") or (part == "(" and depth > 0)
        depth -= part == ")" and depth > 0
        if not depth and part[0] in "+-*/":
            return ["I(", *parts[:tilde], ")", *parts[tilde:]]
    return parts


def _refuse_idle_powers(parts: list[str]) -> None:
    """Outside a function a power crosses terms, so that x^2 would silently be x."""
    in_function: list[bool] = []
    after_group = False
    for part in filter(str.strip, parts):
        if part.startswith("**") and not (after_group or any(in_function)):
            raise InputError("In a formula, write a power inside I(), as in 'y ~ x + I(x^2)'.")
        after_group = part == ")" and bool(in_function) and not in_function.pop()
        if part.endswith("("):
            in_function.append(part != "(")


def parse(formula: str, columns: list[str]) -> Any:
    """Return Formulaic's reading of the disguised formula."""
    from formulaic.errors import FormulaicError

    try:
        parsed = _formula(disguise(formula, columns))
    except (FormulaicError, SyntaxError) as error:
        reason = named(error, columns).splitlines()[0]
        raise InputError(f"Cannot read the formula {formula!r}: {reason}") from error
    if len(getattr(parsed, "lhs", ())) != 1:
        raise InputError(f"The formula {formula!r} needs one outcome to the left of ~.")
    if all(term.degree for term in parsed.rhs):
        raise InputError("Every model here has an intercept: remove the 0 or -1 from the formula.")
    return parsed


@functools.lru_cache(maxsize=64)
def _formula(disguised: str) -> Any:
    from formulaic import Formula

    return Formula(disguised)


def factors_of(term: Any, columns: list[str]) -> frozenset[str]:
    """Return the variables that a term multiplies, whether or not they are inside ``C()``."""
    return frozenset(named(re.sub(r"^c(?=\d)", "v", str(f)), columns) for f in term.factors)


def named(disguised: object, columns: list[str]) -> str:
    """Put the columns' names back in place of their stand-ins."""
    forms = {"v": "{}", "c": "C({})"}
    return STAND_IN.sub(lambda m: forms[m[1]].format(columns[int(m[2])]), str(disguised))
