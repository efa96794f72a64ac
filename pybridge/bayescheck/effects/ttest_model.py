"""The noncentral t likelihood of δ, under a shifted and scaled Student-t prior."""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from bayescheck.core.errors import InputError
from bayescheck.core.priors import Prior
from bayescheck.core.types import Alternative, Floats
from bayescheck.effects.g_prior import GPrior
from bayescheck.effects.model import EffectModel
from bayescheck.effects.options import MAX_SCALE, MIN_SCALE, Numbers, between, require
from bayescheck.effects.result import assembled
from bayescheck.effects.special import log_scaled_chi_mgf

DEFAULT_SCALE = math.sqrt(2) / 2
# At this many degrees of freedom a Student-t density is the normal one to the last digit.
_PRIOR_DF = {"cauchy": 1.0, "normal": 1e100}


@dataclass(frozen=True)
class TModel(EffectModel):
    """``size`` is n for one sample, and n1 n2 / (n1 + n2) for two."""

    t: Numbers
    df: Numbers
    size: Numbers
    prior_df: Numbers
    location: Numbers
    scale: Numbers

    def log_likelihood(self, u: Floats) -> Floats:
        noncentrality, total = u * np.sqrt(self.size), self.df + self.t**2
        tilt = log_scaled_chi_mgf(np.asarray(self.df + 1), noncentrality * self.t / np.sqrt(total))
        return tilt - noncentrality**2 * self.df / (2 * total)

    def log_prior(self, u: Floats) -> Floats:
        df, distance = self.prior_df, (u - self.location) / self.scale
        constant = special.betaln(df / 2, 0.5) + np.log(df) / 2 + np.log(self.scale)
        return -(df + 1) / 2 * np.log1p(distance**2 / df) - constant

    def landmarks(self) -> Sequence[tuple[Numbers, Numbers]]:
        standard_error = np.sqrt((1 + self.t**2 / (2 * self.df)) / self.size)
        return (self.location, self.scale), (self.t / np.sqrt(self.size), standard_error)

    def point_null_log_bf(self, alternative: Alternative) -> tuple[Numbers, Numbers]:
        t, df, size, scale = self.t, self.df, self.size, self.scale
        if self.prior_df != 1 or self.location != 0:
            return super().point_null_log_bf(alternative)
        fit = GPrior(t * t / df, df + 1, 1.0, size * scale * scale)
        sign = None
        if alternative != "two-sided":
            sign = np.sign(t) if alternative == "greater" else -np.sign(t)
        return fit.log_bf(sign) if isinstance(fit.odds + fit.spread, float) else fit.log_bfs(sign)


def t_model(t: Numbers, n1: Numbers, n2: Numbers, prior: Prior, scale: Numbers = None) -> TModel:
    """Return the model of a one-sample test, if ``n2`` is None, or of a two-sample test."""
    df, size = (n1 - 1, n1) if n2 is None else (n1 + n2 - 2, n1 * n2 / (n1 + n2))
    *_, location, prior_scale = prior.arguments
    prior_df = _PRIOR_DF.get(prior.family, prior.arguments[0])
    scale = prior_scale if scale is None else scale
    return assembled(
        TModel, t=t, df=df, size=size, prior_df=prior_df, location=location, scale=scale
    )


def checked_prior(prior: Prior | str | None, scale: Numbers) -> tuple[Prior, Numbers]:
    """Return the prior on δ and its scale, which may be an array for the default Cauchy."""
    if prior is None:
        if scale is None:
            return _cauchy(DEFAULT_SCALE), DEFAULT_SCALE
        scale = between(scale, "The prior's scale", MIN_SCALE, MAX_SCALE, "[]")
        return _cauchy(scale if isinstance(scale, float) else DEFAULT_SCALE), scale
    if scale is not None:
        raise InputError("Give either prior or scale: scale=s is short for 'cauchy(0, s)'.")
    prior = Prior.parse(prior)
    if prior.family not in ("cauchy", "normal", "student_t"):
        raise InputError(f"The prior on δ must be cauchy, normal or student_t, not {prior.family}.")
    *df, location, scale = prior.arguments
    between(location, "The prior's location", -1e6, 1e6, "[]")
    between(scale, "The prior's scale", max(MIN_SCALE, 1e-9 * abs(location)), MAX_SCALE, "[]")
    if df:
        require(df[0] >= 0.5, "The prior's degrees of freedom must be at least 0.5", df[0])
    return prior, scale


@functools.lru_cache(maxsize=64)
def _cauchy(scale: float) -> Prior:
    return Prior.cauchy(0, scale)
