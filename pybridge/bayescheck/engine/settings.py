"""How a built-in model is sampled."""

import numbers
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from bayescheck.core.errors import InputError
from bayescheck.core.types import DEFAULT_SEED
from bayescheck.engine.posterior import Posterior
from bayescheck.engine.sampler import Evidence

Sampler = Literal["adaptive", "nuts"]
DEFAULT_TARGET_ERROR, LEAST_TARGET_ERROR = 0.007, 0.0005
# A robustness curve refits a model at these multiples of a prior's scale, to this error.
SCALE_FACTORS = 4 ** np.linspace(-1, 1, 7)
ROBUSTNESS_ERROR = 0.03


@dataclass(frozen=True)
class Sampling:
    """The sampler, the Monte Carlo error wanted of each log marginal likelihood, and the seed."""

    sampler: Sampler = "adaptive"
    target_error: float = DEFAULT_TARGET_ERROR
    seed: int = DEFAULT_SEED

    def __post_init__(self) -> None:
        if self.sampler not in ("adaptive", "nuts"):
            raise InputError(f"sampler must be 'adaptive' or 'nuts', not {self.sampler!r}.")
        if not LEAST_TARGET_ERROR <= self.target_error <= 0.1:
            raise InputError(f"target_error must be from 0.0005 to 0.1, not {self.target_error}.")
        if not isinstance(self.seed, numbers.Integral) or self.seed < 0:
            raise InputError(f"seed must be a whole number, 0 or more, not {self.seed!r}.")
        object.__setattr__(self, "seed", int(self.seed))

    def generator(self, purpose: str) -> np.random.Generator:
        """Return a stream of its own for each purpose, so that one model never moves another."""
        return np.random.default_rng([self.seed, zlib.crc32(purpose.encode())])

    def written_options(self, others: Mapping[str, tuple[object, object]]) -> str:
        """Write as keywords the seed, and each (value, default) pair that differs."""
        options = {
            **others,
            "sampler": (self.sampler, Sampling.sampler),
            "target_error": (self.target_error, Sampling.target_error),
            "seed": (self.seed, None),
        }
        return ", ".join(
            f"{k}={value!r}" for k, (value, usual) in options.items() if value != usual
        )

    def evidence(self, posterior: Posterior, rng: np.random.Generator) -> Evidence:
        """Estimate the model's marginal likelihood with the chosen sampler."""
        if self.sampler == "nuts":
            from bayescheck.engine.nuts import evidence_by_nuts

            return evidence_by_nuts(posterior, rng)
        return posterior.evidence(self.target_error, rng)
