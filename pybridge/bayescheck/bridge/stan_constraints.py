"""A Stan program's constraints, learned by watching its transform, as no interface lists them."""

import re
from collections import defaultdict

import numpy as np
from bridgestan import StanModel

from bayescheck.core.errors import InputError
from bayescheck.core.types import Floats
from bayescheck_stan.model import constrain, unconstrain

# Six digits, summed over thousands of elements, stay well within this.
_ROUNDING = 1e-3


class Constraints:
    """What the transform does to a few fixed points."""

    def __init__(self, model: StanModel) -> None:
        self._model = model
        self._names = model.param_names()
        self._owners = np.array([_variable(name) for name in self._names])
        self._free_owners = np.array([_variable(name) for name in model.param_unc_names()])
        points = np.random.default_rng(0).uniform(-1, 1, (20, model.param_unc_num()))
        values = constrain(model, points)
        # Bounds that depend on other parameters can cross at some of the points.
        accepted = np.isfinite(values).all(axis=1)
        self._points, self._values = points[accepted][:4], values[accepted][:4]

    def refuse_many_to_one(self) -> None:
        """Refuse types such as ``unit_vector``, whose draws hide part of what Stan sampled."""
        lost = np.abs(unconstrain(self._model, self._values) - self._points) > 1e-3
        if lost.size and lost.all(axis=0).any():
            name = self._free_owners[lost.all(axis=0).argmax()]
            raise InputError(
                f"{name} is a unit_vector, or another type whose transform is not one to one, so "
                "bridge sampling cannot use its draws. Declare a vector z with a std_normal() "
                f"prior, and set {name} = z / norm2(z) in transformed parameters."
            )

    def restricted_variables(self) -> list[str]:
        """Return the variables that are not free to take any value: bounded, ordered and so on."""
        restricted = []
        for name in dict.fromkeys(self._free_owners.tolist()) if len(self._points) else ():
            moved, own = self._free_owners == name, self._owners == name
            steps = np.outer([0, 0.5, 1], moved)
            first, middle, last = constrain(self._model, self._points[0] + steps)[:, own]
            straight = np.allclose(middle - first, last - middle, rtol=1e-5, atol=0)
            if not straight or moved.sum() < own.sum():
                restricted.append(name)
        return restricted

    def restored(self, rows: Floats) -> Floats:
        """Return rounded draws with their exact sums back: of simplexes, Cholesky rows and more."""
        rows = rows.copy()
        for line in self._lines() if len(self._points) > 1 else ():
            probes, values = self._values[:, line], rows[:, line]
            for power in (1, 2):
                if np.abs((probes**power).sum(axis=1) - 1).max() < 1e-10:
                    norm = (values**power).sum(axis=1, keepdims=True) ** (1 / power)
                    rows[:, line] = values / np.where(np.abs(norm - 1) < _ROUNDING, norm, 1)
            if np.abs(probes.sum(axis=1)).max() < 1e-10:
                mean = values.mean(axis=1, keepdims=True)
                slight = np.abs(mean) < _ROUNDING * np.abs(values).max(axis=1, keepdims=True)
                rows[:, line] = values - mean * slight
        return rows

    def _lines(self) -> list[list[int]]:
        """Group the columns whose names differ in one index only."""
        lines = defaultdict(list)
        for column, name in enumerate(self._names):
            for index in re.finditer(r"\.\d+", name):
                lines[name[: index.start()], name[index.end() :]].append(column)
        return list(lines.values())


def _variable(name: str) -> str:
    return re.split(r"[.:]", name)[0]
