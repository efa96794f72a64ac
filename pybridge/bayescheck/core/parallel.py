"""Running independent jobs on several cores, with progress on standard error."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from bayescheck.core.errors import InputError

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")


def map_with_progress(
    work: Callable[[Job], Outcome],
    jobs: Sequence[Job],
    label: str,
    *,
    workers: int | None = None,
    progress: bool = True,
) -> list[Outcome]:
    """Return ``work`` of each job, in order. ``workers=None`` uses every core."""
    from joblib import Parallel, delayed
    from tqdm.auto import tqdm

    if workers is not None and workers < 1:
        raise InputError(f"workers must be at least 1, not {workers}.")
    pool = Parallel(n_jobs=workers or -1, return_as="generator")
    outcomes = pool(delayed(work)(job) for job in jobs)
    return list(tqdm(outcomes, label, len(jobs), leave=False, delay=1, disable=not progress))
