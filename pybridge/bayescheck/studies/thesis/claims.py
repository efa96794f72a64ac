"""The thesis's conclusions, each beside the replicated quantity that bears on it."""

from collections.abc import Iterator, Mapping

import pandas as pd

from bayescheck.studies.result import StudyTable


def claims_table(frames: Mapping[int, pd.DataFrame]) -> StudyTable:
    """Return the mean of each quantity, with its Monte Carlo error."""
    return StudyTable(
        label="Table A",
        title="The Thesis's Conclusions, Measured",
        note="Means over the samples, with their Monte Carlo standard errors. A gain is a "
        "difference in log Bayes factor between two analyses of the same samples, in favour of "
        "the true model.",
        header=("Conclusion", "Figure", "Quantity", "Mean", "SE"),
        rows=tuple(
            (claim, str(figure), name, f"{x.mean():.2f}".replace("-", "−"), f"{x.sem():.2f}")
            for claim, figure, name, x in _quantities(frames)
        ),
    )


def _quantities(frames: Mapping[int, pd.DataFrame]) -> Iterator[tuple[str, int, str, pd.Series]]:
    def at(figure: int, column: str, **factors: str | float) -> pd.Series:
        rows = frames[figure].set_index("replication")
        for name, value in factors.items():
            rows = rows[rows[name.rstrip("_")] == value]
        return rows[column]

    for figure, factor, symbol, chosen, rival, departure in (
        (7, "log BF₀₁", "θ", ("normal", 0.1), ("beta", 1), "mixture"),
        (8, "log BF₀₁", "λ", ("normal", 1), ("Cauchy", 1), "mixture"),
        (9, "log BF₀₃", "α", ("Cauchy", 0.2), ("Cauchy", 2), "skew-normal"),
    ):
        for data, sign in (("normal", 1), (departure, -1)):
            ours, theirs = (
                at(figure, factor, data=data, prior_family=family, prior_value=value)
                for family, value in (chosen, rival)
            )
            claim = f"The prior on {symbol} is best" if sign == 1 else ""
            name = f"Gain over {rival[0]} {rival[1]}, {data} data"
            yield claim, figure, name, sign * (ours - theirs)

    claim = "Departures are detected"
    yield claim, 11, "log BF₀₁, λ = 2, N = 100", at(11, "log BF₀₁", lambda_=2, n=100)
    yield "", 11, "log BF₀₃, α = 5, N = 100", at(11, "log BF₀₃", alpha=5, n=100)
    claim = "Normal data beat the mixture"
    yield claim, 11, "log BF₀₁, λ = 0, N = 100", at(11, "log BF₀₁", lambda_=0, n=100)
    yield "", 11, "log BF₀₁, λ = 0, N = 1,000", at(11, "log BF₀₁", lambda_=0, n=1000)
    claim = "They barely beat the skew-normal"
    yield claim, 11, "log BF₀₃, α = 0, N = 1,000", at(11, "log BF₀₃", alpha=0, n=1000)
    claim = "Large samples find slight departures"
    yield claim, 11, "log BF₀₁, λ = 1, N = 1,000", at(11, "log BF₀₁", lambda_=1, n=1000)
    claim = "The skew-normal wins on any mixture"
    yield claim, 12, "log BF₀₃, λ = 1, θ = .5", at(12, "log BF₀₃", lambda_=1, theta=0.5)
    claim = "The restriction favours normal data"
    yield claim, 14, "log BF₀₂, λ = 0", at(14, "log BF₀₂", lambda_=0)
    for claim, location in (("It loses nothing on two modes", 1.5), ("", 3)):
        gain = at(14, "log BF₀₁", lambda_=location) - at(14, "log BF₀₂", lambda_=location)
        yield claim, 14, f"Gain over the mixture, λ = {location}", gain

    def no_difference(test: str, data: str) -> pd.Series:
        return at(18, f"log_bf10_{test}", data=data, delta=0)

    claim = "The mixture t-test cannot favour H₀"
    yield claim, 18, "log BF₁₀, δ = 0, normal data", no_difference("mixture_ttest", "normal")
    gain = no_difference("ttest", "mixture") - no_difference("mixture_ttest", "mixture")
    yield "It favours H₀ more on mixtures", 18, "Gain over the default test, δ = 0", gain
