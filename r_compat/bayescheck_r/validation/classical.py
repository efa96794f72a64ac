"""The classical tests of normality against R's."""

from collections.abc import Iterator
from dataclasses import replace

from bayescheck.core.types import Floats
from bayescheck.normality.classical import classical_tests
from bayescheck.normality.sample import standardised
from bayescheck_r.validation.oracle import Oracle
from bayescheck_r.validation.result import APPROXIMATES, OUT_OF_RANGE, Check, compare

TOLERANCE = 1e-6


def classical_checks(oracle: Oracle, name: str, x: Floats) -> Iterator[Check]:
    """Compare the statistic and the p-value of each test that applies at this sample size."""
    case = f"Classical tests: {name}"
    ours = classical_tests(standardised(x, name).z)
    applicable = [key for key, test in ours.items() if test.statistic is not None]
    for key, r in oracle.ask(case, "classical_tests", x=x, tests=applicable).items():
        test, label = ours[key], f"{ours[key].name}, {ours[key].symbol}"
        if r is None:
            yield replace(compare(case, label, test.statistic, None, None), verdict=OUT_OF_RANGE)
            continue
        yield compare(case, label, test.statistic, r["statistic"], TOLERANCE)
        # No formula covers these large p-values, and each side has its own rough table.
        tabulated = key == "lilliefors" or (key == "dip" and x.size <= 8)
        rough = tabulated and (test.p_value or 0) >= 0.1 and (r["p_value"] or 0) > 0.05
        excuse = APPROXIMATES if rough else None
        yield compare(case, f"{test.name}, p", test.p_value, r["p_value"], TOLERANCE, excuse)
