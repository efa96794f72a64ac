"""The normality check and the mixture t-test against rstan and bridgesampling."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import bayescheck
from bayescheck.core.types import Floats
from bayescheck.engine.fit import ModelFit
from bayescheck.normality.hypotheses import THESIS_HYPOTHESES
from bayescheck_r.rstan_models import TEXTBOOK, THESIS_FILES
from bayescheck_r.validation.oracle import Oracle, joint_tolerance
from bayescheck_r.validation.result import AGREES, MISSES_MODE, TOO_NOISY, Check, compare

# A chain that reproduces less of the posterior than this has missed a mode, or most of one.
FULL_COVERAGE = 0.95
# Agreement within a factor of 2 would not even show that a mirror mode was counted.
WIDEST_TOLERANCE = math.log(2)
_PRINTED_ROUNDING = 0.0005


def normality_checks(
    oracle: Oracle, name: str, x: Floats, original: Path | None = None
) -> Iterator[Check]:
    """Compare the thesis's three Bayes factors for one sample."""
    result = bayescheck.check_normality(x, hypotheses=THESIS_HYPOTHESES, seed=oracle.seed)
    programs = {model: model for model in ("null", *THESIS_HYPOTHESES)}
    case = f"Normality check: {name}"
    answer = _ask(oracle, case, programs, original, "stanModelsAC.RData", x=x)
    yield from _checks(case, result.log_bf10, result.fits, answer)


def ttest_checks(
    oracle: Oracle, name: str, x: Floats, y: Floats, original: Path | None = None
) -> Iterator[Check]:
    """Compare the mixture t-test of two groups."""
    result = bayescheck.mixture_ttest(x, y, seed=oracle.seed)
    programs = {"null": "ttest_null", "alternative": "ttest_alternative"}
    case = f"Mixture t-test: {name}"
    answer = _ask(oracle, case, programs, original, "stanModels.RData", x=x, y=y)
    yield from _checks(case, {"alternative": result.log_bf10}, result.fits, answer)


def _ask(
    oracle: Oracle,
    case: str,
    programs: dict[str, str],
    original: Path | None,
    rdata: str,
    **samples: Floats,
) -> dict[str, Any]:
    paths = {model: TEXTBOOK / f"{program}.stan" for model, program in programs.items()}
    if original is None:
        return {"estimates": oracle.ask(case, "textbook_evidence", paths, **samples)}
    models = {program: model for model, program in programs.items()}
    objects = {name: models[program] for name, program in THESIS_FILES[rdata].items()}
    return oracle.ask(
        case, "original_evidence", paths, script=original, rdata=rdata, objects=objects, **samples
    )


def _checks(
    case: str, log_bf10: Mapping[str, float], fits: Mapping[str, ModelFit], answer: dict[str, Any]
) -> Iterator[Check]:
    estimates = answer["estimates"]
    null = estimates["null"]["all_modes"]
    tolerance = joint_tolerance(fits["null"].mcse_logml, null["error"], batches=null["batches"])
    yield compare(case, "logml, null", fits["null"].logml, null["logml"], tolerance)

    for index, model in enumerate(name for name in estimates if name != "null"):
        our_error = math.hypot(fits[model].mcse_logml, fits["null"].mcse_logml)
        for route in ("one_chain", "all_modes"):
            pair = estimates[model][route], estimates["null"][route]
            logmls = [side["logml"] for side in pair]
            r = None if None in logmls else logmls[0] - logmls[1]
            errors = (side["error"] for side in pair)
            tolerance = joint_tolerance(our_error, *errors, batches=null["batches"])
            label = route.replace("_", " ")
            if route == "one_chain" and "printed" in answer:
                label, printed = "your function", answer["printed"][index]
                # The original takes the log of a Bayes factor that has overflowed.
                r = r if printed in (math.inf, -math.inf) and abs(r or 0) > 700 else printed
                tolerance = tolerance and tolerance + _PRINTED_ROUNDING
            missed = any(side.get("coverage", 1) < FULL_COVERAGE for side in pair)
            quantity = f"log BF10, {model}, {label}"
            noisy = (tolerance or 0) > WIDEST_TOLERANCE
            excuse = TOO_NOISY if noisy and route == "one_chain" else None
            check = compare(
                case, quantity, log_bf10[model], r, tolerance, MISSES_MODE if missed else excuse
            )
            yield replace(check, verdict=TOO_NOISY) if noisy and check.verdict == AGREES else check
