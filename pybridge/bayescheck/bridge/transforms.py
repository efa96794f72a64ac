"""Maps between bounded, simplex and circular parameters and the real line."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from scipy.special import log_softmax, ndtr, ndtri

from bayescheck.bridge.draws import Draws, variable_of
from bayescheck.core.errors import InputError
from bayescheck.core.types import Floats

PARAMETER_TYPES = ("real", "simplex", "circular")
# Weights saved with four decimals still count as summing to one.
_SUM_TOLERANCE = 1e-3


class _Block(Protocol):
    def unconstrain(self, values: Floats) -> Floats: ...

    def constrain(self, free: Floats) -> tuple[Floats, Floats]:
        """Return the parameters, and log Jacobian terms that sum along each row."""


@dataclass(frozen=True)
class _Interval:
    """A log for one bound and a probit for two."""

    lower: float
    upper: float

    def unconstrain(self, values: Floats) -> Floats:
        above, below = values - self.lower, self.upper - values
        if np.isinf(self.lower) or np.isinf(self.upper):
            return values if self.lower == -self.upper else np.log(np.minimum(above, below))
        # Measuring from the nearer bound keeps precision at both ends.
        nearer = ndtri(np.minimum(above, below) / (self.upper - self.lower))
        return np.where(above < below, nearer, -nearer)

    def constrain(self, free: Floats) -> tuple[Floats, Floats]:
        if np.isinf(self.lower) and np.isinf(self.upper):
            return free, np.zeros_like(free)
        if np.isinf(self.upper):
            return self.lower + np.exp(free), free
        if np.isinf(self.lower):
            return self.upper - np.exp(free), free
        width = self.upper - self.lower
        gap = width * ndtr(-np.abs(free))
        values = np.where(free < 0, self.lower + gap, self.upper - gap)
        return values, np.log(width / np.sqrt(2 * np.pi)) - free**2 / 2


@dataclass(frozen=True)
class _Circle:
    """One turn as an interval, cut open opposite the draws' mean direction."""

    start: float
    period: float
    cut: float

    def unconstrain(self, values: Floats) -> Floats:
        return _Interval(0, self.period).unconstrain((values - self.cut) % self.period)

    def constrain(self, free: Floats) -> tuple[Floats, Floats]:
        turned, log_jacobian = _Interval(0, self.period).constrain(free)
        return self.start + (turned + self.cut - self.start) % self.period, log_jacobian


class _Simplex:
    """Log ratios to the last weight. The Jacobian is the product of all the weights."""

    def unconstrain(self, values: Floats) -> Floats:
        return np.log(values[:, :-1]) - np.log(values[:, -1:])

    def constrain(self, free: Floats) -> tuple[Floats, Floats]:
        log_weights = log_softmax(np.pad(free, ((0, 0), (0, 1))), axis=1)
        return np.exp(log_weights), log_weights


