"""Every subset of a regression's terms, and the evidence for including each term."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from bayescheck.core.errors import InputError
from bayescheck.core.evidence import format_bf
from bayescheck.core.result import Table
from bayescheck.core.types import Floats
from bayescheck.effects.formula import Design
from bayescheck.effects.regression_model import RegressionModel

MAX_TERMS = 20
MODELS_KEPT = 1024


@dataclass(frozen=True, kw_only=True)
class Submodel:
    """One subset of terms, against the model that has only an intercept."""

    terms: tuple[str, ...]
    r2: float
    log_bf10: float
    probability: float


@dataclass(frozen=True, kw_only=True)
class Inclusion:
    """The change from prior to posterior odds of the models that hold a term."""

    term: str
    prior_probability: float
    probability: float
    log_bf: float


@dataclass(frozen=True, kw_only=True)
class Subsets:
    """The best 1,024 of ``count`` equally likely models, best first. ``inclusion`` uses all."""

    count: int
    models: tuple[Submodel, ...]
    inclusion: tuple[Inclusion, ...]

    def tables(self) -> list[Table]:
        """Return the ten best models and the inclusion table, for printing."""
        models = [
            (
                " + ".join(m.terms) or "1",
                f"{m.r2:.3f}",
                format_bf(m.log_bf10),
                f"{m.probability:.3f}",
            )
            for m in self.models[:10]
        ]
        terms = [
            (i.term, f"{i.prior_probability:.3f}", f"{i.probability:.3f}", format_bf(i.log_bf))
            for i in self.inclusion
        ]
        return [
            Table((f"Best of {self.count:,} models", "R²", "BF10", "P(M | data)"), models),
            Table(("Term", "P(incl)", "P(incl | data)", "Inclusion BF"), terms),
        ]


def all_subsets(design: Design, scale: float) -> Subsets:
    """Compare the subsets in which every interaction comes with its lower-order terms."""
    names = list(design.terms)
    if len(names) > MAX_TERMS:
        raise InputError(f"All subsets takes at most {MAX_TERMS} predictors, not {len(names)}.")
    # Without the term that it modifies, a factor's coding depends on the other terms in the model.
    for name, factors in design.factors.items():
        for factor in factors & design.categorical:
            if (rest := factors - {factor}) and rest not in design.factors.values():
                raise InputError(f"All subsets needs {':'.join(sorted(rest))} beside {name}.")
    unexplained, p = _sweep(design)
    masks = np.arange(p.size)
    for i, outer in enumerate(names):
        for j, inner in enumerate(names):
            if design.factors[inner] < design.factors[outer]:
                masks = masks[(masks >> i & 1) <= (masks >> j & 1)]
    unexplained, p, log_bf = np.minimum(unexplained[masks], 1), p[masks], np.zeros(masks.size)
    n = float(design.source.rows_used)
    log_bf[1:] = RegressionModel(1 / unexplained[1:] - 1, n, p[1:], scale).log_bf("two-sided")[0]
    probability = special.softmax(log_bf)
    inclusion = []
    for bit, name in enumerate(names):
        held = (masks >> bit & 1).astype(bool)
        log_odds = special.logsumexp(log_bf[held]) - special.logsumexp(log_bf[~held])
        inclusion.append(
            Inclusion(
                term=name,
                prior_probability=float(held.mean()),
                probability=float(special.expit(log_odds)),
                log_bf=float(log_odds - special.logit(held.mean())),
            )
        )
    models = (
        Submodel(
            terms=tuple(name for bit, name in enumerate(names) if masks[i] >> bit & 1),
            r2=float(1 - unexplained[i]),
            log_bf10=float(log_bf[i]),
            probability=float(probability[i]),
        )
        for i in np.argsort(-log_bf)[:MODELS_KEPT]
    )
    return Subsets(count=masks.size, models=tuple(models), inclusion=tuple(inclusion))


def _sweep(design: Design) -> tuple[Floats, Floats]:
    """Return 1 - R² and the number of columns of each subset, whose index's bits are its terms.

    Taking a term in leaves the rest of the R factor; leaving it out needs one small QR.
    """
    triangles, p = design.triangle[None], np.zeros(1)
    for width in map(len, design.terms.values()):
        without = np.linalg.qr(triangles[:, :, width:], mode="r")
        triangles = np.concatenate([without, triangles[:, width:, width:]])
        p = np.concatenate([p, p + width])
    return triangles[:, 0, 0] ** 2, p
