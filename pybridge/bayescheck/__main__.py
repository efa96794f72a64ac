"""``python -m bayescheck`` is the ``bayescheck`` command."""

import sys

from bayescheck.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
