"""The default check on awkward samples: against a second seed, and against brute force."""

import argparse
import time
import warnings
from collections import Counter

import numpy as np
from joblib import Parallel, delayed

import bayescheck
from awkward_data import awkward_sample
from brute_force import normality_evidence
from timing import duration, print_table

# Errors come from 16 scrambles a model, so about one sound pair in 5,000 exceeds this many.
MOST_ERRORS = 4.0


def two_seeds(number):
    """Return a sample's differences in standard errors, its seconds, and what went wrong."""
    name, x = awkward_sample(number)
    try:
        with warnings.catch_warnings(action="error"):
            start = time.process_time()
            first, second = (bayescheck.check_normality(x, seed=seed) for seed in (1, 2))
            seconds = (time.process_time() - start) / 2
    except Exception as error:
        print(f"sample {number} ({name}, n = {x.size}): {error!r}")
        return [], np.nan, "crash or warning"
    fitted = [model for model, value in first.log_bf10.items() if value is not None]
    scores = [
        (first.log_bf10[model] - second.log_bf10[model])
        / np.hypot(first.mcse[model], second.mcse[model])
        for model in fitted
    ]
    for model, score in zip(fitted, scores, strict=True):
        if abs(score) > MOST_ERRORS:
            print(f"sample {number} ({name}, n = {x.size}), {model}: {score:.1f} errors apart")
    values = [*scores, *(result.practical.log_bf for result in (first, second) if result.practical)]
    return scores, seconds, None if np.isfinite(values).all() else "non-finite value"


def against_brute_force(number):
    """Return each model's difference from brute force, and that difference's standard error."""
    name, x = awkward_sample(number, largest=300)
    rng, differences = np.random.default_rng(number), []
    for model, fit in bayescheck.check_normality(x).fits.items():
        logml, error = normality_evidence(x, model, rng)
        differences.append((fit.logml - logml, np.hypot(error, fit.mcse_logml)))
        if abs(differences[-1][0]) > MOST_ERRORS * differences[-1][1]:
            print(f"sample {number} ({name}, n = {x.size}), {model}: {differences[-1]}")
    return differences


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=2000)
    parser.add_argument("--brute-force", type=int, default=54)
    args = parser.parse_args()
    with Parallel(-1) as pool:
        scores, seconds, faults = zip(
            *pool(map(delayed(two_seeds), range(args.samples))), strict=True
        )
        checked = np.concatenate(pool(map(delayed(against_brute_force), range(args.brute_force))))
    scores, faults = np.abs(np.concatenate(scores)), Counter(faults)
    difference, error = checked.T
    rows = [
        ("Samples, n from 3 to 100,000, two seeds each", f"{args.samples:,}"),
        ("Crashes or warnings", faults["crash or warning"]),
        ("Non-finite values", faults["non-finite value"]),
        (
            "Pairs of log BFs over 4 standard errors apart",
            f"{(scores > MOST_ERRORS).sum()} of {scores.size:,}",
        ),
        ("Largest such distance", f"{scores.max():.1f}"),
        ("Actual over reported error", f"{np.sqrt(np.mean(scores**2)):.2f}"),
        (
            "CPU time, median and 99th percentile",
            ", ".join(map(duration, np.nanquantile(seconds, [0.5, 0.99]))),
        ),
        ("Samples against brute force, n from 3 to 300", args.brute_force),
        (
            "Log evidences over 4 standard errors from it",
            f"{(abs(difference) > MOST_ERRORS * error).sum()} of {error.size}",
        ),
        (
            "Difference from it, RMS and largest",
            f"{np.sqrt(np.mean(difference**2)):.4f}, {abs(difference).max():.3f}",
        ),
    ]
    print_table("Awkward samples", ["", "Result"], rows)


if __name__ == "__main__":
    main()
