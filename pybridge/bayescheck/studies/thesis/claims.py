"""The thesis's conclusions, each beside the replicated quantities that bear on it."""

from collections.abc import Iterator, Mapping

import pandas as pd

from bayescheck.studies.result import StudyTable

# What the thesis says, the figure, what it predicts of the quantities, and their values by name.
Claim = tuple[str, int, str, dict[str, pd.Series]]


def claims_table(frames: Mapping[int, pd.DataFrame]) -> StudyTable:
    """Return the mean of each quantity, with its Monte Carlo error."""
    rows = []
    for claim, figure, predicted, quantities in _claims(frames):
        for index, (name, values) in enumerate(quantities.items()):
            mean, error = f"{values.mean():.2f}".replace("-", "−"), f"{values.sem():.2f}"
            rows.append(("" if index else f"{claim} ({figure})", name, predicted, mean, error))
    return StudyTable(
        label="Table A",
        title="What the Thesis Concludes, and What Replications Show",
        note="Means over the samples, with their Monte Carlo standard errors. A gain is a "
        "difference in log Bayes factor between two analyses of the same samples, in favour of "
        "the true model.",
        header=("The thesis says (figure)", "Quantity", "Predicted", "Mean", "SE"),
        rows=tuple(rows),
    )


def _claims(frames: Mapping[int, pd.DataFrame]) -> Iterator[Claim]:
    def at(figure: int, column: str, **factors: str | float) -> pd.Series:
        rows = frames[figure].set_index("replication")
        for name, value in factors.items():
            rows = rows[rows[name.rstrip("_")] == value]
        return rows[column]

    for figure, factor, symbol, chosen, rival, rival_name, departure in (
        (7, "log BF₀₁", "θ", ("normal", 0.1), ("beta", 1), "Beta(1, 1)", "mixture"),
        (8, "log BF₀₁", "λ", ("normal", 1), ("Cauchy", 1), "Cauchy(0, 1)", "mixture"),
        (9, "log BF₀₃", "α", ("Cauchy", 0.2), ("Cauchy", 2), "Cauchy(0, 2)", "skew-normal"),
    ):
        gains = {}
        for data, sign in (("normal", 1), (departure, -1)):
            recommended, other = (
                at(figure, factor, data=data, prior_family=family, prior_value=value)
                for family, value in (chosen, rival)
            )
            gains[f"Gain over {rival_name}, {data} data"] = sign * (recommended - other)
        yield f"Its prior on {symbol} is best", figure, "> 0", gains

    def cell(figure: int, factor: str, n: int, value: float) -> dict[str, pd.Series]:
        is_skewed = figure == 11 and factor == "log BF₀₃"
        symbol, column = ("α", "alpha") if is_skewed else ("λ", "lambda")
        return {
            f"{factor}, {symbol} = {value}, N = {n:,}": at(figure, factor, n=n, **{column: value})
        }

    detected = cell(11, "log BF₀₁", 100, 2) | cell(11, "log BF₀₃", 100, 5)
    yield "Departures are detected", 11, "< 0", detected
    yield "Slight ones too, at large N", 11, "< 0", cell(11, "log BF₀₁", 1000, 1)
    normal = cell(11, "log BF₀₁", 100, 0) | cell(11, "log BF₀₁", 1000, 0)
    yield "Normality beats the mixture", 11, "> 0", normal
    yield "It ties with the skew-normal", 11, "≈ 0", cell(11, "log BF₀₃", 1000, 0)
    flat = {"log BF₀₃, λ = 1, θ = .5": at(12, "log BF₀₃", lambda_=1, theta=0.5)}
    yield "Any mixture looks skewed", 12, "< 0", flat
    yield "Restricting favours normality", 14, "> 0", cell(14, "log BF₀₂", 1000, 0)
    restricting = {
        f"Gain over the mixture, λ = {location}": at(14, "log BF₀₁", lambda_=location)
        - at(14, "log BF₀₂", lambda_=location)
        for location in (1.5, 3)
    }
    yield "It loses nothing on two modes", 14, "≈ 0", restricting

    def gain(data: str, delta: float) -> dict[str, pd.Series]:
        new, default = (
            at(18, f"log_bf10_{test}", data=data, delta=delta)
            for test in ("mixture_ttest", "ttest")
        )
        return {f"Gain, δ = {delta}, {data} data": new - default if delta else default - new}

    null = {
        "log BF₁₀, δ = 0, normal data": at(18, "log_bf10_mixture_ttest", data="normal", delta=0)
    }
    yield "Its t-test cannot favour H₀", 18, "≥ 0", null
    yield "It beats the default on mixtures", 18, "> 0", gain("mixture", 0) | gain("mixture", 0.6)
    yield "It loses nothing elsewhere", 18, "≈ 0", gain("normal", 0.6) | gain("skew-normal", 0.6)
