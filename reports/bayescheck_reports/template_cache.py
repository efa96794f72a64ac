"""Keeping compiled templates, as compiling takes ten times as long as running them."""

import contextlib
import zlib
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket

from bayescheck_stan.library import cache_folder


class TemplateCache(jinja2.FileSystemBytecodeCache):
    """Jinja checks each entry against its source. A cache that fails costs only time."""

    def __init__(self) -> None:
        # Compiled code also depends on the filters and settings in this package's modules.
        code = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
        self._folder = cache_folder() / "templates"
        super().__init__(str(self._folder), f"%s-{jinja2.__version__}-{zlib.crc32(code):x}")

    def load_bytecode(self, bucket: Bucket) -> None:
        with contextlib.suppress(Exception):  # A damaged file can raise nearly anything.
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with contextlib.suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            super().dump_bytecode(bucket)
