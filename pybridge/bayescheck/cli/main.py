"""The command line's frame: finds the commands, runs one, and turns bad input into exit status 2.

A command is a module in this package, or an entry point of the group ``bayescheck.commands``, with
``NAME``, ``SUMMARY``, ``EXAMPLES``, ``add_arguments(parser)`` and ``run(args) -> Result``. It may
add ``exit_status(result)``, and ``WRITES_REPORT = True`` to go without ``--report``.
"""

import argparse
import gc
import os
import re
import sys
from collections.abc import Iterator, Sequence
from importlib import import_module
from types import ModuleType
from typing import Any, NoReturn

from bayescheck.cli import output
from bayescheck.cli.parser import OptionParser
from bayescheck.core.errors import InputError, suggestion
from bayescheck_stan.errors import StanError

BAD_INPUT = 2
INTERRUPTED = 130
CLOSED_PIPE = 141

_QUOTE = "Put a name with spaces in quotes."

EXAMPLES = """\
examples:
  bayescheck normality example:old_faithful --column eruptions
  bayescheck normality scores.xlsx --column score --by group --report results.docx
  bayescheck ttest --help
"""


class _Parser(OptionParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(formatter_class=argparse.RawDescriptionHelpFormatter, **options)

    def error(self, message: str) -> NoReturn:
        self.exit(BAD_INPUT, f"{self.prog}: error: {message}\nSee `{self.prog} --help`.\n")


def script() -> NoReturn:
    """Be the whole process. Importing pandas and SciPy makes many objects and no garbage."""
    gc.set_threshold(100_000)
    status = main()
    gc.freeze()  # or else Python searches them all once more as it exits
    sys.exit(status)


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    try:
        return _run(sys.argv[1:] if argv is None else list(argv))
    except (InputError, StanError) as error:
        print(f"bayescheck: error: {error}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        print("\nbayescheck: interrupted", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes standard output once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return CLOSED_PIPE


def _run(argv: list[str]) -> int:
    output.tolerate_narrow_terminals()
    if argv == ["--version"]:
        from importlib.metadata import version

        print(f"bayescheck {version('bayescheck')}")
        return 0
    name = argv[0] if argv else "--help"
    seen = []
    for command in _commands(first=name):
        if name == command.NAME:
            return _run_command(command, argv[1:])
        seen.append(command)
    if name not in ("-h", "--help", "help"):
        raise InputError(
            f"There is no command {name!r}. {suggestion(name, [c.NAME for c in seen])}"
        )
    print(_overview(seen), flush=True)
    return 0


def _commands(first: str) -> Iterator[ModuleType]:
    """Load the commands one by one, so that running one pays for no other."""
    files = os.listdir(os.path.dirname(__file__))  # noqa: PTH120, PTH208 (pathlib is slow to import)
    names = [file.removesuffix(".py") for file in files if re.fullmatch(r"[a-z]\w*\.py", file)]
    for name in sorted(names, key=lambda name: name != first):
        module = import_module(f"{__package__}.{name}")
        if hasattr(module, "NAME"):
            yield module

    from importlib.metadata import entry_points

    for plugin in sorted(entry_points(group="bayescheck.commands"), key=lambda p: p.name != first):
        yield plugin.load()


def _overview(commands: list[ModuleType]) -> str:
    parser = _Parser(
        prog="bayescheck",
        usage="bayescheck COMMAND [options]",
        description="Bayes factors for researchers.",
        epilog=EXAMPLES,
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    listing = parser.add_argument_group("commands")
    for command in sorted(commands, key=lambda command: command.NAME):
        listing.add_argument(command.NAME, help=command.SUMMARY.replace("%", "%%"))
    return parser.format_help().rstrip()


def _run_command(command: ModuleType, argv: list[str]) -> int:
    import textwrap

    examples = textwrap.indent(textwrap.dedent(command.EXAMPLES).strip("\n"), "  ")
    parser = _Parser(
        prog=f"bayescheck {command.NAME}",
        description=command.SUMMARY,
        epilog=f"examples:\n{examples}",
    )
    command.add_arguments(parser)
    output.add_arguments(parser, report=not getattr(command, "WRITES_REPORT", False))
    args, unknown = parser.parse_known_args(argv)
    if unknown:
        typed, options = unknown[0].partition("=")[0], list(parser._option_string_actions)
        advice = suggestion(typed, options) if typed.startswith("-") else _QUOTE
        parser.error(f"{unknown[0]} is not understood. {advice}")
    wanted = output.Outputs.checked(args)
    with output.plain_warnings():
        result = command.run(args)
        wanted.deliver(result)
    return command.exit_status(result) if hasattr(command, "exit_status") else 0
