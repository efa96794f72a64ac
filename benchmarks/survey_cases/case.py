"""One row of the survey, the ways of calling a peer, and the inputs that the sections share."""

import subprocess
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from rpy2 import robjects
from rpy2.robjects import numpy2ri, pandas2ri

SHAPES = {
    "skewed": lambda rng, n: 250 + rng.lognormal(5.5, 0.6, n),
    "tied": lambda rng, n: rng.binomial(6, 0.6, n) + 1.0,
    "outliers": lambda rng, n: rng.normal(size=n) + 9 * (np.arange(n) % 40 == 7),
    "two modes": lambda rng, n: rng.normal(size=n) + 4 * (rng.random(n) < 0.35),
}


class InR:
    """R code with its variables. R loops over it itself, so that rpy2's overhead is not timed."""

    def __init__(self, code: str, **variables: object) -> None:
        scope = robjects.r["new.env"]()
        with (robjects.default_converter + numpy2ri.converter + pandas2ri.converter).context():
            for name, value in variables.items():
                scope[name] = value
        loop = f"function(times) suppressWarnings(suppressMessages(for (. in 1:times) {{{code}}}))"
        self.repeat = robjects.r["eval"](robjects.r["parse"](text=loop), scope)


class Case(NamedTuple):
    """``name`` is the public function or the command. A side is a callable, or has ``repeat``."""

    name: str
    task: str
    ours: Any
    peers: Mapping[str, Any] = {}


def process(*command: object) -> Callable[[], object]:
    def run() -> None:
        done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(f"{command} failed:\n{done.stderr}")

    return run


def sample(shape: str, n: int, seed: int = 0) -> np.ndarray:
    return SHAPES[shape](np.random.default_rng([2028, seed, n]), n)


def experiment(n: int, groups: int = 2, predictors: int = 3) -> pd.DataFrame:
    """Return a skewed outcome ``y``, a factor ``g``, and awkward predictors ``x1``, ``x2``, ..."""
    shapes = [*SHAPES] * predictors
    frame = pd.DataFrame({f"x{i}": sample(shapes[i], n, i) for i in range(1, predictors + 1)})
    level = np.arange(n) % groups
    frame["y"] = sample("skewed", n) + (frame["x1"] + level % 2) * 300 / np.sqrt(n)
    frame["g"] = pd.Categorical([f"group {number}" for number in level])
    return frame
