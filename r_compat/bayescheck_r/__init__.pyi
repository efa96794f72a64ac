from .rstan_models import write_thesis_models as write_thesis_models
from .thesis import bayesian_normality as bayesian_normality
from .thesis import bayesian_ttest_mixtures as bayesian_ttest_mixtures
from .validation.result import ValidationResult as ValidationResult
from .validation.run import validate as validate
