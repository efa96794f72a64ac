"""One shared library per Stan program: found in the package or the cache, or else compiled."""

import hashlib
import os
import re
import shlex
import shutil
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bayescheck_stan import toolchain
from bayescheck_stan.errors import StanProgramError, ToolchainError

PROGRAMS = Path(__file__).with_name("programs")
PACKAGED = Path(__file__).with_name("lib")
# A compiler takes up to 2 GB a program.
_MOST_COMPILERS = 4
_INCLUDE = re.compile(rb'#include\s*(?:"([^"\n]+)"|<([^>\n]+)>|(\S+))')

PathLike = str | os.PathLike[str]


def cache_folder() -> Path:
    """Return where compiled programs are kept: ``BAYESCHECK_CACHE``, or the user's cache."""
    import platformdirs

    folder = os.environ.get("BAYESCHECK_CACHE") or platformdirs.user_cache_dir("bayescheck")
    return Path(folder).expanduser().resolve()


def source_hash(program: Path, include_paths: Sequence[Path]) -> str:
    """Hash a program's text together with every file that it includes."""
    files = [program]
    for file in files:
        for groups in _INCLUDE.findall(file.read_bytes()):
            name = os.fsdecode(b"".join(groups))
            found = next((p / name for p in include_paths if (p / name).is_file()), None)
            if found and found not in files:
                files.append(found)
    return _digest(file.read_bytes() for file in files)


def library_for(program: PathLike, include_paths: Sequence[PathLike] = ()) -> Path:
    """Return the shared library of a Stan program, compiling it only the first time."""
    source = Path(program).resolve()
    if not source.is_file():
        raise StanProgramError(f"There is no Stan program at {program}.")
    folders = [source.parent, *(Path(path).resolve() for path in include_paths)]
    recipe = [toolchain.INTERFACE.read_bytes(), *map(str.encode, toolchain.FLAGS)]
    key = _digest([source_hash(source, folders).encode(), *recipe])
    # Whichever Stan built the package, its libraries serve: the user may have no Stan at all.
    if packaged := next(PACKAGED.glob(f"{key}-*.so"), None):
        return packaged

    bridgestan_tree = os.environ.get("BRIDGESTAN") if source.parent != PROGRAMS else None
    stan = bridgestan_tree or toolchain.find_stan().version
    environment = (stan, os.environ.get("CXX", ""), sys.platform, os.uname().machine)
    library = cache_folder() / f"{key}-{_digest(map(str.encode, environment))}.so"
    if not library.exists():
        _compile_once(source, folders, library, with_bridgestan=bool(bridgestan_tree))
    return library


def fill_package() -> list[Path]:
    """Put the libraries of the built-in programs into the package, and remove outdated ones."""
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_COMPILERS)) as pool:
        libraries = list(pool.map(library_for, sorted(PROGRAMS.glob("*.stan"))))
    PACKAGED.mkdir(exist_ok=True)
    wanted = [PACKAGED / library.name for library in libraries]
    for library, copy in zip(libraries, wanted, strict=True):
        if library != copy:
            Path(shutil.copy(library, copy.with_suffix(".tmp"))).replace(copy)
    for outdated in set(PACKAGED.iterdir()) - set(wanted):
        outdated.unlink()
    return wanted


def _compile_once(source: Path, folders: list[Path], library: Path, with_bridgestan: bool) -> None:
    from filelock import FileLock

    try:
        library.parent.mkdir(parents=True, exist_ok=True)
        scratch = tempfile.TemporaryDirectory(dir=library.parent)
    except OSError as error:
        raise ToolchainError(
            f"Cannot keep compiled programs in {library.parent}: {error.strerror}. "
            "Set BAYESCHECK_CACHE to a folder that you can write to."
        ) from error
    with scratch as folder, FileLock(library.with_suffix(".lock")):
        if library.exists():  # another process built it while we waited
            return
        print(f"Compiling {source.name} (once; about half a minute) ...", file=sys.stderr)
        start = time.monotonic()
        build = _build_with_bridgestan if with_bridgestan else toolchain.build
        build(source, folders, Path(folder)).replace(library)
        print(f"Compiled {source.name} in {time.monotonic() - start:.0f} s.", file=sys.stderr)


def _build_with_bridgestan(source: Path, include_paths: Sequence[Path], folder: Path) -> Path:
    import bridgestan

    # BridgeStan writes beside the program, and make cannot take spaces in its name.
    copy = shutil.copy(source, folder / "model.stan")
    includes = shlex.quote(f"--include-paths={','.join(map(str, include_paths))}")
    try:
        return bridgestan.compile_model(
            copy, stanc_args=[includes], make_args=["STAN_THREADS=true"]
        )
    except (RuntimeError, ValueError) as error:
        raise ToolchainError(
            f"The BridgeStan at $BRIDGESTAN failed on {source}.\n{error}"
        ) from error


def _digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]
