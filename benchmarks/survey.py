"""Every public function and command beside its peers, on small and large awkward inputs.

Needs environment.yml and benchmarks/peers.yml. The figures depend on the machine being quiet.
"""

import argparse
import contextlib
import importlib
import io
import math
import statistics
import sys
import tempfile
import time
import warnings

import bayescheck
import bayescheck_r
import bayescheck_reports
from survey_cases.case import Case
from timing import duration, print_table

SECTIONS = ("normality", "tests", "bridge", "planning", "files", "reports", "commands")
ROUNDS, ROUND_SECONDS = 5, 0.03
SLOW_SECONDS, VERY_SLOW_SECONDS = 1.5, 8.0


def seconds_of(side, times):
    with contextlib.redirect_stdout(io.StringIO()):
        start = time.perf_counter()
        if hasattr(side, "repeat"):
            side.repeat(times)
        else:
            for _ in range(times):
                side()
        return (time.perf_counter() - start) / times


def medians(sides):
    """Time ours and the peers in turn, so that a passing disturbance falls on all of them."""
    first = [seconds_of(side, 1) for side in sides]
    # The first call only warms up, unless a peer is so slow that warming up is no part of it.
    warm = [
        s if s > VERY_SLOW_SECONDS and side is not sides[0] else seconds_of(side, 1)
        for side, s in zip(sides, first, strict=True)
    ]
    rounds = [
        [
            s if s > SLOW_SECONDS else seconds_of(side, math.ceil(ROUND_SECONDS / s))
            for side, s in zip(sides, warm, strict=True)
        ]
        for _ in range(ROUNDS)
    ]
    return [statistics.median(column) for column in zip(*rounds, strict=True)]


def row(case: Case):
    ours, *theirs = medians([case.ours, *case.peers.values()])
    if not theirs:
        return f"`{case.name}`", case.task, duration(ours), "none", "", ""
    fastest, peer = min(zip(theirs, case.peers, strict=True))
    ratio = fastest / ours
    times = f"{ratio:,.0f}" if ratio >= 10 else f"{ratio:.2g}"
    marked = times if ratio >= 5 else f"**{times}**"
    return f"`{case.name}`", case.task, duration(ours), peer, duration(fastest), marked


def public_functions():
    packages = bayescheck, bayescheck_r, bayescheck_reports
    return {name for package in packages for name in package.__all__ if name[0].islower()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"of {', '.join(SECTIONS)}; all by default")
    parser.add_argument("--match", default="", help="only the rows whose name or task has this")
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    timed = set()

    def rows(cases):
        for case in cases:
            if args.match in f"{case.name} {case.task}":
                timed.add(case.name)
                yield row(case)

    for name in args.sections or SECTIONS:
        section = importlib.import_module(f"survey_cases.{name}")
        header = "Function", "Task", "Ours", "Fastest peer", "Its time", "Times faster"
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            print_table(section.TITLE, header, rows(section.cases()))
    if not (args.sections or args.match) and (missed := public_functions() - timed):
        sys.exit(f"Not timed: {', '.join(sorted(missed))}")


if __name__ == "__main__":
    main()
