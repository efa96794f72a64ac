"""The bridge sampler beside R's bridgesampling, on the same draws: accuracy, coverage and speed.

Needs R with bridgesampling and rstan, and CmdStan. The first run also compiles three programs.
"""

import argparse
import functools
import json
import math
import subprocess
import tempfile
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from bayescheck import bridge_sampler
from bayescheck.bridge.diagnostics import BridgeWarning
from bayescheck_stan import nuts
from bayescheck_stan.library import cache_folder
from bridge_models.known import MODELS, schools, sticky_chains
from timing import duration, median_seconds, print_table

HERE = Path(__file__).with_name("bridge_models")
# Multiples of --sets: more where the ratio is nearest to one half, fewer where R is slow.
SET_FACTORS = {"binomial": 2, "schools": 2, "hierarchy": 0.5, "autoregression": 0.5}


def run_r(script, *arguments):
    """Run one of the R scripts, and return the table of numbers that it prints."""
    command = ["Rscript", HERE / script, *arguments]
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return np.genfromtxt(printed.splitlines(), ndmin=2)


def errors_and_reported(make, sets, stickiness):
    """Return the dimension, and for R and for us each set's error and reported standard error."""
    model, rng = make(), np.random.default_rng(1)
    draws = np.array([sticky_chains(model, rng, stickiness) for _ in range(sets)])
    dimension = draws.shape[-1]
    job = {
        "model": make.__name__,
        "shape": draws.shape,
        "data": model.data,
        "lb": np.broadcast_to(model.lb, dimension).astype(str).tolist(),
        "ub": np.broadcast_to(model.ub, dimension).astype(str).tolist(),
        "first_log_density": model.log_density(draws[0, 0, :2])[0],
    }
    ours = []
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
        Path(folder, "job.json").write_text(json.dumps(job))
        draws.tofile(Path(folder, "draws.bin"))
        theirs = pool.submit(run_r, "known.R", folder)
        for seed, chains in enumerate(draws):
            result = bridge_sampler(
                chains, model.log_density, lb=model.lb, ub=model.ub, vectorized=True, seed=seed
            )
            assert result.evaluations <= 2 * result.draws
            ours.append((result.logml, result.mcse_logml))
    return model.title, dimension, np.array([theirs.result(), ours]) - (model.logml, 0)


def rmse(errors):
    # A run of R's that does not converge gives NA, and is left out in its favour.
    return np.sqrt(np.nanmean(errors**2, axis=-1))


def coverage(results):
    covered = np.abs(results[..., 0]) < 1.96 * results[..., 1]
    return [f"{share:.0%}" for share in covered.mean(axis=1)]


def accuracy_rows(base_sets, stickiness):
    everything = []
    for make in MODELS:
        sets = math.ceil(base_sets * SET_FACTORS.get(make.__name__, 1))
        title, dimension, results = errors_and_reported(make, sets, stickiness)
        everything.append(results)
        theirs, ours = rmse(results[..., 0])
        resampled = rmse(results[:, np.random.default_rng(1).integers(sets, size=(2000, sets)), 0])
        bound = np.nanquantile(resampled[1] / resampled[0], 0.95)
        numbers = (f"{value:.2g}" for value in (theirs, ours, ours / theirs, bound))
        yield title, dimension, sets, *numbers, *coverage(results)
    pooled = np.concatenate(everything, axis=1)
    yield "All models", "", pooled.shape[1], *[""] * 4, *coverage(pooled)


def speed_rows():
    data, program = schools().data, HERE / "schools.stan"
    # rstan keeps its compiled model beside the program.
    folder = cache_folder() / "bridge-benchmark"
    folder.mkdir(parents=True, exist_ok=True)
    copy = folder / program.name
    if not copy.exists() or copy.read_text() != program.read_text():
        copy.write_text(program.read_text())
    (folder / "data.json").write_text(json.dumps(data))
    for size in (4000, 40_000):
        fit = nuts.sample(program, data, seed=1, iter_sampling=size // 4, adapt_delta=0.95)
        files = getattr(fit, "runset", fit).csv_files
        r_seconds, r_logml = run_r("speed.R", copy, folder / "data.json", *files)[-1]
        for method in ("normal", "auto"):
            call = functools.partial(bridge_sampler, fit, model=program, data=data, method=method)
            seconds = median_seconds(call, repeats=5)
            times = duration(r_seconds), duration(seconds), f"{r_seconds / seconds:.1f}×"
            yield f"{size:,}", method, *times, f"{r_logml:.3f}", f"{call().logml:.3f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("accuracy", "speed"))
    parser.add_argument("--sets", type=int, default=20, help="sets of draws for most models")
    args = parser.parse_args()
    warnings.simplefilter("ignore", BridgeWarning)
    if args.only != "speed":
        for kind, stickiness in (("independent", 0), ("autocorrelated (lag 1: 0.7)", 0.7)):
            print_table(
                f"Error in logml, default methods: sets of 4,000 {kind} draws",
                (
                    *("Model", "Parameters", "Sets", "R's RMSE", "Our RMSE", "Ratio"),
                    "Ratio's 95% upper bound (bootstrap)",
                    *("R within 1.96 cv", "Ours within 1.96 MCSE"),
                ),
                accuracy_rows(args.sets, stickiness),
            )
    if args.only != "accuracy":
        print_table(
            f"Time on one Stan fit: eight schools, true logml {schools().logml:.3f}",
            ("Draws", "Our method", "R (normal)", "Ours", "Speed-up", "R's logml", "Our logml"),
            speed_rows(),
        )


if __name__ == "__main__":
    main()
