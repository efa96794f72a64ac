"""Draws of a Stan program's variables, checked against it and moved to the unconstrained scale."""

import functools
import re

import numpy as np
from bridgestan import StanModel

from bayescheck.bridge.draws import Draws
from bayescheck.bridge.posterior import Posterior, on_cores
from bayescheck.bridge.stan_constraints import Constraints
from bayescheck.core.errors import InputError
from bayescheck.core.types import Floats
from bayescheck_stan.model import log_densities, unconstrain

_CHECKED_DRAWS = 40


def stan_posterior(
    draws: Draws, model: StanModel, constraints: Constraints, cores: int
) -> Posterior:
    """Match columns to parameters by name, and check ``lp__`` where the draws have it."""
    values = parameter_draws(draws, model)
    rows = values.reshape(-1, values.shape[2])
    free = unconstrain(model, constraints.restored(rows))
    usable = np.flatnonzero(np.isfinite(free).all(axis=1))
    if "lp__" in draws.labels and usable.size:
        some = usable[:: -(-usable.size // _CHECKED_DRAWS)]
        recorded = draws.values[..., draws.labels.index("lp__")].ravel()[some]
        _check_against_lp(model, constraints, rows[some], recorded)
    # BridgeStan's own builds are not thread-safe unless they were made to be.
    threaded = "STAN_THREADS=false" not in model.model_info()
    density = on_cores(functools.partial(log_densities, model), cores if threaded else 1, "threads")
    return Posterior(free.reshape(*values.shape[:2], -1), density, model.param_unc_names())


def parameter_draws(draws: Draws, model: StanModel) -> Floats:
    """Return the draws of the program's parameters, in its own order."""
    wanted, width = model.param_names(), draws.values.shape[2]
    if draws.names is None:
        widths = (model.param_num(include_tp=True, include_gq=gq) for gq in (False, True))
        if width not in (len(wanted), *widths):
            raise InputError(
                f"The draws have {width} unnamed columns, but the program has {len(wanted)} "
                "parameters. Give the fit itself, a data frame with named columns, or "
                "constrained draws in the order of model.param_names()."
            )
        return draws.select(range(len(wanted))).values
    columns = {_dotted(name): column for column, name in enumerate(draws.names)}
    keys = dict.fromkeys(map(_dotted, wanted))
    variables = {key.partition(".")[0] for key in keys}
    missing = [key for key in keys if key not in columns]
    extra = [key for key in columns if key.partition(".")[0] in variables and key not in keys]
    if missing or extra:
        has, lacks = ("program has", "draws do") if missing else ("draws have", "program does")
        raise InputError(
            f"The {has} {', '.join((missing or extra)[:5])} and the {lacks} not, so the program or "
            "the data do not belong to these draws."
        )
    return draws.select([columns[key] for key in keys]).values


def refuse_foreign_columns(draws: Draws, model: StanModel) -> None:
    """Refuse draws of variables that a program without parameters cannot have produced."""
    own = set(map(_dotted, model.param_names(include_tp=True, include_gq=True)))
    if foreign := [n for n in draws.labels if not n.endswith("__") and _dotted(n) not in own]:
        raise InputError(
            f"The draws have {', '.join(foreign[:5])}, and the program has no parameters, so the "
            "program or the data do not belong to these draws."
        )


def _dotted(name: str) -> str:
    """Write ``m[2,3]`` as ``m.2.3``, as Stan itself does."""
    return re.sub(r"[\[\],:. ]+", ".", name).rstrip(".")


def _check_against_lp(
    model: StanModel, constraints: Constraints, rows: Floats, recorded: Floats
) -> None:
    """The sampler's ``lp__`` drops constants, and must otherwise be our log density."""

    def density(values: Floats) -> Floats:
        return log_densities(model, unconstrain(model, constraints.restored(values)))

    def spread(differences: Floats) -> float:
        finite = differences[np.isfinite(differences)]
        return float(np.quantile(np.abs(finite - np.median(finite)), 0.8)) if finite.size else 0.0

    ours = density(rows)
    gap = spread(ours - recorded)
    allowed = 1e-4 + np.abs(recorded).max() * _relative_rounding(recorded)
    if gap <= allowed:
        return
    jitter = _relative_rounding(rows) * np.random.default_rng(0).uniform(-1, 1, rows.shape)
    blur = spread(density(rows * (1 + jitter)) - ours)
    if gap > allowed + 5 * blur:
        raise InputError(
            "The program or the data do not belong to this fit: their log density differs from "
            f"the fit's lp__ by more than a constant (it varies by {gap:.2g} between draws)."
        )
    if gap > allowed + 0.3:
        raise InputError(
            "The draws were saved with too few digits to resolve this posterior. Sample again "
            "with sig_figs=17."
        )


def _relative_rounding(values: Floats) -> float:
    """Return the most that saving these numbers as text can have changed them, relatively."""
    mantissas = (np.format_float_scientific(abs(v)).partition("e")[0] for v in values.flat[:200])
    # Single precision, which some formats use, holds seven digits however many are printed.
    single = np.array_equal(values, values.astype(np.float32))
    return 5 * 10.0 ** -min(max(map(len, mantissas)) - 1, 7 if single else 10)
