"""The mixture t-test's two models."""

import functools
import math
from collections.abc import Sequence
from typing import Any

from bayescheck.core.priors import Prior
from bayescheck.engine.parameters import POSITIVE, UNIT, Parameter
from bayescheck.engine.points import Points, Rules
from bayescheck.engine.posterior import Posterior, Problem
from bayescheck.mixtures import geometry

DEFAULT_SCALE = math.sqrt(2) / 2

_GROUP = (
    Parameter("theta", Prior.normal(0.5, 0.1), UNIT),
    Parameter("d", Prior.normal(0, math.sqrt(2)), POSITIVE),
    Parameter("sigma", Prior.gamma(2, 1), POSITIVE, is_scale=True),
)


def posterior_of(groups: Sequence[Rules], scale: float | None) -> Posterior:
    """Return H1's posterior with delta ~ Cauchy(0, ``scale``), or H0's where there is no scale."""
    delta = Parameter("delta", Prior.cauchy(0, scale or DEFAULT_SCALE))
    shared = [*(p for p in _GROUP for _ in groups), Parameter("m", Prior.normal(0, 1))]

    def sample_data(first: Points, second: Points) -> dict[str, Any]:
        data: dict[str, Any] = {"has_effect": int(scale is not None), **delta.stan_data}
        for number, group in enumerate((first, second), 1):
            data |= {
                f"N{number}": group.x.size,
                f"x{number}": group.x,
                f"weight{number}": group.weight,
            }
        return data

    return Posterior(
        Problem(
            "mixture_ttest",
            shared if scale is None else [*shared, delta],
            groups,
            sample_data,
            functools.partial(geometry.starts, has_effect=scale is not None),
            geometry.CHARTS,
        )
    )
