"""The analysis file: TOML whose analyses are the command line's commands, a key for each option."""

import argparse
import contextlib
import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path
from pkgutil import iter_modules
from types import ModuleType
from typing import Any, NoReturn

from bayescheck import cli
from bayescheck.cli.parser import OptionParser
from bayescheck.core.errors import InputError, suggestion
from bayescheck.core.result import Result
from bayescheck.core.storage import load
from bayescheck_reports.analyses import Analyses, Section, with_prior_odds
from bayescheck_reports.reporting import MOST_RESULTS, check_path, sections_of
from bayescheck_reports.settings import Settings

_OWN_KEYS = ("data", "output", "analysis")
_READING_KEYS = ("file", "sheet", "missing", "decimal", "delimiter", "encoding", "header", "rows")


@dataclass(frozen=True)
class Step:
    """One analysis, checked but not yet run. ``place`` says where it stands, for errors."""

    place: str
    heading: str | None
    run: Callable[[], Result | list[Result]]
    has_own_odds: bool = False


@dataclass(frozen=True)
class Plan:
    """What a file asks for. ``inputs`` are the other files that it names."""

    folder: Path
    steps: list[Step]
    options: dict[str, Any]
    inputs: list[Path] = field(default_factory=list)
    outputs: list[Path] = field(default_factory=list)

    def run(self) -> Analyses:
        """Run each analysis, with paths counted from the file's folder."""
        sections: list[Section] = []
        for step in self.steps:
            with _errors_at(step.place), contextlib.chdir(self.folder):
                found = step.run()
            odds = None if step.has_own_odds else self.options.get("prior_odds")
            sections += [
                (step.heading or heading, with_prior_odds(result, odds))
                for heading, result in sections_of(found)
            ]
        return Analyses(
            headings=tuple(heading for heading, _ in sections),
            results=tuple(result for _, result in sections),
            options=self.options,
        ).credited()


def read_plan(file: Path) -> Plan:
    """Read an analysis file or saved results, checking every key before any analysis runs."""
    folder = file.resolve().parent
    if file.suffix.lower() == ".json":
        saved = load(file)
        step = Step(str(file), None, lambda: saved, has_own_odds=True)
        return Plan(folder, [step], saved.options if isinstance(saved, Analyses) else {})
    if file.suffix.lower() != ".toml":
        raise InputError(f"{file} must be an analysis file (.toml) or saved results (.json).")
    try:
        content = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}.") from error
    except ValueError as error:
        raise InputError(f"{file} is not valid TOML: {error}.") from error

    with _errors_at(str(file)):
        _check_keys(content, [*_OWN_KEYS, *Settings.names()])
        options = {key: value for key, value in content.items() if key not in _OWN_KEYS}
        if isinstance(options.get("templates"), str):
            options["templates"] = str(folder / Path(options["templates"]).expanduser())
        Settings.of(options)
        outputs = [
            file.parent / Path(name).expanduser()
            for name in _texts("output", content.get("output", []))
        ]
        for output in outputs:
            check_path(output, "'output'")
        data, tables = _data(content.get("data", {})), content.get("analysis")
        if not (isinstance(tables, list) and tables and all(isinstance(t, dict) for t in tables)):
            raise InputError("'analysis' is needed: start each analysis with a line [[analysis]].")
        if len(tables) > MOST_RESULTS:
            raise InputError(f"'analysis' may be given at most {MOST_RESULTS} times.")

    plan = Plan(folder, [], options, outputs=outputs)
    for number, table in enumerate(tables, 1):
        with _errors_at(place := f"{file}, analysis {number}"):
            _add_step(plan, place, dict(table), data)
    if "templates" in options:
        plan.inputs.extend(Path(options["templates"]).glob("*.html"))
    return plan


def _add_step(plan: Plan, place: str, table: dict[str, Any], data: dict[str, Any]) -> None:
    heading, kind = table.pop("heading", None), table.pop("type", None)
    if not isinstance(heading, str | None):
        raise InputError(f"'heading' must be text, not {heading!r}.")
    commands = _commands()
    if not isinstance(kind, str) or kind not in [*commands, "saved"]:
        problem = "is missing" if kind is None else f"cannot be {kind!r}"
        raise InputError(f"'type' {problem}. {suggestion(str(kind or ''), [*commands, 'saved'])}")
    if kind == "saved":
        _check_keys(table, ["file"])
        if not isinstance(table.get("file"), str):
            raise InputError("'file' must name the saved results.")
        plan.inputs.append(plan.folder / Path(table["file"]).expanduser())
        plan.steps.append(Step(place, heading, lambda: load(table["file"])))
        return

    command, parser = commands[kind], _Parser(add_help=False, allow_abbrev=False)
    command.add_arguments(parser)
    actions = {_key(action): action for action in parser._actions}
    own = _data(table.pop("data")) if "data" in table and "file" in actions else None
    _check_keys(table, ["type", "heading", *(["data"] if "file" in actions else []), *actions])
    # An analysis of summary statistics names no column, and must not be handed the shared file.
    reads_file = "file" in actions and (actions["file"].required or _names_columns(table))
    if twice := sorted(set(own or ()) & set(table) - {"missing"}):
        raise InputError(f"'{twice[0]}' is given twice: in 'data', and beside it.")
    table = _merged(own or (data if reads_file and "file" not in table else {}), table)
    if reads_file and "file" not in table:
        raise InputError("'data' is needed, at the top of the file or in this analysis.")
    options = [word for key, value in table.items() for word in _words(key, value, actions[key])]
    positional = [
        text
        for key, action in actions.items()
        if key in table and not action.option_strings
        for text in _values(key, table[key], several=action.nargs in ("+", "*"))
    ]
    args = parser.parse_args([*options, *(["--", *positional] if positional else [])])
    plan.inputs.extend(_files(plan.folder, positional, table))
    plan.steps.append(
        Step(place, heading, lambda: _run(command, args, table), "prior_odds" in table)
    )


