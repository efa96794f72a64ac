"""Bridge sampling for Stan programs, from whichever of program, data and draws the user has."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from bridgestan import StanModel

from bayescheck.bridge import prior_mass
from bayescheck.bridge.diagnostics import Caution, Diagnostics
from bayescheck.bridge.draws import Draws, is_path, read_draws
from bayescheck.bridge.estimator import Settings
from bayescheck.bridge.result import BridgeResult, Repetition
from bayescheck.bridge.stan_constraints import Constraints
from bayescheck.bridge.stan_draws import parameter_draws, refuse_foreign_columns, stan_posterior
from bayescheck.bridge.stan_output import (
    csv_paths,
    find_data,
    find_program,
    header_of,
    read_stan_csv,
)
from bayescheck.core.errors import InputError
from bayescheck.core.sample import checksum
from bayescheck_stan import nuts
from bayescheck_stan.errors import StanError, ToolchainError
from bayescheck_stan.library import PathLike
from bayescheck_stan.model import load_model, log_densities

# Marginal likelihoods need more draws than posterior means do.
DEFAULT_SAMPLING = {"chains": 4, "iter_sampling": 2500}


@dataclass(frozen=True)
class _Program:
    path: Path
    include_paths: tuple[PathLike, ...]

    def load(self, data: Any, seed: int) -> StanModel:
        if is_path(data) and not Path(data).is_file():
            raise InputError(f"There is no .json file of data at {data}.")
        if is_path(data) and not str(data).endswith(".json"):
            raise InputError(f"{data} is no .json file. R's dump format is not read: convert it.")
        if not (data is None or is_path(data) or isinstance(data, Mapping)):
            raise InputError(
                f"Stan's data must be a dictionary or a file, not {type(data).__name__}."
            )
        try:
            return load_model(self.path, data, self.include_paths, seed)
        except TypeError as error:
            raise InputError(f"Stan's data must be numbers and arrays of them: {error}") from error

    def sample(self, data: Any, options: Mapping[str, Any]) -> Draws:
        return read_draws(nuts.sample(self.path, data, include_paths=self.include_paths, **options))


def bridge_stan(
    samples: Any,
    *,
    data: Any,
    settings: Settings,
    cores: int,
    model: Any = None,
    prior_data: Any = None,
    include_paths: Sequence[PathLike] = (),
    sampling: Mapping[str, Any] | None = None,
) -> BridgeResult:
    """Estimate a Stan program's marginal likelihood. The arguments are ``bridge_sampler``'s."""
    options = {**DEFAULT_SAMPLING, "seed": settings.seed, **(sampling or {})}
    draws, seed = None, options["seed"]
    if _is_program(samples):
        if model is not None:
            raise InputError("Give the Stan program once: as samples, or as model with draws.")
        model = samples
    else:
        paths = csv_paths(samples)
        draws = read_stan_csv(paths) if paths else read_draws(samples)
        if header := header_of(samples):
            seed = int(header.setting("seed", str(seed)))
        if data is None and not isinstance(model, StanModel):
            data = find_data(header)
        model = find_program(header) if model is None else model

    if isinstance(model, StanModel):
        if draws is None or data is not None or prior_data is not None:
            raise InputError(
                "A StanModel holds its own data and comes with draws. To sample, or to use data "
                "or prior_data, give the path of the Stan program instead."
            )
        program, loaded, name = None, model, model.name().removesuffix("_model")
    else:
        program = _program(model, include_paths)
        loaded, name = program.load(data, seed), program.path.stem
    if loaded.param_unc_num() == 0:
        if draws:
            refuse_foreign_columns(draws, loaded)
        return replace(_without_parameters(loaded, settings), name=name)
    constraints = Constraints(loaded)
    constraints.refuse_many_to_one()

    prior = None
    if program and prior_data is not None:
        prior = _measure_prior(program, prior_data, loaded, options, settings, cores)
    if draws is None:
        assert program
        draws = program.sample(data, options)
    result = replace(_estimate(draws, loaded, constraints, settings, cores), name=name)
    if prior:
        return prior_mass.corrected(result, prior)
    note = prior_mass.unchecked_prior_note(constraints.restricted_variables())
    return replace(result, notes=result.notes + note)


def _is_program(value: Any) -> bool:
    if is_path(value):
        return Path(value).suffix == ".stan"
    return isinstance(value, StanModel) or hasattr(value, "stan_file")


def _program(model: Any, include_paths: Sequence[PathLike]) -> _Program:
    path = getattr(model, "stan_file", model)
    if not is_path(path):
        raise InputError(
            "The model must be a function, the path of a Stan program, a CmdStanModel made from "
            f"one, or a bridgestan.StanModel, not {type(model).__name__}."
        )
    folders: list[Any] = []
    for given in (include_paths, getattr(model, "_stanc_options", {}).get("include-paths", ())):
        folders += [given] if is_path(given) else given
    return _Program(Path(path), tuple(folders))


def _estimate(
    draws: Draws, model: StanModel, constraints: Constraints, settings: Settings, cores: int
) -> BridgeResult:
    result = stan_posterior(draws, model, constraints, cores).estimate(settings)
    flags = draws.values[..., [name == "divergent__" for name in draws.labels]]
    if divergent := np.count_nonzero(flags):
        message = f"{divergent:,} of {flags.size:,} transitions diverged: the draws may be biased."
        return replace(result, warnings=(*result.warnings, Caution("Divergences", message)))
    return result


def _measure_prior(
    program: _Program,
    prior_data: Any,
    posterior: StanModel,
    options: Mapping[str, Any],
    settings: Settings,
    cores: int,
) -> BridgeResult:
    prior = program.load(prior_data, settings.seed + 1)
    if differing := sorted({*prior.param_names()} ^ {*posterior.param_names()}):
        raise InputError(
            "prior_data must leave the program with the same parameters as data do, but only one "
            f"has {differing[0]}. Keep the number of groups, and skip the likelihood with a switch "
            "in the data: if (!prior_only) { ... }."
        )
    points = np.random.default_rng(0).uniform(-1, 1, (5, prior.param_unc_num()))
    with_data, without = log_densities(posterior, points), log_densities(prior, points)
    if np.isfinite(with_data).any() and np.array_equal(with_data, without):
        raise InputError("prior_data give the same density as data: they switch nothing off.")
    prior_mass.refuse_flat_tails(prior)
    try:
        # A seed of its own keeps the two estimates' errors independent.
        draws = program.sample(prior_data, {**options, "seed": settings.seed + 1})
    except ToolchainError:
        raise
    except StanError as error:
        raise InputError(f"The prior cannot be sampled, so it may be improper. {error}") from error
    prior_mass.refuse_runaway_draws(parameter_draws(draws, prior), prior.param_names())
    settings = replace(settings, seed=settings.seed + 1)
    try:
        return _estimate(draws, prior, Constraints(prior), settings, cores)
    except InputError as error:
        raise InputError(f"The prior cannot be measured, so it may be improper. {error}") from error


def _without_parameters(model: StanModel, settings: Settings) -> BridgeResult:
    """A point hypothesis has nothing to integrate over: its likelihood is the answer."""
    logml, nothing = float(log_densities(model, np.empty((1, 0)))[0]), np.empty(0)
    if not math.isfinite(logml):
        raise InputError("The program has no parameters, and gives its data zero probability.")
    exact = Diagnostics(
        converged=True,
        restarted=False,
        rhat=1.0,
        ess=math.inf,
        pareto_k=None,
        mismatch=0.0,
        zero_density_share=0.0,
    )
    return BridgeResult(
        logml=logml,
        mcse_logml=0.0,
        method="exact",
        repetitions=1,
        runs=(Repetition(logml=logml, mcse_logml=0.0, niter=0),),
        diagnostics=exact,
        warnings=(),
        niter=0,
        chains=0,
        draws=0,
        dimension=0,
        neff=0.0,
        evaluations=1,
        seed=settings.seed,
        checksum=checksum(),
        q11=nothing,
        q12=nothing,
        q21=nothing,
        q22=nothing,
    )
