"""Measures the normality check itself: its calibration, its power and its verdicts.

python benchmarks/method.py [calibration] [detection] [decisions] [--times 10] [--checkpoint FILE]
"""

import argparse
import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy import special, stats

import bayescheck
from bayescheck.core.types import Floats
from bayescheck.normality.hypotheses import DEFAULT_HYPOTHESES
from bayescheck.studies.analyses import TARGET_ERROR, normality_factors
from bayescheck.studies.populations import mixture, normal, skew_normal
from bayescheck.studies.runner import run_study
from timing import print_table

Run = Callable[..., pd.DataFrame]
Rng = np.random.Generator

MODELS = {"null": 0.5, **dict.fromkeys(DEFAULT_HYPOTHESES, 0.125)}
BINS = (0, 0.02, 0.1, 0.2, 0.4, 0.6, 0.8, 0.9, 0.98, 1)
FALSE_ALARMS = 0.05
# Power is near 1 in large samples, where fewer replications tell as much.
REPLICATIONS = {20: 130, 50: 130, 200: 70, 1000: 30}
NULL_REPLICATIONS = 500
TESTS = ("bayescheck", "Shapiro–Wilk", "Anderson–Darling")


def contaminated(rng: Rng, n: int, share: float, sd: float) -> Floats:
    return rng.normal(0, np.where(rng.random(n) < share, sd, 1))


INSIDE = {
    "Student-t(3)": stats.t(3),
    "Student-t(10)": stats.t(10),
    "Skew-normal, α = 2": functools.partial(skew_normal, alpha=2),
    "Skew-normal, α = 5": functools.partial(skew_normal, alpha=5),
    "Two normals 3 SDs apart, 1:1": functools.partial(mixture, location=1.5),
    "Two normals 3 SDs apart, 3:1": functools.partial(mixture, location=1.5, theta=0.75),
}
OUTSIDE = {
    "Uniform": stats.uniform(),
    "Laplace": stats.laplace(),
    "Lognormal, σ = 0.5": stats.lognorm(0.5),
    "Ex-Gaussian, τ = σ": stats.exponnorm(1),
    "Contaminated, 5% with SD 3": functools.partial(contaminated, share=0.05, sd=3),
    "Three modes 4 SDs apart": lambda rng, n: rng.normal(4 * rng.integers(3, size=n)),
}
# Skewness and excess kurtosis stand in the names; all have one mode.
PRACTICALLY_NORMAL = {
    "Normal (0, 0)": normal,
    "Student-t(30) (0, 0.23)": stats.t(30),
    "Skew-normal, α = 1 (0.14, 0.06)": functools.partial(skew_normal, alpha=1),
    "Gamma(100) (0.20, 0.06)": stats.gamma(100),
    "Contaminated, 1% with SD 2 (0, 0.25)": functools.partial(contaminated, share=0.01, sd=2),
    "Normal rounded to 0.2 SD (0, 0)": lambda rng, n: np.round(rng.normal(0, 5, n)),
    "Student-t(12) (0, 0.75)": stats.t(12),
    "Triangular (0, −0.60)": stats.triang(0.5),
    "Beta(3, 3) (0, −0.67)": stats.beta(3, 3),
    "Weibull(2.4) (0.40, −0.09)": stats.weibull_min(2.4),
}
NOT_NORMAL = {
    "Gamma(10) (0.63, 0.60)": stats.gamma(10),
    "Contaminated, 1% with SD 3 (0, 1.63)": functools.partial(contaminated, share=0.01, sd=3),
}


def from_the_priors(rng: Rng, n: int) -> tuple[Floats, str, bool]:
    """Draw a model, its parameters and data, sharing no code with the Stan programs."""
    model = str(rng.choice(list(MODELS), p=list(MODELS.values())))
    if model in ("mixture", "bimodal"):
        x, skewness, kurtosis, modes = _mixture_from_its_prior(rng, n, model == "bimodal")
    else:
        family = {
            "null": stats.norm,
            "skewed": functools.partial(stats.skewnorm, 0.2 * rng.standard_cauchy()),
            "heavy_tailed": functools.partial(stats.t, 1 / rng.random()),
        }[model]
        population = family(loc=rng.normal(), scale=rng.gamma(2))
        x, (skewness, kurtosis), modes = population.rvs(n, rng), population.stats("sk"), 1
    return x, model, bool(modes == 1 and abs(skewness) <= 0.5 and abs(kurtosis) <= 1)


