"""The hypotheses of the normality check. A new one is a Stan program and an entry here."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from bayescheck.core.errors import InputError
from bayescheck.core.priors import Prior
from bayescheck.core.types import Floats
from bayescheck.engine.charts import Chart
from bayescheck.engine.parameters import POSITIVE, UNIT, Parameter
from bayescheck.engine.points import Points
from bayescheck.normality import charts, starts

NULL = "null"
DEFAULT_HYPOTHESES = ("mixture", "bimodal", "skewed", "heavy_tailed")
THESIS_HYPOTHESES = ("mixture", "thesis_bimodal", "skewed")

PriorChoices = Mapping[str, Prior | str]


@dataclass(frozen=True)
class Hypothesis:
    """A model of the population's shape.

    The program takes ``include/sample.stan`` and a prior for each parameter, and generates
    ``skewness``, ``excess_kurtosis``, ``modes`` and ``cdf``. ``shape`` names the parameters whose
    priors the robustness curves vary. With ``cut_by_program`` the program keeps only a region of
    its prior, and takes that region's ``log_region_mass``. Without ``can_be_normal`` no limits
    make it practically normal. ``is_unbounded`` says for which data the evidence is infinite.
    """

    label: str
    program: str
    parameters: tuple[Parameter, ...]
    starts: Callable[[Points], Sequence[Floats]]
    charts: Callable[[Points], Sequence[Chart]] = lambda points: ()
    shape: tuple[str, ...] = ()
    cut_by_program: bool = False
    can_be_normal: bool = True
    is_unbounded: Callable[[Sequence[Parameter], Points], bool] = lambda parameters, points: False


def _spike_has_infinite_mass(parameters: Sequence[Parameter], points: Points) -> bool:
    """Say whether a Student-t that shrinks onto the commonest value has infinite evidence.

    With k of n values tied and a prior like sigma^(a − 1) near 0, the integrand over log sigma goes
    like sigma^(nu (n − k) + a + 1 − k). Under the default priors it diverges from k = (n + 3) / 2.
    """
    mu, sigma, inverse_nu = parameters
    tied, value = points.weight.max(), points.x[points.weight.argmax()]
    if sigma.bounds[0] > 0 or not mu.bounds[0] <= value <= mu.bounds[1]:
        return False
    power = sigma.prior.arguments[0] if sigma.prior.family in ("gamma", "beta") else 1
    return bool((points.size - tied) / inverse_nu.bounds[1] + power + 1 - tied <= 0)


_LOCATION, _SCALE = Prior.normal(0, 1), Prior.gamma(2, 1)
_MU, _SIGMA = Parameter("mu", _LOCATION), Parameter("sigma", _SCALE, POSITIVE, is_scale=True)
_THETA = Parameter("theta", Prior.normal(0.5, 0.1), UNIT)
_LAMBDAS = (Parameter("lambda1", _LOCATION), Parameter("lambda2", _LOCATION))

HYPOTHESES = {
    NULL: Hypothesis("normal", "null", (_MU, _SIGMA), starts.normal_starts),
    "mixture": Hypothesis(
        "mixture",
        "mixture",
        (*_LAMBDAS, _SIGMA, _THETA),
        starts.mixture_starts,
        charts=lambda points: [charts.OverlapChart()],
        shape=("theta", "lambda"),
    ),
    "bimodal": Hypothesis(
        "bimodal",
        "bimodal",
        (*_LAMBDAS, _SIGMA, _THETA),
        starts.bimodal_starts,
        charts=lambda points: [charts.BarelyBimodalChart()],
        shape=("theta", "lambda"),
        cut_by_program=True,
        can_be_normal=False,
    ),
    "thesis_bimodal": Hypothesis(
        "restricted bimodal",
        "mixture",
        (*(replace(each, limits=(1.0, POSITIVE[1])) for each in _LAMBDAS), _SIGMA, _THETA),
        starts.restricted_starts,
        shape=("theta", "lambda"),
    ),
    "skewed": Hypothesis(
        "skewed",
        "skewed",
        (
            Parameter("xi", _LOCATION),
            Parameter("omega", _SCALE, POSITIVE, is_scale=True),
            Parameter("alpha", Prior.cauchy(0, 0.2)),
        ),
        starts.skewed_starts,
        charts=charts.skew_charts,
        shape=("alpha",),
    ),
    "heavy_tailed": Hypothesis(
        "heavy-tailed",
        "heavy_tailed",
        (_MU, _SIGMA, Parameter("inverse_nu", Prior.uniform(0, 1), UNIT)),
        starts.heavy_tailed_starts,
        charts=charts.spike_charts,
        shape=("inverse_nu",),
        is_unbounded=_spike_has_infinite_mass,
    ),
}
# By quadrature, for the default priors. Sampling it would put one error into every Bayes factor.
REGION_MASSES = {HYPOTHESES["bimodal"]: 0.102066}


def prior_probabilities(models: Mapping[str, Hypothesis]) -> dict[str, float]:
    """Give the null one half, and share the rest equally."""
    return {name: 0.5 if name == NULL else 0.5 / (len(models) - 1) for name in models}


def choose(names: Sequence[str], priors: PriorChoices | None = None) -> dict[str, Hypothesis]:
    """Return the null and the named alternatives, with the user's priors in place.

    A key of ``priors`` is a parameter (``"theta"``; ``"lambda"`` for both), which sets it in every
    model that has it, or ``"model.parameter"``, which sets it in one. The narrower key wins.
    """
    names = [names] if isinstance(names, str) else list(names)
    alternatives = [name for name in HYPOTHESES if name != NULL]
    if unknown := [name for name in names if name not in alternatives]:
        raise InputError(
            f"Unknown hypothesis {unknown[0]!r}. Choose from {', '.join(alternatives)}."
        )
    if not names:
        raise InputError(f"Name at least one hypothesis: {', '.join(alternatives)}.")
    given = {key: Prior.parse(prior) for key, prior in (priors or {}).items()}
    chosen, known = {}, set()
    for name in (NULL, *names):
        parameters = []
        for parameter in HYPOTHESES[name].parameters:
            spellings = (parameter.name, parameter.stem)
            keys = [*(f"{name}.{spelling}" for spelling in spellings), *spellings]
            known.update(keys)
            prior = next((given[key] for key in keys if key in given), None)
            parameters.append(replace(parameter, prior=prior) if prior else parameter)
        chosen[name] = replace(HYPOTHESES[name], parameters=tuple(parameters))
    if unused := [key for key in given if key not in known]:
        plain = ", ".join(sorted(key for key in known if "." not in key))
        raise InputError(f"No chosen model has the parameter {unused[0]!r}. They have: {plain}.")
    return chosen
