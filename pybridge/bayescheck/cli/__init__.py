"""The ``bayescheck`` command."""
