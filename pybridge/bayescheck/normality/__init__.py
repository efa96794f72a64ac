"""The Bayesian normality check."""
