"""Analyses that return only their Bayes factors, to an error that suits a replicated study."""

from collections.abc import Sequence

from bayescheck.core.types import Floats
from bayescheck.effects.ttest import ttest
from bayescheck.engine.fit import log_bayes_factor
from bayescheck.engine.points import Rules
from bayescheck.engine.settings import Sampling
from bayescheck.mixtures.ttest import mixture_ttest
from bayescheck.normality.evidence import run_models
from bayescheck.normality.hypotheses import NULL, PriorChoices, choose
from bayescheck.normality.sample import collapsed, standardised

# Far below the spread of a log Bayes factor from one sample to the next.
TARGET_ERROR = 0.03


def normality_factors(
    x: Floats, *, hypotheses: Sequence[str], priors: PriorChoices | None = None, seed: int
) -> dict[str, float]:
    """Return each hypothesis's log BF10 as ``log_bf10_NAME``, and their largest error."""
    rules = Rules(collapsed(standardised(x, "The sample"), "The sample"))
    runs = run_models(
        rules, choose(hypotheses, priors), Sampling(target_error=TARGET_ERROR, seed=seed)
    )
    factors = {name: log_bayes_factor(runs[name].fit, runs[NULL].fit) for name in hypotheses}
    logs = {f"log_bf10_{name}": log_bf for name, (log_bf, _) in factors.items()}
    return {**logs, "mcse": max(error for _, error in factors.values())}


def ttest_factors(x: Floats, y: Floats, *, seed: int) -> dict[str, float]:
    """Return the log BF10 of the default t-test and of the mixture t-test."""
    mixture = mixture_ttest(x, y, target_error=TARGET_ERROR, seed=seed)
    return {
        "log_bf10_ttest": ttest(x, y).log_bf10,
        "log_bf10_mixture_ttest": mixture.log_bf10,
        "mcse": mixture.mcse,
    }
