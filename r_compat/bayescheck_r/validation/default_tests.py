"""The default Bayes factors against R's BayesFactor."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, get_args

import bayescheck
from bayescheck.core.types import Alternative, Floats
from bayescheck_r.validation.oracle import Oracle
from bayescheck_r.validation.result import APPROXIMATES, Check, compare

# BayesFactor's own estimate of its integration error is added to this.
LOG_BF_TOLERANCE = 1e-5
NULL_INTERVAL = (-0.1, 0.1)


def ttest_checks(
    oracle: Oracle, name: str, x: Floats, y: Floats, paired: bool = False
) -> Iterator[Check]:
    """Compare the two-sided, one-sided and interval-null t-tests."""
    case = f"{'Paired' if paired else 'Two-sample'} t-test: {name}"
    test = partial(bayescheck.ttest, x, y, paired=paired)
    ours = {**_directed(test), "interval null": test(null_interval=NULL_INTERVAL).log_bf10}
    answer = oracle.ask(case, "default_ttest", x=x, y=y, paired=paired, interval=NULL_INTERVAL)
    return _checks(case, ours, answer)


def correlation_checks(oracle: Oracle, name: str, x: Floats, y: Floats) -> Iterator[Check]:
    """Compare the correlation test, with κ = 1 on both sides."""
    case = f"Correlation: {name}"
    ours = _directed(partial(bayescheck.correlation, x, y))
    return _checks(case, ours, oracle.ask(case, "default_correlation", x=x, y=y))


def regression_checks(oracle: Oracle, name: str, y: Floats, predictors: Floats) -> Iterator[Check]:
    """Compare the regression on all the columns of ``predictors`` with the null model."""
    import pandas as pd

    case = f"Regression: {name}"
    frame = pd.DataFrame(predictors).add_prefix("x")
    result = bayescheck.regression(f"y ~ {' + '.join(frame.columns)}", frame.assign(y=y))
    answer = oracle.ask(case, "default_regression", y=y, predictors=predictors)
    return _checks(case, {"against the null": result.log_bf10}, answer)


def binomial_checks(oracle: Oracle, k: int, n: int) -> Iterator[Check]:
    """Compare the binomial test of 1/2 against a flat prior."""
    case = f"Binomial: {k} of {n}"
    ours = _directed(partial(bayescheck.binomial, k, n))
    return _checks(case, ours, oracle.ask(case, "default_binomial", k=k, n=n))


def _directed(test: Callable[..., Any]) -> dict[str, float]:
    return {side: test(alternative=side).log_bf10 for side in get_args(Alternative)}


def _checks(case: str, ours: dict[str, float], answer: dict[str, Any]) -> Iterator[Check]:
    for label, log_bf10 in ours.items():
        r = answer[label]
        tolerance = LOG_BF_TOLERANCE + (r["error"] or 0)
        excuse = APPROXIMATES if r["approximated"] else None
        yield compare(case, f"log BF10, {label}", log_bf10, r["log_bf"], tolerance, excuse)
        if "exact" in r:
            quantity = f"log BF10, {label}, by integrate()"
            yield compare(case, quantity, log_bf10, r["exact"], LOG_BF_TOLERANCE)
