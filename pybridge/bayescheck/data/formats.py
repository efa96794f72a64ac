"""Finding a user's file, and opening it with the reader of its format."""

import functools
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from bayescheck.core.errors import InputError, suggestion
from bayescheck.data import typed_files
from bayescheck.data.examples import PREFIX, example_path
from bayescheck.data.table import Options, Table

STANDARD_INPUT = "-"
MAX_BYTES = 10 * 10**9

_folder = functools.partial(tempfile.TemporaryDirectory, prefix="bayescheck-")

_SIGNATURES = {
    b"PK\x03\x04": "Excel",
    b"\xd0\xcf\x11\xe0": "Excel",
    b"$FL2": "SPSS",
    b"$FL3": "SPSS",
    b"<stata_dta>": "Stata",
    b"PAR1\x15": "Parquet",
}
_SUFFIXES = {
    ".xlsx": "Excel",
    ".sav": "SPSS",
    ".dta": "Stata",
    ".parquet": "Parquet",
    **dict.fromkeys([".rds", ".rda", ".rdata"], "R"),
}


@contextmanager
def opened(file: str, options: Options) -> Iterator[Table]:
    """Open a file as a table, and turn whatever its library raises into ``InputError``."""
    kind = "text"
    try:
        path = _located(file)
        with path.open("rb") as stream:
            start = stream.read(16)
        signed = (kind for signature, kind in _SIGNATURES.items() if start.startswith(signature))
        kind = next(signed, _SUFFIXES.get(path.suffix.lower(), "text"))
        with ExitStack() as stack:
            yield _open(kind, path, options, lambda: Path(stack.enter_context(_folder())))
    except (InputError, ImportError, MemoryError):
        raise
    except Exception as error:
        # Each library has its own errors for a damaged file, and some use plain ones.
        if isinstance(error, OSError) and error.filename:
            raise InputError(f"Cannot read {file}: {error.strerror}.") from error
        raise InputError(
            f"Cannot read {file} as {kind} data: {str(error)[:200] or repr(error)}"
        ) from error


def _open(kind: str, path: Path, options: Options, scratch: Callable[[], Path]) -> Table:
    if kind == "text":
        from bayescheck.data.delimited import open_delimited

        return open_delimited(path, options, scratch)
    if kind == "Excel":
        from bayescheck.data.workbook import open_workbook

        return open_workbook(path, options)
    if kind == "R":
        from bayescheck.data.r_files import open_r

        return open_r(path, options)
    if kind == "Parquet":
        return typed_files.open_parquet(path, options)
    return (typed_files.open_spss if kind == "SPSS" else typed_files.open_stata)(path, options)


def _located(file: str) -> Path:
    if file.startswith(PREFIX):
        return example_path(file.removeprefix(PREFIX))
    if file == STANDARD_INPUT:
        return _spooled(sys.stdin.buffer)[0]
    path = Path(file).expanduser()
    if path.is_fifo():
        return _spooled(path)[0]
    if not path.exists():
        beside = sorted(p.name for p in path.parent.iterdir()) if path.parent.is_dir() else []
        advice = suggestion(path.name, beside)
        raise InputError(f"There is no file {file}. {advice if '?' in advice else ''}".strip())
    if not path.is_file():
        raise InputError(f"{file} is not a file.")
    _check_bytes(path.stat().st_size)
    return path


@functools.cache
def _spooled(source: Path | IO[bytes]) -> tuple[Path, tempfile.TemporaryDirectory]:
    """Keep what a pipe sends until Python exits: it can be read only once."""
    folder = _folder()
    path = Path(folder.name, "input")
    with (
        source.open("rb") if isinstance(source, Path) else source as stream,
        path.open("wb") as copy,
    ):
        while block := stream.read(2**20):
            copy.write(block)
            _check_bytes(copy.tell())
    return path, folder


def _check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"The file is larger than {MAX_BYTES // 10**9} GB, which is the limit.")
