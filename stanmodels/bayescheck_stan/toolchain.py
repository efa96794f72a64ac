"""Finding stanc, Stan's headers and a C++ compiler, and running them."""

import importlib.util
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bayescheck_stan.errors import StanProgramError, ToolchainError

INTERFACE = Path(__file__).with_name("bridgestan_interface.cpp")
FLAGS = (
    *("-std=c++17", "-O2", "-fPIC", "-shared", "-pthread", "-w"),
    *("-fvisibility=hidden", "-fno-math-errno", "-ffunction-sections", "-fdata-sections"),
    *("-D_REENTRANT", "-DBOOST_DISABLE_ASSERTS", "-DNDEBUG"),
)
# An unresolved symbol (TBB's, say) must fail here and not on a user's machine.
_LINK_FLAGS = (
    ("-Wl,-dead_strip",) if sys.platform == "darwin" else ("-s", "-Wl,--gc-sections,--no-undefined")
)


@dataclass(frozen=True)
class Stan:
    """One installation of Stan: its translator, headers and ODE solver archives."""

    stanc: Path
    include_paths: tuple[Path, ...]
    archives: tuple[Path, ...]

    @property
    def version(self) -> str:
        """Stan's version, as its headers give it."""
        header = next(p for i in self.include_paths if (p := i / "stan/version.hpp").exists())
        return ".".join(re.findall(r"#define STAN_(?:MAJOR|MINOR|PATCH) (\d+)", header.read_text()))


def find_cmdstan() -> Path | None:
    """Return the CmdStan that CmdStanPy would use, without changing its setting."""
    if named := os.environ.get("CMDSTAN"):
        candidates = [Path(named)]
    else:
        candidates = sorted(
            Path.home().glob(".cmdstan/cmdstan-*"),
            key=lambda path: [int(part) for part in re.findall(r"\d+", path.name)],
            reverse=True,
        )
    return next((path for path in candidates if (path / "bin/stanc").exists()), None)


def find_stan() -> Stan:
    """Prefer CmdStan, so that a program that it sampled also compiles here."""
    if cmdstan := find_cmdstan():
        math = cmdstan / "stan/lib/stan_math"
        libraries = ("eigen_*", "boost_*", "sundials_*/include", "tbb_*/include")
        include_paths = (
            *(cmdstan / "stan/src", math, *cmdstan.glob("stan/lib/rapidjson_*")),
            *(path for pattern in libraries for path in math.glob(f"lib/{pattern}")),
        )
        archives = math.glob("lib/sundials_*/lib/*.a")
        return Stan(cmdstan / "bin/stanc", include_paths, tuple(sorted(archives)))
    if (spec := importlib.util.find_spec("httpstan")) and spec.origin:
        root = Path(spec.origin).parent
        return Stan(root / "stanc", (root / "include",), tuple(sorted(root.glob("lib/*.a"))))
    raise ToolchainError(
        "Compiling a Stan program needs Stan. Install it with `pip install httpstan` (part of "
        "bayescheck's `stan` extra) or `conda install -c conda-forge cmdstan`."
    )


def find_compiler() -> list[str]:
    """Return the C++ compiler's command: ``CXX`` if that is set, else the usual ones."""
    named = os.environ.get("CXX")
    for command in [shlex.split(named)] if named else [["c++"], ["g++"], ["clang++"]]:
        if shutil.which(command[0]):
            return command
    raise ToolchainError(
        f"Compiling a Stan program needs a C++ compiler, and {f'CXX={named}' if named else 'none'} "
        f"was {'not ' if named else ''}found. Install g++ (Debian, Ubuntu: `apt install g++`; "
        "conda: `conda install -c conda-forge cxx-compiler`) or, on macOS, run "
        "`xcode-select --install`."
    )


def translate(stanc: Path, program: Path, include_paths: Sequence[Path], header: Path) -> None:
    """Translate a Stan program into the C++ file ``header``."""
    translation = run(
        stanc,
        f"--name=stan_{re.sub(r'[^A-Za-z0-9]', '_', program.stem)}_model",
        # What is built must not remember where it was built.
        f"--filename-in-msg={re.sub(r'[^A-Za-z0-9_.-]', '_', program.name)}",
        f"--include-paths={','.join(os.path.relpath(p, program.parent) for p in include_paths)}",
        f"--o={header}",
        f"./{program.name}",
        folder=program.parent,
    )
    if translation.returncode:
        raise StanProgramError(f"{program} is not a valid Stan program.\n{translation.stdout}")


def build(program: Path, include_paths: Sequence[Path], folder: Path) -> Path:
    """Compile ``program`` inside the empty ``folder``, and return the shared library."""
    stan, compiler = find_stan(), find_compiler()
    translate(stan.stanc, program, include_paths, folder / "model.hpp")
    shutil.copy(INTERFACE, folder)
    compilation = run(
        *compiler,
        *FLAGS,
        *(f"-I{path}" for path in stan.include_paths),
        *(f"-ffile-prefix-map={path}=stan" for path in stan.include_paths),
        INTERFACE.name,
        *stan.archives,
        *_LINK_FLAGS,
        "-o",
        "model.so",
        folder=folder,
    )
    if compilation.returncode:
        raise ToolchainError(
            f"Compiling {program} failed.\n{shlex.join(compilation.args)}\n"
            f"{compilation.stdout[-4000:]}"
        )
    return folder / "model.so"


def run(*command: str | Path, folder: Path) -> subprocess.CompletedProcess[str]:
    """Run a tool in ``folder``, with all that it prints in ``stdout``."""
    return subprocess.run(
        list(map(str, command)),
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
