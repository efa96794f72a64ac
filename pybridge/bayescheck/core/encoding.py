"""Results as strict JSON values, and back again by their classes' type hints.

What JSON lacks is written as an object with one key, ``$float`` or ``$array``. Any other key that
starts with ``$`` gets a second one, so that users' names cannot be mistaken for those.
"""

import base64
import dataclasses
import functools
import math
import numbers
import re
import types
import typing
from collections.abc import Iterator, Mapping
from importlib.metadata import entry_points
from typing import Any

import cattrs
import numpy as np
from cattrs.gen import make_dict_structure_fn

from bayescheck.core.errors import InputError
from bayescheck.core.result import Result

_ANY_RESULT: Any = Result
_DTYPE = re.compile(r"[<|][biufU]\d+")
_FAILURES = (cattrs.BaseValidationError, AttributeError, KeyError, TypeError, ValueError)


def encode(value: Any) -> Any:
    """Convert a result, or a value inside one, to strict JSON without losing a bit."""
    if dataclasses.is_dataclass(value):
        fields = {
            f.name: encode(getattr(value, f.name)) for f in dataclasses.fields(value) if f.init
        }
        return {"kind": value.kind, **fields} if isinstance(value, Result) else fields
    if isinstance(value, np.ndarray):
        dtype = value.dtype.newbyteorder("<")
        if _DTYPE.fullmatch(dtype.str):
            data = base64.b64encode(value.astype(dtype).tobytes()).decode()
            return {"$array": {"dtype": dtype.str, "shape": list(value.shape), "base64": data}}
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, Mapping) and all(isinstance(key, str) for key in value):
        return {re.sub(r"^\$", "$$", key): encode(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [encode(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return {"$float": repr(value)}
    if value is None or isinstance(value, str | int | float):
        return value
    raise TypeError(f"A result cannot hold {value!r:.80}: see the rule in `Result`.")


def decode(data: Any) -> Result:
    """Rebuild a result, checking every value against its field's type."""
    try:
        return _converter().structure(_revived(data), _ANY_RESULT)
    except InputError:
        raise
    except (*_FAILURES, RecursionError, OverflowError) as error:
        problem = cattrs.transform_error(error, "result", _describe)[0]
        raise InputError(f"it is damaged, or from a newer bayescheck ({problem})") from error


def _describe(error: BaseException, hint: Any) -> str:
    plain = isinstance(error, TypeError | ValueError)
    return str(error) if plain else cattrs.v.format_exception(error, hint)


def _revived(data: Any) -> Any:
    if isinstance(data, list):
        return tuple(map(_revived, data))
    if not isinstance(data, dict):
        return data
    if "$float" in data:
        return float(data["$float"])
    if "$array" in data:
        array = data["$array"]
        if not _DTYPE.fullmatch(array["dtype"]):
            raise TypeError(f"an array cannot have the type {array['dtype']!r}")
        content = bytearray(base64.b64decode(array["base64"], validate=True))
        return np.frombuffer(content, array["dtype"]).reshape(array["shape"])
    return {key.removeprefix("$"): _revived(item) for key, item in data.items()}


@functools.cache
def _converter() -> cattrs.Converter:
    converter = cattrs.Converter(forbid_extra_keys=True)

    def is_class(hint: Any, base: type) -> bool:
        origin = typing.get_origin(hint) or hint
        return isinstance(origin, type) and issubclass(origin, base)

    @functools.cache
    def fields_of(cls: type) -> Any:
        return make_dict_structure_fn(cls, converter)

    def result(data: Any, hint: type) -> Result:
        fields = dict(_checked(data, dict))
        cls = _class_of(_checked(fields.pop("kind", None), str))
        if not issubclass(cls, hint):
            raise TypeError(f"a {cls.kind} result does not belong here")
        return fields_of(cls)(fields, cls)

    def union(data: Any, hint: Any) -> Any:
        if data is None and types.NoneType in typing.get_args(hint):
            return None
        failures = []
        for member in typing.get_args(hint):
            try:
                return converter.structure(data, member)
            except _FAILURES as failure:
                failures.append(failure)
        raise failures[0]

    def fixed_or_repeated(data: Any, hint: Any) -> tuple[Any, ...]:
        items, hints = _checked(data, tuple), typing.get_args(hint) or (Any, ...)
        hints = hints[:1] * len(items) if hints[-1] is ... else hints
        if len(hints) != len(items):
            raise ValueError(f"expected {len(hints)} items, found {len(items)}")
        return tuple(map(converter.structure, items, hints))

    # cattrs would coerce: "3" to 3, 2.7 to 2, and a string to a tuple of its letters.
    for cls in (bool, int, str, types.NoneType):
        converter.register_structure_hook(cls, _checked)
    converter.register_structure_hook(float, lambda data, _: _checked(data, numbers.Real))
    converter.register_structure_hook_func(
        lambda hint: is_class(hint, np.ndarray), lambda data, _: _checked(data, np.ndarray)
    )
    converter.register_structure_hook_func(lambda hint: is_class(hint, Result), result)
    converter.register_structure_hook_func(
        lambda hint: (typing.get_origin(hint) or hint) is tuple, fixed_or_repeated
    )
    converter.register_structure_hook_func(
        lambda hint: typing.get_origin(hint) in (typing.Union, types.UnionType), union
    )
    return converter


def _checked(data: Any, cls: type) -> Any:
    if not isinstance(data, cls):
        raise TypeError(f"expected {cls.__name__}, found {data!r:.40}")
    return data


def _class_of(kind: str) -> type[Result]:
    """Find a kind among the classes imported or registered. A file never names a module."""
    for cls in _subclasses(_ANY_RESULT):
        if vars(cls).get("kind") == kind and dataclasses.is_dataclass(cls):
            return cls
    for registered in entry_points(group="bayescheck.results", name=kind):
        return registered.load()
    raise InputError(f"no installed package knows results of the kind {kind!r:.60}")


def _subclasses(base: type[Result]) -> Iterator[type[Result]]:
    for cls in base.__subclasses__():
        yield cls
        yield from _subclasses(cls)
