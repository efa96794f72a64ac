"""The results of an analysis file, as one result."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from bayescheck.core.result import Result, Table


@dataclass(frozen=True, kw_only=True, repr=False)
class Analyses(Result):
    """Several results in order. A heading of ``None`` leaves the choice to the report."""

    kind: ClassVar[str] = "analyses"

    headings: tuple[str | None, ...]
    results: tuple[Result, ...]

    def completed(self) -> Self:
        return replace(self, results=tuple(result.completed() for result in self.results))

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
