"""Posterior draws in the forms that users hold them, as one named array."""

import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from bayescheck.core.errors import InputError
from bayescheck.core.sample import as_numbers
from bayescheck.core.types import Floats

_CHAIN_COLUMNS = ("chain", "chain__", ".chain")
_COUNTER_COLUMNS = ("draw", ".draw", "iteration", ".iteration")
_NOT_MCMC = ("CmdStanMLE", "CmdStanVB", "CmdStanLaplace", "CmdStanPathfinder", "CmdStanGQ")
# Above this share, leaving draws out would visibly bias the estimate.
_MOST_UNUSABLE = 0.01


@dataclass(frozen=True)
class Draws:
    """Values indexed by chain, draw and column. ``names`` is ``None`` for a bare array."""

    values: Floats
    names: tuple[str, ...] | None = None

    @property
    def labels(self) -> Sequence[str]:
        """What to call each column in a message."""
        return self.names or [f"column {i + 1}" for i in range(self.values.shape[2])]

    def select(self, columns: Sequence[int]) -> "Draws":
        """Return these columns, which must hold only finite numbers."""
        values = self.values[..., list(columns)]
        finite = np.isfinite(values).all(axis=(0, 1))
        if not finite.all():
            label = self.labels[columns[int(finite.argmin())]]
            raise InputError(f"The draws of {label} hold missing or infinite values.")
        return Draws(values, self.names and tuple(self.names[i] for i in columns))


def is_path(value: Any) -> bool:
    """Tell a file's name from the other forms of input."""
    return isinstance(value, str | os.PathLike)


def variable_of(name: str) -> str:
    """Return the variable that a column such as ``theta[2,1]`` belongs to."""
    return re.sub(r"\[.*\]$", "", name)


def read_draws(samples: Any) -> Draws:
    """Accept an array, a data frame, a list of either, a dictionary, or an ArviZ or Stan fit."""
    if type(samples).__name__ in _NOT_MCMC:
        raise InputError(
            f"A {type(samples).__name__} holds no MCMC draws of the posterior. Use model.sample()."
        )
    if hasattr(samples, "column_names") and hasattr(samples, "draws"):
        return Draws(samples.draws().swapaxes(0, 1), tuple(samples.column_names))
    if hasattr(samples, "columns"):
        return _from_frame(samples)
    if hasattr(samples, "posterior"):
        return read_draws(samples.posterior)
    if hasattr(samples, "data_vars"):
        return _from_dataset(samples)
    if isinstance(samples, Mapping):
        return _from_variables({k: _numbers(v, k)[None] for k, v in samples.items()})
    if isinstance(samples, list | tuple) and samples and hasattr(samples[0], "columns"):
        return join_chains([_from_frame(frame) for frame in samples])
    if isinstance(samples, list | tuple) and samples and np.ndim(samples[0]) == 2:
        return join_chains([Draws(_numbers(chain, "A chain")[None]) for chain in samples])
    values = _numbers(samples, "samples")
    if not 1 <= values.ndim <= 3 or values.size == 0:
        raise InputError(
            f"samples has shape {values.shape}, not (draws, parameters) or "
            "(chains, draws, parameters)."
        )
    if values.ndim < 3:
        return Draws(values.reshape(1, len(values), -1))
    # CmdStanPy and emcee put draws first, ArviZ chains.
    return Draws(values.swapaxes(0, 1) if len(values) > values.shape[1] else values)


def join_chains(chains: Sequence[Draws]) -> Draws:
    """Stack chains that have the same columns and length."""
    if len({(chain.names, chain.values.shape[2]) for chain in chains}) > 1:
        raise InputError("The chains do not all have the same columns in the same order.")
    if len(lengths := {chain.values.shape[1] for chain in chains}) > 1:
        raise InputError(f"The chains must be equally long, but have {sorted(lengths)} draws.")
    return Draws(np.concatenate([chain.values for chain in chains]), chains[0].names)


def without_unusable(chains: Floats, labels: Sequence[str]) -> tuple[Floats, float]:
    """Replace the few draws that rounding put on a bound by a neighbour; return their share too."""
    rows = chains.reshape(-1, chains.shape[2])
    finite = np.isfinite(rows)
    usable = finite.all(axis=1)
    share = 1 - float(usable.mean())
    if share > _MOST_UNUSABLE:
        failing = ~finite.all(axis=0)
        where = (
            f" ({labels[int(failing.argmax())]})" if failing.sum() == 1 or not failing.all() else ""
        )
        raise InputError(
            f"{share:.1%} of the draws lie on or beyond a parameter's bound{where}. Save the draws "
            "with more digits, and check that they belong to this model."
        )
    if share:
        latest = np.maximum.accumulate(np.where(usable, np.arange(len(rows)), usable.argmax()))
        rows = rows[latest]
    return rows.reshape(chains.shape), share


def _numbers(values: Any, name: str) -> Floats:
    try:
        array = np.ma.asarray(values)
    except ValueError as error:
        raise InputError(f"{name} must have the same number of values in every row.") from error
    if array.dtype.kind in "iuf":
        return np.ma.filled(array.astype(float), np.nan)
    return as_numbers(array.ravel(), name).reshape(array.shape)


def _from_frame(frame: Any) -> Draws:
    names = [str(column) for column in frame.columns]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"The draws have more than one column named {repeated[0]}.")
    columns = dict(zip(names, (frame[column] for column in frame.columns), strict=True))
    for name in columns.keys() & {*_CHAIN_COLUMNS, *_COUNTER_COLUMNS}:
        column = np.asarray(columns[name])
        # A parameter may be called draw, as in football.
        if column.dtype.kind != "f" or not (column % 1).any():
            names.remove(name)
    labels = (name for name in _CHAIN_COLUMNS if name in columns and name not in names)
    chain = next((np.asarray(columns[name]) for name in labels), None)
    if chain is None and "chain" in getattr(getattr(frame, "index", None), "names", ()):
        chain = np.asarray(frame.index.get_level_values("chain"))
    kept = tuple(names)
    if not kept or not len(frame):
        raise InputError("The data frame holds no draws.")
    values = np.column_stack([_numbers(columns[name], name) for name in kept])
    if chain is None:
        return Draws(values[None], kept)
    return join_chains([Draws(values[None, chain == label], kept) for label in np.unique(chain)])


def _from_dataset(dataset: Any) -> Draws:
    variables = {}
    for name, variable in dataset.data_vars.items():
        if not {"chain", "draw"} <= set(variable.dims):
            raise InputError(f"{name} lacks the dimensions chain and draw.")
        variables[name] = _numbers(variable.transpose("chain", "draw", ...).values, name)
    return _from_variables(variables)


def _from_variables(variables: Mapping[str, Floats]) -> Draws:
    """Flatten arrays indexed by chain, draw and more, naming elements from 1 as Stan does."""
    shapes = {array.shape[:2] for array in variables.values()}
    if len(shapes) != 1 or len(shape := shapes.pop()) != 2:
        raise InputError("samples must hold variables that all have the same number of draws.")
    names = tuple(
        f"{name}[{','.join(str(i + 1) for i in index)}]" if index else str(name)
        for name, array in variables.items()
        for index in np.ndindex(array.shape[2:])
    )
    return Draws(np.concatenate([a.reshape(*shape, -1) for a in variables.values()], axis=2), names)
