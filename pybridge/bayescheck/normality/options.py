"""The choices behind a normality check, kept with its result."""

from dataclasses import dataclass

from bayescheck.core.priors import Prior
from bayescheck.engine.settings import Sampling
from bayescheck.normality.hypotheses import DEFAULT_HYPOTHESES, Hypothesis, choose
from bayescheck.normality.practical import Limits


@dataclass(frozen=True, kw_only=True)
class Options:
    """The arguments of ``check_normality`` that do not concern the data."""

    hypotheses: tuple[str, ...]
    priors: dict[str, Prior]
    limits: Limits
    standardize: bool
    sampling: Sampling

    def __post_init__(self) -> None:
        self.models()

    def models(self) -> dict[str, Hypothesis]:
        """Return the null and the alternatives, with their priors."""
        return choose(self.hypotheses, self.priors)

    def call(self, data_arguments: str) -> str:
        """Return the call, with the seed and every option that differs from its default."""
        options = {
            "hypotheses": (list(self.hypotheses), list(DEFAULT_HYPOTHESES)),
            "priors": ({key: f"{p.family}{p.arguments}" for key, p in self.priors.items()}, {}),
            "max_skewness": (self.limits.skewness, Limits.skewness),
            "max_excess_kurtosis": (self.limits.excess_kurtosis, Limits.excess_kurtosis),
            "standardize": (self.standardize, True),
        }
        keywords = self.sampling.written_options(options)
        return f"bayescheck.check_normality({data_arguments}, {keywords})"