def _mixture_from_its_prior(rng: Rng, n: int, two_modes: bool) -> tuple[Floats, float, float, int]:
    while True:
        theta, means, sigma = rng.normal(0.5, 0.1), rng.normal(size=2), rng.gamma(2)
        if not 0 < theta < 1:
            continue
        weights = np.array([theta, 1 - theta])
        # Modes lie between the means, so count the peaks there.
        grid = np.linspace(means.min() - 0.01 * sigma, means.max() + 0.01 * sigma, 2000)
        slope = np.diff(
            np.logaddexp(*(np.log(weights) - ((grid[:, None] - means) / sigma) ** 2 / 2).T)
        )
        modes = int(np.sum((slope[:-1] > 0) & (slope[1:] <= 0)))
        if modes == 2 or not two_modes:
            break
    offsets = means - weights @ means
    variance = weights @ offsets**2 + sigma**2
    fourth = weights @ (offsets**4 + 6 * offsets**2 * sigma**2 + 3 * sigma**4)
    x = rng.normal(rng.choice(means, n, p=weights), sigma)
    return x, weights @ offsets**3 / variance**1.5, fourth / variance**2 - 3, modes


def probabilities(x: Floats, model: str, is_practical: bool, *, seed: int) -> dict[str, Any]:
    result = bayescheck.check_normality(x, standardize=False, target_error=TARGET_ERROR, seed=seed)
    return {
        **{f"p_{name}": p for name, p in result.posterior_probabilities.items()},
        **{f"is_{name}": name == model for name in MODELS},
        "p_practical": result.practical.probability,
        "is_practical": is_practical,
    }


def calibration(run: Run) -> None:
    frame = run({"priors": from_the_priors}, {"check": probabilities}, [20, 100], 1500)
    claims = pd.concat(
        pd.DataFrame({"name": name, "p": frame[f"p_{name}"], "true": frame[f"is_{name}"] * 1.0})
        for name in (*MODELS, "practical")
    ).astype({"true": float})
    header = ["Claims", "Mean probability", "Share true", "MC error", "z"]
    for title, chosen in (
        ("posterior model probabilities", claims[claims["name"] != "practical"]),
        ("the probability of practical normality", claims[claims["name"] == "practical"]),
    ):
        groups = chosen.groupby(np.digitize(chosen["p"], BINS[1:-1]))
        print_table(
            f"Calibration of {title} ({len(frame):,} data sets)",
            ["Probability", *header],
            ([f"{BINS[i]:g} to {BINS[i + 1]:g}", *_agreement(group)] for i, group in groups),
        )
    groups = claims.groupby("name", sort=False)
    print_table(
        "Calibration by model", ["Model", *header], ([n, *_agreement(g)] for n, g in groups)
    )


def _agreement(claims: pd.DataFrame) -> list[str]:
    # At most one model is true of a data set, so its claims in a bin add up to one Bernoulli trial.
    p = claims["p"].groupby(level=0).sum()
    error = math.sqrt((p * (1 - p)).sum()) / len(claims)
    stated, observed = claims["p"].mean(), claims["true"].mean()
    z = (observed - stated) / error
    return [f"{len(claims):,}", f"{stated:.3f}", f"{observed:.3f}", f"{error:.3f}", f"{z:.1f}"]


def statistics(x: Floats, *, seed: int) -> dict[str, float]:
    """Return each test's statistic, signed so that large means not normal."""
    factors = normality_factors(x, hypotheses=DEFAULT_HYPOTHESES, seed=seed)
    logs = [factors[f"log_bf10_{name}"] for name in DEFAULT_HYPOTHESES]
    values = (
        special.logsumexp(logs, b=1 / len(logs)),
        -stats.shapiro(x).statistic,
        stats.anderson(x, method="interpolate").statistic,
    )
    return dict(zip(TESTS, values, strict=True))


