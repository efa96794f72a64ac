"""A digest of what a generator, prior or analysis does, which is the same in every process."""

import dis
import functools
import pickle
import sys
import sysconfig
import types
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from joblib.hashing import NumpyHasher

from bayescheck.core.errors import InputError

_LIBRARY_FOLDERS = (sysconfig.get_path("stdlib"), str(Path(__file__).parents[1]))


def fingerprint(value: Any, name: str) -> str:
    """Digest a value. The user's functions count by their code and by the values they refer to."""
    try:
        return _Hasher().hash(value)
    except (pickle.PicklingError, TypeError, ValueError) as error:
        raise InputError(
            f"{name!r} refers to something that cannot be saved ({error.args[0]}), so a "
            "checkpoint could not tell whether it has changed."
        ) from error


class _Hasher(NumpyHasher):
    """Pickle knows a function by its name alone, and cloudpickle by its file and line numbers."""

    def __init__(self) -> None:
        super().__init__()
        self.seen: list[Any] = []

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, types.ModuleType):
            return str, (value.__name__,)
        if isinstance(value, types.CodeType):
            return tuple, ([value.co_code, value.co_consts, value.co_names, value.co_varnames],)
        # SciPy's frozen distributions hold NumPy's global state, which a study never draws from.
        if isinstance(value, np.random.RandomState):
            return str, ()
        if isinstance(value, functools._lru_cache_wrapper):
            return tuple, ([value.__wrapped__],)
        if not isinstance(value, types.FunctionType | type) or _is_from_library(value):
            return NotImplemented
        if value in self.seen:
            return int, (self.seen.index(value),)
        self.seen.append(value)
        return tuple, (_class_parts(value) if isinstance(value, type) else _function_parts(value),)

    def memoize(self, value: Any) -> None:
        # Whether two equal tuples are one object depends on how their module was loaded.
        if not isinstance(value, tuple):
            super().memoize(value)


def _is_from_library(value: Any) -> bool:
    if "<" in value.__qualname__:
        return False
    file = getattr(sys.modules.get(value.__module__), "__file__", None)
    if file is None:
        return value.__module__ in sys.builtin_module_names
    return file.startswith(_LIBRARY_FOLDERS) or "site-packages" in file or "dist-packages" in file


def _class_parts(cls: type) -> list[Any]:
    members = {
        name: member.fget if isinstance(member, property) else getattr(member, "__func__", member)
        for name, member in vars(cls).items()
        if not name.startswith(("__", "_abc_")) or name in ("__call__", "__init__")
    }
    return [cls.__qualname__, cls.__bases__, members]


def _function_parts(function: types.FunctionType) -> list[Any]:
    used = set(_names(function.__code__)) & function.__globals__.keys()
    return [
        function.__code__,
        function.__defaults__,
        function.__kwdefaults__,
        [cell.cell_contents for cell in function.__closure__ or ()],
        {name: function.__globals__[name] for name in used},
    ]


def _names(code: types.CodeType) -> Iterator[str]:
    """Yield the globals that the code reads, in nested functions too."""
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _names(constant)
