"""Loading a program as a ``bridgestan.StanModel``, and evaluating it at many points at once."""

import contextlib
import ctypes
import functools
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import bridgestan
import numpy as np
import stanio
from numpy.typing import NDArray

from bayescheck_stan.errors import StanProgramError
from bayescheck_stan.library import PROGRAMS, PathLike, library_for

Floats = NDArray[np.float64]
Data = Mapping[str, Any] | PathLike | None

_LOADED: dict[str, bridgestan.StanModel] = {}


def load_model(
    program: PathLike, data: Data = None, include_paths: Sequence[PathLike] = (), seed: int = 1
) -> bridgestan.StanModel:
    """Compile ``program`` if need be and give it ``data``: a mapping, JSON text or a JSON file.

    ``seed`` matters only to a program that draws random numbers in ``transformed data``.
    """
    return _construct(library_for(program, include_paths), data, Path(program).name, seed)


def built_in_program(name: str) -> Path:
    """Return the path of one of the package's own programs."""
    return PROGRAMS / f"{name}.stan"


def load_built_in(name: str, data: Mapping[str, Any]) -> bridgestan.StanModel:
    """Load one of the package's own programs."""
    if name in _LOADED and (model := _with_other_data(_LOADED[name], data)):
        return model
    model = _LOADED[name] = _construct(_built_in_library(name), data, name)
    return model


def log_densities(model: bridgestan.StanModel, points: Floats) -> Floats:
    """Return the log density, constants and Jacobian included, at each unconstrained row.

    A row that Stan rejects gets −∞.
    """
    values = np.full(len(points), -np.inf)
    _for_each_row(
        model,
        "bayescheck_log_densities",
        lambda point: model.log_density(point, propto=False, jacobian=True),
        _as_rows(points, model.param_unc_num()),
        values,
    )
    return values


def constrain(
    model: bridgestan.StanModel,
    points: Floats,
    *,
    include_tp: bool = False,
    include_gq: bool = False,
) -> Floats:
    """Return the program's variables at each unconstrained row; NaN where Stan rejects it."""
    size = model.param_num(include_tp=include_tp, include_gq=include_gq)
    values = np.full((len(points), size), np.nan)
    rng = model.new_rng(model.seed)
    _for_each_row(
        model,
        "bayescheck_constrain",
        lambda row: model.param_constrain(
            row, include_tp=include_tp, include_gq=include_gq, rng=rng
        ),
        _as_rows(points, model.param_unc_num()),
        values,
        *(ctypes.c_bool(include_tp), ctypes.c_bool(include_gq), ctypes.c_void_p(rng.ptr)),
    )
    return values


def unconstrain(model: bridgestan.StanModel, draws: Floats) -> Floats:
    """Return each row of parameters on the unconstrained scale; NaN where Stan rejects it."""
    points = np.full((len(draws), model.param_unc_num()), np.nan)
    rows = _as_rows(draws, model.param_num())
    _for_each_row(model, "bayescheck_unconstrain", model.param_unconstrain, rows, points)
    return points


@functools.cache
def _built_in_library(name: str) -> Path:
    return library_for(built_in_program(name))


def _construct(library: Path, data: Data, name: str, seed: int = 1) -> bridgestan.StanModel:
    try:
        # Libraries are named by their content, so loading one twice is harmless.
        return bridgestan.StanModel(library, data, seed=seed % 2**32, warn=False)
    except (RuntimeError, FileNotFoundError) as error:
        raise StanProgramError(f"The data do not suit {name}: {error}") from error


def _with_other_data(
    loaded: bridgestan.StanModel, data: Mapping[str, Any]
) -> bridgestan.StanModel | None:
    """Reuse a model's ctypes bindings, which take four times as long to make as the model does.

    They fit only a model with as many parameters. Bad data are left for the client to explain.
    """
    text = stanio.dump_stan_json(data)
    handle = loaded.stanlib.bs_model_construct(text.encode(), loaded.seed, None)
    if not handle:
        return None
    model = object.__new__(bridgestan.StanModel)
    vars(model).update(vars(loaded), model=handle, data=text)
    return model if model.param_unc_num() == loaded.param_unc_num() else None


def _as_rows(values: Floats, width: int) -> Floats:
    rows = np.ascontiguousarray(values, dtype=np.float64)
    if rows.ndim != 2 or rows.shape[1] != width:
        raise ValueError(f"Expected rows of {width} values, not an array of shape {rows.shape}.")
    return rows


def _for_each_row(
    model: bridgestan.StanModel,
    entry_point: str,
    one_row: Callable[[Floats], Any],
    rows: Floats,
    out: Floats,
    *options: Any,
) -> None:
    if all_rows := getattr(model.stanlib, entry_point, None):
        handle, source, target = map(
            ctypes.c_void_p, (model.model, rows.ctypes.data, out.ctypes.data)
        )
        all_rows(handle, ctypes.c_size_t(len(rows)), source, target, *options)
        return
    for index, row in enumerate(rows):  # a library built by BridgeStan itself
        with contextlib.suppress(RuntimeError):
            out[index] = one_row(row)
