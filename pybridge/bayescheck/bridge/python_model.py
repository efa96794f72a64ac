"""Models given as a Python function."""

from collections.abc import Callable
from typing import Any

import numpy as np

from bayescheck.bridge.draws import Draws
from bayescheck.bridge.posterior import Posterior, on_cores
from bayescheck.bridge.transforms import Transform
from bayescheck.core.errors import InputError
from bayescheck.core.types import Floats


def python_posterior(
    draws: Draws,
    log_posterior: Callable[..., Any],
    data: Any,
    cores: int,
    lb: Any = None,
    ub: Any = None,
    param_types: Any = None,
    vectorized: bool = False,
) -> Posterior:
    """Move draws and their log posterior to the unconstrained scale."""
    # Stan's samplers end the names of their own columns in two underscores.
    draws = draws.select([i for i, name in enumerate(draws.labels) if not name.endswith("__")])
    transform = Transform(draws, lb, ub, param_types)
    count, length, width = draws.values.shape
    free = transform.unconstrain(draws.values.reshape(-1, width))
    extra = () if data is None else (data,)

    def evaluate(rows: Floats) -> Floats:
        returned = np.asarray(log_posterior(rows.copy() if vectorized else rows[0], *extra))
        if returned.size != len(rows) or returned.dtype.kind not in "iuf":
            wanted = f"one number for each of {len(rows)} rows" if vectorized else "one number"
            raise InputError(
                f"log_posterior must return {wanted}, not {returned.dtype} of shape "
                f"{returned.shape}."
            )
        return returned.ravel()

    def forgiving(rows: Floats) -> Floats:
        try:
            return evaluate(rows)
        except Exception:  # the model's way to say "impossible"; at a posterior draw it is refused
            if len(rows) == 1:
                return np.array([np.nan])
            return np.concatenate([forgiving(half) for half in np.array_split(rows, 2)])

    def log_density(points: Floats) -> Floats:
        with np.errstate(all="ignore"):
            rows, log_jacobian = transform.constrain(points)
            batches = [rows] if vectorized else rows[:, None]
            return np.concatenate([forgiving(batch) for batch in batches]) + log_jacobian

    # A mistake in the function shows here, with its traceback. The number of rows differs from the
    # number of columns, so that a sum along the wrong axis shows too.
    inside = free[np.isfinite(free).all(axis=1)][: (2 + (width == 2)) if vectorized else 1]
    try:
        if len(inside):
            evaluate(transform.constrain(inside)[0])
    except InputError:
        raise
    except Exception as error:
        given = "a matrix with a draw in each row" if vectorized else "one draw as a NumPy vector"
        raise InputError(
            f"log_posterior, given {given}, raised {type(error).__name__}: {error}"
        ) from error
    chains = free.reshape(count, length, -1)
    return Posterior(chains, on_cores(log_density, cores, "processes"), transform.labels)
