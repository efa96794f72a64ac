"""A live R session through rpy2, with plain Python values going in and coming out."""

import contextlib
import functools
import importlib.util
import os
import shutil
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from bayescheck.core.errors import InputError

R_CODE = Path(__file__).with_name("rcode")
_EVERYTHING = "The environment.yml in bayescheck's repository installs everything needed."
# R is single-threaded.
_LOCK = threading.RLock()


class RError(InputError):
    """R or one of its packages is missing, or R could not do what was asked."""


def call(function: str, /, **arguments: Any) -> Any:
    """Call a function of ``rcode/``. Arguments cross as values, never as source text.

    Named lists and vectors come back as dictionaries, others as lists, single values as
    themselves, and ``NA`` as ``None``.
    """
    with _LOCK:
        functions = _functions()
        with _output_on_stderr():
            outcome = _from_r(functions["attempt"](function, _to_r(arguments)))
    if "error" in outcome:
        raise RError(f"R stopped: {outcome['error'].strip()}")
    return outcome["value"]


def versions(packages: Sequence[str]) -> dict[str, str]:
    """Return the versions of R and of these packages, or say which to install."""
    found = call("package_versions", packages=list(packages))
    if missing := [name for name, version in found.items() if version is None]:
        names = ", ".join(f'"{name}"' for name in missing)
        raise RError(f"R lacks packages. In R, run install.packages(c({names})). {_EVERYTHING}")
    return found


@functools.cache
def _functions() -> Any:
    has_r = shutil.which("R") or os.environ.get("R_HOME")
    if not (has_r and importlib.util.find_spec("rpy2")):
        needed = "" if has_r else "install R (https://www.r-project.org), then "
        raise RError(f"This needs R and rpy2: {needed}run `pip install rpy2`. {_EVERYTHING}")
    from rpy2 import rinterface

    rinterface.initr()
    base = rinterface.baseenv
    # Our own environment, below the user's workspace, so that neither sees the other's names.
    functions = base["new.env"](parent=base["asNamespace"]("stats"))
    for file in sorted(R_CODE.glob("*.R")):
        base["sys.source"](str(file), envir=functions)
    return functions


@contextlib.contextmanager
def _output_on_stderr() -> Iterator[None]:
    from rpy2.rinterface_lib import callbacks

    before = callbacks.consolewrite_print, callbacks.consolewrite_warnerror
    callbacks.consolewrite_print = callbacks.consolewrite_warnerror = sys.stderr.write
    try:
        yield
    finally:
        callbacks.consolewrite_print, callbacks.consolewrite_warnerror = before


def _to_r(value: Any) -> Any:
    from rpy2 import rinterface

    if value is None:
        return rinterface.NULL
    if isinstance(value, Mapping):
        items = rinterface.ListSexpVector([_to_r(item) for item in value.values()])
        items.names = rinterface.StrSexpVector(list(value))
        return items
    array = np.asarray(os.fspath(value) if isinstance(value, os.PathLike) else value)
    kinds = {"U": rinterface.StrSexpVector, "b": rinterface.BoolSexpVector}
    vector = kinds.get(array.dtype.kind, rinterface.FloatSexpVector)(array.ravel("F").tolist())
    # Stan tells an array of one number from a number by its dimensions.
    if array.ndim > 1 or (array.shape == (1,) and array.dtype.kind != "U"):
        vector.do_slot_assign("dim", rinterface.IntSexpVector(array.shape))
    return vector


def _from_r(value: Any) -> Any:
    from rpy2 import rinterface

    if value is rinterface.NULL or value.typeof == rinterface.RTYPES.NILSXP:
        return None
    is_list = value.typeof == rinterface.RTYPES.VECSXP
    if is_list:
        items = [_from_r(item) for item in value]
    else:
        missing = rinterface.baseenv["is.na"](value)
        items = [None if absent else item for item, absent in zip(value, missing, strict=True)]
    names = rinterface.baseenv["names"](value)
    if names.typeof != rinterface.RTYPES.NILSXP:
        return dict(zip(names, items, strict=True))
    return items[0] if len(items) == 1 and not is_list else items
