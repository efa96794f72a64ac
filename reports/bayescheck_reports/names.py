"""What prose and figures call variables and models."""

import re
from collections.abc import Mapping
from typing import Any

Labels = Mapping[str, str] | None

_MODELS = {"null": "normal", "thesis_bimodal": "restricted bimodal", "heavy_tailed": "heavy-tailed"}
_SYMBOLS = {
    **dict(zip(("mu", "sigma", "theta", "xi", "omega", "alpha"), "μσθξωα", strict=True)),
    **{"lambda": "λ", "inverse_nu": "1/ν", "delta": "δ", "kappa": "κ"},
}


def label(name: str, labels: Labels) -> str:
    """Return the author's label for a column, level or model, or else its name.

    A formula, or a difference of two columns, is labelled part by part.
    """
    known = labels or {}
    if "~" in name:
        return term(name, labels)
    return known.get(name) or " − ".join(known.get(part, part) for part in name.split(" − "))


def term(text: str, labels: Labels) -> str:
    """Label the columns and levels in a formula, or in a term such as ``log(rt):group[T.b]``."""
    if not labels:
        return text
    names = "|".join(map(re.escape, sorted(labels, key=len, reverse=True)))
    # Only a whole operand counts: "time" is not in "reaction time", nor "pre" in "pre-test".
    operand = rf"(^|[~+*:/(]|\[(?:T\.)?|\s-)(\s*)(`?)({names})\3(?=\s*(?:$|[~+*:/^)\[\]])|\s+-)"
    return re.sub(operand, lambda match: match[1] + match[2] + labels[match[4]], text)


def model_name(key: str) -> str:
    """Name a model of the normality check."""
    return _MODELS.get(key, key)


def symbol(parameter: str) -> str:
    """Return a parameter's Greek letter, if it has one."""
    return _SYMBOLS.get(parameter, parameter)


def sample(subject: Any, labels: Labels) -> str:
    """Name what a normality check looked at, as ``length (dose = 2)``."""
    levels = (f"{label(by, labels)} = {label(v, labels)}" for by, v in subject.group.items())
    return label(subject.name, labels) + (f" ({', '.join(levels)})" if subject.group else "")
