"""The default Bayes factor tests: t-tests, correlation, regression and binomial."""
