"""Asking R, and how far a Monte Carlo answer may stray."""

import math
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from scipy import special

from bayescheck_r import session
from bayescheck_r.rstan_models import compiled

# Two right answers are further apart than this once in 16,000 comparisons.
STANDARD_ERRORS = 4


@dataclass
class Oracle:
    """Puts questions to a live R, and keeps each answer under its case's name."""

    seed: int
    answers: dict[str, Any] = field(default_factory=dict)

    def ask(
        self, case: str, function: str, programs: dict[str, Path] | None = None, **arguments: Any
    ) -> Any:
        """Call a function of ``rcode/``, which gets ``programs`` compiled, as ``models``."""
        if programs:
            arguments["models"] = {name: compiled(path) for name, path in programs.items()}
            print(f"Running rstan: {case} ...", file=sys.stderr)
        session.call("set.seed", seed=self.seed)
        self.answers[case] = session.call(function, **arguments)
        return self.answers[case]


def joint_tolerance(ours: float, *theirs: float | None, batches: int | None = None) -> float | None:
    """Return four joint standard errors; ``None`` if R could not give its own.

    An error measured from a few ``batches`` gets the Student-t quantile of the same probability.
    """
    known = [error for error in theirs if error is not None]
    if len(known) < len(theirs):
        return None
    tail = special.ndtr(-STANDARD_ERRORS)
    factor = -special.stdtrit(batches - 1, tail) if batches else STANDARD_ERRORS
    return math.hypot(STANDARD_ERRORS * ours, factor * math.hypot(*known))