class Transform:
    """The map for a whole parameter vector, checked against the draws."""

    def __init__(self, draws: Draws, lb: Any, ub: Any, param_types: Any) -> None:
        rows = draws.values.reshape(-1, draws.values.shape[2])
        types = _per_column("param_types", param_types, "real", draws)
        lowers, uppers = _bounds("lb", lb, -np.inf, draws), _bounds("ub", ub, np.inf, draws)
        self._blocks: list[tuple[list[int], _Block]] = []
        self.labels: list[str] = []  # of the unconstrained coordinates
        weights: list[int] = []
        for column, (label, kind, lower, upper, values) in enumerate(
            zip(draws.labels, types, lowers, uppers, rows.T, strict=True)
        ):
            if kind == "simplex":
                _check_column(label, values, max(lower, 0), min(upper, 1))
                weights.append(column)
                sums_to_one = np.abs(rows[:, weights].sum(axis=1) - 1).max() < _SUM_TOLERANCE
                more = "simplex" in types[column + 1 :] and rows[:, types.index(kind, column + 1)]
                # A next weight that is always tiny belongs to this simplex still.
                if sums_to_one and (more is False or np.max(more) > _SUM_TOLERANCE):
                    self._blocks.append((weights, _Simplex()))
                    self.labels += [draws.labels[i] for i in weights[:-1]]
                    weights = []
                continue
            if kind not in PARAMETER_TYPES:
                raise InputError(f"param_types must be among {PARAMETER_TYPES}, not {kind!r}.")
            _check_column(label, values, lower, upper)
            block = (
                _Interval(lower, upper) if kind == "real" else _circle(label, values, lower, upper)
            )
            self._blocks.append(([column], block))
            self.labels.append(label)
        if weights:
            raise InputError(
                f"The simplex {', '.join(draws.labels[i] for i in weights)} does not sum to one in "
                "every draw. Give all of its weights."
            )

    def unconstrain(self, rows: Floats) -> Floats:
        """Map parameter vectors to real space. A value on its bound becomes infinite."""
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.hstack([block.unconstrain(rows[:, at]) for at, block in self._blocks])

    def constrain(self, free: Floats) -> tuple[Floats, Floats]:
        """Return the parameter vectors, and the log Jacobian determinant at each."""
        rows = np.empty((len(free), sum(len(columns) for columns, _ in self._blocks)))
        log_jacobian, start = np.zeros(len(free)), 0
        for columns, block in self._blocks:
            stop = start + len(columns) - isinstance(block, _Simplex)
            rows[:, columns], terms = block.constrain(free[:, start:stop])
            log_jacobian += terms.sum(axis=1)
            start = stop
        return rows, log_jacobian


def _circle(label: str, values: Floats, lower: float, upper: float) -> _Circle:
    if np.isfinite(upper - lower):
        start, period = lower, upper - lower
    elif np.ptp(values) > 2 * np.pi * (1 + 1e-4):
        raise InputError(
            f"The angle {label} spans {np.ptp(values):.4g}, more than one turn in radians. "
            "Give its period with lb and ub, such as 0 and 360, or wrap its draws into one turn."
        )
    else:
        start, period = -np.pi if values.min() < 0 else 0.0, 2 * np.pi
    direction = np.angle(np.exp(2j * np.pi * values / period).sum()) / (2 * np.pi)
    return _Circle(start, period, float(direction + 0.5) * period)


def _check_column(label: str, values: Floats, lower: float, upper: float) -> None:
    least, most = values.min(), values.max()
    if not lower < upper:
        raise InputError(f"The lower bound of {label} ({lower}) is not below its upper ({upper}).")
    if least < lower or most > upper:
        raise InputError(
            f"The draws of {label} run from {least:g} to {most:g}, outside its bounds "
            f"({lower:g}, {upper:g})."
        )
    if least == most:
        raise InputError(f"{label} is constant in the draws. Leave it out of them.")
    # Large continuous values saved with few digits are whole numbers too.
    if most - least < 1e5 and (values == np.round(values)).all():
        raise InputError(
            f"{label} is discrete: its draws are all whole numbers. Bridge sampling needs "
            "continuous parameters, so sum it out of the log posterior."
        )


def _bounds(option: str, given: Any, default: float, draws: Draws) -> list[float]:
    values = _per_column(option, given, default, draws)
    try:
        return [default if value is None else float(value) for value in values]
    except (TypeError, ValueError) as error:
        raise InputError(f"{option} must hold numbers: {error}.") from error


def _per_column(option: str, given: Any, default: Any, draws: Draws) -> list[Any]:
    """Spread an option given once, by position or by name over the columns."""
    size = draws.values.shape[2]
    if hasattr(given, "to_dict") and all(isinstance(key, str) for key in given.to_dict()):
        given = given.to_dict()  # a labelled pandas Series goes by name
    if isinstance(given, Mapping):
        names = draws.names or [""] * size
        keys = [(name, i, variable_of(name)) for i, name in enumerate(names)]
        if unknown := set(given).difference(*keys):
            known = f"are {', '.join(names[:20])}" if draws.names else "have no names"
            raise InputError(f"{option} names {unknown.pop()!r}, but the columns {known}.")
        return [next((given[key] for key in own if key in given), default) for own in keys]
    if np.ndim(given) == 0:
        return [default if given is None else given] * size
    if len(given) != size:
        raise InputError(f"{option} has {len(given)} entries for {size} column(s) of draws.")
    return list(given)
