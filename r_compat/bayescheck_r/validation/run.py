"""``validate``: choose the comparisons, and run them."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from bayescheck.bridge.estimator import whole_number
from bayescheck.core.errors import InputError, suggestion
from bayescheck.core.types import DEFAULT_SEED
from bayescheck_r import session
from bayescheck_r.validation.cases import Comparison, built_in_comparisons, own_comparisons
from bayescheck_r.validation.oracle import Oracle
from bayescheck_r.validation.result import ValidationResult
from bayescheck_r.validation.user_model import StanData, model_checks

# The parts of a validation, and the R packages that each needs.
PARTS = {
    "bridge": ("bridgesampling",),
    "thesis": ("rstan", "bridgesampling"),
    "default": ("BayesFactor",),
    "classical": ("diptest", "moments", "nortest"),
    "model": ("rstan", "bridgesampling"),
}
# rstan needs hours at this size.
MOST_FOR_RSTAN = 100_000
_LARGEST_SEED = 2**31 - 1


def validate(
    x: ArrayLike | None = None,
    y: ArrayLike | None = None,
    *,
    paired: bool = False,
    predictors: Any = None,
    model: str | os.PathLike[str] | None = None,
    data: StanData = None,
    original: str | os.PathLike[str] | None = None,
    only: str | Sequence[str] | None = None,
    seed: int = DEFAULT_SEED,
) -> ValidationResult:
    """Run analyses here and in R, and compare: a row agrees if |ours − R's| ≤ its tolerance.

    R's side is bridgesampling (Gronau, Singmann and Wagenmakers, 2020), rstan, BayesFactor,
    diptest, moments and nortest. With no data or model, the built-in cases run.

    Args:
        x: A sample, for the normality check and the classical tests.
        y: A second group, for the mixture t-test and the default t-test.
        paired: ``x`` and ``y`` are pairs, for the paired t-test and the correlation.
        predictors: A data frame of numbers, for the regression of ``x`` on them.
        model: A Stan program, whose marginal likelihood is compared.
        data: That program's data: a dictionary or a JSON file.
        original: An R script that defines the thesis's functions, to run as R's side.
        only: Some of ``"bridge"``, ``"thesis"``, ``"default"`` and ``"classical"``.
        seed: Seeds both sides.

    >>> validate(only="bridge").passed  # doctest: +SKIP
    True
    """
    if whole_number("seed", seed, 0) > _LARGEST_SEED:
        raise InputError(f"R takes seeds up to {_LARGEST_SEED:,}, not {seed:,}.")
    if data is not None and model is None:
        raise InputError("data is for a Stan program, which is missing. Samples go in x and y.")
    script = _existing(original, "R script")
    sources, comparisons = own_comparisons(x, y, paired, predictors, script)
    if program := _existing(model, "Stan program"):
        comparisons.append(("model", partial(model_checks, program=program, data=data)))
    comparisons = _chosen(comparisons or built_in_comparisons(script), only, script)
    rows = sum(source.rows_used for source in sources)
    if rows > MOST_FOR_RSTAN and "thesis" in dict(comparisons):
        raise InputError(
            f"rstan is too slow for {rows:,} values; the limit is {MOST_FOR_RSTAN:,}. "
            "Validate a subsample, or leave out the part named thesis."
        )

    versions = session.versions(sorted({p for part, _ in comparisons for p in PARTS[part]}))
    oracle = Oracle(int(seed))
    given = {"x": x, "y": y, "predictors": predictors, "data": data}
    literal = {"paired": paired, "model": model, "original": original, "only": only}
    arguments = [f"{name}={name}" for name, value in given.items() if value is not None]
    arguments += [
        f"{name}={os.fspath(value) if isinstance(value, os.PathLike) else value!r}"
        for name, value in literal.items()
        if value
    ]
    return ValidationResult(
        checks=tuple(check for _, checks in comparisons for check in checks(oracle)),
        versions=versions,
        seed=int(seed),
        arguments=", ".join([*arguments, f"seed={seed}"]),
        sources=sources,
    )


def _chosen(
    comparisons: list[Comparison], only: str | Sequence[str] | None, original: Path | None
) -> list[Comparison]:
    offered = list(dict(comparisons))
    wanted = [only] if isinstance(only, str) else only or (["thesis"] if original else offered)
    if original and not ("thesis" in wanted and "thesis" in offered):
        raise InputError("The original functions apply only to a normality check or to two groups.")
    for part in wanted:
        if part not in offered:
            raise InputError(f"This validation has no part {part!r}. {suggestion(part, offered)}")
    return [comparison for comparison in comparisons if comparison[0] in wanted]


def _existing(path: str | os.PathLike[str] | None, kind: str) -> Path | None:
    if path is None:
        return None
    file = Path(path).expanduser().resolve()
    if not file.is_file():
        raise InputError(f"There is no {kind} at {path}.")
    return file
