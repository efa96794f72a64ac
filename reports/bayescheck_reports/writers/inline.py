"""Running text as plain Unicode, Markdown and LaTeX."""

import re
import unicodedata
from collections.abc import Callable

from markupsafe import escape

from bayescheck_reports.document import NBSP, Text, parse_text

_SCRIPTS = {
    "sub": (dict(zip("0123456789+−", "₀₁₂₃₄₅₆₇₈₉₊₋", strict=True)), "_"),
    "sup": (dict(zip("0123456789+−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", strict=True)), "^"),
}
GREEK = {
    letter: unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    for letter in "αβγδεζηθικλμνξπρστυφχψω"
}
_MATH = {
    **{letter: f"\\{name}" for letter, name in GREEK.items()},
    **{"−": "-", "×": r"\times", "≤": r"\leq", "≥": r"\geq", "≠": r"\neq", "∞": r"\infty"},
    **{"±": r"\pm", "√": r"\surd", "Δ": r"\Delta", "≈": r"\approx", "→": r"\rightarrow"},
}
LATEX = {
    **{character: rf"\ensuremath{{{command}}}" for character, command in _MATH.items()},
    **{character: f"\\{character}" for character in "#$%&_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\textquotedbl{}"},
    **{"'": r"\textquotesingle{}", "`": r"\textasciigrave{}", "[": "{[}", "]": "{]}", "*": "{*}"},
    **{NBSP: "~", "–": r"\textendash{}", "—": r"\textemdash{}"},
    **{
        script: rf"\text{command}script{{{digit}}}".replace("−", r"\ensuremath{-}")
        for command, style in (("sub", "sub"), ("super", "sup"))
        for digit, script in _SCRIPTS[style][0].items()
    },
}
_LATEX_STYLES = {
    "i": "emph",
    "b": "textbf",
    "sub": "textsubscript",
    "sup": "textsuperscript",
    "code": "texttt",
}


def plain(text: Text) -> str:
    """Use Unicode's raised and lowered digits, and ``BF_PD`` where it has no such letters."""
    parts = []
    for span in text:
        part = span.text
        for table, mark in (_SCRIPTS[style] for style in span.styles if style in _SCRIPTS):
            part = "".join(map(table.__getitem__, part)) if set(part) <= set(table) else mark + part
        parts.append(part)
    return "".join(parts).replace(NBSP, " ")


def words(markup: str) -> str:
    """Turn what was formatted for the prose into plain text on one line."""
    return plain(parse_text(escape(markup)))


def markdown(text: Text) -> str:
    """Write scripts as mathematics, the one notation that both Quarto and Jupyter read."""
    parts = []
    runs = [[span.text, span.styles] for span in text]
    for index, span in enumerate(text):
        script = next((_SCRIPTS[style][1] for style in span.styles if style in _SCRIPTS), None)
        if script and index and (base := re.search(r"[A-Za-z0-9]+$", text[index - 1].text)):
            runs[index - 1][0] = text[index - 1].text[: base.start()]
            font = "mathit" if "i" in text[index - 1].styles else "mathrm"
            lowered = span.text.replace("−", "-")
            runs[index] = [rf"$\{font}{{{base[0]}}}{script}{{\mathrm{{{lowered}}}}}$", ("math",)]
    for part, styles in runs:
        escaped = re.sub(r"""[\\`*_{}\[\]<>#$&~^|@"']|(?<=-)-|(?<=\.)\.""", r"\\\g<0>", str(part))
        mark = "*" * (("i" in styles) + 2 * ("b" in styles)) if part else ""
        parts.append(str(part) if "math" in styles else f"{mark}{escaped}{mark}")
    return "".join(parts)


def latex_characters(text: str) -> str:
    """Escape everything that TeX would act on, and part the pairs that it would join."""
    return re.sub(r"([-,])(?=\1)", r"\1{}", "".join(LATEX.get(c, c) for c in text))


def latex(text: Text, escaped: Callable[[str], str] = latex_characters) -> str:
    """Write LaTeX that needs no package."""
    parts = []
    for span in text:
        part = escaped(span.text)
        for style in span.styles:
            part = f"\\{_LATEX_STYLES[style]}{{{part}}}"
        parts.append(part)
    return "".join(parts)
