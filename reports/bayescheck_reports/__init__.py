"""Manuscript reports for bayescheck results."""
