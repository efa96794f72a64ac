"""The table of comparisons, and the rule that gives each its verdict."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import groupby
from typing import Any, ClassVar

from bayescheck.core.result import Result, Table
from bayescheck.core.sample import Source

AGREES = "agrees"
DISAGREES = "DISAGREES"
NO_VALUE = "NO VALUE"
# These have a known cause on R's side. They count neither as agreement nor as failure.
MISSES_MODE = "R misses a mode"
APPROXIMATES = "R approximates"
TOO_NOISY = "R is too noisy"
OUT_OF_RANGE = "outside R's range"

_EXPLANATIONS = {
    NO_VALUE: "one side gave NA or an infinite value, which never passes",
    MISSES_MODE: "R's single chain did not visit the modes in proportion to their mass; "
    "the row that counts all modes decides",
    APPROXIMATES: "R took a rough approximation here, so this row shows nothing either way",
    TOO_NOISY: "R's Monte Carlo error could hide a factor of 2, so this row shows nothing",
    OUT_OF_RANGE: "R's function cannot handle this sample, so this row shows nothing either way",
}


@dataclass(frozen=True, kw_only=True)
class Check:
    """One number from each side. They agree if they differ by at most ``tolerance``."""

    case: str
    quantity: str
    ours: float | None
    r: float | None
    tolerance: float | None
    verdict: str

    @property
    def failed(self) -> bool:
        """Whether this row makes the whole validation fail."""
        return self.verdict in (DISAGREES, NO_VALUE)

    def cells(self) -> list[str]:
        """Return the quantity, both values, their difference, the tolerance and the verdict."""
        gap = None if self.ours is None or self.r is None else self.ours - self.r
        numbers = ((self.ours, ".7g"), (self.r, ".7g"), (gap, ".2g"), (self.tolerance, ".2g"))
        shown = ("NA" if value is None else format(value, form) for value, form in numbers)
        return [self.quantity, *shown, self.verdict]


def compare(
    case: str,
    quantity: str,
    ours: float | None,
    r: float | None,
    tolerance: float | None,
    excuse: str | None = None,
) -> Check:
    """Judge one pair. ``excuse`` is the verdict for a difference that R is known to cause."""
    ours, r, tolerance = (
        float(x) if x is not None and math.isfinite(x) else None for x in (ours, r, tolerance)
    )
    if ours is None or r is None or tolerance is None:
        verdict = NO_VALUE
    else:
        verdict = AGREES if abs(ours - r) <= tolerance else excuse or DISAGREES
    return Check(case=case, quantity=quantity, ours=ours, r=r, tolerance=tolerance, verdict=verdict)


@dataclass(frozen=True, kw_only=True, repr=False)
class ValidationResult(Result):
    """Every comparison with R. ``versions`` names R and the R packages that answered."""

    kind: ClassVar[str] = "validation"
    HEADER: ClassVar = ("Quantity", "bayescheck", "R", "Difference", "Tolerance", "Verdict")

    checks: tuple[Check, ...]
    versions: dict[str, str]
    seed: int
    arguments: str = ""
    sources: tuple[Source, ...] = ()

    @property
    def passed(self) -> bool:
        """Whether something agreed and nothing failed."""
        verdicts = {check.verdict for check in self.checks}
        return AGREES in verdicts and not any(check.failed for check in self.checks)

    @property
    def conclusion(self) -> str:
        """The outcome and the count of each verdict, in one sentence."""
        counts = Counter(check.verdict for check in self.checks)
        tally = "; ".join(f"{verdict}: {count}" for verdict, count in counts.items())
        return f"{'Passed' if self.passed else 'FAILED'}. {len(self.checks)} comparisons ({tally})."

    @property
    def notes(self) -> list[str]:
        """What each unusual verdict in the table means."""
        verdicts = {check.verdict for check in self.checks}
        return [f"{word}: {text}." for word, text in _EXPLANATIONS.items() if word in verdicts]

    def call(self) -> str:
        """Return the Python call that reproduces this result."""
        return f"bayescheck_r.validate({self.arguments})"

    def blocks(self) -> Sequence[str | Table]:
        software = ", ".join(f"{name} {version}" for name, version in self.versions.items())
        blocks: list[str | Table] = ["Validation against R"]
        blocks.append("\n".join([f"{software}; seed {self.seed}", *map(str, self.sources)]))
        for case, checks in groupby(self.checks, lambda check: check.case):
            blocks += [case, Table(self.HEADER, [check.cells() for check in checks])]
        return [*blocks, *self.notes, self.conclusion]

    def records(self) -> list[dict[str, Any]]:
        return [asdict(check) for check in self.checks]

    def to_dict(self) -> dict[str, Any]:
        return {**super().to_dict(), "passed": self.passed}
