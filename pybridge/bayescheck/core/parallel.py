"""Running independent jobs on several cores or a Dask cluster, with progress on standard error."""

import functools
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar

from bayescheck.core.errors import InputError

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")

# The limit is the whole process's, so two threads must not set and restore it at once.
_BLAS_LIMIT = threading.Lock()


def map_with_progress(
    work: Callable[[Job], Outcome],
    jobs: Sequence[Job],
    label: str,
    *,
    workers: int | None = None,
    progress: bool = True,
) -> list[Outcome]:
    """Return ``work`` of each job, in order. ``workers=None`` uses every core."""
    outcomes = stream(work, jobs, ordered=True, workers=workers)
    return list(with_progress(outcomes, label, len(jobs), shown=progress))


def stream(
    work: Callable[[Job], Outcome],
    jobs: Iterable[Job],
    *,
    ordered: bool,
    workers: int | None = None,
    cluster: Any = None,
) -> Iterator[Outcome]:
    """Yield ``work`` of each job. ``cluster`` is a Dask client, cluster or scheduler address."""
    from joblib import Parallel, delayed, parallel_config

    if workers is not None and workers < 1:
        raise InputError(f"workers must be at least 1, not {workers}.")
    if workers is not None and cluster is not None:
        raise InputError("Give workers or a cluster, not both: a cluster has its own workers.")
    with ExitStack() as stack:
        if cluster is not None:
            stack.enter_context(parallel_config("dask", client=_client(cluster, stack)))
        pool = Parallel(workers or -1, return_as="generator" if ordered else "generator_unordered")
        yield from pool(delayed(work)(job) for job in jobs)


def with_progress(
    outcomes: Iterable[Outcome], label: str, total: int, *, done: int = 0, shown: bool = True
) -> Iterable[Outcome]:
    """Count outcomes on a bar, which appears only if they take over a second."""
    from tqdm.auto import tqdm

    return tqdm(
        outcomes,
        label,
        total,
        initial=done,
        leave=False,
        delay=1,
        mininterval=0.5,
        disable=not shown,
    )


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Keep NumPy's and SciPy's thread pools from spinning against each other on small matrices."""
    with _BLAS_LIMIT, _thread_pools().limit(limits=1, user_api="blas"):
        yield


@functools.cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def _client(cluster: Any, stack: ExitStack) -> Any:
    try:
        from distributed import Client
    except ModuleNotFoundError as error:
        raise InputError("A cluster needs Dask: pip install distributed.") from error
    if isinstance(cluster, Client):
        return cluster
    try:
        return stack.enter_context(Client(cluster, set_as_default=False))
    except (OSError, TypeError, ValueError) as error:
        raise InputError(f"Cannot reach a Dask scheduler at {cluster}: {error}") from error
