"""Correcting a marginal likelihood for a prior that does not integrate to one."""

import math
from dataclasses import replace

import numpy as np
from bridgestan import StanModel

from bayescheck.bridge.diagnostics import ESS_LIMIT, Caution
from bayescheck.bridge.result import BridgeResult, PriorMass
from bayescheck.core.errors import InputError
from bayescheck.core.types import Floats
from bayescheck_stan.model import log_densities

TOPIC = "Prior mass"
_ADVICE = "A marginal likelihood needs a proper prior for every parameter."
_WORST_RHAT = 1.05
_EXTREME = 1e150


def unchecked_prior_note(restricted: list[str]) -> tuple[Caution, ...]:
    """Point out the parameters whose priors Stan cuts without renormalising."""
    message = (
        f"Bounded, ordered or otherwise constrained: {', '.join(restricted)}. Stan does not "
        "renormalise a prior that a constraint cuts (a half-normal loses log 2, ordered[K] loses "
        "log K!). Unless the program does, pass prior_data to correct for it."
    )
    return (Caution(TOPIC, message),) if restricted else ()


def refuse_flat_tails(prior: StanModel) -> None:
    """Refuse a prior whose mass per decade does not fall far out along some parameter."""
    for index, name in enumerate(prior.param_unc_names()):
        points = np.zeros((4, prior.param_unc_num()))
        points[:, index] = 1e50, -1e50, 1e100, -1e100
        near, far = (log_densities(prior, points) + np.log(np.abs(points[:, index]))).reshape(2, 2)
        if (np.isfinite(far) & (far > near - 1e-3)).any():
            raise InputError(f"The prior is improper: it does not fall off in {name}. {_ADVICE}")


def refuse_runaway_draws(draws: Floats, names: list[str]) -> None:
    """Refuse a prior, such as 1/σ, that only the range of floating-point numbers holds in."""
    sizes = np.abs(draws)
    extreme = ((sizes > _EXTREME) | ((sizes > 0) & (sizes < 1 / _EXTREME))).any(axis=(0, 1))
    if extreme.any():
        raise InputError(
            f"The prior is improper, or too diffuse to measure: draws of {names[extreme.argmax()]} "
            f"run off to zero or infinity. {_ADVICE}"
        )


def corrected(posterior: BridgeResult, prior: BridgeResult) -> BridgeResult:
    """Divide the prior's mass out of a marginal likelihood."""
    found = prior.diagnostics
    if not (found.converged and found.rhat <= _WORST_RHAT and found.ess >= ESS_LIMIT):
        raise InputError(
            f"The prior is improper, or too hard to sample (R-hat {found.rhat:.2f}, effective "
            f"sample size {found.ess:.0f}), so its mass cannot be measured. {_ADVICE} Write "
            "hierarchical priors in non-centred form."
        )
    note = Caution(
        TOPIC,
        "The correction for the prior's mass is valid only if prior_data switch off the whole "
        "likelihood and the missing normaliser is a constant: one that depends on no parameter.",
    )
    return replace(
        posterior,
        logml=posterior.logml - prior.logml,
        mcse_logml=math.hypot(posterior.mcse_logml, prior.mcse_logml),
        runs=tuple(
            replace(
                run,
                logml=run.logml - prior.logml,
                mcse_logml=math.hypot(run.mcse_logml, prior.mcse_logml),
            )
            for run in posterior.runs
        ),
        prior_mass=PriorMass(log_mass=prior.logml, mcse=prior.mcse_logml, diagnostics=found),
        warnings=(
            *posterior.warnings,
            *(Caution(w.topic, f"In measuring the prior: {w.message}") for w in prior.warnings),
        ),
        notes=(*posterior.notes, note),
    )
