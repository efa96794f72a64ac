"""The whole of the thesis's study, as one result."""

import os
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from bayescheck.core.result import plain
from bayescheck.core.types import DEFAULT_SEED
from bayescheck.studies.result import Section, StudyResult
from bayescheck.studies.runner import run_study, whole_number
from bayescheck.studies.thesis import illustrations, simulated
from bayescheck.studies.thesis.claims import claims_table
from bayescheck.studies.thesis.folder import Folder
from bayescheck.studies.thesis.grids import PRIOR_STUDIES, grids
from bayescheck.studies.thesis.real_data import RealData, tutorial_figure

REPLICATIONS, QUICK_REPLICATIONS = 60, 5

_REFERENCES = (
    "Derks, K. (n.d.). Extending the Bayesian arsenal: An assumption check for normality "
    "[Research master's thesis]. University of Amsterdam.",
    "Williams, M. N., Bååth, R. A., & Philipp, M. C. (2017). Using Bayes factors to test "
    "hypotheses in developmental research. Research in Human Development, 14, 321–337.",
)


def thesis_study(
    *,
    data: str | os.PathLike[str] | None = None,
    quick: bool = False,
    replications: int | None = None,
    seed: int = DEFAULT_SEED,
    checkpoint: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    cluster: Any = None,
    progress: bool = True,
) -> StudyResult:
    """Recompute Figures 1 to 18 and Table 2 of Derks's thesis, with replications.

    The thesis is *Extending the Bayesian arsenal: An assumption check for normality*. Figure 1 of
    Williams, Bååth and Philipp (2017) is included. Pass the result to ``report`` for the figures;
    ``to_frame()`` has every simulated Bayes factor.

    Args:
        data: A folder with the real data sets. Exhibits that lack theirs are listed in ``missing``.
        quick: Draw 5 samples for each cell, instead of 60.
        replications: Draw this many instead.
        checkpoint, workers, cluster: As in ``run_study``.

    >>> study = thesis_study(replications=2, progress=False)
    >>> study.missing[0]
    'Figures 5 and 6 (Kitchen Rolls): no data folder was named.'
    """
    usual = QUICK_REPLICATIONS if quick else REPLICATIONS
    count = whole_number(usual if replications is None else replications, "replications", 2)
    seed = whole_number(seed, "seed", 0)
    real = RealData(Folder(data), seed)
    run = partial(
        run_study,
        replications=count,
        seed=seed,
        checkpoint=checkpoint,
        workers=workers,
        cluster=cluster,
    )
    frames = {
        number: grid.run(partial(run, progress=progress and f"Figure {number} of 18"))
        for number, grid in grids().items()
    }
    sections = _sections({n: simulated.oriented(frame) for n, frame in frames.items()}, real)
    tidy = _tidy(frames)
    # The folder's name alone: a report is for sharing, and a full path can name its author.
    folder = "" if data is None else f"data={Path(data).resolve().name!r}, "
    return StudyResult(
        title="The Thesis's Study, Recomputed",
        notes=_notes(tidy, count),
        missing=tuple(real.missing),
        sections=sections,
        references=_REFERENCES,
        seed=seed,
        python_call=f"bayescheck.thesis_study({folder}replications={count}, seed={seed})",
        columns={name: tuple(plain(column.tolist())) for name, column in tidy.items()},
    )


def _sections(frames: dict[int, pd.DataFrame], real: RealData) -> tuple[Section, ...]:
    priors = (simulated.prior_figure(number, frames[number]) for number in PRIOR_STUDIES)
    return (
        Section(
            title="The Conclusions",
            paragraphs=("Table A puts a number to each conclusion that rests on simulation.",),
            exhibits=(claims_table(frames),),
        ),
        Section(
            title="The Models",
            paragraphs=(
                "Figures 1 to 3 show the three families of distributions, as the Stan programs "
                "compute them. Figure 4 fits two of them to the same skewed sample.",
            ),
            exhibits=illustrations.model_figures(real.seed),
        ),
        Section(
            title="The Priors",
            paragraphs=(
                "Figures 7 to 9 vary one parameter's prior at a time. A good prior gives a high "
                "value on the left and a low one on the right. Figure 10 shows those that the "
                "thesis chose.",
            ),
            exhibits=(*real.prior_figures(), *priors, illustrations.recommended_priors()),
        ),
        Section(
            title="How the Bayes Factors Behave",
            paragraphs=(
                "Figure 11 varies the sample size, and Figures 12 and 13 the population's shape. "
                "Figure 14 shows what restricting the mixture to λ > 1 does.",
            ),
            exhibits=(
                simulated.heat_maps(frames[11]),
                simulated.mixture_panels(frames[12]),
                simulated.skewness_panels(frames[13]),
                simulated.restriction(frames[14]),
            ),
        ),
        Section(
            title="Real Data",
            paragraphs=(
                "Each sample is checked against the thesis's three alternatives, with every prior "
                "normalised. The values that the thesis prints lean further towards normality.",
            ),
            exhibits=tuple(real.normality_figures()),
        ),
        Section(
            title="The t-Tests",
            paragraphs=(
                "Figure 18 compares the default t-test with one in which each group is a mixture "
                "of two normals. Tutorial Figure 1 is from Williams et al. (2017).",
            ),
            exhibits=(*real.ttest_table(), simulated.ttests(frames[18]), tutorial_figure()),
        ),
    )


def _tidy(frames: dict[int, pd.DataFrame]) -> pd.DataFrame:
    """Stack the frames, with the design's columns before the results'."""
    tidy = pd.concat(frames, names=["figure"]).reset_index("figure")
    results = [*tidy.filter(like="log_bf10"), "mcse"]
    last = ["replication", "data_seed", "seed", *results, "failure"]
    return tidy[[*tidy.columns.drop(last), *last]]


def _notes(tidy: pd.DataFrame, replications: int) -> tuple[str, ...]:
    failures = tidy["failure"].dropna()
    failed = (
        f"{len(failures):,} failed and are left out; the first said: {failures.iloc[0]}"
        if len(failures)
        else "None failed."
    )
    return (
        "This recomputes the figures of Derks's thesis, which keep their numbers. The thesis drew "
        f"one sample for each cell of its simulations; here each has {replications:,}. Where it "
        "does not print a grid's values, they are our choice.",
        "Subscripts follow the thesis: 0 is the normal model, 1 the mixture, 2 the mixture "
        "restricted to λ > 1, and 3 the skew-normal. For t-tests, 0 is no difference and 1 a "
        "difference. Logs are natural, and samples are standardised before they are analysed.",
        f"There were {len(tidy):,} simulated analyses. The largest Monte Carlo error of a log "
        f"Bayes factor was {tidy['mcse'].max():.3f}. {failed}",
    )
