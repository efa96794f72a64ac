"""CmdStan's output: its draws, and what it remembers of the program and data."""

import gc
import itertools
import math
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import stanio

from bayescheck.bridge.draws import Draws, is_path, join_chains
from bayescheck.core.errors import InputError


@dataclass(frozen=True)
class Header:
    """The settings in the comments that open a CmdStan CSV file."""

    path: Path
    text: str

    @classmethod
    def read(cls, path: Path) -> Self:
        with path.open(errors="replace") as file:
            return cls(path, "".join(itertools.takewhile(lambda line: line[0] == "#", file)))

    def setting(self, name: str, default: str = "") -> str:
        """Return the first setting of this name. For ``file`` that is the data file."""
        found = re.search(rf"^#\s+{name} = (.*?)(?: ?\(Default\))?$", self.text, re.MULTILINE)
        return found[1].strip() if found else default


def csv_paths(samples: Any) -> list[Path]:
    """Return the files that ``samples`` names, if it is a path, a folder or a list of paths."""
    given = samples if isinstance(samples, list | tuple) else [samples]
    if not all(map(is_path, given)):
        return []
    paths = []
    for path in map(Path, given):
        found = sorted(path.glob("*.csv")) if path.is_dir() else [path]
        if not (found and found[0].is_file()):
            raise InputError(f"There is no CSV file at {path}.")
        paths += found
    return paths


def read_stan_csv(paths: Sequence[Path]) -> Draws:
    """Read one chain from each file, without its warm-up."""
    chains = []
    for path in paths:
        header = Header.read(path)
        if (method := header.setting("method", "sample")) != "sample":
            raise InputError(f"{path} comes from Stan's {method} method, not from MCMC sampling.")
        try:
            names, rows = stanio.read_csv(str(path))
            rows = rows.reshape(1, -1, names.count(",") + 1)
        except ValueError as error:
            raise InputError(f"Cannot read {path} as CmdStan output: {error}") from error
        if header.setting("save_warmup") in ("1", "true"):
            warmup = int(header.setting("num_warmup", "0")) / int(header.setting("thin", "1"))
            rows = rows[:, math.ceil(warmup) :]
        chains.append(Draws(rows, tuple(names.split(","))))
    return join_chains(chains)


def header_of(samples: Any) -> Header | None:
    """Return the header of a fit's, or a list's, first CSV file, if that still exists."""
    if hasattr(samples, "column_names") and hasattr(samples, "draws"):
        paths = [Path(file) for file in getattr(samples, "runset", samples).csv_files]
    else:
        paths = csv_paths(samples)
    return Header.read(paths[0]) if paths and paths[0].is_file() else None


def find_data(header: Header | None) -> Path | None:
    """Return the run's data file, or ``None`` if it had no data."""
    if not (header and (name := header.setting("file"))):
        return None
    for path in (Path(name), header.path.parent / name, header.path.with_name(Path(name).name)):
        if path.is_file():
            return path
    raise InputError(
        "The data of this fit are no longer on disk (CmdStanPy keeps no copy of a dictionary). "
        "Pass them again: bridge_sampler(fit, data=data)."
    )


def find_program(header: Header | None) -> Any:
    """Return the run's program, as a path or a ``CmdStanModel``. A fit records only its name."""
    if not (header and header.setting("model")):
        raise InputError(
            "Say which model these draws come from: pass log_posterior=function, or "
            'model="program.stan" with data=.'
        )
    recorded = re.search(r"--filename-in-msg=(.*?\.stan)", header.text)
    name = recorded[1] if recorded else header.setting("model").removesuffix("_model") + ".stan"
    data_folder = Path(header.setting("file")).parent
    for folder in (Path.cwd(), header.path.parent, data_folder):
        if (folder / name).is_file():
            return folder / name
    if cmdstanpy := sys.modules.get("cmdstanpy"):
        # The model that made the fit is usually still in memory, though the fit has no link to it.
        alive = (item for item in gc.get_objects() if type(item) is cmdstanpy.CmdStanModel)
        matches = {m.stan_file: m for m in alive if Path(m.stan_file or "").name == name}
        if len(matches) == 1:
            return matches.popitem()[1]
    raise InputError(
        f"Cannot find {name}, the program of this fit. Pass its path or its CmdStanModel: "
        "bridge_sampler(fit, model=model, data=data)."
    )
