"""What the R package calls through reticulate, which converts plain values and arrays only."""

import re
from typing import Any

from bayescheck.core.errors import InputError
from bayescheck.core.types import Floats
from bayescheck_r.thesis import normality_outcome, ttest_outcome
from bayescheck_r.transcript import Style


def answer(
    analysis: str,
    columns: dict[str, Floats],
    options: dict[str, bool],
    seed: int,
    digits: int,
    scipen: int,
) -> dict[str, Any]:
    """Run ``"normality"`` or ``"ttest"``. Bad input comes back as a message under ``"error"``."""
    style = Style(options["bf10"], options["log"], digits, scipen)
    try:
        if analysis == "normality":
            outcome = normality_outcome(columns["data"], style, options["standardize"], seed)
        else:
            outcome = ttest_outcome(columns["group1Data"], columns["group2Data"], style, seed)
    except InputError as error:
        return {"error": str(error)}
    models = {
        f"H{k}": {
            "name": name,
            "logml": float(fit.logml),
            "mcse_logml": float(fit.mcse_logml),
            "niter": int(fit.niter),
            "draws": {_r_name(key): values for key, values in fit.draws.items()},
        }
        for k, (name, fit) in enumerate(outcome.fits.items())
    }
    return {"text": outcome.text, "warnings": outcome.warnings, "models": models}


def _r_name(name: str) -> str:
    """Write Stan's ``theta.1`` as ``theta[1]``. δ is a vector of one, and loses its index."""
    return re.sub(r"\.(\d+)$", r"[\1]", name)
