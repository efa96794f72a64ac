"""Running the Jinja templates that hold the prose."""

import functools
import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import jinja2
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup, escape

from bayescheck.core import evidence
from bayescheck.core.errors import InputError, suggestion
from bayescheck.core.result import Result
from bayescheck.core.storage import software_of
from bayescheck_reports import apa, names
from bayescheck_reports.document import Document, Text, parse_blocks, parse_text
from bayescheck_reports.figures.drawing import Drawing, Panel
from bayescheck_reports.references import References
from bayescheck_reports.settings import Settings
from bayescheck_reports.template_cache import TemplateCache
from bayescheck_reports.writers.inline import words

TEMPLATES = Path(__file__).with_name("templates")

_FORMATS = (
    *(apa.number, apa.bounded, apa.brief, apa.measure, apa.probability, apa.p_value, apa.percent),
    *(apa.error, apa.bayes_factor, apa.favored, apa.equals, apa.odds, apa.series),
    *(apa.below_one, apa.without_zero, apa.share, names.model_name, names.symbol, words),
)


class Manuscript:
    """One run of the templates: it remembers what has been cited, drawn and said."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._environment = _environment(settings.templates)
        references = References()
        self._said: dict[str, int] = {}
        self._drawings: list[Drawing] = []
        self._context: dict[str, Any] = {
            "settings": settings,
            "alone": True,
            "sample": functools.partial(names.sample, labels=settings.labels),
            "cite": references.cite,
            "add_reference": references.add,
            "references": references.entries,
            "first_time": self._first_time,
            "serial": self._serial,
            "draw": self._draw,
            "render": self._render,
        }
        with _template_errors():
            phrases = self._environment.get_template("phrases.html")
            self._context["say"] = phrases.make_module(self._context)

    def document(self, sections: Sequence[tuple[str | None, Result]]) -> Document:
        """Write the report of these results, each under its heading if it has one."""
        software = software_of(result for _, result in sections)
        with _template_errors():
            self._context["alone"] = len(sections) == 1
            template = self._environment.get_template("report.html")
            markup = template.render(self._context, sections=sections, software=software)
        blocks = parse_blocks(markup, self._drawings)
        return Document(parse_text(escape(self._settings.title)), self._settings.paper, blocks)

    def sentence(self, result: Result) -> Text:
        """Write the result in one sentence."""
        with _template_errors():
            return parse_text(self._render(result, "sentence"))

    def _render(
        self, result: Any, part: str = "section", level: int = 2, heading: str | None = None
    ) -> Markup:
        template = self._environment.select_template([f"{result.kind}.html", "section.html"])
        return Markup(
            template.render(self._context, r=result, part=part, level=level, heading=heading)
        )

    def _first_time(self, *topic: object) -> bool:
        known = len(self._said)
        return self._serial(*topic) == known

    def _serial(self, *topic: object) -> int:
        return self._said.setdefault(repr(topic), len(self._said))

    def _draw(
        self, panels: Iterable[Panel], columns: int = 1, height: float = 2.9, legend: bool = False
    ) -> int:
        self._drawings.append(
            Drawing(tuple(panels), columns, height, legend, self._settings.labels)
        )
        return len(self._drawings) - 1


def mentioned_in(label: str, paragraphs: Iterable[str]) -> bool:
    """Say whether the text names ``Figure 8``, if only as in ``Figures 7 to 9``."""
    text, (noun, _, number) = " ".join(paragraphs), label.rpartition(" ")
    spans = re.findall(rf"{re.escape(noun)}s (\d+) (?:to|and) (\d+)", text)
    in_span = number.isdigit() and any(int(low) <= int(number) <= int(high) for low, high in spans)
    return in_span or bool(re.search(rf"{re.escape(label)}\b", text))


def side(log_bf: float) -> int:
    """Return 1 where the evidence favors H1, −1 where H0, and 0 where it is inconclusive."""
    if evidence.strength(log_bf) == evidence.INCONCLUSIVE:
        return 0
    return 1 if log_bf > 0 else -1


def _file_name(origin: str) -> str:
    """Drop the folders, but not a slash in the reading options, as in ``--missing n/a``."""
    path, *options = origin.partition("read with --")
    return re.split(r"[/\\]", path)[-1] + "".join(options)


def _refuse(message: str) -> None:
    raise InputError(message)


def _environment(folder: Any) -> jinja2.Environment:
    if folder is None:
        return _environment_of(None)
    known = [path.name for path in TEMPLATES.glob("*.html")]
    for path in Path(folder).glob("[!_.]*.html"):
        if path.name not in known:
            raise InputError(
                f"{path} replaces no template. {suggestion(path.name, sorted(known))} "
                "Start the names of other files with an underscore."
            )
    return _environment_of.__wrapped__(Path(folder))


@functools.cache
def _environment_of(folder: Path | None) -> jinja2.Environment:
    built_in = jinja2.FileSystemLoader(TEMPLATES)
    loaders = [built_in, jinja2.PrefixLoader({"builtin": built_in})]
    environment = SandboxedEnvironment(
        loader=jinja2.ChoiceLoader(
            [jinja2.FileSystemLoader(folder), *loaders] if folder else loaders
        ),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        extensions=["jinja2.ext.do"],
        bytecode_cache=None if folder else TemplateCache(),
    )
    environment.filters |= {function.__name__: function for function in _FORMATS}
    environment.filters |= {
        "counted": apa.count,
        "strength": evidence.strength,
        "side": side,
        "digest": lambda texts: hashlib.sha256("".join(texts).encode()).hexdigest(),
        "label": jinja2.pass_context(lambda c, name: names.label(name, c["settings"].labels)),
        "term": jinja2.pass_context(lambda c, text: names.term(text, c["settings"].labels)),
        "file_name": _file_name,
        "sentence_case": lambda text: text[:1].upper() + text[1:],
    }
    environment.tests["mentioned_in"] = mentioned_in
    environment.globals |= {
        "panel": Panel.of,
        "zip": zip,
        "refuse": _refuse,
        "posterior_probability": evidence.posterior_probability,
        "prior_probability_needed": evidence.prior_probability_needed,
    }
    return environment


@contextmanager
def _template_errors() -> Iterator[None]:
    try:
        yield
    except jinja2.TemplateSyntaxError as error:
        raise InputError(f"{error.filename}, line {error.lineno}: {error.message}") from error
    except jinja2.TemplateError as error:
        raise InputError(f"A template failed: {error.message}.") from error