def _merged(data: dict[str, Any], table: dict[str, Any]) -> dict[str, Any]:
    """An analysis's reading options replace the data's, but its missing codes add to them."""
    codes = [
        code
        for part in (data, table)
        for code in _values("missing", part.get("missing", []), several=True)
    ]
    return data | table | ({"missing": codes} if codes else {})


def _run(command: ModuleType, args: argparse.Namespace, table: Mapping[str, Any]) -> Result:
    """Run a command. Where its error quotes a key's value, name that key."""
    try:
        return command.run(args)
    except InputError as error:
        quoted = (
            key
            for key, value in table.items()
            if any(repr(text) in str(error) for text in _strings(value))
        )
        if key := next(quoted, None):
            raise InputError(f"'{key}': {error}") from error
        raise


def _files(folder: Path, positional: list[str], table: Mapping[str, Any]) -> Iterator[Path]:
    """Any value that names an existing file may be an input."""
    for text in (text for value in table.values() for text in _strings(value)):
        with contextlib.suppress(OSError, RuntimeError, ValueError):
            path = folder / Path(text).expanduser()
            if text in positional or path.is_file():
                yield path


def _names_columns(table: Mapping[str, Any]) -> bool:
    return any(key in table for key in ("column", "columns", "formula"))


def _commands() -> dict[str, ModuleType]:
    modules = [
        import_module(f"{cli.__name__}.{found.name}") for found in iter_modules(cli.__path__)
    ]
    modules += [plugin.load() for plugin in entry_points(group="bayescheck.commands")]
    return {
        module.NAME: module
        for module in modules
        if hasattr(module, "NAME") and not getattr(module, "WRITES_REPORT", False)
    }


class _Parser(OptionParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message.replace('argument ', '').replace('arguments', 'keys')}.")


def _key(action: argparse.Action) -> str:
    return max(action.option_strings, key=len, default=action.dest).lstrip("-").replace("-", "_")


def _words(key: str, value: Any, action: argparse.Action) -> list[str]:
    """Write one key as the command line's words."""
    if not action.option_strings:
        return []
    option = max(action.option_strings, key=len)
    if action.nargs == 0:
        if not isinstance(value, bool):
            raise InputError(f"'{key}' must be true or false, not {value!r}.")
        return [option] * value
    if isinstance(action, argparse._AppendAction):
        items = [f"{k}={v}" for k, v in value.items()] if isinstance(value, dict) else value
        return [f"{option}={text}" for text in _values(key, items, several=True)]
    if action.nargs in (None, "?"):
        return [f"{option}={text}" for text in _values(key, value, several=False)]
    texts = _values(key, value, several=True)
    if isinstance(action.nargs, int) and len(texts) != action.nargs:
        raise InputError(f"'{key}' takes a list of {action.nargs} values, not {value!r}.")
    return [option, *texts]


def _values(key: str, value: Any, several: bool) -> list[str]:
    values = value if several and isinstance(value, list) else [value]
    if any(isinstance(item, bool | list | dict) for item in values):
        wanted = "texts or numbers" if several else "one text or number"
        raise InputError(f"'{key}' takes {wanted}, not {value!r:.60}.")
    return list(map(str, values))


def _strings(value: Any) -> list[str]:
    return [
        item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)
    ]


def _texts(key: str, value: Any) -> list[str]:
    if (texts := _strings(value)) not in (value, [value]):
        raise InputError(f"'{key}' must be text or a list of texts, not {value!r:.60}.")
    return texts


def _data(value: Any) -> dict[str, Any]:
    table = {"file": value} if isinstance(value, str) else value
    if not isinstance(table, dict) or (table and not isinstance(table.get("file"), str)):
        raise InputError("'data' must be a file's name, or a table with the key 'file'.")
    _check_keys(table, list(_READING_KEYS), "data.")
    return table


def _check_keys(table: Mapping[str, Any], known: list[str], prefix: str = "") -> None:
    for key in table:
        if key not in known:
            raise InputError(f"There is no key '{prefix}{key}'. {suggestion(key, known)}")


@contextlib.contextmanager
def _errors_at(place: str) -> Iterator[None]:
    """Say where the mistake is, and speak of keys where a command speaks of options."""
    try:
        yield
    except InputError as error:
        message = re.sub(
            r"(?<![\w'-])--([a-z][\w-]*)", lambda m: repr(m[1].replace("-", "_")), str(error)
        )
        raise InputError(f"{place}: {message}") from error