def detection(run: Run) -> None:
    rng, thresholds, summary = np.random.default_rng(1), [], []
    for n, replications in REPLICATIONS.items():
        cells = run({"normal": normal}, {"tests": statistics}, n, NULL_REPLICATIONS)
        null = cells[list(TESTS)].to_numpy()
        frame = run(INSIDE | OUTSIDE, {"tests": statistics}, n, replications)
        # The first row is the sample itself. The others are bootstrap samples, so that errors
        # include those of the critical values.
        critical = np.quantile(_resampled(null, rng), 1 - FALSE_ALARMS, axis=1)
        power = {
            name: (_resampled(group[list(TESTS)].to_numpy(), rng) > critical[:, None]).mean(axis=1)
            for name, group in frame.groupby("generator", sort=False)
        }
        print_table(
            f"Power (%) at n = {n:,}, from {len(frame) // len(power):,} samples each",
            ["Population", *TESTS, "Lead over Shapiro–Wilk"],
            ([name, *_powers(values)] for name, values in power.items()),
        )
        for label, names in (("inside", INSIDE), ("outside", OUTSIDE)):
            summary.append([f"{n:,}", label, *_powers(np.mean([power[k] for k in names], axis=0))])
        samples = [normal(np.random.default_rng(seed), n) for seed in cells["data_seed"]]
        is_flat, alarms = stats.kurtosis(samples, axis=1) < 0, (null > critical[0]).T
        thresholds.append(
            [
                f"{n:,}",
                f"{math.exp(critical[0, 0]):.2f}",
                _percent(null[:, 0] > math.log(3)),
                *(f"{is_flat[alarm].sum()} of {alarm.sum()}" for alarm in alarms[:2]),
            ]
        )
    print_table(
        "Mean power (%), inside and outside the model families",
        ["n", "Populations", *TESTS, "Lead over Shapiro–Wilk"],
        summary,
    )
    print_table(
        f"False alarms among {len(null):,} normal samples of each size",
        ["n", "Critical BF10", "Rate at BF10 > 3 (%)", "Flat samples: ours", "Shapiro–Wilk's"],
        thresholds,
    )


def _resampled(rows: Floats, rng: Rng) -> Floats:
    return np.concatenate([rows[None], rows[rng.integers(len(rows), size=(500, len(rows)))]])


def _powers(power: Floats) -> list[str]:
    lead = 100 * (power[:, 0] - power[:, 1])
    return [*(f"{100 * p:.0f}" for p in power[0]), f"{lead[0]:+.1f} ± {lead[1:].std():.1f}"]


def _percent(hits: Any) -> str:
    share = np.mean(hits)
    error = math.sqrt(share * (1 - share) / len(hits))
    return f"{100 * share:.1f} ± {100 * error:.1f}" if error else f"{100 * share:.0f}"


def verdicts(x: Floats, *, seed: int) -> dict[str, Any]:
    result = bayescheck.check_normality(x, seed=seed)
    return {
        "conclusion": result.verdict.conclusion,
        "log_bf10_any": result.log_bf10_any,
        "rejected": stats.shapiro(x).pvalue < FALSE_ALARMS,
    }


def decisions(run: Run) -> None:
    frame = run(PRACTICALLY_NORMAL | NOT_NORMAL, {"check": verdicts}, 5000, 80)
    rows = []
    for name, group in frame.groupby("generator", sort=False):
        is_normal = name in PRACTICALLY_NORMAL
        truth, error = ("practically normal", "not normal")[:: 1 if is_normal else -1]
        shares = (
            group["conclusion"] == error,
            group["conclusion"] == "inconclusive",
            group["rejected"] == is_normal,
            group["log_bf10_any"] > math.log(3),
        )
        rows.append([name, truth, *map(_percent, shares)])
    print_table(
        f"Verdicts (%) at n = 5,000, from {len(frame) // len(rows):,} samples each",
        [
            "Population (skewness, excess kurtosis)",
            "Truth",
            "Verdict wrong",
            "Verdict inconclusive",
            "Shapiro–Wilk wrong",
            "BF10 > 3 against exact normality",
        ],
        rows,
    )


def main() -> None:
    parts = {part.__name__: part for part in (calibration, detection, decisions)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}")
    parser.add_argument("--times", type=float, default=1, help="multiply the replications")
    parser.add_argument("--checkpoint", help="keep finished cells in this file")
    args = parser.parse_args()

    def run(generators: Any, analyses: Any, sizes: Any, replications: int) -> pd.DataFrame:
        count = math.ceil(replications * args.times)
        frame = run_study(
            generators, analyses, sizes=sizes, replications=count, checkpoint=args.checkpoint
        )
        for cell in frame[frame["failure"].notna()].itertuples():
            print(f"\nLeft out: {cell.generator}, n = {cell.n}, {cell.data_seed}: {cell.failure}")
        return frame[frame["failure"].isna()]

    for name in args.parts or parts:
        parts[name](run)


if __name__ == "__main__":
    main()
