"""Bridge sampling: marginal likelihoods from posterior draws."""
