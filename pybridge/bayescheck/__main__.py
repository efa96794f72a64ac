"""``python -m bayescheck`` is the ``bayescheck`` command."""

from bayescheck.cli.main import script

if __name__ == "__main__":
    script()
