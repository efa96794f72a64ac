"""The Bayes factor as a function of the prior's scale."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bayescheck.core.types import Floats


@dataclass(frozen=True, kw_only=True)
class Robustness:
    """Log BF10 at increasing scales, which include the one used and the best one.

    ``maximum_at_edge`` says that the Bayes factor is still rising at an end of the range.
    """

    parameter: str
    scales: Floats
    log_bf10: Floats
    scale_used: float
    best_scale: float
    max_log_bf10: float
    maximum_at_edge: bool


def robustness_curve(
    parameter: str, log_bf: Callable[[Floats], Floats], used: float, widest: float
) -> Robustness:
    """Evaluate ``log_bf`` from nearly zero to ``widest``, and close in on its maximum."""
    even = np.linspace(0, widest, 76)[1:]
    scales = np.unique([*np.geomspace(min(1e-4, used), even[0], 20)[:-1], *even, used])
    values = log_bf(scales)
    near, near_values = scales, values
    for _ in range(6):
        best = int(np.argmax(near_values))
        near = np.linspace(near[max(best - 1, 0)], near[min(best + 1, near.size - 1)], 13)
        near_values = log_bf(near)
    scales, first = np.unique(np.append(scales, near[np.argmax(near_values)]), return_index=True)
    values = np.append(values, near_values.max())[first]
    best = int(np.argmax(values))
    return Robustness(
        parameter=parameter,
        scales=scales,
        log_bf10=values,
        scale_used=used,
        best_scale=float(scales[best]),
        max_log_bf10=float(values[best]),
        maximum_at_edge=bool(np.isclose(scales[best], scales[[0, -1]], 1e-3, 0).any()),
    )
