"""Saving results as versioned JSON, and loading them whole."""

import json
import os
import platform
from collections.abc import Iterable, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

from bayescheck.core.errors import InputError
from bayescheck.core.files import write_atomically
from bayescheck.core.result import Result

FORMAT = 1
MAX_BYTES = 2 * 10**9

_SOFTWARE = ("bayescheck", "bridgestan", "numpy", "scipy")


def save(results: Result | Iterable[Result], path: str | os.PathLike[str]) -> Path:
    """Write one result or several to a JSON file, with everything that a report shows.

    ``load`` gives back the same values, bit for bit. Returns the path written.
    """
    from bayescheck.core.encoding import encode

    single = isinstance(results, Result)
    # A table of results is one result, although it can be iterated.
    listed: list[Any] = list(results) if isinstance(results, Iterable) and not single else [results]
    if not listed or not all(isinstance(result, Result) for result in listed):
        raise InputError("Only a result of bayescheck, or a list of them, can be saved.")
    encoded = [encode(result.completed()) for result in listed]
    document = {
        "format": FORMAT,
        "software": software_of(listed),
        **({"result": encoded[0]} if single else {"results": encoded}),
    }
    content = (json.dumps(document, indent=1, allow_nan=False) + "\n").encode()
    _check_size(len(content), path)
    return write_atomically(path, content)


def load(path: str | os.PathLike[str]) -> Any:
    """Read what ``save`` wrote: one result, or a list of them. Nothing in the file is run."""
    from bayescheck.core.encoding import decode

    document = _document(path)
    software = document.get("software")
    try:
        if "result" in document:
            return credit(decode(document["result"]), software)
        if not isinstance(document.get("results"), list):
            raise InputError("it holds no results")
        return [credit(decode(result), software) for result in document["results"]]
    except InputError as error:
        raise InputError(f"Cannot load {path}: {error}.") from error


def software_of(results: Iterable[Result]) -> dict[str, str]:
    """Return the versions behind these results: the installed ones, unless they were loaded."""
    installed = {"python": platform.python_version(), **{n: version(n) for n in _SOFTWARE}}
    versions: dict[str, dict[str, None]] = {}
    for result in results:
        for name, number in (result.saved_with or installed).items():
            versions.setdefault(name, {})[number] = None
    return {name: " and ".join(numbers) for name, numbers in versions.items()}


def credit(result: Result, software: object) -> Result:
    """Note on a loaded result which versions computed it, and return it."""
    if isinstance(software, Mapping):
        object.__setattr__(result, "saved_with", {k: str(v) for k, v in software.items()})
    return result


def _document(path: str | os.PathLike[str]) -> dict[str, Any]:
    file = Path(path).expanduser()
    try:
        _check_size(file.stat().st_size, path)
        content = file.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"Cannot load {path}: it is damaged, or not JSON ({error}).") from error
    if not (isinstance(document, dict) and type(document.get("format")) is int):
        raise InputError(f"Cannot load {path}: it was not written by save() or --save.")
    if document["format"] != FORMAT:
        raise InputError(
            f"Cannot load {path}: it has format {document['format']}, and this version of "
            f"bayescheck reads format {FORMAT}. Upgrade bayescheck to read newer files."
        )
    return document


def _check_size(size: int, path: str | os.PathLike[str]) -> None:
    if size > MAX_BYTES:
        raise InputError(f"Saved results may take up {MAX_BYTES // 10**9} GB; {path} is past that.")
