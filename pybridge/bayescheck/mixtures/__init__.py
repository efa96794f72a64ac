"""The mixture t-test, and what it shares with the normality check's mixtures."""
