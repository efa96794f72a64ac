"""How every command's options are read, from the command line or from an analysis file."""

import argparse
import re
from typing import Any


class OptionParser(argparse.ArgumentParser):
    """Takes any negative number as a value, and refuses two values for an option that holds one."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        # Before Python 3.14 argparse takes -1e-3 and -inf for options.
        self._negative_number_matcher = re.compile(r"-(\.?\d|inf$)")
        self.register("action", None, _StoreOnce)
        self.given: dict[str, object] = {}

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        self.given.clear()
        return super().parse_known_args(args, namespace)


class _StoreOnce(argparse.Action):
    """Argparse's own action would keep the last value, and drop the others without a word."""

    def __call__(
        self, parser: Any, namespace: argparse.Namespace, values: Any, option_string: Any = None
    ) -> None:
        first = parser.given.setdefault(self.dest, values)
        if first is not values and first != values:
            raise argparse.ArgumentError(self, f"give it once, not as {first!r} and as {values!r}")
        setattr(namespace, self.dest, values)
