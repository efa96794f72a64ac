"""The results of an analysis file, as one result."""

from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

from bayescheck.core.result import Result, Table
from bayescheck.core.storage import credit, software_of

Section = tuple[str | None, Result]


@dataclass(frozen=True, kw_only=True, repr=False)
class Analyses(Result):
    """Several results in order. A heading of ``None`` leaves the choice to the report.

    ``options`` are the file's options of ``report``. Its prior odds are already in each test that
    has none of its own, and are kept here for the results that hold no odds.
    """

    kind: ClassVar[str] = "analyses"

    headings: tuple[str | None, ...]
    results: tuple[Result, ...]
    options: dict[str, str | float | dict[str, str]] = field(default_factory=dict)

    def completed(self) -> Self:
        results = tuple(credit(r.completed(), r.saved_with) for _, r in self.sections())
        return replace(self, results=results).credited()

    def credited(self) -> Self:
        """Note the versions behind all the results, so that saving them again keeps those."""
        credit(self, software_of(self.results))
        return self

    def blocks(self) -> list[str | Table]:
        titles = (
            f"{number}. {heading or str(result.blocks()[0]).splitlines()[0]}"
            for number, (heading, result) in enumerate(
                zip(self.headings, self.results, strict=True), 1
            )
        )
        return ["\n".join(titles)]

    def records(self) -> list[dict[str, Any]]:
        return [
            {"analysis": number, **record}
            for number, result in enumerate(self.results, 1)
            for record in result.records()
        ]

    def sections(self) -> list[Section]:
        """Return each heading and result, credited to the versions that it was saved with."""
        results = (credit(result, result.saved_with or self.saved_with) for result in self.results)
        return list(zip(self.headings, results, strict=True))


def with_prior_odds(result: Any, odds: float | None) -> Result:
    """Return the result under these prior odds, if they are given and it holds any."""
    if odds is None:
        return result
    if result.kind == "bayes_factors":
        changed = replace(result, options=result.options | {"prior_odds": float(odds)})
    elif hasattr(result, "prior_odds"):
        changed = replace(result, prior_odds=float(odds))
    else:
        return result
    return credit(changed, result.saved_with)
