"""The normality check's error over seeds, on the reference cases of the tests."""

import json
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed

from bayescheck.normality.evidence import fit_models
from timing import print_table

CASES = Path(__file__).parents[1] / "tests/cases/normality"
SEEDS = 60


def errors(name, expected):
    """Return each hypothesis's RMS and largest error, and its actual and reported spread."""
    x, hypotheses = np.loadtxt(CASES / f"{name}.csv", skiprows=1), list(expected["log_bf10"])
    runs = [fit_models(x, hypotheses=hypotheses, seed=seed) for seed in range(SEEDS)]
    logml, mcse = np.array([[(f.logml, f.mcse_logml) for f in run.values()] for run in runs]).T
    off = logml[1:] - logml[0] - np.array(list(expected["log_bf10"].values()))[:, None]
    reported = np.hypot(mcse[1:], mcse[0]).mean(axis=1)
    return (
        np.sqrt(np.mean(off**2, axis=1)),
        np.abs(off).max(axis=1),
        off.std(axis=1, ddof=1),
        reported,
    )


def main():
    cases = json.loads((CASES / "expected.json").read_text())
    rms, largest, spread, reported = np.transpose(
        Parallel(-1)(delayed(errors)(*c) for c in cases.items()), (1, 2, 0)
    )
    ratio = reported / spread
    rows = (
        [
            f"`{hypothesis}`",
            f"{np.median(rms[h]):.4f}",
            f"{rms[h].max():.4f}",
            f"{spread[h].max():.4f}",
            f"{largest[h].max():.3f}",
            f"{ratio[h].min():.2f} to {ratio[h].max():.2f}",
        ]
        for h, hypothesis in enumerate(next(iter(cases.values()))["log_bf10"])
    )
    print_table(
        f"Error in log BF10, {len(cases)} reference cases, {SEEDS} seeds each",
        [
            "Hypothesis",
            "RMSE, median case",
            "RMSE, worst case",
            "SD over seeds, worst case",
            "Worst single run",
            "Reported ÷ actual",
        ],
        rows,
    )


if __name__ == "__main__":
    main()
