"""Compiles the built-in Stan programs into the package, so that a wheel needs no compiler."""

import sys
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CompileStanPrograms(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        sys.path.insert(0, str(Path(self.root) / "stanmodels"))
        from bayescheck_stan.errors import StanError
        from bayescheck_stan.library import fill_package

        try:
            fill_package()
        except StanError as error:
            self.app.abort(str(error))
        # The libraries are loaded through ctypes, so any Python 3 on this platform will do.
        platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data.update(pure_python=False, tag=f"py3-none-{platform}")
        build_data["artifacts"].append("/stanmodels/bayescheck_stan/lib/*.so")
